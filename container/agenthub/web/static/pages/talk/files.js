// Files: on a message, waiting to be sent, and all of a conversation's.

import { confirmed, dialog, empty, fill, format, h, icon, iconButton, list, load, path, row, toast } from "../../kit.js";

const contentOf = (file, client) => client.href(path`/files/${file.id}/content`);

/** With a `client`, they are stored, and can be downloaded. */
export function attached(files, client) {
  const chip = (one) => h(client ? "a.chip" : "span.chip", { href: client && contentOf(one, client), download: client && one.name }, icon("file"), one.name);
  return h("div.chips", files.map(chip));
}

/** The files that have been chosen. `opener` is the button that asks for more, and `take` empties the tray. */
export function tray({ maxFiles, maxFileSize, allowedMimeTypes }) {
  let files = [];
  const chips = h("div.chips");
  const set = (now) => {
    files = now;
    const remove = (file) => iconButton("close", `Remove ${file.name}`, () => set(files.filter((one) => one !== file)));
    fill(chips, files.map((file) => h("span.chip", icon("file"), file.name, remove(file))));
  };
  const add = (chosen) => {
    for (const file of chosen) {
      if (!file.size) toast(`${file.name} is empty.`, "error");
      else if (file.size > maxFileSize) toast(`${file.name} is too large. A file may have ${format.size(maxFileSize)}.`, "error");
      else if (files.length >= maxFiles) toast(`A chat may hold ${format.count(maxFiles, "file")}.`, "error");
      else set([...files, file]);
    }
  };
  const onchange = () => {
    add([...input.files]);
    input.value = "";
  };
  const input = h("input", { type: "file", multiple: true, hidden: true, accept: allowedMimeTypes.join() || null, onchange });
  const take = () => [files, set([])][0];
  return { element: [chips, input], opener: iconButton("clip", "Attach files", () => input.click()), add, take, files: () => files };
}

export function showFiles(client, route) {
  const view = load(async (reload) => {
    const { files } = await client.get(`${route}/files`, { limit: 200 });
    const remove = async (file) => {
      const question = { title: `Delete ${file.name}?`, text: "No later answer can draw on it. Its message stays.", label: "Delete" };
      if (await confirmed(question, () => client.delete(path`/files/${file.id}`))) await reload();
    };
    const item = (file) =>
      row({
        icon: file.reading.message ? "alert" : "file",
        tone: file.reading.message ? "warning" : "",
        title: h("a", { href: contentOf(file, client), download: file.name }, file.name),
        about: file.reading.message ?? format.joined(format.size(file.size), file.expiresAt && `kept until ${format.date(file.expiresAt)}`),
        end: iconButton("trash", `Delete ${file.name}`, () => remove(file)),
      });
    return list(files.map(item), empty("file", "No files", "Attach one to a message, and ask about it."));
  });
  return dialog({ title: "This chat’s files" }, () => view);
}

/** Give a chosen file as the API takes it in JSON. */
export const inline = (file) =>
  new Promise((resolve, reject) => {
    const onload = ({ target }) => resolve({ name: file.name, content: target.result });
    Object.assign(new FileReader(), { onload, onerror: ({ target }) => reject(target.error) }).readAsDataURL(file);
  });
