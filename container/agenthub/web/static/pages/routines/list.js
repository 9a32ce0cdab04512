import { api, card, empty, href, link, list, notice, params, path, row, toggle } from "../../kit.js";
import { routineEditor } from "./editor.js";

export default async function (reload) {
  const { routines } = await api.get("/routines");
  const open = routines.find((one) => one.id === params.get("routine"));
  if (open || params.get("new")) return routineEditor(open, reload);
  const add = link("New routine", href("/dashboard/routines", { new: 1 }), "primary");
  const idea = "Say “good night”, and a short script turns off the lights, locks the doors and tells you which window is open.";
  return [
    params.get("routine") && notice("warning", "That routine no longer exists."),
    card(
      { title: "Routines", about: "Scripts that run when you say their words, or from an automation. They need no model.", actions: add },
      list(routines.map(routineRow), empty("routines", "No routines yet", idea)),
    ),
  ];
}

const routineRow = ({ id, ...routine }) =>
  row({
    icon: "routines",
    tone: "info",
    title: routine.name,
    href: href("/dashboard/routines", { routine: id }),
    about: routine.sentences.map((one) => `“${one}”`).join(", ") || "Only from automations",
    end: toggle(`Use ${routine.name}`, routine.enabled, async (enabled) => {
      const { id: _, ...latest } = await api.get(path`/routines/${id}`);
      await api.put(path`/routines/${id}`, { ...latest, enabled });
    }),
  });
