// Turns as speech bubbles, with undo, and with the controls that answer an open question.

import { api, href, path } from "./api.js";
import { h, icon } from "./dom.js";
import { secretField, textField } from "./fields.js";
import { millis, time, when } from "./format.js";
import { confirmed, fault, form } from "./forms.js";
import { OUTCOMES, PATHS, callDeeds, deeds, joined, outcomeBadge } from "./turns.js";
import { badge, button } from "./views.js";

const TURNS_PER_PAGE = 200;
const FRESH_MS = 10 * 60_000;

export const said = (text, note) => h("div.said", h("p.bubble", text), note && h("p.hint", note));
export const replied = (...content) => h("div.replied", h("span.avatar.info", icon("agents")), h("div.reply", content));

/** Give a conversation with its latest turns: all of them, or at least a page. */
export async function latestOf(id, owner) {
  const get = (page) => api.get(path`/conversations/${id}`, { owner, page });
  const thread = await get(1);
  const last = Math.ceil(thread.turn_count / TURNS_PER_PAGE);
  const pages = last > 1 ? await Promise.all([get(last - 1), get(last)]) : [thread];
  return { ...thread, turns: pages.flatMap((one) => one.turns).map((turn) => ({ ...turn, owner: thread.owner })) };
}

/** Give the traces that an undo has wholly taken back. */
export function undoneIn(turns) {
  const worked = (call) => call.targets.every(({ status }) => ["done", "already", "underway", "sent"].includes(status));
  return new Set(turns.flatMap((turn) => turn.calls.filter(worked).flatMap((call) => call.undid)));
}

/** After a while, nobody has in mind what a turn did, so the undo is asked about. */
export async function undo(turn, changed) {
  let reply;
  const work = async () => (reply = await api.post(path`/traces/${turn.trace_id}/undo`, { created_at: turn.created_at }));
  const text = `${when(turn.created_at)}: “${turn.speech}” What has not been changed since will go back to how it was before.`;
  await (Date.now() - Date.parse(turn.created_at) < FRESH_MS ? work() : confirmed({ title: "Undo an earlier turn?", text, label: "Undo" }, work));
  if (reply) await changed(reply);
}

export const undoButton = (turn, changed) =>
  turn.calls.some((call) => call.reversible) && button("Undo", () => undo(turn, changed), { icon: "undo", name: `Undo: ${turn.text}` });

/** How a turn that has a trace went, with Undo and Why. */
export function turnFoot(turn, { undone, changed }) {
  const troubled = ["warning", "error"].includes(OUTCOMES[turn.outcome]?.tone);
  return h(
    "div.reply-foot",
    troubled && outcomeBadge(turn.outcome),
    undone && badge("Undone"),
    h("span.hint", joined(turn.path !== "answer" && PATHS[turn.path], millis(turn.duration_ms ?? 0))),
    !undone && undoButton(turn, changed),
    h("a.button.quiet", { href: href("/dashboard/history", { turn: turn.trace_id }), "aria-label": `Why: ${turn.text}` }, icon("info"), "Why"),
  );
}

/** `changed` is called with the reply once an undo or an answer has been given, and with none if it came too late. */
export function exchange(turn, { names, question, undone, changed }) {
  const foot = turn.trace_id && turnFoot(turn, { undone, changed });
  const unfinished = turn.error ? "This turn was cut short, and gave no reply." : "This turn is still going.";
  return [
    said(turn.text, joined(names.person(turn.owner), names.room(turn.area_id), time(turn.created_at))),
    replied(h("p.speech", turn.speech ?? unfinished), deeds(turn.calls.flatMap(callDeeds)), question && answers(question, changed), foot),
  ];
}

/** Each control is for this one asking. The hub refuses it once the question has been answered or replaced. */
export function answers(question, changed) {
  return answerControls(question, async (answer) => {
    const reply = await api.post(path`/approvals/${question.id}`, answer).catch(async (error) => {
      if (error.status === 409) await changed();
      throw error;
    });
    await changed(reply);
  });
}

/** `give` gets one of `decision`, `option`, `code` and `text`. */
export function answerControls(question, give) {
  const decline = (label) => button(label, () => give({ decision: "decline" }), { look: "outline" });
  const group = (...controls) => h("div.answers", { role: "group", "aria-label": "Answer" }, controls);
  if (question.kind === "approval") {
    return group(button(`Yes, ${question.todo ?? "do it"}`, () => give({ decision: "approve" }), { look: "primary" }), decline("No"));
  }
  if (question.kind === "choice" && question.targets.length) {
    return group(question.targets.map((one) => button(one.name, () => give({ option: one.entity_id }), { look: "outline" })), decline("Cancel"));
  }
  const field =
    question.kind === "code"
      ? secretField({ name: "code", label: "Code", about: "It is passed on, and never stored.", required: true, autocomplete: "off" })
      : textField({ name: "text", label: "Your answer", required: true });
  const submit = (values) =>
    give(values).catch((error) => {
      throw error.field === "text" ? fault("text", "That does not answer the question.") : error;
    });
  return group(form({ submit, label: "Answer", done: null, actions: decline("Cancel") }, field));
}
