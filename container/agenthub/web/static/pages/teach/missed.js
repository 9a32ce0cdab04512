import {
  api, badge, button, card, confirmed, empty, fill, format, h, hint, href, icon, iconButton, link, list, listing,
  nameDialog, notice, path, placed, roomDialog, setExposed, toast,
} from "../../kit.js";

const REASONS = {
  not_understood: ["Not understood", "alert", "warning"],
  no_target: ["Nothing matched", "search", "warning"],
  corrected: ["Corrected", "edit", "info"],
  undone: ["Undone", "undo", "info"],
  rated_down: ["Rated down", "alert", "info"],
};
const look = (reason) => REASONS[reason] ?? [format.words(reason), "alert", "info"];

export default function () {
  const misses = listing("/misses", ["search", "reason"], ({ items }, reload) =>
    list(
      items.map((miss) => entry(miss, reload)),
      empty("check", "Nothing was missed", "Sentences that the hub gets wrong gather here, each with a fix.", link("Run the home check-up", href("/dashboard/teach/checkup"))),
    ),
  );
  const reasons = { "": "Anything", ...Object.fromEntries(Object.entries(REASONS).map(([key, [label]]) => [key, label])) };
  return card(
    { title: "Missed sentences", about: "The commonest come first, and each leaves once it works. A retry switches nothing." },
    h("div.toolbar", misses.search("Search sentences"), misses.filter("reason", "What went wrong", reasons)),
    misses,
  );
}

function entry(miss, reload) {
  const [reason, picture, tone] = look(miss.reason);
  const result = h("div.stack", { tabindex: -1, role: "status" });
  const retry = async (changed) => {
    const { text, language, user_id, device_id, area_id } = miss;
    const run = await api.post("/chat/dry-run", { text, language, user_id, device_id, area_id });
    fill(result, verdict(run, changed || tone === "warning"));
  };
  const fixed = (work) => async () => {
    if (!(await work())) return;
    await retry(true);
    offer.remove();
    result.focus();
  };
  const dismiss = async () => {
    await api.delete(path`/misses/${miss.id}`);
    toast("Dismissed, until it goes wrong again");
    await reload();
  };
  const offer = miss.fix && h("div.offer", FIXES[miss.fix.kind](miss, fixed));
  const where = miss.room ?? miss.device_name;
  const facts = format.joined(miss.count > 1 && `${format.number(miss.count)} times`, format.when(miss.last_at), where);
  return h(
    "li.item.miss",
    h(`span.avatar.${tone}`, icon(picture)),
    h("div.item-text", h("h3", { lang: miss.language }, `“${miss.text}”`), h("div.hint", badge(reason, tone), " ", facts)),
    h("div.miss-body.stack.tight", miss.speech && hint("The hub said: ", h("span", { lang: miss.language }, miss.speech)), offer, result),
    h(
      "div.tools",
      button("Retry", () => retry(false), { icon: "refresh", name: `Retry “${miss.text}”` }),
      iconButton("close", `Dismiss “${miss.text}”`, dismiss),
    ),
  );
}

const FIXES = {
  name({ fix: { name, options }, language }, fixed) {
    const teach = (thing) => {
      const send = () => api.post("/learned-names", { name, entity_id: thing.entity_id, language });
      const text = `Saying “${name}” would then be enough to open, unlock or disarm it.`;
      return thing.risky ? confirmed({ title: `Call ${thing.name} “${name}”?`, text, label: "Teach" }, send) : send();
    };
    return [
      h("p", "Teach ", h("b", `“${name}”`), " as a name for"),
      h(
        "div.tools",
        options.map((thing) => button(placed(thing), fixed(() => teach(thing)), { look: "outline" })),
        button(options.length ? "Another device" : "Choose a device", fixed(() => nameDialog({ name, language })), { look: options.length ? "quiet" : "outline" }),
      ),
    ];
  },
  expose: ({ fix: { options } }, fixed) => [
    h("p", "Home Assistant has it, but does not expose it to Assist."),
    h("div.tools", options.map((thing) => button(`Expose ${placed(thing)}`, fixed(() => setExposed(thing, true)), { look: "outline" }))),
  ],
  room({ device_id, device_name }, fixed) {
    const name = device_name ?? "this satellite";
    return [
      h("p", "The hub does not know which room ", h("b", name), " is in."),
      h("div.tools", button("Choose its room", fixed(() => roomDialog(name, path`/satellites/${device_id}`)), { look: "outline" })),
    ];
  },
};

/** A sentence that was taken back has always run, so running is no news until something has changed. */
function verdict({ outcome, speech, steps, asks_first }, isNews) {
  if (outcome === null) return notice("info", h("b", "A model would decide."), " A retry does not ask it.");
  if (asks_first) return notice("info", h("b", "It would ask first:"), ` “${speech}”`);
  if (!["done", "answered"].includes(outcome)) return notice("warning", h("b", "It still does not work."), speech && ` “${speech}”`);
  const deeds = steps.map(({ todo, targets, has_effects }) =>
    has_effects ? (todo ?? "do it") : `answer${targets.length ? ` from ${targets.map((one) => one.name).join(", ")}` : ""}`,
  );
  return notice(isNews ? "success" : "info", isNews && h("b", "It works now. "), `It would ${deeds.join(", then ") || "answer"}.`);
}
