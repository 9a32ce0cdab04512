// One line for each thing on the schedule.

import { api, badge, button, confirmed, format, h, iconButton, path, row, svg } from "../../kit.js";
import { noonOf } from "./days.js";
import { editItem } from "./item-form.js";
import { repeatInWords } from "./repeat.js";
import { askInWords } from "./sentence.js";

const ICONS = { timer: "timer", alarm: "schedule", reminder: "bell", command: "bolt", revert: "undo", watch: "eye" };
const CHANNELS = { satellite: "on the satellite", aloud: "announced", in_writing: "as a notification" };

const { capital, joined } = format;
const devices = (item) => item.entity_names.join(", ");
const whose = (item, { people }) => joined(item.origin_label, people.get(item.user_id));

function nameOf(item) {
  if (item.item_kind === "revert") return `Change ${devices(item)} back`;
  if (item.item_kind === "watch") return `Tell when ${item.logical_name}`;
  if (item.logical_name) return capital(item.logical_name);
  return item.item_kind === "timer" ? `${format.duration(item.duration_seconds)} timer` : "Alarm";
}

export function itemRow(item, page) {
  const ringing = item.ringing || item.state === "ringing";
  const skipped = item.skipped_days.map((day) => format.date(noonOf(day))).join(", ");
  const rest = [repeatInWords(item.recurrence), skipped && `not on ${skipped}`, whose(item, page)];
  const line = { icon: ICONS[item.item_kind], tone: ringing ? "warning" : "info", end: tools(item, ringing, page) };
  if (ringing) return row({ ...line, title: [nameOf(item), " ", badge("Ringing", "warning")], about: joined(...rest) });
  if (item.item_kind === "timer") return timerRow(item, line, joined(nameOf(item), ...rest));
  if (item.item_kind === "alarm") {
    const title = [h("span.readout", format.time(item.fires_at)), " ", capital(item.logical_name)];
    return row({ ...line, title, about: joined(format.day(item.fires_at), ...rest, item.briefing && "with briefing") });
  }
  return row({ ...line, title: nameOf(item), about: joined(item.fires_at && format.when(item.fires_at), ...rest) });
}

function timerRow(item, line, about) {
  const readout = h("span.readout", { role: "timer" });
  const circle = { cx: 20, cy: 20, r: 18, pathLength: 1 };
  const arc = svg("circle.left", circle);
  const element = row({ ...line, title: [readout, " ", item.state === "paused" && badge("Paused")], about });
  element.firstChild.replaceWith(
    svg("svg.ring", { viewBox: "0 0 40 40", "aria-hidden": true }, svg("circle", circle), arc),
  );
  readout.tick = () => {
    const left = Math.min(
      item.fires_at ? item.fires_at - format.now() : item.remaining_seconds,
      item.remaining_seconds,
    );
    if (readout.textContent === format.clock(left)) return;
    readout.textContent = format.clock(left);
    arc.setAttribute("stroke-dasharray", `${Math.max(0, left / item.duration_seconds)} 1`);
  };
  readout.tick();
  return element;
}

/** Bring every countdown up to date. */
export const tick = (element) => element.querySelectorAll("[role=timer]").forEach((readout) => readout.tick());

function tools(item, ringing, { reload }) {
  const route = path`/timers/${item.id}`;
  const name = item.item_kind === "alarm" ? `the ${format.time(item.fires_at)} alarm` : `“${nameOf(item)}”`;
  const then = (work) => () => work().finally(reload);
  if (ringing && !item.is_recurring) {
    return button(
      "Stop",
      then(() => api.delete(route)),
      { look: "outline", name: `Stop ${name}` },
    );
  }
  const resume = () => api.patch(route, { duration_seconds: Math.max(1, item.remaining_seconds) });
  return [
    item.state === "paused" && iconButton("play", `Resume ${name}`, then(resume)),
    !ringing &&
      iconButton(
        "edit",
        `Edit ${name}`,
        then(() => (item.item_kind === "watch" ? askInWords(item) : editItem(item, nameOf(item)))),
      ),
    iconButton(
      "trash",
      `Cancel ${name}`,
      then(() => cancel(item, name, route)),
    ),
  ];
}

function cancel(item, name, route) {
  const isRevert = item.item_kind === "revert";
  const text = isRevert
    ? `${devices(item)} will stay as it is now, until somebody changes it.`
    : `This cancels ${name}${item.is_recurring ? ", with all its repeats" : ""}.`;
  const question = { title: isRevert ? "Leave it as it is?" : `Cancel this ${item.item_kind}?`, text, back: "Keep it" };
  const work = () => api.delete(route, undefined, { leave_as_is: isRevert });
  return confirmed({ ...question, label: isRevert ? "Leave it" : "Cancel it", done: "Cancelled" }, work);
}

export const helperRow = (helper) =>
  row({
    icon: "home",
    title: [h("span.readout", helper.state.match(/\d\d:\d\d/)?.[0] ?? helper.state), " ", helper.name],
    about: joined(helper.state.match(/^\d{4}-\d\d-\d\d/)?.[0], "Kept in Home Assistant. The hub does not ring it"),
  });

export const rangRow = (item, page) =>
  row({
    icon: ICONS[item.item_kind],
    title: nameOf(item),
    about: joined(format.when(item.rang_at), whose(item, page), CHANNELS[item.channel]),
  });
