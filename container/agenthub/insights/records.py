"""Keeps the tables that lists and analytics read, at no cost to a turn: they catch up later, in batches."""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeAlias, TypeVar

from agenthub.core.clock import Clock
from agenthub.core.errors import HubError, StorageError, UnwritableError
from agenthub.core.pacing import BREATHER_S
from agenthub.core.results import Status
from agenthub.core.text import searchable
from agenthub.core.traces import Path, Usage
from agenthub.core.waiting import wait_at_most
from agenthub.runs.errands import PRINCIPAL
from agenthub.runs.history import PROFILES
from agenthub.store.database import Database

_LOGGER = logging.getLogger(__name__)

T = TypeVar("T")
_Note: TypeAlias = tuple[str, tuple[str | float | None, ...]]

INTERVAL_S = 300
TURNS_PER_BATCH = 40
"""A turn may have to wait for one batch."""
MOST_NOTES = 10_000

_SUCCESSES = ", ".join(f"'{status}'" for status in Status if status.succeeded)
_PENDING = f"""
    SELECT turn FROM digests AS waiting WHERE path IS NULL AND error IS NULL AND EXISTS (
        SELECT 1 FROM turns JOIN runs ON runs.id = run WHERE turns.id = waiting.turn AND status != 'running'
    )
    UNION ALL SELECT id FROM turns WHERE id > (SELECT coalesce(max(turn), 0) FROM digests) LIMIT {TURNS_PER_BATCH}"""
_TOTAL = "(SELECT total(json_extract(value, '$.{}')) FROM json_each(usage))"
_DIGEST = f"""
    INSERT OR REPLACE INTO digests
    SELECT turns.id, conversation, heard_at, principal IN ('{PRINCIPAL}', '{Path.ADMIN}'), path,
        iif(path NOT NULL, json_extract(reply, '$.outcome'), NULL),
        coalesce(
            iif(path IS NULL AND status != 'running', 'interrupted', NULL),
            'model_' || model_failure,
            (
                SELECT 'device_' || json_extract(value, '$.status') FROM json_each(reply, '$.targets')
                WHERE json_extract(value, '$.status') NOT IN ({_SUCCESSES})
            ),
            (SELECT value FROM json_each(reply, '$.outcome') WHERE value IN ('not_understood', 'no_target', 'failed'))
        ),
        coalesce(agents, '[]'), duration_ms, action_hit, routing_hit, rewritten,
        CASE WHEN rewritten NOT NULL THEN (
            SELECT json_extract(value, '$.duration_ms') FROM json_each(spans)
            WHERE json_extract(value, '$.name') = 'rewrite'
        ) END,
        searchable(text) || char(10) || searchable(coalesce(json_extract(reply, '$.speech'), '')),
        json_extract({PROFILES}, '$[0]'),
        coalesce(
            (SELECT json_extract(value, '$.model') FROM json_each(usage)
                WHERE json_extract(value, '$.completion_tokens')),
            json_extract(usage, '$[#-1].model')
        ),
        coalesce(json_array_length(usage), 0),
        {_TOTAL.format("prompt_tokens")}, {_TOTAL.format("completion_tokens")}, {_TOTAL.format("cost_usd")},
        (
            SELECT count(*) FROM json_each(usage)
            WHERE coalesce(json_extract(value, '$.cost_usd'), json_extract(value, '$.failure')) IS NULL
        )
    FROM turns JOIN runs ON runs.id = run LEFT JOIN traces ON turn = turns.id WHERE turns.id IN ({_PENDING})"""


class Records:
    def __init__(self, database: Database, clock: Clock) -> None:
        self.database, self._clock = database, clock
        self._notes: deque[_Note] = deque(maxlen=MOST_NOTES)
        self._catching_up = asyncio.Lock()
        self._urgent = asyncio.Event()

    def note_usage(self, usage: Usage, urgent: bool) -> None:
        """What is `urgent` counts against a budget, and must not wait in memory for a crash to lose it."""
        times, tokens = (usage.duration_ms, usage.first_token_ms), (usage.prompt_tokens, usage.completion_tokens)
        row = (self._clock(), usage.model, *times, *tokens, usage.cost_usd, usage.failure)
        self._notes.append(("INSERT INTO model_calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row))
        if urgent:
            self._urgent.set()

    async def costs_since(self, since: float) -> list[tuple[float, float]]:
        """Give the stored costs, each after its time."""
        query = "SELECT at, cost_usd FROM model_calls WHERE at >= ? AND cost_usd"
        return await self.database.scan(lambda db: [(at, cost) for at, cost in db.execute(query, (since,))])

    async def unpriced_since(self, since: float) -> list[str]:
        """Name the models that have answered at a price that was not known."""
        query = "SELECT DISTINCT model FROM model_calls WHERE at >= ? AND cost_usd IS NULL AND failure IS NULL"
        return await self.read(lambda db: sorted(model for (model,) in db.execute(query, (since,))))

    def note_fault(self, error: HubError) -> None:
        """Count a turn that ended with no reply. The journal may know nothing of it."""
        self._notes.append(("INSERT INTO incidents VALUES (NULL, ?, 'fault', ?, 1)", (self._clock(), error.code)))

    async def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """Read beside the turns, with all that has happened so far in view, as far as it could be stored."""
        with suppress(UnwritableError):
            await self._catch_up()
        return await self.database.scan(query)

    async def keep_current(self) -> None:
        while True:
            self._urgent.clear()
            try:
                await self._catch_up()
            except StorageError as error:
                _LOGGER.warning("The history could not be brought up to date: %s", error)
            await wait_at_most(self._urgent, INTERVAL_S)

    async def aclose(self) -> None:
        """Store what is only in memory. Digests can wait for the next start."""
        if self._notes:
            with suppress(StorageError):
                await self._store_batch()

    async def _catch_up(self) -> None:
        async with self._catching_up:
            while await self._store_batch() == TURNS_PER_BATCH:  # noqa: ASYNC110 - It rests, and waits for nothing.
                await asyncio.sleep(BREATHER_S)

    async def _store_batch(self) -> int:
        notes = [self._notes.popleft() for _ in range(len(self._notes))]
        try:
            return await self.database.write(partial(_store, notes, self._clock()))
        except StorageError:
            self._notes.extendleft(reversed(notes))
            raise


def _store(notes: list[_Note], now: float, db: sqlite3.Connection) -> int:
    """Give the number of turns that were digested. With nothing new, nothing reaches the disk."""
    for statement, row in notes:
        db.execute(statement, row)
    if db.execute("INSERT INTO incidents SELECT NULL, ?, 'invalidation', * FROM cache_losses", (now,)).rowcount:
        db.execute("DELETE FROM cache_losses")
    # Defining a function again would make SQLite compile each of a turn's statements again.
    if not db.execute("SELECT 1 FROM pragma_function_list WHERE name = 'searchable'").fetchall():
        db.create_function("searchable", 1, searchable, deterministic=True)
    return db.execute(_DIGEST).rowcount
