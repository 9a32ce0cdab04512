// Adding and editing what is on the schedule.

import {
  api, changes, columns, fault, format, formDialog, h, hint, numberField, path, selectField, switchField, textField,
} from "../../kit.js";
import { addDays, today } from "./days.js";
import { recurrenceOf, repeatFields, repeatInWords } from "./repeat.js";

const KINDS = { timer: "plain", alarm: "alarm", reminder: "notification" };
const WEEK_S = 7 * 86_400;

/** An item that has only its `item_kind` is a new one. */
export async function editItem(item, name) {
  const kind = item.item_kind;
  const shape = { timer, alarm: ringer, reminder: ringer }[kind] ?? command;
  const { fields, body } = shape(item, name);
  const submit = ({ place, ...values }) => {
    if (!item.id) return api.post("/timers", { kind: KINDS[kind], ...body(values), ...place });
    const changed = body(values);
    return Object.keys(changed).length && api.patch(path`/timers/${item.id}`, changed);
  };
  const title = `${item.id ? "Edit" : "New"} ${kind === "revert" ? "change back" : kind}`;
  return formDialog({ title, submit }, fields, !item.id && (await placeField()));
}

async function placeField() {
  const { satellites, rooms } = await api.get("/timers/satellites");
  const others = Object.entries(rooms).filter(([id]) => !satellites.some((one) => one.area_id === id));
  const options = [
    ...satellites.map((one) => ({ label: one.label, value: { origin_device_id: one.device_id } })),
    ...others.map(([id, label]) => ({ label, value: { origin_area: id } })),
    { label: "Nowhere: send a notification", value: {} },
  ];
  return selectField({ name: "place", label: "Rings at", options });
}

const nameField = (item) =>
  item.item_kind === "reminder"
    ? textField({ name: "logical_name", label: "Remind of", value: item.logical_name, required: true })
    : textField({ name: "logical_name", label: "Name (optional)", value: item.logical_name });

function timer(item) {
  const left = Math.max(0, Math.round(item.fires_at ? item.fires_at - format.now() : (item.remaining_seconds ?? 600)));
  const part = (name, label, value) => numberField({ name, label, value: Math.floor(value), min: 0, step: 1 });
  const length = h(
    "div.row",
    part("hours", "Hours", left / 3600),
    part("minutes", "Minutes", (left / 60) % 60),
    part("seconds", "Seconds", left % 60),
  );
  const body = ({ logical_name, hours, minutes, seconds }) => {
    const total = hours * 3600 + minutes * 60 + seconds;
    // A length that was left alone must not set the countdown back.
    if (item.id && total === left) return { logical_name };
    if (!total || total > WEEK_S) throw fault("minutes", "From one second to seven days.");
    return { logical_name, duration_seconds: total };
  };
  return { fields: [length, nameField(item)], body };
}

/** Give a time and a date, and a function from their values to the hub's field if they were changed. */
function moment(item) {
  const [date, time] = item.id
    ? format.toWall(item.fires_at).split("T")
    : ["", item.item_kind === "alarm" ? "07:00" : ""];
  // A plain repeat finds its own next day. Kept to the present one, an earlier day could not be added.
  const floats = item.is_recurring && item.recurrence.interval === 1 && item.fires_at < format.now() + WEEK_S;
  const before = { fires_at: time, date: floats ? "" : date };
  const fields = columns(
    textField({ name: "fires_at", label: "Time", type: "time", value: time, required: true }),
    textField({
      name: "date",
      label: "Date",
      type: "date",
      value: before.date,
      about: "Empty means the next such time.",
    }),
  );
  const read = ({ fires_at, date }) => {
    if (item.id && !Object.keys(changes(before, { fires_at, date })).length) return {};
    const next = addDays(today(), format.fromWall(`${today()}T${fires_at}`) > format.now() ? 0 : 1);
    return { fires_at: `${date || next}T${fires_at}` };
  };
  return [fields, read];
}

function ringer(item) {
  const [when, timeOf] = moment(item);
  const briefing = {
    name: "briefing",
    label: "Give the briefing",
    about: "The weather and your day.",
    value: item.briefing,
  };
  const fields =
    item.item_kind === "alarm"
      ? [when, repeatFields(item.recurrence), nameField(item), switchField(briefing)]
      : [nameField(item), when, repeatFields(item.recurrence)];
  const body = (values) => ({
    logical_name: values.logical_name,
    briefing: values.briefing,
    recurrence: recurrenceOf(values),
    ...timeOf(values),
  });
  return { fields, body };
}

function command(item, name) {
  const [when, timeOf] = moment(item);
  const repeats = {
    name: "repeats",
    label: "Keep repeating",
    about: `${repeatInWords(item.recurrence)}.`,
    value: true,
  };
  return {
    fields: [
      h("div", h("p", name), hint("To change what it does, cancel it and add another.")),
      when,
      item.is_recurring && switchField(repeats),
    ],
    body: (values) => ({ ...timeOf(values), ...(values.repeats === false && { is_recurring: false }) }),
  };
}
