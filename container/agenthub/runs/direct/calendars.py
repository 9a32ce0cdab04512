"""Reads and writes calendar events for the administrator, who may use every calendar that is exposed and on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pydantic import JsonValue

from agenthub.actions.definition import Registry
from agenthub.actions.grants import Grant
from agenthub.actions.situation import Situation
from agenthub.core.errors import ConflictError, HomeRefusedError, InvalidInputError, NotFoundError, RejectedError
from agenthub.core.plan import Step
from agenthub.core.principal import Origin
from agenthub.core.traces import Path
from agenthub.home.link import Home, Speaker
from agenthub.home.model import Entity
from agenthub.runs.errands import Errand, run_errand
from agenthub.runs.turns import Turns
from agenthub.skills.calendars.drafting import Deed, Draft, WriteEventAction
from agenthub.skills.calendars.events import Event, Window, events_with_ids, gather
from agenthub.skills.calendars.writing import Feature, event_fields
from agenthub.skills.days import on_the_clock

USUAL_SPAN = timedelta(days=30)
LONGEST_SPAN_YEARS = 10
_DAY, _YEAR = timedelta(days=1), timedelta(days=366)
_SEARCHED = ((USUAL_SPAN, 3 * USUAL_SPAN), (2 * _YEAR, 5 * _YEAR))
"""How far back and ahead. Home Assistant cannot look an event up by its id, and a long span of a series is slow."""


@dataclass(frozen=True)
class Address:
    uid: str
    calendar_id: str | None = None
    recurrence_id: str | None = None
    """Without it, a whole series is meant."""

    @classmethod
    def of(cls, event: Event) -> "Address | None":
        details = event.details
        return cls(details.uid, event.calendar_id, details.recurrence_id) if details and details.uid else None

    def fits(self, event: Event) -> bool:
        own = Address.of(event)
        return own is not None and own.uid == self.uid and self.recurrence_id in (None, own.recurrence_id)

    def fields(self) -> dict[str, JsonValue]:
        return {"uid": self.uid, **({"recurrence_id": self.recurrence_id} if self.recurrence_id else {})}


@dataclass(frozen=True)
class CalendarEditor:
    turns: Turns

    async def open(self) -> "OpenCalendars":
        home = await self.turns.link.enter(Speaker(None, Path.ADMIN))
        situation = await self.turns.situation_of(Origin(), home.index)
        return OpenCalendars(self.turns, home, replace(situation, grant=Grant()))


@dataclass(frozen=True)
class OpenCalendars:
    """The calendars as they are for one request."""

    turns: Turns
    home: Home
    situation: Situation

    async def events(self, calendar_id: str | None, start: datetime | None, end: datetime | None) -> list[Event]:
        first = on_the_clock(start, "start", self.situation) if start else self.situation.now()
        last = on_the_clock(end, "end", self.situation) if end else first + USUAL_SPAN
        if not first < last <= first + LONGEST_SPAN_YEARS * _YEAR:
            raise InvalidInputError(f"end: must be after start, by {LONGEST_SPAN_YEARS} years at most")
        return await self._read(self._calendars(calendar_id), Window(first, last))

    async def find(self, address: Address) -> Event:
        """Of a whole series, give one occurrence."""
        calendars, now = self._calendars(address.calendar_id), self.situation.now()
        for back, ahead in _SEARCHED:
            found = list(filter(address.fits, await self._read(calendars, Window(now - back, now + ahead))))
            if len({one.calendar_id for one in found}) > 1:
                raise ConflictError("Several calendars have an event with that uid. Give calendar_id.")
            if found:
                return next((one for one in found if one.end > now), found[-1])
        raise NotFoundError("There is no such event in the last two years or the next five.")

    async def add(self, calendar_id: str, draft: Draft) -> Event:
        """An event that is there already is not added again, so a retry is safe."""
        calendar, event = self._writable(calendar_id, "create"), draft.over(None, self.situation)
        # A series need not fall on the day that it starts from.
        window = Window(event.start, event.start + (_YEAR if draft.rrule else _DAY))
        before = await self._read([calendar], window)
        alike = (one for one in before if one == event and draft.is_noted_in(one))
        if twin := next((one for one in alike if _rule_of(one) == _parts(draft.rrule)), None):
            return twin
        known = {one.id for one in before}

        def added(events: list[Event]) -> list[Event]:
            return [one for one in events if one.id not in known and one.summary == event.summary]

        rule = {"rrule": draft.rrule} if draft.rrule else {}
        fields: dict[str, JsonValue] = {"event": {**event_fields(event), **draft.notes(), **rule}}
        return added(await self._write(calendar, "create", fields, event, window, added))[0]

    async def change(self, address: Address, draft: Draft) -> Event:
        """Of a series, one occurrence is changed at a time."""
        old = await self.find(address)
        calendar, new = self._writable(old.calendar_id, "update"), draft.over(old, self.situation)
        if _rule_of(old) and not address.recurrence_id:
            raise RejectedError("This is a series. Give the id of one occurrence.")
        if draft.rrule is not None and _parts(draft.rrule) != _rule_of(old):
            raise InvalidInputError("rrule: cannot be changed. Delete the event, and create it again")

        def changed(events: list[Event]) -> list[Event]:
            return [one for one in events if address.fits(one) and one == new and draft.is_noted_in(one)]

        if changed([old]):
            return old
        own = Address.of(old) or address
        fields: dict[str, JsonValue] = {**own.fields(), "event": {**event_fields(new), **draft.notes(old)}}
        return changed(await self._write(calendar, "update", fields, new, _day_of(new), changed))[0]

    async def delete(self, address: Address) -> None:
        event = await self.find(address)
        calendar = self._writable(event.calendar_id, "delete")
        await self._write(
            calendar, "delete", address.fields(), event, _day_of(event), lambda left: not any(map(address.fits, left))
        )

    async def _write(
        self,
        calendar: Entity,
        deed: Deed,
        fields: dict[str, JsonValue],
        event: Event,
        window: Window,
        is_done: Callable[[list[Event]], object],
    ) -> list[Event]:
        """Go through the door, and give the events that showed the change."""
        shown: list[Event] = []

        async def shows() -> bool:
            fetched = await events_with_ids(self.home, calendar, window)
            shown[:] = fetched if isinstance(fetched, list) else []
            return isinstance(fetched, list) and bool(is_done(shown))

        errand = Errand(
            step=Step(action=WriteEventAction.name, args={"deed": deed, "fields": fields}),
            text=f"{deed} the event {event.summary}",
            situation=self.situation,
            home=self.home,
            registry=Registry([WriteEventAction(calendar, shows)]),
            principal=Path.ADMIN,
            path=Path.ADMIN,
        )
        result = await run_errand(errand, self.turns)
        self.turns.reminders.refresh_soon()
        if not any(target.status.succeeded for target in result.targets):
            raise HomeRefusedError(result.speech)
        return shown

    async def _read(self, calendars: Sequence[Entity], window: Window) -> list[Event]:
        got = await gather(self.home, calendars, window, events_with_ids)
        if got.failures:
            raise HomeRefusedError(f"Home Assistant could not read {', '.join(one.id for one, _ in got.failures)}.")
        return got.events

    def _calendars(self, calendar_id: str | None) -> list[Entity]:
        if calendar_id:
            return [self._calendar(calendar_id)]
        index = self.situation.index
        usable = index.entities(sorted(index.in_domain("calendar") - self.situation.config.calendars.disabled))
        return [one for one in usable if one.available]

    def _calendar(self, calendar_id: str) -> Entity:
        calendar = self.situation.index.entity(calendar_id)
        if calendar is None or calendar.domain != "calendar":
            raise NotFoundError(f"calendar_id: Home Assistant has no calendar {calendar_id}")
        if not calendar.exposed:
            raise RejectedError(
                f"{calendar.id} is not exposed to Assist. "
                "Expose it in Home Assistant under Settings, Voice assistants, Expose."
            )
        if calendar.id in self.situation.config.calendars.disabled:
            raise RejectedError(f"{calendar.id} is switched off in the hub. Enable it in its entity settings.")
        return calendar

    def _writable(self, calendar_id: str, deed: Deed) -> Entity:
        if not (calendar := self._calendar(calendar_id)).supports(Feature[deed.upper()]):
            raise RejectedError(f"The integration behind {calendar.id} cannot {deed} events.")
        return calendar


def _day_of(event: Event) -> Window:
    return Window(event.start, event.start + _DAY)


def _rule_of(event: Event) -> set[str]:
    return _parts(event.details.rrule if event.details else None)


def _parts(rrule: str | None) -> set[str]:
    """A calendar gives a rule back in an order of its own."""
    return set((rrule or "").split(";")) - {"", "INTERVAL=1"}
