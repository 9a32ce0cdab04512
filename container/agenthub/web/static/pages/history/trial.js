// One trial: its progress, its figures, the turns that would change, and switching to its candidate.

import { api, button, card, every, fill, format, formDialog, h, hint, href, load, notice, pager, table } from "../../kit.js";
import { actionName, household, OUTCOMES, PATHS } from "../../kit/turns.js";
import { differences, labelOf } from "./differences.js";

export const trials = api.under("/api/v1/observability/trials");

const POLL_MS = 700;
const PER_PAGE = 20;
const MOST_TARGETS = 6;
const COMPARED = "Both sides use the home as it is now, so only the change itself can make a difference.";
const LEFT_OUT = {
  masked_code: "held a code",
  answer: "answered a question",
  attachments: "in a chat with files",
  withdrawn: "edited away",
  deleted: "deleted meanwhile",
  home_changed: "about a device that changed meanwhile",
};
const UNASKED = {
  not_wanted: "you did not ask for that",
  private: "they may not go to that model",
  most_calls: "the limit of requests was reached",
  budget: "today's budget is spent",
};
const ASPECTS = { path: "path", agent: "agent", model: "model", outcome: "outcome", plan: "plan", targets: "devices", speech: "reply" };

/** `go` shows another trial, or with none the form. */
export async function trialView(trial, named, go) {
  const { id, candidate } = trial;
  const shown = candidate.changed ? await differences(candidate.changes, named, ["Now", "Tried"]) : h("p", "It is the same as the saved config.");
  const warnings = [
    ...candidate.warnings.map(({ path, message }) => notice("warning", `${labelOf(path, named)}: ${message}`)),
    trial.untried.length > 0 && notice("info", `A trial cannot show the effect of: ${trial.untried.map((one) => labelOf(one, named)).join(", ")}.`),
  ];
  const tried = card({ title: "What is tried" }, shown, warnings);
  if (trial.status === "running") return [progress(trial, () => go(id)), tried];
  const apply = async () => (await switchTo(trial, named)) && location.assign(href("/dashboard/history/changes"));
  const actions = h("div.actions", button("Try something else", () => go("")), candidate.changed && button("Switch to this", apply, { look: "primary" }));
  return [card({ title: "Result", about: COMPARED }, verdict(trial), figures(trial), remarks(trial), actions), tried, trial.changed > 0 && changes(trial)];
}

function progress(trial, ended) {
  const bar = h("progress.trial-progress", { "aria-label": "Turns heard again", max: trial.total || 1 });
  const count = h("p");
  const show = ({ done, total, changed }) => {
    bar.value = done;
    fill(count, `${format.number(done)} of ${format.count(total, "turn")} · ${format.number(changed)} would change so far`);
  };
  const timer = every(POLL_MS, async () => {
    // A hub that is away for a moment is asked again. One that has restarted no longer has the trial.
    const now = await trials.get(`/${trial.id}`).catch((error) => (error.status === 404 ? {} : null));
    if (now?.status === "running") show(now);
    else if (now) await end();
  });
  const end = () => ended(clearInterval(timer));
  const stop = button("Stop", () => trials.post(`/${trial.id}/cancel`).then(end), { look: "outline", icon: "stop" });
  show(trial);
  return card({ title: "Trying…", about: "You can leave this page. People who speak go first." }, bar, count, h("div.actions", stop));
}

function verdict({ status, error, changed, compared, done, total }) {
  const turns = format.count(compared, "turn");
  return [
    status === "failed" && notice("error", error),
    status !== "completed" && notice("warning", `It stopped after ${format.number(done)} of ${format.count(total, "turn")}.`),
    h("p.trial-verdict", { role: "status" }, compared ? `${changed ? format.number(changed) : "None"} of ${turns} would change` : "There was no turn to compare"),
  ];
}

function figures({ before, after, compared }) {
  const time = (ms) => (ms === null ? "–" : format.millis(ms));
  const cost = (one) => (one.unpriced_calls ? `${one.cost_usd ? `Over ${format.money(one.cost_usd)}` : "No price known"}` : format.money(one.cost_usd));
  const asked = before.model_calls + after.model_calls > 0;
  const rows = [
    ["Handled with no model", (one) => format.number(compared - (one.paths.model ?? 0))],
    ["Left to a model", (one) => format.number(one.paths.model ?? 0)],
    ["The hub's time, median", (one) => time(one.own_ms)],
    asked && ["A model's time, median", (one) => time(one.model_ms)],
    asked && ["Tokens", (one) => format.number(one.prompt_tokens + one.completion_tokens)],
    asked && ["Cost", cost],
    before.model_failures + after.model_failures > 0 && ["No model answered", (one) => format.number(one.model_failures)],
  ].filter(Boolean);
  return compared > 0 && table("Speed and cost", { Figure: ([label]) => label, Now: ([, of]) => of(before), Tried: ([, of]) => of(after) }, rows);
}

function remarks({ left_out: leftOut, unasked, spent, uses_caches: cached }) {
  const reasons = Object.entries(leftOut).map(([why, count]) => `${format.number(count)} ${LEFT_OUT[why]}`);
  return [
    reasons.length > 0 && hint(`Left out: ${reasons.join(", ")}.`),
    Object.entries(unasked).map(([why, count]) => hint(`No model was asked about ${format.count(count, "turn")}: ${UNASKED[why]}.`)),
    !cached && hint("The caches were off on both sides, because this change would make them start afresh."),
    spent.model_calls > 0 && hint(`The trial made ${format.count(spent.model_calls, "request")}${spent.unpriced_calls ? "" : `, for ${format.money(spent.cost_usd)}`}.`),
  ];
}

function changes({ id }) {
  let page = 1;
  const listed = load(async (reload) => {
    const [names, { data, total }] = await Promise.all([household(), trials.get(`/${id}/changes`, { limit: PER_PAGE, offset: (page - 1) * PER_PAGE })]);
    return [h("ul.list", data.map((one) => change(one, names))), pager({ page, per_page: PER_PAGE, total }, (to) => reload((page = to)))];
  });
  return card({ title: "Turns that would change", about: "Those in which something else would be done come first." }, listed);
}

function change({ trace_id: turn, text, count, area_id: room, aspects, before, after }, names) {
  const about = format.joined(count > 1 && `${format.number(count)} times`, names.room(room), `Other ${aspects.map((one) => ASPECTS[one]).join(", ")}`);
  const side = (tag, title, fate) => h(tag, h("small", title), lines(fate, names).map((line) => h("span.fate-line", line)));
  return h("li.difference", h("p", h("a", { href: href("/dashboard/history", { turn }) }, text), h("span.hint", about)), side("del", "Now", before), side("ins.info", "Tried", after));
}

function lines({ path, agents, models, outcome, steps, speech }, names) {
  const how = format.joined(models.join(", ") || PATHS[path], agents.map(names.agent).join(", "));
  const ending = speech ? `“${speech}”` : outcome ? steps.length === 0 && OUTCOMES[outcome].label : "The model was not asked";
  return [how, ...steps.map(move), ending].filter(Boolean);
}

function move({ action, args, verdict: fate, todo, targets }) {
  const values = Object.entries(args).filter(([, value]) => typeof value !== "object").map(([name, value]) => `${format.words(name).toLowerCase()} ${value}`);
  const named = targets.slice(0, MOST_TARGETS).map((one) => one.name).join(", ") + (targets.length > MOST_TARGETS ? ", …" : "");
  const what = todo ? format.joined(todo, targets.length > 3 && named) : format.joined(actionName(action).toLowerCase(), values.join(", "), named);
  return format.capital(`${{ runs: "", asks: "asks first: ", refused: "refused: " }[fate]}${what}`);
}

async function switchTo({ id, candidate }, named) {
  // The tag binds the write to the config against which it was tried.
  const submit = () =>
    trials.post(`/${id}/apply`, undefined, {}, { "If-Match": candidate.current_etag }).catch((error) => {
      if (error.status === 412) error.message = "The settings were changed since this trial. Try it again first.";
      // It is saved all the same, and the list of changes tells why it is not in use.
      if (error.status !== 503) throw error;
    });
  return formDialog(
    { title: "Switch to this?", wide: true, label: "Switch", done: null, submit },
    await differences(candidate.changes, named, ["Now", "Afterwards"]),
    candidate.warnings.map(({ path, message }) => notice("warning", `${labelOf(path, named)}: ${message}`)),
    hint("You can go back under Changes."),
  );
}
