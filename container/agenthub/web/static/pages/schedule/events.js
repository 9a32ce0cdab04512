import {
  api, button, card, confirmed, empty, format, formDialog, h, href, iconButton, link, list, load, params, path, row,
  selectField,
} from "../../kit.js";
import { addDays, noonOf, today } from "./days.js";
import { editEvent, lastDayOf } from "./event-form.js";

const SPAN_DAYS = 28;

export default async function (reload) {
  const [all, { now }] = await Promise.all([api.get("/calendar/calendars"), api.get("/alarm-monitor")]);
  format.keepTime(now);
  const calendars = new Map(
    all.filter((one) => one.enabled && one.exposed).map((one) => [one.entity_id, one.friendly_name]),
  );
  if (!calendars.size) {
    const text = "Events appear once Home Assistant has a calendar that is exposed to Assist and switched on.";
    return card(
      {},
      empty("calendar", "No calendar to show", text, link("See the calendars", href("/dashboard/schedule/calendars"))),
    );
  }
  const from =
    /^\d{4}-\d\d-\d\d$/.test(params.get("from")) && Date.parse(params.get("from")) ? params.get("from") : today();
  const chosen = calendars.has(params.get("calendar")) ? params.get("calendar") : "";
  const go = (values) => {
    params.set(values);
    return reload();
  };
  const events = load((again) => agenda({ from, chosen, calendars, reload: again }));
  const add = async () => (await editEvent({ calendar_id: chosen }, calendars, from)) && events.reload();
  const actions = [
    from !== today() && button("Today", () => go({ from: "" })),
    iconButton("left", "Four weeks earlier", () => go({ from: addDays(from, -SPAN_DAYS) })),
    iconButton("right", "Four weeks later", () => go({ from: addDays(from, SPAN_DAYS) })),
    button("Add an event", add, { icon: "plus", look: "primary" }),
  ];
  const last = addDays(from, SPAN_DAYS - 1);
  const year = last.slice(0, 4) === today().slice(0, 4) ? "" : ` ${last.slice(0, 4)}`;
  const options = { "": "All calendars", ...Object.fromEntries(calendars) };
  return card(
    { title: `${format.date(noonOf(from))} – ${format.date(noonOf(last))}${year}`, actions },
    calendars.size > 1 &&
      selectField({ label: "Show", options, value: chosen, onchange: (calendar) => go({ calendar }) }),
    events,
  );
}

async function agenda(page) {
  const span = { start: `${page.from}T00:00`, end: `${addDays(page.from, SPAN_DAYS)}T00:00` };
  const { events } = await api.get("/calendar/events", { calendar_id: page.chosen, ...span });
  if (!events.length)
    return empty("calendar", "Nothing in these four weeks", "Say “schedule a haircut for Tuesday at ten”.");
  const days = new Map();
  for (const event of events) {
    const first = event.all_day ? event.start : format.isoDay(event.start);
    const day = first < page.from ? page.from : first;
    days.set(day, [...(days.get(day) ?? []), eventRow(event, day, page)]);
  }
  return h(
    "div.agenda",
    [...days].map(([day, rows]) => [h("h3", format.day(noonOf(day))), list(rows)]),
  );
}

function hours(event, day) {
  if (event.all_day) return lastDayOf(event) === day ? "All day" : `Until ${format.date(noonOf(lastDayOf(event)))}`;
  const clock = (moment) => (format.toWall(moment).startsWith(day) ? format.time(moment) : format.when(moment));
  return `${clock(event.start)} – ${clock(event.end)}`;
}

function eventRow(event, day, { calendars, reload }) {
  const about = [
    hours(event, day),
    event.location,
    calendars.size > 1 && calendars.get(event.calendar_id),
    event.rrule && "Repeats",
  ];
  const then = (work) => async () => (await work()) && reload();
  return row({
    title: event.summary,
    about: format.joined(...about),
    end: event.id && [
      iconButton(
        "edit",
        `Edit ${event.summary}`,
        then(() => editEvent(event, calendars)),
      ),
      iconButton(
        "trash",
        `Delete ${event.summary}`,
        then(() => remove(event)),
      ),
    ],
  });
}

function remove({ id, uid, calendar_id, summary, recurrence_id }) {
  const question = {
    title: "Delete this event?",
    text: `“${summary}” will be deleted from the calendar.`,
    label: "Delete",
  };
  const one = () => api.delete(path`/calendar/events/${id}`);
  if (!recurrence_id) return confirmed({ ...question, done: "Deleted" }, one);
  const submit = ({ which }) => (which === "all" ? api.delete("/calendar/events", { calendar_id, uid }) : one());
  return formDialog(
    { title: question.title, label: "Delete", look: "danger", done: "Deleted", submit },
    h("p", question.text),
    selectField({
      name: "which",
      label: "It repeats",
      options: { one: "Delete only this one", all: "Delete the whole series" },
    }),
  );
}
