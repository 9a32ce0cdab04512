// The hub's APIs, and addresses that hold under a path prefix.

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

/** A client of the routes below `root`. A body is sent as JSON, unless it is a FormData or a Blob. */
function under(root) {
  const send = (method, route, ...rest) => request(method, `${root}${route}`, ...rest);
  const json = (method) => async (...given) => {
    const response = await send(method, ...given);
    return response.status === 204 ? null : response.json();
  };
  return {
    get: (route, query) => json("GET")(route, undefined, query),
    post: json("POST"),
    put: json("PUT"),
    patch: json("PATCH"),
    delete: json("DELETE"),
    send,
    stream: (route, body) => events(send("POST", route, body)),
    /** Save a reply as a file. */
    download: async (name, route, query) => save(name, await (await send("GET", route, undefined, query)).blob()),
  };
}

/** The admin API. `api.under("/api/v1")` gives another. */
export const api = { ...under("/api/admin"), under };

async function request(method, route, body, query, headers) {
  const isJson = body !== undefined && !(body instanceof FormData || body instanceof Blob);
  const response = await fetch(href(route, query), {
    method,
    headers: { "X-CSRF-Token": csrf, ...(isJson && { "Content-Type": "application/json" }), ...headers },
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
  const { detail, error } = await response.json().catch(() => ({}));
  throw Object.assign(refusal(response.status, detail ?? error?.message), { details: error?.details });
}

function refusal(status, detail = `The request failed with the status ${status}.`) {
  const text = Array.isArray(detail) ? `${detail[0].loc.slice(1).join(".") || "request"}: ${detail[0].msg}` : detail;
  const [, field, reason] = /^([\w.-]+): (?:Value error, )?(.+?)\.?$/s.exec(text) ?? [];
  return new ApiError(text, status, field, reason && `${capital(reason.replace(/^Input should/, "it must"))}.`);
}

/** Yield each server-sent event's JSON. */
async function* events(reply) {
  const reader = (await reply).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const whole = (rest + part.value).split("\n\n");
    rest = whole.pop();
    for (const event of whole) yield JSON.parse(event.slice("data: ".length));
  }
}

export function save(name, blob) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
