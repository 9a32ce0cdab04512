"""The typed client: written by the command, compiled by the real tsc, and run under Node."""

import asyncio
import json
import re
import socket

from rig.garden import Garden
from tests.scripting.test_mcp_server import call, connected
from tests.support.command import agenthub
from tests.support.hub import ADMIN_TOKEN, API_KEY
from tests.support.scripts import ROOT, commands, tsc

DOCUMENTED = re.findall(r"```ts\n(.*?)```", (ROOT / "docs/mcp.md").read_text(encoding="utf-8"), re.S)
STRICTER = ("--noUnusedLocals", "--exactOptionalPropertyTypes", "--erasableSyntaxOnly", "--noImplicitOverride")
ODD_TEXT = '*/ throw 1; /* `${x}` "\\ \u2028 é'
ODD_FIELDS = {
    "__proto__": {"type": "string", "description": ODD_TEXT},
    'a"b\n': {"enum": [ODD_TEXT], "description": "@ts-expect-error"},
}
AMBIENT = "declare const process: { env: Record<string, string> }, console: { log(...all: unknown[]): void };"
PROGRAM = """
import { AgentHub, HubError, HubInterrupted, type ActionResult, type Selector } from "./hub.js";
const options = { url: `${process.env.URL}/`, token: process.env.TOKEN }, hub = new AgentHub(options);
const seen: Record<string, unknown> = {}, thrown = (call: Promise<unknown>) => call.catch((error) => error);

const lit: ActionResult = await hub.deviceTurn({ target: "Desk Lamp", state: "on" });
seen.lit = [lit.targets[0].state, (await hub.homeStates({ place: "den", domain: "light" })).entities[0].entity_id];
const roomless = { kind: "light", scope: "everywhere", many: true, place: undefined } as unknown as Selector;
seen.refused = [
  await thrown(hub.deviceTurn({ target: roomless, state: "on" })),
  await thrown(hub.deviceTurn({ target: "light.vivarium", state: "off" })),
  await thrown(hub.run("\\nthrow 1")),
  await thrown(hub.homeStates({ place: undefined as unknown as string })),
  await thrown(new AgentHub({ ...options, token: "wrong" }).homeRooms()),
].map((error) => error instanceof HubError && [error.status, error.details.reason ?? error.details.line ?? null]);

const script = `await deviceTurn({ target: "light.hall", state: "toggle" });
  data.state = (await lockSet({ target: data.door, command: "unlock" })).targets[0].state;`;
const paused = await hub.run<{ state: string }>(script, { door: "lock.front" });
const stillPaused = await hub.wait(paused, 0), waiting = hub.wait(paused);
await hub.resume(JSON.parse(JSON.stringify(paused)), { approved: true });
const again = await thrown(hub.resume(paused, { approved: true }));
seen.resumed = [stillPaused.status, (await waiting).data.state, again instanceof HubError && again.code];

const onInterrupt = ({ kind }: { kind: string }) => (kind === "code" ? { code: "73914" } : { approved: true });
seen.asked = (await new AgentHub({ ...options, onInterrupt }).lockSet({ target: "lock.safe", command: "unlock" })).ok;

const tools = Object.fromEntries(hub.tools().map((tool) => [tool.name, tool]));
const pressed = await thrown(tools.deviceActivate.execute({ target: "button.feeder" }));
seen.pressed = pressed instanceof HubInterrupted && pressed.run.interrupt?.data.kind;
seen.outside = [(await hub.mcpGardenMoisture({ bed: "roses" })).text, tools.mcpGardenOdd.inputSchema.properties];
console.log(JSON.stringify(seen));
"""
WRONG = """import { AgentHub } from "./hub.js"; const hub = new AgentHub({ url: "", token: "" });
hub.deviceTurn({ target: "a", state: "dim" });
hub.lightSet({ target: "a", brightnes: 5 });
hub.mcpGardenWater({ bed: 7 });
hub.lockSet();
hub.deviceExplode();
(await hub.homeStates()).rooms;
"""


async def test_the_client_compiles_rejects_wrong_arguments_and_runs_under_node(home, hub, admin, tmp_path):
    (tmp_path / "schemas.json").write_text(json.dumps({"odd": {"properties": ODD_FIELDS}}))
    await admin.post("mcp-servers", Garden(tmp_path).config() | {"name": "garden", "timeout": 60})
    status, output = await agenthub(tmp_path, "client", f"{hub.url}/dashboard/", "-o", "hub.ts", typed=ADMIN_TOKEN)
    assert (status, output) == (0, "Wrote hub.ts.\n")
    assert not re.search(rf"^import |{ADMIN_TOKEN}", (tmp_path / "hub.ts").read_text(encoding="utf-8"), re.M)

    sources = {"program.ts": PROGRAM, "wrong.ts": WRONG, "node.d.ts": AMBIENT}
    sources |= {f"documented{number}.ts": text for number, text in enumerate(DOCUMENTED)}
    for name, text in {**sources, "package.json": '{"type": "module"}'}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    complaints = await tsc(tmp_path, *STRICTER, "--lib", "es2022", *sources)
    assert [line.partition(",")[0] for line in complaints] == [f"wrong.ts({n}" for n in range(2, 8)], complaints

    command = "env", f"URL={hub.url}", f"TOKEN={ADMIN_TOKEN}", "node", "program.js"
    node = await asyncio.create_subprocess_exec(*command, cwd=tmp_path, stdout=asyncio.subprocess.PIPE)
    assert json.loads((await node.communicate())[0]) == {
        "lit": ["on", "light.desk"],
        "refused": [[400, None], [422, "no_target"], [422, 2], [400, None], [401, None]],
        "resumed": ["interrupted", "unlocked", "RESUMPTION_USED"],
        "asked": True,
        "pressed": "approval",
        "outside": ["41 percent", ODD_FIELDS],
    }
    assert commands(home) == {"light.desk": 1, "light.hall": 1, "lock.front": 1, "lock.safe": 1}

    # The same outside tools are passed on to MCP clients, with their own server's hints.
    async with connected(hub) as client:
        hints = {tool.name.removeprefix("mcpGarden"): tool.annotations for tool in (await client.list_tools()).tools}
        assert [(hints[one].read_only_hint, hints[one].destructive_hint) for one in ("Moisture", "Label", "Water")] == [
            (True, False), (False, False), (False, True)
        ]  # fmt: skip
        assert (await call(client, "mcpGardenMoisture", {"bed": "roses"}))["result"]["text"] == "41 percent"
        await call(client, "mcpGardenWater", {"bed": "roses"}, status="interrupted")


async def test_the_command_names_what_is_wrong_and_keeps_the_old_file(home, hub, tmp_path):
    (file := tmp_path / "hub.ts").write_text("earlier")
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        cases = {
            "lacks the permission script": (hub.url, API_KEY),
            "not as a hub does": (home.url, ADMIN_TOKEN),
            "Cannot reach a hub": (f"127.0.0.1:{unlistening.getsockname()[1]}", ADMIN_TOKEN),
        }
        for cause, (url, token) in cases.items():
            status, output = await agenthub(tmp_path, "client", url, "-o", "hub.ts", token=token)
            assert (status, cause in output, file.read_text()) == (1, True, "earlier"), output
    status, output = await agenthub(tmp_path, "client", port=hub.url.rpartition(":")[2], admin_token=ADMIN_TOKEN)
    assert (status, "  deviceTurn(input: {" in output) == (0, True)
