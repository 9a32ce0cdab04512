// The fields for an agent's actions and tools.

import { api, checksField, fill, folded, h, hint, href, path, pickField } from "../../kit.js";

const covers = (given, name) => (given.endsWith(".*") ? name.startsWith(given.slice(0, -1)) : given === name);

export async function actionsField(given) {
  const actions = await api.get("/actions");
  const has = actions.map((one) => one.name).filter((name) => given.some((one) => covers(one, name)));
  const groups = [...new Set(actions.map((one) => one.group))].map((group) => {
    const options = actions.filter((one) => one.group === group).map((one) => ({ value: one.name, label: one.title }));
    return checksField({ label: group, options, value: has });
  });
  const read = () => {
    const ticked = groups.flatMap((one) => one.read());
    // A pattern such as timer.*, or the action of a plugin that is off, stays unless a part of it was taken away.
    const kept = given.filter((one) => has.every((name) => !covers(one, name) || ticked.includes(name)));
    return [...kept, ...ticked.filter((name) => !kept.some((one) => covers(one, name)))];
  };
  const chips = h("div.chips");
  const show = () => {
    const ticked = groups.flatMap((one) => one.read());
    fill(
      chips,
      actions.filter((one) => ticked.includes(one.name)).map((one) => h("span.chip", one.title)),
    );
  };
  show();
  const element = h("div.stack", { "data-field": "actions", onchange: show }, chips, folded("Choose actions", groups));
  return Object.assign(element, { read });
}

export async function toolsField(given) {
  const key = (one) => `${one.server_name}: ${one.tool_name === "*" ? "all tools" : one.tool_name}`;
  const offered = async ({ name, connected }) => [
    { server_name: name, tool_name: "*" },
    ...(connected ? await api.get(path`/mcp-servers/${name}/tools`) : []).map((tool) => ({
      server_name: name,
      tool_name: tool.name,
      about: tool.description.slice(0, 120),
    })),
  ];
  const all = [...given, ...(await Promise.all((await api.get("/mcp-servers")).map(offered))).flat()];
  if (!all.length)
    return hint("For more than this, ", h("a", { href: href("/dashboard/agents/tools") }, "add a tool server"), ".");
  const tools = new Map(all.map((one) => [key(one), one]));
  const options = [...tools].map(([value, { about }]) => ({ value, label: value, about }));
  const field = pickField({ name: "mcp_tools", label: "Tools", many: true, options, value: given.map(key) });
  const keys = field.read;
  field.read = () =>
    keys()
      .map((one) => tools.get(one))
      .map(({ server_name, tool_name }) => ({ server_name, tool_name }));
  return field;
}
