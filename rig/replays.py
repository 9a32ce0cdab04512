"""Measures the routes for replays, a trial of a config on all of them, and voice turns meanwhile."""

import asyncio
import itertools
import sys
import time
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

import aiohttp

from rig.client import connect
from rig.errors import RigError
from rig.history import ENTITIES, IDLE_TURNS, REPEATS, Talker, get_ms, long_history
from rig.report import p95, table
from rig.synthetic import synthetic

POLL_S = 0.7
MOST_TRIED = 20_000
_CANDIDATE = {"agents": {"cover-agent": {"enabled": False}}}


async def replays(count: int, settings: Sequence[str]) -> Iterator[str]:
    suite = synthetic(ENTITIES)
    lamp = next(entity.name for entity in suite.home.entities if entity.id.startswith("light."))
    async with (
        long_history(suite, count, settings) as (hub, instance),
        connect(instance) as client,
        aiohttp.ClientSession(
            f"{hub.url}/api/v1/observability/", headers={"Authorization": f"Bearer {hub.admin_token}"}
        ) as http,
    ):
        await get_ms(http, "replays")
        times = {path: [await get_ms(http, path) for _ in range(REPEATS)] for path in _paths(count)}
        talker = Talker(client, hub.agent_id, itertools.cycle((f"turn on {lamp}", f"turn off {lamp}")))
        idle = [await talker.turn_ms() for _ in range(IDLE_TURNS)]
        before_mb, started = hub.resident_mb(), time.perf_counter()
        trial, trying = await talker.during(_try(http, min(count, MOST_TRIED)))
        summary = (
            f"{trial['compared']:,} turns compared in {time.perf_counter() - started:.0f} s; "
            f"{trial['changed']:,} would change, and {trial['done'] - trial['compared']:,} were left out. "
            f"One hearing takes {trial['before']['own_ms']} ms. "
            f"Resident: {before_mb:.0f} MB before, {hub.resident_mb():.0f} MB after."
        )
        idle += [await talker.turn_ms() for _ in range(IDLE_TURNS)]
    routes = [[path, f"{median(ms):.0f}", f"{max(ms):.0f}"] for path, ms in times.items()]
    turns = [
        [name, f"{median(ms):.1f}", f"{p95(ms):.1f}", f"{median(ms) / median(idle):.2f}", f"{p95(ms) / p95(idle):.2f}"]
        for name, ms in {"idle": idle, "during the trial": trying}.items()
    ]
    return itertools.chain(
        table([[f"with {count:,} turns", "median ms", "worst ms"], *routes], labels=1),
        ["", summary, ""],
        table([["voice turns", "median ms", "p95 ms", "ratio", "ratio of p95"], *turns], labels=1),
    )


def _paths(count: int) -> list[str]:
    lists = ("", f"?limit=200&offset={max(count - 200, 0)}", "?search=zebra", "?model=m&recipe=default", "?user_id=ada")
    others = ("1", "aggregate", "aggregate?path=model", "trajectory?session_id=copy-1", "dataset?limit=200")
    return [*(f"replays{query}" for query in lists), *(f"replays/{path}" for path in others)]


async def _try(http: aiohttp.ClientSession, count: int) -> Any:
    trial = await _ask(http, "trials", {"config": _CANDIDATE, "limit": count})
    while trial["status"] == "running":
        await asyncio.sleep(POLL_S)
        trial = await _ask(http, f"trials/{trial['id']}")
        print(f"\rReplayed: {trial['done']:,} of {trial['total']:,}", end="", file=sys.stderr)
    print(file=sys.stderr)
    if trial["status"] != "completed":
        raise RigError(f"the trial has {trial['status']}: {trial['error']}")
    return trial


async def _ask(http: aiohttp.ClientSession, path: str, body: object = None) -> Any:
    async with http.request("POST" if body else "GET", path, json=body) as response:
        if not response.ok:
            raise RigError(f"{path}: {response.status} {await response.text()}")
        return await response.json()
