// The chat: whom to speak as, the conversation, and the box to type in.

import { api, button, empty, every, fill, h, icon, notice, params, selectField, switchField } from "../../kit.js";
import { household, languageName } from "../../kit/turns.js";
import { Conversation } from "./conversation.js";
import { kept } from "./kept.js";

const RECHECK_MS = 5000;
const MOST_EXAMPLES = 4;

export default async function chat() {
  const [names, examples] = await Promise.all([household(), api.get("/examples").catch(() => null)]);
  const box = h("textarea", { rows: 1, maxlength: 10_000, "aria-label": "Message", placeholder: "Say something to your home", enterkeyhint: "send" });
  box.value = params.get("say") || (kept.get("unsent") ?? "");
  const language = params.get("language");
  if (language) kept.set("language", language === names.speakers?.default_language ? null : language);
  params.set({ say: null, language: null });
  const type = (text) => {
    box.value = text;
    box.focus();
  };
  const welcome = h("div.empty");
  const conversation = new Conversation(names, welcome, () => box.focus({ preventScroll: true }));
  const greet = () => fill(welcome, greeting(kept.get("language") ?? names.speakers?.default_language ?? "en", examples, type));
  const options = speakingAs(names.speakers, greet);
  const speaker = () => Object.fromEntries([...options.querySelectorAll("[data-field]")].map((one) => [one.dataset.field, one.read()]));
  greet();
  await conversation.refresh();
  every(RECHECK_MS, () => conversation.isWaiting && conversation.refresh().catch(() => {}));
  // On a phone, the keyboard would cover the page.
  if (box.value || matchMedia("(pointer: fine)").matches) setTimeout(() => box.focus());
  return h("div.chat", options, conversation.element, composer(box, conversation, speaker));
}

function speakingAs(speakers, changed) {
  if (!speakers) return notice("warning", "Home Assistant cannot be reached, so nothing can be done yet. Reload this page once it is back.");
  const choose = (name, label, none, choices) => {
    const onchange = (value) => {
      kept.set(name, value);
      changed();
    };
    const options = [{ value: null, label: none }, ...choices.map((one) => ({ value: one.id, label: one.name }))];
    return selectField({ name, label, options, value: kept.get(name), onchange });
  };
  const languages = speakers.languages
    .filter((one) => one.code !== speakers.default_language)
    .map((one) => ({ ...one, id: one.code, name: languageName(one.code) }))
    .sort((one, other) => other.has_grammar - one.has_grammar || one.name.localeCompare(other.name));
  return h(
    "div.chat-options",
    choose("area_id", "Room", "No room", speakers.rooms),
    choose("user_id", "Person", "Anyone", speakers.people),
    choose("language", "Language", languageName(speakers.default_language), languages),
  );
}

function greeting(language, examples, type) {
  const sentences = examples?.language === language.split("-")[0] ? examples.sentences.slice(0, MOST_EXAMPLES) : [];
  const offer = (text) => button(text, () => type(text), { look: "outline" });
  const text = "What you type here really happens, as if it were said to a satellite. Switch on Dry run to see what would happen instead.";
  return empty("talk", "Talk to your home", text, h("div.suggestions", { lang: language }, sentences.map(offer)));
}

function composer(box, conversation, speaker) {
  const dry = switchField({ name: "dry", label: "Dry run", value: kept.get("dry"), onchange: (on) => kept.set("dry", on) });
  const onsubmit = (event) => {
    event.preventDefault();
    const text = box.value.trim();
    box.focus();
    if (!text) return;
    box.value = "";
    conversation.say({ text, ...speaker() }, dry.read());
  };
  const anew = () => {
    conversation.startAnew();
    box.focus();
  };
  const element = h(
    "form.composer",
    { onsubmit },
    h("div.composer-box", box, h("button", { "aria-label": "Send", title: "Send" }, icon("send"))),
    h("div.composer-tools", dry, button("New chat", anew, { icon: "plus" })),
  );
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    element.requestSubmit();
  });
  return element;
}
