"""Lets turns go on while something long is worked through."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

T = TypeVar("T")

ITEMS_PER_STRETCH = 100
BREATHER_S = 0.005
"""Between the batches of a long job, so that turns mostly find the database and a core free."""


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """Go through a copy, since the items may change meanwhile."""
    for at, item in enumerate([*items]):
        if at % ITEMS_PER_STRETCH == 0:
            await asyncio.sleep(0)
        yield item


class Turnstile:
    """Lets tasks through one at a time, and leaves the loop to others for a while after each. The first never waits."""

    def __init__(self, gap_s: float) -> None:
        self._gap_s, self._lock = gap_s, asyncio.Lock()

    async def enter(self) -> None:
        await self._lock.acquire()
        # The gap starts when the task next waits, so a slower machine gets it in full too.
        loop = asyncio.get_running_loop()
        loop.call_soon(loop.call_later, self._gap_s, self._lock.release)
