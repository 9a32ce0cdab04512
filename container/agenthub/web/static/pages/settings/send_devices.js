// Names that messages can be sent to.

import {
  api, button, card, confirmed, empty, fault, format, formDialog, iconButton, list, load, path, pickField, row,
  selectField, textField,
} from "../../kit.js";

const KINDS = { notify: "Phone or notifier", tts: "Speaker" };

/** While Home Assistant is away there is nothing to choose from, and what is stored can still be seen. */
async function fromHome(route) {
  const { ha_connection: connection } = await api.get("/health/extended");
  return connection.status === "healthy" ? api.get(route) : [];
}

export async function targetsOf() {
  const nameOf = ({ id, label }) => (label === `notify.${id}` ? format.words(id.replace(/^mobile_app_/, "")) : label);
  const about = ({ id, type }) => (id.startsWith("mobile_app_") ? "Companion app" : KINDS[type]);
  const found = await fromHome("/send-devices/available-targets");
  return found.map((one) => ({ value: one.id, label: nameOf(one), about: about(one), type: one.type }));
}

export const sendDevices = (targets) =>
  load(async (reload) => {
    const [devices, persons] = await Promise.all([api.get("/send-devices"), fromHome("/persons")]);
    const people = persons.map((one) => ({ value: one.entity_id, label: one.friendly_name }));
    const open = (device) => edit(device, targets, people).then((saved) => saved && reload());
    const labelOf = (options, value) => options.find((one) => one.value === value)?.label ?? value;
    const line = (one) =>
      row({
        icon: one.device_type === "tts" ? "speaker" : "phone",
        title: one.display_name,
        about: [labelOf(targets, one.ha_service_target), labelOf(people, one.person_entity_id)]
          .filter(Boolean)
          .join(" · "),
        end: [
          iconButton("edit", `Edit ${one.display_name}`, () => open(one)),
          iconButton("trash", `Remove ${one.display_name}`, () => remove(one).then((done) => done && reload())),
        ],
      });
    const about = "Give a phone or a speaker a name, and say “tell the kids it's bedtime”.";
    return card(
      {
        title: "Names to send to",
        about,
        actions: button("Add a name", () => open({}), { look: "primary", icon: "plus" }),
      },
      list(
        devices.map(line),
        empty("send", "No names yet", "Rooms, and people with the companion app, work without one."),
      ),
    );
  });

function edit(device, targets, people) {
  const submit = (values) => {
    if (!values.ha_service_target) throw fault("ha_service_target", "Choose a phone or a speaker.");
    const type = targets.find((one) => one.value === values.ha_service_target)?.type ?? device.device_type;
    const body = { ...values, device_type: type };
    return device.id == null ? api.post("/send-devices", body) : api.put(path`/send-devices/${device.id}`, body);
  };
  const owner = device.person_entity_id ?? null;
  const gone = owner && !people.some((one) => one.value === owner) ? [owner] : [];
  const owners = [{ value: null, label: "Nobody in particular" }, ...people, ...gone];
  return formDialog(
    { title: device.id == null ? "Add a name" : `Edit ${device.display_name}`, submit },
    textField({
      name: "display_name",
      label: "Name",
      value: device.display_name,
      required: true,
      about: "As you would say it, such as Mum or the kids.",
    }),
    pickField({
      name: "ha_service_target",
      label: "Phone or speaker",
      value: device.ha_service_target,
      options: targets,
    }),
    selectField({
      name: "person_entity_id",
      label: "Whose it is",
      value: owner,
      options: owners,
      about: "Their own reminders go to their phone.",
    }),
  );
}

const remove = ({ id, display_name: name }) =>
  confirmed({ title: `Remove ${name}?`, text: "Messages can no longer be sent to this name.", label: "Remove" }, () =>
    api.delete(path`/send-devices/${id}`),
  );
