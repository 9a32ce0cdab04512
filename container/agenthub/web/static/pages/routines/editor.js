// Writing, trying and saving one routine.

import { api, button, card, confirmed, form, h, href, linesField, link, params, path, textField } from "../../kit.js";
import { codeField } from "./code.js";
import { reference } from "./reference.js";
import { trial } from "./trial.js";

const STARTER = `const { entities } = await homeStates({
  device_class: "window",
  state: "on",
});
const names = entities.map((one) => one.name);
data.speech = names.length
  ? \`Still open: \${names.join(", ")}.\`
  : "All windows are shut.";
`;

export function routineEditor(stored, reload) {
  const route = path`/routines/${stored?.id}`;
  const code = codeField({
    name: "script",
    label: "Script",
    about: "TypeScript. Trying it really switches your devices, and asks before anything risky.",
    value: stored?.script ?? STARTER,
  });
  const tried = trial(code);
  const isEdited = () => editor.isConnected && JSON.stringify(editor.values()) !== saved;
  const submit = async (values) => {
    const body = { ...values, enabled: stored?.enabled ?? true };
    const { id } = await (stored ? api.put(route, body) : api.post("/routines", body)).catch((error) => {
      code.blame(Number(/^Line (\d+)/.exec(error.reason)?.[1]));
      throw error;
    });
    saved = JSON.stringify(values);
    params.set({ routine: id, new: "" });
    if (!stored) await reload();
  };
  const remove = async () => {
    const text = "Its sentences will stop working, and so will automations that run it.";
    if (!(await confirmed({ title: `Delete “${stored.name}”?`, text, label: "Delete", done: "Deleted" }, () => api.delete(route)))) return;
    params.set({ routine: "" });
    await reload();
  };
  const editor = form(
    { submit, actions: [stored && button("Delete", remove), button("Try it", tried.run, { look: "outline", icon: "play" })] },
    textField({ name: "name", label: "Name", value: stored?.name, required: true, maxlength: 200 }),
    linesField({ name: "sentences", label: "Sentences", about: "One on each line. Saying any of them runs the routine.", value: stored?.sentences, rows: 2, placeholder: "good night" }),
    code,
  );
  let saved = JSON.stringify(editor.values());
  addEventListener("beforeunload", (event) => isEdited() && event.preventDefault());
  const back = link("All routines", href("/dashboard/routines"));
  return h("div.workbench", h("div.stack", card({ title: stored?.name ?? "New routine", actions: back }, editor), tried), reference(code));
}
