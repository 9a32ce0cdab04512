import { allSettings, card, settingsForm } from "../../kit.js";

export default async function () {
  return card(
    { title: "Background tasks", about: "Requests that the hub works on while nobody waits." },
    settingsForm(await allSettings(), {
      "tasks.at_once": { label: "Tasks at a time", about: "The others wait in line. Voice never has to.", min: 1, max: 16, step: 1 },
      "tasks.pause_timeout_s": { label: "Wait for an answer (seconds)", about: "A task whose question stays open for longer fails.", min: 1 },
      "tasks.callback_hosts": {
        label: "Hosts that may be called back",
        about: "One on each line, such as example.com or 192.168.1.5:8123. A task's result is sent to no other.",
      },
    }),
  );
}
