"""Moves or deletes one event, or one occurrence of a series."""

from abc import abstractmethod
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

from pydantic import Field, JsonValue

from agenthub.actions.definition import BAD_VALUE_COST, Certainty, Hazard, Prepared, Ready, Refused
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.core.plan import Detail
from agenthub.core.results import Outcome
from agenthub.core.when import DAY_MINUTES, FURTHEST_DAYS, MINUTE_S, WEEK_DAYS, Trouble, When, later, seconds_between
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.calendars.adding import USUAL_MINUTES
from agenthub.skills.calendars.choosing import OneEvent, choose
from agenthub.skills.calendars.events import Event, calendars_of
from agenthub.skills.calendars.hours import start_of
from agenthub.skills.calendars.periods import first_day, starts_then
from agenthub.skills.calendars.telling import say_event, say_title, say_when
from agenthub.skills.calendars.writing import (
    Feature,
    ReadyWrite,
    Write,
    WritingAction,
    end_after,
    event_fields,
    notes_of,
    unable,
)
from agenthub.skills.days import midnight
from agenthub.skills.moments import trouble


class DeleteEvent(OneEvent):
    """Delete one event from the calendar. Give its day or time only if the user did."""


class MoveEvent(OneEvent):
    """Move one event to another time. Give its present day or time only if the user did."""

    to: When = Field(default=When(), description="The new day or time, or both")
    by_minutes: int = Field(default=0, ge=-525_600, le=525_600, description="Instead of `to`; negative is earlier")


R = TypeVar("R", DeleteEvent, MoveEvent)


class _ChangeEvent(WritingAction[R]):
    looks_up = True
    deed: str
    feature: Feature

    @abstractmethod
    def write(self, request: R, event: Event, calendar: Entity, situation: Situation) -> Write | Refused:
        """Work out what to send."""

    def is_plain(self, request: R, event: Event, situation: Situation) -> bool:
        """Tell whether the words leave no doubt about what is to become of the event."""
        return True

    def prepare(self, request: R, situation: Situation) -> Prepared:
        return calendars_of(request.target, situation)

    async def look_up(self, request: R, ready: Ready, situation: Situation, home: Home) -> Prepared:
        if isinstance(chosen := await choose(request, ready.targets, situation, home), Refused):
            return chosen
        event, calendar = chosen.event, chosen.calendar
        if not (calendar.supports(self.feature) and _address(event)):
            return unable(calendar, self.deed, situation)
        if isinstance(write := self.write(request, event, calendar, situation), Refused):
            return write
        misheard = bool(request.target.name) and ready.certainty is not Certainty.UNMISTAKABLE
        if misheard or not (chosen.is_sure and self.is_plain(request, event, situation)):
            return ReadyWrite(targets=(calendar,), certainty=Certainty.GUESS, hazard=Hazard.RISKY, write=write)
        return ReadyWrite(targets=(calendar,), hazard=hazard_of([(calendar, True)], situation), write=write)


class DeleteEventAction(_ChangeEvent[DeleteEvent]):
    name, request_type, deed, feature = "calendar.delete", DeleteEvent, "delete", Feature.DELETE

    def write(self, request: DeleteEvent, event: Event, calendar: Entity, situation: Situation) -> Write | Refused:
        say, told = situation.language.replies.say, say_event(event, situation)
        todo, done = (say(f"events.delete.{key}", event=told, names=calendar.name) for key in ("todo", "done"))
        return Write(
            calendar=calendar, command="calendar/event/delete", fields=_address(event), goes=event, todo=todo, done=done
        )


class MoveEventAction(_ChangeEvent[MoveEvent]):
    name, request_type, deed, feature = "calendar.move", MoveEvent, "move", Feature.UPDATE

    def write(self, request: MoveEvent, event: Event, calendar: Entity, situation: Situation) -> Write | Refused:
        if isinstance(moved := _moved(request, event, situation), Refused):
            return moved
        say = situation.language.replies.say
        told = {
            "title": say_title(event, situation),
            "old": say_when(event, situation),
            "when": say_when(moved, situation),
        }
        if moved == event:
            return Refused(say("events.move.already", many=False, **told), outcome=Outcome.ANSWERED)
        return Write(
            calendar=calendar,
            command="calendar/event/update",
            fields=_address(event) | {"event": {**event_fields(moved), **notes_of(event)}},
            comes=moved,
            goes=event,
            todo=say("events.move.todo", many=False, **told),
            done=say("events.move.done", many=False, **told),
        )

    def is_plain(self, request: MoveEvent, event: Event, situation: Situation) -> bool:
        """For an event that is weeks away, "to Friday" may mean the Friday of that week."""
        to, today = request.to, situation.now().date()
        by_weekday = to.weekday is not None and to.day is None and to.date is None
        return not by_weekday or (event.start.date() - today).days < WEEK_DAYS


def _address(event: Event) -> dict[str, JsonValue]:
    """It is empty if nothing tells this event from the rest of its series."""
    details = event.details
    if details is None or not details.uid or (details.rrule and not details.recurrence_id):
        return {}
    return details.model_dump(include={"uid", "recurrence_id"}, exclude_none=True)


def _moved(request: MoveEvent, event: Event, situation: Situation) -> Event | Refused:
    """It keeps its length, and whichever of its day and its time was not said."""
    to, now = request.to, situation.now()
    if to.repeat or (request.by_minutes and to != When()):
        return trouble(Trouble.IMPOSSIBLE, situation)
    if not (request.by_minutes or to.names_a_day or to.time or to.seconds or to.part):
        return Refused(situation.language.replies.say("events.to_when"), BAD_VALUE_COST, Outcome.FAILED, Detail.TIME)
    if isinstance(start := _new_start(request, event, situation), Refused):
        return start
    all_day = event.all_day and not (to.time or to.seconds)
    if (start.date() < now.date()) if all_day else seconds_between(now, start) <= 0:
        return trouble(Trouble.PAST, situation)
    if (start - now).days > FURTHEST_DAYS:
        return trouble(Trouble.TOO_FAR, situation)
    if all_day:
        return replace(event, start=start, end=start + (event.end - event.start))
    if later(start, 0).time() != start.time():
        return trouble(Trouble.SKIPPED, situation)
    length_s = USUAL_MINUTES * MINUTE_S if event.all_day else max(seconds_between(event.start, event.end), MINUTE_S)
    return replace(event, start=start, end=end_after(start, length_s), all_day=False)


def _new_start(request: MoveEvent, event: Event, situation: Situation) -> datetime | Refused:
    to, minutes = request.to, request.by_minutes
    if minutes and minutes % DAY_MINUTES == 0:
        return event.start + timedelta(minutes=minutes)
    if minutes:
        return trouble(Trouble.IMPOSSIBLE, situation) if event.all_day else later(event.start, minutes * MINUTE_S)
    if not (to.names_a_day or to.seconds):
        to = to.model_copy(update={"date": event.start.date().isoformat()})
    if to.time or to.seconds or (to.part and (event.all_day or not starts_then(event, to))):
        return start_of(to, event.summary, situation, None if event.all_day else event.start)
    if isinstance(day := first_day(to, situation), Refused):
        return day
    return midnight(day, situation) if event.all_day else datetime.combine(day, event.start.timetz())
