"""Counts, lists and removes the entries of the caches."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import JsonValue

from agenthub.core.errors import NotFoundError
from agenthub.core.plan import Model
from agenthub.core.text import searchable
from agenthub.runs.agents.cache import ANY_ROOM, Tier, advance_epoch, is_on, tier_settings
from agenthub.runs.names import read_names, taken_over, without
from agenthub.runs.turns import Turns
from agenthub.store.database import Database


class TierStats(Model):
    enabled: bool
    max_entries: int
    count: int
    stale: int | None
    """Those made for another home or other agents, which miss. None while Home Assistant is away."""
    hits: int
    validated: int


class Listed(Model):
    id: str
    """The same for one sentence in every room."""
    query_text: str
    language: str
    agent_id: str
    agents: list[str]
    plan: list[JsonValue]
    any_room: bool
    origin_area_id: str | None
    """The only room in which it holds. None for any room, and for a speaker in none."""
    hit_count: int
    created_at: datetime
    last_accessed: datetime
    validated_at: datetime | None
    stale: bool | None


@dataclass(frozen=True)
class CacheEntries:
    database: Database
    turns: Turns

    async def basis(self) -> str | None:
        """Give the basis that the next turn will have. Learned names are part of it, and only turns load them."""
        learned = await self.database.read(read_names)
        if (index := self.turns.link.index) is None:
            return None
        index.put_learned(without(learned, taken_over(learned, index)))
        return self.turns.lineup.orchestrator.basis(index)

    async def stats(self, tier: Tier) -> TierStats:
        basis, config = await self.basis(), self.turns.lineup.config.cache
        query = "SELECT count(*), total(basis != ?), total(hits), count(validated_at) FROM cache_entries WHERE tier = ?"
        count, stale, hits, validated = await self.database.scan(lambda db: db.execute(query, (basis, tier)).fetchone())
        return TierStats(
            enabled=is_on(config, tier),
            max_entries=tier_settings(config, tier).max_entries,
            count=count,
            stale=int(stale) if basis else None,
            hits=int(hits),
            validated=validated,
        )

    async def page(self, tier: Tier, search: str, offset: int, limit: int) -> tuple[list[Listed], int]:
        """Give the most recently used first, and how many fit."""
        basis, values = await self.basis(), (tier, searchable(search))
        fitting = "FROM cache_entries WHERE tier = ? AND instr(words, ?)"

        def read(db: sqlite3.Connection) -> tuple[list[sqlite3.Row], int]:
            rows = db.execute(f"SELECT * {fitting} ORDER BY used_at DESC LIMIT ? OFFSET ?", (*values, limit, offset))
            return rows.fetchall(), db.execute(f"SELECT count(*) {fitting}", values).fetchone()[0]

        rows, total = await self.database.scan(read)
        return [listed(row, basis) for row in rows], total

    async def remove(self, tier: Tier, entry_id: str) -> int:
        """Remove a sentence from a tier, for every room."""
        query, values = "DELETE FROM cache_entries WHERE tier = ? AND id = ?", (tier, entry_id.strip().lower())
        if not (count := await self.database.write(lambda db: db.execute(query, values).rowcount)):
            raise NotFoundError(f"The {tier} tier has no such entry.")
        return count

    async def flush(self, tiers: Collection[Tier]) -> dict[Tier, int]:
        def flush(db: sqlite3.Connection) -> dict[Tier, int]:
            advance_epoch(db)
            return {tier: db.execute("DELETE FROM cache_entries WHERE tier = ?", (tier,)).rowcount for tier in tiers}

        return await self.database.write(flush)


def listed(row: sqlite3.Row, basis: str | None) -> Listed:
    agents, any_room = json.loads(row["agents"]), row["area_id"] == ANY_ROOM
    return Listed(
        id=row["id"],
        query_text=row["text"],
        language=row["language"],
        agent_id=next(iter(agents), ""),
        agents=agents,
        plan=json.loads(row["plan"]),
        any_room=any_room,
        origin_area_id=None if any_room else row["area_id"] or None,
        hit_count=row["hits"],
        created_at=datetime.fromtimestamp(row["created_at"], UTC),
        last_accessed=datetime.fromtimestamp(row["used_at"], UTC),
        validated_at=row["validated_at"] and datetime.fromtimestamp(row["validated_at"], UTC),
        stale=row["basis"] != basis if basis else None,
    )
