// What is left of today's budget for models.

import { api, card, format, h, hint, href, link, notice } from "../../kit.js";

/** Today's spend against the limit, and the models that it does not see. */
export function gauge({ daily_usd: limit, spent_usd: spent, is_spent: isSpent, renews_at: renews, unpriced }) {
  const left = isSpent ? "Used up" : limit !== null && `${format.money(limit - spent)} left`;
  const figure = limit === null ? `${format.money(spent)} today` : `${format.money(spent)} of ${format.money(limit)}`;
  const bar = h(`div.budget-bar${isSpent ? ".spent" : ""}`, h("span"));
  bar.firstChild.style.width = `${isSpent ? 100 : (100 * spent) / limit}%`;
  return [
    h("div.stack.tight", h("p.budget-figure", figure), left && [bar, hint(`${left}. It starts afresh at ${format.time(renews)}.`)]),
    unpriced.length > 0 && notice("warning", `Not counted, for want of a price: ${unpriced.join(", ")}`),
  ];
}

export async function budget() {
  const today = await api.get("/budget");
  const actions = link("Change", href("/dashboard/settings/budget"));
  return today.daily_usd !== null && card({ title: "Today's budget for models", actions }, gauge(today));
}

export async function budgetSpent() {
  const about = "No paid model is asked until midnight. Everyday commands still work.";
  const { is_spent: isSpent } = await api.get("/budget");
  return isSpent && { tone: "warning", picture: "gauge", title: "Today's budget is used up", about, fix: "Raise it", to: "settings/budget" };
}
