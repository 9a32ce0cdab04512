// Draws a conversation, and keeps it drawn.

import { button, fill, h, notice } from "../../kit.js";
import { replied, said, undoneIn } from "../../kit/chat.js";
import { markdown } from "../../kit/markdown.js";
import { budgetNotice } from "./budget.js";
import { attached } from "./files.js";
import { answered, asked, regenerate } from "./messages.js";
import { rehearsal } from "./rehearsal.js";

const typing = () => h("div.typing", { role: "img", "aria-label": "Waiting for the reply" }, h("span"), h("span"), h("span"));

/** `page` has the `names`, what one `can` do, and `refocus` for when the control that had the focus has gone. */
export function thread(conversation, page) {
  const element = h("ol.thread");
  let shown = new Map();
  // An entry is drawn again only if its version has changed, so that what is typed into it stays.
  const draw = () => {
    const [before, hadFocus] = [shown, element.contains(document.activeElement)];
    shown = new Map();
    for (const [key, facts, render, look = ""] of entries(conversation, page)) {
      const [item, version] = [before.get(key) ?? h(`li.${look}`), JSON.stringify(facts)];
      if (item.version !== version) Object.assign(fill(item, render()), { version });
      shown.set(key, item);
    }
    for (const [key, item] of before) if (!shown.has(key)) item.remove();
    [...shown.values()].forEach((item, at) => element.children[at] === item || element.insertBefore(item, element.children[at] ?? null));
    if (hadFocus && !element.contains(document.activeElement)) page.refocus();
  };
  conversation.addEventListener("change", draw);
  draw();
  return element;
}

/** Yield each entry's key, the facts that it depends on, a function that draws it, and its class. */
function* entries(conversation, page) {
  const { messages, turns, dryRuns, record, task, text, isRunning, pending, outbox } = conversation;
  const [undone, isFree] = [undoneIn(turns), !isRunning && !pending && !task];
  const rehearsed = function* (until) {
    while (dryRuns.length && (!until || dryRuns[0].after < until)) {
      const { key, found, user } = dryRuns.shift();
      yield [`dry-${key}`, null, () => rehearsal(found, user, page.names), "dry"];
    }
  };
  if (conversation.hasEarlier) yield ["earlier", null, () => button("Show earlier messages", () => conversation.showEarlier()), "earlier"];
  let since = conversation.hasEarlier ? Infinity : 0;
  for (const [at, message] of messages.entries()) {
    yield* rehearsed(message.createdAt);
    const trace = (message.role === "user" ? messages[at + 1] : message)?.metadata.traceId;
    const turn = turns.find((one) => trace && one.trace_id === trace);
    if (message.role === "user") {
      yield [message.id, [message, turn?.trace_id, isFree], () => asked(message, { turn, isFree }, conversation, page)];
      continue;
    }
    // Editing and regenerating take back no effect, so what the replaced turns did stays in sight.
    const replaced = turns.filter((one) => +one.trace_id > since && +one.trace_id < +trace && one.calls.some((call) => call.has_effects));
    const view = { turn, replaced, undone: [turn, ...replaced].map((one) => one?.trace_id).filter((id) => undone.has(id)), isLast: isFree && at === messages.length - 1 };
    // What answers a question is a turn, but no message.
    if (turn?.path === "answer" && messages[at - 1]?.role === "assistant") yield [`to-${message.id}`, null, () => said(turn.text)];
    yield [message.id, [message, view], () => answered(message, view, conversation, page)];
    since = +trace;
  }
  if (task && !messages.length) yield ["task", null, () => said(task.input)];
  if (isRunning) yield ["live", text, () => replied(text && markdown(text), typing())];
  const last = messages.at(-1);
  const problem = !isRunning && (task?.error ?? conversation.problem ?? (last?.role === "user" && "This turn was cut short, and gave no reply."));
  if (problem && problem !== last?.content) {
    const canRetry = isFree && last?.role === "user" && page.can.messageActions.regenerate;
    yield ["problem", [problem, canRetry], () => replied(notice("error", problem), canRetry && h("div.real", button("Try again", () => regenerate(last, conversation), { look: "outline" })))];
  }
  if (record && !isRunning && (record.continuable || record.spentUsd >= record.budget?.maxCostUsd)) {
    yield ["budget", [record.budget, record.spentUsd, record.continuable], () => budgetNotice(conversation)];
  }
  yield* rehearsed();
  for (const entry of outbox) yield [entry.key, [entry.error?.message, isRunning], () => unsent(entry, conversation)];
}

function unsent(entry, conversation) {
  const again = button("Try again", () => conversation.say(entry), { look: "outline", icon: "refresh" });
  const failure = entry.error && replied(notice("error", entry.error.message), h("div.tools", again, button("Discard", () => conversation.discard(entry))));
  const bubble = said(entry.text, !entry.error && conversation.isRunning && "Waits for the reply above");
  bubble.prepend(attached(entry.files.map((one) => one.file)));
  return [bubble, failure ?? (!conversation.isRunning && replied(typing()))];
}
