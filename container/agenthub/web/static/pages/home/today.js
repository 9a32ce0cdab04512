// What was said today, and the timers that run.

import { api, badge, card, empty, format, h, href, link, list, row } from "../../kit.js";
import { outcomeBadge } from "../../kit/turns.js";

const MOST_SHOWN = 5;
const MISHAPS = ["not_understood", "no_target", "failed"];

export async function said() {
  const { traces } = await api.get("/traces", { start_date: format.isoDay(), per_page: 30 });
  const spoken = traces.filter((one) => !["schedule", "admin"].includes(one.path)).slice(0, MOST_SHOWN);
  return card(
    { title: "Said today", actions: link("All history", href("/dashboard/history")) },
    list(spoken.map(turn), empty("talk", "Nothing yet today", "What people say to the assistant appears here.")),
  );
}

const turn = (one) =>
  row({
    title: one.text,
    about: MISHAPS.includes(one.outcome) ? outcomeBadge(one.outcome) : h("span.lines", one.speech),
    href: href("/dashboard/history", { turn: one.trace_id }),
    end: h("span.hint", format.time(one.created_at)),
  });

export async function timers() {
  const running = (await api.get("/timers")).timers.filter((one) => one.item_kind === "timer");
  const more = running.length - MOST_SHOWN;
  return card(
    {
      title: "Timers",
      actions: link(more > 0 ? `${format.number(more)} more` : "Schedule", href("/dashboard/schedule")),
    },
    list(
      running.slice(0, MOST_SHOWN).map(timer),
      empty("timer", "No timer is running", "Ask for one, and it counts down here."),
    ),
  );
}

function timer({ logical_name: name, state, remaining_seconds: left, duration_seconds: length, origin_label: where }) {
  const face = h("span.readout", { role: "timer" }, format.clock(left));
  // Counted from the hub's figure, because this device's clock may be wrong.
  if (state === "pending") face.dataset.ends = performance.now() / 1000 + left;
  return row({
    icon: "timer",
    tone: { pending: "info", ringing: "warning" }[state],
    title: format.capital(name || "timer"),
    about: format.joined(length && format.duration(length), where),
    end: state === "ringing" ? badge("Ringing", "warning") : [state === "paused" && badge("Paused"), face],
  });
}

export function tick() {
  for (const face of document.querySelectorAll("[data-ends]")) {
    face.textContent = format.clock(face.dataset.ends - performance.now() / 1000);
  }
}
