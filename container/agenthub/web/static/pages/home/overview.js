import { api, every, h, load } from "../../kit.js";
import { budget } from "./budget.js";
import { examples } from "./examples.js";
import { advice, status } from "./status.js";
import { said, tick, timers } from "./today.js";
import { trends } from "./trends.js";

export default async function () {
  const isNew = !(await api.get("/traces", { per_page: 1 })).total;
  const [verdict, tips, turns, running, purse] = [status, advice, said, timers, budget].map(load);
  for (const one of [tips, purse]) one.classList.add("unhurried");
  const [charts, toTry] = [trends(), load(() => examples(isNew))];
  every(250, tick);
  every(5000, () => [turns, running].forEach((one) => one.reload()));
  every(30_000, () => [verdict, purse].forEach((one) => one.reload()));
  // A chart that is being read stays as it is.
  every(60_000, () => charts.matches(":hover, :focus-within") || charts.reload());
  const today = h("div.grid.today", turns, running);
  return isNew ? [verdict, toTry, tips, today, purse, charts] : [verdict, tips, today, purse, charts, toTry];
}
