// The box to type in, with its files and the switch for dry runs.

import { button, h, icon, switchField, toast } from "../../kit.js";
import { ANSWER_FIRST, takesWords } from "./conversation.js";
import { tray } from "./files.js";
import { kept } from "./kept.js";

/** `send` gets the text, the files and whether it is a dry run. Call `update` when the conversation has changed. */
export function composer(box, page, send) {
  const dry = switchField({ name: "dry", label: "Dry run", value: kept.get("dry"), onchange: (on) => kept.set("dry", on) });
  const files = tray(page.can.attachments);
  const stop = button("Stop", () => page.conversation.cancel(), { icon: "stop" });
  const onsubmit = (event) => {
    event.preventDefault();
    const [text, { pending, task }] = [box.value.trim(), page.conversation];
    box.focus();
    if (!text) return files.files().length && toast("Say what you want to know about the file.");
    if (!dry.read() && pending && !takesWords(pending)) return toast(ANSWER_FIRST);
    box.value = "";
    send({ text, dry: dry.read(), files: dry.read() || task ? [] : files.take().map((file) => ({ file })) });
  };
  const receive = (event) => {
    const given = (event.clipboardData ?? event.dataTransfer).files;
    // A spreadsheet puts a picture of its cells beside their text.
    if (!given.length || files.opener.hidden || event.clipboardData?.getData("text/plain")) return;
    event.preventDefault();
    files.add(given);
  };
  const element = h(
    "form.composer",
    { onsubmit, onpaste: receive, ondrop: receive, ondragover: (event) => event.dataTransfer.types.includes("Files") && event.preventDefault() },
    files.element,
    h("div.composer-box", files.opener, box, h("button", { "aria-label": "Send", title: "Send" }, icon("send"))),
    h("div.composer-tools", dry, stop),
  );
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    element.requestSubmit();
  });
  element.update = () => {
    const { task, isRunning } = page.conversation;
    stop.hidden = !isRunning || Boolean(task);
    files.opener.hidden = !page.can.attachments.enabled || Boolean(task);
    box.placeholder = task ? "Comment, to run it again" : "Talk to your home";
  };
  return element;
}
