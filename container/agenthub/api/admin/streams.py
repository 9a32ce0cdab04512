"""Four of the admin's views as server-sent events, for a page that stays open."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from fastapi import Request
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from agenthub.api.access import Gate
from agenthub.api.admin.history import Listing
from agenthub.api.admin.wire import admin
from agenthub.api.catalogue import EVENT_STREAM, STREAM_HEADERS, Route
from agenthub.background.feed import Feed
from agenthub.core.errors import HubError
from agenthub.core.principal import Permission
from agenthub.core.waiting import wait_at_most

PAUSE_S = 1
"""Turns that follow each other closely cost one reading between them."""
REFRESH_S = 5


@dataclass(frozen=True)
class _Stream:
    read: Callable[[], Awaitable[object]]
    gate: Gate
    feed: Feed

    async def follow(self, request: Request) -> StreamingResponse:
        """Give the view now, after each turn or change of the schedule, and else every five seconds."""
        return StreamingResponse(self._events(request), media_type=EVENT_STREAM, headers=STREAM_HEADERS)

    async def _events(self, request: Request) -> AsyncIterator[bytes]:
        with suppress(HubError):
            while not self.feed.is_closed:
                # A session that has ended hears no more.
                await self.gate.admit(request, Permission.ADMIN)
                change, activity = self.feed.next_change, self.feed.activity
                yield b"data: " + to_json(await self.read()) + b"\n\n"
                await self._until_news(change, activity)

    async def _until_news(self, change: asyncio.Event, activity: int) -> None:
        until = time.monotonic() + REFRESH_S
        while not (change.is_set() or self.feed.is_closed):
            await wait_at_most(change, PAUSE_S)
            if self.feed.activity != activity or time.monotonic() >= until:
                return


def stream_routes(routes: Iterable[Route], gate: Gate, feed: Feed) -> Iterator[Route]:
    """`routes` hold the views. These must stand before them, or `/traces/{trace_id}` would take its stream."""
    views = {route.path.removeprefix("/api/admin/"): route.endpoint for route in routes if route.method == "GET"}
    for name, read in (
        ("overview", views["overview"]),
        ("health", views["health/extended"]),
        ("timers", views["timers"]),
        ("traces", partial(views["traces"], Listing())),
    ):
        yield replace(admin("GET", f"/{name}/stream", _Stream(read, gate, feed).follow), gives=(EVENT_STREAM,))
