"""One turn's events, which any number of listeners can follow from the start."""

import asyncio
from collections.abc import AsyncIterator

from agenthub.core.events import TurnEvent
from agenthub.core.results import Reply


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
