"""Stops a turn at a safe point: while it waits for a model, or between two calls. Never inside a call."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agenthub.core.results import Stop


class HaltedError(Exception):
    """Unwinds a turn to its top, which ends it in good order."""


class Halt:
    def __init__(self) -> None:
        self.reason: Stop | None = None
        self._waits: set[asyncio.Timeout] = set()

    def request(self, reason: Stop) -> None:
        if self.reason is None:
            self.reason = reason
            for wait in self._waits:
                wait.reschedule(0)

    def check(self) -> None:
        if self.reason:
            raise HaltedError

    @asynccontextmanager
    async def waiting(self) -> AsyncIterator[None]:
        """Mark a block that has no effects, and so can be broken off."""
        self.check()
        try:
            async with asyncio.timeout(None) as wait:
                self._waits.add(wait)
                try:
                    yield
                finally:
                    self._waits.remove(wait)
        except TimeoutError:
            self.check()
            raise
