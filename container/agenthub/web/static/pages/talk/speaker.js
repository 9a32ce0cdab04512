// Whom to speak as. The choice is kept, and holds for chats and tasks alike.

import { selectField } from "../../kit.js";
import { languageName } from "../../kit/turns.js";
import { kept } from "./kept.js";

function choice(name, label, none, choices, changed) {
  const onchange = (value) => {
    kept.set(name, value);
    changed?.(value);
  };
  const options = [{ value: null, label: none }, ...choices.map((one) => ({ value: one.id, label: one.name }))];
  return selectField({ name, label, options, value: kept.get(name), onchange });
}

export const roomField = (speakers) => choice("areaId", "Room", "No room", speakers.rooms);

/** A link may name a user who is no person in Home Assistant. */
export function personField({ people }, changed) {
  const id = kept.get("user");
  return choice("user", "Person", "Anyone", id && !people.some((one) => one.id === id) ? [...people, { id, name: "A user" }] : people, changed);
}

export function languageField(speakers, changed) {
  const languages = speakers.languages
    .filter((one) => one.code !== speakers.default_language)
    .map((one) => ({ ...one, id: one.code, name: languageName(one.code) }))
    .sort((one, other) => other.has_grammar - one.has_grammar || one.name.localeCompare(other.name));
  return choice("language", "Language", languageName(speakers.default_language), languages, changed);
}
