// One conversation: what the hub has stored of it, the answer that is coming in, and what can be done in it.

import { api, path } from "../../kit.js";
import { latestOf } from "../../kit/chat.js";
import { clientOf } from "./client.js";
import { kept } from "./kept.js";

const MESSAGES_PER_PAGE = 60;
const MOST_DRY_RUNS = 30;
const CHANGES = ["user.message", "session.status_running", "action.resolved", "agent.message", "session.error", "session.status_idle"];

// `crypto.randomUUID` is missing on plain http.
const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16).padStart(8, "0")).join("");

/** It has no `id` until its first message is sent. It fires `change`, `answer`, and `gone` once it has been deleted. */
export class Conversation extends EventTarget {
  /** The hub's own record, and with it `messages`, `pending`, `task`, and the `turns` that tell what was done. */
  record = null;
  messages = [];
  turns = [];
  /** What was typed, and is not stored yet. */
  outbox = [];
  /** The running turn's answer so far. */
  text = "";
  #wanted = MESSAGES_PER_PAGE;
  #queue = Promise.resolve();
  #source;
  #reading;
  #isStale;
  #isClosed;

  constructor(id, user) {
    super();
    Object.assign(this, { id, user, client: clientOf(user) });
  }

  get route() {
    return path`/conversations/${this.id}`;
  }

  get isRunning() {
    return this.record?.runtime.status === "running" || ["pending", "running"].includes(this.task?.status);
  }

  get dryRuns() {
    return (kept.get("dryRuns") ?? []).filter((one) => one.id === this.id && one.user === this.user);
  }

  /** What is in the outbox is still sent. */
  close() {
    this.#isClosed = true;
    this.#unfollow();
  }

  /** Call it now and then. It mends a broken stream, and gives that up out of sight: a browser has few connections. */
  check() {
    if (document.hidden) this.#unfollow();
    else if (!this.#reading && (!this.#source || this.isRunning)) this.refresh().catch(() => {});
  }

  /** Resolves once what is shown is no older than this call. */
  async refresh() {
    this.#isStale = true;
    if (this.id) await (this.#reading ??= this.#read());
  }

  showEarlier() {
    this.#wanted += MESSAGES_PER_PAGE;
    return this.refresh();
  }

  /** Begin a turn with one of the conversation's routes. A refusal may mean that the page is out of date. */
  async begin(route, body, headers) {
    try {
      await this.client.begin(`${this.route}${route}`, body, headers);
    } finally {
      await this.refresh().catch(() => {});
    }
  }

  resolve(action, resolution) {
    return this.begin(path`/actions/${action.id}`, { resolution: { type: action.type, ...resolution } });
  }

  answer(action, text) {
    return this.resolve(action, { answers: { [action.questions[0].question]: text } });
  }

  async cancel() {
    const isOpenTask = this.task && !this.task.completedAt;
    await this.client.post(isOpenTask ? path`/tasks/${this.task.id}/cancel` : `${this.route}/cancel`).finally(() => this.refresh());
  }

  /** Sentences go out in the order in which they were typed. Trying again keeps the key, so nothing is done twice. */
  say(draft) {
    const entry = Object.assign(draft, { key: draft.key ?? newKey(), isRetry: Boolean(draft.error), error: null });
    if (!this.outbox.includes(entry)) this.outbox.push(entry);
    this.#tell("change");
    this.#queue = this.#queue.then(async () => {
      // An expired session leads away to signing in. What has a number in it may hold a code, and is not kept.
      kept.set("unsent", /\d/.test(entry.text) ? null : entry.text);
      await (entry.dry ? this.#rehearse(entry) : this.#send(entry)).then(() => this.#drop(entry), (error) => (entry.error = error));
      kept.set("unsent", null);
      this.#tell("change");
    });
  }

  async discard(entry) {
    this.#drop(entry);
    this.#tell("change");
    await Promise.allSettled(entry.files.filter((one) => one.id).map((one) => this.client.delete(path`/files/${one.id}`)));
  }

  #drop(entry) {
    this.outbox = this.outbox.filter((one) => one !== entry);
  }

  async #send(entry) {
    if (!this.id) await this.#create();
    if (entry.isRetry || !this.record || this.#reading) await this.refresh();
    while (this.isRunning) await new Promise((resolve) => setTimeout(resolve, 500)).then(() => this.#isClosed && this.refresh());
    if (!this.outbox.includes(entry) || (this.pending && (await this.#settles(entry)))) return;
    const body = { areaId: entry.room, language: entry.language, metadata: { key: entry.key } };
    if (this.task) return this.#comment(entry, body);
    for (const one of entry.files) one.id ??= (await this.client.upload(one.file, this.id)).file.id;
    await this.begin("/messages", { ...body, message: entry.text, fileIds: entry.files.map((one) => one.id) }, { "Idempotency-Key": entry.key });
  }

  /** A comment has no Idempotency-Key, so a retry first looks whether it got through. */
  async #comment({ key, text, isRetry }, body) {
    const route = path`/tasks/${this.task.id}/comments`;
    if (isRetry && (await this.client.get(route)).comments.some((one) => one.metadata.key === key)) return;
    await this.client.post(route, { ...body, content: text });
    await this.refresh().catch(() => {});
  }

  /** As in speech, words answer "Which one?" or take its place. They never approve, and are never taken for a code. */
  async #settles({ text, files }) {
    if (!takesWords(this.pending)) throw Object.assign(new Error(ANSWER_FIRST), { status: 409 });
    const isNoAnswer = (error) => (error.status === 400 ? false : Promise.reject(error));
    if (!files.length && (await this.answer(this.pending, text).then(() => true, isNoAnswer))) return true;
    await this.cancel();
    return false;
  }

  async #create() {
    const { conversation } = await this.client.post("/conversations", { agentId: "orchestrator" });
    kept.set("dryRuns", (kept.get("dryRuns") ?? []).map((one) => (one.id === null && one.user === this.user ? { ...one, id: conversation.id } : one)));
    this.id = conversation.id;
    await this.refresh();
  }

  async #rehearse({ key, text, room, language }) {
    const found = await api.post("/chat/dry-run", { text, area_id: room, language, user_id: this.user, conversation_id: this.id });
    const one = { key, found, id: this.id, user: this.user, after: this.messages.at(-1)?.createdAt ?? "" };
    kept.set("dryRuns", [...(kept.get("dryRuns") ?? []), one].slice(-MOST_DRY_RUNS));
    this.#tell("answer", `Dry run finished. ${found.speech ?? ""}`);
  }

  async #read() {
    try {
      let found;
      while (this.#isStale) {
        this.#isStale = false;
        found = await this.#fetch();
      }
      Object.assign(this, found);
      this.outbox = this.outbox.filter((entry) => !this.messages.some((one) => one.metadata.key === entry.key));
      if (!this.isRunning) this.text = "";
      if (!this.#source && !this.#isClosed) this.#follow();
      this.#tell("change");
    } catch (error) {
      if ([403, 404].includes(error.status)) this.#tell("gone");
      throw error;
    } finally {
      this.#reading = null;
    }
  }

  async #fetch() {
    const page = (before) => this.client.get(this.route, { limit: MESSAGES_PER_PAGE, before });
    const { conversation: record, messages, messagesPage, pendingActions } = await page();
    let hasEarlier = messagesPage.hasMoreBefore;
    while (hasEarlier && messages.length < this.#wanted) {
      const earlier = await page(messages[0].id);
      messages.unshift(...earlier.messages);
      hasEarlier = earlier.messagesPage.hasMoreBefore;
    }
    const newest = messages.findLast((one) => one.role === "assistant")?.metadata.traceId;
    const isKnown = !newest || this.turns.some((one) => one.trace_id === newest);
    const [{ turns }, { task }] = await Promise.all([
      isKnown ? this : latestOf(this.id, this.user ? `user:${this.user}` : "household").catch(() => this),
      record.metadata.taskId ? this.client.get(path`/tasks/${record.metadata.taskId}`) : {},
    ]);
    return { record, messages, hasEarlier, turns, task, pending: pendingActions?.[0] };
  }

  #follow() {
    const source = (this.#source = new EventSource(this.client.href(`${this.route}/events/stream`, { after: this.record.runtime.lastEventSeq })));
    const on = (type, work) => source.addEventListener(type, (event) => work(JSON.parse(event.data).data));
    const write = (text) => {
      this.text = text;
      this.#tell("change");
    };
    on("agent.message.snapshot", ({ text }) => write(text));
    on("agent.message.delta", ({ text }) => write(this.text + text));
    on("agent.message", ({ content }) => this.#tell("answer", content));
    on("action.resolved", () => (this.pending = null));
    on("session.error", ({ message }) => (this.problem = message));
    on("session.status_running", () => Object.assign(this, { text: "", problem: null }));
    for (const type of CHANGES) on(type, () => this.refresh().catch(() => {}));
    // The browser would reconnect by itself, but notice neither an expired session nor a deleted conversation.
    source.addEventListener("error", () => this.#unfollow());
  }

  #unfollow() {
    this.#source?.close();
    this.#source = null;
  }

  #tell(type, detail) {
    if (!this.#isClosed) this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

export const ANSWER_FIRST = "Answer the open question with its own buttons first.";
export const takesWords = (action) => action.type === "user_question" && !action.questions[0].secret;
