// Commands for later and watches are typed as they would be said, so that the same checks and questions apply.

import { api, button, dialog, fill, form, h, notice, path, selectField, textField, toast } from "../../kit.js";
import { answers } from "../../kit/chat.js";

const ABOUT =
  "Such as “turn off the fan in 20 minutes”, “coffee machine on at 6:30 am every weekday” or " +
  "“tell me when the front door opens”.";

/** With a watch, the new sentence takes its place, and is the same person's. */
export async function askInWords(watch) {
  const { satellites } = await api.get("/timers/satellites");
  const places = [
    { label: "No room: send a notification", value: null },
    ...satellites.map((one) => ({ label: one.label, value: one.device_id })),
  ];
  return dialog({ title: watch ? "Edit watch" : "New command or watch" }, (close) => {
    const replied = h("div.stack", { role: "status" });
    // A question is about the sentence that it followed.
    const forget = () => fill(replied);
    const follow = async (reply) => {
      if (reply?.outcome === "done") {
        if (watch) await retire(watch);
        return close(toast(reply.speech));
      }
      fill(replied, reply && (await told(reply, follow)));
      (replied.querySelector("input, button:last-of-type") ?? sentence.querySelector("input")).focus();
    };
    const submit = async (turn) => follow(await api.post("/timers/sentence", { ...turn, user_id: watch?.user_id }));
    const sentence = form(
      { submit, label: watch ? "Save" : "Add", done: null, actions: button("Cancel", () => close()) },
      watch && h("p", `This replaces “Tell when ${watch.logical_name}”.`),
      textField({ name: "text", label: "What should happen, and when", about: ABOUT, required: true, oninput: forget }),
      selectField({
        name: "device_id",
        label: "As if said at",
        options: places,
        value: watch?.origin_device_id,
        onchange: forget,
        about: "“Here” means this room, and a watch tells you there.",
      }),
    );
    return [sentence, replied];
  });
}

/** It is gone already if it has told meanwhile, or if the new one is its twin. */
async function retire({ id }) {
  const { timers } = await api.get("/timers");
  if (timers.some((one) => one.id === id)) await api.delete(path`/timers/${id}`);
}

async function told({ outcome, speech, conversation_id: id }, follow) {
  const question =
    outcome === "asked" && (await api.get("/approvals")).approvals.find((one) => one.conversation_id === id);
  return [notice(question ? "info" : "warning", speech), question && answers(question, follow)];
}
