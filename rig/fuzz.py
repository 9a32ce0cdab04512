"""Runs schemathesis against a throwaway hub on loopback. It fails on a 500, and on a reply that breaks its schema."""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import aiohttp

from rig.case_files import load
from rig.demo import SAMPLE_HOME, SUGGESTIONS
from rig.errors import RigError
from rig.hub import Hub, run_hub
from rig.instance import ROOT, home_assistant
from rig.process import child, run_main

# Writes are let in by name, so that a new one that connects somewhere or starts a program is never tried by oversight.
# None of them can undo these settings, with which no model's name leads anywhere and no file starts its reader.
_HUB_SETTINGS = ("models.local_only=true", "files.attachments=false")
_READS = r"/health|/ready|/startup-status|/openapi.json|/docs|/v1/|/api/(health|v1|admin|agents|eval)"
_ADMIN_WRITES = (
    "timers|calendar|send-devices|chat|personality|rewrite|budget|entity-|domain-agent-map|agents|custom-agents|mcp/"
    "|traces|approvals|cache/(entries|flush|import)|misses|learned-names|memories|checkup|devices|satellites|tokens"
)
_WRITES = (
    rf"/api/admin/({_ADMIN_WRITES})|/api/conversation|/api/integration/(ask|remote|announce|briefing|schedule)"
    r"|/api/agents/(conversations|tasks/|files/)|/api/v1/(config/(validate|plan)|storage/(vector-stores|files/))"
    r"|/api/v1/(config/recipes/validate|plugins/\w+/preview|storage/context-recovery)"
    r"|/api/v1/storage/(memories|response-cache)|/api/v1/observability/(outcomes|trials/\{id\}/cancel)"
    r"|/api/v1/(routing/preview|diagnostics/)"
)
_NEVER = r"/api/admin/(llm-providers|mcp-servers/\{|ha-connection)|/api/agents/.*/export"
_ENDLESS = r".*/stream$"
# 502 and 503 are how the hub tells that Home Assistant has refused, or that no model is there.
_SETTINGS = '[checks.not_a_server_error]\nexpected-statuses = ["2xx", "3xx", "4xx", "501", "502", "503"]\n'
_CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def _is_tried(method: str, path: str) -> bool:
    if re.match(_NEVER, path) or (method == "get" and re.match(_ENDLESS, path)):
        return False
    return bool(re.match(_READS if method == "get" else _WRITES, path))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("--only", type=re.compile, default="", metavar="REGEX", help="try only paths that hold it")
    parser.add_argument("--examples", type=int, default=25, help="random requests for each operation (default: 25)")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


async def _live_a_little(hub: Hub) -> str:
    """Leave turns, a timer and a chat behind, so that replies are not all empty. Give settings that name them."""
    headers = {"Authorization": f"Bearer {hub.admin_token}"}
    async with aiohttp.ClientSession(hub.url, headers=headers, raise_for_status=True) as http:

        async def ask(path: str, **body: object) -> Any:
            async with http.request("POST" if body else "GET", path, json=body or None) as reply:
                return await reply.json()

        for text in (*SUGGESTIONS, "set a timer for 50 minutes", "remember that the key is blue", "flumph the wug"):
            await ask("/api/conversation", text=text)
        agent = (await ask("/api/agents/agents"))["agents"][0]["id"]
        chat = (await ask("/api/agents/conversations", agentId=agent))["conversation"]["id"]
        answer = (await ask(f"/api/agents/conversations/{chat}/messages", message=SUGGESTIONS[0]))["response"]["id"]
        trace = (await ask("/api/admin/traces"))["traces"][0]["trace_id"]
        trial = (await ask("/api/v1/observability/trials", config={"agents": {"light-agent": {"enabled": False}}}))[
            "id"
        ]
    known = {
        "conversation_id": chat,
        "message_id": answer,
        "trace_id": trace,
        "agent_id": "light-agent",
        "entity_id": "light.floor_lamp",
    }
    # A deletion gets made-up ids, or the operations after it would find nothing.
    values = ", ".join(f'"path.{name}" = "{value}"' for name, value in known.items())
    own = (
        f'[[operations]]\ninclude-path-regex = "/observability/{kind}/"\nparameters = {{ "path.id" = "{key}" }}\n'
        for kind, key in (("replays", trace), ("trials", trial))
    )
    return "".join(own) + f'[[operations]]\nexclude-method = "DELETE"\nparameters = {{ {values} }}\n'


async def _operations(hub: Hub, only: re.Pattern[str]) -> list[str]:
    headers = {"Authorization": f"Bearer {hub.admin_token}"}
    async with aiohttp.request("GET", f"{hub.url}/openapi.json", headers=headers, raise_for_status=True) as reply:
        paths = (await reply.json())["paths"]
    found = [(method, path) for path in paths for method in paths[path] if only.search(path)]
    if not (tried := [f"{method.upper()} {path}" for method, path in found if _is_tried(method, path)]):
        raise RigError("no operation that may be tried fits --only")
    print(f"Trying {len(tried)} of {len(found)} operations. Left out:")
    print(
        *(f"  {method.upper()} {path}" for method, path in found if not _is_tried(method, path)), sep="\n", flush=True
    )
    return tried


async def _fuzz(arguments: argparse.Namespace) -> None:
    uv = shutil.which("uv") or ROOT / ".cache/uv/bin/uv"
    pin = (ROOT / "requirements/schemathesis.txt").read_text().strip()
    with tempfile.TemporaryDirectory(prefix="agenthub-fuzz-") as folder:
        work = Path(folder)
        async with (
            home_assistant(load(SAMPLE_HOME).home, work) as instance,
            run_hub(instance, work, settings=_HUB_SETTINGS) as hub,
        ):
            (work / "schemathesis.toml").write_text(_SETTINGS + await _live_a_little(hub))
            names = [part for name in await _operations(hub, arguments.only) for part in ("--include-name", name)]
            command = (
                *(uv, "tool", "run", "--from", pin, "schemathesis", "run", f"{hub.url}/openapi.json", *names),
                *("--url", hub.url, "--header", f"Authorization: Bearer {hub.admin_token}", "--checks", _CHECKS),
                *("--max-examples", str(arguments.examples), "--seed", str(arguments.seed), "--max-redirects", "0"),
                *("--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all", "--warnings", "off"),
                *("--generation-with-security-parameters", "false", "--request-timeout", "60", "--no-color"),
            )
            async with child(command, work / "schemathesis.log", reports=True) as process:
                assert process.stdout
                async for line in process.stdout:
                    print(line.decode(), end="", flush=True)
                if await process.wait():
                    faults = re.findall(r"(?m)^Traceback.*\n(?: .*\n)+.*", hub.log.read_text())
                    print(*dict.fromkeys(faults), (work / "schemathesis.log").read_text(), sep="\n")
                    raise RigError("schemathesis found faults")


if __name__ == "__main__":
    sys.exit(run_main("fuzz", _fuzz(_arguments())))
