import {
  api, badge, button, card, confirmed, empty, fill, format, formDialog, h, hint, href, iconButton, list, load, path, report,
  row, searchBox, switchField, textField,
} from "../../kit.js";

const storage = api.under("/api/v1/storage");
const ALL = { limit: 10_000, order: "asc" };
const KINDS = ".pdf,.txt,.md,.markdown,.csv,.tsv,.json,.html,.htm,.yaml,.yml,.log";
const LARGEST_BYTES = 32 * 1024 * 1024;
const POLL_MS = 1000;

export default async function (reload) {
  const [{ data: stores }, { data: files }] = await Promise.all([storage.get("/vector-stores", ALL), storage.get("/files", ALL)]);
  const members = await Promise.all(stores.map(membersOf));
  const shelved = new Set(members.flat().map((one) => one.id));
  const loose = files.filter((one) => one.purpose !== "attachment" && !shelved.has(one.id));
  const about = "Manuals, recipes and notes that the hub answers questions from, and names as its source.";
  const first = async () => (await storage.post("/vector-stores", { name: "Household" })).id;
  return [
    stores.length
      ? h("div.documents-head", hint(about), button("New collection", () => edit({ answers_questions: true }, reload), { icon: "plus" }))
      : card({ title: "Documents", about }, empty("file", "No documents yet", "Add the boiler's manual, and ask “what does E4 mean?”", uploader(first, reload))),
    stores.map((store, at) => collection(store, members[at], reload)),
    loose.length > 0 &&
      card(
        { title: "In no collection", about: "These are kept, and no question is answered from them." },
        list(loose.map((one) => entry({ ...one, ...one.reading, usage_bytes: one.bytes }, reload, stores[0]))),
      ),
  ];
}

const membersOf = async (store) => (await storage.get(path`/vector-stores/${store.id}/files`, ALL)).data;
const isBusy = (one) => one.status === "in_progress" || (one.status === "completed" && (one.embedded ?? Infinity) < one.passages);

function collection(store, members, reload) {
  const shelf = h("div");
  const rows = new Map();
  // Only a row that has changed is drawn anew, so that the focus stays where it is.
  const show = (now) => {
    for (const one of now) {
      const [state, old] = [JSON.stringify(one), rows.get(one.id)];
      if (old?.state === state) continue;
      rows.set(one.id, { state, element: entry(one, reload) });
      old?.element.replaceWith(rows.get(one.id).element);
    }
    if (now.some(isBusy)) setTimeout(() => shelf.isConnected && membersOf(store).then(show, report), POLL_MS);
  };
  show(members);
  fill(shelf, list([...rows.values()].map((one) => one.element), empty("file", "Nothing here yet", "PDF, text, Markdown, CSV, JSON and HTML files can be added.")));
  const question = { title: `Delete ${store.name}?`, text: "Its documents are kept, in no collection.", label: "Delete", done: "Deleted" };
  const remove = async () => (await confirmed(question, () => storage.delete(path`/vector-stores/${store.id}`))) && reload();
  const actions = [
    iconButton("edit", `Change ${store.name}`, () => edit(store, reload)),
    iconButton("trash", `Delete the collection ${store.name}`, remove),
    uploader(() => store.id, reload),
  ];
  const about = store.answers_questions ? "Anybody who talks to the hub can be answered from these." : "No question is answered from these.";
  return card({ title: store.name, about, actions }, shelf, members.length > 0 && trial(store));
}

function entry(file, reload, home) {
  const { id, filename, status, progress, passages, embedded, last_error: fault } = file;
  const question = { title: "Delete this document?", text: filename, label: "Delete", done: "Deleted" };
  const remove = async () => (await confirmed(question, () => storage.delete(path`/files/${id}`))) && reload();
  const attach = () => storage.post(path`/vector-stores/${home.id}/files`, { file_id: id }).then(reload);
  const facts = [format.size(file.usage_bytes), passages > 0 && format.count(passages, "passage"), format.when(file.created_at)];
  const download = h("a", { href: href(path`/api/v1/storage/files/${id}/content`) }, filename);
  return row({
    icon: fault ? "alert" : "file",
    tone: fault ? "error" : "",
    title: download,
    about: fault?.message ?? facts.filter(Boolean).join(" · "),
    end: [
      status === "in_progress" && badge(`Reading ${format.percent(progress)}`, "info"),
      !home && status === "completed" && isBusy(file) && badge(`Embedding ${format.percent(embedded / passages)}`, "info"),
      home && passages > 0 && button(`Add to ${home.name}`, attach, { name: `Add to ${home.name}: ${filename}` }),
      iconButton("trash", `Delete ${filename}`, remove),
    ],
  });
}

/** `storeId` is asked only once a file has been taken. */
function uploader(storeId, reload) {
  const picker = h("input", { type: "file", multiple: true, accept: KINDS, hidden: true });
  const choose = () =>
    new Promise((resolve) => {
      picker.onchange = picker.oncancel = () => resolve([...picker.files]);
      picker.click();
    });
  const add = async () => {
    const chosen = await choose();
    picker.value = "";
    let store;
    for (const file of chosen) {
      try {
        if (file.size > LARGEST_BYTES) throw { status: 413, message: "A document may have at most 32 MB." };
        const form = new FormData();
        form.append("file", file);
        const { id } = await storage.post("/files", form);
        await storage.post(path`/vector-stores/${(store ??= await storeId())}/files`, { file_id: id });
      } catch (error) {
        report({ status: error.status, message: `${file.name}: ${error.reason ?? error.message}` });
      }
    }
    if (store) await reload();
  };
  return [picker, button("Add documents", add, { look: "primary", icon: "upload" })];
}

async function edit({ id, name, answers_questions }, reload) {
  const submit = (values) => storage.post(id ? path`/vector-stores/${id}` : "/vector-stores", values);
  const about = "For anybody in the house, spoken or written. Passages that fit a question are sent to the model, if there is one.";
  const saved = await formDialog(
    { title: id ? "Change the collection" : "New collection", submit },
    textField({ name: "name", label: "Name", value: name, required: true, maxlength: 255 }),
    switchField({ name: "answers_questions", label: "Answer questions from it", value: answers_questions, about }),
  );
  if (saved) await reload();
}

function trial(store) {
  const results = h("div", { "aria-live": "polite" });
  const found = async (query) => {
    const { data } = await storage.post(path`/vector-stores/${store.id}/search`, { query, max_num_results: 3 });
    const rows = data.map(({ filename, page, score, content }) =>
      row({ title: [page ? `${filename}, page ${page}` : filename, " ", badge(`${format.percent(score)} match`)], about: h("p.passage", content[0].text) }),
    );
    return list(rows, hint("No passage has these words."));
  };
  return h("div.stack.trial", searchBox(`Try a question in ${store.name}`, "", (query) => fill(results, query && load(() => found(query)))), results);
}
