"""The schedule: stored rows, with a copy in RAM, because a call is prepared without waiting for the database."""

import asyncio
import heapq
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress

from agenthub.core.errors import StorageError, UnwritableError
from agenthub.home.names import Postings
from agenthub.schedule.items import Item, Kind
from agenthub.store.database import RETRY_S, Database

MOST_ITEMS = 20_000


class Schedule:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._items: dict[str, Item] = {}
        self._kinds: Postings[Kind, str] = Postings()
        self._waiting_on: Postings[str, str] = Postings()
        self._queue: list[tuple[float, str]] = []
        self._listeners: list[Callable[[], None]] = []
        self._writing = asyncio.Lock()
        self._unstored: set[str] = set()
        """The items whose rows are behind, because the disk was full. Any write brings them up to date."""
        self._fell_behind = asyncio.Event()

    async def load(self) -> None:
        """Read what is stored. Call this once, before the first turn."""

        def read(db: sqlite3.Connection) -> list[Item]:
            return [Item.model_validate_json(item) for (item,) in db.execute("SELECT item FROM scheduled")]

        for item in await self._database.read(read):
            self._hold(item)

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items.values())

    def get(self, item_id: str) -> Item | None:
        return self._items.get(item_id)

    def of_kind(self, *kinds: Kind) -> list[Item]:
        return [self._items[key] for kind in kinds for key in self._kinds[kind]]

    def following(self, entity_id: str) -> list[Item]:
        """Give the watches and reverts that follow an entity's state."""
        return [self._items[key] for key in self._waiting_on[entity_id]]

    def listen(self, changed: Callable[[], None]) -> None:
        self._listeners.append(changed)

    def next_due(self) -> float | None:
        while self._queue and not self._is_due_at(*self._queue[0]):
            heapq.heappop(self._queue)
        return self._queue[0][0] if self._queue else None

    def take_due(self, now: float) -> Item | None:
        """Give the earliest item that is due. It is not given again until it is stored again, or put back."""
        due = self.next_due()
        return self._items[heapq.heappop(self._queue)[1]] if due is not None and due <= now else None

    def put_back(self, item_id: str) -> None:
        if (item := self.get(item_id)) and item.due is not None:
            heapq.heappush(self._queue, (item.due, item.id))

    async def add(self, *items: Item) -> None:
        await self.replace((), items)

    async def replace(self, old: Collection[Item], new: Collection[Item] = (), *, may_lag: bool = False) -> bool:
        """Exchange items in one commit. Do nothing, and return False, if an old one has changed meanwhile.

        With `may_lag`, a full disk only delays the commit. That is for a step that may be taken again after a crash.
        """
        async with self._writing:
            if any(self.get(item.id) is not item for item in old):
                return False
            gone = {item.id for item in old}
            stale, rows = self._unstored | gone, [*filter(None, map(self.get, self._unstored - gone)), *new]
            try:
                await self._database.write(lambda db: _write(db, stale, rows))
                self._unstored = set()
            except UnwritableError:
                if not may_lag:
                    raise
                self._unstored = stale | {item.id for item in new}
                self._fell_behind.set()
            for item in old:
                self._drop(item)
            for item in new:
                self._hold(item)
            # What was cancelled or moved would otherwise stay in the queue until its time.
            if len(self._queue) > 2 * len(self._items):
                self._queue = sorted({(due, key) for due, key in self._queue if self._is_due_at(due, key)})
        for changed in self._listeners:
            changed()
        return True

    async def keep_stored(self) -> None:
        while await self._fell_behind.wait():
            self._fell_behind.clear()
            await asyncio.sleep(RETRY_S)
            with suppress(StorageError):
                await self.replace((), may_lag=True)

    def _is_due_at(self, due: float, item_id: str) -> bool:
        return (item := self.get(item_id)) is not None and item.due == due

    def _hold(self, item: Item) -> None:
        self._items[item.id] = item
        self._kinds.add(item.kind, item.id)
        for entity_id in _followed(item):
            self._waiting_on.add(entity_id, item.id)
        self.put_back(item.id)

    def _drop(self, item: Item) -> None:
        del self._items[item.id]
        self._kinds.discard(item.kind, item.id)
        for entity_id in _followed(item):
            self._waiting_on.discard(entity_id, item.id)


def _followed(item: Item) -> tuple[str, ...]:
    return item.entity_ids if item.kind in (Kind.WATCH, Kind.REVERT) else ()


def _write(db: sqlite3.Connection, old: Iterable[str], new: Iterable[Item]) -> None:
    db.executemany("DELETE FROM scheduled WHERE id = ?", [(key,) for key in old])
    rows = [(item.id, item.model_dump_json(exclude_defaults=True)) for item in new]
    db.executemany("INSERT INTO scheduled VALUES (?, ?)", rows)
