import {
  api, badge, button, card, checksField, confirmed, empty, form, format, formDialog, href, iconButton, link, list,
  numberField, onlyIf, path, pickField, row, selectField, switchField, textField, toggle,
} from "../../kit.js";

const USUAL_OFFSETS = [5, 15, 30, 60, 120, 1440, 2880, 10_080];

export default async function (reload) {
  const routes = ["/calendar/calendars", "/calendar/users", "/calendar/settings", "/persons", "/timers/satellites"];
  const [calendars, users, reminders, persons, { satellites }] = await Promise.all(routes.map((one) => api.get(one)));
  const page = { calendars, users, reminders, persons, satellites, reload };
  const noCalendars = "Add one there, such as Local Calendar, under Settings → Devices & services.";
  const noPeople =
    "Every calendar is shared. Add a person to keep their calendars private, and to remind them of events.";
  return [
    card(
      { title: "Calendars", about: "The hub neither reads nor changes one that is switched off." },
      list(
        calendars.map((one) => calendarRow(one, page)),
        empty("calendar", "Home Assistant has no calendars", noCalendars),
      ),
    ),
    card(
      { title: "People", actions: button("Add a person", () => editUser({}, page), { look: "primary", icon: "plus" }) },
      list(
        users.map((one) => userRow(one, page)),
        empty("person", "Nobody has a calendar of their own", noPeople),
      ),
    ),
    card(
      {
        title: "Reminders of events",
        about: "People are reminded of their own calendars, and of those that are everybody’s.",
      },
      remindersForm(reminders),
    ),
  ];
}

function calendarRow({ entity_id: id, friendly_name: name, enabled, exposed, is_universal }, { users, reload }) {
  const owners = users.filter((one) => one.calendar_entity_ids.includes(id)).map((one) => one.display_name);
  const save = (change) => api.put(path`/calendar/entity-settings/${id}`, change).then(reload);
  const whose = owners.length ? `Private to ${owners.join(" and ")}` : "Shared, with no reminders";
  const share = is_universal ? "Stop reminding everybody" : "Make it everybody’s";
  return row({
    icon: "calendar",
    tone: enabled && exposed ? "info" : "",
    title: [name, " ", !exposed && badge("Not exposed", "warning")],
    about: !exposed
      ? "The hub cannot use it until it is exposed to Assist"
      : is_universal
        ? "Everybody’s, and reminds everybody"
        : whose,
    end: [
      exposed
        ? button(share, () => save({ is_universal: !is_universal }), { name: `${share}: ${name}` })
        : link("Expose it", href("/dashboard/teach/checkup")),
      toggle(`Use ${name}`, enabled, (on) => save({ enabled: on })),
    ],
  });
}

function userRow(user, page) {
  const { id, display_name: name } = user;
  const names = user.calendar_entity_ids.map(
    (key) => page.calendars.find((one) => one.entity_id === key)?.friendly_name ?? key,
  );
  const question = {
    title: `Remove ${name}?`,
    text: "Calendars that are theirs alone become shared.",
    label: "Remove",
  };
  const remove = async () =>
    (await confirmed(question, () => api.delete(path`/calendar/users/${id}`))) && page.reload();
  return row({
    icon: "person",
    title: [name, " ", user.is_default_user && badge("Default", "info")],
    about: names.join(", ") || "No calendars",
    end: [
      iconButton("edit", `Edit ${name}`, () => editUser(user, page)),
      iconButton("trash", `Remove ${name}`, remove),
    ],
  });
}

const named = (entities) => entities.map((one) => ({ value: one.entity_id, label: one.friendly_name }));

async function editUser(user, { calendars, persons, satellites, reminders, reload }) {
  const own = switchField({ name: "own", label: "Their own reminder times", value: user.reminder_offsets });
  const submit = ({ own: _, reminder_offsets = null, ...values }) => {
    const body = { ...values, reminder_offsets };
    return user.id ? api.patch(path`/calendar/users/${user.id}`, body) : api.post("/calendar/users", body);
  };
  const at = (name) => ({ name, value: user[name] });
  const gone = user.person_entity_id && !persons.some((one) => one.entity_id === user.person_entity_id);
  const saved = await formDialog(
    { title: user.id ? `Edit ${user.display_name}` : "New person", submit },
    textField({ ...at("display_name"), label: "Name", required: true }),
    pickField({
      ...at("calendar_entity_ids"),
      label: "Their calendars",
      many: true,
      options: named(calendars),
      about: "These become private. New events go to the first.",
    }),
    selectField({
      ...at("person_entity_id"),
      label: "Person in Home Assistant",
      about: "Recognises them in the app and the browser.",
      options: [{ value: null, label: "Nobody" }, ...named(persons), ...(gone ? [user.person_entity_id] : [])],
    }),
    pickField({
      ...at("device_ids"),
      label: "Their satellites",
      many: true,
      about: "Whoever speaks to these has this person's calendars, and with a login their memories, timers and phone too.",
      options: satellites.map((one) => ({ value: one.device_id, label: one.label })),
    }),
    switchField({
      ...at("is_default_user"),
      label: "The default person",
      about: "Anyone who is not recognised counts as them, so every satellite reads their calendars.",
    }),
    own,
    onlyIf(own, Boolean, offsetsField("reminder_offsets", user.reminder_offsets ?? reminders.offsets)),
  );
  if (saved) await reload();
}

function offsetsField(name, value) {
  const minutes = [...new Set([...USUAL_OFFSETS, ...value])].sort((one, other) => one - other);
  const label = (one) => (one % 1440 ? format.duration(one * 60) : format.count(one / 1440, "day"));
  return checksField({
    name,
    label: "How long before an event",
    value,
    options: minutes.map((one) => ({ value: one, label: label(one) })),
  });
}

function remindersForm({ enabled, offsets, lookahead_hours: hours }) {
  const question = {
    title: "Mention events again?",
    text: "Coming events that were mentioned already will come up once more.",
  };
  const again = () =>
    confirmed({ ...question, label: "Mention again", done: "Done" }, () => api.delete("/calendar/reminder-state"));
  return form(
    { submit: (values) => api.put("/calendar/settings", values), actions: button("Mention all again", again) },
    switchField({
      name: "enabled",
      label: "Mention coming events",
      value: enabled,
      about: "A reply ends with “By the way, you have Dentist tomorrow at 9”.",
    }),
    offsetsField("offsets", offsets),
    numberField({
      name: "lookahead_hours",
      label: "Look ahead (hours)",
      value: hours,
      min: 1,
      step: 1,
      required: true,
      about: "Nothing later than this is mentioned, whatever is ticked above.",
    }),
  );
}
