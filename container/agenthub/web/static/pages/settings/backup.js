import { api, button, card, confirmed, format, formDialog, h, hint, save } from "../../kit.js";
import { checkTwice, presentPassword, twice } from "./secrets.js";

const PASSPHRASE = {
  name: "passphrase",
  label: "Passphrase",
  minlength: 12,
  about: "At least 12 characters. Without it, nobody can open the file.",
};
const asFile = (reply) => new Blob([JSON.stringify(reply, null, 2)], { type: "application/json" });

export default async function () {
  const { is_addon: isAddon } = await api.get("/installation");
  return [isAddon ? byHomeAssistant() : whole(), key(isAddon)];
}

const byHomeAssistant = () =>
  card(
    { title: "The whole hub", about: "Home Assistant's own backups hold all of it." },
    h("p", "Make or restore one under ", h("b", "Settings → System → Backups"), ", with HA-AgentHub included."),
  );

function whole() {
  const submit = async (values) => {
    const response = await api.send("POST", "/backup", checkTwice(values, "passphrase"));
    save(`agenthub-${format.isoDay()}.backup`, await response.blob());
  };
  const ask = () =>
    formDialog(
      { title: "Download a backup", label: "Download", done: "The backup was downloaded", submit },
      hint("It holds your Home Assistant token and every key, so it is encrypted."),
      twice(PASSPHRASE),
      presentPassword({ label: "Your dashboard password" }),
    );
  return card(
    {
      title: "The whole hub",
      about: "Settings, keys, history, the schedule, memories and plugins, in one encrypted file.",
    },
    h("div", button("Download a backup", ask, { look: "primary", icon: "download" })),
    hint("To restore it, stop the hub and run ", h("code", "agenthub restore FILE"), ". It asks for the passphrase."),
  );
}

function key(isAddon) {
  const name = `agenthub-key-${format.isoDay()}.json`;
  const submit = async (values) =>
    save(name, asFile(await api.post("/fernet-key-backup", checkTwice(values, "passphrase"))));
  const wrapped = () =>
    formDialog(
      { title: "Download the key", label: "Download", done: "The key was downloaded", submit },
      twice(PASSPHRASE),
    );
  const text = "With a copy of the database, this file opens every stored secret. Keep the two apart.";
  const plain = () =>
    confirmed({ title: "Download the key unencrypted?", text, label: "Download" }, async () =>
      save(name, asFile(await api.get("/fernet-key-backup"))),
    );
  return card(
    {
      title: "The key alone",
      about: "Stored secrets are encrypted with it. You need it only if you copy the database by other means.",
    },
    h(
      "div.tools",
      button("Download the key", wrapped, { look: "outline", icon: "key" }),
      button("Without a passphrase", plain),
    ),
    !isAddon && hint("To put it back, run ", h("code", "agenthub restore-key FILE"), "."),
  );
}
