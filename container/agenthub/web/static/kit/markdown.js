// A model's Markdown, as nodes. Whatever is not in this subset stays text, HTML included, and nothing is fetched.

import { h } from "./dom.js";

const DEEPEST = 8;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}#{1,6}\s+(.*)/;
const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( *)(?:[-*+•]|(\d{1,9})[.)]) +/;
const DIVIDER = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
// Each span has a longest length, so that marks which are never closed cost little.
const SPANS = new RegExp(
  [
    /\\(?<escaped>[!-\/:-@\[-`\{-~])/,
    /(?<ticks>`{1,3})(?<code>[^`].{0,999}?)\k<ticks>/,
    /!?\[(?<label>[^\[\]]{0,500})\]\((?<address>(?:[^\s\(\)]|\([^\s\(\)]{0,200}\)){1,2000})(?: "[^"]{0,200}")?\)/,
    /(?<bare>https?:\/\/[^\s<>]{0,2000}[^\s<>.,;:!?'"\)\]*_])/,
    /\*\*\*(?<both>[^\s*].{0,999}?)(?<!\s)\*\*\*/,
    /(?<!\*)\*\*(?<strong>[^\s*].{0,999}?)(?<!\s)\*\*(?!\*)/,
    /(?<![\p{L}\p{N}_])__(?<strong2>[^\s_].{0,999}?)(?<!\s)__(?![\p{L}\p{N}])/u,
    /(?<![\p{L}\p{N}*_])(?<mark>[*_])(?<em>[^\s*_].{0,999}?)(?<![\s*_])\k<mark>(?![\p{L}\p{N}*_])/u,
    /~~(?<struck>\S.{0,999}?)~~/,
  ]
    .map((one) => one.source)
    .join("|"),
  "gu",
);

export const markdown = (text) => h("div.markdown", blocks(text.replaceAll("\t", "    ").split(/\r\n?|\n/), 0));

function blocks(lines, depth) {
  if (depth > DEEPEST) return h("p", lines.join("\n"));
  const made = [];
  while (lines.length) made.push(lines[0].trim() ? (kindOf(lines) ?? paragraph)(lines, depth + 1) : void lines.shift());
  return made;
}

/** Give the function that takes the next block off `lines`, unless that is a paragraph. */
function kindOf([line, next = ""]) {
  if (FENCE.test(line)) return fenced;
  if (RULE.test(line)) return (lines) => lines.shift() && h("hr");
  // An answer's headings are no part of the page's outline.
  if (HEADING.test(line)) return (lines) => h("p.heading", inline(HEADING.exec(lines.shift())[1]));
  if (QUOTE.test(line)) return (lines, depth) => h("blockquote", blocks(take(lines, (one) => QUOTE.test(one)).map((one) => one.replace(QUOTE, "")), depth));
  if (ITEM.test(line)) return listed;
  return line.includes("|") && DIVIDER.test(next) ? table : null;
}

function take(lines, fits) {
  const taken = [];
  while (lines.length && fits(lines[0])) taken.push(lines.shift());
  return taken;
}

const paragraph = (lines) => h("p", inline(take(lines, (one) => one.trim() && !kindOf(lines)).map((one) => one.trim()).join("\n")));

function fenced(lines) {
  const [, fence] = FENCE.exec(lines.shift());
  const code = take(lines, (one) => !one.trim().startsWith(fence));
  lines.shift();
  return h("pre", h("code", code.join("\n")));
}

function listed(lines, depth) {
  const [, indent, first] = ITEM.exec(lines[0]);
  const isInside = (line) => !line.trim() || line.search(/\S/) > indent.length + 1;
  const items = [];
  for (let found; (found = ITEM.exec(lines[0] ?? "")) && !found[2] === !first; ) {
    const head = lines.shift().slice(found[0].length);
    const rest = take(lines, isInside).map((line) => line.slice(Math.min(found[0].length, Math.max(0, line.search(/\S/)))));
    items.push(h("li", blocks([head, ...rest], depth)));
  }
  return h(first ? "ol" : "ul", { start: first }, items);
}

function table(lines) {
  const cells = (line) => line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/).map((one) => inline(one.trim()));
  const [head, , ...rows] = take(lines, (one) => one.includes("|")).map(cells);
  const body = h("tbody", rows.map((row) => h("tr", row.map((cell) => h("td", cell)))));
  const top = h("thead", h("tr", head.map((cell) => h("th", { scope: "col" }, cell))));
  return h("div.scrolls", { role: "group", "aria-label": "Table", tabindex: 0 }, h("table", top, body));
}

function inline(text, depth = 0) {
  if (depth > DEEPEST) return text;
  const parts = [];
  let at = 0;
  for (const found of text.matchAll(SPANS)) {
    parts.push(text.slice(at, found.index), span(found, (inner) => inline(inner, depth + 1)));
    at = found.index + found[0].length;
  }
  return [parts, text.slice(at)];
}

function span({ 0: whole, groups: { escaped, code, label, address, bare, both, strong, strong2, em, struck } }, inner) {
  if (escaped) return escaped;
  if (code) return h("code", code);
  if (address || bare) return link(address ?? bare, label) ?? whole;
  if (both) return h("strong", h("em", inner(both)));
  if (em) return h("em", inner(em));
  return struck ? h("s", inner(struck)) : h("strong", inner(strong ?? strong2));
}

/** A label can lie, so the host stands beside it. A picture is a link too. */
function link(address, label) {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) return null;
  const { href, host } = new URL(address);
  const anchor = h("a", { href, target: "_blank", rel: "noopener noreferrer" }, label || href);
  return label && label !== address && label !== host ? [anchor, ` (${host})`] : anchor;
}
