"""Imports an envelope: vets its entries between turns, and then stores those that passed in one commit."""

import asyncio
import sqlite3
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import BinaryIO

from pydantic import ValidationError

from agenthub.caches.entries import CacheEntries
from agenthub.caches.envelope import ActionEntry, RoutingEntry, read_envelope
from agenthub.caches.vetting import UnfitError, vetted
from agenthub.config.document import explain
from agenthub.core.principal import Origin
from agenthub.home.index import HomeIndex
from agenthub.home.link import Speaker
from agenthub.runs.agents.cache import Row, Tier, put, row_of, tier_settings, trim
from agenthub.runs.preparing import Preparer
from agenthub.runs.turns import Turns

ENTRIES_PER_READ = 100
WORK_S, REST_S, GIVE_WAY_S = 0.002, 0.001, 0.02
LONGEST_REASON_CHARS = 200


@dataclass
class Vetted:
    """One tier of a file."""

    rows: dict[tuple[str, str], Row] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)
    """One for each entry that was skipped."""

    @property
    def failed(self) -> bool:
        return bool(self.reasons) and not self.rows


@dataclass(frozen=True)
class Importer:
    caches: CacheEntries
    turns: Turns
    _alone: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def take(self, file: BinaryIO, tiers: Collection[Tier], *, replace: bool) -> dict[Tier, Vetted]:
        """A tier is replaced only if the file has it, and unless all of its entries were skipped."""
        async with self._alone:
            index = (await self.turns.link.enter(Speaker(None, "admin"))).index
            await self.caches.basis()
            found = await self._vet(file, tiers, index)
            # The home may have changed meanwhile. That is safe, because each use checks a plan again.
            basis = await self.caches.basis() or self.turns.lineup.orchestrator.basis(index)
            await self.caches.database.write(lambda db: self._store(db, found, basis, replace=replace))
            return found

    def _store(self, db: sqlite3.Connection, found: Mapping[Tier, Vetted], basis: str, *, replace: bool) -> None:
        for tier, one in found.items():
            if replace and not one.failed:
                db.execute("DELETE FROM cache_entries WHERE tier = ?", (tier,))
            put(db, (row._replace(basis=basis) for row in one.rows.values()))
            trim(db, tier, self.turns.lineup.config.cache)

    async def _vet(self, file: BinaryIO, tiers: Collection[Tier], index: HomeIndex) -> dict[Tier, Vetted]:
        found, present = {tier: Vetted() for tier in tiers}, list[Tier]()
        entries, rested_at = read_envelope(file, present), time.monotonic()
        while batch := await asyncio.to_thread(list, islice(entries, ENTRIES_PER_READ)):
            for tier, text in batch:
                if tier in found:
                    await self._add(found[tier], tier, text, index)
                if time.monotonic() - rested_at > WORK_S:
                    await self._rest()
                    rested_at = time.monotonic()
        return {tier: found[tier] for tier in present if tier in found}

    async def _rest(self) -> None:
        """A turn that is on its way takes several rounds of the loop to begin, so one round is not enough."""
        await asyncio.sleep(REST_S)
        if self.turns.running:
            await asyncio.sleep(GIVE_WAY_S)

    async def _add(self, found: Vetted, tier: Tier, text: str | None, index: HomeIndex) -> None:
        try:
            if len(found.rows) >= tier_settings(self.turns.lineup.config.cache, tier).max_entries:
                raise UnfitError(f"the tier is full at cache.{tier}.max_entries")
            row = await self._row(tier, text, index)
            if found.rows.setdefault((row.id, row.area_id), row) is not row:
                raise UnfitError("an earlier entry has the same words")
        except UnfitError as error:
            found.reasons.append(f"entry {len(found.rows) + len(found.reasons) + 1}: {error}")

    async def _row(self, tier: Tier, text: str | None, index: HomeIndex) -> Row:
        if text is None:
            raise UnfitError("it is not an object, or is too large")
        try:
            entry = (ActionEntry if tier is Tier.ACTION else RoutingEntry).model_validate_json(text)
        except ValidationError as error:
            raise UnfitError(explain(error)[:LONGEST_REASON_CHARS]) from error
        turns, lineup = self.turns, self.turns.lineup
        if not turns.languages.has_grammar(entry.language):
            raise UnfitError("the hub has no grammar for its language, and so cannot check it")
        situation = await turns.situation_of(Origin(language=entry.language), index, lineup)
        cached = vetted(entry, Preparer(registry=turns.registry, situation=situation, agents=lineup.agents))
        row = row_of(tier, entry.query_text, situation.language.code, cached, turns.clock())
        made = entry.created_at.timestamp() if entry.created_at and entry.created_at.year > 1970 else row.created_at
        return row._replace(hits=entry.hit_count, created_at=min(made, row.created_at))
