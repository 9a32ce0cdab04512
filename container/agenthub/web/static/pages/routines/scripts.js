// The script API. It has errors of its own kind, and a script that fails is still a run to show.

import { href } from "../../kit.js";
import { ApiError } from "../../kit/api.js";

export async function scripts(route, body) {
  const headers = { "X-CSRF-Token": document.body.dataset.csrf, "Content-Type": "application/json" };
  const response = await fetch(href(`/api/eval${route}`), body && { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError("The hub does not answer. Check that it is running.", 0);
  });
  const reply = await response.json().catch(() => ({}));
  if (response.ok) return reply;
  if (reply.error?.details?.callLog) return { ...reply.error.details, failure: reply.error.message };
  throw new ApiError(reply.error?.message ?? `The request failed with the status ${response.status}.`, response.status);
}
