// Try before you switch: choosing a candidate, and starting its trial.

import { allSettings, api, areaField, card, columns, fault, fieldFor, fill, form, format, h, numberField } from "../../kit.js";
import { icon, list, onlyIf, params, row, selectField, switchField } from "../../kit.js";
import { modelField } from "../agents/model-field.js";
import { labelOf, namesOf, summary } from "./differences.js";
import { trialView, trials } from "./trial.js";

const ABOUT = "The hub hears what was said at home again, with your present settings and with the change. Nothing is switched or saved.";
const KINDS = { model: "Another model", setting: "A setting", version: "An earlier version", json: "A change in JSON" };
const ASKING = "Only then are their plans, speed and cost compared. It counts against the daily budget. What had to stay at home is never sent out.";

export default async function (reload) {
  const [settings, { versions }, { data }] = await Promise.all([allSettings(), api.under("/api/v1/config").get("/versions"), trials.get("")]);
  const named = namesOf(settings);
  const trial = data.find((one) => one.id === params.get("trial")) ?? data.find((one) => one.status === "running");
  const go = (id) => reload(params.set({ trial: id, version: "" }));
  if (trial) return trialView(trial, named, go);
  const earlier = data.map(({ id, started_at: at, changed, compared, candidate }) =>
    row({
      icon: "play",
      title: h("span.line", candidate.changed ? summary(candidate.changes.map((one) => one.path), named) : "No change"),
      about: `${format.when(at)} · ${format.number(changed)} of ${format.count(compared, "turn")} would change`,
      open: () => go(id),
      end: icon("right"),
    }),
  );
  return [
    card({ title: "Try a change", about: ABOUT }, chooser(settings, versions, named, go)),
    earlier.length > 0 && card({ title: "Earlier trials", about: "They are kept until the hub restarts." }, list(earlier)),
  ];
}

function chooser(settings, versions, named, go) {
  const linked = params.get("version");
  const kind = selectField({ name: "kind", label: "What to try", options: KINDS, value: linked ? "version" : "model" });
  const asks = switchField({ name: "ask_models", label: "Ask the models", about: ASKING });
  const known = [settings.get("models.default").value, ...JSON.parse(settings.get("models.fallbacks").value)];
  const saved = versions.filter((one) => !one.is_active).map(({ version, saved_at: at }) => ({ value: version, label: `Version ${version} · ${format.when(at)}` }));
  if (Number(linked) && !saved.some((one) => one.value === Number(linked))) saved.push({ value: Number(linked), label: `Version ${linked}` });
  const when = (name, ...content) => onlyIf(kind, (chosen) => chosen === name, content);
  const submit = async (values) => {
    const { limit, ask_models, max_model_calls } = values;
    await go((await trials.post("", { ...candidateOf(values, settings), limit, ask_models, max_model_calls })).id);
  };
  return form(
    { submit, label: "Try it", done: null },
    kind,
    when("model", modelField({ name: "model", label: "Model", required: true, known })),
    when("setting", settingFields(settings, named)),
    when("version", selectField({ name: "version", label: "Version", options: [...saved, { value: 0, label: "The defaults" }], value: linked && Number(linked) })),
    when("json", areaField({ name: "json", label: "Change", about: "It is merged into the config.", required: true, spellcheck: "false", placeholder: '{"risk": {"confirm": "always"}}' })),
    asks,
    columns(
      numberField({ name: "limit", label: "Latest turns", value: 1000, min: 1, step: 1, required: true }),
      onlyIf(asks, Boolean, numberField({ name: "max_model_calls", label: "Stop asking after (requests)", value: 100, min: 1, step: 1, required: true })),
    ),
  );
}

function settingFields(settings, named) {
  const options = [...settings.values()].map(({ key, path, category }) => ({ value: key, label: `${format.words(category)}: ${labelOf(path, named)}` }));
  const holder = h("div");
  const show = (key) => {
    const setting = settings.get(key);
    const own = named.get(setting.path);
    fill(holder, fieldFor(setting, { ...(typeof own === "object" && own), label: "New value" }));
  };
  const first = "risk.confirm";
  show(first);
  options.sort((one, other) => one.label.localeCompare(other.label));
  return [selectField({ name: "setting", label: "Setting", options, value: first, onchange: show }), holder];
}

function candidateOf(values, settings) {
  const { kind, setting: key } = values;
  if (kind === "setting") {
    const value = values[key] === "" ? null : values[key];
    return { config: settings.get(key).path.split(".").reduceRight((inner, name) => ({ [name]: inner }), value) };
  }
  if (kind !== "json") return { [kind]: values[kind] };
  try {
    return { config: JSON.parse(values.json) };
  } catch (error) {
    throw fault("json", `This is not JSON: ${error.message}`);
  }
}
