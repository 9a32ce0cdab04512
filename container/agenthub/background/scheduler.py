"""Hands each item on the schedule over when it comes due."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from agenthub.background.timekeeping import Timekeeper
from agenthub.core.clock import Clock
from agenthub.core.errors import HubError
from agenthub.core.waiting import wait_at_most
from agenthub.home.link import HomeLink
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind

_LOGGER = logging.getLogger(__name__)

TICK_S = 0.25
"""The longest sleep, so that a clock that is set is soon noticed."""
RETRY_S = 5
MOST_AT_ONCE = 200

Duty: TypeAlias = Callable[[Item], Awaitable[None]]
"""Sees to an item that is due. Whatever it leaves unchanged on the schedule is handed to it again."""


@dataclass(kw_only=True)
class Scheduler:
    schedule: Schedule
    link: HomeLink
    clock: Clock
    timekeeper: Timekeeper
    duties: Mapping[Kind, Duty]
    _news: asyncio.Event = field(default_factory=asyncio.Event)
    _busy: set[str] = field(default_factory=set)

    async def keep_time(self) -> None:
        """While Home Assistant is away nothing can be done or told, so everything waits."""
        self.schedule.listen(self._news.set)
        async with asyncio.TaskGroup() as tasks:
            while True:
                self._news.clear()
                wait_s = TICK_S
                if await self._is_ready():
                    while len(self._busy) < MOST_AT_ONCE and (item := self.schedule.take_due(self.clock())):
                        if item.id not in self._busy:
                            self._busy.add(item.id)
                            tasks.create_task(self._see_to(item))
                    if len(self._busy) < MOST_AT_ONCE and (due := self.schedule.next_due()) is not None:
                        wait_s = min(TICK_S, due - self.clock())
                await wait_at_most(self._news, wait_s)

    async def _is_ready(self) -> bool:
        index = self.link.index
        try:
            return index is not None and await self.timekeeper.correct(index.locale.time_zone)
        except HubError as error:
            _LOGGER.warning("The schedule could not follow a change of the clock: %s", error)
            await asyncio.sleep(RETRY_S)
            return False

    async def _see_to(self, item: Item) -> None:
        try:
            await self.duties[item.kind](item)
            stuck = self.schedule.get(item.id) is item
        except HubError as error:
            _LOGGER.warning("A %s that is due has to wait: %s", item.kind, error)
            stuck = True
        except Exception:
            _LOGGER.exception("A %s that is due failed", item.kind)
            stuck = True
        if stuck:
            await asyncio.sleep(RETRY_S)
        self._busy.discard(item.id)
        self.schedule.put_back(item.id)
        self._news.set()
