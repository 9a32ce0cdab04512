import {
  allSettings, api, areaField, button, card, confirmed, empty, format, formDialog, h, href, iconButton, list, listing,
  notice, path, row, selectField,
} from "../../kit.js";

export default async function () {
  const memories = listing("/memories", ["search"], ({ items }, reload) =>
    list(
      items.map((one) => entry(one, reload)),
      empty("teach", "Nothing remembered yet", "Add a fact here, or say “remember that the spare key is with the neighbour”."),
    ),
  );
  const isOn = (await allSettings()).get("memory.enabled").value === "true";
  const add = button("Add a memory", async () => (await memoryDialog()) && memories.reload(), { look: "primary", icon: "plus" });
  return card(
    { title: "Memories", about: "Facts that the hub tells when it is asked. A person's own are told to nobody else.", actions: isOn && add },
    !isOn && notice("warning", "Memories are switched off, so none is told. ", h("a", { href: href("/dashboard/settings") }, "Open the settings")),
    h("div.toolbar", memories.search("Search memories")),
    memories,
  );
}

async function memoryDialog() {
  const people = (await api.get("/persons")).filter((one) => one.user_id);
  const options = [{ value: null, label: "The whole household" }, ...people.map((one) => ({ value: one.user_id, label: one.friendly_name }))];
  return formDialog(
    { title: "Add a memory", label: "Remember", done: "Remembered", submit: (values) => api.post("/memories", values) },
    areaField({ name: "text", label: "Fact", about: "Codes and passwords are never kept.", rows: 3, required: true, maxlength: 300 }),
    selectField({ name: "user_id", label: "For", options }),
  );
}

function entry({ id, text, user_id, person, created_at }, reload) {
  const question = { title: "Forget this?", text: `“${text}”`, label: "Forget", done: "Forgotten" };
  const forget = async () => (await confirmed(question, () => api.delete(path`/memories/${id}`))) && reload();
  return row({
    icon: user_id ? "person" : "home",
    title: text,
    about: `${user_id ? (person ?? "A user with no person") : "Household"} · ${format.when(created_at)}`,
    end: iconButton("trash", `Forget: ${text}`, forget),
  });
}
