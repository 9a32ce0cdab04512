// The config's saved versions: what each changed, and going back to one.

import { allSettings, api, badge, button, card, dialog, empty, format, formDialog, h, hint, icon } from "../../kit.js";
import { href, link, list, notice, row } from "../../kit.js";
import { differences, labelOf, namesOf, summary } from "./differences.js";
import { older } from "./older.js";

const config = api.under("/api/v1/config");
const ABOUT = "Each change to the settings, the agents or the devices' permissions is saved as a version.";
const STAYS = "The connection to Home Assistant, keys and passwords stay as they are. You can come back to the present version.";

export default async function (reload) {
  const [settings, hashes] = await Promise.all([allSettings(), config.get("/hash")]);
  const named = namesOf(settings);
  const entry = (one) =>
    row({
      icon: "settings",
      tone: one.is_active ? "success" : "",
      title: h("span.line", summary(one.changed, named)),
      about: [`Version ${one.version} · ${format.when(one.saved_at)} `, one.is_active && badge("In use", "success")],
      open: async () => (await show(one, named)) && reload(),
      end: icon("right"),
    });
  const versions = older(async (before) => {
    const { versions, has_more: more } = await config.get("/versions", { before, limit: 25 });
    const none = empty("settings", "Nothing has been changed yet", "The hub runs on its defaults.");
    return { content: list(versions.map(entry), none), next: more && versions.at(-1).version };
  });
  const failed = hashes.activation_status === "failed";
  return [
    failed && notice("error", `The latest version could not be applied, so an earlier one is in use. ${hashes.activation.failure_detail}`),
    card({ title: "Changes", about: ABOUT }, versions),
  ];
}

/** It resolves to true if the config was changed. */
async function show({ version, saved_at: at }, named) {
  const { changes, rollback } = await config.get(`/versions/${version}`);
  const shown = await differences(changes, named, ["Before", "After"]);
  const wanted = await dialog({ title: `Version ${version}`, wide: true }, (close) => [
    hint(`Saved: ${format.when(at)}`),
    changes.length ? shown : h("p", "Only a key or a password was changed. Those have no history."),
    h(
      "div.actions",
      rollback.changed && link("Try it first", href("/dashboard/history/trials", { version })),
      changes.length > 0 && button("Go back to before it", () => close(version - 1), { look: "outline", icon: "undo" }),
      rollback.changed && button("Go back to this version", () => close(version), { look: "primary" }),
    ),
  ]);
  return wanted !== undefined && goBack(wanted, named);
}

async function goBack(version, named) {
  const { changes, warnings, current_etag: etag } = (await config.get(`/versions/${version}`)).rollback;
  const title = version ? `Go back to version ${version}?` : "Go back to the defaults?";
  if (!changes.length) return dialog({ title }, () => h("p", "That would change nothing."));
  // The tag binds the write to the differences that are shown.
  const submit = () =>
    config.post("/rollback", { version }, {}, { "If-Match": etag }).catch((error) => {
      if (error.status === 412) error.message = "The settings were changed meanwhile. Close this, and look again.";
      // It is saved all the same, and the page tells why it is not in use.
      if (error.status !== 503) throw error;
    });
  return formDialog(
    { title, wide: true, label: "Go back", look: "danger", done: null, submit },
    await differences(changes, named, ["Now", "Afterwards"]),
    warnings.map(({ path, message }) => notice("warning", `${labelOf(path, named)}: ${message}`)),
    hint(STAYS),
  );
}
