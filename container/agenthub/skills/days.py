"""Days and times in the home's zone, and how they are spoken."""

from datetime import date, datetime, time, timedelta

from pydantic import Field

from agenthub.actions.situation import Situation
from agenthub.core.errors import InvalidInputError
from agenthub.core.when import WEEK_DAYS, later
from agenthub.skills.devices.action import DeviceRequest

_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_YEARS = range(1900, 2201)


class DayRequest(DeviceRequest):
    day: int | None = Field(default=None, ge=-366, le=366, description="Days from today")
    weekday: int | None = Field(default=None, ge=0, le=6, description="The next such day, today included; 0 is Monday")

    def on(self, today: date) -> date | None:
        """With both fields, the weekday is the first from that day on."""
        if self.day is None and self.weekday is None:
            return None
        start = today + timedelta(days=self.day or 0)
        return start if self.weekday is None else start + timedelta(days=(self.weekday - start.weekday()) % WEEK_DAYS)


def at_home(moment: datetime, situation: Situation) -> datetime:
    """A time without a zone is taken to be the home's, as Home Assistant takes it."""
    return moment.astimezone(situation.zone) if moment.tzinfo else moment.replace(tzinfo=situation.zone)


def on_the_clock(moment: datetime, field: str, situation: Situation) -> datetime:
    """As `at_home`, for a time that was typed. Raise InvalidInputError if the home's clock never shows it."""
    if moment.year not in _YEARS:
        raise InvalidInputError(f"{field}: must be between the years {_YEARS[0]} and {_YEARS[-1]}")
    local = at_home(moment, situation)
    if later(local, 0).utcoffset() != local.utcoffset():
        raise InvalidInputError(f"{field}: the clocks go forward then, so that time does not exist")
    return local


def midnight(day: date, situation: Situation) -> datetime:
    return datetime.combine(day, time(), situation.zone)


def clock_fields(moment: datetime, situation: Situation) -> dict[str, object]:
    """Give every part that a language's template for a date or a time may use."""
    say = situation.language.replies.say
    return {
        "hour": moment.hour,
        "hour12": moment.hour % 12 or 12,
        "minute": moment.minute,
        "half": say(f"readings.halves.{'am' if moment.hour < 12 else 'pm'}"),
        "weekday": say(f"readings.weekdays.{moment.weekday()}"),
        "day": moment.day,
        "month": say(f"readings.months.{moment.month}"),
        "year": moment.year,
    }


def say_day(day: date, situation: Situation) -> str:
    ahead = (day - situation.now().date()).days
    key = _NEAR_DAYS.get(ahead, "weekday" if 0 < ahead < WEEK_DAYS else "date")
    fields = clock_fields(midnight(day, situation), situation)
    return situation.language.replies.say(f"days.{key}", many=False, **fields)


def say_time(moment: datetime, situation: Situation) -> str:
    return situation.language.replies.say("days.time", many=False, **clock_fields(moment, situation))
