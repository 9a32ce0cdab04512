// The stretch of time that figures cover. It is kept in the address.

import { api, format, h, params } from "../../kit.js";

const PERIODS = { 1: "Today", 7: "7 days", 30: "30 days" };
const HOUR_S = 3600;

export const days = () => (Object.hasOwn(PERIODS, params.get("days")) ? Number(params.get("days")) : 1);

export const report = (name) => api.get(`/analytics/${name}`, { days: days(), bucket_minutes: days() > 1 ? 1440 : 60 });

export function periodPicker(changed) {
  const onchange = ({ target }) => {
    params.set({ days: target.value });
    changed();
  };
  const option = ([value, label]) =>
    h(
      "label",
      h("input.hidden-label", { type: "radio", name: "days", value, checked: Number(value) === days() }),
      label,
    );
  return h(
    "div.segments",
    { role: "radiogroup", "aria-label": "Period", onchange },
    Object.entries(PERIODS).map(option),
  );
}

/** Name a chart's buckets. Today's run on to midnight, so that bars keep their width. */
export function labelsOf({ labels, bucket_minutes: minutes }) {
  if (minutes > 60) return labels.map(format.date);
  const first = Date.parse(labels[0]) / 1000;
  return Array.from({ length: Math.max(24, labels.length) }, (_, hour) => format.time(first + hour * HOUR_S));
}

export const dataOf = ({ datasets }, label) => datasets.find((one) => one.label === label).data;

export const figure = (title, value, about) =>
  h("div.figure", h("h3", title), h("p.figure-value", value), about && h("p.hint", about));
