import {
  api, button, card, domainIcon, domainOf, empty, format, h, hint, iconButton, list, listing, nameDialog, path, placed,
  roomDialog, row, setExposed, toast,
} from "../../kit.js";

const KINDS = {
  asked_for: ["Asked for, but not exposed", "Somebody asked for these, and Home Assistant hides them from Assist."],
  hidden_kind: ["Worth exposing", "People ask for the weather and their calendar, and Home Assistant hides both at first."],
  satellite_no_room: ["Satellites with no room", "There, “turn on the lights” cannot mean the lights nearby."],
  duplicate: ["Names that are shared", "Neither a room nor another name tells these apart."],
  unspeakable: ["Names that are hard to say", "Speech recognition seldom gets a part number right."],
  no_room: ["Devices with no room", "Commands for a room leave these out."],
};
const HIDDEN = { weather: "The weather", calendar: "Calendars" };

export default function () {
  const report = listing("/checkup", ["kind"], ({ findings, counts, ignored }, reload) => [
    findings.length
      ? [...Map.groupBy(findings, (one) => one.kind)].map(([kind, some]) =>
          h(
            "section.findings",
            h("h3", KINDS[kind][0], " ", h("span.badge", format.number(counts[kind]))),
            hint(KINDS[kind][1]),
            list(some.map((one) => entry(one, reload))),
          ),
        )
      : empty("check", "Your home is ready for voice", "No name is shared or hard to say, and what needs a room has one."),
    ignored > 0 &&
      h("div.tools", hint(`${format.count(ignored, "finding is", "findings are")} ignored.`), button("Show again", () => api.delete("/checkup/ignored").then(reload))),
  ]);
  const kinds = { "": "Everything", ...Object.fromEntries(Object.entries(KINDS).map(([key, [title]]) => [key, title])) };
  return card(
    { title: "Home check-up", about: "What makes voice control fail. Rooms and exposure are changed in Home Assistant for you.", actions: report.filter("kind", "Show", kinds) },
    report,
  );
}

function entry({ id, kind, things, satellite, sentence }, reload) {
  const [first] = things;
  const fix = (label, work, name) => button(label, async () => (await work()) && reload(), { look: "outline", name });
  const change = (thing, exposed) => async () => (await setExposed(thing, exposed)) && !toast(`${thing.name} is now ${exposed ? "exposed" : "hidden"}`);
  const exposing = () => things.map((one) => fix(things.length > 1 || kind === "hidden_kind" ? `Expose ${placed(one)}` : "Expose", change(one, true), `Expose ${placed(one)}`));
  const naming = (one, label) => fix("Add a name", () => nameDialog({ thing: one }), `Add a name for ${label}`);
  const hiding = (one, label) => button("Hide", async () => (await change(one, false)()) && reload(), { name: `Hide ${label}` });
  const placing = (name, route) => fix("Set the room", () => roomDialog(name, route), `Set the room of ${name}`);
  const twin = (one) => h("li", h("code", one.entity_id), h("span.tools", hiding(one, one.entity_id), naming(one, one.entity_id)));
  const { title, about, actions } = {
    asked_for: () => ({ title: things.map((one) => one.name).join(", "), about: `“${sentence}”`, actions: exposing() }),
    hidden_kind: () => ({ title: HIDDEN[domainOf(first.entity_id)], actions: exposing() }),
    satellite_no_room: () => ({ title: satellite.name, actions: placing(satellite.name, path`/satellites/${satellite.device_id}`) }),
    duplicate: () => ({ title: placed(first), about: h("ul.twins", things.map(twin)) }),
    unspeakable: () => ({ title: first.name, about: first.room, actions: [hiding(first, first.name), naming(first, first.name)] }),
    no_room: () => ({ title: first.name, actions: placing(first.name, path`/devices/${first.entity_id}`) }),
  }[kind]();
  const ignore = iconButton("close", `Ignore ${title}`, () => api.post("/checkup/ignored", { id }).then(reload));
  return row({ icon: first ? domainIcon(first.entity_id) : "speaker", title, about, end: [actions, ignore] });
}
