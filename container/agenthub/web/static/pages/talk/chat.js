// The chat: the list of conversations, whom to speak as, the open one, and the box to type in.
// `?conversation=ID` opens one, with `user` if it is not the household's.

import { api, button, empty, fill, format, h, hint, iconButton, load, notice, params, toast } from "../../kit.js";
import { household } from "../../kit/turns.js";
import { abilities, clientOf } from "./client.js";
import { composer } from "./composer.js";
import { Conversation } from "./conversation.js";
import { kept } from "./kept.js";
import { conversationList } from "./list.js";
import { menuButton, titleOf } from "./menu.js";
import { languageField, personField, roomField } from "./speaker.js";
import { cancelButton, statusBadge } from "./tasks.js";
import { thread } from "./thread.js";

const RECHECK_MS = 2000;
const MOST_EXAMPLES = 4;

export default async function chat() {
  const [names, can] = await Promise.all([household(), abilities()]);
  const text = readAddress(names);
  const page = new Page(names, can);
  page.box.value = text;
  const check = () => page.conversation.check();
  setInterval(check, RECHECK_MS);
  document.addEventListener("visibilitychange", check);
  // On a phone, the keyboard would cover the page.
  if (text || matchMedia("(pointer: fine)").matches) setTimeout(page.refocus);
  return page.element;
}

/** Keep what the address asks for, and give the text for the box. A sentence from a link gets a chat of its own. */
function readAddress(names) {
  const [say, language, id] = ["say", "language", "conversation"].map(params.get);
  if (language) kept.set("language", language === names.speakers?.default_language ? null : language);
  if (id) kept.set("user", params.get("user") || null);
  if (id || say) kept.set("open", id || null);
  params.set({ say: null, language: null });
  return say || (kept.get("unsent") ?? "");
}

class Page {
  box = h("textarea", { rows: 1, maxlength: 10_000, "aria-label": "Message", enterkeyhint: "send" });
  client = clientOf(kept.get("user"));
  #welcome = h("div.empty");
  #title = h("div.chat-title");
  #spoken = h("p.hidden-label", { role: "status" });
  #log = h("div.chat-log", { role: "region", "aria-label": "Conversation", tabindex: 0 });
  #list;
  #menu;
  #composer;
  #headed;

  refocus = () => this.box.focus({ preventScroll: true });
  changed = () => Promise.all([this.conversation.refresh(), this.#list.sync()]);

  constructor(names, can) {
    let examples;
    Object.assign(this, { names, can });
    const type = (text) => Object.assign(this.box, { value: text }).focus();
    const greet = () => fill(this.#welcome, greeting(kept.get("language") ?? names.speakers?.default_language ?? "en", examples, type));
    const become = (user) => Object.assign(this, { client: clientOf(user) }).open(null);
    const [room, language] = names.speakers ? [roomField(names.speakers), languageField(names.speakers, greet)] : [];
    const options = names.speakers
      ? h("div.chat-options", room, personField(names.speakers, become), language)
      : notice("warning", "Home Assistant cannot be reached, so nothing can be done yet. Reload this page once it is back.");
    this.#composer = composer(this.box, this, (draft) => {
      this.conversation.say({ ...draft, room: room?.read(), language: language?.read() });
      this.#log.scrollTop = 0;
    });
    this.#menu = menuButton("Options for this chat", () => this.conversation.record, this);
    this.#list = conversationList(this);
    const narrow = h("span.narrow", iconButton("history", "Chats", () => this.#list.showPopover()), iconButton("plus", "New chat", () => this.open(null)));
    const head = h("div.chat-head", this.#title, narrow, this.#menu);
    this.element = h("div.talk", this.#list, h("div.chat", head, options, this.#log, this.#composer, this.#spoken));
    greet();
    this.open(kept.get("open"));
    // The hub parses each, so the page does not wait for them.
    api.get("/examples").then((found) => greet((examples = found)), () => {});
  }

  /** Null begins a new one. */
  open(id) {
    if (this.conversation && !id) kept.set("dryRuns", kept.get("dryRuns")?.filter((one) => one.id));
    if (this.#list.matches(":popover-open")) this.#list.hidePopover();
    this.conversation?.close();
    const conversation = (this.conversation = new Conversation(id, kept.get("user")));
    conversation.addEventListener("change", () => this.#update());
    conversation.addEventListener("answer", ({ detail }) => (this.#spoken.textContent = detail));
    conversation.addEventListener("gone", () => {
      toast("That chat is no longer there.");
      this.open(null);
    });
    const view = load(() => conversation.refresh().then(() => thread(conversation, this)));
    fill(this.#log, this.#welcome, view);
    this.#update();
  }

  async leave(ids) {
    if (ids.includes(this.conversation.id)) this.open(null);
  }

  #update() {
    const { id, user, record, task, messages, outbox, dryRuns } = this.conversation;
    this.#welcome.hidden = Boolean((id && !record) || task || messages.length || outbox.length || dryRuns.length);
    this.#composer.update();
    const version = JSON.stringify([id, user, record, task]);
    if (version === this.#headed) return;
    // The first time, the list is reading itself.
    if (this.#headed) this.#list.sync();
    this.#headed = version;
    kept.set("open", id);
    if (id !== (params.get("conversation") || null)) params.set({ conversation: id, user: id && user });
    this.#menu.hidden = !record;
    const spent = record?.budget ? `${format.money(record.spentUsd)} of ${format.money(record.budget.maxCostUsd)}` : record?.spentUsd > 0 && format.money(record.spentUsd);
    const about = format.joined(record?.agentId !== "orchestrator" && record?.agentName, spent);
    const ofTask = task && [statusBadge(task), cancelButton(task, this.client, this.changed)];
    fill(this.#title, h("h2", id && !record ? "Chat" : titleOf(record)), about && hint(about), ofTask);
  }
}

function greeting(language, examples, type) {
  const sentences = examples?.language === language.split("-")[0] ? examples.sentences.slice(0, MOST_EXAMPLES) : [];
  const offer = (text) => button(text, () => type(text), { look: "outline" });
  const text = "What you type here really happens, as if it were said to a satellite. Switch on Dry run to see what would happen instead.";
  return empty("talk", "Talk to your home", text, h("div.suggestions", { lang: language }, sentences.map(offer)));
}
