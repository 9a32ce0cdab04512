"""What is on the calendars."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agenthub.actions.definition import Action, Prepared, Ready, Refused
from agenthub.actions.situation import Situation
from agenthub.core.plan import Model
from agenthub.core.results import Result
from agenthub.core.when import Trouble, When, later
from agenthub.home.link import Home
from agenthub.skills.calendars.choosing import not_found
from agenthub.skills.calendars.events import Event, Gathered, Window, calendars_of, gather
from agenthub.skills.calendars.periods import Period, next_on_the_clock, searched, starts_then, whole_days
from agenthub.skills.calendars.telling import say_agenda
from agenthub.skills.calendars.titles import Title
from agenthub.skills.days import say_day, say_time
from agenthub.skills.moments import trouble
from agenthub.skills.reading import answer, read_results
from agenthub.skills.speech import report

MOMENT = timedelta(minutes=30)
"""How long "at three" lasts."""
MOST_FOUND = 3
_WAKING_MINUTES = range(7 * 60, 19 * 60)


class ReadCalendar(Period):
    """Read out the events of a day, today by default, or of a part of it, or of several days, or the next event."""

    next: bool = Field(default=False, description="Only the first event that has not begun")
    until: str | None = Field(default=None, pattern=r"^\d\d?:\d\d$", description="HH:MM, with time")
    until_either_half: SkipJsonSchema[bool] = False
    asks: Literal["free", "busy"] | None = Field(default=None, description="To answer with yes or no")


class FindEvent(Period):
    """Tell when an event is, by its title."""

    text: str = Field(min_length=1, max_length=200, description="Words of the title")


class CalendarEvent(Model):
    summary: str
    start: datetime
    end: datetime
    all_day: bool


class Agenda(Model):
    events: tuple[CalendarEvent, ...] = ()


class ReadCalendarAction(Action[ReadCalendar]):
    name, request_type, has_effects = "calendar.read", ReadCalendar, False
    output_type = Agenda

    def prepare(self, request: ReadCalendar, situation: Situation) -> Prepared:
        window = _window(request, situation)
        return window if isinstance(window, Refused) else calendars_of(request.target, situation)

    async def perform(
        self, request: ReadCalendar, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        if isinstance(window := _window(request, situation), Refused):
            return Result(speech=window.speech, failed=True)
        got = await gather(home, ready.targets, window)
        events = list(dict.fromkeys(got.events))
        if request.next:
            events = [one for one in events if one.start >= max(situation.now(), window.start)][:1]
        speech = say_agenda(events, window.start.date(), situation) or _nothing(request, window, situation)
        told = _with_failures(answer(speech, situation, holds=_holds(request, events, got)), got, situation)
        listed = tuple(CalendarEvent.model_validate(one, from_attributes=True) for one in events)
        return told.model_copy(update={"output": Agenda(events=listed).model_dump(mode="json")})


class FindEventAction(Action[FindEvent]):
    name, request_type, has_effects, looks_up = "calendar.find", FindEvent, False, True

    def prepare(self, request: FindEvent, situation: Situation) -> Prepared:
        return calendars_of(request.target, situation)

    async def look_up(self, request: FindEvent, ready: Ready, situation: Situation, home: Home) -> Prepared:
        if isinstance(window := searched(request, situation), Refused):
            return window
        got = await gather(home, ready.targets, window)
        title = Title(request.text, situation.language.vocabulary)
        events = title.among(one for one in dict.fromkeys(got.events) if starts_then(one, request))
        if not events:
            return not_found(request.text, request, got, situation)
        # Of a series, only the next one is of interest.
        firsts = sorted({one.summary: one for one in reversed(events)}.values())
        shown = events if request.names_a_day or len(events) <= MOST_FOUND else firsts[:MOST_FOUND]
        speech = say_agenda(shown, window.start.date(), situation)
        return _Answered(targets=ready.targets, result=_with_failures(Result(speech=speech), got, situation))

    async def perform(
        self, request: FindEvent, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        assert isinstance(ready, _Answered)
        return ready.result


@dataclass(frozen=True, slots=True, kw_only=True)
class _Answered(Ready):
    result: Result


def _window(request: ReadCalendar, situation: Situation) -> Window | Refused:
    now = situation.now().replace(second=0, microsecond=0)
    if request.seconds is not None and not (request.time or request.names_a_day):
        return Window(start := later(now, request.seconds), start + MOMENT)
    days = searched(request, situation) if request.next else whole_days(request, situation)
    if isinstance(days, Refused) or request.time is None or request.days > 1 or request.next:
        return days
    # The reply repeats the time, so a reading may guess at the half of the day.
    starts = [days.start + timedelta(minutes=one) for one in sorted(request.minutes(), key=_is_off_hours)]
    if not starts:
        return trouble(Trouble.IMPOSSIBLE, situation)
    coming = (one for one in starts if request.names_a_day or one + MOMENT > now)
    start = next(coming, starts[0] + timedelta(days=1))
    if request.until is None:
        return Window(start, start + MOMENT)
    end = next_on_the_clock(start, When(time=request.until, either_half=request.until_either_half))
    return Window(start, end) if end else trouble(Trouble.IMPOSSIBLE, situation)


def _is_off_hours(minutes: int) -> bool:
    return minutes not in _WAKING_MINUTES


def _holds(request: ReadCalendar, events: Sequence[Event], got: Gathered) -> bool | None:
    """An all-day event may be a trip or only bin day, and a calendar that failed may hold anything."""
    busy = any(not one.all_day for one in events)
    if request.asks is None or (not busy and (events or got.failures)):
        return None
    return busy == (request.asks == "busy")


def _nothing(request: ReadCalendar, window: Window, situation: Situation) -> str:
    say, day = situation.language.replies.say, say_day(window.start.date(), situation)
    if request.next or request.days > 1:
        return say("calendar.nothing_ahead" if request.next else "calendar.nothing_then")
    if window.end - window.start == MOMENT:
        return say("events.nothing_at", day=day, time=say_time(window.start, situation))
    if request.time:
        start, end = say_time(window.start, situation), say_time(window.end, situation)
        return say("events.nothing_between", day=day, start=start, end=end)
    return say("events.nothing_then" if request.part else "calendar.nothing", day=day)


def _with_failures(result: Result, got: Gathered, situation: Situation) -> Result:
    failures = report(got.failures, situation)
    if not got.read:
        return failures
    speech = f"{result.speech} {failures.speech}".strip()
    reading = f"{result.reading} {failures.speech}".strip() if result.holds is not None else ""
    return result.model_copy(
        update={"targets": read_results(got.read) + failures.targets, "speech": speech, "reading": reading}
    )
