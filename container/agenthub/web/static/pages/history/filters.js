// The search and the filters that turns and conversations share. They live in the page's address.

import {
  api, button, card, empty, fill, format, h, hint, href, link, load, newId, pager, params, searchBox, selectField,
  textField,
} from "../../kit.js";
import { OUTCOMES, PATHS } from "../../kit/turns.js";

const NARROWING = ["outcome", "path", "agent_id", "label", "start_date", "end_date"];
const FILTERS = ["search", ...NARROWING];

export const chosen = () => Object.fromEntries(FILTERS.map((name) => [name, params.get(name)]));

/** A card that lists what `route` finds. `draw` turns a page of those into elements. */
export function finder({ route, noun, names, tools, draw }) {
  const go = (values) => {
    params.set({ page: null, ...values });
    return results.reload();
  };
  const bar = h("div.stack");
  const clear = () => {
    go(Object.fromEntries(FILTERS.map((name) => [name, null])));
    fill(bar, controls(names, tools, go)).querySelector("input").focus();
  };
  const results = load(async () => {
    const found = await api.get(`/${route}`, { ...chosen(), page: params.get("page") }).catch((error) => (error.status === 422 ? { error } : Promise.reject(error)));
    const isFiltered = FILTERS.some(params.get);
    const clearing = button("Clear the filters", clear);
    if (found.error) return empty("alert", "These filters cannot be used", explain(found.error), clearing);
    if (found[route].length) {
      const total = h("div.found", h("p.hint", { role: "status" }, format.count(found.total, noun)), clearing);
      return [isFiltered && total, draw(found[route]), pager(found, (page) => go({ page }).then(() => scrollTo(0, 0)))];
    }
    if (isFiltered || found.total) return empty("search", `No ${noun}s match`, "Try other words, or fewer filters.", clearing);
    return empty("history", "Nothing has been said yet", "Each sentence will be here, with what was done and why.", link("Say something", href("/dashboard/talk"), "outline"));
  });
  const element = card({}, fill(bar, controls(names, tools, go)), results);
  return Object.assign(element, {
    async reload() {
      fill(bar, controls(names, tools, go));
      await results.reload();
    },
  });
}

const explain = ({ message }) => message.replace("end_date: it is before start_date", "The last day is before the first.");

function controls(names, tools, go) {
  const spec = (name, label) => ({ name, label, value: params.get(name), onchange: (value) => go({ [name]: value }) });
  const select = (name, label, options) => {
    const given = params.get(name);
    return selectField({ ...spec(name, label), options: { "": "Any", ...(given && { [given]: given }), ...options } });
  };
  const panel = h(
    "div.filters",
    { id: newId() },
    select("outcome", "Outcome", Object.fromEntries(Object.entries(OUTCOMES).map(([key, one]) => [key, one.label]))),
    select("path", "Handled by", PATHS),
    select("agent_id", "Agent", Object.fromEntries(names.agents.map((one) => [one.agent_id, one.name]))),
    select("label", "Label", Object.fromEntries(names.labels.map((one) => [one, one]))),
    textField({ ...spec("start_date", "From"), type: "date" }),
    textField({ ...spec("end_date", "Until"), type: "date" }),
  );
  const show = (open) => {
    panel.hidden = !open;
    opener.ariaExpanded = open;
  };
  const opener = button("Filters", () => show(panel.hidden), { icon: "filter" });
  opener.setAttribute("aria-controls", panel.id);
  show(NARROWING.some(params.get));
  return [h("div.toolbar", searchBox("Search what was said", params.get("search"), (search) => go({ search })), opener, tools), panel];
}

/** Rows under a heading for each day. */
export function byDay(items, timeOf, rowOf) {
  const days = new Map();
  for (const item of items) days.set(format.day(timeOf(item)), [...(days.get(format.day(timeOf(item))) ?? []), item]);
  return [...days].map(([day, some]) => [h("h2.day", day), h("ul.list", some.map(rowOf))]);
}

export const labelsInUse = async () => (await api.get("/traces/labels")).labels;
export const ending = (time, note) => h("div.turn-end", h("span.hint", format.time(time)), hint(note));
