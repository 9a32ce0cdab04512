// Everything that a page is made of.

export { api, href, params, path, save } from "./kit/api.js";
export { debounced, every, fill, h, icon, newId, svg } from "./kit/dom.js";
export * from "./kit/fields.js";
export * as format from "./kit/format.js";
export * from "./kit/forms.js";
export * from "./kit/home.js";
export * from "./kit/listing.js";
export * from "./kit/pickers.js";
export * from "./kit/settings.js";
export * from "./kit/views.js";
