"""One turn's events, which any number of listeners can follow from the start, and news of a whole conversation."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from agenthub.core.events import TurnEvent
from agenthub.core.results import Reply

Place: TypeAlias = tuple[str, str]
"""A conversation's owner and id."""


class TurnStream:
    def __init__(self) -> None:
        self._events: list[TurnEvent | Exception] = []
        self._news = asyncio.Event()

    def emit(self, event: TurnEvent | Exception) -> None:
        """A reply or an exception ends the stream."""
        self._events.append(event)
        self._news.set()

    async def __aiter__(self) -> AsyncIterator[TurnEvent]:
        at = 0
        while True:
            while at == len(self._events):
                self._news.clear()
                await self._news.wait()
            event, at = self._events[at], at + 1
            if isinstance(event, Exception):
                raise event
            yield event
            if isinstance(event, Reply):
                return

    async def reply(self) -> Reply:
        """Collect the stream."""
        return await anext(event async for event in self if isinstance(event, Reply))


@dataclass(eq=False)
class Watch:
    """Holds no events, only that there are some, so a slow reader costs no memory."""

    news: asyncio.Event = field(default_factory=asyncio.Event)
    is_behind: bool = True
    """The journal has changed since it was last read."""


class Watchers:
    def __init__(self) -> None:
        self._watches: dict[Place, set[Watch]] = {}

    @contextmanager
    def watch(self, place: Place) -> Iterator[Watch]:
        self._watches.setdefault(place, set()).add(watch := Watch())
        try:
            yield watch
        finally:
            self._watches[place].remove(watch)
            if not self._watches[place]:
                del self._watches[place]

    def tell(self, place: Place, *, stored: bool = True) -> None:
        for watch in self._watches.get(place, ()):
            watch.is_behind |= stored
            watch.news.set()

    def tell_all(self) -> None:
        for place in self._watches:
            self.tell(place)
