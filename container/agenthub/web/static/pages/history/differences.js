// Changes to the config, in the words of the settings pages.

import { api, format, h } from "../../kit.js";
import { GROUPS } from "../settings/names.js";

const NAMES = Object.assign({}, ...Object.values(GROUPS));
const MOST_NAMED = 50;

/** Give what each setting is called, by its path. The other functions take this as `named`. */
export const namesOf = (settings) => new Map([...settings.values()].map(({ key, path }) => [path, NAMES[key]]));

export function labelOf(path, named) {
  const own = named.get(path);
  return own?.label ?? (typeof own === "string" ? own : path.split(".").map(words).join(" › "));
}

const words = (key) => format.words(key.replace(/_s$/, " (seconds)")).replace(/\b(mcp|api|url)\b/gi, (one) => one.toUpperCase());

export function summary(paths, named) {
  const rest = paths.length > 2 ? ` and ${paths.length - 2} more` : "";
  return paths.length ? paths.slice(0, 2).map((one) => labelOf(one, named)).join(", ") + rest : "A key or password";
}

/** Give the names of the entities that changes mention, by their ids. Without Home Assistant, the ids are shown. */
async function entityNames(changes) {
  const values = changes.flatMap(({ before, after }) => [before, after].flat());
  const ids = [...new Set(values.filter((one) => /^[a-z_]+\.[a-z0-9_]+$/.test(one)))].slice(0, MOST_NAMED);
  const found = ids.length ? await api.get("/entities/search", { entity_id: ids }).catch(() => []) : [];
  return Object.fromEntries(found.map((one) => [one.entity_id, one.friendly_name]));
}

function asText(value, labels) {
  if (value === null || value === "") return "Not set";
  if (typeof value === "boolean") return value ? "On" : "Off";
  if (typeof value !== "object") return Object.hasOwn(labels, value) ? labels[value] : String(value);
  const pair = ([key, one]) => `${words(key)}: ${asText(one, labels)}`;
  return (Array.isArray(value) ? value.map((one) => asText(one, labels)).join("\n") : Object.entries(value).map(pair).join(", ")) || "None";
}

export async function differences(changes, named, [from, to]) {
  const names = await entityNames(changes);
  const side = (tag, title, value, path) => h(tag, h("small", title), asText(value, { ...names, ...named.get(path)?.options }));
  const entry = ({ path, before, after }) =>
    h("li.difference", h("p", labelOf(path, named)), side("del", from, before, path), side("ins.success", to, after, path));
  return h("ul.list", changes.map(entry));
}
