import {
  api, badge, button, dialog, domainIcon, domainName, domainOf, empty, forgetName, form, format, h, hint, iconButton,
  list, listing, load, nameDialog, notice, path, roomField, roomOptions, row, selectField, setExposed, toggle,
} from "../../kit.js";

const SHOWN = { "": "Everything", exposed: "Exposed", hidden: "Not exposed", risky: "Risky" };

export default async function () {
  const [{ rooms, domains }, { agents }] = await Promise.all([api.get("/layout"), api.get("/agents")]);
  const known = { rooms, agents: Object.fromEntries(agents.map((one) => [one.agent_id, one.name])) };
  const devices = listing("/devices", ["search", "area_id", "domain", "show"], ({ items }, reload) =>
    items.length ? floors(items, known, reload) : empty("devices", "No devices yet", "What you add to Home Assistant appears here at once."),
  );
  const kinds = domains.map((one) => ({ value: one, label: domainName(one) })).sort((a, b) => a.label.localeCompare(b.label));
  return [
    h(
      "div.toolbar",
      devices.search("Search names and rooms"),
      devices.filter("area_id", "Room", [{ value: "", label: "Every room" }, ...roomOptions(rooms), { value: "-", label: "No room" }]),
      devices.filter("domain", "Kind", [{ value: "", label: "Every kind" }, ...kinds]),
      devices.filter("show", "Show", SHOWN),
    ),
    devices,
  ];
}

function floors(items, known, reload) {
  const room = (there) =>
    h(
      "section.card.room",
      h("header", h("h3", there[0].room ?? "No room"), h("span.hint", { "aria-hidden": true }, "Exposed")),
      list(there.map((one) => entry(one, known, reload))),
    );
  return [...Map.groupBy(items, (one) => one.floor)].map(([floor, some]) => [
    h("h2.floor", floor ?? (known.rooms.some((one) => one.floor) ? "On no floor" : "Rooms")),
    [...Map.groupBy(some, (one) => one.area_id).values()].map(room),
  ]);
}

function entry(device, known, reload) {
  const names = [...device.other_names, ...device.learned_names].map((one) => `“${one}”`).join(", ");
  const about = [domainName(domainOf(device.entity_id)), names && `also ${names}`, device.exposed && seenBy(device, known)];
  const expose = async (wanted) => {
    const done = await setExposed(device, wanted);
    if (done) await reload();
    return done;
  };
  return row({
    icon: domainIcon(device.entity_id),
    tone: device.exposed ? "info" : "",
    title: [device.name, device.risky && [" ", badge("Risky", "warning")], device.mark === "safe" && [" ", badge("Safe", "success")]],
    about: format.joined(...about),
    open: () => dialog({ title: device.name }, () => details(device.entity_id, known)).then(reload),
    end: toggle(`Expose ${device.name}`, device.exposed, expose),
  });
}

function seenBy({ agents }, known) {
  const names = new Intl.ListFormat("en-GB").format(agents.map((id) => known.agents[id] ?? id));
  return agents.length ? `seen by the ${names} ${agents.length > 1 ? "agents" : "agent"}` : "seen by no agent";
}

function details(entityId, known) {
  const route = path`/devices/${entityId}`;
  return load(async (reload) => {
    const device = await api.get(route);
    const marks = { none: "As the hub judges it", risky: "Risky, whatever is done to it", ...(device.can_be_safe && { safe: "Safe, even for a model" }) };
    const judged = device.risky ? "It counts as risky." : device.opaque ? "A model must ask before it runs this." : "It does not count as risky.";
    return [
      hint(domainName(domainOf(entityId)), " · ", h("code", entityId)),
      device.exposed
        ? notice(device.agents.length ? "info" : "warning", `It is exposed to Assist, and ${seenBy(device, known)}.`)
        : notice("warning", "It is not exposed to Assist, so no sentence reaches it."),
      h("div.stack.tight", h("h3", "Names"), names(device, reload)),
      form(
        { submit: (values) => api.patch(route, values).then(reload) },
        roomField(known.rooms, device.area_id),
        selectField({ name: "mark", label: "Risk", about: `${judged} What is risky can make the hub ask “Are you sure?”`, value: device.mark, options: marks }),
      ),
    ];
  });
}

function names(device, reload) {
  const forget = (name) => async () => (await forgetName(name, device.entity_id)) && reload();
  return h(
    "div.tools",
    [device.name, ...device.other_names].map((name) => h("span.chip.fixed", { title: "From Home Assistant" }, name)),
    device.learned_names.map((name) => h("span.chip", name, iconButton("close", `Forget ${name}`, forget(name)))),
    device.exposed && button("Add a name", async () => (await nameDialog({ thing: device })) && reload(), { icon: "plus" }),
  );
}
