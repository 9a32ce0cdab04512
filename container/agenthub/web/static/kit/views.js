// The pieces that pages are laid out with. A tone is "success", "warning", "error" or "info".

import { debounced, every, fill, h, icon } from "./dom.js";
import { number } from "./format.js";

export const hint = (...text) => h("p.hint", text);
export const badge = (text, tone = "") => h(`span.badge.${tone}`, text);
export const notice = (tone, ...content) => h(`div.alert.${tone}`, { role: tone === "error" ? "alert" : null }, content);
export const link = (label, href, look = "quiet") => h(`a.button.${look}`, { href }, label);

export function card({ title, about, actions }, ...content) {
  const head = h("header.card-head", h("div", h("h2", title), about && hint(about)), h("div.tools", actions));
  return h("section.card", title && head, content);
}

export const empty = (picture, title, text, ...actions) =>
  h("div.empty", icon(picture), h("p.empty-title", title), text && hint(text), actions);

/** One line of a `list`. With `href` or `open`, all of it can be clicked. */
export function row({ icon: picture, tone = "", title, about, href, open, end }) {
  const name = href ? h("a", { href }, title) : open ? h("button.plain", { type: "button", onclick: open }, title) : title;
  return h(
    "li.item",
    picture && h(`span.avatar.${tone}`, icon(picture)),
    h("div.item-text", h("div.item-title", name), about && h("div.hint", about)),
    end && h("div.tools", end),
  );
}

export const list = (rows, ifEmpty) => (rows.length ? h("ul.list", rows) : ifEmpty);

/** Pairs of a label and a value. A pair that is false is left out. */
export const facts = (...pairs) => h("dl.facts", pairs.filter(Boolean).map(([label, value]) => [h("dt", label), h("dd", value)]));

/** `columns` maps each heading to a function that gives its cell. On a phone the table scrolls sideways. */
export function table(label, columns, items) {
  const cells = Object.entries(columns);
  const head = h("thead", h("tr", cells.map(([heading]) => h("th", { scope: "col" }, heading))));
  const body = h("tbody", items.map((item) => h("tr", cells.map(([, cell]) => h("td", cell(item))))));
  return h("div.scrolls", { role: "region", "aria-label": label, tabindex: 0 }, h("table", head, body));
}

/**
 * Show what `render` gives, with a placeholder until then and a retry if it fails. It is handed the reload.
 * The element's `drawn` resolves after the first time.
 */
export function load(render) {
  const element = h("div.stack", h("div.skeleton", { role: "status", "aria-label": "Loading" }));
  let latest = 0;
  element.reload = async () => {
    const run = ++latest;
    element.setAttribute("aria-busy", true);
    const content = await Promise.resolve(element.reload).then(render).catch((error) => failure(error, element.reload));
    if (run !== latest) return;
    keepingFocus(element, () => fill(element, content));
    element.removeAttribute("aria-busy");
  };
  element.drawn = element.reload();
  return element;
}

/** A `load` that asks `read` again every `ms`, and is drawn anew only when its `mark` has changed. */
export function watch({ read, ms = 4000, mark = JSON.stringify }, render) {
  let shown;
  const view = load(async (reload) => {
    shown = undefined;
    const state = await read();
    shown = mark(state);
    return render(state, reload);
  });
  every(ms, async () => {
    // Never under a dialog, which hands the focus back to its button.
    if (document.querySelector("dialog[open]")) return;
    if ((await read().then(mark, () => null)) !== shown) await view.reload();
  });
  return view;
}

function failure(error, retry) {
  if (error.status === undefined) console.error(error);
  return h("div.failure", { role: "alert" }, empty("alert", "This could not be loaded", error.message, button("Try again", retry)));
}

/** Someone on a keyboard stays where they were when the content is replaced. */
function keepingFocus(element, change) {
  const controls = () => [...element.querySelectorAll("a, button, input, select, textarea, summary, [tabindex]")];
  const at = controls().indexOf(document.activeElement);
  change();
  if (at >= 0) (controls()[at] ?? controls().at(-1))?.focus({ preventScroll: true });
}

/** It shows progress while `work` runs, and tells of a failure. A look is "primary", "quiet", "outline" or "danger". */
export function button(label, work, { look = "quiet", icon: picture, name } = {}) {
  const element = h(`button.${look}`, { type: "button", "aria-label": name }, picture && icon(picture), label);
  element.addEventListener("click", () => busy(element, work).catch(report));
  return element;
}

/** `name` is read out and shown on hover, so it says what it acts on: "Delete the pasta timer". */
export function iconButton(picture, name, work) {
  return Object.assign(button(null, work, { look: "quiet.round", icon: picture, name }), { title: name });
}

/** A switch that saves at once, and goes back if that fails. */
export function toggle(name, on, save) {
  const input = h("input.switch", { type: "checkbox", role: "switch", "aria-label": name, checked: on });
  input.addEventListener("change", async () => {
    const wanted = input.checked;
    const saved = await Promise.resolve(wanted).then(save).catch(report);
    if (saved === false) input.checked = !wanted;
  });
  return input;
}

/** A disabled button would lose the focus, so a second press is ignored instead. */
export async function busy(element, work) {
  if (element.classList.contains("busy")) return;
  element.classList.add("busy");
  try {
    await work();
  } finally {
    element.classList.remove("busy");
  }
}

export function report(error) {
  if (error.status === undefined) console.error(error);
  toast(error.message, "error");
  return false;
}

export function toast(text, tone = "") {
  const shelf = document.getElementById("toasts");
  const element = h(`p.toast.${tone}`, text);
  fill(shelf, element);
  // Shown anew, it lies above any dialog.
  shelf.togglePopover(false);
  shelf.togglePopover(true);
  setTimeout(() => element.remove(), tone === "error" ? 10_000 : 4000);
}

export function searchBox(label, value, search) {
  const input = h("input", { type: "search", "aria-label": label, placeholder: label, value });
  input.addEventListener("input", debounced(() => search(input.value.trim())));
  return h("div.search", icon("search"), input);
}

export function pager({ page, per_page: size, total }, go) {
  if (total <= size && page === 1) return null;
  const step = (picture, name, to, disabled) => Object.assign(iconButton(picture, name, () => go(to)), { disabled });
  return h(
    "div.pager",
    hint(`${number(Math.min((page - 1) * size + 1, total))}–${number(Math.min(page * size, total))} of ${number(total)}`),
    step("left", "Previous page", page - 1, page === 1),
    step("right", "Next page", page + 1, page * size >= total),
  );
}
