// Naming, exposing and placing a device. Each resolves to true if it was done.

import { api, path } from "./api.js";
import { selectField, textField } from "./fields.js";
import { words } from "./format.js";
import { confirmed, fault, formDialog } from "./forms.js";
import { entityField } from "./pickers.js";

const ICONS = {
  alarm_control_panel: "lock", assist_satellite: "speaker", automation: "bolt", binary_sensor: "gauge", button: "play",
  calendar: "calendar", climate: "heat", cover: "blind", fan: "wind", humidifier: "wind", input_button: "play",
  light: "bulb", lock: "lock", media_player: "speaker", notify: "bell", person: "person", scene: "play", script: "play",
  sensor: "gauge", switch: "plug", timer: "timer", todo: "check", water_heater: "heat", weather: "cloud",
};
const KINDS = { alarm_control_panel: "Alarm", todo: "To-do list", assist_satellite: "Satellite", tts: "Text to speech", stt: "Speech to text" };

export const domainOf = (entityId) => entityId.split(".")[0];
export const domainIcon = (entityId) => ICONS[domainOf(entityId)] ?? "tag";
export const domainName = (domain) => KINDS[domain] ?? words(domain);

/** Tell a device from its namesakes in other rooms. */
export const placed = ({ name, room }) => (room ? `${name} (${room})` : name);

export async function setExposed(thing, exposed) {
  const send = (sure) => api.patch(path`/devices/${thing.entity_id}`, { exposed, confirmed: sure });
  if (!(exposed && thing.risky)) return Boolean(await send(false));
  const text = "Anybody who can speak to a voice assistant in this home could then open, unlock or disarm it, even through a window.";
  return Boolean(await confirmed({ title: `Expose ${thing.name}?`, text, label: "Expose" }, () => send(true)));
}

/** Without a `thing`, it asks which device. */
export function nameDialog({ thing, name, language }) {
  const submit = ({ entity_id = thing?.entity_id, name }) => {
    if (!entity_id) throw fault("entity_id", "Choose a device.");
    return api.post("/learned-names", { entity_id, name, language });
  };
  const about = "As people say it, such as “reading light”. Its names in Home Assistant keep working.";
  return formDialog(
    { title: thing ? `A name for ${placed(thing)}` : "Teach a name", label: "Teach", done: "Learned", submit },
    textField({ name: "name", label: "Name", about, value: name, required: true, maxlength: 80 }),
    !thing && entityField({ name: "entity_id", label: "Device" }),
  );
}

export const forgetName = (name, entity_id) =>
  confirmed({ title: `Forget “${name}”?`, text: "The hub will no longer answer to this name.", label: "Forget", done: "Forgotten" }, () =>
    api.delete("/learned-names", undefined, { name, entity_id }),
  );

export const roomOptions = (rooms) =>
  rooms.map((one) => ({ value: one.area_id, label: one.floor ? `${one.name} · ${one.floor}` : one.name }));

/** A room can be changed here, but not taken away. */
export const roomField = (rooms, value) =>
  selectField({
    name: "area_id",
    label: "Room",
    about: rooms.length ? "This changes its area in Home Assistant." : "Home Assistant has no areas yet. Create one there first.",
    value,
    options: [...(value ? [] : [{ value: null, label: "No room" }]), ...roomOptions(rooms)],
  });

/** `route` is that of a device or a satellite. */
export async function roomDialog(name, route) {
  const { rooms } = await api.get("/layout");
  const submit = ({ area_id }) => {
    if (!area_id) throw fault("area_id", "Choose a room.");
    return api.patch(route, { area_id });
  };
  return formDialog({ title: `Where is ${name}?`, submit }, roomField(rooms, null));
}
