// The questions that the hub is waiting for an answer to, wherever they were asked.

import { api, card, empty, every, format, h, hint, href, load, toast } from "../../kit.js";
import { answers } from "../../kit/chat.js";
import { household, joined } from "../../kit/turns.js";

const RECHECK_MS = 3000;

export default async function questions() {
  const names = await household();
  const open = async () => (await api.get("/approvals")).approvals;
  const idsOf = (approvals) => approvals.map((one) => one.id).join();
  // A question keeps its element, so that a code that is half typed stays.
  let shown = new Map();
  const view = load(async (reload) => {
    const changed = (reply) => {
      if (reply) toast(reply.speech);
      return reload();
    };
    const approvals = await open();
    shown = new Map(approvals.map((one) => [one.id, shown.get(one.id) ?? waiting(one, names, changed)]));
    if (!shown.size) return empty("question", "No open questions", "When the hub asks “Are you sure?” or “Which one?”, in any room, you can answer here.");
    // The oldest come first, so that a new one does not push another under the pointer.
    return h("div", [...shown.values()].reverse());
  });
  every(RECHECK_MS, () => open().then((now) => idsOf(now) === [...shown.keys()].join() || view.reload(), () => {}));
  return card({ title: "Waiting for an answer", about: "An answer given here counts as the speaker’s own." }, view);
}

function waiting(question, names, changed) {
  const who = joined(names.person(question.owner), names.room(question.area_id), question.device_name);
  return h(
    "div.waiting",
    h("h3", question.speech),
    hint(
      "After ",
      h("a", { href: href("/dashboard/history", { turn: question.trace_id }) }, `“${question.text}”`),
      ` · ${joined(who, `open until ${format.exactTime(question.expires_at)}`)}`,
    ),
    answers(question, changed),
  );
}
