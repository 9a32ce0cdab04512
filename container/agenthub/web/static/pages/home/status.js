// Whether all is well, and what needs attention.

import { api, card, format, h, hint, href, icon, link, list, row } from "../../kit.js";
import { budgetSpent } from "./budget.js";

const PARTS = {
  ha_connection: ["Home Assistant is not connected", "Check the connection", "settings/connection"],
  entity_index: ["No device can be controlled yet", "Choose devices", "devices"],
  database: ["The hub cannot store anything", "Read the log", "settings/log?level=WARNING"],
  models: ["A model is not answering", "Check providers", "agents/providers"],
  mcp_servers: ["A tool server is not connected", "Check tools", "agents/tools"],
  task_queue: ["The schedule is running late", "Open the schedule", "schedule"],
};

export async function status() {
  const health = await api.get("/health/extended");
  const found = await Promise.all([faults, key, budgetSpent, plugins, questions, failures].map((look) => look(health)));
  const all = found.flat().filter(Boolean);
  // The page came with this, and from here on the list tells of it.
  document.getElementById("not-connected")?.remove();
  return card({}, headline(all, health), list(all.map(concern)));
}

/** Apart from the status, because it takes a while in a large home. */
export async function advice() {
  if ((await api.get("/health/extended")).ha_connection.detail) return null;
  const [misses, checkup] = await Promise.all(["/misses", "/checkup"].map((one) => api.get(one, { per_page: 1 })));
  const all = [
    misses.total && {
      picture: "teach",
      title: `${format.count(misses.total, "sentence")} went wrong`,
      about: `Such as “${misses.items[0].text}”`,
      fix: "Teach the hub",
      to: "teach",
    },
    checkup.total && {
      picture: "devices",
      title: `The check-up found ${format.count(checkup.total, "thing")} to improve`,
      about: "Names, rooms and exposure decide how well voice control works.",
      fix: "See the check-up",
      to: "teach/checkup",
    },
  ].filter(Boolean);
  return all.length > 0 && h("section.card.advice", { "aria-label": "Worth a look" }, list(all.map(concern)));
}

const concern = ({ tone = "info", picture = "alert", title, about, fix, to }) =>
  row({ icon: picture, tone, title, about, end: link(fix, href(`/dashboard/${to}`), "outline") });

function headline(all, { entity_index: home, models, uptime }) {
  const tone = ["error", "warning"].find((one) => all.some((other) => other.tone === one)) ?? "success";
  const title = { error: "Something is not working", warning: "Something needs attention" }[tone];
  const model = models.status === "disabled" ? "No model in use" : (models.default ?? "Models ready");
  const devices = home.count > 0 && format.count(home.exposed, "device");
  const about = [devices, model, `Running for ${format.duration(uptime.seconds)}`].filter(Boolean);
  const fine = document.getElementById("next-step") ? "The hub is ready" : "Everything is working";
  return h(
    "div.verdict",
    h(`span.avatar.${tone}`, icon(title ? "alert" : "check")),
    h("div", h("h2", title ?? fine), hint(about.join(" · "))),
  );
}

async function faults(health) {
  const isAway = Boolean(health.ha_connection.detail);
  const isUnset = isAway && !(await api.get("/ha-connection")).token_configured;
  return Object.entries(PARTS).map(([name, [title, fix, to]]) => {
    const { status: tone, detail } = health[name];
    const about = name === "ha_connection" && isUnset ? "The hub needs its address and an access token." : detail;
    const follows = name === "entity_index" && isAway;
    return ["warning", "error"].includes(tone) && !follows && { tone, title, about, fix, to };
  });
}

async function key() {
  const about = "Home Assistant needs one to talk to the hub.";
  const { configured } = await api.get("/container-api-key");
  return (
    !configured && {
      tone: "error",
      picture: "key",
      title: "There is no API key",
      about,
      fix: "Make one",
      to: "settings/keys",
    }
  );
}

async function plugins() {
  const failed = (await api.get("/plugins")).plugins.filter((one) => one.status === "failed");
  const title = (one) => `The plugin ${format.words(one.name)} has failed`;
  return failed.map((one) => ({ tone: "warning", title: title(one), fix: "See the plugin", to: "settings/plugins" }));
}

async function questions() {
  const { approvals } = await api.get("/approvals");
  const title = `${format.count(approvals.length, "question is", "questions are")} waiting for an answer`;
  const about = approvals[0]?.speech;
  return approvals.length && { tone: "info", picture: "talk", title, about, fix: "Answer", to: "talk/questions" };
}

async function failures() {
  const today = format.isoDay();
  const { total, traces } = await api.get("/traces", { outcome: "failed", start_date: today, per_page: 1 });
  const title = `${format.count(total, "request")} failed today`;
  const about = total && `The latest: ${traces[0].speech || traces[0].text}`;
  return (
    total && {
      tone: "info",
      picture: "history",
      title,
      about,
      fix: "See why",
      to: `history?outcome=failed&start_date=${today}`,
    }
  );
}
