"""Settles when an event starts. "At eight" is breakfast or dinner, so the title may have a say."""

from datetime import datetime

from agenthub.actions.definition import Refused
from agenthub.actions.situation import Situation
from agenthub.core.when import DayPart, Habit, Trouble, When
from agenthub.skills.calendars.titles import tags_of
from agenthub.skills.moments import settle, trouble

_EITHER_WAY_HOURS = (7, 8)
"""As many events start at these in the morning as in the evening."""
_EVENING_FROM_HOUR = 17


def start_of(when: When, title: str, situation: Situation, before: datetime | None = None) -> datetime | Refused:
    """`before` is where an event that is moved has been."""
    if when.time and when.either_half and when.part is None:
        when = when.model_copy(
            update={"part": _likely_half(min(when.minutes(), default=0) // 60, title, situation, before)}
        )
    start = settle(when, Habit.ERRAND, situation)
    if isinstance(start, Refused):
        return start
    if when.either_half and when.part is None and start.hour in _EITHER_WAY_HOURS:
        return trouble(Trouble.WHICH_HALF, situation)
    return start.replace(second=0, microsecond=0)


def _likely_half(hour: int, title: str, situation: Situation, before: datetime | None) -> DayPart | None:
    if hour < 6:
        return "pm"
    if before and before.hour >= _EVENING_FROM_HOUR:
        return "pm"
    if before and before.hour < 12 and hour > 6:
        return "am"
    hints = tags_of(title, situation.language.vocabulary)
    if "evening" in hints:
        return "pm"
    return "am" if "daytime" in hints and hour > 6 else None
