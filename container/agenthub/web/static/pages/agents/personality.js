import { allSettings, api, card, empty, fill, form, h, hint, settingsForm, textField } from "../../kit.js";
import { modelField } from "./model-field.js";

export default async function () {
  const settings = await allSettings();
  const manner = settingsForm(settings, [
    "personality.preset",
    "personality.prompt",
    "rewrite.enabled",
    ["rewrite.model", { as: modelField, known: [settings.get("models.default").value] }],
    "rewrite.temperature",
    "rewrite.timeout_s",
  ]);
  const fillers = settingsForm(settings, ["filler.enabled", "filler.threshold_ms"]);
  return h(
    "div.grid.loose",
    card({ title: "Personality" }, manner),
    h(
      "div.stack",
      card(
        { title: "Preview", about: "It uses what you have chosen, saved or not, and can do nothing in the house." },
        preview(manner),
      ),
      card({ title: "While a model thinks" }, fillers),
    ),
  );
}

function preview(manner) {
  const heard = h("div.stack.tight", { role: "status" }, empty("talk", "See how it answers"));
  const submit = async ({ question }) => {
    if (!manner.reportValidity()) return;
    const values = manner.values();
    const rewrite = Object.fromEntries(
      ["enabled", "temperature", "timeout_s"].map((key) => [key, values[`rewrite.${key}`]]),
    );
    const personality = {
      preset: values["personality.preset"],
      prompt: values["personality.prompt"],
      rewrite: { ...rewrite, model: values["rewrite.model"] || null },
    };
    const { answer, plain, rewritten } = await api.post("/personality/preview", { question, personality });
    const command =
      rewritten === plain
        ? "A command’s reply stays plain, as the rewording was late or changed the facts:"
        : `In place of “${plain}”`;
    fill(
      heard,
      h("p.spoken", answer || "The model said nothing."),
      rewritten && [hint(command), h("p.spoken", rewritten)],
    );
  };
  const question = textField({
    name: "question",
    label: "Say something",
    value: "Good morning! How are you today?",
    required: true,
  });
  return [form({ submit, label: "Preview", look: "outline", done: null }, question), heard];
}
