// Adding and editing a calendar's event.

import {
  api, areaField, columns, fault, format, formDialog, hint, onlyIf, path, selectField, switchField, textField,
} from "../../kit.js";
import { addDays, today } from "./days.js";

const RULES = {
  "": "Never",
  "FREQ=DAILY": "Every day",
  "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR": "On weekdays",
  "FREQ=WEEKLY": "Every week",
  "FREQ=WEEKLY;INTERVAL=2": "Every two weeks",
  "FREQ=MONTHLY": "Every month",
  "FREQ=YEARLY": "Every year",
};

/** A calendar ends an all-day event on the day after its last. */
export const lastDayOf = (event) => addDays(event.end, -1);

/** An event with no id is a new one, offered on `day`. */
export function editEvent(event, calendars, day = today()) {
  const allDay = switchField({ name: "all_day", label: "All day", value: event.all_day });
  const [start, end] =
    !event.id || event.all_day
      ? [`${event.start ?? day}T18:00`, `${event.id ? lastDayOf(event) : day}T19:00`]
      : [format.toWall(event.start), format.toWall(event.end)];
  const submit = ({ all_day, rrule, ...values }) => {
    if (values.end_date_time < values.start_date_time) throw fault("end_date_time", "The end is before the start.");
    const body = {
      ...values,
      rrule: rrule || undefined,
      ...(all_day && { end_date_time: addDays(values.end_date_time, 1) }),
    };
    return event.id ? api.put(path`/calendar/events/${event.id}`, body) : api.post("/calendar/events", body);
  };
  const options = Object.fromEntries(calendars);
  return formDialog(
    { title: event.id ? "Edit event" : "New event", submit },
    event.recurrence_id && hint("This event repeats. Only this one is changed."),
    textField({ name: "summary", label: "Title", value: event.summary, required: true }),
    allDay,
    onlyIf(allDay, (on) => !on, span("datetime-local", ["Starts", "Ends"], start, end)),
    onlyIf(allDay, (on) => on, span("date", ["First day", "Last day"], start.slice(0, 10), end.slice(0, 10))),
    !event.id &&
      columns(
        selectField({ name: "calendar_id", label: "Calendar", options, value: event.calendar_id }),
        selectField({ name: "rrule", label: "Repeat", options: RULES }),
      ),
    textField({ name: "location", label: "Place (optional)", value: event.location }),
    areaField({ name: "description", label: "Notes (optional)", value: event.description, rows: 2 }),
  );
}

/** A start and an end. The end moves with the start. */
function span(type, labels, start, end) {
  const field = (name, label, value) => textField({ name, label, type, value, required: true });
  const fields = [field("start_date_time", labels[0], start), field("end_date_time", labels[1], end)];
  const [first, last] = fields.map((one) => one.querySelector("input"));
  let before = first.valueAsNumber;
  first.addEventListener("change", () => {
    if (!first.value) return;
    last.valueAsNumber += first.valueAsNumber - before;
    before = first.valueAsNumber;
  });
  return columns(fields);
}
