"""Measures the admin routes that read a long history, and voice turns meanwhile."""

import asyncio
import itertools
import sqlite3
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import aiohttp

from rig.case_files import Suite
from rig.client import Client, connect
from rig.errors import RigError
from rig.hub import Hub, run_hub
from rig.instance import Instance, home_assistant
from rig.report import p95, table
from rig.synthetic import synthetic

ENTITIES = 200
REPEATS = 5
IDLE_TURNS = 100
PAUSE_S = 0.02
SPAN_S = 29 * 86_400
ANALYTICS = ("overview", "requests", "agents", "cache", "cache/tiers", "tokens", "errors", "rewrite")


@dataclass(frozen=True)
class Talker:
    client: Client
    agent_id: str
    sentences: Iterator[str]

    async def turn_ms(self) -> float:
        await asyncio.sleep(PAUSE_S)
        started = time.perf_counter()
        await self.client.converse(self.agent_id, next(self.sentences))
        return (time.perf_counter() - started) * 1000

    async def during[T](self, work: Coroutine[None, None, T]) -> tuple[T, list[float]]:
        task = asyncio.create_task(work)
        turns_ms = [await self.turn_ms()]
        while not task.done():
            turns_ms.append(await self.turn_ms())
        return task.result(), turns_ms


@asynccontextmanager
async def long_history(suite: Suite, count: int, settings: Sequence[str]) -> AsyncIterator[tuple[Hub, Instance]]:
    """Start a hub in the suite's home, with copies of its cases as stored turns."""
    if count < 1:
        raise RigError("a history has at least one turn")
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with (
            home_assistant(suite.home, Path(work)) as instance,
            run_hub(instance, Path(work), settings=["retention_mb=100000", *settings]) as hub,
        ):
            async with connect(instance) as client:
                for case in suite.cases:
                    await client.converse(hub.agent_id, case.turns[0].say)
            print(f"Storing {count} turns...", file=sys.stderr)
            await asyncio.to_thread(_multiply, Path(work) / "hub-data/hub.db", count)
            yield hub, instance


def admin_of(hub: Hub) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(f"{hub.url}/api/admin/", headers={"Authorization": f"Bearer {hub.admin_token}"})


async def history(count: int, settings: Sequence[str]) -> Iterator[str]:
    suite = synthetic(ENTITIES)
    lamp = next(entity.name for entity in suite.home.entities if entity.id.startswith("light."))
    async with (
        long_history(suite, count, settings) as (hub, instance),
        connect(instance) as client,
        admin_of(hub) as http,
    ):
        talker = Talker(client, hub.agent_id, itertools.cycle((f"turn on {lamp}", f"turn off {lamp}")))
        first_ms, digesting = await talker.during(get_ms(http, "traces"))
        idle = [await talker.turn_ms() for _ in range(IDLE_TURNS)]
        routes, reading = await talker.during(_time_routes(http, count))
        export_ms, exporting = await talker.during(get_ms(http, "traces/export"))
        idle += [await talker.turn_ms() for _ in range(IDLE_TURNS)]
    once = [["the first read, which digests all", f"{first_ms:.0f}", ""], ["traces/export", f"{export_ms:.0f}", ""]]
    phases = {"idle": idle, "during reads": reading, "during the export": exporting, "during the first read": digesting}
    turns = [
        [name, f"{median(ms):.1f}", f"{p95(ms):.1f}", f"{median(ms) / median(idle):.2f}"] for name, ms in phases.items()
    ]
    return itertools.chain(
        table([[f"with {count:,} turns", "median ms", "worst ms"], *routes, *once], labels=1),
        [""],
        table([["voice turns", "median ms", "p95 ms", "ratio"], *turns], labels=1),
    )


async def _time_routes(http: aiohttp.ClientSession, count: int) -> list[list[str]]:
    last = f"per_page=200&page={max(count // 200, 1)}"
    queries = ("", f"?{last}", "?search=zebra", f"?search=e&{last}", "?agent_id=light-agent&start_date=2020-01-01")
    paths = (
        *(f"{kind}{query}" for kind in ("traces", "conversations") for query in queries),
        *("traces?label=wrong&outcome=done", "traces/labels", "traces/1", f"conversations/copy-{count}"),
        *(f"analytics/{name}?hours=720" for name in ANALYTICS),
        "analytics/requests?hours=720&bucket_minutes=5",
        *("overview?hours=720", "overview/extended?hours=720", "health/extended", "logs?search=zebra"),
    )
    times = {path: [await get_ms(http, path) for _ in range(REPEATS)] for path in paths}
    return [[path, f"{median(ms):.0f}", f"{max(ms):.0f}"] for path, ms in times.items()]


async def get_ms(http: aiohttp.ClientSession, path: str) -> float:
    started = time.perf_counter()
    async with http.get(path) as response:
        if not response.ok:
            raise RigError(f"GET {path}: {response.status} {await response.text()}")
        async for _ in response.content.iter_any():
            pass
    return (time.perf_counter() - started) * 1000


def _multiply(path: Path, count: int) -> None:
    """Copy the turns that were said. Each copy is its own conversation, which is the worst case for their list.

    Of ten copies, three are marked as a model's, one as the cache's, and two as rewritten. One in 100 has a label.
    """
    usage = (
        """[{"model": "m", "duration_ms": 900, "prompt_tokens": 700, "completion_tokens": 30, "cost_usd": 0.0001}]"""
    )
    with closing(sqlite3.connect(path, timeout=30)) as db:
        (said,) = db.execute("SELECT max(id) FROM turns").fetchone()
        db.executescript(f"""
            BEGIN IMMEDIATE;
            CREATE TEMP TABLE copies AS
                WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})
                SELECT n, {said} + n AS new, 1 + n % {said} AS old, n / {said} % 10 AS tenth,
                    {time.time() - SPAN_S} + n * {SPAN_S / count} AS at FROM numbers;
            INSERT INTO conversations SELECT new, 'household', 'copy-' || n, NULL, '{{}}', at FROM copies;
            INSERT INTO runs SELECT new, new, chooser, plan, status, at FROM copies JOIN runs ON id = old;
            INSERT INTO turns SELECT new, new, principal, 'copy-' || n, envelope, text, masked, language, device_id,
                device_name, area_id, at, reply FROM copies JOIN turns ON id = old;
            INSERT INTO calls SELECT new, position, new, action, has_effects, entity_ids, status, result, at, at
                FROM copies JOIN calls ON run = old;
            INSERT INTO traces SELECT new, iif(tenth < 3, 'model', iif(tenth = 3, 'cache', path)), agents,
                duration_ms + abs(random() % 1000) / iif(tenth < 3, 1.0, 100.0), spans,
                iif(tenth < 3, '{usage}', usage),
                iif(tenth <= 3, tenth = 3, NULL), iif(tenth < 3, n % 2, NULL), iif(tenth > 7, n % 2, NULL), NULL
                FROM copies JOIN traces ON turn = old;
            INSERT INTO model_calls SELECT NULL, at, 'm' || n % 3, 900, 300, 700, 30, 0.0001, NULL
                FROM copies WHERE tenth < 3 OR tenth > 7;
            INSERT INTO trace_labels SELECT new, 'wrong', 'wrong' FROM copies WHERE n % 100 = 0;
            COMMIT;
            PRAGMA wal_checkpoint(TRUNCATE);""")
