"""One stream of server-sent events, with all that the integration's entities and events need."""

import asyncio
import heapq
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Query, Request
from fastapi.responses import StreamingResponse
from pydantic import Field

from agenthub.api.access import Keyring
from agenthub.api.admin.wire import View
from agenthub.api.catalogue import EVENT_STREAM, STREAM_HEADERS, Route
from agenthub.api.integration.events import Event, as_event
from agenthub.api.integration.schedule import Scheduled
from agenthub.api.integration.wire import integration
from agenthub.background.feed import Feed
from agenthub.core.errors import ForbiddenError, StorageError
from agenthub.core.waiting import wait_at_most
from agenthub.insights.glance import Glance
from agenthub.runs.turns import Turns
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind, Phase

QUIET_S = 1
"""The figures are read once turns have paused for this long, so that reading them holds no turn up."""
FIGURES_LIFE_S = 60
HEARTBEAT_S = 15
MOST_TIMERS = 20


class State(View):
    local_only: bool
    next_alarm: Scheduled | None
    running_timers: int
    timers: list[Scheduled] = Field(description="The soonest of those")


class Update(View):
    cursor: str = Field(description="Send it as `after` to go on from here")
    events: list[Event]
    state: State
    figures: Glance | None = Field(description="Null until they are first read, and while they cannot be")


@dataclass
class _Figures:
    """One follower's copy."""

    feed: Feed
    read: Callable[[], Awaitable[Glance]]
    latest: Glance | None = None
    _read_at: float = -math.inf
    _counted: int = 0
    _seen: int = 0

    async def refresh(self) -> None:
        activity, now = self.feed.activity, time.monotonic()
        is_quiet, self._seen = activity == self._seen, activity
        if (is_quiet and activity != self._counted) or now - self._read_at > FIGURES_LIFE_S:
            self._counted, self._read_at, self.latest = activity, now, None
            with suppress(StorageError):
                self.latest = await self.read()


@dataclass(frozen=True, kw_only=True)
class Updates:
    feed: Feed
    schedule: Schedule
    turns: Turns
    keyring: Keyring
    glance: Callable[[], Awaitable[Glance]]

    def routes(self) -> list[Route]:
        return [replace(integration("GET", "/updates", self.follow), gives=(EVENT_STREAM,))]

    async def follow(self, request: Request, after: Annotated[str, Query(max_length=64)] = "") -> StreamingResponse:
        """Give the state, and then each change and event. With a cursor, the events since then come first."""
        lines = (f"data: {update.model_dump_json()}\n\n" async for update in self._updates(request, after))
        return StreamingResponse(lines, media_type=EVENT_STREAM, headers=STREAM_HEADERS)

    async def _updates(self, request: Request, cursor: str) -> AsyncIterator[Update]:
        figures, sent, sent_at = _Figures(self.feed, self.glance), None, 0.0
        await figures.refresh()
        while self._is_admitted(request):
            change, state, is_last = self.feed.next_change, self._state(), self.feed.is_closed
            news, cursor = self.feed.after(cursor) if cursor else [], self.feed.cursor
            events = [await as_event(one, self.turns.languages) for one in news]
            if events or sent != (state, figures.latest) or time.monotonic() - sent_at >= HEARTBEAT_S:
                sent, sent_at = (state, figures.latest), time.monotonic()
                yield Update(cursor=cursor, events=events, state=state, figures=figures.latest)
            if is_last:
                return
            await _until_news(change, figures, sent_at + HEARTBEAT_S)

    def _is_admitted(self, request: Request) -> bool:
        """A key that has been replaced hears no more."""
        with suppress(ForbiddenError):
            self.keyring.identify(request)
            return True
        return False

    def _state(self) -> State:
        timers = self._counting(Kind.TIMER)
        alarm = min(self._counting(Kind.ALARM), key=_due, default=None)
        return State(
            local_only=self.turns.lineup.config.models.local_only,
            next_alarm=Scheduled.of(alarm) if alarm else None,
            running_timers=len(timers),
            timers=[Scheduled.of(one) for one in heapq.nsmallest(MOST_TIMERS, timers, _due)],
        )

    def _counting(self, kind: Kind) -> list[Item]:
        return [one for one in self.schedule.of_kind(kind) if one.phase is Phase.WAITING and one.due is not None]


async def _until_news(change: asyncio.Event, figures: _Figures, heartbeat_at: float) -> None:
    before = figures.latest
    while figures.latest == before and time.monotonic() < heartbeat_at:
        await wait_at_most(change, QUIET_S)
        if change.is_set():
            return
        await figures.refresh()


def _due(item: Item) -> float:
    return item.due or math.inf
