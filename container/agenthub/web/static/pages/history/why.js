// Why one turn went as it did: its words, the candidates, the calls and the time that each part took.

import {
  api, button, dialog, form, format, h, hint, href, link, load, newId, path, table, textField,
} from "../../kit.js";
import { answers, replied, said, undo } from "../../kit/chat.js";
import { PATHS, actionName, callDeeds, candidates, deeds, joined, languageName, outcomeBadge, readings, wording } from "../../kit/turns.js";
import { labelsInUse } from "./filters.js";

const SPANS = {
  understanding: "Reading the sentence",
  embedding: "Comparing meanings",
  routing: "Choosing agents",
  documents: "Looking in files",
  model: "Asking the model",
  stopped: "A model’s call was stopped",
  guard: "A policy flagged the answer",
  rewrite: "Rewording the reply",
};

/** Resolves, once it is closed, to whether the history has changed. */
export async function showWhy(id, names) {
  let hasChanged = false;
  const changed = () => (hasChanged = true);
  const view = load(async () => {
    const turn = await api.get(path`/traces/${id}/why`);
    const scored = Object.entries(turn.candidates).map(([key, score]) => [turn.names[key] ?? key, score]);
    const isErrand = ["schedule", "admin"].includes(turn.path);
    return [
      h("div.stack.tight", said(turn.text), replied(h("p.speech", turn.speech))),
      overview(turn, names),
      !isErrand && [tools(turn, changed), part("How the words were read", wording(turn))],
      turn.readings.length > 0 && part("Candidates", readings(turn)),
      scored.length > 0 && part("Devices that the model was shown", candidates(scored.sort((one, other) => other[1] - one[1]))),
      part("What was done", turn.calls.length ? calls(turn) : notCalled(turn)),
      part("Timeline", timeline(turn, names), turn.usage.length > 0 && requests(turn.usage)),
      labelling(turn, names, changed),
    ];
  });
  await dialog({ title: "Why this happened", wide: true }, () => view);
  return hasChanged;
}

const part = (title, ...content) => h("section.why-part", h("h3", title), content);

function overview(turn, names) {
  const facts = {
    Outcome: outcomeBadge(turn.outcome),
    "Handled by": PATHS[turn.path],
    Agent: turn.agents.map(names.agent).join(", "),
    When: `${format.day(turn.created_at)}, ${format.exactTime(turn.created_at)}`,
    Took: format.millis(turn.duration_ms),
    Person: names.person(turn.owner),
    Room: names.room(turn.area_id),
    From: turn.device_name,
    Language: languageName(turn.language),
    Tokens: turn.model_calls && format.number(turn.prompt_tokens + turn.completion_tokens),
    Cost: turn.model_calls && (turn.usage.some((one) => one.cost_usd !== null) ? format.money(turn.cost_usd) : "Not known"),
    Problem: turn.error !== turn.outcome && turn.error && format.words(turn.error),
  };
  return h("dl.why-facts", Object.entries(facts).map(([label, value]) => (value ? h("div", h("dt", label), h("dd", value)) : null)));
}

function tools(turn, changed) {
  const result = h("div.stack.tight", { role: "status", tabindex: -1 });
  const tell = async (reply) => {
    changed();
    const { approvals } = await api.get("/approvals");
    const question = approvals.find((one) => one.conversation_id === turn.conversation_id && one.owner === turn.owner);
    const asks = reply?.outcome === "asked" && question;
    result.replaceChildren(...(reply ? [replied(h("p.speech", reply.speech), asks && answers(question, tell))] : []));
    result.focus();
  };
  const isMiss = ["not_understood", "no_target"].includes(turn.outcome);
  const controls = h(
    "div.tools",
    turn.calls.some((call) => call.reversible) && button("Undo", () => undo(turn, tell), { look: "outline", icon: "undo" }),
    isMiss && link("Fix it in Teach", href("/dashboard/teach"), "outline"),
    turn.reader !== "button" && !turn.text.endsWith("****") && link("Try it in Talk", href("/dashboard/talk", { say: turn.text })),
    link("Whole conversation", href("/dashboard/history/conversations", { conversation: turn.conversation_id, owner: turn.owner })),
  );
  return [controls, result];
}

function given(args = {}) {
  const text = (value) => (Array.isArray(value) ? value.map(text).join(", ") : value?.constructor === Object ? `(${given(value)})` : String(value));
  return joined(...Object.entries(args).map(([name, value]) => `${format.words(name)}: ${text(value)}`));
}

function calls(turn) {
  // Calls that ran side by side are not in the order of their spans, so each takes the first of its own action.
  const spans = turn.spans.filter((one) => one.name === "call");
  return turn.calls.map((call) => {
    const at = spans.findIndex((one) => one.details.action === call.action);
    const [span] = at < 0 ? [] : spans.splice(at, 1);
    const services = new Set(call.targets.map((one) => one.service).filter(Boolean));
    const title = `${call.position < 0 ? "Condition: " : ""}${actionName(call.action)}`;
    return h("div.why-call", h("p", h("b", title), " ", h("span.hint", joined(given(span?.details.arguments), ...services))), deeds(callDeeds(call)) || hint(call.speech));
  });
}

function notCalled({ plan, outcome }) {
  const meant = plan.map((step) => actionName(step.action)).join(", ");
  return hint(outcome === "asked" ? "Nothing yet: the hub asked first." : "Nothing was done.", meant && ` It was understood as: ${meant}.`);
}

function timeline(turn, names) {
  const share = (ms) => `${Math.min((ms / turn.duration_ms) * 100, 100)}%`;
  const line = ({ name, start_ms: start, duration_ms: took, details }) => {
    const notes = {
      documents: details.passages?.join("; "),
      routing: details.agents?.map(names.agent).join(", "),
      model: details.agent && joined(names.agent(details.agent), ...(details.calls ?? [])),
      stopped: details.reason,
      rewrite: `From: ${details.plain}`,
    };
    return h(
      `li.bar-row.${{ call: "success", stopped: "error" }[name] ?? ""}`,
      h("span", name === "call" ? actionName(details.action) : (SPANS[name] ?? format.words(name)), notes[name] && h("small", notes[name])),
      h("span.track", h("span", { style: { "margin-left": `min(${share(start)}, 100% - 4px)`, width: share(took) } })),
      h("span.hint", format.millis(took)),
    );
  };
  return turn.spans.length ? h("div.bars", h("ul", turn.spans.map(line))) : hint("Nothing was timed.");
}

function requests(usage) {
  const columns = {
    Model: (one) => [one.model, one.failure && hint(`Failed: ${format.words(one.failure)}`)],
    "Tokens in": (one) => format.number(one.prompt_tokens),
    "Tokens out": (one) => format.number(one.completion_tokens),
    "First token": (one) => (one.first_token_ms === null ? "–" : format.millis(one.first_token_ms)),
    Took: (one) => format.millis(one.duration_ms),
    Cost: (one) => (one.cost_usd === null ? "Not known" : format.money(one.cost_usd)),
  };
  return table("Requests to models", columns, usage);
}

function labelling(turn, names, changed) {
  const known = h("datalist", { id: newId() }, names.labels.map((one) => h("option", { value: one })));
  const submit = async (values) => {
    await api.put(path`/traces/${turn.trace_id}/label`, values);
    changed();
    names.labels = await labelsInUse();
  };
  const field = textField({ name: "label", label: "Label", value: turn.label, maxlength: 100, list: known.id, placeholder: "Such as “wrong room”" });
  return h("div.why-part.labelling", form({ submit, look: "outline" }, field), known);
}
