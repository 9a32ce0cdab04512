// One agent, or a new one.

import {
  api, areaField, button, card, changes, columns, confirmed, folded, form, h, hint, href, icon, linesField, link,
  numberField, params, path, selectField, switchField, textField,
} from "../../kit.js";
import { actionsField, toolsField } from "./abilities.js";
import { modelField } from "./model-field.js";

const NEW = { enabled: true, actions: ["state.read"], mcp_tools: [] };
const EFFORTS = [
  { value: null, label: "As the model likes" },
  ...["None", "Minimal", "Low", "Medium", "High"].map((label) => ({ value: label.toLowerCase(), label })),
];

export async function agentEditor(stored, agents, reload) {
  const agent = stored ?? NEW;
  const route = path`/agents/${agent.agent_id}`;
  const [actions, tools, prompt] = await Promise.all([
    actionsField(agent.actions),
    toolsField(agent.mcp_tools),
    stored && api.get(`${route}/prompt`),
  ]);
  const show = (id) => {
    params.set({ agent: id });
    return reload();
  };
  const submit = async (values) => {
    // Only changes are sent, so that the rest goes on following its default.
    if (stored) return api.put(route, changes(before, values)).then(reload);
    const { prompt: system_prompt, model: model_override, ...rest } = values;
    await api.post("/custom-agents", { ...rest, system_prompt, model_override });
    await show("");
    scrollTo(0, 0);
  };
  const sees = link("Choose the devices it sees", href("/dashboard/devices/visibility"));
  const element = form(
    {
      submit,
      label: stored ? "Save" : "Create",
      done: stored ? "Saved" : "Created",
      actions: stored && ending(stored, show),
    },
    card({ title: stored ? `${agent.name} agent` : "New agent" }, identity(agent), model(agent, agents, prompt)),
    card(
      { title: "When it is asked", about: "Everyday commands are understood first, without a model." },
      routing(agent),
    ),
    card({ title: "What it may do", actions: stored && sees }, actions, tools),
  );
  element.classList.add("long");
  const before = element.values();
  return [h("div", link([icon("left"), "All agents"], href("/dashboard/agents"))), element];
}

const at = (agent, name, label, rest) => ({ name, label, value: agent[name], ...rest });

const identity = (agent) => [
  agent.agent_id
    ? switchField(at(agent, "enabled", "Use this agent"))
    : textField({
        name: "name",
        label: "Name",
        required: true,
        placeholder: "Gardener",
        about: "It cannot be changed later.",
      }),
  textField(at(agent, "description", "What it looks after", { maxlength: 300 })),
  areaField(
    at(agent, "prompt", "Instructions", {
      about: "What its model should know, and how it should answer.",
      maxlength: 20_000,
    }),
  ),
];

const routing = (agent) =>
  columns(
    linesField(
      at(agent, "intent_patterns", "Trigger words", {
        rows: 5,
        about: "One word or phrase on each line. A sentence that holds one goes to this agent.",
      }),
    ),
    linesField(
      at(agent, "examples", "Example sentences", {
        rows: 5,
        about: "One on each line. With matching by meaning switched on, similar sentences go to it too.",
      }),
    ),
  );

function model(agent, agents, prompt) {
  const known = agents.map((one) => one.effective_model);
  const field = modelField({ ...at(agent, "model", "Model"), placeholder: "The default model", known });
  if (!prompt) return field;
  const limit = (name, label, about, range) => numberField(at(agent, name, label, { about, ...range }));
  return [
    field,
    folded(
      "Limits",
      hint("An emptied field goes back to its usual value."),
      columns(
        limit("timeout", "Wait for an answer (seconds)"),
        limit("max_tokens", "Longest answer (tokens)", null, { step: 1 }),
        limit("max_iterations", "Most steps in one turn", null, { step: 1 }),
        limit("temperature", "Variety", "From 0, the same each time, to 2."),
        selectField(at(agent, "reasoning_effort", "Reasoning", { options: EFFORTS })),
      ),
    ),
    folded("Everything its model is told", h("pre", prompt.compiled)),
  ];
}

/** Delete an agent of the household's own, or put another back as it came. */
function ending({ agent_id: id, name }, show) {
  if (id.startsWith("custom-")) {
    const question = {
      title: `Delete ${name}?`,
      text: "Its instructions and settings are lost.",
      label: "Delete",
      done: "Deleted",
    };
    return button(
      "Delete",
      async () => (await confirmed(question, () => api.delete(path`/custom-agents/${id}`))) && show(""),
    );
  }
  const fields =
    "description prompt model timeout max_tokens max_iterations temperature reasoning_effort " +
    "actions mcp_tools examples intent_patterns";
  const reset = () => api.put(path`/agents/${id}`, Object.fromEntries(fields.split(" ").map((one) => [one, null])));
  const text = "Its instructions, model, limits, actions and tools go back to how they came.";
  return button(
    "Reset",
    async () => (await confirmed({ title: `Reset ${name}?`, text, label: "Reset", done: "Reset" }, reset)) && show(id),
  );
}
