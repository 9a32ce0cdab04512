// Who changed what, and whether the record of that is whole.

import { api, badge, button, card, dialog, empty, facts, fill, format, h, icon, list, notice, params, row } from "../../kit.js";
import { older } from "./older.js";

const log = api.under("/api/v1/observability/audit");
const ABOUT = "Who changed what, here or through the APIs. It keeps the latest 10,000 requests, without what they held.";

export default async function (reload) {
  const action = params.get("action");
  const filter = (value) => reload(params.set({ action: value }));
  const entry = (one) => {
    const [text, tone] = outcome(one.status);
    return row({
      icon: tone ? "alert" : "edit",
      tone,
      title: title(one),
      about: [`${one.principal_name} · ${format.when(one.timestamp)} `, tone && badge(text, tone)],
      open: async () => (await show(one)) && filter(one.action),
      end: icon("right"),
    });
  };
  const entries = older(async (before) => {
    const page = await log.get("", { action, order: "desc", limit: 25, before_sequence: before });
    const none = action ? empty("search", "Nothing of this kind") : empty("file", "Nothing has been changed yet");
    return { content: list(page.entries.map(entry), none), next: page.has_more && page.next_sequence };
  });
  const verdict = h("div", { role: "status", hidden: true });
  const check = async () => {
    const { intact, checked, broken_at: at } = await log.get("/verify");
    const whole = `Nothing was altered or removed. ${format.count(checked, "entry", "entries")} checked.`;
    fill(verdict, intact ? notice("success", whole) : notice("error", `Entry ${at} was altered or removed.`)).hidden = false;
  };
  const actions = [action && button("Show all", () => filter("")), button("Check the log", check, { look: "outline", icon: "check" })];
  return card({ title: "Audit log", about: ABOUT, actions }, verdict, entries);
}

/** A route's description can go on to its details. */
const title = ({ description, action }) => description.split(/[.:] |\.$|, given /)[0].replaceAll("`", "") || action;

function outcome(status) {
  if (status < 400) return ["Done", ""];
  return status === 403 ? ["Not allowed", "error"] : status < 500 ? ["Refused", "warning"] : ["Failed", "error"];
}

const show = (one) =>
  dialog({ title: title(one) }, (close) => [
    facts(
      ["When", `${format.day(one.timestamp)}, ${format.exactTime(one.timestamp)}`],
      ["Who", one.principal_name],
      one.role && ["Role", format.words(one.role)],
      ["From", one.address],
      ["Request", h("code", `${one.method} ${one.path}`)],
      ["Outcome", `${outcome(one.status)[0]} (${one.status})`],
      ["Entry", one.sequence],
    ),
    h("div.actions", button("Show all of this kind", () => close(true), { look: "outline", icon: "filter" })),
  ]);
