// The chat API, for one owner: a Home Assistant user's id, or null for the household.

import { api, href } from "../../kit.js";

const ROOT = "/api/agents";
const agents = api.under(ROOT);

export function clientOf(user) {
  const who = { userId: user ?? "household" };
  return {
    get: (route, query) => agents.get(route, { ...who, ...query }),
    post: (route, body, query) => agents.post(route, body, { ...who, ...query }),
    patch: (route, body) => agents.patch(route, body, who),
    delete: (route) => agents.delete(route, undefined, who),
    download: (name, route, query) => agents.download(name, route, { ...who, ...query }),
    // With no type, the body would be read as JSON.
    upload: (file, conversationId) =>
      agents.post("/files", file, { ...who, name: file.name, conversationId }, { "Content-Type": file.type || "application/octet-stream" }),
    href: (route, query) => href(`${ROOT}${route}`, { ...who, ...query }),
    /** Resolves once the turn is stored. It goes on without this request, and the event stream tells the rest. */
    async begin(route, body, headers) {
      await (await agents.send("POST", route, { ...body, stream: true }, who, headers)).body.cancel();
    },
  };
}

/** What the hub's settings allow in a chat. */
export async function abilities() {
  const { capabilities, metadata } = await agents.get("/agents/orchestrator");
  return { ...metadata.experience, attachments: capabilities.attachments };
}
