// The caches as a file, and back.

import {
  api, button, card, checksField, confirmed, dialog, fault, fileField, folded, format, formDialog, h, hint, notice,
  selectField,
} from "../../kit.js";
import { TIERS } from "../../kit/turns.js";

const MODES = { merge: "Keep it, and add the file's", replace: "Delete it, and keep only the file's" };
const MOST_REASONS = 200;

export const transfer = (refresh) =>
  card(
    { title: "Export and import", about: "To move what was learned to another hub. The file holds what people said." },
    h(
      "div.tools",
      button("Export", exportFile, { look: "outline", icon: "download" }),
      button("Import", () => importFile(refresh), { look: "outline", icon: "upload" }),
    ),
  );

function exportFile() {
  const submit = ({ tier }) => api.download(`agenthub-cache-${tier}.json`, "/cache/export", { tier });
  const which = selectField({ name: "tier", label: "Caches", options: { all: "Both", ...TIERS } });
  return formDialog({ title: "Export", label: "Download", done: null, submit }, which);
}

async function importFile(refresh) {
  let outcome;
  const submit = async ({ file, mode, tiers }) => {
    if (!tiers.length) throw fault("tiers", "Choose at least one.");
    const body = new FormData();
    for (const [name, value] of Object.entries({ file, mode, tiers })) body.set(name, value);
    const send = async () => (outcome = await api.post("/cache/import", body));
    const text = "What the chosen caches hold now is deleted.";
    await (mode === "replace" ? confirmed({ title: "Replace what is cached?", text, label: "Replace" }, send) : send());
  };
  await formDialog(
    { title: "Import", label: "Import", done: null, submit },
    fileField({
      name: "file",
      label: "File",
      accept: ".json",
      required: true,
      about: "Only what is safe in this home is taken.",
    }),
    checksField({ name: "tiers", label: "Into", options: TIERS, value: Object.keys(TIERS) }),
    selectField({ name: "mode", label: "What is there now", options: MODES }),
  );
  if (!outcome) return;
  refresh();
  await dialog({ title: "What was imported" }, (close) => [
    outcome.warnings.map((text) => notice("warning", text)),
    Object.keys(TIERS).map((tier) => tier in outcome.tiers && result(tier, outcome.tiers[tier])),
    h(
      "div.actions",
      button("Done", () => close(), { look: "primary" }),
    ),
  ]);
}

function result(tier, { imported, skipped, warnings }) {
  const reasons = h(
    "ul.reasons",
    warnings.slice(0, MOST_REASONS).map((text) => h("li", text)),
  );
  const more = skipped > MOST_REASONS && hint(`And ${format.number(skipped - MOST_REASONS)} more.`);
  return h(
    "div.stack.tight",
    h("h3", TIERS[tier]),
    h("p", `${format.number(imported)} imported, ${format.number(skipped)} skipped`),
    skipped > 0 && folded("Why they were skipped", reasons, more),
  );
}
