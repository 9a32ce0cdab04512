"""Has the hub do each of its long jobs, and measures how long it is deaf meanwhile."""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import aiohttp

from rig.case_files import Home
from rig.client import connect
from rig.errors import RigError
from rig.history import long_history
from rig.hub import Hub, finish_wizard
from rig.instance import Instance, Login
from rig.process import tail
from rig.report import table
from rig.slow_model import ANSWER, slow_model
from rig.synthetic import TOPICS, synthetic

TURNS = 20_000
CACHED = 1000
MESSAGES = 1000
PING_EVERY_S = 0.002
SETTLE_S = 0.3
"""After a job, for what it has set off."""
EMBEDDING_S = 10
MODEL_TRIES = 10
PASSWORD = "a long enough password"
DASHBOARD = (
    "overview/extended?hours=720", "analytics/requests?hours=720", "traces?search=e", "conversations", "layout",
    "devices?search=lamp", "checkup", "examples", "entity-index/stats", "entities/search?q=lamp", "settings", "agents",
    "agents/visibility-summary", "domain-agent-map", "satellites", "misses", "health/extended",
)  # fmt: skip


@dataclass(frozen=True)
class _Jobs:
    hub: Hub
    instance: Instance
    http: aiohttp.ClientSession

    async def ask(self, method: str, path: str, **options: Any) -> bytes:
        async with self.http.request(method, path, **options) as response:
            # Joining or decoding a large body here would delay the pings.
            pieces = [piece async for piece in response.content.iter_any()]
            if not response.ok:
                raise RigError(f"{method} {path}: {response.status} {b''.join(pieces)[:500]!r}")
            return b"".join(pieces[:20])

    async def get(self, *paths: str) -> None:
        for path in paths:
            await self.ask("GET", path)

    async def say(self, text: str, language: str = "en") -> str:
        return (await self.ask("POST", "/api/conversation", json={"text": text, "language": language})).decode()

    async def configure(self, changes: dict[str, Any]) -> None:
        async with self.http.get("/api/v1/config") as response:
            guard = {"If-Match": response.headers["ETag"]}
        await self.ask("PATCH", "/api/v1/config", json=changes, headers=guard)

    async def first_model_turn(self, url: str) -> None:
        await self.configure({"models": {"default": "openai/slow", "providers": {"openai": {"api_base": url}}}})
        # On a busy machine the first turns run out of time before it is loaded.
        for _ in range(MODEL_TRIES):
            if ANSWER in await self.say("tell me about otters"):
                return
        raise RigError(f"the model was not reached:\n{tail(self.hub.log)}")

    async def embed(self) -> None:
        await self.configure({"embeddings": {"source": "local"}})
        state = "loading"
        while state == "loading":
            await asyncio.sleep(1)
            state = json.loads(await self.ask("GET", "/startup-status"))["models"][0]["state"]
        if state != "ready":
            raise RigError(f"the embedding model could not be loaded:\n{tail(self.hub.log)}")
        await asyncio.sleep(EMBEDDING_S)

    async def import_cache(self, envelope: bytes) -> None:
        (form := aiohttp.FormData()).add_field("file", envelope, filename="cache.json")
        await self.ask("POST", "/api/admin/cache/import", data=form)
        if not json.loads(await self.ask("GET", "/api/admin/cache/entries"))["total"]:
            raise RigError("nothing was imported")

    async def in_home_assistant(self, command: str, **fields: Any) -> None:
        """The turn waits until the hub has followed the change."""
        async with connect(self.instance) as client:
            await client.call(command, **fields)
        await self.say("what time is it")

    async def long_chat(self) -> str:
        created = json.loads(await self.ask("POST", "/api/agents/conversations", json={"agentId": "orchestrator"}))
        path = f"/api/agents/conversations/{created['conversation']['id']}"
        for _ in range(MESSAGES // 2):
            await self.ask("POST", f"{path}/messages", json={"message": "what time is it"})
        return path


def _listed(jobs: _Jobs, home: Home, chat: str, model_url: str) -> dict[str, Callable[[], Awaitable[object]]]:
    post, device_id = partial(jobs.ask, "POST"), next(iter(jobs.instance.devices.values()))
    change = {"current_password": PASSWORD, "new_password": f"{PASSWORD} too"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
    opening = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    return {
        "nothing": partial(asyncio.sleep, 1),
        "digesting the history": partial(jobs.get, "/api/admin/traces"),
        "the dashboard's reads": partial(jobs.get, *(f"/api/admin/{path}" for path in DASHBOARD)),
        "listing all entities": partial(jobs.get, "/api/admin/entities"),
        "the first page": partial(jobs.get, "/setup/"),
        "argon2: the account": partial(finish_wizard, jobs.hub, Login("admin", PASSWORD)),
        "argon2: a new password": partial(post, "/api/admin/password", json=change),
        "the first /openapi.json": partial(jobs.get, "/openapi.json"),
        "the config's schema": partial(jobs.get, "/api/v1/config/schema"),
        "a config change": partial(jobs.configure, {"pause_timeout_s": 60}),
        "loading German": partial(jobs.say, "wie spät ist es", "de"),
        "loading Polish templates": partial(jobs.say, "która godzina", "pl"),
        "the first script": partial(post, "/api/eval", json={"script": "const n: number = 1; return n"}),
        "the scripts' typings": partial(jobs.get, "/api/eval/typings", "/api/eval/actions"),
        "importing MCP": partial(post, "/api/mcp", json=opening),
        "importing litellm": partial(jobs.first_model_turn, model_url),
        "importing a cache": partial(jobs.import_cache, _envelope(home)),
        "exporting the caches": partial(jobs.get, "/api/admin/cache/export"),
        "exporting the history": partial(jobs.get, "/api/admin/traces/export"),
        "exporting a chat": partial(jobs.get, *(f"{chat}/export?format={one}" for one in ("json", "html", "pdf"))),
        "a backup": partial(post, "/api/admin/backup", json={"passphrase": PASSWORD}),
        "renaming a device": partial(
            jobs.in_home_assistant, "config/device_registry/update", device_id=device_id, name_by_user="Renamed"
        ),
        "reloading the registries": partial(post, "/api/admin/entity-index/refresh"),
        "loading and using embeddings": jobs.embed,
    }


async def stalls(entities: int, settings: Sequence[str]) -> Iterator[str]:
    suite = synthetic(entities)
    rows = [["job", "takes, s", "pings", "median ms", "longest ms", "less waiting for a core", "the loop's own ms"]]
    async with (
        slow_model((0, 0)) as model_settings,
        long_history(suite, TURNS, settings) as (hub, instance),
        aiohttp.ClientSession(hub.url, headers={"Authorization": f"Bearer {hub.admin_token}"}) as http,
    ):
        jobs = _Jobs(hub, instance, http)
        for name, job in _listed(jobs, suite.home, await jobs.long_chat(), model_settings[1].partition("=")[2]).items():
            print(f"Timing {name}...", file=sys.stderr)
            rows.append([name, *await _pinged(hub, job)])
    return table(rows, labels=1)


async def _pinged(hub: Hub, job: Callable[[], Awaitable[object]]) -> list[str]:
    async def work() -> float:
        started = time.perf_counter()
        await job()
        return await asyncio.sleep(SETTLE_S, time.perf_counter() - started)

    pings = list[tuple[float, float, float]]()
    async with aiohttp.ClientSession(hub.url) as http:
        await http.get("/health")
        task, before = asyncio.create_task(work()), _clocks_ms(hub.pid)
        while not task.done():
            await asyncio.sleep(PING_EVERY_S)
            started = time.perf_counter()
            async with http.get("/health") as response:
                await response.read()
            ms, after = (time.perf_counter() - started) * 1000, _clocks_ms(hub.pid)
            pings.append((ms, max(ms - (after[1] - before[1]), 0), after[0] - before[0]))
            before = after
    longest = (f"{max(column):.0f}" for column in zip(*pings, strict=True))
    return [f"{task.result():.1f}", str(len(pings)), f"{median(ping[0] for ping in pings):.1f}", *longest]


def _clocks_ms(pid: int) -> tuple[float, float]:
    """Give how long the hub's loop has run, and how long it and this process have waited for a free core."""
    (ran, waited, _), (_, own, _) = (Path(f"/proc/{one}/schedstat").read_text().split() for one in (pid, "self"))
    return int(ran) / 1e6, (int(waited) + int(own)) / 1e6


def _envelope(home: Home) -> bytes:
    lights = [one for one in home.entities if one.id.startswith("light.")][:CACHED]
    routing = [
        {
            "query_text": f"tell me fact {n} about {TOPICS[n % len(TOPICS)]}",
            "language": "en",
            "agent_id": "general-agent",
        }
        for n in range(CACHED)
    ]
    action = [
        {"query_text": f"turn on the {one.name}", "language": "en", "agent_id": "light-agent"}
        | {"cached_action": {"service": "light/turn_on", "entity_id": one.id}}
        for one in lights
    ]
    tiers = {"routing": routing, "action": action}
    return json.dumps({"format_version": 4, "schema_version": 4, "tiers": tiers}).encode()
