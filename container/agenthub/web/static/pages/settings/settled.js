import { h, notice } from "../../kit.js";

/** Say so if a variable has set `name`, and give false if it can be changed here. */
export function settledBy({ is_addon: isAddon, settled }, name, what) {
  if (!settled.includes(name)) return false;
  const source = isAddon
    ? ["the add-on's option ", h("code", name), ". Change it on the add-on's Configuration tab."]
    : ["the variable ", h("code", `AGENTHUB_${name.toUpperCase()}`), ". Change it where the hub is started."];
  return notice("info", `${what} is set by `, source);
}
