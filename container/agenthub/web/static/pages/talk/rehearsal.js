// What a dry run has found.

import { badge, folded, format, h, hint } from "../../kit.js";
import { replied, said } from "../../kit/chat.js";
import { actionName, candidates, deed, deeds, joined, readings, wording } from "../../kit/turns.js";

const ASKS = { approval: "Asks first", choice: "Asks which", code: "Asks for the code", detail: "Asks for more" };

export function rehearsal(found, user, names) {
  const scored = found.candidates.map((one) => [one.name, one.score]);
  return [
    said(found.text, joined(user && names.person(`user:${user}`), names.room(found.area_id), "Dry run")),
    replied(
      h("p.speech", verdict(found, names)),
      deeds(found.steps.map(step)),
      scored.length > 0 && [hint("The devices that it would be shown, likeliest first:"), candidates(scored)],
      found.without_embeddings && hint("A real turn would also ask the provider of embeddings, and may choose otherwise."),
      found.words.length > 0 && folded("How the words were read", wording(found), found.readings.length > 0 && readings(found)),
      h("div.reply-foot", badge("Nothing was done")),
    ),
  ];
}

function verdict({ path, agents, speech, asks_first: asks, steps }, names) {
  if (path === "model") return `A model would decide, through these agents: ${agents.map(names.agent).join(", ")}.`;
  if (asks) return `It would ask: “${speech}”`;
  if (speech) return `It would say: “${speech}”`;
  if (!steps.some((one) => one.has_effects)) return "It would answer, and change nothing.";
  return path === "cache" ? "It would do this at once, from a cached plan." : "It would do this at once.";
}

function step({ step: { action }, verdict: fate, todo, targets, question, has_effects: acts }) {
  const title = todo ? format.capital(todo) : actionName(action);
  if (fate === "refused") return deed("warning", "close", title, "Would not run");
  const options = question === "choice" && targets.map((one) => one.name).join(" or ");
  if (fate === "asks") return deed("info", "question", joined(title, options), ASKS[question]);
  // The wording counts its targets when they are many.
  const named = targets.length > 3 && `${title}: ${targets.slice(0, 20).map((one) => one.name).join(", ")}${targets.length > 20 ? ", …" : ""}`;
  return deed("success", acts ? "play" : "eye", named || title, "Would run");
}
