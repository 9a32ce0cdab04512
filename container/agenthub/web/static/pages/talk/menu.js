// What can be done with a conversation as a whole.

import { button, confirmed, dialog, empty, format, formDialog, h, iconButton, list, load, path, report, row, selectField, switchField, textField } from "../../kit.js";
import { actionName } from "../../kit/turns.js";
import { editBudget } from "./budget.js";
import { showFiles } from "./files.js";

const FORMATS = { md: "Markdown", pdf: "PDF", html: "Web page", json: "JSON" };

export const titleOf = (record) => record?.title ?? record?.preview ?? (record?.metadata.taskId ? "Task" : "New chat");

/** `page.changed` is called afterwards, and `page.leave` with the ids of those that are about to be deleted. */
export function menuButton(name, current, page) {
  const opener = iconButton("more", name, () => {
    const item = ([picture, label, work]) => {
      const choose = () => {
        menu.hidePopover();
        opener.focus();
        work().then(page.changed).catch(report);
      };
      return button(label, choose, { icon: picture });
    };
    const ontoggle = ({ newState }) => newState === "closed" && menu.remove();
    const menu = h("div.chat-menu", { popover: "auto", role: "group", "aria-label": name, ontoggle }, choices(current(), page).filter(Boolean).map(item));
    document.getElementById("main").append(menu);
    menu.showPopover({ source: opener });
    const { right, bottom } = opener.getBoundingClientRect();
    menu.style.left = `${Math.max(8, right - menu.offsetWidth)}px`;
    menu.style.top = `${Math.max(8, Math.min(bottom, innerHeight - menu.offsetHeight - 8))}px`;
    menu.firstChild.focus();
  });
  return opener;
}

function choices(record, page) {
  const [{ client, can }, route] = [page, path`/conversations/${record.id}`];
  return [
    can.history.rename && ["edit", "Rename", () => rename(record, client, route)],
    (can.history.pin || record.pinned) && ["pin", record.pinned ? "Unpin" : "Pin", () => client.patch(route, { pinned: !record.pinned })],
    can.export.enabled && ["download", "Export", () => download(record, client, route, can.export)],
    ["file", "Files", () => showFiles(client, route)],
    ["gauge", "Budget", () => editBudget(record, client, route)],
    ["key", "Remembered approvals", () => showRemembered(client, route)],
    ["trash", "Delete", () => confirmDeletion(`“${titleOf(record)}”`, [record.id], page, () => client.delete(route))],
  ];
}

export function confirmDeletion(what, ids, page, work) {
  const text = "The messages and files go for good, from History too, so what they did can no longer be undone. Timers and alarms stay.";
  return confirmed({ title: `Delete ${what}?`, text, label: "Delete" }, () => page.leave(ids).then(work));
}

const rename = (record, client, route) =>
  formDialog(
    { title: "Rename the chat", done: null, submit: (values) => client.patch(route, values) },
    textField({ name: "title", label: "Name", value: record.title, placeholder: record.preview, maxlength: 200, about: "Without one, its first message names it." }),
  );

function download(record, client, route, { formats, includeTools }) {
  const submit = (query) => client.download(`${titleOf(record).slice(0, 60)}.${query.format}`, `${route}/export`, query);
  return formDialog(
    { title: "Export the chat", label: "Download", done: null, submit },
    selectField({ name: "format", label: "Format", options: formats.map((value) => ({ value, label: FORMATS[value] })) }),
    includeTools && switchField({ name: "tools", label: "With the calls behind each answer" }),
  );
}

function showRemembered(client, route) {
  const view = load(async (reload) => {
    const { tools } = await client.get(`${route}/remembered-tools`);
    const forget = (tool) => button("Forget", () => client.delete(route + path`/remembered-tools/${tool}`).then(reload), { name: `Forget ${actionName(tool)}` });
    const item = (tool) => row({ icon: "key", title: format.capital(actionName(tool)), about: "What you approved is not asked about again in this chat.", end: forget(tool) });
    return list(tools.map(item), empty("key", "Nothing is remembered", "Answer a question with “Yes, and always in this chat”. Locks and alarms always ask."));
  });
  return dialog({ title: "Remembered approvals" }, () => view);
}
