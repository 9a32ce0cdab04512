"""Events, and how they are fetched from Home Assistant."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import blake2b
from typing import TypeAlias
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, JsonValue, ValidationError

from agenthub.actions.definition import Prepared
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Wanted, resolve
from agenthub.core.errors import HomeUnreachableError
from agenthub.core.plan import Selector
from agenthub.core.results import Status, TargetResult
from agenthub.home.connection import CommandError
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices.action import skipped
from agenthub.skills.devices.orders import Skip
from agenthub.skills.fetching import FETCH_TIMEOUT_S, fetch

EVERY_CALENDAR = Selector(kind="calendar", many=True, scope="everywhere")


@dataclass(frozen=True, slots=True, order=True)
class Event:
    """Both ends are in the home's zone. An all-day event ends at the midnight after its last day."""

    start: datetime
    end: datetime
    summary: str
    all_day: bool
    calendar_id: str = field(default="", compare=False)
    """It is not compared, so that an event in two calendars is told once."""
    details: "Details | None" = field(default=None, compare=False)

    @property
    def id(self) -> str:
        uid = self.details.uid if self.details else None
        facts = self.calendar_id, uid, self.summary, self.start.isoformat()
        return blake2b(repr(facts).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Window:
    start: datetime
    end: datetime

    def holds(self, event: Event) -> bool:
        """Some calendars also return the all-day event that ends at the first midnight."""
        return event.start < self.end and (event.end > self.start or event.start >= self.start)


class Details(BaseModel):
    """An event as Home Assistant gives it. Only a subscription has the ids."""

    start: str = Field(pattern=r"^\d{4}-\d\d-\d\d")
    end: str = Field(pattern=r"^\d{4}-\d\d-\d\d")
    summary: str = ""
    description: str | None = None
    location: str | None = None
    uid: str | None = None
    recurrence_id: str | None = None
    rrule: str | None = None


class _Listing(BaseModel):
    events: list[Details]


Fetched: TypeAlias = list[Event] | TargetResult
Fetcher: TypeAlias = Callable[[Home, Entity, Window], Awaitable[Fetched]]


@dataclass(frozen=True, slots=True)
class Gathered:
    events: list[Event]
    """In order."""
    read: list[Entity]
    failures: list[tuple[Entity, TargetResult]]


def calendars_of(selector: Selector, situation: Situation) -> Prepared:
    """A selector that picks none means all."""
    if selector.kind in (None, "calendar") and not (selector.name or selector.entity_ids or selector.place):
        selector = EVERY_CALENDAR.model_copy(update={"among": selector.among, "without": selector.without})
    return resolve(selector, Wanted(domains=("calendar",), gathers=True), situation)


async def events_in(home: Home, calendar: Entity, window: Window) -> Fetched:
    span: dict[str, JsonValue] = {"start_date_time": window.start.isoformat(), "end_date_time": window.end.isoformat()}
    listing = await fetch(home, calendar, "calendar.get_events", span, _Listing)
    return listing if isinstance(listing, TargetResult) else _events(listing.events, calendar, window, home)


async def events_with_ids(home: Home, calendar: Entity, window: Window) -> Fetched:
    """The commands for events run with the hub's rights, so a service call first tests those of the speaker."""
    refusal = await events_in(home, calendar, Window(window.start, window.start + timedelta(days=1)))
    if isinstance(refusal, TargetResult):
        return refusal
    span = {"start": window.start.isoformat(), "end": window.end.isoformat()}
    try:
        async with asyncio.timeout(FETCH_TIMEOUT_S):
            pushed = await home.first_event("calendar/event/subscribe", entity_id=calendar.id, **span)
        return _events(_Listing.model_validate(pushed).events, calendar, window, home)
    except (CommandError, HomeUnreachableError, TimeoutError, ValidationError):
        return skipped(calendar, Skip(Status.FAILED, "read"))


async def gather(home: Home, calendars: Sequence[Entity], window: Window, fetcher: Fetcher = events_in) -> Gathered:
    pairs = list(zip(calendars, await asyncio.gather(*(fetcher(home, one, window) for one in calendars)), strict=True))
    return Gathered(
        events=sorted(event for _, got in pairs if isinstance(got, list) for event in got),
        read=[one for one, got in pairs if isinstance(got, list)],
        failures=[(one, got) for one, got in pairs if isinstance(got, TargetResult)],
    )


def _events(listed: Iterable[Details], calendar: Entity, window: Window, home: Home) -> list[Event]:
    zone = ZoneInfo(home.index.locale.time_zone)

    def local(text: str) -> datetime:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    events = (Event(local(it.start), local(it.end), it.summary, "T" not in it.start, calendar.id, it) for it in listed)
    return list(filter(window.holds, events))
