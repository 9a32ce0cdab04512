"""Times as they are said, and the moments that they mean."""

import datetime as dt
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, NonNegativeInt, PositiveInt, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from agenthub.core.plan import Model

MINUTE_S, HOUR_S, DAY_S = 60, 3600, 86_400
DAY_MINUTES = 24 * 60
WEEK_DAYS = 7
WEEKDAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
FURTHEST_DAYS = 2 * 366
SHORTEST_REPEAT_S = 5 * MINUTE_S
_HOUR, _HALF_DAY = 60, 720
"""In minutes."""

Weekday: TypeAlias = Annotated[int, Field(ge=0, le=6)]
DayPart: TypeAlias = Literal["am", "pm", "morning", "afternoon", "evening", "night"]
Every: TypeAlias = Literal["minute", "day", "week"]


class Repeat(Model):
    every: Every
    interval: PositiveInt = 1
    weekdays: tuple[Weekday, ...] = ()

    def after(self, last: dt.datetime, now: dt.datetime) -> dt.datetime:
        """Give the first time after `now` in the series that `last` belongs to. Both are in the home's zone."""
        if self.every == "minute":
            step = self.interval * MINUTE_S
            return later(last, (seconds_between(last, now) // step + 1) * step)
        days = (now.date() + dt.timedelta(days=ahead) for ahead in range(WEEK_DAYS * (self.interval + 1) + 1))
        moments = (dt.datetime.combine(day, last.time(), now.tzinfo) for day in days if self._is_on(day, last.date()))
        return next(moment for moment in moments if seconds_between(now, moment) > 0)

    def _is_on(self, day: dt.date, known: dt.date) -> bool:
        if self.every == "day":
            return (day - known).days % self.interval == 0
        weeks = ((day - known).days - day.weekday() + known.weekday()) // WEEK_DAYS
        return weeks % self.interval == 0 and day.weekday() in (self.weekdays or (known.weekday(),))


class When(Model):
    seconds: NonNegativeInt | None = Field(default=None, description="From now, instead of a time")
    time: str | None = Field(default=None, pattern=r"^\d\d?:\d\d$", description="HH:MM, 24 hours")
    day: int | None = Field(default=None, description="Days from today")
    weekday: Weekday | None = Field(default=None, description="The next such day; 0 is Monday")
    date: str | None = Field(default=None, pattern=r"^\d{4}-\d\d-\d\d$", description="YYYY-MM-DD")
    every: Every | None = Field(default=None, description="Only if it repeats")
    interval: int = Field(default=1, ge=1, le=1440)
    weekdays: tuple[Weekday, ...] = Field(default=(), description="The days of a weekly repeat")
    either_half: SkipJsonSchema[bool] = False
    """The time was said on a clock of twelve hours."""
    part: SkipJsonSchema[DayPart | None] = None

    @property
    def repeat(self) -> Repeat | None:
        every = "week" if self.weekdays else self.every
        return Repeat(every=every, interval=self.interval, weekdays=tuple(sorted({*self.weekdays}))) if every else None

    @property
    def names_a_day(self) -> bool:
        return (self.day, self.weekday, self.date) != (None, None, None)

    @property
    def only_when(self) -> "When":
        """Leave out what a request adds to these fields."""
        return When(**self.model_dump(include=set(When.model_fields)))

    def as_args(self) -> dict[str, Any]:
        """Give it as a step's arguments hold it."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def first_day(self, today: dt.date) -> dt.date | None:
        """With both a day and a weekday, it is the first such weekday from that day on. None if there is no such."""
        try:
            start = dt.date.fromisoformat(self.date) if self.date else today + dt.timedelta(days=self.day or 0)
        except (ValueError, OverflowError):
            return None
        if self.weekday is None:
            return start
        ahead = (self.weekday - start.weekday()) % WEEK_DAYS
        return None if self.date and ahead else start + dt.timedelta(days=ahead)

    def minutes(self) -> tuple[int, ...]:
        """Give what the time can mean, in minutes from midnight. A night's small hours count on past 24."""
        hour, minute = map(int, (self.time or "99:99").split(":"))
        total = hour * _HOUR + minute
        if minute >= _HOUR or total > DAY_MINUTES:
            return ()
        if self.part is None:
            return (total % _HALF_DAY, total % _HALF_DAY + _HALF_DAY) if self.either_half else (total,)
        placed = _in_part(total % _HALF_DAY, self.part)
        return (placed,) if self.either_half or placed % DAY_MINUTES == total % DAY_MINUTES else ()


Mention: TypeAlias = Annotated[
    When,
    WithJsonSchema(
        {
            "type": "object",
            "properties": {
                "time": {"type": "string", "description": "HH:MM, 24 hours"},
                "day": {"type": "integer", "description": "Days from today"},
            },
        }
    ),
]
"""A time inside a request. A model is shown only the fields that it needs there."""


class Habit(Enum):
    """What a time is for. That settles most hours that were said without "morning" or "evening"."""

    WAKING = auto()
    ERRAND = auto()
    DEVICE = auto()


class Trouble(StrEnum):
    NO_TIME = auto()
    WHICH_HALF = auto()
    PAST = auto()
    IMPOSSIBLE = auto()
    SKIPPED = auto()
    """The clocks go forward over it."""
    TOO_FAR = auto()
    TOO_OFTEN = auto()


# For a day that is named: the hours that mean the morning, and those that mean the afternoon. Others are asked about.
_USUAL_HOURS = {
    Habit.WAKING: (range(4, 12), range(0)),
    Habit.ERRAND: (range(7, 12), range(6)),
    Habit.DEVICE: (range(6, 10), range(0)),
}
_SMALL_HOURS_END = 4
_SOON_S = 2 * HOUR_S
_SAME_NIGHT_S = 6 * HOUR_S


def later(moment: dt.datetime, seconds: float) -> dt.datetime:
    """Add time that passes, which across a change of the clocks is not what the clock shows."""
    return dt.datetime.fromtimestamp(moment.timestamp() + seconds, moment.tzinfo)


def seconds_between(first: dt.datetime, second: dt.datetime) -> float:
    return second.timestamp() - first.timestamp()


def moment_of(when: When, now: dt.datetime, habit: Habit) -> dt.datetime | Trouble:
    """Give the first moment that is meant. `now` is in the home's zone."""
    seconds = when.seconds
    if when.every == "minute":
        if when.interval * MINUTE_S < SHORTEST_REPEAT_S:
            return Trouble.TOO_OFTEN
        seconds = seconds or (None if when.time else when.interval * MINUTE_S)
    if seconds is not None:
        if not seconds or when.time or when.day or when.date or when.weekday is not None:
            return Trouble.IMPOSSIBLE
        return later(now, seconds) if seconds <= FURTHEST_DAYS * DAY_S else Trouble.TOO_FAR
    if (day := when.first_day(now.date())) is None:
        return Trouble.IMPOSSIBLE
    if not 0 <= (day - now.date()).days <= FURTHEST_DAYS:
        return Trouble.PAST if day < now.date() else Trouble.TOO_FAR
    if when.time is None:
        return Trouble.NO_TIME
    # Who goes to bed after midnight still calls the coming morning tomorrow.
    if habit is Habit.WAKING and when.day == 1 and when.weekday is None and now.hour < _SMALL_HOURS_END:
        when, day = when.model_copy(update={"day": None}), now.date()
    found = [moment for minutes in when.minutes() if (moment := next(_moments(when, day, minutes, now), None))]
    if not found:
        return Trouble.PAST if when.minutes() else Trouble.IMPOSSIBLE
    if (moment := found[0] if len(found) == 1 else _likelier(*found, when=when, now=now, habit=habit)) is None:
        return Trouble.WHICH_HALF
    return moment if when.repeat or later(moment, 0).time() == moment.time() else Trouble.SKIPPED


def _moments(when: When, first: dt.date, minutes: int, now: dt.datetime) -> Iterator[dt.datetime]:
    """Yield the coming moments with that time of day, in order."""
    ahead = range(1) if when.names_a_day and not when.repeat else range(WEEK_DAYS + 1)
    if when.weekday is not None and not when.date:
        ahead = range(0, WEEK_DAYS + 1, WEEK_DAYS)
    # Said after midnight, "tonight at two" is in the night that has begun.
    if minutes >= DAY_MINUTES and (
        not when.names_a_day or when.repeat or (when.day == 0 and now.hour < _SMALL_HOURS_END)
    ):
        minutes -= DAY_MINUTES
    for day in (first + dt.timedelta(days=days) for days in ahead):
        if not when.weekdays or day.weekday() in when.weekdays:
            moment = dt.datetime.combine(day, dt.time(), now.tzinfo) + dt.timedelta(minutes=minutes)
            # When the clocks go back, an hour comes twice.
            folds = (moment,) if when.repeat else (moment, moment.replace(fold=1))
            yield from (one for one in folds if seconds_between(now, one) > 0)


def _likelier(
    early: dt.datetime, late: dt.datetime, *, when: When, now: dt.datetime, habit: Habit
) -> dt.datetime | None:
    mornings, afternoons = _USUAL_HOURS[habit]
    if when.names_a_day or when.repeat:
        if habit is Habit.DEVICE and when.repeat:
            return None
        return early if early.hour in mornings else late if early.hour in afternoons else None
    first = min(early, late)
    if habit is Habit.WAKING and early.hour in mornings:
        return None if first is late and seconds_between(now, late) < _SOON_S else early
    in_the_night = first is early and 0 < early.hour < 6 and seconds_between(now, early) > _SAME_NIGHT_S
    return None if in_the_night else first


def _in_part(minutes: int, part: DayPart) -> int:
    """Place a time on the dial of a clock in a part of the day."""
    match part:
        case "am" | "morning":
            return minutes
        case "pm":
            return minutes + _HALF_DAY
        case "afternoon":
            return minutes + (_HALF_DAY if minutes < 10 * _HOUR else 0)
        case "evening":
            return minutes + (_HALF_DAY if minutes >= 3 * _HOUR else DAY_MINUTES)
        case "night":
            return minutes + (_HALF_DAY if minutes >= 6 * _HOUR else DAY_MINUTES)
