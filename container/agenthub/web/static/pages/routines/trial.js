// Runs the script that is being written, and shows what it did, said and asks.

import { api, badge, card, fill, folded, h, list, notice, path, row } from "../../kit.js";
import { answers } from "../../kit/chat.js";

const scripts = api.under("/api/eval");
const MOST_CALLS_SHOWN = 50;
const STATUSES = {
  completed: ["Completed", "success"],
  interrupted: ["Waiting for you", "warning"],
  running: ["Running", "info"],
  expired: ["No longer open", ""],
  failed: ["Failed", "error"],
};

export function trial(code) {
  const element = h("div.stack", { "aria-live": "polite" });
  const show = async (run) => {
    const open = run.interrupt ? (await api.get("/approvals")).approvals : [];
    const waiting = open.find((one) => one.conversation_id === run.runId);
    code.blame(run.line);
    fill(element, outcome(run, waiting && answers(waiting, async () => show(await scripts.get(path`/runs/${run.runId}`).catch(soFar)))));
    element.scrollIntoView({ block: "nearest" });
  };
  const run = async () => {
    if (code.read().trim()) await show(await scripts.post("", { script: code.read() }).catch(soFar));
    else fill(element, notice("info", "Write a script first. The actions that it can call are listed on this page."));
  };
  return Object.assign(element, { run });
}

/** A script that has failed is still a run to show. */
function soFar(error) {
  if (!error.details?.callLog) throw error;
  return { ...error.details, failure: error.message };
}

function outcome(run, controls) {
  const calls = run.callLog.filter(Boolean);
  const { speech: _, ...data } = run.data ?? {};
  return card(
    { title: "Result", actions: badge(...STATUSES[run.status]) },
    run.failure ? notice("error", run.failure) : h("p.spoken", run.speech),
    controls,
    calls.length > MOST_CALLS_SHOWN && h("p.hint", `The last ${MOST_CALLS_SHOWN} of ${calls.length} calls:`),
    list(calls.slice(-MOST_CALLS_SHOWN).map(callRow)),
    run.console.length > 0 && [h("h3", "Console"), h("pre", run.console.map((one) => one.message).join("\n"))],
    Object.keys(data).length > 0 && folded("Data", h("pre", JSON.stringify(data, null, 2))),
  );
}

function callRow({ functionName, result, error, line }) {
  const found = result?.entities ?? result?.rooms;
  const [icon, tone] = error ? ["close", "error"] : result.ok === false ? ["alert", "warning"] : ["check", "success"];
  const about = error?.message ?? (found ? `${found.length} found` : result.speech || "Nothing to change");
  return row({ icon, tone, title: h("code", functionName), about, end: line && h("span.hint", `Line ${line}`) });
}
