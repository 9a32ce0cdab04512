import { api, badge, card, empty, format, h, href, icon, link, notice, params, row } from "../../kit.js";
import { MODELS, profileEditor, recipes, titleOf } from "./profile-editor.js";

const byId = (items, id = "id") => Object.fromEntries(items.map((one) => [one[id], one.name]));

/** What profiles refer to, each as names by ids. */
async function choices() {
  const [speakers, satellites, users, agents, actions, stores] = await Promise.all([
    api.get("/chat/speakers"),
    api.get("/satellites"),
    // Home Assistant names its users only to an administrator's token. Its persons will do otherwise.
    api.get("/tokens/users").catch(() => null),
    api.get("/agents"),
    api.get("/actions"),
    api.under("/api/v1/storage").get("/vector-stores", { limit: 100 }),
  ]);
  return {
    rooms: byId(speakers.rooms),
    satellites: byId(satellites.satellites, "device_id"),
    users: byId(users ?? speakers.people),
    agents: byId(agents.agents, "agent_id"),
    actions: Object.fromEntries(actions.map((one) => [one.name, one.title])),
    stores: byId(stores.data),
  };
}

export default async function (reload) {
  const [{ recipes: all, models }, known] = await Promise.all([recipes.get(""), choices()]);
  const wanted = params.get("profile");
  const open = all.find((one) => one.name === wanted);
  if (open || params.get("new")) return profileEditor(open, params.get("new"), { ...known, models }, reload);
  const add = (label, kind, look) => link([icon("plus"), label], href("/dashboard/agents/profiles", { new: kind }), look);
  const own = all.filter((one) => !one.is_default).map((one) => profileRow(one, known));
  const idea = "Keep a child’s room to its own lights, music and timers, or a guest away from the locks.";
  return [
    wanted && notice("warning", "That profile no longer exists."),
    card(
      {
        title: "Your profiles",
        about: "A profile limits what can be done from a room, at a satellite or by a person.",
        actions: [add("New kids’ profile", "kids", "outline"), add("New profile", "blank", "primary")],
      },
      own.length ? h("ul.list", own) : empty("lock", "No profiles yet", idea),
    ),
    card({ title: "Everywhere else" }, h("ul.list", profileRow(all[0], known))),
  ];
}

function profileRow(profile, known) {
  const { entrypoints, agents, reach, models, policies, warnings } = profile;
  const chosen = Object.entries(entrypoints).flatMap(([kind, ids]) => ids.map((id) => known[kind]?.[id] ?? id));
  const count = Object.values(policies).flatMap(Object.values).filter(Boolean).length;
  const limits = format.joined(
    agents ? agents.map((id) => known.agents[id] ?? id).join(", ") || "No agents" : "All agents",
    { home: "The whole home", room: "Its own room", listed: "Chosen rooms and devices" }[reach],
    MODELS[models],
    count > 0 && format.count(count, "policy", "policies"),
  );
  return row({
    icon: profile.is_default ? "home" : "lock",
    tone: profile.is_default ? "" : "info",
    title: titleOf(profile),
    href: href("/dashboard/agents/profiles", { profile: profile.name }),
    about: [chosen.length > 0 && h("div", `For ${chosen.join(", ")}`), limits, warnings.map((one) => h("div", badge("Note", "warning"), ` ${format.capital(one.message)}.`))],
  });
}
