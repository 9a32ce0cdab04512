// Elements are built from nodes and never from markup, so that text always stays text.

const SVG = "http://www.w3.org/2000/svg";
let ids = 0;

export const newId = () => `id-${++ids}`;

/** Build `tag.class.class`. A plain object gives attributes, `on…` listeners and `style`; the rest are children. */
export const h = (spec, ...parts) => build(spec, (tag) => document.createElement(tag), parts);
export const svg = (spec, ...parts) => build(spec, (tag) => document.createElementNS(SVG, tag), parts);

/** Replace an element's children. Lists are flattened, and null, undefined and booleans are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && typeof child !== "boolean"));
  return element;
}

function build(spec, create, parts) {
  const [tag, ...classes] = spec.split(".");
  const element = create(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The content security policy forbids the attribute, but not its properties.
    else if (name === "style") for (const [key, one] of Object.entries(value)) element.style.setProperty(key, one);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  return fill(element, parts);
}

/** A picture from icons.svg. It is decoration: say its meaning in words beside it. */
export const icon = (name) =>
  svg("svg.icon", { "aria-hidden": true }, svg("use", { href: `${new URL("../icons.svg", import.meta.url)}#${name}` }));

/** Call `work` once typing has paused. */
export function debounced(work, ms = 250) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(work, ms, ...values);
  };
}

/** Repeat `work` while the page is in sight. A round is left out while the last one still waits for the hub. */
export function every(ms, work) {
  let isBusy = false;
  return setInterval(async () => {
    if (document.hidden || isBusy) return;
    isBusy = true;
    try {
      await work();
    } finally {
      isBusy = false;
    }
  }, ms);
}
