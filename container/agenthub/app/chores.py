"""Background tasks, each of which starts afresh when what it depends on changes."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import TypeAlias

_LOGGER = logging.getLogger(__name__)

Chore: TypeAlias = Coroutine[object, object, None]


class Chores:
    def __init__(self) -> None:
        self._running: dict[str, tuple[object, asyncio.Task[None]]] = {}

    async def ensure(self, name: str, start: Callable[[], Chore], inputs: object = None) -> None:
        if name in self._running:
            if self._running[name][0] == inputs:
                return
            await self.stop(name)
        self._running[name] = inputs, asyncio.create_task(_reported(name, start), name=name)

    async def stop(self, name: str) -> None:
        if running := self._running.pop(name, None):
            running[1].cancel()
            await asyncio.wait([running[1]])

    async def aclose(self) -> None:
        """The first to start is the last to stop, as later ones may be using it."""
        for name in reversed([*self._running]):
            await self.stop(name)


async def _reported(name: str, start: Callable[[], Chore]) -> None:
    try:
        await start()
    except Exception:
        _LOGGER.exception("The background task %r failed", name)
