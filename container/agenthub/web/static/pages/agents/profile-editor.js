// One profile, or a new one.

import {
  api, button, card, checksField, columns, confirmed, entityField, fault, folded, form, format, h, hint, href, icon,
  linesField, link, notice, onlyIf, params, path, pickField, selectField, switchField, textField,
} from "../../kit.js";
import { modelField } from "./model-field.js";
import { policiesField } from "./policies.js";

export const recipes = api.under("/api/v1/config/recipes");
export const MODELS = { any: "Any model", local: "No cloud model", none: "No model at all" };
export const titleOf = (profile) => profile.title || format.words(profile.name);

const REACH = { home: "The whole home", room: "Only the room that is spoken in", listed: "Only those chosen below" };
const BLANK = { title: "", entrypoints: {}, agents: null, actions: [], reach: "home", models: "any", policies: {}, warnings: [] };
const KIDS = { ...BLANK, title: "Kids’ room", agents: ["light-agent", "music-agent", "timer-agent"], reach: "room", models: "local" };

export function profileEditor(stored, kind, known, reload) {
  const profile = stored ?? (kind === "kids" ? KIDS : BLANK);
  const leave = () => {
    params.set({ profile: "", new: "" });
    scrollTo(0, 0);
    return reload();
  };
  const submit = async (values) => {
    const sent = recipeOf(values);
    if (!stored && !Object.values(sent.entrypoints).flat().length)
      throw fault("entrypoints.rooms", "Choose a room, a satellite or a person.");
    const { all, guard } = await latest(stored);
    const put = recipes.put(path`/${stored?.name ?? freeKey(sent.title, all)}`, sent, {}, guard);
    await put.catch((error) => Promise.reject(inWords(error, all, known)));
    await leave();
  };
  const actions = stored && !stored.is_default && button("Delete", async () => (await remove(stored)) && leave());
  const element = form(
    { submit, label: stored ? "Save" : "Create", done: stored ? "Saved" : "Created", actions },
    card({ title: stored ? titleOf(stored) : "New profile" }, whom(profile, known)),
    card({ title: "What may be done" }, limits(profile, known)),
    card({ title: "Models", about: "Everyday commands need no model, and never leave the house." }, models(profile, known)),
    policiesField(profile.policies, known),
  );
  element.classList.add("long");
  return [
    h("div", link([icon("left"), "All profiles"], href("/dashboard/agents/profiles"))),
    profile.warnings.map((one) => notice("warning", `${format.capital(one.message)}.`)),
    element,
  ];
}

const picked = (name, label, options, value, about) => pickField({ name, label, options, value, about, many: true });

function whom({ is_default: isDefault, title, entrypoints }, known) {
  if (isDefault) return hint("It is for whatever no other profile is chosen for.");
  const by = (kind, label, about) => picked(`entrypoints.${kind}`, label, known[kind], entrypoints[kind], about);
  return [
    textField({ name: "title", label: "Name", value: title, required: true, maxlength: 100 }),
    by("rooms", "Rooms", "Whatever is said in them, at any satellite."),
    columns(by("satellites", "Satellites", "Wherever they stand."), by("users", "People", "Wherever they are signed in.")),
    folded(
      "For apps",
      linesField({
        name: "entrypoints.names",
        label: "Names that an app may ask for",
        value: entrypoints.names,
        rows: 2,
        about: "One on each line. Asking for one never lifts the limits of a room, a satellite or a person.",
      }),
    ),
  ];
}

function limits(profile, known) {
  const all = switchField({ name: "all", label: "All that the agents can do", value: profile.agents === null });
  const reach = selectField({ name: "reach", label: "Devices", options: REACH, value: profile.reach });
  const about = "Scripts, buttons and groups that reach beyond the room work only if you choose them here.";
  return [
    all,
    onlyIf(all, (on) => !on, checksField({ name: "agents", label: "Only these", options: known.agents, value: profile.agents ?? [] })),
    reach,
    onlyIf(
      reach,
      (value) => value !== "home",
      columns(
        picked("rooms", "Also these rooms", known.rooms, profile.rooms),
        entityField({ name: "entities", label: "Also these devices", many: true, value: profile.entities, about }),
      ),
    ),
    folded(
      "Exceptions",
      picked("actions", "Also allow", known.actions, profile.actions, "Single actions or routines. They keep to the same devices."),
      switchField({
        name: "custom_sentences",
        label: "Allow Home Assistant’s custom sentences",
        value: profile.custom_sentences ?? false,
        about: "Home Assistant carries them out itself, so none of these limits applies to them.",
      }),
    ),
  ];
}

function models(profile, known) {
  const use = selectField({ name: "models", label: "May be asked", options: MODELS, value: profile.models });
  const local = known.models.filter((one) => one.is_in_the_house).map((one) => one.name);
  const field = modelField({
    name: "model",
    label: "Its own model",
    value: profile.model,
    placeholder: "Each agent’s usual model",
    known: known.models.map((one) => one.name),
  });
  const inTheHouse = local.length ? `In the house: ${local.join(", ")}.` : "None of your models runs in the house yet.";
  return [use, onlyIf(use, (value) => value === "local", hint(inTheHouse)), onlyIf(use, (value) => value !== "none", field)];
}

function recipeOf({ all, agents, model, ...values }) {
  const recipe = { entrypoints: {}, agents: all ? null : agents, model: model || null };
  for (const [name, value] of Object.entries(values)) {
    const [, kind] = name.split(".");
    (kind ? recipe.entrypoints : recipe)[kind ?? name] = value;
  }
  return recipe;
}

/** Only a change to this very profile stands in the way of saving it. */
async function latest(opened) {
  const response = await recipes.send("GET", "");
  const { recipes: all } = await response.json();
  const own = (profile) => JSON.stringify({ ...profile, warnings: null });
  if (opened && own(all.find((one) => one.name === opened.name)) !== own(opened))
    throw fault(null, "Somebody has changed this profile meanwhile. Reload the page to see how.");
  return { all, guard: { "If-Match": response.headers.get("ETag") } };
}

function freeKey(title, all) {
  const stem = title.normalize("NFKD").toLowerCase().replace(/[\p{M}'’]/gu, "").match(/[a-z0-9]+/g)?.join("-").slice(0, 56) ?? "profile";
  for (let number = 1; ; number++) {
    const key = number === 1 ? stem : `${stem}-${number}`;
    if (!all.some((one) => one.name === key)) return key;
  }
}

/** The hub tells of a room that two profiles have by ids. */
function inWords(error, all, known) {
  const [, id, kind] = /(\S+) is among the (\w+) of both/.exec(error.message) ?? [];
  const other = kind && all.find((one) => one.entrypoints[kind].includes(id));
  return other ? fault(`entrypoints.${kind}`, `${known[kind]?.[id] ?? id} already has the profile ${titleOf(other)}.`) : error;
}

const remove = (profile) =>
  confirmed(
    { title: `Delete ${titleOf(profile)}?`, text: "Its rooms, satellites and people lose its limits.", label: "Delete", done: "Deleted" },
    async () => api.under("/api/v1").patch("/config", { profiles: { [profile.name]: null } }, {}, (await latest(profile)).guard),
  );
