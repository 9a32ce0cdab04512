// Forms for the hub's settings. The hub says what each does, and names.js names it.

import { api } from "./api.js";
import { linesField, numberField, selectField, switchField, textField } from "./fields.js";
import { words } from "./format.js";
import { changes, form } from "./forms.js";
import { GROUPS } from "../pages/settings/names.js";

/** Give every setting by its key. */
export async function allSettings() {
  const rows = Object.values((await api.get("/settings")).settings).flat();
  return new Map(rows.map((one) => [one.key, one]));
}

const NAMES = Object.assign({}, ...Object.values(GROUPS));
const asSpec = (own) => (typeof own === "string" ? { label: own } : own);

/**
 * `wanted` lists keys, which names.js names. A pair, or a map, adds a label or a field's properties to a key,
 * where `as` names another kind of field.
 */
export function settingsForm(settings, wanted, after = () => {}) {
  const pairs = Array.isArray(wanted) ? wanted.map((one) => [one].flat()) : Object.entries(wanted);
  const fields = pairs.map(([key, own]) => fieldFor(settings.get(key), { ...asSpec(NAMES[key]), ...asSpec(own) }));
  const submit = async (values) => {
    // Only what was changed here is sent, so that a change made elsewhere meanwhile stays.
    await api.put("/settings", changes(saved, values));
    saved = values;
    await after();
  };
  const element = form({ submit }, fields);
  let saved = element.values();
  return element;
}

export function fieldFor({ key, value, value_type: type, description, choices, default: usual }, { as, page, ...own }) {
  const spec = { name: key, about: `${description}.`, value: type === "string" ? value : JSON.parse(value), ...own };
  if (as) return as({ ...spec, value: spec.value === "" ? null : spec.value });
  if (choices.length) return selectField({ options: Object.fromEntries(choices.map((one) => [one, words(one)])), ...spec });
  if (type === "string") return textField({ placeholder: usual, ...spec });
  return { bool: switchField, json: linesField }[type]?.(spec) ?? numberField({ required: true, ...spec });
}
