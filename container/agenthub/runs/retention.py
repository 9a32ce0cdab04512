"""What the database forgets: whatever is too old, and the oldest turns when it grows too large."""

import asyncio
import logging
import sqlite3
from dataclasses import dataclass
from functools import partial

from agenthub.core.clock import Clock
from agenthub.core.errors import StorageError
from agenthub.core.pacing import BREATHER_S
from agenthub.core.when import DAY_S
from agenthub.llm.purse import LONGEST_DAY_S
from agenthub.store.database import Database

_LOGGER = logging.getLogger(__name__)

CHECK_INTERVAL_S = 10
ROWS_PER_BATCH = 100
"""A turn may have to wait for one batch."""
RUNS_PER_STEP = 500
FEWEST_RUNS = 1000
"""These stay even if something else fills the database: a retry and an undo need them."""
MOST_CONFIG_VERSIONS = 1000
MOST_INCIDENTS = 100_000
MOST_OFFERED_NAMES = 10_000

_TOO_LARGE = (
    "The database is larger than retention_mb (%g), so the oldest turns and idle conversations go before"
    " retention_days (%g) are over. Raise retention_mb to keep them."
)
_KEPT_WHOLE = """
    SELECT conversation FROM chats JOIN conversations ON id = conversation
    WHERE pinned_at NOT NULL OR (is_written AND max(updated_at, changed_at) >= :before)
    UNION ALL SELECT conversation FROM pauses WHERE expires_at >= :now
    UNION ALL SELECT conversation FROM tasks
    WHERE completed_at IS NULL OR id IN (SELECT task FROM task_notices WHERE due NOT NULL)"""
_TOO_OLD = (
    ("runs", "id", f"started_at < :before AND status != 'running' AND conversation NOT IN ({_KEPT_WHOLE})"),
    (
        "conversations",
        "id",
        f"updated_at < :before AND id NOT IN ({_KEPT_WHOLE})"
        " AND NOT EXISTS (SELECT 1 FROM runs WHERE conversation = conversations.id)",
    ),
    ("erased_turns", "principal, turn_id", "heard_at < :before"),
    ("cache_entries", "tier, id, area_id", "used_at < :before"),
    ("cache_validations", "id", "at < :before"),
    # After a restart, today's costs are what holds the daily budget.
    ("model_calls", "id", f"at < :before AND (at < :now - {LONGEST_DAY_S} OR NOT coalesce(cost_usd, 0))"),
    ("incidents", "id", "at < :before"),
)
_TOO_MANY = (
    ("incidents", "id", f"id <= (SELECT max(id) FROM incidents) - {MOST_INCIDENTS}"),
    ("config_versions", "version", f"version <= (SELECT max(version) FROM config_versions) - {MOST_CONFIG_VERSIONS}"),
    ("offered_names", "words", f"words IN (SELECT words FROM offered_names LIMIT -1 OFFSET {MOST_OFFERED_NAMES})"),
)
_STATEMENTS = tuple(
    f"DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} WHERE {condition} LIMIT {ROWS_PER_BATCH})"
    for table, key, condition in (*_TOO_OLD, *_TOO_MANY)
)
_USED_BYTES = (
    "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
)
_NEXT_STEP = f"""
    SELECT started_at FROM runs WHERE started_at > ? AND started_at <= (
        SELECT min(started_at) FROM (SELECT started_at FROM runs ORDER BY id DESC LIMIT {FEWEST_RUNS})
    ) ORDER BY id LIMIT 1 OFFSET {RUNS_PER_STEP}"""
"""Runs from a time when the clock was ahead are passed over."""


@dataclass
class Retention:
    """A pinned conversation stays, and so does one with an open question or task. A written one goes whole."""

    database: Database
    clock: Clock
    days: float
    most_mb: float
    _forgotten_before: float = 0

    async def keep_pruning(self) -> None:
        """SQLite fills the freed pages again, so the file stops growing."""
        steady, aged_at, has_warned = asyncio.get_running_loop().time, float("-inf"), False
        while True:
            try:
                if steady() - aged_at >= DAY_S:
                    aged_at, has_warned = steady(), False
                    await self._forget(self.clock() - self.days * DAY_S)
                while (before := await self.database.scan(self._next_step)) is not None:
                    if not has_warned:
                        _LOGGER.warning(_TOO_LARGE, self.most_mb, self.days)
                        has_warned = True
                    await self._forget(before)
            except StorageError as error:
                _LOGGER.warning("Old turns could not be removed: %s", error)
            await asyncio.sleep(CHECK_INTERVAL_S)

    def _next_step(self, db: sqlite3.Connection) -> float | None:
        """If the database is too large, give the time before which some more is to go."""
        if db.execute(_USED_BYTES).fetchone()[0] <= self.most_mb * 1e6:
            return None
        row = db.execute(_NEXT_STEP, (self._forgotten_before,)).fetchone()
        return row[0] if row else None

    async def _forget(self, before: float) -> None:
        for statement in _STATEMENTS:
            while await self.database.write(partial(self._remove, statement, before)) == ROWS_PER_BATCH:  # noqa: ASYNC110
                await asyncio.sleep(BREATHER_S)
        self._forgotten_before = before

    def _remove(self, statement: str, before: float, db: sqlite3.Connection) -> int:
        return db.execute(statement, {"before": before, "now": self.clock()}).rowcount
