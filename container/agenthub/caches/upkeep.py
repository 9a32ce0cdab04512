"""Removes a part of the action tier, and tries a config out on it."""

import sqlite3
from dataclasses import dataclass, replace
from typing import Annotated, TypeAlias

from pydantic import Field, StringConstraints

from agenthub.caches.entries import CacheEntries
from agenthub.config.models import CacheConfig
from agenthub.core.errors import HomeUnreachableError, InvalidInputError
from agenthub.core.plan import Model
from agenthub.core.text import words
from agenthub.language.codes import subtags
from agenthub.runs.agents.cache import ANY_ROOM, CacheKey, Tier, advance_epoch, entry_id, epoch_of

_Text: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
_ENTRIES = f"cache_entries WHERE tier = '{Tier.ACTION}'"


class Partition(Model):
    """Each field that is given narrows it."""

    text: _Text | None = Field(default=None, description="A whole sentence, in any letter case")
    language: _Text | None = None
    agent: _Text | None = Field(default=None, description="Plans in which it had a part")
    room: _Text | None = Field(default=None, description="An id, a name or an alias. Plans for any room hold there too")
    stale: bool = Field(default=False, description="Only plans that were made for another home or other agents")

    @property
    def is_everything(self) -> bool:
        return self == Partition()


@dataclass(frozen=True, slots=True)
class Trial:
    is_used: bool
    """An entry that was stored under the config was found again."""
    evicted: int


@dataclass(frozen=True)
class Upkeep:
    caches: CacheEntries

    async def epoch(self) -> int:
        return await self.caches.database.read(epoch_of)

    async def count(self, partition: Partition) -> int:
        rows, values = await self._rows(partition)
        query = f"SELECT count(*) FROM {rows}"
        return await self.caches.database.scan(lambda db: int(db.execute(query, values).fetchone()[0]))

    async def remove(self, partition: Partition, *, new_epoch: bool) -> tuple[int, int]:
        """Give how many went, and the epoch."""
        rows, values = await self._rows(partition)

        def remove(db: sqlite3.Connection) -> tuple[int, int]:
            return db.execute(f"DELETE FROM {rows}", values).rowcount, (advance_epoch if new_epoch else epoch_of)(db)

        return await self.caches.database.write(remove)

    async def trial(self, config: CacheConfig) -> Trial:
        """Store an entry and look it up as a turn would, in a transaction that is rolled back."""
        # No turn has an empty language, and the entry must be the last to make room.
        key = CacheKey(text="", language="", area_id=None, basis="", config=config, now=float("inf"), run_id=lambda: 0)

        def attempt(db: sqlite3.Connection) -> Trial:
            count = f"SELECT count(*) FROM {_ENTRIES} AND language != ''"
            # Writing first takes the lock, so that no other process can come between.
            own = replace(key, epoch=advance_epoch(db))
            (before,) = db.execute(count).fetchone()
            own.stored(Tier.ACTION, (), anywhere=True)(db)
            (after,), found = db.execute(count).fetchone(), own.find(db, Tier.ACTION)
            db.rollback()
            return Trial(is_used=found is not None, evicted=before - after)

        return await self.caches.database.read(attempt)

    async def _rows(self, partition: Partition) -> tuple[str, list[str]]:
        conditions: dict[str, list[str]] = {}
        if partition.text:
            query = f"SELECT DISTINCT language FROM {_ENTRIES}"
            languages = await self.caches.database.scan(lambda db: db.execute(query).fetchall())
            ids = [entry_id(partition.text, language) for (language,) in languages]
            conditions[f"id IN ({', '.join('?' * len(ids))})"] = ids
        if partition.language:
            conditions["instr(lower(language) || '-', ?) = 1"] = [f"{subtags(partition.language)[0]}-"]
        if partition.agent:
            agent = self.caches.turns.lineup.agents.named(partition.agent)
            conditions["? IN (SELECT value FROM json_each(agents))"] = [agent.id]
        if partition.room:
            conditions["area_id IN (?, ?)"] = [self._area_id(partition.room), ANY_ROOM]
        if partition.stale:
            if (basis := await self.caches.basis()) is None:
                raise HomeUnreachableError("Which plans are stale is not known while Home Assistant is away.")
            conditions["basis != ?"] = [basis]
        return " AND ".join((_ENTRIES, *conditions)), [value for own in conditions.values() for value in own]

    def _area_id(self, room: str) -> str:
        if (index := self.caches.turns.link.index) is None:
            raise HomeUnreachableError("The rooms are not known while Home Assistant is away.")
        named = (place.id for place in index.place_names.exactly(words(room)))
        if (area_id := next(filter(index.area, (room, *named)), None)) is None:
            raise InvalidInputError("room: the home has no such room")
        return area_id
