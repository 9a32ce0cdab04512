// A text area for code, with line numbers. Tab moves on as in any form, so that a keyboard is never trapped.

import { fill, h, labelled } from "../../kit.js";

export function codeField(spec) {
  const area = h("textarea", { wrap: "off", required: true, spellcheck: "false", autocapitalize: "off", autocomplete: "off" });
  const gutter = h("div.gutter", { "aria-hidden": true });
  const blame = (line) => {
    const lines = area.value.split("\n");
    fill(gutter, lines.map((_, at) => h(`div.${at + 1 === line ? "blamed" : ""}`, String(at + 1))));
    area.rows = Math.max(lines.length + 1, 12);
  };
  // Unlike setting the value, this can be undone with the usual keys.
  const type = (text) => {
    area.focus();
    document.execCommand("insertText", false, text);
  };
  const before = () => area.value.slice(0, area.selectionStart).split("\n").at(-1);
  area.value = spec.value;
  area.setSelectionRange(area.value.length, area.value.length);
  area.addEventListener("input", () => {
    blame();
    area.removeAttribute("aria-invalid");
    area.closest(".field").querySelector("[data-fault]")?.remove();
  });
  area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    type(`\n${/^ */.exec(before())[0]}${/[{[(]$/.test(before()) ? "  " : ""}`);
  });
  blame();
  /** Put a statement on a line of its own, and select `part` of it, to be typed over. */
  const addLine = (statement, part) => {
    const text = `${before().trim() ? "\n" : ""}${statement}\n`;
    const at = area.selectionStart + text.indexOf(part);
    type(text);
    if (text.includes(part)) area.setSelectionRange(at, at + part.length);
  };
  return Object.assign(labelled(spec, area, () => area.value, h("div.code", gutter, area)), { blame, type, addLine });
}
