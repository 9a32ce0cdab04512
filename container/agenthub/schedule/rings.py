"""What rang lately. The schedule itself forgets an item as soon as it is stopped."""

import sqlite3
from typing import Literal, TypeAlias

from agenthub.core.clock import Clock
from agenthub.core.plan import Model
from agenthub.core.when import HOUR_S
from agenthub.schedule.items import Item
from agenthub.store.database import Database

KEPT_S = 25 * HOUR_S
"""The longest day."""

Channel: TypeAlias = Literal["satellite", "aloud", "in_writing"]
"""A satellite's own timer, an announcement, or a notification."""


class Ring(Model):
    item: Item
    rang_at: float
    channel: Channel


class Rings:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock

    async def note(self, item: Item, channel: Channel) -> None:
        """Of an alarm that speaks several times, the first counts."""
        ring = Ring(item=item, rang_at=self._clock(), channel=channel)

        def write(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM rings WHERE rang_at < ?", (ring.rang_at - KEPT_S,))
            row = item.id, ring.rang_at, ring.model_dump_json(exclude_defaults=True)
            db.execute("INSERT OR IGNORE INTO rings VALUES (?, ?, ?)", row)

        await self._database.write_when_possible(write)

    async def lately(self) -> list[Ring]:
        """Give them newest first."""

        def read(db: sqlite3.Connection) -> list[Ring]:
            query = "SELECT ring FROM rings WHERE rang_at >= ? ORDER BY rang_at DESC"
            return [Ring.model_validate_json(ring) for (ring,) in db.execute(query, (self._clock() - KEPT_S,))]

        return await self._database.read(read)
