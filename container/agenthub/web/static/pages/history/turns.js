// Every turn, newest first. `?turn=ID` opens the why of one.

import { api, badge, button, format, h, params, row } from "../../kit.js";
import { OUTCOMES, PATHS, household, joined, outcomeBadge } from "../../kit/turns.js";
import { byDay, chosen, ending, finder, labelsInUse } from "./filters.js";
import { showWhy } from "./why.js";

export default async function turns() {
  const [known, labels] = await Promise.all([household(), labelsInUse()]);
  const names = { ...known, labels };
  const open = async (id) => {
    params.set({ turn: id });
    const hasChanged = await showWhy(id, names);
    params.set({ turn: null });
    if (hasChanged) await view.reload();
  };
  const view = finder({
    route: "traces",
    noun: "turn",
    names,
    tools: button("Export CSV", () => api.download("turns.csv", "/traces/export", chosen()), { icon: "download" }),
    draw: (found) => byDay(found, (one) => one.created_at, (one) => turnRow(one, names, open)),
  });
  if (params.get("turn")) open(params.get("turn"));
  return view;
}

function turnRow(turn, names, open) {
  const { icon, tone, label } = OUTCOMES[turn.outcome];
  const troubled = ["warning", "error"].includes(tone);
  const where = joined(!troubled && label, PATHS[turn.path], names.person(turn.owner), names.room(turn.area_id));
  return row({
    icon,
    tone,
    title: h("span.lines", turn.text),
    open: () => open(turn.trace_id),
    about: [h("span.line", turn.speech), h("span.marks", troubled && outcomeBadge(turn.outcome), where, turn.label && badge(turn.label, "info"))],
    end: ending(turn.created_at, format.millis(turn.duration_ms)),
  });
}
