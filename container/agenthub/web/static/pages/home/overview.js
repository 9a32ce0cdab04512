import { api, every, h, load } from "../../kit.js";
import { budget } from "./budget.js";
import { examples } from "./examples.js";
import { advice, status } from "./status.js";
import { said, tick, timers } from "./today.js";
import { trends } from "./trends.js";

export default async function () {
  const spoken = api.get("/traces", { per_page: 1 });
  const [verdict, turns, running, purse] = [status, said, timers, budget].map(load);
  const charts = trends();
  const isNew = !(await spoken).total;
  // These two make the hub parse sentences and go through the whole home, which would hold up the rest.
  const rest = Promise.all([verdict, turns, running, charts].map((one) => one.drawn));
  const toTry = load(() => rest.then(() => examples(isNew)));
  const tips = load(() => toTry.drawn.then(advice));
  for (const one of [tips, purse, toTry]) one.classList.add("unhurried");
  every(250, tick);
  every(5000, () => Promise.all([turns.reload(), running.reload()]));
  every(30_000, () => Promise.all([verdict.reload(), purse.reload()]));
  // A chart that is being read stays as it is.
  every(60_000, () => charts.matches(":hover, :focus-within") || charts.reload());
  const today = h("div.grid.today", turns, running);
  return isNew ? [verdict, toTry, tips, today, purse, charts] : [verdict, tips, today, purse, charts, toTry];
}
