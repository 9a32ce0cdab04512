// A profile's policies, and a form for each type.

import {
  api, areaField, badge, button, card, checksField, columns, dialog, fault, fill, format, formDialog, h, hint, iconButton,
  linesField, list, numberField, pickField, row, selectField, switchField,
} from "../../kit.js";

const plugins = api.under("/api/v1/plugins");
const ALL = "*";
const GUARD = { block: "Hold the rest of the answer back", warn: "Say it, with a warning", note: "Only note it in the history" };
const EFFORTS = [{ value: null, label: "As the agent says" }, ...["None", "Minimal", "Low", "Medium", "High"].map((label) => ({ value: label.toLowerCase(), label }))];
const PARAMS = { temperature: "Variety", max_tokens: "Longest answer", reasoning_effort: "Reasoning" };

const whole = (spec, min) => numberField({ ...spec, step: 1, min, required: spec.value != null });
const picked = (spec, options) => pickField({ ...spec, options, many: true });
const guard = (at) => selectField({ ...at("action", "When it finds something"), options: GUARD });

/** Headers, typed as they are sent. */
function headersField({ value = {}, ...spec }) {
  const field = linesField({ ...spec, rows: 2, placeholder: "X-Room: kids", value: Object.entries(value).map((pair) => pair.join(": ")) });
  const lines = field.read;
  field.read = () => Object.fromEntries(lines().map((line) => /^([^:]*):?(.*)$/.exec(line).slice(1).map((part) => part.trim())));
  return field;
}

/** `fields` is handed `at`, which gives a field its name, label and value. `start` is what a new one holds. */
const TYPES = {
  system_prompt: {
    title: "Instructions",
    about: "Tell the model more, such as to speak to a child.",
    tell: (one) => one.text,
    fields: (at) => [
      areaField({ ...at("text", "Instructions"), required: true, maxlength: 20_000 }),
      selectField({ ...at("mode", "The agent’s own instructions"), options: { append: "Keep them", replace: "Leave them out" } }),
    ],
  },
  fast_response: {
    title: "Fixed reply",
    about: "One agent gives this reply and does nothing. For all agents, it is said in place of a refusal or a model’s answer.",
    tell: (one) => one.message,
    fields: (at) => areaField({ ...at("message", "Reply"), rows: 2, required: true, maxlength: 1000, placeholder: "Ask a grown-up." }),
  },
  tools: {
    title: "Allowed actions",
    about: "Limit what a model may call. Everyday commands are not affected.",
    fields: (at, known) => [picked(at("allow", "Only these", "With none, all that the agent has."), known.actions), picked(at("block", "Never these"), known.actions)],
    tidy: (values) => ({ ...values, allow: values.allow.length ? values.allow : null }),
  },
  tool_selection: {
    title: "Fewer actions at once",
    about: "Show a small model only the actions that fit the sentence best.",
    start: { top_k: 3 },
    fields: (at) => columns(whole(at("top_k", "At most"), 1), selectField({ ...at("method", "Choose them"), options: { words: "By their words", meaning: "By their meaning" } })),
  },
  rag: {
    title: "Documents",
    about: "Answer from these collections, in place of the usual ones.",
    start: { top_k: 3, max_chars: 4000 },
    tell: (one, known) => one.vector_store_ids.map((id) => known.stores[id] ?? "A deleted collection").join(", "),
    fields: (at, known) => [
      picked(at("vector_store_ids", "Collections", "They are made under Teach, Documents."), known.stores),
      columns(whole(at("top_k", "Most passages"), 1), whole(at("max_chars", "Most characters"), 100)),
    ],
  },
  response_jailbreak: {
    title: "Guard against injected instructions",
    about: "Rules look through each answer for orders that came from a web page or a document. They miss some.",
    tell: (one) => GUARD[one.action],
    fields: (at) => [guard(at), switchField(at("personal_data", "Also look for e-mail addresses, phone and card numbers"))],
  },
  hallucination: {
    title: "Guard against made-up figures",
    about: "Rules compare the figures in an answer with what the model was shown.",
    start: { action: "warn" },
    tell: (one) => GUARD[one.action],
    fields: guard,
  },
  context_compression: {
    title: "Shorter prompts",
    about: "Cut earlier turns and long results down to what bears on the request.",
    start: { history_chars: 1200, result_chars: 1500, recovery: true },
    fields: (at) => [
      columns(whole(at("history_chars", "Characters of earlier turns"), 0), whole(at("result_chars", "Characters of each result"), 100)),
      switchField(at("recovery", "The model may ask for the rest")),
    ],
  },
  request_params: {
    title: "Model settings",
    about: "Change the length, variety and reasoning of answers.",
    fields: (at) => [
      columns(
        numberField({ ...at("max_tokens_limit", "Longest answer (tokens)"), step: 1, min: 16 }),
        numberField({ ...at("temperature", "Variety", "From 0, the same each time, to 2."), min: 0, max: 2 }),
        selectField({ ...at("reasoning_effort", "Reasoning"), options: EFFORTS }),
      ),
      checksField({ ...at("blocked", "Never send", "For a server that refuses them."), options: PARAMS }),
    ],
  },
  header_mutation: {
    title: "Request headers",
    about: "Change the extra headers that go to the model’s provider.",
    fields: (at) => [
      headersField(at("update", "Set", "A name, a colon and a value on each line.")),
      headersField(at("add", "Add to")),
      linesField({ ...at("delete", "Remove", "One name on each line."), rows: 2 }),
    ],
  },
  memory: { title: "No memories", about: "Keep what the hub was asked to remember from the model.", lifts: true },
  response_cache: { title: "No caches", about: "Ask the model every time, for all of this profile’s turns.", lifts: true },
};

/** Its changes are saved with the rest of the profile. */
export function policiesField(stored, known) {
  const agents = { [ALL]: "All agents", ...known.agents };
  let bound = Object.entries(stored).flatMap(([agent, types]) => Object.entries(types).flatMap(([type, policy]) => (policy ? [{ agent, type, policy }] : [])));
  const rows = h("div");
  const put = (old, ...next) => {
    bound = bound.includes(old) ? bound.flatMap((one) => (one === old ? next : [one])) : [...bound, ...next];
    show();
  };
  const edit = (old) => policyForm(old, bound, agents, known, (next) => put(old, next));
  const policyRow = (one) => {
    const { title, about, tell, lifts = false } = TYPES[one.type];
    const agent = agents[one.agent] ?? one.agent;
    return row({
      title,
      open: () => edit(one),
      about: [badge(agent), " ", one.policy.enabled === lifts && [badge("Off", "warning"), " "], tell?.(one.policy, known).slice(0, 200) ?? about],
      end: iconButton("trash", `Remove ${title} for ${agent}`, () => put(one)),
    });
  };
  const show = () => fill(rows, list(bound.map(policyRow), hint("None yet. The agents behave as they do anywhere.")));
  const add = async () => {
    const types = (close) => h("ul.list", Object.entries(TYPES).map(([type, { title, about }]) => row({ title, about, open: () => close(type) })));
    const type = await dialog({ title: "Add a policy", wide: true }, types);
    if (type) edit({ agent: ALL, type, policy: { enabled: !TYPES[type].lifts, ...TYPES[type].start } });
  };
  show();
  const about = "They change what an agent’s model is asked, and what is made of its answer.";
  const element = card({ title: "Policies", about, actions: button("Add a policy", add, { icon: "plus" }) }, rows);
  element.dataset.field = "policies";
  element.read = () => bound.reduce((all, { agent, type, policy }) => ({ ...all, [agent]: { ...all[agent], [type]: policy } }), {});
  return element;
}

function policyForm(old, bound, agents, known, keep) {
  const { title, about, fields, lifts, tidy = (values) => values } = TYPES[old.type];
  const at = (name, label, help) => ({ name, label, about: help, value: old.policy[name] ?? undefined });
  const submit = async ({ agent, ...values }) => {
    if (bound.some((one) => one !== old && one.agent === agent && one.type === old.type))
      throw fault("agent", "This is already set for it. Change that one.");
    const policy = { ...old.policy, ...tidy(values) };
    // A preview refuses what saving would, while the cause can still be shown at its field.
    if (!lifts) await plugins.post(`/${old.type}/preview`, { binding: { recipe: "default" }, configuration: policy }).catch(atItsField);
    keep({ agent, type: old.type, policy });
  };
  return formDialog(
    { title, submit, label: "Done", done: null },
    hint(about),
    selectField({ name: "agent", label: "For", options: agents, value: old.agent }),
    fields?.(at, known),
    !lifts && bound.includes(old) && switchField(at("enabled", "In force")),
  );
}

function atItsField(error) {
  // The default profile may have no agent to try it on.
  if (error.status === 404) return;
  const [, field, reason] = /^configuration\.?(\w*).*?: (?:Value error, )?([^;]+)/.exec(error.message) ?? [];
  if (!reason) throw error;
  if (field === "vector_store_ids") throw fault(field, "Choose 1 to 20 collections.");
  const isHeader = ["update", "add", "delete"].includes(field) && reason.startsWith("String");
  throw fault(field, isHeader ? "A name has no spaces, and a value is plain letters, digits and signs." : `${format.capital(reason)}.`);
}
