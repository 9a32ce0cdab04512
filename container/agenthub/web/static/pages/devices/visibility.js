import {
  api, badge, card, checksField, columns, domainIcon, domainName, empty, entityField, format, formDialog, h, hint, icon,
  list, path, pickField, roomOptions, row,
} from "../../kit.js";

export default async function (reload) {
  const routes = ["/agents", "/agents/visibility-summary", "/domain-agent-map", "/layout"];
  const [{ agents }, { summary }, map, layout] = await Promise.all(routes.map((route) => api.get(route)));
  const opening = (work) => async () => (await work()) && reload();
  const agentRow = (agent) =>
    row({
      title: [agent.name, !agent.enabled && [" ", badge("Off")]],
      about: inWords(summary[agent.agent_id], layout),
      open: opening(() => rulesDialog(agent, layout)),
      end: icon("right"),
    });
  const mapRow = (one, title, route, subject) => {
    const seeing = agents.filter(({ agent_id }) => one.agents.includes(agent_id)).map(({ name }) => name);
    const submit = ({ agent_ids }) => api.put(route, { ...subject, agent_ids });
    const options = agents.map(({ agent_id, name }) => ({ value: agent_id, label: name }));
    const about = "This changes their rules. It gives no actions, so an agent may need some added on the Agents page.";
    return row({
      icon: one.domain && domainIcon(one.domain),
      title,
      about: [`${format.number(one.entity_count)} exposed · `, seeing.join(", ") || badge("No agent", "warning")],
      open: opening(() => formDialog({ title, submit }, checksField({ name: "agent_ids", label: "Seen by", about, value: one.agents, options }))),
      end: icon("right"),
    });
  };
  const nothing = (text) => empty("eye", "Nothing is exposed", text);
  const kinds = map.domains.map((one) => mapRow(one, domainName(one.domain), "/domain-agent-map", { domain: one.domain }));
  const classes = map.device_classes.map((one) => mapRow(one, format.words(one.device_class), "/domain-agent-map/device-class", { device_class: one.device_class }));
  return h(
    "div.grid.loose",
    h(
      "div.stack",
      card({ title: "By agent", about: "Rules narrow what Home Assistant exposes. They never widen it." }, list(agents.map(agentRow))),
      card({ title: "By class", about: "For sensors, covers and numbers." }, list(classes, nothing("No exposed sensor, cover or number has a class."))),
    ),
    card({ title: "By kind", about: "Which agents see each of Home Assistant's domains." }, list(kinds, nothing("Expose a device under Rooms."))),
  );
}

function inWords(seen, { rooms }) {
  const room = (id) => rooms.find(({ area_id }) => area_id === id)?.name ?? id;
  const some = (lead, values, name) => {
    const more = values.length > 4 ? ` and ${values.length - 3} more` : "";
    return values.length > 0 && `${lead}${values.slice(0, more ? 3 : 4).map(name).join(", ")}${more}`;
  };
  return format.joined(
    some("", seen.domains, domainName) || (seen.excluded_domains.length ? "Every kind" : "Everything"),
    some("except ", seen.excluded_domains, domainName),
    some("only in ", seen.areas, room),
    some("not in ", seen.excluded_areas, room),
    some("only the classes ", seen.device_classes, format.words),
    some("not the classes ", seen.excluded_device_classes, format.words),
    seen.entities.length > 0 && `always ${format.count(seen.entities.length, "device")}`,
  );
}

async function rulesDialog(agent, { rooms, domains, device_classes }) {
  const route = path`/entity-visibility/${agent.agent_id}`;
  const rules = await api.get(route);
  const given = (name) => rules.filter(({ rule_type }) => rule_type === name).map(({ rule_value }) => rule_value);
  const named = (name) => (ids) => [...new Set(ids)].map((value) => ({ value, label: name(value) }));
  const pair = (facet, noun, options) =>
    columns(
      [["include", `Only these ${noun}`], ["exclude", `Never these ${noun}`]].map(([way, label]) => {
        const name = `${facet}_${way}`;
        return pickField({ name, label, many: true, value: given(name), options: options(given(name)) });
      }),
    );
  const submit = (values) =>
    api.put(route, { rules: Object.entries(values).flatMap(([rule_type, some]) => some.map((rule_value) => ({ rule_type, rule_value }))) });
  return formDialog(
    { title: `What ${agent.name} sees`, wide: true, submit },
    hint("A device must pass every rule. An empty field limits nothing", agent.is_custom ? "." : ", but with no kinds chosen this agent keeps its own."),
    pair("area", "rooms", () => roomOptions(rooms)),
    pair("domain", "kinds", (used) => named(domainName)([...domains, ...used])),
    pair("device_class", "classes", (used) => named(format.words)([...device_classes, ...used])),
    entityField({ name: "entity_include", label: "Always these devices", about: "Whatever the rules above say, as long as they are exposed.", many: true, value: given("entity_include") }),
  );
}
