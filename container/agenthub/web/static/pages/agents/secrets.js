import { onlyIf, pairsField, switchField } from "../../kit.js";

/** Headers or variables. The hub gives only the names of stored ones, so they are kept or replaced as a whole. */
export function secretsField({ stored = [], about, ...spec }) {
  const field = pairsField({ ...spec, about: `${about} Values are stored encrypted, and never shown again.` });
  if (!stored.length) return field;
  const typed = field.read;
  field.read = () => typed() ?? {};
  const replace = switchField({
    label: `Replace or remove the ${spec.label.toLowerCase()}`,
    about: `Stored: ${stored.join(", ")}.`,
  });
  return [replace, onlyIf(replace, Boolean, field)];
}
