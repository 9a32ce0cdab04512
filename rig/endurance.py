"""Takes very many real turns, and measures whether time, memory and the database stay flat, and what is written."""

import itertools
import random
import sqlite3
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

import aiohttp
import psutil

from rig.errors import RigError
from rig.history import admin_of, get_ms
from rig.hub import Hub, run_hub
from rig.instance import Instance, home_assistant
from rig.report import p95, table
from rig.rooms import Line, Room, home_of, rooms

ROOMS = 50
PARTS = 10
TURNS_A_DAY = 200


@dataclass
class _Speaker:
    socket: aiohttp.ClientWebSocketResponse
    lines: Iterator[tuple[Room, Line, dict[str, str]]]
    faults: list[str] = field(default_factory=list)

    async def turn_ms(self) -> float:
        (room, line, fields), speech, frame = next(self.lines), "", dict[str, str]()
        started = time.perf_counter()
        await self.socket.send_json({"text": line.say, "turn_id": uuid.uuid4().hex, "language": "en", **fields})
        while not frame.get("done"):
            frame = await self.socket.receive_json()
            speech += frame.get("token") or frame.get("error") or ""
        ms = (time.perf_counter() - started) * 1000
        if room.fault_in(line, speech):
            self.faults.append(f"{room.name}: {line.say!r} -> {speech!r}")
        return ms


async def endurance(count: int, settings: Sequence[str]) -> Iterator[str]:
    if count < PARTS:
        raise RigError(f"there are at least {PARTS} turns")
    places = rooms(ROOMS)
    rows = [["turns", "median ms", "p95 ms", "hub, MB", "HA, MB", "turns kept", "database, MB", "written a turn, kB"]]
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with (
            home_assistant(home_of(places), Path(work)) as instance,
            run_hub(instance, Path(work), settings=["api.turns_per_minute=1000000", *settings]) as hub,
            admin_of(hub) as http,
            http.ws_connect(f"{hub.url}/ws/conversation") as socket,
        ):
            speaker, started = _Speaker(socket, _lines(places, instance)), time.perf_counter()
            for part in range(1, PARTS + 1):
                before, size = _written(hub), count // PARTS
                ms = [await speaker.turn_ms() for _ in range(size)]
                # Reading the history has the hub digest the turns now, which it otherwise does every five minutes.
                await get_ms(http, "traces/labels")
                times, written_kb = (median(ms), p95(ms)), (_written(hub) - before) / size / 1000
                sizes = _sizes(hub, instance, Path(work) / "hub-data/hub.db")
                rows.append([f"{part * size:,}", *(f"{one:.2f}" for one in times), *sizes, f"{written_kb:.0f}"])
                print(f"\r{part * size:,} turns in {time.perf_counter() - started:.0f} s", end="", file=sys.stderr)
            print(file=sys.stderr)
            day_mb = await _one_day(speaker, hub, http) / 1e6
    summary = (
        f"Wrong or failed turns: {len(speaker.faults)}. A day of {TURNS_A_DAY} turns, each digested by itself, writes "
        f"{day_mb * 1000 / TURNS_A_DAY:.0f} kB a turn: {day_mb:.0f} MB, or {day_mb * 0.365:.1f} GB a year."
    )
    return itertools.chain(table(rows, labels=0), ["", summary], speaker.faults[:PARTS])


async def _one_day(speaker: _Speaker, hub: Hub, http: aiohttp.ClientSession) -> int:
    """In a home, turns are too far apart to share the commit of their digests."""
    before = _written(hub)
    for _ in range(TURNS_A_DAY):
        await speaker.turn_ms()
        await get_ms(http, "traces/labels")
    return _written(hub) - before


def _lines(places: Sequence[Room], instance: Instance) -> Iterator[tuple[Room, Line, dict[str, str]]]:
    chance = random.Random(1)
    while room := chance.choice(places):
        fields = {"conversation_id": f"{time.time_ns():x}{chance.getrandbits(40):010x}"}
        for line in room.conversation(chance):
            yield room, line, fields | {"device_id": instance.devices[room.id]}


def _written(hub: Hub) -> int:
    """Count all that the hub has handed to files, even where the kernel would merge two writes to one page."""
    return int(psutil.Process(hub.pid).io_counters().write_chars)


def _sizes(hub: Hub, instance: Instance, database: Path) -> list[str]:
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as db:
        (kept,) = db.execute("SELECT count(*) FROM turns").fetchone()
    on_disk = sum(file.stat().st_size for file in database.parent.glob(f"{database.name}*"))
    home_mb = psutil.Process(instance.pid).memory_info().rss / 1e6
    return [f"{hub.resident_mb():.1f}", f"{home_mb:.1f}", f"{kept:,}", f"{on_disk / 1e6:.1f}"]
