import { allSettings, api, areaField, card, empty, fill, form, h, hint, settingsForm, textField } from "../../kit.js";
import { modelField } from "./model-field.js";

const PRESETS = {
  plain: "Plain: just the answer",
  butler: "Butler: courteous and composed",
  friend: "Friend: warm and relaxed",
  dry: "Dry: deadpan understatement",
  captain: "Captain: brisk, with sea talk",
};

export default async function () {
  const settings = await allSettings();
  const manner = settingsForm(settings, {
    "personality.preset": { label: "Manner", about: "How a model speaks when it answers.", options: PRESETS },
    "personality.prompt": {
      label: "In your own words (optional)",
      about: "This takes the place of the manner above.",
      as: areaField,
    },
    "rewrite.enabled": {
      label: "Reword replies to commands too",
      about: "A model says “Turned on Desk Lamp” in this manner. The device acts at once; only the speech waits.",
    },
    "rewrite.model": {
      label: "Model for rewording",
      about: "A small, fast one suits it.",
      placeholder: "The default model",
      as: modelField,
      known: [settings.get("models.default").value],
    },
    "rewrite.temperature": {
      label: "Variety of the rewording",
      about: "From 0, the same each time, to 2.",
      min: 0,
      max: 2,
    },
    "rewrite.timeout_s": "Wait for the rewording (seconds)",
  });
  const fillers = settingsForm(settings, {
    "filler.enabled": { label: "Say “One moment”", about: "So that nobody wonders whether they were heard." },
    "filler.threshold_ms": { label: "After a silence of (milliseconds)", about: null, min: 0 },
  });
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
