// How often an alarm or a reminder comes again.

import { checksField, fault, format, numberField, onlyIf, selectField } from "../../kit.js";

export const DAYS = { MO: "Mon", TU: "Tue", WE: "Wed", TH: "Thu", FR: "Fri", SA: "Sat", SU: "Sun" };
const SETS = { "MO,TU,WE,TH,FR": "Weekdays", "SA,SU": "Weekends", "MO,TU,WE,TH,FR,SA,SU": "Every day" };
const REPEATS = { never: "Never", daily: "Daily", weekly: "On chosen days", minutely: "Through the day" };
const UNITS = { daily: "Days", weekly: "Weeks", minutely: "Minutes" };

export function repeatInWords(recurrence) {
  if (!recurrence) return null;
  const { freq, interval, byweekday = [] } = recurrence;
  if (freq === "minutely") return `Every ${format.duration(interval * 60)}`;
  if (freq === "daily") return interval === 1 ? "Every day" : `Every ${interval} days`;
  const days = SETS[byweekday.join()] ?? byweekday.map((one) => DAYS[one]).join(", ");
  return interval === 1 ? days : `${days}, every ${interval} weeks`;
}

export function repeatFields(recurrence) {
  const repeat = selectField({ name: "recurrence", label: "Repeat", options: REPEATS, value: recurrence?.freq });
  const days = {
    name: "days",
    label: "Days",
    options: DAYS,
    value: recurrence?.byweekday ?? Object.keys(DAYS).slice(0, 5),
  };
  const part = ([freq, unit]) => {
    const [least, usual] = freq === "minutely" ? [5, 60] : [1, 1];
    const value = recurrence?.freq === freq ? recurrence.interval : usual;
    const interval = { name: "interval", label: `${unit} between repeats`, value, min: least, step: 1, required: true };
    return onlyIf(repeat, (one) => one === freq, freq === "weekly" && checksField(days), numberField(interval));
  };
  return [repeat, Object.entries(UNITS).map(part)];
}

export function recurrenceOf({ recurrence: freq, interval, days }) {
  if (days?.length === 0) throw fault("days", "Choose at least one day.");
  return freq === "never" ? null : { freq, interval, byweekday: days };
}
