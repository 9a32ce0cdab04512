import {
  allSettings, api, button, card, domainName, empty, facts, format, h, hint, load, notice, params, searchBox,
  selectField, settingsForm, table, toast,
} from "../../kit.js";

const GRADES = { exact: "Exact", inflected: "Plural or synonym", whole: "The whole name", partial: "Part of the name", near: "Misheard", doubtful: "Doubtful" };
const SIGNALS = { levenshtein: "Letters", jaro_winkler: "Spelling", phonetic: "Sound" };
const WEIGHTS = ["levenshtein", "jaro_winkler", "phonetic", "alias", "embedding"];
const REASONS = {
  filtered_out: "Something has this name, but it is not exposed, or the agent or the kind leaves it out.",
  no_entities_of_allowed_domains: "Nothing of that kind is exposed to this agent.",
  unknown: "No exposed device has a name like this.",
};

export default async function () {
  const [{ agents }, { domains }, settings] = await Promise.all([api.get("/agents"), api.get("/layout"), allSettings()]);
  const result = load(preview);
  const change = (name) => (value) => {
    params.set({ [name]: value });
    result.reload();
  };
  const filter = (name, label, options) => selectField({ label, options, value: params.get(name), onchange: change(name) });
  const weights = settingsForm(settings, WEIGHTS.map((one) => `entity_matching.weight.${one}`), result.reload);
  weights.classList.add("abreast");
  return [
    card(
      { title: "Match preview", about: "See which devices a name would pick. Nothing is switched." },
      h(
        "div.toolbar",
        searchBox("A name, as it is said", params.get("q"), change("q")),
        filter("agent_id", "For", { "": "Local commands", ...Object.fromEntries(agents.map((one) => [one.agent_id, one.name])) }),
        filter("domain", "Kind", { "": "Every kind", ...Object.fromEntries(domains.map((one) => [one, domainName(one)])) }),
        filter("language", "Language", { "": "The home's", ...format.LANGUAGES }),
      ),
      h("div", { "aria-live": "polite" }, result),
    ),
    card(
      { title: "Weights", about: "From half its usual weight upwards, a close match acts. Below that the hub asks first, and at 0 it makes no such match." },
      weights,
    ),
    load(index),
  ];
}

async function preview() {
  const query = Object.fromEntries(["q", "agent_id", "domain", "language"].map((name) => [name, params.get(name).slice(0, 200)]));
  if (!query.q.trim()) return empty("search", "Type a name", "Try it as a recogniser might mishear it, too.");
  const { deterministic: picked, hybrid, diagnostics, visibility } = await api.get("/entity-index/match-preview", query);
  const scores = Object.entries(SIGNALS).map(([signal, label]) => [label, (one) => format.percent(one.signal_scores[signal])]);
  const columns = { Device: (one) => one.friendly_name, Room: (one) => one.area ?? "–", Match: (one) => GRADES[one.grade], Score: (one) => h("b", format.percent(one.score)) };
  return [
    picked.entity_id
      ? notice(picked.asks_first ? "warning" : "success", picked.asks_first ? "It would ask whether you mean " : "It picks ", h("b", picked.friendly_name), ".")
      : picked.asks_first
        ? notice("info", "Several fit, so it would ask which, unless the speaker's room settles it.")
        : notice("warning", h("b", "It picks nothing. "), diagnostics ? REASONS[diagnostics.reason] : picked.speech),
    hybrid.length > 0 && table("Matches", { ...columns, ...Object.fromEntries(scores) }, hybrid),
    hint(`It looked at ${format.number(visibility.visible_entity_count)} of ${format.count(visibility.total_entity_count, "entity", "entities")}.`),
  ];
}

async function index(reload) {
  const { count, total, last_refresh } = await api.get("/entity-index/stats");
  const refresh = async () => {
    await api.post("/entity-index/refresh");
    toast("The home was read again");
    await reload();
  };
  return card(
    { title: "Index", about: "The hub follows changes in Home Assistant by itself, so this is seldom needed.", actions: button("Read the home again", refresh, { look: "outline", icon: "refresh" }) },
    facts(["Exposed", `${format.number(count)} of ${format.count(total, "entity", "entities")}`], last_refresh && ["Last read in full", format.when(last_refresh)]),
  );
}
