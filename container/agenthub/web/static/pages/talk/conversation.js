// One conversation. A reply is shown as it streams in, and then as the hub has stored it.

import { api, button, fill, h, notice, report } from "../../kit.js";
import { exchange, latestOf, replied, said, undoneIn } from "../../kit/chat.js";
import { kept } from "./kept.js";
import { rehearsal } from "./rehearsal.js";

const MOST_DRY_RUNS = 30;

// `crypto.randomUUID` is missing on plain http.
const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16).padStart(8, "0")).join("");
const blank = () => ({ id: `dashboard-${newKey()}`, owners: [], dryRuns: [] });
const typing = () => h("div.typing", { role: "img", "aria-label": "Waiting for the reply" }, h("span"), h("span"), h("span"));

export class Conversation {
  #state = kept.get("conversation") ?? blank();
  #list = h("ol.thread");
  #spoken = h("p.hidden-label", { role: "status" });
  #shown = new Map();
  #latest = 0;
  #queue = Promise.resolve();
  isWaiting = false;

  /** `refocus` is called when the control that had the focus has gone. */
  constructor(names, welcome, refocus) {
    Object.assign(this, { names, welcome, refocus });
    this.element = h("div.chat-log", { role: "region", "aria-label": "Conversation", tabindex: 0 }, welcome, this.#list, this.#spoken);
  }

  toEnd() {
    this.element.scrollTop = 0;
  }

  startAnew() {
    kept.set("conversation", (this.#state = blank()));
    this.#latest++;
    this.#shown.clear();
    fill(this.#list);
    this.isWaiting = this.welcome.hidden = false;
  }

  /** Sentences go out in the order in which they were typed. Trying again keeps the id, so nothing is done twice. */
  say(fields, dry) {
    const [state, key] = [this.#state, newKey()];
    const body = { ...fields, conversation_id: state.id, turn_id: key, device_name: "Dashboard" };
    const show = (...reply) => state === this.#state && this.#put(key, null, () => [said(body.text), replied(reply)]);
    const attempt = async () => {
      // An expired session leads away to signing in. What has a number in it may hold a code, and is not kept.
      kept.set("unsent", /\d/.test(body.text) ? null : body.text);
      try {
        await (dry ? this.#rehearse(body, state) : this.#stream(body, state, show));
        await this.refresh().catch(report);
      } catch (error) {
        const message = error.status === undefined ? "The connection broke before the reply was complete." : error.message;
        show(notice("error", message), h("div", button("Try again", send, { look: "outline", icon: "refresh" })));
      }
      kept.set("unsent", null);
    };
    const send = () => {
      show(typing());
      this.toEnd();
      this.#queue = this.#queue.then(attempt);
    };
    send();
  }

  async #stream(body, state, show) {
    let speech = "";
    for await (const frame of api.stream("/chat/stream", body)) {
      if (frame.error) throw Object.assign(new Error(frame.error), { status: 500 });
      if (!frame.is_filler) speech += frame.token;
      show(h("p.speech", speech || frame.token), !frame.done && typing());
    }
    this.#spoken.textContent = speech;
    state.owners = [...new Set([...state.owners, body.user_id ? `user:${body.user_id}` : "household"])];
    kept.set("conversation", this.#state);
  }

  async #rehearse(body, state) {
    const found = await api.post("/chat/dry-run", body);
    const keys = [...this.#shown.keys()];
    const after = keys.slice(0, keys.indexOf(body.turn_id)).findLast((key) => this.#shown.get(key).isStored) ?? null;
    state.dryRuns = [...state.dryRuns, { key: body.turn_id, after, found, user: body.user_id }].slice(-MOST_DRY_RUNS);
    kept.set("conversation", this.#state);
    this.#spoken.textContent = `Dry run finished. ${found.speech ?? ""}`;
  }

  /** Each person has a conversation of their own under the same id. Here they are shown as one. */
  async refresh() {
    const [run, { id, owners, dryRuns }] = [++this.#latest, this.#state];
    const turnsOf = (owner) => latestOf(id, owner).then(({ turns }) => turns, (error) => (error.status === 404 ? [] : Promise.reject(error)));
    const [{ approvals }, ...threads] = await Promise.all([api.get("/approvals"), ...owners.map(turnsOf)]);
    if (run !== this.#latest) return;
    const turns = threads.flat().sort((one, other) => Date.parse(one.created_at) - Date.parse(other.created_at));
    const undone = undoneIn(turns);
    const dryRunsAfter = (key) => {
      for (const one of dryRuns.filter(({ after }) => after === key)) {
        this.#put(one.key, "dry", () => rehearsal(one.found, one.user, this.names)).element.classList.add("dry");
      }
    };
    dryRunsAfter(null);
    for (const turn of turns) {
      const view = { question: approvals.find((one) => one.trace_id === turn.trace_id), undone: undone.has(turn.trace_id) };
      const draw = () => exchange(turn, { ...view, names: this.names, changed: (reply) => this.#changed(reply) });
      this.#put(turn.turn_id, JSON.stringify([turn.trace_id, view]), draw).isStored = true;
      dryRunsAfter(turn.turn_id);
    }
    this.isWaiting = approvals.some((one) => one.conversation_id === id);
  }

  async #changed(reply) {
    await this.refresh();
    this.#spoken.textContent = reply?.speech ?? "";
    this.toEnd();
  }

  /** An entry is drawn again only if its `version` has changed, so that what is typed into it stays. */
  #put(key, version, draw) {
    if (!this.#shown.has(key)) this.#shown.set(key, { element: this.#list.appendChild(h("li")) });
    const entry = this.#shown.get(key);
    if (version !== null && version === entry.version) return entry;
    const hadFocus = entry.element.contains(document.activeElement);
    entry.version = version;
    fill(entry.element, draw());
    this.welcome.hidden = true;
    if (hadFocus) this.refocus();
    return entry;
  }
}
