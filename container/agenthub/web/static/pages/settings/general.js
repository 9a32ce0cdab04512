import { allSettings, card, format, selectField, settingsForm } from "../../kit.js";

export default async function () {
  const settings = await allSettings();
  const { value } = settings.get("language");
  const options = { auto: "As Home Assistant", ...format.LANGUAGES };
  const language = ["language", { as: selectField, options: { ...options, [value]: options[value] ?? value } }];
  return [
    card({ title: "Everyday" }, settingsForm(settings, [language, "models.local_only", "memory.enabled", "retention_days", "retention_mb"])),
    card(
      { title: "Safety", about: "Unlocking, disarming, and opening a garage, gate or door are risky." },
      settingsForm(settings, ["risk.confirm", "risk.risky_entities", "risk.safe_entities"]),
    ),
  ];
}
