// A model's checks of the cached commands.

import { api, button, card, empty, format, hint, href, link, list, load, pager, row, toast } from "../../kit.js";

const PER_PAGE = 5;
const FAILURES = {
  busy: "was busy",
  denied: "refused the key",
  slow: "was too slow",
  cut: "broke off",
  unreachable: "could not be reached",
  rejected: "refused the request",
  budget: "was not asked, as the budget was used up",
};

export function validation(refresh) {
  let page = 1;
  return load(async (reload) => {
    const routes = ["/cache/validate/history", "/health/extended", "/settings"];
    const [{ history }, { models }, { settings }] = await Promise.all(routes.map((one) => api.get(one)));
    const judge = settings.cache.find((one) => one.key === "cache.validator.model").value || models.default;
    const check = async () => {
      const done = await api.post("/cache/validate");
      await Promise.all([reload((page = 1)), refresh()]);
      toast(done.checked ? verdict(done) : "There is nothing new to check", done.failure ? "error" : "");
    };
    const canCheck = judge && models.status !== "disabled";
    const actions = [
      link("Cache settings", href("/dashboard/settings/all", { search: "cache" })),
      canCheck && button("Check now", check, { look: "outline", icon: "check" }),
    ];
    const shown = history.slice((page - 1) * PER_PAGE, page * PER_PAGE);
    return card(
      {
        title: "Checks",
        about: "A model reads the cached commands, and removes those that do not fit their sentence.",
        actions,
      },
      !canCheck && hint("Checks need a model, and none is in use."),
      list(shown.map(line), canCheck && empty("check", "No checks yet")),
      pager({ page, per_page: PER_PAGE, total: history.length }, (to) => reload((page = to))),
    );
  });
}

const verdict = ({ checked, kept, removed, failure }) =>
  failure
    ? `Not checked: the model ${FAILURES[failure] ?? "failed"}`
    : `Checked ${format.number(checked)}: kept ${format.number(kept)}, removed ${format.number(removed.length)}`;

const line = (one) =>
  row({
    icon: one.failure ? "alert" : "check",
    tone: one.failure ? "error" : one.removed.length ? "warning" : "success",
    title: verdict(one),
    about: [format.when(one.at), ...one.removed.map((text) => `“${text}”`)].join(" · "),
  });
