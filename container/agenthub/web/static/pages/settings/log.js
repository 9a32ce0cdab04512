import {
  api, badge, button, card, empty, format, formDialog, h, iconButton, list, load, pager, params, report, row, save,
  searchBox, selectField, textField, toast,
} from "../../kit.js";

const PER_PAGE = 25;
const MOST_AT_ONCE = 1000;
const LEVELS = {
  DEBUG: "Every detail",
  INFO: "Normal",
  WARNING: "Warnings and errors",
  ERROR: "Errors",
  CRITICAL: "Critical errors",
};
const TONES = { WARNING: "warning", ERROR: "error", CRITICAL: "error" };
const SHOWN = { "": "Everything", INFO: "No details", WARNING: "Warnings and errors", ERROR: "Errors" };
const SINCE = { "": "Since the start", 10: "Last 10 minutes", 60: "Last hour", 1440: "Last 24 hours" };

export default async function () {
  let page = 1;
  const entries = load(async () => {
    const found = await api.get("/logs", { ...filters(), limit: PER_PAGE, offset: (page - 1) * PER_PAGE });
    const go = (to) => entries.reload((page = to));
    const none = empty("file", "Nothing in the log fits", "It holds the latest 2,000 entries since the hub started.");
    return [list(found.entries.map(entry), none), pager({ page, per_page: PER_PAGE, total: found.total }, go)];
  });
  const filter = (name) => (value) => {
    params.set({ [name]: value });
    entries.reload((page = 1));
  };
  const menu = (name, label, options) => {
    // Keys that are numbers come first in an object.
    const ordered = Object.keys(options)
      .sort((a, b) => (b === "") - (a === ""))
      .map((value) => ({ value, label: options[value] }));
    return selectField({ label, options: ordered, value: params.get(name), onchange: filter(name) });
  };
  const actions = [
    button("Download", download, { icon: "download" }),
    iconButton("refresh", "Show new entries", entries.reload),
  ];
  const search = searchBox("Search the log", params.get("search"), filter("search"));
  const source = textField({
    label: "From",
    placeholder: "Any part",
    value: params.get("logger"),
    onchange: filter("logger"),
  });
  return [
    card(
      { title: "Log", actions },
      h("div.toolbar", search, menu("level", "Show", SHOWN), menu("minutes", "When", SINCE), source),
      entries,
    ),
    load(levels),
  ];
}

function filters() {
  const minutes = Number(params.get("minutes"));
  const since = minutes > 0 && minutes in SINCE ? new Date(Date.now() - minutes * 60_000).toISOString() : null;
  return { search: params.get("search"), level: params.get("level"), logger: params.get("logger"), since };
}

function entry({ timestamp: at, level, name, message }) {
  const [first, ...rest] = message.split("\n");
  return h(
    "li.log-entry",
    h(
      "p.hint",
      badge(format.words(level.toLowerCase()), TONES[level]),
      ` ${format.day(at)}, ${format.exactTime(at)} · ${name}`,
    ),
    h("p", first),
    rest.length > 0 && h("details", h("summary", "Details"), h("pre", rest.join("\n"))),
  );
}

async function download() {
  const all = [];
  for (let total = 1; all.length < total;) {
    const found = await api.get("/logs", { ...filters(), limit: MOST_AT_ONCE, offset: all.length });
    all.push(...found.entries);
    total = found.total;
  }
  const lines = all.reverse().map((one) => `${one.timestamp} ${one.level} ${one.name}: ${one.message}\n`);
  save("agenthub.log", new Blob(lines, { type: "text/plain" }));
}

async function levels(reload) {
  const { root_level: usual, loggers } = await api.get("/logs/levels");
  const set = (body) => api.post("/logs/levels", body);
  const menu = (name, label, value) =>
    selectField({
      label,
      value,
      options: LEVELS,
      onchange: (level) =>
        set({ logger_name: name, level })
          .then(() => toast("Saved"), report)
          .then(reload),
    });
  const add = async () => {
    const { entries } = await api.get("/logs", { limit: MOST_AT_ONCE });
    const names = h(
      "datalist",
      { id: "parts" },
      [...new Set(entries.map((one) => one.name))].sort().map((value) => h("option", { value })),
    );
    const part = textField({
      name: "logger_name",
      label: "Part",
      required: true,
      list: "parts",
      about: "As the log names it, such as agenthub.home.",
    });
    const level = selectField({ name: "level", label: "Level", options: LEVELS });
    if (await formDialog({ title: "Set one part's level", submit: set }, part, names, level)) await reload();
  };
  const own = Object.entries(loggers).filter(([name]) => /^(agenthub|app)\./.test(name));
  const libraries = Object.entries(loggers).filter(([name]) => !/^(root$|agenthub\.|app\.)/.test(name));
  const fixed = libraries.map(([name, level]) => row({ title: name, end: badge(LEVELS[level] ?? "Silent") }));
  return card(
    {
      title: "How much is logged",
      about: "A change lasts until the hub restarts.",
      actions: button("Set one part's level", add, { icon: "plus" }),
    },
    h(
      "div.columns",
      menu("root", "The whole hub", usual),
      own.map(([name, level]) => menu(name, name, level)),
    ),
    fixed.length > 0 && h("details", h("summary", "Libraries"), h("div.stack", list(fixed))),
  );
}
