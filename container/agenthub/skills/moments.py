"""Settles the moment that a request means, and puts moments, lengths of time and repeats into words."""

from datetime import date, datetime

from agenthub.actions.definition import BAD_VALUE_COST, Refused
from agenthub.actions.situation import Situation
from agenthub.core.plan import Detail
from agenthub.core.results import Outcome
from agenthub.core.when import DAY_S, HOUR_S, MINUTE_S, WEEK_DAYS, Habit, Repeat, Trouble, When, moment_of
from agenthub.skills.days import clock_fields, midnight, say_time

_UNITS = {"days": DAY_S, "hours": HOUR_S, "minutes": MINUTE_S, "seconds": 1}
_NEAR_DAYS = ("today", "tomorrow")
_NAMED_WEEKS = {(0, 1, 2, 3, 4): "workdays", (5, 6): "weekends", tuple(range(WEEK_DAYS)): "daily"}


def settle(when: When, habit: Habit, situation: Situation) -> datetime | Refused:
    """Give the moment, or the question or the refusal that its words call for."""
    moment = moment_of(when, situation.now(), habit)
    return trouble(moment, situation) if isinstance(moment, Trouble) else moment


def trouble(kind: Trouble, situation: Situation) -> Refused:
    wants = Detail.TIME if kind in (Trouble.NO_TIME, Trouble.WHICH_HALF) else None
    return Refused(situation.language.replies.say(f"troubles.{kind}"), BAD_VALUE_COST, Outcome.FAILED, wants)


def say_length(seconds: float, situation: Situation) -> str:
    """Seconds are left out from an hour on."""
    replies, left = situation.language.replies, round(seconds)
    left = round(left / MINUTE_S) * MINUTE_S if left >= HOUR_S else left
    parts: list[str] = []
    for unit, size in _UNITS.items():
        count, left = divmod(left, size)
        if count or (size == 1 and not parts):
            parts.append(replies.say(f"lengths.{unit}", many=count != 1, count=count))
    return replies.join(parts)


def say_date(day: date, situation: Situation) -> str:
    """Name a day inside a sentence."""
    ahead = (day - situation.now().date()).days
    key = _NEAR_DAYS[ahead] if ahead in (0, 1) else "weekday" if 0 < ahead < WEEK_DAYS else "date"
    fields = clock_fields(midnight(day, situation), situation)
    return situation.language.replies.say(f"moments.{key if ahead < 360 else 'far_date'}", many=False, **fields)


def say_at(moment: datetime, situation: Situation) -> str:
    """Say "at 7:00 AM". Spanish has a singular for one o'clock."""
    return situation.language.replies.say("moments.at", many=moment.hour != 1, time=say_time(moment, situation))


def say_moment(moment: datetime | float, situation: Situation) -> str:
    """Say "tomorrow at 7:00 AM"."""
    moment = datetime.fromtimestamp(moment if isinstance(moment, int | float) else moment.timestamp(), situation.zone)
    day, at = say_date(moment.date(), situation), say_at(moment, situation)
    return situation.language.replies.say("moments.day_and_time", day=day, at=at)


def say_repeat(repeat: Repeat, first: datetime, situation: Situation) -> str:
    """Say "every weekday"."""
    replies, count = situation.language.replies, repeat.interval
    if repeat.every == "minute":
        return replies.say("repeats.length", length=say_length(count * MINUTE_S, situation))
    if repeat.every == "day":
        return replies.say("repeats.daily" if count == 1 else "repeats.days", count=count)
    weekdays = repeat.weekdays or (first.weekday(),)
    if count == 1 and weekdays in _NAMED_WEEKS:
        return replies.say(f"repeats.{_NAMED_WEEKS[weekdays]}")
    days = replies.join([replies.say(f"readings.weekdays.{day}") for day in weekdays])
    return replies.say("repeats.weekly" if count == 1 else "repeats.weeks", count=count, days=days)
