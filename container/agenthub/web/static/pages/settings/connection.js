import {
  api, button, card, confirmed, facts, fill, form, format, h, hint, notice, secretField, textField, toast,
} from "../../kit.js";
import { settledBy } from "./settled.js";

const PATIENCE_MS = 8000;
const POLL_MS = 250;

export default async function (reload) {
  const routes = ["/ha-connection", "/installation", "/health/extended"];
  const [connection, installation, health] = await Promise.all(routes.map((one) => api.get(one)));
  return [
    state(connection, installation, health, reload),
    login(connection, installation, reload),
    hub(health, installation),
  ];
}

function state(
  { ha_url: url, token_configured: hasToken },
  { is_addon: isAddon },
  { ha_connection: { detail }, entity_index: home },
  reload,
) {
  const refresh = async () => {
    await api.post("/entity-index/refresh");
    await reload();
    toast("The home was read again");
  };
  const actions = detail
    ? button("Check again", reload, { icon: "refresh" })
    : button("Read the home again", refresh, { icon: "refresh" });
  return card(
    { title: "Home Assistant", actions },
    detail && hasToken && notice("error", detail),
    facts(
      ["Status", h(`span.state.${detail ? "error" : "success"}`, detail ? "Not connected" : "Connected")],
      url && ["Address", isAddon ? "Through the Supervisor" : url],
      !detail && ["Devices", `${format.number(home.exposed)} of ${format.number(home.count)} are exposed to Assist`],
    ),
  );
}

function login({ ha_url: url, token_configured: hasToken }, installation, reload) {
  const head = { title: "Address and token" };
  const result = h("output");
  const test = async (values) => {
    fill(result);
    const { detail } = await api.post("/ha-connection/test", values);
    fill(result, notice(detail ? "error" : "success", detail ?? "Home Assistant answers, and accepts the token."));
  };
  const urlSettled = settledBy(installation, "ha_url", "The address");
  const tokenSettled = settledBy(installation, "ha_token", "The token");
  if (urlSettled && tokenSettled) {
    const why = installation.is_addon
      ? hint("The add-on finds Home Assistant by itself. There is nothing to enter.")
      : [urlSettled, tokenSettled];
    return card({ ...head, actions: button("Test", () => test({}), { look: "outline" }) }, why, result);
  }
  const submit = async (values) => {
    const { detail } = await api.post("/ha-connection/test", values);
    const store = () => api.put("/ha-connection", values);
    const asked = {
      title: "Save it anyway?",
      text: `${detail} Until that is put right, nothing can be controlled.`,
      label: "Save anyway",
    };
    if (!(await (detail ? confirmed(asked, store) : store()))) return;
    await untilConnected(!detail);
    await reload();
    toast("Saved");
  };
  const where = "Make a long-lived access token in an administrator's profile in Home Assistant, under Security.";
  const element = form(
    { submit, done: null, actions: button("Test", () => test(element.values()), { look: "outline" }) },
    urlSettled ||
      textField({
        name: "ha_url",
        label: "Address",
        value: url,
        required: true,
        placeholder: "http://homeassistant.local:8123",
      }),
    tokenSettled ||
      secretField({
        name: "ha_token",
        label: "Access token",
        required: !hasToken,
        about: where,
        placeholder: hasToken ? "Leave blank to keep the stored one" : null,
      }),
    result,
  );
  return card(head, element);
}

/** The hub connects after it has answered. */
async function untilConnected(wanted) {
  for (let waited = 0; waited < PATIENCE_MS; waited += POLL_MS) {
    if (!(await api.get("/health/extended")).ha_connection.detail === wanted) return;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

const hub = ({ uptime, database }, { is_addon: isAddon, data_dir: folder }) =>
  card(
    { title: "This hub" },
    facts(
      ["Version", `${uptime.version}${isAddon ? ", as an add-on" : ""}`],
      ["Running for", format.duration(uptime.seconds)],
      ["Data folder", h("code", folder)],
      database.size_bytes != null && ["Database", `${format.number(database.size_bytes / 1e6, 1)} MB`],
      ["Time zone", format.zone],
    ),
  );
