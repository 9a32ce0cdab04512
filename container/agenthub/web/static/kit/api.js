// The admin API, and addresses that hold under a path prefix.

import { capital } from "./format.js";

const { base, csrf } = document.body.dataset;

export class ApiError extends Error {
  /** `field` is what the hub has blamed, and `reason` the message without that name. */
  constructor(message, status, field, reason = message) {
    super(message);
    Object.assign(this, { status, field, reason });
  }
}

/** Give the address of one of the hub's paths. Empty values are left out of the query. */
export function href(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const search = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== "")).toString();
  return `${base}${path}${search && "?"}${search}`;
}

/** A template tag that escapes what it is given: path`/agents/${id}`. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** The page's own query, which keeps filters across a reload and in links. */
export const params = {
  get: (name) => new URLSearchParams(location.search).get(name) ?? "",
  set(values) {
    const all = { ...Object.fromEntries(new URLSearchParams(location.search)), ...values };
    history.replaceState(null, "", href(location.pathname.slice(base.length), all));
  },
};

const json = (method) => async (route, body, query) => (await send(method, route, body, query)).json();

/** Routes are below /api/admin. A body is sent as JSON, unless it is a FormData. */
export const api = {
  get: (route, query) => json("GET")(route, undefined, query),
  post: json("POST"),
  put: json("PUT"),
  patch: json("PATCH"),
  delete: json("DELETE"),
  send,
  stream,
  download,
};

async function send(method, route, body, query) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const response = await fetch(href(`/api/admin${route}`, query), {
    method,
    headers: { "X-CSRF-Token": csrf, ...(isJson && { "Content-Type": "application/json" }) },
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new ApiError("The hub does not answer. Check that it is running.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401) {
    // The page itself leads to signing in, and back here.
    location.reload();
    await new Promise(() => {});
  }
  throw refusal(response.status, (await response.json().catch(() => ({}))).detail);
}

function refusal(status, detail = `The request failed with the status ${status}.`) {
  const text = Array.isArray(detail) ? `${detail[0].loc.slice(1).join(".") || "request"}: ${detail[0].msg}` : detail;
  const [, field, reason] = /^([\w.-]+): (?:Value error, )?(.+?)\.?$/s.exec(text) ?? [];
  return new ApiError(text, status, field, reason && `${capital(reason.replace(/^Input should/, "it must"))}.`);
}

/** Post, and yield each server-sent event's JSON. */
async function* stream(route, body) {
  const reader = (await send("POST", route, body)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const events = (rest + part.value).split("\n\n");
    rest = events.pop();
    for (const event of events) yield JSON.parse(event.slice("data: ".length));
  }
}

/** Save a reply as a file. */
async function download(name, route, query) {
  save(name, await (await send("GET", route, undefined, query)).blob());
}

export function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
