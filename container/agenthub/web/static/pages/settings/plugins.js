import { api, badge, button, card, empty, facts, format, formDialog, h, hint, notice, path } from "../../kit.js";

const STATES = {
  disabled: ["Off"],
  starting: ["Starting", "info"],
  running: ["Running", "success"],
  failed: ["Failed", "error"],
};
const TRUST =
  "A plugin has the hub's rights. It can read your Home Assistant token, hear what is said and reach the network.";

export default async function (reload) {
  const [{ plugins }, installation] = await Promise.all([api.get("/plugins"), api.get("/installation")]);
  const folder = h("code", `${installation.data_dir}/plugins`);
  const how = installation.is_addon
    ? "The add-on cannot be given one. For that, run the hub as a container."
    : ["To add one, put its Python file in ", folder, ". Nothing runs until you turn it on."];
  const look = !installation.is_addon && button("Look again", reload, { icon: "refresh" });
  if (!plugins.length)
    return card({}, empty("plug", "No plugins", ["Plugins give the assistant new abilities. ", how], look));
  return [card({ title: "Plugins", about: how, actions: look }), plugins.map((one) => plugin(one, reload))];
}

function plugin(one, reload) {
  const title = format.words(one.name);
  const turn = (to) => api.post(path`/plugins/${one.name}/${to}`).then(reload);
  const start = () =>
    formDialog(
      { title: `Turn on ${title}?`, label: "Turn on", done: null, submit: () => turn("enable") },
      h("p", `${TRUST} Turn on only what you trust.`),
    );
  const switches = one.enabled
    ? [
        one.source && button("Restart", () => turn("enable"), { name: `Restart ${title}` }),
        button("Turn off", () => turn("disable"), { look: "outline", name: `Turn off ${title}` }),
      ]
    : button("Turn on", start, { look: "outline", name: `Turn on ${title}` });
  const named = (label, ids) =>
    ids.length > 0 && [label, ids.map((id) => format.words(id.split(".").at(-1))).join(", ")];
  return card(
    { title: [title, " ", badge(...STATES[one.status])], about: one.description, actions: switches },
    one.error && failure(one),
    facts(
      ["Source", one.source ? h("code", one.source) : "Its file is gone"],
      one.version && ["Version", one.version],
      named("Can do", one.actions),
      named(
        "Agents",
        one.agents.map((id) => id.slice(`plugin-${one.name}-`.length)),
      ),
      named(
        "Hears of",
        one.events.map((id) => id.replace(/\B(?=[A-Z])/g, " ").toLowerCase()),
      ),
    ),
  );
}

const failure = ({ status, error, error_at: at, failures }) =>
  notice(
    status === "failed" ? "error" : "warning",
    h("p", error),
    at && hint(`${format.when(at)} · ${format.count(failures, "failure")} so far`),
  );
