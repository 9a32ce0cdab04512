// Named tokens, for the programs that use the hub.

import { api, badge, button, card, confirmed, empty, format, formDialog, h, hint, href, iconButton } from "../../kit.js";
import { list, onlyIf, path, row, selectField, textField } from "../../kit.js";
import { reveal } from "./secrets.js";

const ABOUT = "Give each app, script or MCP client its own. It can do only what its role allows.";

export default async function (reload) {
  const { tokens, roles } = await api.get("/tokens");
  const entry = (one) =>
    row({
      icon: one.user_id ? "person" : "key",
      tone: one.user_id ? "info" : "",
      title: one.name,
      about: [
        badge(roles.find(({ id }) => id === one.role).title, one.role === "admin" ? "warning" : ""),
        one.user_name && ` As ${one.user_name} ·`,
        one.last_used_at ? ` Last used: ${format.when(one.last_used_at)}` : " Never used",
      ],
      end: iconButton("trash", `Revoke ${one.name}`, async () => (await revoke(one)) && reload()),
    });
  const add = button("New token", async () => (await create(roles)) && reload(), { look: "outline", icon: "plus" });
  return card(
    { title: "Tokens", about: [ABOUT, " ", h("a", { href: href("/docs") }, "Browse the API")], actions: add },
    list(tokens.map(entry), empty("key", "No tokens yet", "Home Assistant needs none.")),
  );
}

const revoke = ({ id, name }) =>
  confirmed(
    { title: `Revoke ${name}?`, text: "Whatever uses it is shut out at once. This cannot be taken back.", label: "Revoke", done: "Revoked" },
    () => api.delete(path`/tokens/${id}`),
  );

async function create(roles) {
  // A token without a user can still be made while Home Assistant is away.
  const { users, problem } = await api.get("/tokens/users").then((users) => ({ users }), (error) => ({ users: [], problem: error.message }));
  const roleOf = (id) => roles.find((one) => one.id === id);
  const explained = hint(roles[0].description);
  const role = selectField({
    name: "role",
    label: "Role",
    options: roles.map(({ id, title }) => ({ value: id, label: title })),
    onchange: (id) => (explained.textContent = roleOf(id).description),
  });
  role.append(explained);
  const user = selectField({
    name: "user_id",
    label: "Acts as",
    about: problem ?? "Bound to a person, it has their permissions and conversations, and cannot claim to be anyone else.",
    options: [{ value: null, label: "Whoever it names" }, ...users.map(({ id, name }) => ({ value: id, label: name }))],
  });
  const acts = (id) => roleOf(id).permissions.some((one) => ["converse", "script"].includes(one));
  let made;
  await formDialog(
    { title: "New token", label: "Make the token", done: null, submit: async (body) => (made = await api.post("/tokens", body)) },
    textField({ name: "name", label: "Name", required: true, maxlength: 64, placeholder: "Kitchen tablet" }),
    role,
    onlyIf(role, acts, user),
  );
  if (made) await reveal({ title: made.name, label: "Token", about: "Copy it now. It is not shown again." }, made.token);
  return made;
}
