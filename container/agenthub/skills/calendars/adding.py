"""Adds an event."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field, JsonValue, StringConstraints
from pydantic.json_schema import SkipJsonSchema

from agenthub.actions.definition import BAD_VALUE_COST, Ambiguous, Certainty, Prepared, Ready, Refused
from agenthub.actions.owners import own_calendars
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.actions.targets import MOST_OPTIONS
from agenthub.core.plan import Detail, Selector
from agenthub.core.results import Outcome
from agenthub.core.when import DAY_S, FURTHEST_DAYS, MINUTE_S, WEEK_DAYS, WEEKDAY_CODES, Trouble, When
from agenthub.skills.calendars.events import EVERY_CALENDAR, Event, calendars_of
from agenthub.skills.calendars.hours import start_of
from agenthub.skills.calendars.periods import first_day, next_on_the_clock
from agenthub.skills.calendars.telling import say_title, say_when
from agenthub.skills.calendars.writing import Feature, ReadyWrite, Write, WritingAction, end_after, event_fields, unable
from agenthub.skills.days import midnight, say_time
from agenthub.skills.moments import say_repeat, trouble

USUAL_MINUTES = 60
LONGEST_OVERNIGHT = timedelta(hours=14)
"""An end that is further than this into the next day is taken to lie before the start."""
_TOLD = ("todo", "done", "already")


class AddEvent(When):
    """Add an event to the calendar. It lasts an hour unless told otherwise."""

    target: Selector = EVERY_CALENDAR
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] = Field("", description="The title")
    length_minutes: int | None = Field(default=None, ge=1, le=14 * 24 * 60)
    until: str | None = Field(default=None, pattern=r"^\d\d?:\d\d$", description="The end, HH:MM")
    until_either_half: SkipJsonSchema[bool] = False
    all_day: bool = False
    days: int = Field(default=1, ge=1, le=366, description="How many, if all day")
    each: Literal["month", "year"] | None = Field(default=None, description="Only if it repeats so")


class AddEventAction(WritingAction[AddEvent]):
    name, request_type = "calendar.add", AddEvent

    def prepare(self, request: AddEvent, situation: Situation) -> Prepared:
        ready = _calendar_for(request.target, situation)
        if isinstance(ready, Refused):
            return ready
        if isinstance(event := _event(request, situation), Refused):
            return event
        if not request.text:
            return Refused(situation.language.replies.say("events.title"), BAD_VALUE_COST, Outcome.FAILED, Detail.TEXT)
        if isinstance(ready, Ambiguous):
            return ready
        (calendar,), say = ready.targets, situation.language.replies.say
        told = {"title": say_title(event, situation), "when": _say_when(event, request, situation)}
        todo, done, already = (say(f"events.add.{key}", many=False, names=calendar.name, **told) for key in _TOLD)
        fields: dict[str, JsonValue] = {"event": event_fields(event) | _rule(request)}
        write = Write(
            calendar=calendar,
            command="calendar/event/create",
            fields=fields,
            comes=event,
            todo=todo,
            done=done,
            # The one that is there may not repeat.
            already="" if _rule(request) else already,
        )
        hazard = hazard_of([(calendar, True)], situation)
        return ReadyWrite(targets=ready.targets, cost=ready.cost, certainty=ready.certainty, hazard=hazard, write=write)


def _calendar_for(selector: Selector, situation: Situation) -> Prepared:
    """Without a name it is the speaker's first own calendar, or else the only one that takes events."""
    ready = calendars_of(selector, situation)
    if not isinstance(ready, Ready):
        return ready
    able = {one.id: one for one in ready.targets if one.supports(Feature.CREATE)}
    if not able:
        return unable(ready.targets[0], "add", situation)
    named = bool(selector.name or selector.entity_ids or selector.place or selector.among)
    own = () if named else own_calendars(situation.origin, situation.config.calendars, situation.index)
    options = tuple([able[key] for key in own if key in able][:1] or able.values())
    if len(options) > 1:
        return Ambiguous(options if len(options) <= MOST_OPTIONS else (), ready.cost)
    if not options[0].available:
        return unable(options[0], "add", situation)
    loose = bool(selector.name) and ready.certainty is not Certainty.UNMISTAKABLE
    return Ready(targets=options, cost=ready.cost, certainty=Certainty.DOUBTFUL if loose else Certainty.UNMISTAKABLE)


def _event(request: AddEvent, situation: Situation) -> Event | Refused:
    say = situation.language.replies.say
    if request.every == "minute" or (request.each and request.repeat):
        return Refused(say("events.too_often"), BAD_VALUE_COST, Outcome.FAILED)
    if not (request.names_a_day or request.time or request.seconds or request.repeat):
        return Refused(say("events.when"), BAD_VALUE_COST, Outcome.FAILED, Detail.TIME)
    if request.all_day and not request.time:
        return _all_day(request, situation)
    if isinstance(start := start_of(request.only_when, request.text, situation), Refused):
        return start
    end = _end(start, request)
    if end is None:
        return Refused(say("events.ends_first"), BAD_VALUE_COST, Outcome.FAILED)
    return Event(start, end, request.text, all_day=False)


def _end(start: datetime, request: AddEvent) -> datetime | None:
    if request.until is None:
        return end_after(start, (request.length_minutes or USUAL_MINUTES) * MINUTE_S)
    end = next_on_the_clock(start, When(time=request.until, either_half=request.until_either_half))
    return end if end and (end.date() == start.date() or end - start <= LONGEST_OVERNIGHT) else None


def _all_day(request: AddEvent, situation: Situation) -> Event | Refused:
    if isinstance(day := first_day(request, situation), Refused):
        return day
    day += timedelta(days=min((request.seconds or 0) // DAY_S, FURTHEST_DAYS + 1))
    day += timedelta(days=min(((one - day.weekday()) % WEEK_DAYS for one in request.weekdays), default=0))
    ahead = (day - situation.now().date()).days
    if not 0 <= ahead <= FURTHEST_DAYS:
        return trouble(Trouble.PAST if ahead < 0 else Trouble.TOO_FAR, situation)
    start = midnight(day, situation)
    return Event(start, start + timedelta(days=request.days), request.text, all_day=True)


def _rule(request: AddEvent) -> dict[str, JsonValue]:
    if (repeat := request.repeat) is None:
        return {"rrule": f"FREQ={request.each.upper()}LY"} if request.each else {}
    days = f";BYDAY={','.join(WEEKDAY_CODES[day] for day in repeat.weekdays)}" if repeat.weekdays else ""
    return {"rrule": f"FREQ={'DAILY' if repeat.every == 'day' else 'WEEKLY'};INTERVAL={repeat.interval}{days}"}


def _say_when(event: Event, request: AddEvent, situation: Situation) -> str:
    say, when = situation.language.replies.say, say_when(event, situation)
    if not event.all_day and (request.until or request.length_minutes):
        when = say("events.until", when=when, time=say_time(event.end, situation))
    if request.repeat:
        return say("events.repeating", when=when, repeat=say_repeat(request.repeat, event.start, situation))
    return say("events.repeating", when=when, repeat=say(f"events.each_{request.each}")) if request.each else when
