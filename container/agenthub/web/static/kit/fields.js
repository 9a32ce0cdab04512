// Labelled controls. Each has a `read`, by which a form collects its value, and takes `name`, `label`, `about`, `value`.

import { h, newId } from "./dom.js";
import { button, iconButton } from "./views.js";

/** Options may be given as plain values, as a map from values to labels, or as `{value, label, about}`. */
export const optionsOf = (options) =>
  Array.isArray(options)
    ? options.map((one) => (typeof one === "object" ? one : { value: one, label: String(one) }))
    : Object.entries(options).map(([value, label]) => ({ value, label }));

/** Give one control its label and its explanation. `shown` is the control with whatever surrounds it. */
export function labelled({ name, label, about, onchange }, control, read, shown = control) {
  const help = about && h("p.hint", { id: newId() }, about);
  control.id = newId();
  if (help) control.setAttribute("aria-describedby", help.id);
  const element = h("div.field", { "data-field": name }, h("label", { for: control.id }, label), shown, help);
  if (onchange) element.addEventListener("change", () => onchange(read()));
  return Object.assign(element, { read });
}

function grouped({ name, label, about, onchange }, read, ...content) {
  const element = h("fieldset.field", { "data-field": name }, h("legend", label), content, about && h("p.hint", about));
  if (onchange) element.addEventListener("change", () => onchange(read()));
  return Object.assign(element, { read });
}

function input({ name, label, about, onchange, value, ...attributes }, read, tag = "input") {
  const control = Object.assign(h(tag, { autocomplete: "off", ...attributes }), { value: value ?? "" });
  return labelled({ name, label, about, onchange }, control, () => read(control));
}

/** Other properties, such as `required`, `placeholder` or `type`, become attributes. */
export const textField = (spec) => input(spec, (control) => control.value.trim());
export const secretField = (spec) => input({ type: "password", autocomplete: "new-password", ...spec }, (control) => control.value);
export const areaField = (spec) => input({ rows: 4, ...spec }, (control) => control.value.trim(), "textarea");
export const fileField = (spec) => input({ type: "file", ...spec }, (control) => control.files[0]);

/** Blank is null. */
export const numberField = (spec) =>
  input({ type: "number", step: "any", ...spec }, (control) => (control.value === "" ? null : control.valueAsNumber));

/** A list of texts, one on each line. */
export const linesField = ({ value = [], ...spec }) =>
  input({ rows: 3, ...spec, value: value.join("\n") }, (control) => control.value.split("\n").map((line) => line.trim()).filter(Boolean), "textarea");

export function switchField(spec) {
  const control = h("input.switch", { type: "checkbox", role: "switch", checked: Boolean(spec.value) });
  const element = labelled(spec, control, () => control.checked);
  element.classList.add("switched");
  return element;
}

export function selectField(spec) {
  const options = optionsOf(spec.options);
  const control = h("select", options.map((one) => h("option", { selected: one.value === spec.value }, one.label)));
  return labelled(spec, control, () => options[control.selectedIndex]?.value ?? null);
}

/** Any number of a few options. */
export function checksField({ value = [], ...spec }) {
  const options = optionsOf(spec.options);
  const boxes = options.map((one) => h("input", { type: "checkbox", checked: value.includes(one.value) }));
  const read = () => options.filter((_, at) => boxes[at].checked).map((one) => one.value);
  return grouped(spec, read, h("div.checks", options.map((one, at) => h("label.check", { title: one.about }, boxes[at], one.label))));
}

/** Names with secret values, such as headers. With none entered it is null, so that the stored ones stay. */
export function pairsField(spec) {
  const rows = h("div.stack.tight");
  const add = () => {
    const pair = h("div.row", h("input", { "aria-label": "Name", placeholder: "Name" }));
    const value = h("input", { type: "password", autocomplete: "new-password", "aria-label": "Value", placeholder: "Value" });
    pair.append(value, iconButton("close", "Remove this line", () => pair.remove()));
    rows.append(pair);
    pair.firstChild.focus();
  };
  const read = () => {
    const pairs = [...rows.children].map(({ children: [name, value] }) => [name.value.trim(), value.value]).filter(([name]) => name);
    return pairs.length ? Object.fromEntries(pairs) : null;
  };
  return grouped(spec, read, rows, h("div", button("Add", add, { icon: "plus", name: `Add to ${spec.label}` })));
}
