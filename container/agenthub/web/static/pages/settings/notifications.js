import { api, card, entityField, form, pickField, switchField, textField } from "../../kit.js";
import { sendDevices, targetsOf } from "./send_devices.js";

export default async function () {
  const [{ profile }, targets] = await Promise.all([api.get("/notification-profile"), targetsOf()]);
  const submit = (values) => api.put("/notification-profile", values);
  const field = (kind, name, label, about, more) => kind({ name, label, about, value: profile[name], ...more });
  /** What follows a switch is shown only while that is on. */
  const under = (name, label, about, ...dependants) => {
    const show = (on) => dependants.forEach((one) => (one.hidden = !on));
    show(profile[name]);
    return [field(switchField, name, label, about, { onchange: show }), dependants];
  };
  const phones = targets.filter((one) => one.type === "notify");
  return [
    card(
      { title: "Timers, alarms and reminders", about: "How the hub tells you when one is due." },
      form(
        { submit },
        under(
          "tts_enabled",
          "Announce aloud",
          "On the satellite or speaker where it was asked for.",
          field(
            entityField,
            "tts_engine",
            "Voice for media players",
            "With none, they speak as your voice assistant does.",
            { domains: ["tts"] },
          ),
        ),
        under(
          "chime_enabled",
          "Play a sound first",
          "Before each announcement.",
          field(
            textField,
            "chime_url",
            "Address of the sound",
            "With none, a satellite plays its own, and a media player nothing.",
          ),
        ),
        field(
          switchField,
          "persistent_enabled",
          "Leave a copy in Home Assistant",
          "Among its notifications, which every user can read.",
        ),
        under(
          "push_enabled",
          "Also send it to phones",
          "Only what is for the whole household.",
          field(pickField, "push_targets", "Phones", null, { many: true, options: phones }),
        ),
      ),
    ),
    sendDevices(targets),
  ];
}
