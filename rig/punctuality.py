"""Measures how late timers ring, and what an idle hub costs, with many items on the schedule."""

import asyncio
import json
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil

from rig.client import Client, connect
from rig.errors import RigError
from rig.hub import Hub, run_hub
from rig.instance import home_assistant
from rig.report import table
from rig.synthetic import synthetic

ENTITIES = 200
TIMERS = 20
IDLE_S = 45
SETTLING_S = 4
"""The hub brings its history up to date a moment after the last turn, for Home Assistant's sensors."""


async def punctuality(count: int, settings: Sequence[str]) -> Iterator[str]:
    home = synthetic(ENTITIES).home
    lamp = next(entity.name for entity in home.entities if entity.id.startswith("light."))
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        folder = Path(work) / "hub-data"
        async with (
            home_assistant(home, Path(work)) as instance,
            run_hub(instance, Path(work), settings=settings) as hub,
            connect(instance) as client,
        ):
            print(f"Asking for {count} items...", file=sys.stderr)
            turns_ms = [await _timed(client, hub, _sentence(number, lamp)) for number in range(count)]
            if (stored := len(_items(folder))) != count:
                raise RigError(f"the hub stored {stored} of {count} items")
            share, changed = await _idle(hub, folder)
            late_ms = [await _lateness_ms(client, hub, folder) for _ in range(TIMERS)]
            rows = [
                ["pending items", str(count)],
                ["setting one of the last 100, median ms", f"{median(turns_ms[-100:] or [0]):.1f}"],
                ["timer late by, median ms", f"{median(late_ms):.1f}"],
                ["timer late by, worst ms", f"{max(late_ms):.1f}"],
                ["idle, % of a core", f"{share * 100:.2f}"],
                ["idle, files written", str(changed)],
                ["resident MB", f"{hub.resident_mb():.0f}"],
            ]
    return table(rows, labels=1)


def _sentence(number: int, lamp: str) -> str:
    later = f"{600 + number // 4} minutes"
    return (
        f"set a timer for {later}",
        f"wake me in {later}",
        f"remind me in {later} to water the plants",
        f"turn off {lamp} in {later}",
    )[number % 4]


async def _timed(client: Client, hub: Hub, text: str) -> float:
    started = time.perf_counter()
    await client.converse(hub.agent_id, text)
    return (time.perf_counter() - started) * 1000


def _items(folder: Path, condition: str = "1") -> list[str]:
    with closing(sqlite3.connect(f"file:{folder / 'hub.db'}?mode=ro", uri=True)) as db:
        return [item for (item,) in db.execute(f"SELECT item FROM scheduled WHERE {condition}")]


async def _idle(hub: Hub, folder: Path) -> tuple[float, int]:
    """Give the share of a core that the hub uses, and how many of its files change, its log included."""

    def sample() -> tuple[float, set[tuple[Path, int, int]]]:
        used = psutil.Process(hub.pid).cpu_times()
        files = (file for file in (*folder.rglob("*"), hub.log) if file.is_file())
        return used.user + used.system, {(file, file.stat().st_mtime_ns, file.stat().st_size) for file in files}

    await asyncio.sleep(SETTLING_S)
    used_before, files_before = sample()
    await asyncio.sleep(IDLE_S)
    used, files = sample()
    return (used - used_before) / IDLE_S, len(files - files_before)


async def _lateness_ms(client: Client, hub: Hub, folder: Path) -> float:
    """Time a timer from its stored end until its notification reaches a client of Home Assistant."""
    async with connect(client.instance) as listener:
        await listener.call("persistent_notification/subscribe")
        await listener.socket.receive_json()
        await client.converse(hub.agent_id, "set a probe timer for 1 second")
        waiting = "json_extract(item, '$.name') = 'probe' AND json_extract(item, '$.phase') IS NULL"
        (item,) = _items(folder, waiting)
        await listener.socket.receive_json(timeout=30)
        return (time.time() - float(json.loads(item)["due"])) * 1000
