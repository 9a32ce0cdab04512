"""The two caches: which agents served a sentence, and which plan, with its targets as words."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple, TypeAlias

from agenthub.config.models import CacheConfig, TierConfig
from agenthub.core.plan import PLAN, Plan, dump_plan
from agenthub.core.text import searchable

ANY_ROOM = "*"
LONGEST_CACHED_TEXT = 300

Change: TypeAlias = Callable[[sqlite3.Connection], None]


class Tier(StrEnum):
    ROUTING = "routing"
    ACTION = "action"


@dataclass(frozen=True, slots=True)
class Cached:
    area_id: str
    agents: tuple[str, ...]
    plan: Plan


class Row(NamedTuple):
    """A row of `cache_entries`, in the order of its columns."""

    tier: Tier
    id: str
    area_id: str
    text: str
    language: str
    agents: str
    plan: str
    basis: str
    hits: int
    created_at: float
    used_at: float
    validated_at: float | None
    run: int | None
    words: str


def normalised(text: str) -> str:
    """A question mark can change what a sentence means, so it stays."""
    return re.sub(r"[\s.!,]+$", "", " ".join(text.casefold().split()))


@dataclass(frozen=True, kw_only=True)
class CacheKey:
    """One sentence's place in both tiers."""

    text: str
    language: str
    area_id: str | None
    basis: str
    config: CacheConfig
    now: float
    run_id: Callable[[], int]
    epoch: int = 0
    """That in which the turn looked its sentence up."""

    @property
    def id(self) -> str:
        return entry_id(self.text, self.language)

    def find(self, db: sqlite3.Connection, tier: Tier) -> Cached | None:
        if not is_on(self.config, tier):
            return None
        row = db.execute(
            "SELECT area_id, agents, plan FROM cache_entries WHERE tier = ? AND id = ? AND area_id IN (?, ?)"
            " AND basis = ? ORDER BY area_id = ?",
            (tier, self.id, self.area_id or "", ANY_ROOM, self.basis, ANY_ROOM),
        ).fetchone()
        return Cached(row[0], tuple(json.loads(row[1])), PLAN.validate_json(row[2])) if row else None

    def used(self, tier: Tier, cached: Cached) -> Change:
        def touch(db: sqlite3.Connection) -> None:
            db.execute(
                "UPDATE cache_entries SET hits = hits + 1, used_at = ?, run = ?"
                " WHERE tier = ? AND id = ? AND area_id = ?",
                (self.now, self.run_id(), tier, self.id, cached.area_id),
            )

        return touch

    def stored(self, tier: Tier, agents: Sequence[str], plan: Plan = (), *, anywhere: bool) -> Change:
        cached = Cached(ANY_ROOM if anywhere else self.area_id or "", tuple(agents), plan)
        row = row_of(tier, self.text, self.language, cached, self.now)

        def store(db: sqlite3.Connection) -> None:
            if db.execute("SELECT 1 FROM distrusted WHERE id = ?", (self.id,)).fetchone():
                return
            if is_on(self.config, tier) and len(self.text) <= LONGEST_CACHED_TEXT and epoch_of(db) == self.epoch:
                put(db, [row._replace(basis=self.basis, run=self.run_id())])
                trim(db, tier, self.config)

        return store


def tier_settings(config: CacheConfig, tier: Tier) -> TierConfig:
    return config.action if tier is Tier.ACTION else config.routing


def is_on(config: CacheConfig, tier: Tier) -> bool:
    return config.enabled and tier_settings(config, tier).enabled


def epoch_of(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT epoch FROM cache_epoch").fetchone()[0])


def advance_epoch(db: sqlite3.Connection) -> int:
    """Keep the turns that are in flight from putting back what a flush removes."""
    db.execute("UPDATE cache_epoch SET epoch = epoch + 1")
    return epoch_of(db)


def row_of(tier: Tier, text: str, language: str, cached: Cached, now: float) -> Row:
    """Give a new row, as yet with no basis."""
    key = tier, entry_id(text, language), cached.area_id
    agents, plan = json.dumps(cached.agents), dump_plan(cached.plan)
    return Row(*key, text, language, agents, plan, "", 0, now, now, None, None, searchable(text))


def put(db: sqlite3.Connection, rows: Iterable[Row]) -> None:
    db.executemany(
        f"INSERT INTO cache_entries VALUES ({', '.join('?' * len(Row._fields))}) ON CONFLICT DO UPDATE SET"
        " agents = excluded.agents, plan = excluded.plan, basis = excluded.basis, used_at = excluded.used_at,"
        " validated_at = NULL, run = excluded.run, words = excluded.words",
        rows,
    )


def trim(db: sqlite3.Connection, tier: Tier, config: CacheConfig) -> None:
    """Remove the least recently used entries that a tier has no room for."""
    db.execute(
        "DELETE FROM cache_entries WHERE tier = ?1 AND (id, area_id) IN (SELECT id, area_id FROM cache_entries"
        " WHERE tier = ?1 ORDER BY used_at DESC LIMIT -1 OFFSET ?2)",
        (tier, tier_settings(config, tier).max_entries),
    )


def entry_id(text: str, language: str) -> str:
    return sha256(f"{normalised(text)}\n{language.lower()}".encode()).hexdigest()[:16]


def distrust(db: sqlite3.Connection, text: str, language: str, rated_turn: int) -> None:
    """Forget a sentence, and learn it from no turn while that rating stands."""
    evict(db, text, language)
    db.execute("INSERT OR IGNORE INTO distrusted VALUES (?, ?)", (entry_id(text, language), rated_turn))


def trust(db: sqlite3.Connection, text: str, language: str, rated_turn: int) -> None:
    """That it once went well says nothing against a later turn that went badly."""
    db.execute("DELETE FROM distrusted WHERE id = ? AND turn <= ?", (entry_id(text, language), rated_turn))


def evict(db: sqlite3.Connection, text: str, language: str) -> None:
    """Forget a sentence in both tiers and every room."""
    db.execute("DELETE FROM cache_entries WHERE tier IN (?, ?) AND id = ?", (*Tier, entry_id(text, language)))
