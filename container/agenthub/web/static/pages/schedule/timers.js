import {
  allSettings, api, button, card, empty, every, folded, format, h, hint, list, notice, settingsForm, watch,
} from "../../kit.js";
import { editItem } from "./item-form.js";
import { helperRow, itemRow, rangRow, tick } from "./rows.js";
import { askInWords } from "./sentence.js";

const FIRST_SHOWN = 25;
const GROUPS = [
  {
    title: "Timers",
    kinds: ["timer"],
    icon: "timer",
    add: "Add a timer",
    none: ["No timers are running", "Say “set a pasta timer for ten minutes”."],
  },
  {
    title: "Alarms",
    kinds: ["alarm"],
    icon: "schedule",
    add: "Add an alarm",
    none: ["No alarms are set", "Say “wake me at seven on weekdays”."],
  },
  {
    title: "Reminders",
    kinds: ["reminder"],
    icon: "bell",
    add: "Add a reminder",
    none: ["No reminders", "Say “remind me at 8 pm to put the bins out”."],
  },
  {
    title: "Commands and watches",
    kinds: ["command", "revert", "watch"],
    icon: "bolt",
    add: "Add a command or a watch",
    none: ["Nothing is waiting", "Say “turn off the fan in 20 minutes” or “tell me when the door opens”."],
  },
];

export default async function () {
  const [settings, persons] = await Promise.all([allSettings(), api.get("/persons").catch(() => [])]);
  const people = new Map(persons.filter((one) => one.user_id).map((one) => [one.user_id, one.friendly_name]));
  const unfolded = new Set();
  const live = watch({ read, mark: fingerprint }, (state, reload) => overview(state, { reload, people, unfolded }));
  every(250, () => tick(live));
  const ringing = settingsForm(settings, ["schedule.snooze_s", "schedule.alarm_rings", "schedule.stale_after_s"]);
  return [live, folded("Snoozing and ringing", ringing)];
}

async function read() {
  const monitor = await api.get("/alarm-monitor");
  format.keepTime(monitor.now);
  const [{ timers, alarms }, rang] = await Promise.all([api.get("/timers"), api.get("/timers/recently-expired")]);
  const today = format.date(monitor.now);
  return { items: [...timers, ...alarms], rang: rang.recently_expired, active: monitor.active, today };
}

const fingerprint = (state) => JSON.stringify(state, (key, value) => (key === "remaining_seconds" ? 0 : value));

const overview = ({ items, rang, active }, page) => [
  !active && notice("warning", "Home Assistant is away. Everything waits until it is back, and nothing can be set."),
  h(
    "div.grid",
    GROUPS.map((group) => groupCard(group, items, page)),
  ),
  card(
    { title: "Rang lately" },
    list(
      rang.map((one) => rangRow(one, page)),
      hint("Nothing has rung since this time yesterday."),
    ),
  ),
];

function groupCard({ title, kinds, icon, add, none }, items, page) {
  // Home Assistant's own helpers have no kind, and stand with the alarms.
  const own = items.filter((one) => kinds.includes(one.item_kind ?? "alarm"));
  const shown = page.unfolded.has(title) ? own : own.slice(0, FIRST_SHOWN);
  const create = async () => {
    await (kinds.includes("command") ? askInWords() : editItem({ item_kind: kinds[0] }));
    await page.reload();
  };
  return card(
    { title, actions: button("Add", create, { icon: "plus", name: add }) },
    list(
      shown.map((one) => (one.item_kind ? itemRow(one, page) : helperRow(one))),
      empty(icon, ...none),
    ),
    shown.length < own.length &&
      button(`Show all ${format.number(own.length)}`, () => page.unfolded.add(title) && page.reload()),
  );
}
