import { api, badge, card, empty, formDialog, icon, list, path, roomField, row, selectField } from "../../kit.js";

const HOUSEHOLD = "household";

export default async function (reload) {
  const [{ satellites, owners }, { rooms }] = await Promise.all([api.get("/satellites"), api.get("/layout")]);
  const entry = (one) => {
    const owner = owners.find(({ id }) => id === one.owner);
    return row({
      icon: owner ? "person" : "speaker",
      tone: owner ? "info" : "",
      title: one.name,
      about: [one.room ?? badge("No room", "warning"), ` · ${owner ? `Speaks as ${owner.name}` : "Speaks for the household"}`],
      open: async () => (await edit(one, owners, rooms)) && reload(),
      end: icon("right"),
    });
  };
  return card(
    { title: "Satellites", about: "A satellite's room is what “here” means. It speaks for the household, unless you give it to a person." },
    list(satellites.map(entry), empty("speaker", "No satellites yet", "Home Assistant's voice satellites appear here, and so does any device that has spoken to the hub.")),
  );
}

function edit({ device_id, name, area_id, owner }, owners, rooms) {
  const people = owners.map((one) => ({ value: one.id, label: one.has_login ? one.name : `${one.name} (no login: calendars only)` }));
  const about = people.length
    ? "Whoever speaks to it then has that person's memories, calendars, timers, phone and permissions. The hub does not recognise voices."
    : "Add people in Home Assistant to give a satellite to one of them.";
  const submit = (values) => api.patch(path`/satellites/${device_id}`, { ...values, area_id: values.area_id === area_id ? null : values.area_id });
  return formDialog(
    { title: name, submit },
    roomField(rooms, area_id),
    selectField({ name: "owner", label: "Belongs to", about, value: owner ?? HOUSEHOLD, options: [{ value: HOUSEHOLD, label: "The household" }, ...people] }),
  );
}
