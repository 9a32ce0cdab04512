import {
  allSettings, api, badge, button, card, confirmed, empty, fill, folded, format, formDialog, h, hint, href, iconButton,
  list, notice, path, row, secretField, settingsForm, textField,
} from "../../kit.js";
import { modelField } from "./model-field.js";
import { secretsField } from "./secrets.js";

const NAMES = {
  ollama: "Ollama",
  custom_openai: "Your own server",
  openrouter: "OpenRouter",
  groq: "Groq",
  anthropic: "Anthropic",
  cerebras: "Cerebras",
  openai: "OpenAI",
};
const ADDRESSES = { ollama: "http://localhost:11434", custom_openai: "http://192.168.1.20:8000/v1" };

export default async function (reload) {
  const [{ providers }, settings] = await Promise.all([api.get("/llm-providers"), allSettings()]);
  const all = Object.entries(providers).map(([id, one]) => ({
    ...one,
    id,
    title: one.name || NAMES[id] || format.words(id),
  }));
  const usual = settings.get("models.default").value;
  const offer = (one) =>
    button(one.title, () => edit(one, reload), { icon: "plus", look: "outline", name: `Add ${one.title}` });
  const none = "Everyday commands need none. With a model, the hub also understands free speech and answers questions.";
  return [
    settings.get("models.local_only").value === "true" &&
      notice(
        "warning",
        "Local only is on in ",
        h("a", { href: href("/dashboard/settings") }, "Settings"),
        ", so no model is asked.",
      ),
    card(
      { title: "Providers", about: "Sentences that the hub does not understand by itself are sent here." },
      list(
        all.filter((one) => one.configured).map((one) => providerRow(one, usual, reload)),
        empty("cloud", "No provider yet", none),
      ),
      h("div.tools", all.filter((one) => !one.configured).map(offer)),
    ),
    h("div.grid.loose", card({ title: "Models" }, models(settings, reload)), meaning(settings)),
  ];
}

async function test(into, account) {
  fill(into, hint("Asking the model…"));
  const { status, model, detail } = await api.post("/llm-providers/test", account).finally(() => fill(into));
  fill(into, status === "ok" ? notice("success", `It works: ${model} answered.`) : notice("error", detail));
  into.scrollIntoView({ block: "nearest" });
}

function providerRow(one, usual, reload) {
  const result = h("div.stack.whole", { role: "status" });
  const text = "Its key is forgotten, and its models are no longer used anywhere.";
  const remove = async () =>
    (await confirmed({ title: `Remove ${one.title}?`, text, label: "Remove" }, () =>
      api.delete(path`/llm-providers/${one.id}`),
    )) && reload();
  const element = row({
    icon: one.id in ADDRESSES ? "home" : "cloud",
    tone: "info",
    title: [one.title, " ", usual.startsWith(`${one.id}/`) && badge("Default", "info")],
    about: format.joined(one.url, one.has_key && "Key stored"),
    end: [
      button("Test", () => test(result, { provider: one.id }), { name: `Test ${one.title}` }),
      iconButton("edit", `Edit ${one.title}`, () => edit(one, reload)),
      iconButton("trash", `Remove ${one.title}`, remove),
    ],
  });
  element.append(result);
  return element;
}

async function edit(one, reload) {
  const [isOwn, result] = [one.id in ADDRESSES, h("div.stack", { role: "status" })];
  const address = textField({
    name: "url",
    label: "Address",
    value: one.url,
    placeholder: ADDRESSES[one.id],
    required: one.id === "custom_openai",
    about:
      one.id === "custom_openai"
        ? "Any server with OpenAI’s API, such as vLLM or LM Studio."
        : !isOwn && "Only for a proxy.",
  });
  const key = secretField({
    name: "api_key",
    label: isOwn ? "API key (optional)" : "API key",
    about: one.has_key
      ? "One is stored. Leave this empty to keep it."
      : "It is stored encrypted, and never shown again.",
  });
  const tryOut = () =>
    result.closest("form").reportValidity() && test(result, { provider: one.id, ...result.closest("form").values() });
  const saved = await formDialog(
    {
      title: one.title,
      submit: (values) => api.put(path`/llm-providers/${one.id}`, values),
      actions: button("Test", tryOut),
    },
    isOwn && address,
    key,
    textField({
      name: "model",
      label: "Model (optional)",
      about: "It becomes the default model. If there is none yet, the hub picks one.",
    }),
    folded(
      "More",
      !isOwn && address,
      textField({ name: "name", label: "Name (optional)", value: one.name, maxlength: 64 }),
      secretsField({
        name: "extra_headers",
        label: "Headers",
        about: "Sent with every request.",
        stored: one.header_names,
      }),
    ),
    result,
  );
  if (saved) await reload();
}

function models(settings, reload) {
  const known = [settings.get("models.default").value, ...JSON.parse(settings.get("models.fallbacks").value)];
  const wanted = [
    ["models.default", { as: modelField, known }],
    ...["fallbacks", "deadline_s", "cooldown_s"].map((one) => `models.${one}`),
    "general.conversation_context_turns",
    "models.trust_other_languages",
    "local_parser",
  ];
  return settingsForm(settings, wanted, reload);
}

function meaning(settings) {
  const element = settingsForm(settings, ["embedding.provider", "embedding.local_model", "embedding.external_model"]);
  const [source, local, external] = element.children;
  const follow = () => {
    local.hidden = source.read() !== "local";
    external.hidden = source.read() !== "provider";
  };
  source.addEventListener("change", follow);
  follow();
  return card({ title: "Matching by meaning", about: "With embeddings, “I’m shivering” finds the heating." }, element);
}
