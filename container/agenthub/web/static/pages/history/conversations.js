// Turns that belong together. `?conversation=ID&owner=OWNER` opens one.

import { api, dialog, format, h, hint, load, params, row } from "../../kit.js";
import { exchange, latestOf, undoneIn } from "../../kit/chat.js";
import { household, joined } from "../../kit/turns.js";
import { byDay, ending, finder, labelsInUse } from "./filters.js";

export default async function conversations() {
  const [known, labels] = await Promise.all([household(), labelsInUse()]);
  const names = { ...known, labels };
  const open = async (conversation, owner) => {
    params.set({ conversation, owner });
    const hasChanged = await showThread(conversation, owner, names);
    params.set({ conversation: null, owner: null });
    if (hasChanged) await view.reload();
  };
  const conversationRow = (one) =>
    row({
      icon: "talk",
      title: h("span.lines", one.first_text),
      open: () => open(one.conversation_id, one.owner),
      about: [h("span.line", one.last_speech), h("span.marks", joined(names.person(one.owner), one.agents.map(names.agent).join(", ")))],
      end: ending(one.updated_at, format.count(one.turn_count, "turn")),
    });
  const view = finder({ route: "conversations", noun: "conversation", names, draw: (found) => byDay(found, (one) => one.updated_at, conversationRow) });
  if (params.get("conversation")) open(params.get("conversation"), params.get("owner"));
  return view;
}

/** Resolves, once it is closed, to whether a turn was added. */
async function showThread(id, owner, names) {
  let hasChanged = false;
  const view = load(async (reload) => {
    const [thread, { approvals }] = await Promise.all([latestOf(id, owner), api.get("/approvals")]);
    const undone = undoneIn(thread.turns);
    const changed = async () => {
      hasChanged = true;
      await reload();
      view.querySelector(".thread > :last-child")?.scrollIntoView({ block: "nearest" });
    };
    const item = (turn) =>
      h("li", exchange(turn, { names, changed, undone: undone.has(turn.trace_id), question: approvals.find((one) => one.trace_id === turn.trace_id) }));
    const left = thread.turn_count - thread.turns.length;
    return [
      hint(joined(format.when(thread.started_at), format.count(thread.turn_count, "turn"), left > 0 && `the first ${format.number(left)} are under Turns`)),
      h("ol.thread", thread.turns.map(item)),
    ];
  });
  await dialog({ title: "Conversation", wide: true }, () => view);
  return hasChanged;
}
