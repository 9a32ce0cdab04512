import { api, badge, card, empty, format, h, href, icon, link, notice, params, path, row, toggle } from "../../kit.js";
import { agentEditor } from "./editor.js";

const ICONS = {
  light: "bulb",
  climate: "heat",
  cover: "blind",
  media: "play",
  music: "speaker",
  vacuum: "refresh",
  scene: "eye",
  automation: "bolt",
  security: "lock",
  lists: "check",
  timer: "timer",
  calendar: "calendar",
  send: "send",
  general: "talk",
};

export default async function (reload) {
  const { agents } = await api.get("/agents");
  const wanted = params.get("agent");
  const open = agents.find((one) => one.agent_id === wanted);
  if (open || wanted === "new") return agentEditor(open, agents, reload);
  const rows = (custom) => agents.filter((one) => one.is_custom === custom).map(agentRow);
  const add = link([icon("plus"), "New agent"], href("/dashboard/agents", { agent: "new" }), "primary");
  const setUp = h("a", { href: href("/dashboard/agents/providers") }, "Set up a model");
  const idea = "Make one for the garden, for recipes or for homework, with its own instructions and tools.";
  return [
    wanted && notice("warning", "That agent no longer exists."),
    !agents.some((one) => one.effective_model) &&
      notice("info", "Everyday commands work as they are. Agents need a model for anything else. ", setUp),
    card(
      { title: "Your agents", actions: add },
      rows(true).length ? h("ul.list.tiles", rows(true)) : empty("agents", "No agents of your own yet", idea),
    ),
    card(
      { title: "Built in", about: "Switching one off also stops the everyday commands that only it can give." },
      h("ul.list.tiles", rows(false)),
    ),
  ];
}

const agentRow = ({ agent_id: id, name, description, model, enabled, is_custom }) =>
  row({
    icon: ICONS[id.replace(/-agent$/, "")] ?? "agents",
    tone: is_custom ? "info" : "",
    title: name,
    href: href("/dashboard/agents", { agent: id }),
    about: [format.capital(description), " ", model && badge(model.split("/").at(-1))],
    end: toggle(`Use the ${name} agent`, enabled, (on) => api.put(path`/agents/${id}`, { enabled: on })),
  });
