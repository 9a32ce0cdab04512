// A stored message, with what can be done to it.

import { areaField, badge, button, checksField, folded, format, formDialog, h, hint, iconButton, path, toast } from "../../kit.js";
import { answerControls, replied, said, turnFoot, undoButton } from "../../kit/chat.js";
import { markdown } from "../../kit/markdown.js";
import { callDeeds, deeds, joined } from "../../kit/turns.js";
import { attached } from "./files.js";

const ENDINGS = { allowed: "Approved", denied: "Declined", cancelled: "Cancelled", expired: "Not answered in time" };
const STOPS = { cancelled: "Stopped", limit: "Cut short", max_turns: "Cut short" };
const OWN_DEVICES = ["Chat", "Dashboard"];

const routeOf = (message, verb) => path`/messages/${message.id}/${verb}`;
export const regenerate = (message, conversation) => conversation.begin(routeOf(message, "regenerate"));

/** It acts for real, so it is out of sight while Dry run is on. */
function real(control) {
  control.classList.add("real");
  return control;
}

export function asked(message, { turn, isFree }, conversation, { names, can }) {
  const device = !OWN_DEVICES.includes(turn?.device_name) && turn?.device_name;
  const bubble = said(message.content);
  const note = hint(joined(device, names.room(turn?.area_id), format.when(message.createdAt), message.metadata.edited && "Edited"));
  const editor = isFree && can.messageActions.edit && real(iconButton("edit", `Edit: ${message.content.slice(0, 80)}`, () => edit(message, conversation)));
  bubble.prepend(attached(message.files ?? [], conversation.client));
  bubble.append(h("div.reply-foot", note, editor));
  return bubble;
}

function edit(message, conversation) {
  const options = (message.files ?? []).map((one) => ({ value: one.id, label: one.name }));
  return formDialog(
    { title: "Edit the message", label: "Send", done: null, submit: (values) => conversation.begin(routeOf(message, "edit"), values) },
    areaField({ name: "content", label: "Text", value: message.content, required: true, maxlength: 10_000 }),
    options.length > 0 && checksField({ name: "fileIds", label: "Files to keep", options, value: options.map((one) => one.value) }),
    hint("All that came after it leaves this chat. What was done stays done, and is not done again."),
  );
}

export function answered(message, { turn, replaced, undone, isLast }, conversation, { can }) {
  const { content, metadata } = message;
  const [action] = metadata.pendingActions ?? [];
  const changed = () => conversation.refresh();
  const earlier = (one) => {
    const end = undone.includes(one.trace_id) ? badge("Undone") : undoButton(one, changed);
    return [deeds(one.calls.flatMap(callDeeds)), h("div.reply-foot", h("span.hint", `Done earlier, for “${one.text}”`), end)];
  };
  const mark = ENDINGS[action?.status] ?? STOPS[metadata.stopReason];
  const foot = turn ? turnFoot(turn, { undone: undone.includes(turn.trace_id), changed }) : h("div.reply-foot");
  if (mark) foot.prepend(badge(mark));
  const tools = [
    // Plain http has no clipboard.
    navigator.clipboard && iconButton("copy", "Copy the answer", () => navigator.clipboard.writeText(content).then(() => toast("Copied"))),
    can.feedback.enabled && ratings(message, conversation, can.feedback),
    isLast && can.messageActions.regenerate && real(iconButton("refresh", "Answer again", () => regenerate(message, conversation))),
  ];
  foot.append(h("span.reply-tools", tools));
  return replied(
    // The hub's own sentences are no Markdown, and a name in them may have any sign.
    ["local", "cache"].includes(turn?.path) ? h("p.speech", content) : markdown(content),
    deeds(turn?.calls.flatMap(callDeeds) ?? []),
    replaced.map(earlier),
    action?.status === "pending" && pending(action, conversation),
    metadata.previousContent && folded(format.count(metadata.previousContent.length, "earlier answer"), metadata.previousContent.map(markdown)),
    foot,
  );
}

function pending(action, conversation) {
  if (action.type === "client_tool") {
    return h("div.answers", hint(`It waits for the tool “${action.toolName}” of the app that began this chat.`), button("Cancel", () => conversation.cancel(), { look: "outline" }));
  }
  if (action.type === "tool_approval") {
    const decide = (decision, rememberForSession = false) => conversation.resolve(action, { decision, rememberForSession });
    const controls = answerControls({ kind: "approval", todo: action.description }, ({ decision }) => decide(decision === "approve" ? "allow" : "deny"));
    if (action.rememberable) controls.append(button("Yes, and always in this chat", () => decide("allow", true)));
    return controls;
  }
  const [{ secret, options }] = action.questions;
  const question = { kind: secret ? "code" : "choice", targets: options.map((one) => ({ name: one.label, entity_id: one.value })) };
  return answerControls(question, ({ decision, option, code, text }) => (decision ? conversation.cancel() : conversation.answer(action, option ?? code ?? text)));
}

function ratings(message, conversation, { reasons, maxCommentLength }) {
  const rate = async (body) => {
    await conversation.client.post(`${conversation.route}${routeOf(message, "feedback")}`, body);
    await conversation.refresh();
  };
  const complain = () =>
    formDialog(
      { title: "What was wrong?", label: "Send", done: "It is listed under Teach", submit: (values) => rate({ rating: "down", ...values }) },
      checksField({ name: "reasons", label: "Reasons (optional)", options: reasons.map((value) => ({ value, label: format.words(value) })) }),
      areaField({ name: "comment", label: "Comment (optional)", rows: 3, maxlength: maxCommentLength }),
    );
  const thumb = (rating, name, give) => {
    const isGiven = message.feedback?.rating === rating;
    const control = iconButton(`thumb-${rating}`, name, isGiven ? () => rate({ rating: null }) : give);
    control.setAttribute("aria-pressed", isGiven);
    return control;
  };
  return [thumb("up", "Good answer", () => rate({ rating: "up" })), thumb("down", "Bad answer", complain)];
}
