"""The stretch of time that a request about a calendar looks at."""

from datetime import date, datetime, timedelta

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agenthub.actions.definition import Refused
from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector
from agenthub.core.when import DAY_MINUTES, DayPart, Every, Trouble, Weekday, When
from agenthub.skills.calendars.events import EVERY_CALENDAR, Event, Window
from agenthub.skills.days import midnight
from agenthub.skills.moments import trouble

LOOK_AHEAD_DAYS = 366
_YEARS = range(1970, 2200)
_PART_HOURS: dict[DayPart, tuple[int, int]] = {
    "am": (0, 12),
    "pm": (12, 24),
    "morning": (0, 12),
    "afternoon": (12, 18),
    "evening": (17, 24),
    "night": (17, 24),
}


class Period(When):
    """The fields of a repeat are hidden from models, which tend to fill in all that they are shown."""

    target: Selector = EVERY_CALENDAR
    day: int | None = Field(default=None, ge=-366, le=732, description="Days from today")
    days: int = Field(default=1, ge=1, le=62, description="How many days, from the first")
    part: DayPart | None = None
    seconds: SkipJsonSchema[int | None] = Field(default=None, ge=0, le=LOOK_AHEAD_DAYS * 86_400)
    every: SkipJsonSchema[Every | None] = None
    interval: SkipJsonSchema[int] = 1
    weekdays: SkipJsonSchema[tuple[Weekday, ...]] = ()


def first_day(when: When, situation: Situation) -> date | Refused:
    day = when.first_day(situation.now().date())
    return day if day and day.year in _YEARS else trouble(Trouble.IMPOSSIBLE, situation)


def whole_days(period: Period, situation: Situation) -> Window | Refused:
    """Give the days, or the part of the only day. A time on the clock is left to the caller."""
    if isinstance(day := first_day(period, situation), Refused):
        return day
    start = midnight(day, situation)
    if period.part is None or period.time or period.days > 1:
        return Window(start, start + timedelta(days=period.days))
    return Window(*(start + timedelta(hours=hour) for hour in _PART_HOURS[period.part]))


def searched(period: Period, situation: Situation) -> Window | Refused:
    """Where to look for an event: on the days that were named, or else in the coming year."""
    if period.names_a_day or period.days > 1:
        return whole_days(period, situation)
    now = situation.now().replace(microsecond=0)
    return Window(now, now + timedelta(days=LOOK_AHEAD_DAYS))


def starts_then(event: Event, when: When) -> bool:
    """Either half of the day will do for "the meeting at three"."""
    if when.time:
        return not event.all_day and _minutes(event.start) in {one % DAY_MINUTES for one in when.minutes()}
    return when.part is None or event.all_day or event.start.hour in range(*_PART_HOURS[when.part])


def next_on_the_clock(start: datetime, end: When) -> datetime | None:
    """Give the first moment after the start at which the clock shows that time."""
    ahead = [(one - _minutes(start) - 1) % DAY_MINUTES + 1 for one in end.minutes()]
    return start + timedelta(minutes=min(ahead)) if ahead else None


def _minutes(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute
