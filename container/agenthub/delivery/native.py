"""Shows the schedule's timers on the satellites that can count down and ring by themselves."""

import asyncio
import heapq
import logging
import math
from collections import defaultdict

from pydantic import BaseModel, JsonValue, TypeAdapter

from agenthub.core.clock import Clock
from agenthub.core.errors import HomeUnreachableError, HubError
from agenthub.home.connection import CommandError
from agenthub.home.link import Home, HomeLink, Speaker
from agenthub.home.model import Entity
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind, Phase

_LOGGER = logging.getLogger(__name__)

MOST_PER_SATELLITE = 20
"""A satellite has little memory. Later timers are shown as earlier ones end."""
RETRY_S = 0.25
FAULT_RETRY_S = 10
RING_TIMEOUT_S = 10
_HUB = Speaker(None, "timers")


class _News(BaseModel):
    """What became of a timer in Home Assistant, by other hands than the hub's."""

    left_s: int
    paused: bool
    cancelled: bool


class _Rung(BaseModel):
    rang: bool
    news: _News | None = None


_ALL_NEWS = TypeAdapter(dict[str, _News])


class NativeTimers:
    def __init__(self, link: HomeLink, schedule: Schedule, clock: Clock) -> None:
        self._link, self._schedule, self._clock = link, schedule, clock
        self._changed = asyncio.Event()
        self._agent_seen = asyncio.Event()
        self._sent: list[Item] | None = None
        schedule.listen(self._changed.set)
        link.observe(self._on_entity)

    async def ring(self, item: Item) -> bool:
        """Ring a timer that has come due, unless it has rung. False leaves it to another channel.

        If it was cancelled, paused or extended in Home Assistant meanwhile, the stored item is changed to match, and
        that is True as well: nobody is to be told.
        """
        if not item.origin.device_id or self._link.index is None:
            return False
        try:
            async with asyncio.timeout(RING_TIMEOUT_S):
                home = await self._link.enter(_HUB)
                rung = _Rung.model_validate(await home.send("ha_agenthub/timers/ring", key=item.id))
        except (CommandError, HomeUnreachableError, TimeoutError):
            return False
        if rung.news and (stored := self._schedule.get(item.id)):
            await self._take_over(stored, rung.news)
        return rung.rang or rung.news is not None

    async def keep_in_step(self) -> None:
        """Sync after each change on either side, and after each reconnection."""
        while True:
            await self._until_connected()
            self._agent_seen.clear()
            try:
                await self._follow(await self._link.enter(_HUB))
            except* CommandError:
                # The integration is not loaded. Its conversation entity appears when it is.
                await self._agent_seen.wait()
            except* HomeUnreachableError:
                await asyncio.sleep(RETRY_S)
            except* Exception as errors:
                expected = isinstance(error := errors.exceptions[0], HubError)
                _LOGGER.warning("Timers could not be synced: %s", error, exc_info=None if expected else error)
                await asyncio.sleep(FAULT_RETRY_S)

    def _on_entity(self, *versions: Entity | None) -> None:
        if (entity := versions[-1]) and entity.domain == "conversation":
            self._agent_seen.set()

    async def _until_connected(self) -> None:
        """Entering would cut the link's backoff short."""
        while self._link.index is None:  # noqa: ASYNC110
            await asyncio.sleep(RETRY_S)

    async def _follow(self, home: Home) -> None:
        self._sent = None
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._await_news(home))
            while True:
                self._changed.clear()
                if (timers := self._timers()) != self._sent:
                    self._sent = timers
                    await self._sync(home, timers)
                await self._changed.wait()

    async def _await_news(self, home: Home) -> None:
        """One request stays open, and fails when the connection does."""
        while True:
            await home.send("ha_agenthub/timers/wait")
            self._sent = None
            self._changed.set()

    def _timers(self) -> list[Item]:
        by_device: defaultdict[str, list[Item]] = defaultdict(list)
        ringing = []
        for item in self._schedule.of_kind(Kind.TIMER):
            if item.origin.device_id and item.phase is Phase.WAITING:
                by_device[item.origin.device_id].append(item)
            elif item.origin.device_id and item.phase is Phase.RINGING:
                ringing.append(item)
        nearest = (
            heapq.nsmallest(MOST_PER_SATELLITE, own, lambda one: one.due or math.inf) for own in by_device.values()
        )
        return sorted([*ringing, *(item for own in nearest for item in own)], key=lambda item: item.created_at)

    async def _sync(self, home: Home, timers: list[Item]) -> None:
        now = self._clock()
        answer = await home.send(
            "ha_agenthub/timers/sync",
            timers=[_wanted(item, now) for item in timers if item.phase is Phase.WAITING],
            ringing=[item.id for item in timers if item.phase is Phase.RINGING],
        )
        news = _ALL_NEWS.validate_python(answer)
        for item in timers:
            if item.id in news:
                await self._take_over(item, news[item.id])

    async def _take_over(self, item: Item, news: _News) -> None:
        due = None if news.paused else self._clock() + news.left_s
        if news.cancelled:
            await self._schedule.replace([item])
        elif news.left_s or news.paused or item.left(self._clock()):
            left_s = news.left_s if news.paused else None
            changed = item.but(due=due, left_s=left_s, wall=None, zone=None, phase=Phase.WAITING, came_due=None)
            if changed != item:
                await self._schedule.replace([item], [changed])


def _wanted(item: Item, now: float) -> JsonValue:
    """Rounded up, the satellite's own end is never before the hub's, and so only matters while the hub is away."""
    return {
        "key": item.id,
        "stamp": f"{item.due}/{item.left_s}",
        "device_id": item.origin.device_id,
        "name": item.name,
        "language": item.origin.language,
        "total_s": math.ceil(item.total_s or 0),
        "left_s": math.ceil(item.left(now)),
        "paused": item.due is None,
    }
