"""Measures reading many passages, searching them, and voice turns meanwhile."""

import asyncio
import itertools
import random
import sqlite3
import string
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

import aiohttp
import psutil

from rig.client import connect
from rig.errors import RigError
from rig.history import ENTITIES, IDLE_TURNS, Talker
from rig.hub import run_hub
from rig.instance import home_assistant
from rig.report import p95, table
from rig.synthetic import synthetic

FILES = 10
VOCABULARY = 30_000
WORDS_PER_PASSAGE = 90
SEARCHES = 30
POLL_S = 0.5
_RANKS = {
    "rare words": (3000, VOCABULARY),
    "middling words": (100, 3000),
    "the commonest words": (0, 20),
    "a mix": None,
}


class _Corpus:
    """Invented words, as frequent as their rank makes the words of a language."""

    def __init__(self) -> None:
        self._chance = chance = random.Random(1)
        self._words = [
            "".join(chance.choices(string.ascii_lowercase, k=chance.randint(4, 9))) for _ in range(VOCABULARY)
        ]
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def text(self, count: int) -> str:
        return " ".join(self._chance.choices(self._words, cum_weights=self._weights, k=count))

    def question(self, ranks: tuple[int, int] | None) -> str:
        return " ".join(self._chance.sample(self._words[slice(*ranks)], 4)) if ranks else self.text(12)


async def documents(count: int, settings: Sequence[str]) -> Iterator[str]:
    if count < FILES:
        raise RigError(f"there are at least {FILES} passages")
    suite, corpus = synthetic(ENTITIES), _Corpus()
    lamp = next(entity.name for entity in suite.home.entities if entity.id.startswith("light."))
    texts = ["\n\n".join(corpus.text(WORDS_PER_PASSAGE) for _ in range(count // FILES)).encode() for _ in range(FILES)]
    with tempfile.TemporaryDirectory(prefix="agenthub-benchmark-") as work:
        async with (
            home_assistant(suite.home, Path(work)) as instance,
            run_hub(instance, Path(work), settings=settings) as hub,
            connect(instance) as client,
            aiohttp.ClientSession(
                f"{hub.url}/api/v1/storage/", headers={"Authorization": f"Bearer {hub.admin_token}"}
            ) as http,
        ):
            talker = Talker(client, hub.agent_id, itertools.cycle((f"turn on {lamp}", f"turn off {lamp}")))
            phases = {"idle": [await talker.turn_ms() for _ in range(IDLE_TURNS)]}
            store, before_mb = f"vector-stores/{(await _ask(http, 'vector-stores', json={}))['id']}", hub.resident_mb()
            started = time.perf_counter()
            members, phases["while files are read"] = await talker.during(_ingest(http, store, texts))
            reading_s, index = time.perf_counter() - started, Path(work) / "hub-data/index/passages.db"
            if members[0]["embedded"] is not None:
                phases["while passages are embedded"] = [await talker.turn_ms() for _ in range(IDLE_TURNS)]
                await asyncio.to_thread(_invent_vectors, index)
            else:
                phases["idle"] += [await talker.turn_ms() for _ in range(IDLE_TURNS)]
            searches = [
                [name, *await _time_searches(http, store, [corpus.question(ranks) for _ in range(SEARCHES)], hub.pid)]
                for name, ranks in _RANKS.items()
            ]
            summary = (
                f"{sum(one['passages'] for one in members):,} passages, {sum(map(len, texts)) / 1e6:.0f} MB, read in "
                f"{reading_s:.0f} s. Index: {index.stat().st_size / 1e6:.0f} MB. "
                f"Resident: {before_mb:.0f} MB before, {hub.resident_mb():.0f} MB after."
            )
    return _report(summary, searches, phases)


def _report(summary: str, searches: list[list[str]], phases: dict[str, list[float]]) -> Iterator[str]:
    idle = median(phases["idle"])
    turns = [[name, f"{median(ms):.1f}", f"{p95(ms):.1f}", f"{median(ms) / idle:.2f}"] for name, ms in phases.items()]
    return itertools.chain(
        [summary, ""],
        table([["a search for", "median ms", "worst ms", "processor ms, mean"], *searches], labels=1),
        [""],
        table([["voice turns", "median ms", "p95 ms", "ratio"], *turns], labels=1),
    )


async def _ask(http: aiohttp.ClientSession, path: str, **body: Any) -> Any:
    async with http.request("POST" if body else "GET", path, **body) as response:
        if not response.ok:
            raise RigError(f"{path}: {response.status} {await response.text()}")
        return await response.json()


async def _ingest(http: aiohttp.ClientSession, store: str, texts: Sequence[bytes]) -> Any:
    for at, text in enumerate(texts):
        (form := aiohttp.FormData()).add_field("file", text, filename=f"manual-{at}.txt")
        await _ask(http, f"{store}/files", json={"file_id": (await _ask(http, "files", data=form))["id"]})
    while True:
        members = (await _ask(http, f"{store}/files"))["data"]
        print(f"\rRead: {sum(one['progress'] for one in members) / FILES:.0%}", end="", file=sys.stderr)
        if failed := [one["last_error"] for one in members if one["last_error"]]:
            raise RigError(f"a file was not read: {failed[0]}")
        if all(one["status"] == "completed" for one in members):
            print(file=sys.stderr)
            return members
        await asyncio.sleep(POLL_S)


async def _time_searches(http: aiohttp.ClientSession, store: str, queries: Sequence[str], pid: int) -> list[str]:
    """The hub's processor time says more than the clock does when the machine is busy."""
    before_s = sum(psutil.Process(pid).cpu_times()[:2])
    ms = [await _search_ms(http, store, query) for query in queries]
    used_ms = (sum(psutil.Process(pid).cpu_times()[:2]) - before_s) * 1000
    return [f"{one:.0f}" for one in (median(ms), max(ms), used_ms / len(queries))]


async def _search_ms(http: aiohttp.ClientSession, store: str, query: str) -> float:
    started = time.perf_counter()
    if not (await _ask(http, f"{store}/search", json={"query": query}))["data"]:
        raise RigError(f"nothing was found for {query}")
    return (time.perf_counter() - started) * 1000


def _invent_vectors(path: Path) -> None:
    """Embedding all would take an hour. A search takes as long over random signs, and copies of one vector."""
    chance = random.Random(2)
    with closing(sqlite3.connect(path, timeout=30)) as db, db:
        sample = db.execute("SELECT count, model, bits, bytes FROM signs JOIN vectors ON passage = first").fetchone()
        if not sample:
            raise RigError("no passage was embedded")
        count, model, bits, whole = sample
        rows = [row for (row,) in db.execute("SELECT rowid FROM passages")]
        signs = [(row, count, model, chance.randbytes(len(bits))) for row in rows if row % count == 0]
        db.executemany("INSERT OR IGNORE INTO signs VALUES (?, ?, ?, ?)", signs)
        db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [(row, whole) for row in rows])
