// One owner's conversations, the spoken ones among them.

import { button, empty, every, fill, format, h, icon, iconButton, load, pager } from "../../kit.js";
import { confirmDeletion, menuButton, titleOf } from "./menu.js";

const PER_PAGE = 30;
const RECHECK_MS = 10_000;
const STATUSES = { running: "Answering", requires_action: "Waits for you", budget_paused: "Budget used up" };

/** It is a drawer where the screen is narrow. `sync` brings it up to date. */
export function conversationList(page) {
  let [at, client, found, shown, chosen, stale] = [1, page.client, null, null, null, true];
  const tools = h("div.chats-tools");
  const mark = () => JSON.stringify([found, page.conversation.id]);
  const read = async () => {
    if (client !== page.client) [at, client, chosen] = [1, page.client, null];
    const asked = [client, at];
    const reply = await client.get("/conversations", { orderBy: "updatedAt", limit: PER_PAGE, offset: (at - 1) * PER_PAGE });
    if (asked[0] !== page.client || asked[1] !== at) return read();
    [found, stale] = [reply, false];
    if (found.conversations.length || at === 1) return;
    at--;
    await read();
  };
  const choose = (now) => {
    chosen = now;
    return view.reload();
  };
  const reread = (now) => {
    stale = true;
    return choose(now);
  };
  const drawTools = () => {
    const all = found.conversations.map((one) => one.id);
    if (chosen) return fill(tools, button("All", () => choose(new Set(all))), chosen.size > 0 && deleter([...chosen], page, () => reread(null)), button("Done", () => choose(null)));
    const select = page.can.history.bulkDelete && all.length > 0 && button("Select", () => choose(new Set()));
    fill(tools, button("New chat", () => page.open(null), { look: "outline", icon: "plus" }), select);
  };
  const view = load(async () => {
    if (stale) await read();
    shown = mark();
    drawTools();
    if (!found.total) return empty("talk", "No chats yet", "What is typed here, or said to a satellite, is listed here.");
    const turn = (to) => ([at] = [to]) && reread(chosen && new Set());
    return [h("ul", found.conversations.map((one) => (chosen ? choice(one, chosen, drawTools) : entry(one, page)))), pager({ page: at, per_page: PER_PAGE, total: found.total }, turn)];
  });
  const close = iconButton("close", "Close the list", () => element.hidePopover());
  const element = h("nav.chats", { popover: "auto", "aria-label": "Chats" }, h("div.chats-head", tools, close), view);
  element.sync = () => read().then(() => mark() === shown || view.reload(), () => {});
  every(RECHECK_MS, () => document.querySelector("dialog[open], .chat-menu") || element.sync());
  return element;
}

function summary(record) {
  const about = format.joined(STATUSES[record.runtime.status], record.metadata.taskId && "Task", format.when(record.updatedAt));
  return h("span.chat-summary", h("span", titleOf(record)), h("span.hint", record.pinned && [icon("pin"), h("span.hidden-label", "Pinned")], about));
}

function entry(record, page) {
  const opener = h("button.plain", { type: "button", "aria-current": record.id === page.conversation.id || null, onclick: () => page.open(record.id) }, summary(record));
  return h("li", opener, menuButton(`Options for ${titleOf(record)}`, () => record, page));
}

function choice(record, chosen, changed) {
  const onchange = ({ target }) => changed(target.checked ? chosen.add(record.id) : chosen.delete(record.id));
  return h("li", h("label", h("input", { type: "checkbox", checked: chosen.has(record.id), "aria-label": `Select ${titleOf(record)}`, onchange }), summary(record)));
}

function deleter(ids, page, deleted) {
  const work = async () => {
    const { results } = await page.client.post("/conversations/bulk-delete", { ids });
    const failed = results.find((one) => one.status === "error");
    if (failed) throw Object.assign(new Error(failed.message), { status: 409 });
  };
  const ask = async () => (await confirmDeletion(format.count(ids.length, "chat"), ids, page, work)) && deleted();
  return button(`Delete ${ids.length}`, ask, { look: "danger" });
}
