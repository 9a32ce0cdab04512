// What a conversation may spend on models.

import { button, format, formDialog, h, hint, notice, numberField, selectField } from "../../kit.js";

const ON_REACH = { pause: "Pause, so that it can go on after a raise", stop: "End the answer" };

/** Resolves to true once it has been saved. */
export function editBudget(record, client, route, label = "Save") {
  const submit = ({ maxCostUsd, onReach }) => client.patch(route, { budget: maxCostUsd === null ? null : { maxCostUsd, onReach } });
  return formDialog(
    { title: "This chat’s budget", label, submit },
    hint(`So far, it has spent ${format.money(record.spentUsd)} on models.`),
    numberField({ name: "maxCostUsd", label: "Limit in US dollars", about: "Leave it empty for none.", value: record.budget?.maxCostUsd, min: 0 }),
    selectField({ name: "onReach", label: "When it is reached", options: ON_REACH, value: record.budget?.onReach ?? "pause" }),
  );
}

export function budgetNotice(conversation) {
  const { record, client, route } = conversation;
  const carryOn = () => conversation.begin("/continue");
  if (!record.budget || record.spentUsd < record.budget.maxCostUsd) {
    return notice("info", h("p", "The budget stopped this answer, and has room again."), button("Continue", carryOn, { look: "outline" }));
  }
  const label = record.continuable ? "Raise and continue" : "Raise the budget";
  const raise = async () => {
    if (!(await editBudget(record, client, route, label))) return;
    await (record.continuable ? carryOn() : conversation.refresh());
  };
  const text = `This chat has spent ${format.money(record.spentUsd)}, and its budget is ${format.money(record.budget.maxCostUsd)}.`;
  return notice("warning", h("p", text), button(label, raise, { look: "outline" }));
}
