// The config's saved versions: what each changed, and going back to one.

import { allSettings, api, badge, button, card, dialog, empty, format, formDialog, h, hint, icon } from "../../kit.js";
import { list, notice, row } from "../../kit.js";
import { GROUPS } from "../settings/names.js";
import { older } from "./older.js";

const config = api.under("/api/v1/config");
const NAMES = Object.assign({}, ...Object.values(GROUPS));
const MOST_NAMED = 50;
const ABOUT = "Each change to the settings, the agents or the devices' permissions is saved as a version.";
const STAYS = "The connection to Home Assistant, keys and passwords stay as they are. You can come back to the present version.";

export default async function (reload) {
  const [settings, hashes] = await Promise.all([allSettings(), config.get("/hash")]);
  const named = new Map([...settings.values()].map(({ key, path }) => [path, NAMES[key]]));
  const entry = (one) =>
    row({
      icon: "settings",
      tone: one.is_active ? "success" : "",
      title: h("span.line", summary(one.changed, named)),
      about: [`Version ${one.version} · ${format.when(one.saved_at)} `, one.is_active && badge("In use", "success")],
      open: async () => (await show(one, named)) && reload(),
      end: icon("right"),
    });
  const versions = older(async (before) => {
    const { versions, has_more: more } = await config.get("/versions", { before, limit: 25 });
    const none = empty("settings", "Nothing has been changed yet", "The hub runs on its defaults.");
    return { content: list(versions.map(entry), none), next: more && versions.at(-1).version };
  });
  const failed = hashes.activation_status === "failed";
  return [
    failed && notice("error", `The latest version could not be applied, so an earlier one is in use. ${hashes.activation.failure_detail}`),
    card({ title: "Changes", about: ABOUT }, versions),
  ];
}

function labelOf(path, named) {
  const own = named.get(path);
  return own?.label ?? (typeof own === "string" ? own : path.split(".").map(words).join(" › "));
}

const words = (key) => format.words(key.replace(/_s$/, " (seconds)")).replace(/\b(mcp|api|url)\b/gi, (one) => one.toUpperCase());

function summary(paths, named) {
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

async function differences(changes, named, [from, to]) {
  const names = await entityNames(changes);
  const side = (tag, title, value, path) => h(tag, h("small", title), asText(value, { ...names, ...named.get(path)?.options }));
  const entry = ({ path, before, after }) =>
    h("li.difference", h("p", labelOf(path, named)), side("del", from, before, path), side("ins.success", to, after, path));
  return h("ul.list", changes.map(entry));
}

/** It resolves to true if the config was changed. */
async function show({ version, saved_at: at }, named) {
  const { changes, rollback } = await config.get(`/versions/${version}`);
  const shown = await differences(changes, named, ["Before", "After"]);
  const wanted = await dialog({ title: `Version ${version}`, wide: true }, (close) => [
    hint(`Saved: ${format.when(at)}`),
    changes.length ? shown : h("p", "Only a key or a password was changed. Those have no history."),
    h(
      "div.actions",
      changes.length > 0 && button("Go back to before it", () => close(version - 1), { look: "outline", icon: "undo" }),
      rollback.changed && button("Go back to this version", () => close(version), { look: "primary" }),
    ),
  ]);
  return wanted !== undefined && goBack(wanted, named);
}

async function goBack(version, named) {
  const { changes, warnings, current_etag: etag } = (await config.get(`/versions/${version}`)).rollback;
  const title = version ? `Go back to version ${version}?` : "Go back to the defaults?";
  if (!changes.length) return dialog({ title }, () => h("p", "That would change nothing."));
  // The tag binds the write to the differences that are shown.
  const submit = () =>
    config.post("/rollback", { version }, {}, { "If-Match": etag }).catch((error) => {
      if (error.status === 412) error.message = "The settings were changed meanwhile. Close this, and look again.";
      // It is saved all the same, and the page tells why it is not in use.
      if (error.status !== 503) throw error;
    });
  return formDialog(
    { title, wide: true, label: "Go back", look: "danger", done: null, submit },
    await differences(changes, named, ["Now", "Afterwards"]),
    warnings.map(({ path, message }) => notice("warning", `${labelOf(path, named)}: ${message}`)),
    hint(STAYS),
  );
}
