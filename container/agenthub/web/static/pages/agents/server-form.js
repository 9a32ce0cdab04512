// Adding and editing an MCP server.

import { api, formDialog, numberField, onlyIf, path, selectField, textField } from "../../kit.js";
import { secretsField } from "./secrets.js";

const TRANSPORTS = {
  http: "At an address",
  sse: "At an address, the older way (SSE)",
  stdio: "As a program on this machine",
};

export function editServer(server = {}) {
  const wasProgram = server.transport === "stdio";
  const transport = selectField({
    name: "transport",
    label: "How it is reached",
    options: TRANSPORTS,
    value: server.transport,
  });
  const where = (isProgram, spec) =>
    textField({
      name: "command_or_url",
      required: true,
      value: isProgram === wasProgram ? server.command_or_url : "",
      ...spec,
    });
  const submit = (values) => {
    // Secrets of the other way to reach it would stay behind unused.
    const body = { [values.transport === "stdio" ? "headers" : "env_vars"]: {}, ...values };
    return server.name ? api.put(path`/mcp-servers/${server.name}`, body) : api.post("/mcp-servers", body);
  };
  return formDialog(
    { title: server.name ? `Edit ${server.name}` : "New tool server", label: "Save and connect", submit },
    !server.name && textField({ name: "name", label: "Name", required: true }),
    transport,
    onlyIf(
      transport,
      (one) => one !== "stdio",
      where(false, { label: "Address", placeholder: "http://192.168.1.20:9000/mcp" }),
      secretsField({ name: "headers", label: "Headers", about: "Such as Authorization.", stored: server.header_names }),
    ),
    onlyIf(
      transport,
      (one) => one === "stdio",
      where(true, { label: "Command", about: "It can read the hub’s files, so add only a program that you trust." }),
      secretsField({
        name: "env_vars",
        label: "Variables",
        about: "Put keys here, not in the command.",
        stored: server.env_names,
      }),
    ),
    numberField({ name: "timeout", label: "Wait for a tool (seconds)", value: server.timeout ?? 10, required: true }),
  );
}
