// Forms and dialogs. A refused form keeps what was typed, and shows the cause at the field that it concerns.

import { h, newId } from "./dom.js";
import { busy, button, iconButton, notice, toast } from "./views.js";

/** `submit` gets the values by name. `actions` stand beside the button, and `done` is said afterwards. */
export function form({ submit, label = "Save", done = "Saved", look = "primary", actions }, ...content) {
  const send = h(`button.${look}`, label);
  const element = h("form.stack", content, h("div.actions", actions, send));
  const fields = () => [...element.querySelectorAll("[data-field]")].filter((one) => !one.closest("[hidden]"));
  element.values = () => Object.fromEntries(fields().map((one) => [one.dataset.field, one.read()]));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    busy(send, async () => {
      clearFaults(element);
      await submit(element.values());
      if (done) toast(done);
    }).catch((error) => showFault(element, fields(), error));
  });
  // The browser cannot point at a control that is folded away.
  element.addEventListener("invalid", ({ target }) => target.closest("details")?.toggleAttribute("open", true), true);
  return element;
}

/** Throw this from `submit` for a fault that the page finds by itself. */
export const fault = (field, reason) => Object.assign(new Error(reason), { field, reason, status: 422 });

export const folded = (title, ...content) => h("details", h("summary", title), h("div.stack", content));
export const columns = (...content) => h("div.columns", content);

/** Part of a form that is there only while `test` holds for another field's value. */
export function onlyIf(field, test, ...content) {
  const part = h("fieldset.stack", content);
  const follow = () => (part.hidden = part.disabled = !test(field.read()));
  field.addEventListener("change", follow);
  follow();
  return part;
}

/** Give those of a form's values that differ from earlier ones. */
export const changes = (before, after) =>
  Object.fromEntries(Object.entries(after).filter(([key, one]) => JSON.stringify(one) !== JSON.stringify(before[key])));

function clearFaults(element) {
  for (const old of element.querySelectorAll("[data-fault]")) old.remove();
  for (const control of element.querySelectorAll("[aria-invalid]")) control.removeAttribute("aria-invalid");
}

function showFault(element, fields, error) {
  if (error.status === undefined) console.error(error);
  const field = fields.find(({ dataset }) => `.${error.field}.`.includes(`.${dataset.field}.`));
  const message = field ? h("p.fault", { role: "alert", id: newId() }, error.reason) : notice("error", error.message);
  message.dataset.fault = "";
  if (field) {
    const control = field.querySelector("input, select, textarea, button");
    field.append(message);
    field.closest("details")?.toggleAttribute("open", true);
    control.setAttribute("aria-invalid", true);
    control.setAttribute("aria-errormessage", message.id);
    control.focus();
  } else element.lastChild.before(message);
  message.scrollIntoView({ block: "nearest" });
}

/** Open a dialog, and resolve when it closes. `render` is handed a function that closes it with a result. */
export function dialog({ title, wide = false }, render) {
  return new Promise((resolve) => {
    const heading = h("h2", { id: newId() }, title);
    const element = h(`dialog.${wide ? "wide" : ""}`, { "aria-labelledby": heading.id });
    const close = (result) => {
      resolve(result);
      element.close();
    };
    const body = h("div.dialog-body.stack", render(close));
    element.append(h("div.dialog-head", heading, iconButton("close", "Close", () => close())), body);
    element.addEventListener("close", () => {
      resolve();
      element.remove();
    });
    document.body.append(element);
    element.showModal();
    // A long text is read from its top, though the first button is below it.
    body.querySelector("input, select, textarea, button")?.focus({ preventScroll: true });
  });
}

/** A form in a dialog. It resolves to true once it has been saved. */
export function formDialog({ title, wide, submit, actions, back = "Cancel", ...options }, ...content) {
  return dialog({ title, wide }, (close) => {
    const save = async (values) => {
      await submit(values);
      close(true);
    };
    return form({ ...options, submit: save, actions: [actions, button(back, () => close())] }, content);
  });
}

/** Ask before something that cannot be taken back, and do it. It resolves to true if it was done. */
export const confirmed = ({ title, text, label, back, done = null }, work) =>
  formDialog({ title, label, back, done, look: "danger", submit: work }, h("p", text));
