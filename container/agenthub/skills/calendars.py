"""What is on the calendars."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from pydantic import BaseModel, Field, JsonValue

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit, Wanted, resolve
from agenthub.core.plan import Selector
from agenthub.core.results import Result, TargetResult
from agenthub.home.link import Home
from agenthub.skills.days import DayRequest, at_home, midnight, now_at_home, say_day, say_time
from agenthub.skills.fetching import fetch
from agenthub.skills.reading import MOST_LISTED, read_results
from agenthub.skills.speech import report

LOOK_AHEAD_DAYS = 366


class ReadCalendar(DayRequest):
    """Read out the events of a day, today by default, or of several days, or the next event."""

    target: Selector = Selector(kind="calendar", many=True, scope="everywhere")
    days: int = Field(default=1, ge=1, le=62, description="How many days, from the first")
    next: bool = Field(default=False, description="Only the first event that has not begun")


class _Listed(BaseModel):
    start: str = Field(pattern=r"^\d{4}-\d\d-\d\d")
    end: str = Field(pattern=r"^\d{4}-\d\d-\d\d")
    summary: str = ""


class _Listing(BaseModel):
    events: list[_Listed]


@dataclass(frozen=True, slots=True, order=True)
class _Event:
    start: datetime
    end: datetime
    summary: str
    all_day: bool


class ReadCalendarAction(Action[ReadCalendar]):
    name, request_type, has_effects = "calendar.read", ReadCalendar, False

    def prepare(self, request: ReadCalendar, situation: Situation) -> Prepared:
        return resolve(request.target, Wanted(domains=("calendar",), fit=lambda _: Fit.ABLE, gathers=True), situation)

    async def perform(
        self, request: ReadCalendar, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        now = now_at_home(situation)
        day = request.on(now.date())
        days = LOOK_AHEAD_DAYS if request.next and day is None and request.days == 1 else request.days
        start = midnight(day or now.date(), situation)
        end = start + timedelta(days=days)
        span: dict[str, JsonValue] = {"start_date_time": start.isoformat(), "end_date_time": end.isoformat()}
        fetched = await asyncio.gather(
            *(fetch(home, one, "calendar.get_events", span, _Listing) for one in ready.targets)
        )
        pairs = list(zip(ready.targets, fetched, strict=True))
        failures = report([(one, got) for one, got in pairs if isinstance(got, TargetResult)], situation)
        if len(failures.targets) == len(pairs):
            return failures
        # Some calendars also return the all-day event that ends at the first midnight.
        found = {_event(one, situation) for got in fetched if isinstance(got, _Listing) for one in got.events}
        events = sorted(one for one in found if one.start < end and (one.end > start or one.start >= start))
        if request.next:
            events = [one for one in events if one.start >= max(now, start)][:1]
        nothing = "nothing_ahead" if request.next else "nothing" if days == 1 else "nothing_then"
        speech = _agenda(events, start.date(), situation) or situation.language.replies.say(
            f"calendar.{nothing}", day=say_day(start.date(), situation)
        )
        read = read_results([one for one, got in pairs if isinstance(got, _Listing)])
        return Result(targets=read + failures.targets, speech=f"{speech} {failures.speech}".strip())


def _event(listed: _Listed, situation: Situation) -> _Event:
    start, end = (at_home(datetime.fromisoformat(text), situation) for text in (listed.start, listed.end))
    return _Event(start, end, listed.summary, all_day="T" not in listed.start)


def _agenda(events: Sequence[_Event], first: date, situation: Situation) -> str:
    replies = situation.language.replies
    by_day: dict[date, list[str]] = {}
    for event in events[:MOST_LISTED]:
        day = max(event.start.date(), first)
        if event.all_day:
            told = replies.say("calendar.all_day", summary=event.summary)
        elif event.start.date() < first:
            told = event.summary
        else:
            told = replies.say("calendar.timed", summary=event.summary, time=say_time(event.start, situation))
        by_day.setdefault(day, []).append(told)
    sentences = [
        replies.say("calendar.day", day=say_day(day, situation), events=replies.join(told))
        for day, told in by_day.items()
    ]
    if len(events) > MOST_LISTED:
        sentences.append(replies.say("readings.more", count=len(events) - MOST_LISTED))
    return " ".join(sentences)


ACTIONS = (ReadCalendarAction(),)
