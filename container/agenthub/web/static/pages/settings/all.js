// Every setting that the hub has. One that names.js does not know is still shown, under its own key.

import {
  allSettings, api, badge, button, card, empty, fieldFor, fill, format, formDialog, h, href, list, params, row,
  searchBox, toast, toggle,
} from "../../kit.js";
import { GROUPS } from "./names.js";
import { settledBy } from "./settled.js";

const LONGEST_SHOWN = 32;

export default async function (reload) {
  const [settings, installation] = await Promise.all([allSettings(), api.get("/installation")]);
  const groups = grouped(settings);
  const cards = h("div.stack");
  const show = (search) => {
    params.set({ search });
    const words = search.toLowerCase().split(/\s+/);
    const found = [...groups].map(([title, all]) => {
      const fits = (one) =>
        words.every((word) => `${title} ${one.label} ${one.about} ${one.key}`.toLowerCase().includes(word));
      const rows = all.filter(fits).map((one) => line(one, installation, reload));
      return rows.length > 0 && card({ title }, list(rows));
    });
    fill(cards, found.some(Boolean) ? found : card({}, empty("search", "No setting fits", "Try another word.")));
  };
  show(params.get("search"));
  return [searchBox("Search the settings", params.get("search"), show), cards];
}

function grouped(settings) {
  const groups = new Map();
  const left = new Map(settings);
  const add = (title, key, own) => {
    const setting = left.get(key);
    left.delete(key);
    if (setting)
      groups.set(title, [...(groups.get(title) ?? []), { ...setting, about: `${setting.description}.`, ...own, own }]);
  };
  for (const [title, names] of Object.entries(GROUPS)) {
    for (const [key, own] of Object.entries(names)) add(title, key, typeof own === "string" ? { label: own } : own);
  }
  for (const [key, { category }] of left)
    add(format.words(category), key, { label: format.words(key.split(".").at(-1)) });
  return groups;
}

function line(setting, installation, reload) {
  const { key, label, about, page } = setting;
  const settled = key === "models.default" && settledBy(installation, "llm_model", "It");
  if (settled) return row({ title: label, about: [about, settled], end: shown(setting) });
  if (setting.value_type === "bool") {
    const save = async (on) => {
      await api.put("/settings", { [key]: on });
      setting.value = String(on);
      toast("Saved");
    };
    return row({ title: label, about, end: toggle(label, setting.value === "true", save) });
  }
  const way = page ? { href: href(`/dashboard/${page}`) } : { open: () => edit(setting).then(reload) };
  return row({
    title: label,
    about,
    end: [setting.value !== setting.default && badge("Changed", "info"), shown(setting)],
    ...way,
  });
}

function inWords({ value_type: type, choices, options }, value) {
  if (type === "string") return options?.[value]?.split(":")[0] ?? (choices.length ? format.words(value) : value || "None");
  const parsed = JSON.parse(value || "null");
  if (type !== "json") return parsed == null ? "None" : format.number(parsed, 3);
  return parsed.join(", ") || "None";
}

function shown(setting) {
  const count = setting.value_type === "json" && (setting.as || setting.page) && JSON.parse(setting.value).length;
  const text = count ? `${format.number(count)} chosen` : inWords(setting, setting.value);
  return h("span.setting-value", text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text);
}

function edit(setting) {
  const field = fieldFor(setting, setting.own);
  const submit = (values) => api.put("/settings", values);
  const restore = async () => {
    await submit({ [setting.key]: setting.default });
    field.closest("dialog").close();
    toast("Back at its default");
  };
  const isChanged = setting.value !== setting.default;
  const usual = isChanged && h("p.hint", `The default is: ${inWords(setting, setting.default)}`);
  const options = { title: "Change a setting", submit, actions: isChanged && button("Use the default", restore) };
  return formDialog(options, field, usual);
}
