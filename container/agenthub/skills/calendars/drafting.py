"""Events from values that were typed and not said, and the action that writes one."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal, TypeAlias

from pydantic import JsonValue

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.situation import Situation
from agenthub.core.errors import InvalidInputError
from agenthub.core.plan import Model
from agenthub.core.results import Result, Status
from agenthub.core.when import seconds_between
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.calendars.events import Event
from agenthub.skills.calendars.writing import Check, Command, end_after, notes_of
from agenthub.skills.days import on_the_clock

Deed: TypeAlias = Literal["create", "update", "delete"]

_START, _END = "start_date_time", "end_date_time"


@dataclass(frozen=True, kw_only=True)
class Draft:
    """What is None stays as it is. Dates make an all-day event, which ends on the day after its last."""

    summary: str | None = None
    start: date | datetime | None = None
    end: date | datetime | None = None
    description: str | None = None
    location: str | None = None
    rrule: str | None = None

    def over(self, old: Event | None, situation: Situation) -> Event:
        """With only a new start, an event keeps its length."""
        given = [one for one in (self.start, self.end) if one]
        sorts = {not isinstance(one, datetime) for one in given} | ({old.all_day} if old and len(given) < 2 else set())
        if len(sorts) != 1:
            raise InvalidInputError(f"{_END}: both ends must be dates, or both must have a time")
        all_day = sorts.pop()
        start = _moment(self.start, _START, situation) or (old and old.start)
        end = _moment(self.end, _END, situation) or (old and start and _end_from(start, old))
        if not (start and end and end > start):
            hint = ". An all-day event ends on the day after its last" if all_day else ""
            raise InvalidInputError(f"{_END}: must be after {_START}{hint}")
        return Event(start, end, self.summary or (old.summary if old else ""), all_day)

    def notes(self, old: Event | None = None) -> dict[str, str]:
        given = {"description": self.description, "location": self.location}
        return notes_of(old) | {key: text for key, text in given.items() if text is not None}

    def is_noted_in(self, event: Event) -> bool:
        shown = notes_of(event)
        return all(shown.get(key, "").split() == text.split() for key, text in self.notes().items())


def _moment(given: date | datetime | None, field: str, situation: Situation) -> datetime | None:
    if isinstance(given, datetime):
        return on_the_clock(given.replace(microsecond=0), field, situation)
    # In some zones the clocks go forward over midnight, and the day still exists.
    return on_the_clock(datetime.combine(given, time(12)), field, situation).replace(hour=0) if given else None


def _end_from(start: datetime, old: Event) -> datetime:
    if old.all_day or start == old.start:
        return start + (old.end - old.start)
    return end_after(start, seconds_between(old.start, old.end))


class WriteEvent(Model):
    """Create, update or delete an event, exactly as given."""

    deed: Deed
    fields: dict[str, JsonValue]


@dataclass
class WriteEventAction(Action[WriteEvent]):
    """No speaker has it. It is made for one write, whose calendar has been checked."""

    calendar: Entity
    shows: Check
    name, request_type = "calendar.write", WriteEvent

    def prepare(self, request: WriteEvent, situation: Situation) -> Prepared:
        return Ready(targets=(self.calendar,))

    async def perform(
        self, request: WriteEvent, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        command = Command(calendar=self.calendar, command=f"calendar/event/{request.deed}", fields=request.fields)
        status, name = await command.send(self.shows, situation, home), self.calendar.name
        if status is Status.DONE:
            return command.result(status, f"The event was {request.deed}d in {name}.")
        if status in (Status.UNCONFIRMED, Status.UNKNOWN):
            return command.result(status, f"{name} does not show the change yet. Read it before you try again.")
        return command.result(status, f"Home Assistant refused to {request.deed} the event in {name}.")
