"""The events of Home Assistant's calendars."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field, Strict, TypeAdapter

from agenthub.api.admin.typed import BLANK_IS_NULL, LOWER, UPPER
from agenthub.api.admin.wire import Body, Ok, View, admin
from agenthub.api.catalogue import Route
from agenthub.core.errors import InvalidInputError
from agenthub.insights.filters import with_plus
from agenthub.runs.direct.calendars import Address, CalendarEditor
from agenthub.skills.calendars.drafting import Draft
from agenthub.skills.calendars.events import Event

_ID_PREFIX = "ev_"
_ADDRESS = TypeAdapter(tuple[str, str | None, str | None])
_START, _END = AliasChoices("start_date_time", "start"), AliasChoices("end_date_time", "end")
_RULE = re.compile(r"(?=(.*;)?FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)(;|$))[A-Z]+=[\w,+-]+(;[A-Z]+=[\w,+-]+)*")


def _day_or_moment(text: object) -> date | datetime:
    """Midnight is a time, and not a whole day."""
    with suppress(ValueError):
        return date.fromisoformat(str(text).strip())
    with suppress(ValueError):
        return datetime.fromisoformat(str(text).strip())
    raise ValueError("must be a date or a time in ISO 8601, such as 2027-03-10 or 2027-03-10T14:00")


def _with_plus(text: object) -> object:
    return with_plus(text) if isinstance(text, str) else text


def _rule(text: str) -> str:
    if (rule := text.removeprefix("RRULE:").rstrip(";")) and not _RULE.fullmatch(rule):
        raise ValueError("must be a daily, weekly, monthly or yearly rule, such as FREQ=WEEKLY;BYDAY=MO")
    return rule


DayOrMoment: TypeAlias = Annotated[
    Annotated[datetime, Strict()] | Annotated[date, Strict()], BeforeValidator(_day_or_moment)
]
CalendarId: TypeAlias = Annotated[str, Field(min_length=1, max_length=255), LOWER]
AnyCalendar: TypeAlias = Annotated[CalendarId | None, BLANK_IS_NULL]
Bound: TypeAlias = Annotated[datetime | None, BeforeValidator(_with_plus), BLANK_IS_NULL]
Summary: TypeAlias = Annotated[str, Field(min_length=1, max_length=200)]


class EventChange(Body):
    echoed = ("id", "uid", "recurrence_id", "all_day")
    calendar_id: CalendarId | None = None
    summary: Summary | None = None
    start_date_time: DayOrMoment | None = Field(default=None, validation_alias=_START)
    end_date_time: DayOrMoment | None = Field(default=None, validation_alias=_END)
    description: str | None = Field(default=None, max_length=10_000)
    location: str | None = Field(default=None, max_length=1000)
    rrule: Annotated[str, Field(max_length=500), AfterValidator(_rule), UPPER] | None = None

    def draft(self) -> Draft:
        return Draft(
            summary=self.summary,
            start=self.start_date_time,
            end=self.end_date_time,
            description=self.description,
            location=self.location,
            rrule=self.rrule,
        )


class NewEvent(EventChange):
    calendar_id: CalendarId
    summary: Summary
    start_date_time: DayOrMoment = Field(validation_alias=_START)
    end_date_time: DayOrMoment = Field(validation_alias=_END)


class EventToDelete(Body):
    calendar_id: CalendarId
    uid: str = Field(min_length=1)
    recurrence_id: Annotated[str | None, BLANK_IS_NULL] = Field(default=None, description="Null means a whole series")


class EventView(View):
    id: str | None
    """Null if the calendar gives its events no uid."""
    calendar_id: str
    summary: str
    start: str
    end: str
    all_day: bool
    description: str | None
    location: str | None
    uid: str | None
    recurrence_id: str | None
    rrule: str | None


class Events(View):
    events: list[EventView]


class Written(Ok):
    id: str | None
    uid: str | None


def _id_of(event: Event) -> str | None:
    """A uid can hold any character, and is the same for all of a series."""
    if (address := Address.of(event)) is None:
        return None
    packed = _ADDRESS.dump_json((address.uid, address.calendar_id, address.recurrence_id))
    return _ID_PREFIX + urlsafe_b64encode(packed).decode().rstrip("=")


def _address(event_id: str, calendar_id: str | None) -> Address:
    """What is not an id of ours is a bare uid."""
    with suppress(ValueError):
        if event_id.startswith(_ID_PREFIX):
            return Address(*_ADDRESS.validate_json(urlsafe_b64decode(f"{event_id.removeprefix(_ID_PREFIX)}==")))
    return Address(event_id, calendar_id)


def _view(event: Event) -> EventView:
    assert event.details
    return EventView(id=_id_of(event), calendar_id=event.calendar_id, all_day=event.all_day, **vars(event.details))


def _written(event: Event) -> Written:
    return Written(id=_id_of(event), uid=_view(event).uid)


@dataclass
class _Events:
    editor: CalendarEditor

    async def list_events(self, calendar_id: AnyCalendar = None, start: Bound = None, end: Bound = None) -> Events:
        """The events of one calendar or of all, in order. With no span, those of the next 30 days."""
        found = await (await self.editor.open()).events(calendar_id, start, end)
        return Events(events=[_view(one) for one in found])

    async def create_event(self, body: NewEvent) -> Written:
        """Add an event, unless the very same one is there."""
        return _written(await (await self.editor.open()).add(body.calendar_id, body.draft()))

    async def get_event(self, event_id: str, calendar_id: AnyCalendar = None) -> EventView:
        """One event, by its id or its uid."""
        return _view(await (await self.editor.open()).find(_address(event_id, calendar_id)))

    async def change_event(self, event_id: str, body: EventChange, calendar_id: AnyCalendar = None) -> Written:
        """Change the fields that are sent, of one event or one occurrence."""
        address = _address(event_id, body.calendar_id or calendar_id)
        if body.calendar_id not in (None, address.calendar_id):
            raise InvalidInputError("calendar_id: an event cannot move to another calendar")
        return _written(await (await self.editor.open()).change(address, body.draft()))

    async def delete_event(self, event_id: str, calendar_id: AnyCalendar = None) -> Ok:
        """Delete an event or an occurrence by its id, or a whole series by its uid."""
        await (await self.editor.open()).delete(_address(event_id, calendar_id))
        return Ok()

    async def delete_by_uid(self, body: EventToDelete) -> Ok:
        """Delete an event, an occurrence or a whole series."""
        await (await self.editor.open()).delete(Address(body.uid, body.calendar_id, body.recurrence_id))
        return Ok()


def event_routes(editor: CalendarEditor) -> list[Route]:
    events = _Events(editor)
    return [
        admin("GET", "/calendar/events", events.list_events),
        admin("POST", "/calendar/events", events.create_event),
        admin("DELETE", "/calendar/events", events.delete_by_uid),
        admin("GET", "/calendar/events/{event_id}", events.get_event),
        admin("PUT", "/calendar/events/{event_id}", events.change_event),
        admin("DELETE", "/calendar/events/{event_id}", events.delete_event),
    ]
