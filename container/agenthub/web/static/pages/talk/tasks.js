// Requests that nobody waits for. Each opens as a chat, where it is followed, answered and commented on.

import { areaField, badge, button, card, columns, confirmed, empty, format, formDialog, h, href, list, pager, path, row, selectField, watch } from "../../kit.js";
import { household } from "../../kit/turns.js";
import { abilities, clientOf } from "./client.js";
import { inline, tray } from "./files.js";
import { kept } from "./kept.js";
import { languageField, personField, roomField } from "./speaker.js";

const PER_PAGE = 20;
const STATUSES = {
  pending: ["In line", "", "timer"],
  running: ["Running", "info", "play"],
  waiting_for_input: ["Waits for you", "warning", "question"],
  completed: ["Completed", "success", "check"],
  failed: ["Failed", "error", "alert"],
  cancelled: ["Cancelled", "", "close"],
};

export const statusBadge = ({ status }) => badge(...STATUSES[status]);

export function cancelButton(task, client, changed) {
  const question = { title: "Cancel the task?", text: "What it has done stays done.", label: "Cancel the task", back: "Let it go on" };
  const ask = async () => (await confirmed(question, () => client.post(path`/tasks/${task.id}/cancel`))) && changed();
  return !task.completedAt && button("Cancel", ask, { name: `Cancel the task: ${task.input.slice(0, 80)}` });
}

export default async function tasks() {
  const [{ speakers }, can] = await Promise.all([household(), abilities()]);
  let page = 1;
  const go = (to = 1) => {
    page = to;
    return view.reload();
  };
  const client = () => clientOf(kept.get("user"));
  const options = [{ value: null, label: "Any" }, ...Object.entries(STATUSES).map(([value, [label]]) => ({ value, label }))];
  const status = selectField({ name: "status", label: "Status", options, onchange: () => go() });
  const read = () => client().get("/tasks", { status: status.read(), limit: PER_PAGE, offset: (page - 1) * PER_PAGE });
  const view = watch({ read, ms: 2000 }, ({ tasks: found, total }, reload) => {
    const none = status.read() ? empty("search", "No task has this status") : empty("check", "No tasks", "A task runs in the background, and tells its owner’s phone if it has a question.");
    return [list(found.map((one) => entry(one, client(), reload)), none), pager({ page, per_page: PER_PAGE, total }, go)];
  });
  const add = button("New task", async () => (await create(client(), speakers, can)) && go(), { look: "primary", icon: "plus" });
  const head = { title: "Tasks", about: "Open one to follow it, answer its questions, or comment.", actions: add };
  return card(head, h("div.toolbar", speakers && personField(speakers, () => go()), status), view);
}

function entry(task, client, reload) {
  const [, tone, picture] = STATUSES[task.status];
  return row({
    icon: picture,
    tone,
    title: h("span.lines", task.input),
    href: href("/dashboard/talk", { conversation: task.conversationId, user: task.userId }),
    about: format.joined(format.when(task.createdAt), task.error),
    end: [statusBadge(task), cancelButton(task, client, reload)],
  });
}

function create(client, speakers, { attachments }) {
  const files = tray(attachments);
  const submit = async (values) => client.post("/tasks", { ...values, agentId: "orchestrator", files: await Promise.all(files.files().map(inline)) });
  return formDialog(
    { title: "New task", label: "Start", done: null, submit },
    areaField({ name: "input", label: "What should be done", required: true, maxlength: 10_000, about: "It starts at once, and asks before anything risky." }),
    speakers && columns(roomField(speakers), languageField(speakers)),
    attachments.enabled && h("div.tools", button("Attach files", () => files.opener.click(), { icon: "clip" }), files.element),
  );
}
