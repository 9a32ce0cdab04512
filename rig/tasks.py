"""Measures a local voice turn while background tasks run, against one while none does."""

import asyncio
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import aiohttp

from rig.errors import RigError
from rig.hub import run_hub
from rig.instance import home_assistant
from rig.instant_model import instant_model
from rig.report import table
from rig.synthetic import synthetic

ENTITIES = 200
ROUNDS = 3
QUIET_TURNS = 100
IDLE_S = 1
"""A burst leaves idle connections, which the hub may close just as one is used again."""
TASK = {"agentId": "orchestrator", "input": "tell me about otters"}


async def tasks(count: int, settings: Sequence[str]) -> Iterator[str]:
    """The model answers at once, so the tasks keep the hub as busy as they can."""
    quiet, busy = list[float](), list[float]()
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with instant_model() as model, home_assistant(synthetic(ENTITIES).home, Path(work)) as instance:
            settings = [*model.settings, "local_parser=true", "api.turns_per_minute=1000000", *settings]
            async with (
                run_hub(instance, Path(work), settings=settings) as hub,
                aiohttp.ClientSession(
                    hub.url,
                    headers={"Authorization": f"Bearer {hub.admin_token}"},
                    connector=aiohttp.TCPConnector(keepalive_timeout=IDLE_S),
                ) as http,
            ):
                await _ask(http, "conversation", {"text": TASK["input"]})
                for _ in range(ROUNDS):
                    quiet += [await _turn_ms(http) for _ in range(QUIET_TURNS)]
                    busy += await _beside_tasks(http, count)
                done = await _count(http, "completed")
    if done != count * ROUNDS:
        raise RigError(f"only {done} of {count * ROUNDS} tasks completed")
    rows = [
        [name, str(len(times)), f"{median(times):.1f}", f"{quantiles(times, n=20)[-1]:.1f}", f"{ratio:.2f}"]
        for name, times in (("no tasks", quiet), (f"bursts of {count} tasks", busy))
        for ratio in [median(times) / median(quiet)]
    ]
    return table([["", "turns", "median ms", "p95 ms", "ratio of medians"], *rows], labels=1)


async def _beside_tasks(http: aiohttp.ClientSession, count: int) -> list[float]:
    await asyncio.gather(*(_ask(http, "agents/tasks", TASK) for _ in range(count)))
    times = [await _turn_ms(http)]
    while await _count(http, "pending"):
        times.append(await _turn_ms(http))
    while await _count(http, "running"):
        pass
    return times


async def _turn_ms(http: aiohttp.ClientSession) -> float:
    started = time.perf_counter()
    await _ask(http, "conversation", {"text": "what time is it"})
    return (time.perf_counter() - started) * 1000


async def _count(http: aiohttp.ClientSession, status: str) -> int:
    return int((await _ask(http, f"agents/tasks?userId=household&status={status}&limit=1"))["total"])


async def _ask(http: aiohttp.ClientSession, path: str, body: dict[str, str] | None = None) -> Any:
    async with http.request("POST" if body else "GET", f"/api/{path}", json=body) as response:
        if not response.ok:
            raise RigError(f"{path} answered {response.status}: {await response.text()}")
        return await response.json()
