import {
  api, badge, button, card, confirmed, empty, format, h, iconButton, list, load, pager, params, path, row, searchBox,
  selectField,
} from "../../kit.js";
import { TIERS } from "../../kit/turns.js";
import { transfer } from "./cache_files.js";
import { validation } from "./cache_checks.js";

const PER_PAGE = 20;
const ABOUT = {
  action: "What a model did for a sentence, so that the next time needs no model.",
  routing: "Which agent took a sentence, so that it is asked straight away.",
};

export default async function () {
  const refresh = () => Promise.all([sizes.reload(), browser.reload()]);
  const sizes = load(async () => {
    const stats = await api.get("/cache/stats");
    return h(
      "div.grid",
      Object.keys(TIERS).map((tier) => size(tier, stats[tier], refresh)),
    );
  });
  const browser = sentences(refresh);
  return [sizes, browser, validation(refresh), transfer(refresh)];
}

function size(tier, { enabled, count, max_entries: most, hits, stale }, refresh) {
  const flush = async () => {
    const text = `${format.count(count, "sentence")} will be forgotten, and learned again as people speak.`;
    const asked = { title: `Empty “${TIERS[tier]}”?`, text, label: "Empty", done: "Emptied" };
    if (await confirmed(asked, () => api.post("/cache/flush", { tier }))) await refresh();
  };
  const about = [
    `of ${format.number(most)}`,
    `used ${format.count(hits, "time")}`,
    stale && `${format.number(stale)} out of date`,
  ];
  return card(
    { title: [TIERS[tier], " ", !enabled && badge("Off")], about: ABOUT[tier] },
    h(
      "div.cache-size",
      h("p", h("span.large", format.number(count)), " ", h("span.hint", format.joined(...about))),
      count > 0 && button("Empty", flush, { icon: "trash", name: `Empty ${TIERS[tier]}` }),
    ),
  );
}

function sentences(refresh) {
  let page = 1;
  const tierOf = () => (params.get("tier") === "routing" ? "routing" : "action");
  const entries = load(async (reload) => {
    const [tier, search] = [tierOf(), params.get("search")];
    const found = await api.get("/cache/entries", { tier, search, page, per_page: PER_PAGE });
    if (!found.entries.length && page > 1) return reload((page -= 1));
    const none = search
      ? empty("search", "No sentence fits")
      : empty("bolt", "Nothing here yet", "Only what a model worked out is kept. Everyday commands need no cache.");
    return [
      list(
        found.entries.map((one) => entry(tier, one, refresh)),
        none,
      ),
      pager(found, (to) => reload((page = to))),
    ];
  });
  const filter = (name) => (value) => {
    params.set({ [name]: value });
    entries.reload((page = 1));
  };
  const tools = h(
    "div.toolbar",
    searchBox("Search the sentences", params.get("search"), filter("search")),
    selectField({ label: "Cache", options: TIERS, value: tierOf(), onchange: filter("tier") }),
  );
  return Object.assign(card({ title: "Sentences" }, tools, entries), { reload: entries.reload });
}

function entry(tier, one, refresh) {
  const forget = async () => {
    const asked = {
      title: "Forget this sentence?",
      text: `“${one.query_text}” is worked out anew the next time, in every room.`,
      label: "Forget",
    };
    if (await confirmed(asked, () => api.delete(path`/cache/entries/${one.id}`, undefined, { tier }))) await refresh();
  };
  const room = one.any_room ? "Any room" : format.words(one.origin_area_id ?? "no room");
  const use = [room, `used ${format.count(one.hit_count, "time")}`, format.when(one.last_accessed)].join(" · ");
  return row({
    title: one.query_text,
    about: [h("p", (one.plan.length ? one.plan.map(deed) : one.agents.map(format.words)).join("; ")), h("p", use)],
    end: [
      one.stale ? badge("Out of date", "warning") : one.validated_at && badge("Checked", "success"),
      iconButton("trash", `Forget ${one.query_text}`, forget),
    ],
  });
}

/** Put a step into words, such as "Desk Lamp → brightness 40". */
function deed({ action, target, args = {} }) {
  const known = target?.entity_ids?.map((id) => format.words(id.split(".")[1])).join(", ");
  const where = target?.place ? `in ${target.place}` : target?.scope === "here" && "in the speaker's room";
  const whom = [known || target?.name || (target?.kind && format.words(target.kind)), where].filter(Boolean).join(" ");
  const values = Object.entries(args).filter(([, value]) => value != null);
  const how = values
    .map(([name, value]) => (name === "state" ? value : `${name.replaceAll("_", " ")} ${value}`))
    .join(", ");
  return `${whom || format.words(action.split(".")[0])} → ${how || action.split(".").at(-1)}`;
}
