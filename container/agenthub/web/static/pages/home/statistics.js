import { api, card, empty, format, h, hint, href, link, load, table } from "../../kit.js";
import { PATHS, TIERS } from "../../kit/turns.js";
import { chart } from "./chart.js";
import { dataOf, figure, labelsOf, periodPicker, report } from "./period.js";

const { number, money } = format;
const millis = (ms) => (ms == null ? "–" : format.millis(ms));
const share = (rate) => format.percent(rate / 100);
const ERRORS = { no_target: "Nothing matched", home_unreachable: "Home Assistant was away" };

export default async function () {
  const content = load(async () => {
    const names = ["overview", "agents", "tokens", "errors", "cache", "cache/tiers", "rewrite"];
    const [all, agents, tokens, errors, cache, tiers, rewrite] = await Promise.all(names.map(report));
    const known = new Map((await api.get("/agents")).agents.map((one) => [one.agent_id, one.name]));
    const nameOf = (id) => known.get(id) ?? format.words(id);
    return [
      h("div.grid", requests(all, rewrite), mishaps(errors, nameOf)),
      team(agents, nameOf),
      models(tokens),
      caches(cache, tiers),
    ];
  });
  return [h("div", periodPicker(content.reload)), content];
}

/** Counts by name, each with a bar for its share. */
function shares(counts) {
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const bar = (count) => h("span.share-bar", { style: { "--share": `${(100 * count) / total}%` } });
  const sorted = counts.toSorted(([, one], [, other]) => other - one);
  return h(
    "ul.shares",
    sorted.map(([name, count]) => h("li", h("span", name), h("b", number(count)), bar(count))),
  );
}

function requests(all, rewrite) {
  if (!all.total_requests) return card({ title: "Requests" }, empty("talk", "Nothing was said in this time"));
  const reworded = `${number(rewrite.rewritten)} of ${format.count(rewrite.total, "reply", "replies")}`;
  return card(
    { title: "Requests", about: "And what dealt with them." },
    h(
      "div.figures",
      figure("Requests", number(all.total_requests)),
      figure("Conversations", number(all.total_conversations)),
      figure("Average reply", millis(all.avg_latency_ms)),
    ),
    shares(Object.entries(all.by_path).map(([path, count]) => [PATHS[path] ?? format.words(path), count])),
    rewrite.total > 0 && hint(`The personality reworded ${reworded}, in ${millis(rewrite.avg_latency_ms)} on average.`),
  );
}

function mishaps({ total_errors: total, by_type: types, by_agent: agents, failed_errands: errands }, nameOf) {
  const head = { title: "What went wrong", actions: link("Teach", href("/dashboard/teach")) };
  if (!total && !errands) return card({ title: head.title }, empty("check", "Nothing went wrong in this time"));
  const byAgent = Object.entries(agents).map(([id, count]) => `${nameOf(id)} ${number(count)}`);
  return card(
    head,
    shares(Object.entries(types).map(([type, count]) => [ERRORS[type] ?? format.words(type), count])),
    byAgent.length > 0 && hint(`By agent: ${byAgent.join(", ")}.`),
    errands > 0 && hint(`${format.count(errands, "task")} from the schedule or the dashboard failed too.`),
  );
}

function team({ agents }, nameOf) {
  const columns = {
    Agent: (one) => nameOf(one.agent_id),
    Requests: (one) => number(one.request_count),
    "With a model": (one) => number(one.model_requests),
    "From a cache": (one) => number(one.cache_hits),
    Errors: (one) => number(one.errors),
    "Average reply": (one) => millis(one.avg_latency_ms),
  };
  const none = empty("agents", "No agent had work in this time");
  return card({ title: "Agents" }, agents.length ? table("Each agent's work", columns, agents) : none);
}

function models(tokens) {
  const head = { title: "Models", actions: link("Manage", href("/dashboard/agents/providers")) };
  if (!tokens.calls) return card(head, empty("cloud", "No model was asked in this time"));
  const series = [
    { name: "Sent", data: dataOf(tokens, "Prompt tokens") },
    { name: "Written", data: dataOf(tokens, "Completion tokens") },
  ];
  const columns = {
    Model: (one) => one.name,
    Calls: (one) => number(one.calls),
    Failed: (one) => number(one.failed_calls),
    Tokens: (one) => number(one.prompt_tokens + one.completion_tokens),
    "First word": (one) => millis(one.avg_ttft_ms),
    "Whole answer": (one) => millis(one.avg_latency_ms),
    "Tokens a second": (one) => (one.avg_tps == null ? "–" : number(one.avg_tps)),
    Cost: (one) => (one.unpriced_calls && !one.cost_usd ? "Not known" : money(one.cost_usd)),
  };
  return card(
    head,
    h(
      "div.figures",
      figure("Tokens sent", number(tokens.prompt_tokens)),
      figure("Tokens written", number(tokens.completion_tokens)),
      figure("Spent", money(tokens.cost_usd)),
    ),
    chart({ title: "Tokens over time", labels: labelsOf(tokens), series, say: number }),
    table(
      "Each model's work",
      columns,
      Object.entries(tokens.models).map(([name, one]) => ({ name, ...one })),
    ),
  );
}

function caches(both, { tiers }) {
  const about = "Looked in only for sentences that would go to a model.";
  const head = { title: "Caches", about, actions: link("Manage", href("/dashboard/settings/caches")) };
  if (!both.hits && !both.misses) return card(head, empty("bolt", "Nothing was looked up in this time"));
  const series = [
    { name: "Found", data: dataOf(both, "Hits") },
    { name: "Not found", data: dataOf(both, "Misses") },
  ];
  const columns = {
    Cache: (tier) => TIERS[tier],
    Found: (tier) => `${number(tiers[tier].hits)} (${share(tiers[tier].hit_rate)})`,
    "Not found": (tier) => number(tiers[tier].misses),
    Dropped: (tier) => number(tiers[tier].invalidations),
    "Holds now": (tier) => number(tiers[tier].entries),
  };
  return card(
    head,
    chart({ title: "Cache lookups over time", labels: labelsOf(both), series, say: number }),
    table("Each cache's work", columns, Object.keys(TIERS)),
  );
}
