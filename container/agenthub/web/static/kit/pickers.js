// Choosing from more options than a menu can show.

import { api } from "./api.js";
import { debounced, fill, h, newId } from "./dom.js";
import { labelled, optionsOf } from "./fields.js";
import { joined, words } from "./format.js";
import { iconButton, report } from "./views.js";

const MOST_SHOWN = 20;

/** Pick one value, or with `many` a list. Give `options`, or `find({text})` and `find({values})` that fetch them. */
export function pickField({ many = false, options, find = among(options), placeholder = "Type to search", ...spec }) {
  let chosen = [spec.value ?? []].flat().map((value) => ({ value, label: value }));
  const chips = h("div.chips");
  const show = () => {
    const remove = (one) => iconButton("close", `Remove ${one.label}`, () => choose(chosen.filter((other) => other !== one)));
    fill(chips, chosen.map((one) => h("span.chip", { title: one.about }, one.label, remove(one))));
  };
  const choose = (next) => {
    chosen = next;
    show();
    input.focus();
    chips.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const [input, menu] = comboBox(
    async (text) => (await find({ text })).filter((one) => !chosen.some(({ value }) => value === one.value)),
    (one) => choose(many ? [...chosen, one] : [one]),
  );
  input.placeholder = placeholder;
  show();
  if (chosen.length) {
    find({ values: chosen.map((one) => one.value) }).then((found) => {
      chosen = chosen.map((one) => found.find(({ value }) => value === one.value) ?? one);
      show();
    }, report);
  }
  const read = () => (many ? chosen.map((one) => one.value) : (chosen[0]?.value ?? null));
  return labelled(spec, input, read, h("div.picker", input, menu, chips));
}

/** Pick entities by name and room, from all or from some `domains`. */
export function entityField({ domains, ...spec }) {
  const find = async ({ text, values }) =>
    (await api.get("/entities/search", { q: text, entity_id: values, domain: domains })).map((one) => ({
      value: one.entity_id,
      label: one.friendly_name,
      about: joined(one.area, words(one.entity_id.split(".")[0]), !one.exposed && "not exposed"),
    }));
  return pickField({ ...spec, find });
}

const among = (options) => async ({ text = "", values }) =>
  optionsOf(options).filter((one) =>
    values ? values.includes(one.value) : `${one.label} ${one.about ?? ""}`.toLowerCase().includes(text.toLowerCase()),
  );

function comboBox(search, pick) {
  const menu = h("ul.menu", { role: "listbox", id: newId(), "aria-label": "Suggestions", hidden: true, tabindex: -1 });
  const input = h("input", { role: "combobox", autocomplete: "off", "aria-autocomplete": "list", "aria-controls": menu.id, "aria-expanded": false });
  let [found, active, latest] = [[], 0, 0];
  const close = () => {
    latest++;
    menu.hidden = true;
    input.ariaExpanded = false;
    input.removeAttribute("aria-activedescendant");
  };
  const take = (one) => {
    input.value = "";
    pick(one);
    close();
  };
  const mark = (at) => {
    active = at;
    [...menu.children].forEach((item, index) => (item.ariaSelected = index === at && found.length > 0));
    input.setAttribute("aria-activedescendant", menu.children[at].id);
    menu.children[at].scrollIntoView({ block: "nearest" });
  };
  const open = async () => {
    const run = ++latest;
    const options = await search(input.value.trim()).catch(report);
    if (run !== latest || !options || document.activeElement !== input) return;
    found = options.slice(0, MOST_SHOWN);
    const item = (one) => h("li", { role: "option", id: newId(), onclick: () => take(one) }, one.label, one.about && h("span.hint", one.about));
    fill(menu, found.length ? found.map(item) : h("li.hint", { role: "option", id: newId(), "aria-disabled": true }, "Nothing matches"));
    menu.hidden = false;
    input.ariaExpanded = true;
    mark(0);
  };
  const openSoon = debounced(open, 120);
  input.addEventListener("input", () => {
    // Enter must not take a suggestion that was made for other text.
    close();
    openSoon();
  });
  input.addEventListener("click", open);
  input.addEventListener("blur", close);
  input.addEventListener("change", (event) => event.stopPropagation());
  menu.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && menu.hidden) open();
    else if (step) mark((active + step + menu.children.length) % menu.children.length);
    else if (event.key === "Enter" && !menu.hidden && found.length) take(found[active]);
    else if (event.key === "Escape" && !menu.hidden) close();
    else if (!(event.key === "Enter" && input.value)) return;
    event.preventDefault();
  });
  return [input, menu];
}
