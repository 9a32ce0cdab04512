// The actions that a script can call, each with its types, and a picker that writes a device's id.

import { api, button, card, empty, fill, h, hint, load, path, pickField, searchBox } from "../../kit.js";

const scripts = api.under("/api/eval");
const TARGET = '"device"';

export function reference(code) {
  const actions = load(async () => {
    const all = await scripts.get("/actions");
    const shown = h("div.actions-list", { role: "region", "aria-label": "Actions", tabindex: 0 });
    const search = (text) => {
      const fits = (one) => text.toLowerCase().split(/\s+/).every((word) => `${one.functionName} ${one.description}`.toLowerCase().includes(word));
      const found = all.filter(fits).map((one) => entry(one, code));
      fill(shown, found.length ? found : empty("search", "No action fits"));
    };
    search("");
    return [searchBox("Search actions", "", search), shown];
  });
  return h("aside.reference", { "aria-label": "Reference" }, card({ title: "Reference" }, devicePicker(code), actions));
}

function devicePicker(code) {
  const place = h("div");
  const find = async ({ text }) =>
    (await api.get("/entities/search", { q: text }))
      .filter((one) => one.exposed)
      .map((one) => ({ value: one.entity_id, label: one.friendly_name, about: [one.area, one.entity_id].filter(Boolean).join(" · ") }));
  const renew = () => fill(place, pickField({ label: "Insert a device", find, onchange }));
  const onchange = (id) => {
    renew();
    code.type(JSON.stringify(id));
  };
  return renew();
}

function entry({ functionName, description }, code) {
  const element = h("details.action", h("summary", h("code", functionName), h("span.hint", description)));
  const detail = async () => {
    const { typings, inputSchema, hasEffects } = await scripts.get(path`/actions/${functionName}`);
    const insert = () => code.addLine(`${hasEffects ? "" : "const found = "}await ${functionName}(${example(inputSchema)});`, TARGET);
    return [h("div", button("Insert", insert, { look: "outline", icon: "plus", name: `Insert ${functionName}` })), h("pre", typings.trim().split("\n").map((line) => h(`span.${line.includes("/**") ? "remark" : ""}`, line))), hasEffects && hint("This changes something.")];
  };
  element.addEventListener("toggle", () => element.append(load(detail)), { once: true });
  return element;
}

function example({ required = [], properties }) {
  const blanks = { string: '""', array: "[]", number: "0", integer: "0", boolean: "true" };
  const valueOf = (name, field = {}) => (name === "target" ? TARGET : field.enum ? JSON.stringify(field.enum[0]) : (blanks[field.type] ?? "{}"));
  const key = (name) => (/^[a-z_]\w*$/i.test(name) ? name : JSON.stringify(name));
  return required.length ? `{ ${required.map((name) => `${key(name)}: ${valueOf(name, properties?.[name])}`).join(", ")} }` : "";
}
