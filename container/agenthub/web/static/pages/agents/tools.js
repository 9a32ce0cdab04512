import {
  allSettings, api, badge, button, card, confirmed, empty, folded, format, h, hint, href, iconButton, list, load,
  notice, path, row, settingsForm, toggle, watch,
} from "../../kit.js";
import { editServer } from "./server-form.js";

const STATES = {
  connected: ["Connected", "success"],
  connecting: ["Connecting…", "warning"],
  error: ["Not working", "error"],
  disabled: ["Off"],
};

export default async function () {
  const unfolded = new Set();
  const read = () => Promise.all([api.get("/mcp-servers"), api.get("/agents")]);
  const servers = watch({ read, mark: ([all]) => JSON.stringify(all) }, ([all, { agents }], reload) => {
    const add = button("Add a server", async () => (await editServer()) && reload(), { icon: "plus", look: "primary" });
    const idea = "An MCP server gives agents new abilities, such as a recipe book or a bus timetable.";
    return card(
      { title: "Tool servers", actions: add },
      list(
        all.map((one) => serverRow(one, { agents, unfolded, reload })),
        empty("plug", "No servers yet", idea),
      ),
    );
  });
  return [servers, searching(await allSettings())];
}

function serverRow(server, { agents, unfolded, reload }) {
  const { name, status } = server;
  const route = path`/mcp-servers/${name}`;
  const question = {
    title: `Remove ${name}?`,
    text: "Agents lose its tools, and its keys are forgotten.",
    label: "Remove",
  };
  const element = row({
    icon: "plug",
    tone: STATES[status][1],
    title: [name, " ", badge(...STATES[status])],
    about: h("span.lines", { title: server.command_or_url }, server.command_or_url),
    end: [
      iconButton("edit", `Edit ${name}`, async () => (await editServer(server)) && reload()),
      iconButton(
        "trash",
        `Remove ${name}`,
        async () => (await confirmed(question, () => api.delete(route))) && reload(),
      ),
      toggle(`Use ${name}`, server.enabled, (enabled) => api.put(route, { enabled }).then(reload)),
    ],
  });
  const tools =
    server.connected &&
    folded(
      format.count(server.tool_count, "tool"),
      load(() => toolList(server, route, reload)),
    );
  if (tools) {
    tools.open = unfolded.has(name);
    tools.addEventListener("toggle", () => (tools.open ? unfolded.add(name) : unfolded.delete(name)));
  }
  element.append(
    h("div.stack.tight.whole", server.error && notice("error", server.error), usedBy(name, agents), tools),
  );
  return element;
}

function usedBy(server, agents) {
  const users = agents.filter((agent) => agent.mcp_tools.some((one) => one.server_name === server));
  const to = (text, agent) => h("a", { href: href("/dashboard/agents", { agent }) }, text);
  if (!users.length) return hint("No agent has its tools yet. ", to("Open an agent"), " to give them.");
  return hint(
    "Used by ",
    users.map((one, at) => [at > 0 && ", ", to(one.name, one.agent_id)]),
  );
}

async function toolList({ safe_tools: safe }, route, reload) {
  const trust = (name, on) =>
    api.put(route, { safe_tools: on ? [...safe, name] : safe.filter((one) => one !== name) }).then(reload);
  const toolRow = ({ name, description, read_only, destructive }) =>
    row({
      title: name,
      about: h("span.lines", { title: description }, description),
      end: destructive
        ? [
            h("span.hint", "Ask first"),
            toggle(`Ask first: ${name}`, !safe.includes(name), (asks) => trust(name, !asks)),
          ]
        : badge(read_only ? "Only reads" : "Harmless"),
    });
  return list((await api.get(`${route}/tools`)).map(toolRow), hint("It offers no tools."));
}

const searching = (settings) =>
  card(
    { title: "Search", about: "The General agent gets these. Each sends a model’s search words out of the house." },
    settingsForm(settings, ["web.search", "web.search_url", "web.wikipedia", "web.wikipedia_url"]),
  );
