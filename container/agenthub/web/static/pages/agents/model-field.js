import { h, newId, textField } from "../../kit.js";

/** A model's name, with those that are `known` as suggestions. */
export function modelField({ known, ...spec }) {
  const names = h(
    "datalist",
    { id: newId() },
    [...new Set(known)].filter(Boolean).map((value) => h("option", { value })),
  );
  const about = "The provider, a slash and the model, such as ollama/qwen3:8b.";
  const field = textField({ about, spellcheck: "false", autocapitalize: "none", ...spec, list: names.id });
  field.append(names);
  return field;
}
