import { api, badge, button, card, confirmed, form, formDialog, h, hint, load, secretField } from "../../kit.js";
import { checkTwice, presentPassword, reveal, twice } from "./secrets.js";
import { settledBy } from "./settled.js";
import tokens from "./tokens.js";

const ASKS_AGAIN =
  "The assistant stops answering until you enter the new key in Home Assistant, which will ask for it.";
const IS_TOLD = "Home Assistant is given the new key by itself. Any other program that uses the old one needs it too.";

export default async function (reload) {
  const routes = ["/container-api-key", "/installation", "/session"];
  const [{ configured }, installation, session] = await Promise.all(routes.map((one) => api.get(one)));
  return [apiKey(configured, installation, reload), load(tokens), password(session), adminToken(installation)];
}

function apiKey(isSet, installation, reload) {
  const effect = installation.is_addon ? IS_TOLD : ASKS_AGAIN;
  const make = async () => {
    let key;
    const rotate = async () => ({ api_key: key } = await api.post("/container-api-key/rotate"));
    await (isSet ? confirmed({ title: "Replace the API key?", text: effect, label: "Replace" }, rotate) : rotate());
    if (!key) return;
    await reveal({ title: "Your new API key", label: "API key", about: "Copy it now. It is not shown again." }, key);
    await reload();
  };
  const enter = async () => {
    const options = {
      title: "Use your own key",
      label: "Use this key",
      submit: (body) => api.put("/container-api-key", body),
    };
    const field = secretField({ name: "api_key", label: "API key", required: true, about: "At least 16 characters." });
    if (await formDialog(options, field, isSet && hint(effect))) await reload();
  };
  return card(
    {
      title: "API key",
      about: "Home Assistant uses it to talk to the hub. It does not open these pages.",
      actions: isSet ? badge("Set", "success") : badge("Not set", "warning"),
    },
    settledBy(installation, "api_key", "The key") ||
      h("div.tools", button("Make a new key", make, { look: "outline", icon: "key" }), button("Use your own", enter)),
  );
}

function password({ method, username }) {
  if (method === "ingress") {
    return card(
      { title: "Password" },
      hint("Home Assistant signs its administrators in, so no password is needed here."),
    );
  }
  const submit = async (values) => {
    await api.post("/password", checkTwice(values, "new_password"));
    element.reset();
  };
  const element = form(
    { submit, label: "Change the password", done: "Changed. Every other browser is signed out." },
    presentPassword({ label: "Present password" }),
    h("div.columns", twice({ name: "new_password", label: "New password", about: "At least 8 characters." })),
  );
  return card({ title: "Password", about: `You are signed in as ${username}.` }, element);
}

function adminToken(installation) {
  const name = installation.is_addon
    ? ["the add-on's option ", h("code", "admin_token")]
    : ["the variable ", h("code", "AGENTHUB_ADMIN_TOKEN")];
  const settled = settledBy(installation, "admin_token", "The token");
  return card(
    {
      title: "Admin token",
      about: "It lets your own scripts do all that these pages do.",
      actions: settled ? badge("Set", "success") : badge("Not set"),
    },
    settled || hint("Most homes need none. To have one, set ", name, " and restart the hub."),
  );
}
