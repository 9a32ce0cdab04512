import {
  allSettings,
  api,
  button,
  card,
  empty,
  every,
  folded,
  format,
  h,
  hint,
  list,
  load,
  notice,
  settingsForm,
} from "../../kit.js";
import { editItem } from "./item-form.js";
import { helperRow, itemRow, rangRow, tick } from "./rows.js";
import { askInWords } from "./sentence.js";

const REFRESH_MS = 4000;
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
  let shown;
  const live = load(async (reload) => {
    shown = undefined;
    const state = await read();
    shown = fingerprint(state);
    return overview(state, { reload, people, unfolded });
  });
  every(250, () => tick(live));
  every(REFRESH_MS, async () => {
    // Drawn anew only on a change, and never under a dialog, which hands the focus back to its button.
    if (document.querySelector("dialog[open]")) return;
    if ((await read().then(fingerprint, () => null)) !== shown) live.reload();
  });
  return [live, folded("Snoozing and ringing", options(settings))];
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

const options = (settings) =>
  settingsForm(settings, {
    "schedule.snooze_s": { label: "Snooze for (seconds)", min: 60, max: 3600 },
    "schedule.alarm_rings": {
      label: "Times that an alarm speaks",
      about: "Once a minute, until it is stopped.",
      min: 1,
    },
    "schedule.stale_after_s": {
      label: "Run a late command for up to (seconds)",
      about: "After a power cut, say, a command that is later than this is dropped, and you are told.",
    },
  });
