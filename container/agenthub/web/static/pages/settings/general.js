import { allSettings, card, entityField, selectField, settingsForm } from "../../kit.js";

const LANGUAGES = { auto: "As Home Assistant", en: "English", de: "German", fr: "French", es: "Spanish", nl: "Dutch" };
const CONFIRM = { inferred: "When it had to guess, or a model chose", always: "Always", never: "Never" };

export default async function () {
  const settings = await allSettings();
  const language = settings.get("language").value;
  return [
    card(
      { title: "Everyday" },
      settingsForm(settings, {
        language: {
          label: "Language",
          about: "For sentences that come without one. Voice assistants send their own.",
          as: selectField,
          options: { ...LANGUAGES, [language]: LANGUAGES[language] ?? language },
        },
        "models.local_only": { label: "Local only", about: "Nothing is sent to a model. Everyday commands keep working." },
        "memory.enabled": "Memories",
        retention_days: { label: "Keep the history for (days)", min: 1 },
      }),
    ),
    card(
      { title: "Safety", about: "Unlocking, disarming, and opening a garage, gate or door are risky." },
      settingsForm(settings, {
        "risk.confirm": { label: "Ask before something risky", about: "The hub asks “Are you sure?” and waits for a yes.", options: CONFIRM },
        "risk.risky_entities": { label: "Also risky", as: entityField, many: true },
        "risk.safe_entities": {
          label: "Safe for a model to run",
          about: "Nobody can see what a script, automation or button does, so a model must ask before it runs any other.",
          as: entityField,
          many: true,
          domains: ["script", "automation", "button", "input_button"],
        },
      }),
    ),
  ];
}
