"""The two caches: which agents served a sentence, and which plan, with its targets as words."""

import json
import re
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from typing import TypeAlias

from pydantic import TypeAdapter

from agenthub.config.models import CacheConfig, TierConfig
from agenthub.core.plan import Plan

ANY_ROOM = "*"
LONGEST_CACHED_TEXT = 300
PLAN = TypeAdapter[Plan](Plan)

Change: TypeAlias = Callable[[sqlite3.Connection], None]


class Tier(StrEnum):
    ROUTING = "routing"
    ACTION = "action"


@dataclass(frozen=True, slots=True)
class Cached:
    area_id: str
    agents: tuple[str, ...]
    plan: Plan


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
    """A digest of the home and the agents. An entry made for another counts as missing."""
    config: CacheConfig
    now: float

    @property
    def id(self) -> str:
        return sha256(f"{normalised(self.text)}\n{self.language.lower()}".encode()).hexdigest()[:16]

    def find(self, db: sqlite3.Connection, tier: Tier) -> Cached | None:
        if not self._settings(tier).enabled:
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
                "UPDATE cache_entries SET hits = hits + 1, used_at = ? WHERE tier = ? AND id = ? AND area_id = ?",
                (self.now, tier, self.id, cached.area_id),
            )

        return touch

    def stored(self, tier: Tier, agents: Sequence[str], plan: Plan = (), *, anywhere: bool) -> Change:
        settings = self._settings(tier)
        dumped = PLAN.dump_json(plan, exclude_defaults=True).decode()
        row = (tier, self.id, ANY_ROOM if anywhere else self.area_id or "", self.text, self.language)

        def store(db: sqlite3.Connection) -> None:
            if not settings.enabled or len(self.text) > LONGEST_CACHED_TEXT:
                return
            db.execute(
                "INSERT INTO cache_entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, NULL) ON CONFLICT DO UPDATE SET"
                " agents = excluded.agents, plan = excluded.plan, basis = excluded.basis, used_at = excluded.used_at,"
                " validated_at = NULL",
                (*row, json.dumps(agents), dumped, self.basis, self.now, self.now),
            )
            db.execute(
                "DELETE FROM cache_entries WHERE tier = ?1 AND (id, area_id) IN (SELECT id, area_id FROM cache_entries"
                " WHERE tier = ?1 ORDER BY used_at DESC LIMIT -1 OFFSET ?2)",
                (tier, settings.max_entries),
            )

        return store

    def _settings(self, tier: Tier) -> TierConfig:
        return self.config.action if tier is Tier.ACTION else self.config.routing


def evict(db: sqlite3.Connection, key: CacheKey) -> None:
    """Forget a sentence in both tiers and every room."""
    db.execute("DELETE FROM cache_entries WHERE tier IN (?, ?) AND id = ?", (*Tier, key.id))
