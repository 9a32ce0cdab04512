// What the keys and the backup share.

import { button, dialog, fault, h, hint, secretField, textField, toast } from "../../kit.js";

/** A new secret, typed twice. `checkTwice` compares them. */
export const twice = (spec) => [
  secretField({ required: true, ...spec }),
  secretField({ name: "again", label: `${spec.label} again`, required: true }),
];

export function checkTwice({ again, ...values }, name) {
  if (again !== values[name]) throw fault("again", "The two differ.");
  return values;
}

export const presentPassword = (spec) =>
  secretField({ name: "current_password", required: true, autocomplete: "current-password", ...spec });

export function reveal({ title, label, about }, value) {
  const field = textField({ label, value, readonly: true, class: "key" });
  const copy = () => {
    field.querySelector("input").select();
    // navigator.clipboard does not exist on plain HTTP.
    if (document.execCommand("copy")) toast("Copied");
  };
  return dialog({ title }, (close) => [
    field,
    hint(about),
    h(
      "div.actions",
      button("Copy", copy, { look: "outline" }),
      button("Done", () => close(), { look: "primary" }),
    ),
  ]);
}
