// How a turn is told: its outcome, who spoke, what was done, and how its words were read.

import { api } from "./api.js";
import { h, icon } from "./dom.js";
import { count, joined, number, words } from "./format.js";
import { badge, hint, table } from "./views.js";

const MOST_SHOWN = 6;

export const OUTCOMES = {
  done: { label: "Done", tone: "success", icon: "check" },
  answered: { label: "Answered", tone: "info", icon: "talk" },
  asked: { label: "Asked back", tone: "info", icon: "question" },
  cancelled: { label: "Cancelled", tone: "", icon: "close" },
  not_understood: { label: "Not understood", tone: "warning", icon: "alert" },
  no_target: { label: "Nothing matched", tone: "warning", icon: "search" },
  failed: { label: "Failed", tone: "error", icon: "alert" },
};

export const PATHS = {
  local: "Local",
  cache: "Cached plan",
  model: "Model",
  answer: "Answer to a question",
  schedule: "Schedule",
  admin: "Dashboard form",
  script: "Script",
};

export const TIERS = { action: "Commands", routing: "Choice of agent" };

const STATUSES = {
  done: ["Done", "success"],
  already: ["Already so", "success"],
  underway: ["Under way", "success"],
  sent: ["Sent", "success"],
  read: ["Read", "info"],
  unconfirmed: ["Not confirmed", "warning"],
  unknown: ["Result unknown", "warning"],
  unsupported: ["Not supported", "error"],
};

const ROLES = {
  command: ["Command", "info"],
  question: ["Question", "info"],
  pattern: ["Phrase", "info"],
  name: ["Name", "success"],
  kind: ["Device type", "success"],
  place: ["Place", "success"],
  pointer: ["Which", "success"],
  value: ["Value", "warning"],
  time: ["Time", "warning"],
  text: ["Free text", "warning"],
  unknown: ["Unknown", "error"],
};

const ACTIONS = {
  "device.turn": "Switch",
  "device.operate": "Operate",
  "device.defer": "Schedule a command",
  "turn.undo": "Undo",
  "list.add": "Add to list",
  "list.remove": "Remove from list",
  "device.revert": "End a temporary change",
  "clock.read": "Tell the time",
  "people.read": "Find a person",
  "web.wikipedia": "Look up in Wikipedia",
  "memory.remember": "Remember",
  "history.why": "Explain a change",
};

export function actionName(action) {
  const [thing, verb, ...rest] = action.split(".");
  return ACTIONS[action] ?? words(rest.length ? `${verb}: ${rest.join(" ")}` : `${verb ?? ""} ${thing}`.trim());
}

export const outcomeBadge = (outcome) => badge(OUTCOMES[outcome].label, OUTCOMES[outcome].tone);

const languages = new Intl.DisplayNames("en", { type: "language" });
export const languageName = (code) => languages.of(code);

/** Names for the ids in a turn. The history can be read while Home Assistant is away, and then the ids stand in. */
export async function household() {
  const [known, { agents }] = await Promise.all([api.get("/chat/speakers").catch(() => null), api.get("/agents")]);
  const among = (choices = [], id) => choices.find((one) => one.id === id)?.name;
  return {
    agents,
    agent: (id) => agents.find((one) => one.agent_id === id)?.name ?? words(id),
    room: (id) => id && (among(known?.rooms, id) ?? words(id)),
    person: (owner) => (owner.startsWith("user:") ? (among(known?.people, owner.slice("user:".length)) ?? "A user") : null),
    speakers: known,
  };
}

export { joined };

export const deed = (tone, picture, title, note) => h(`li.deed.${tone}`, icon(picture), h("span", title), note && h("span.hint", note));

/** A list of `deed`s. A long one is folded. */
export function deeds(rows) {
  const rest = rows.slice(MOST_SHOWN);
  const more = rest.length > 0 && h("details", h("summary", `${number(rest.length)} more`), h("ul", rest));
  return rows.length > 0 && h("div.deeds", h("ul", rows.slice(0, MOST_SHOWN)), more);
}

function targetDeed({ name, status, deed: tried, value }) {
  const [label, tone] = STATUSES[status] ?? [words(status), "error"];
  return deed(tone, { success: "check", info: "eye" }[tone] ?? "alert", name, joined(status !== "read" && (value || words(tried)), label));
}

export function callDeeds(call) {
  if (call.targets.length) return call.targets.map(targetDeed);
  if (call.status !== "finished") return [deed("warning", "alert", actionName(call.action), "Result unknown")];
  if (call.failed) return [deed("error", "alert", actionName(call.action), "Failed")];
  return call.has_effects ? [deed("success", "check", actionName(call.action), "Done")] : [];
}

const READERS = {
  grammar: "Every word has to be accounted for before anything is done.",
  pattern: "The sentence was matched as a whole, so its words have no roles of their own.",
  none: "The words made no command or question that the local parser knows.",
  answer: "It was taken as an answer, or as calling something off.",
  button: "A button was pressed on the dashboard.",
};

/** `read` is a dry run, or the why of a turn. */
export function wording(read) {
  const word = ({ text, role, cues }) => {
    const [label, tone] = ROLES[role] ?? [words(role), ""];
    return h(`li.word.${tone}`, h("span", text), h("small", cues.length ? `${label}: ${cues.join(", ")}` : label));
  };
  return [
    read.words.length > 0 && h("ol.words", read.words.map(word)),
    hint(READERS[read.reader] ?? "How the words were read was not recorded for this turn."),
  ];
}

export function readings(read) {
  const targets = (one) => {
    const more = one.count - one.entity_ids.length;
    return [...one.entity_ids.map((id) => read.names[id] ?? id), ...(more ? [`${number(more)} more`] : [])].join(", ") || "No device";
  };
  const columns = {
    Reading: (one) => [h("div", targets(one), " ", one.taken && badge("Taken", "success")), hint(actionName(one.action))],
    Distance: (one) => number(one.cost, 1),
  };
  return [table("Readings", columns, read.readings), hint("The reading that is closest to the words wins, if no other meaning comes near.")];
}

/** `scored` is pairs of a name and a score, best first. */
export function candidates(scored) {
  const bar = ([name, score]) =>
    h("li.bar-row", h("span", name), h("span.track", h("span", { style: { width: `${(score / scored[0][1]) * 100}%` } })), h("span.hint", number(score, 1)));
  const rest = scored.slice(MOST_SHOWN);
  return h(
    "div.bars",
    h("ul", scored.slice(0, MOST_SHOWN).map(bar)),
    rest.length > 0 && h("details", h("summary", count(rest.length, "more device")), h("ul", rest.map(bar))),
  );
}
