import { api, card, h, hint, href, icon } from "../../kit.js";

/** `isNew` is for a hub to which nothing has been said. */
export async function examples(isNew) {
  const { ha_connection: connection } = await api.get("/health/extended");
  if (connection.status !== "healthy") return null;
  const { language, sentences } = await api.get("/examples");
  const chip = (say) =>
    h("a.example", { href: href("/dashboard/talk", { say, language }), lang: language }, icon("talk"), say);
  const isNext = isNew && !document.getElementById("next-step");
  return card(
    {
      title: isNext ? "Next, say something" : "Try saying",
      about: "These are made from your own devices, and need no model. Pick one to try it here.",
    },
    h("div.examples", sentences.map(chip)),
    isNext &&
      hint(
        "To use your voice, open your assistant in Home Assistant under ",
        h("b", "Settings → Voice assistants"),
        ". Choose HA-AgentHub as its conversation agent, and turn ",
        h("b", "Prefer handling commands locally"),
        " off.",
      ),
  );
}
