// The household's daily budget, and prices for models that have none.

import { api, button, card, columns, confirmed, empty, form, formDialog, format, iconButton } from "../../kit.js";
import { list, numberField, row, textField } from "../../kit.js";
import { gauge } from "../home/budget.js";

export default async function (reload) {
  const today = await api.get("/budget");
  const about = "In US dollars. With none, there is no limit.";
  const limit = numberField({ name: "daily_usd", label: "Most to spend in a day", about, min: 0, value: today.daily_usd });
  const each = numberField({
    name: "conversation_usd",
    label: "Most for each new chat or task",
    about: "One that reaches this pauses until an administrator raises it.",
    min: 0,
    value: today.conversation_usd,
  });
  const submit = (values) => api.put("/budget", values).then(reload);
  return [
    card(
      { title: "Daily budget", about: "Once models have cost this much, they rest until midnight. Everyday commands keep working." },
      gauge(today),
      form({ submit }, columns(limit, each)),
    ),
    prices(today, reload),
  ];
}

function prices({ prices: known, unpriced }, reload) {
  const save = async (change) => {
    // Read anew, so that a price set elsewhere meanwhile stays.
    const all = { ...(await api.get("/budget")).prices, ...change };
    await api.put("/budget", { prices: Object.fromEntries(Object.entries(all).filter(([, price]) => price)) });
    await reload();
  };
  const edit = (model) =>
    formDialog(
      { title: "A model's price", submit: ({ model: name, ...price }) => save({ [name]: price }) },
      textField({ name: "model", label: "Model", about: "As provider/model.", value: model, required: true, readonly: Boolean(model) }),
      columns(
        numberField({ name: "input", label: "Input", about: "Dollars for a million tokens.", value: known[model]?.input, min: 0, required: true }),
        numberField({ name: "output", label: "Output", about: "Dollars for a million tokens.", value: known[model]?.output, min: 0, required: true }),
      ),
    );
  const remove = (model) =>
    confirmed({ title: "Remove this price?", text: `${model} goes back to its list price, if it has one.`, label: "Remove" }, () => save({ [model]: null }));
  const priced = Object.entries(known).map(([model, { input, output }]) =>
    row({
      title: model,
      about: input || output ? `${format.money(input)} in, ${format.money(output)} out, for a million tokens` : "Free, so it goes on when the budget is used up",
      end: [iconButton("edit", `Change the price of ${model}`, () => edit(model)), iconButton("trash", `Remove the price of ${model}`, () => remove(model))],
    }),
  );
  const missing = unpriced.map((model) =>
    row({ title: model, about: "Its price is not known", end: button("Set a price", () => edit(model), { look: "outline" }) }),
  );
  return card(
    {
      title: "Your own prices",
      about: "For a model with no list price, or one that you pay otherwise for. Give a model on your own machine 0.",
      actions: button("Add a price", () => edit(), { icon: "plus" }),
    },
    list([...missing, ...priced], empty("tag", "List prices apply", "The hub knows those of most hosted models.")),
  );
}
