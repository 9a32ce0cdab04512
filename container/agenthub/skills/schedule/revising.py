"""Gives an item values that were typed and not said. A fault raises an error that names its field."""

import math
from dataclasses import dataclass
from datetime import datetime, time
from typing import Literal

from agenthub.actions.definition import Refused
from agenthub.actions.situation import Situation
from agenthub.core.errors import ConflictError, InvalidInputError
from agenthub.core.plan import DEFER
from agenthub.core.when import (
    DAY_MINUTES,
    DAY_S,
    FURTHEST_DAYS,
    MINUTE_S,
    SHORTEST_REPEAT_S,
    WEEK_DAYS,
    Repeat,
    When,
    later,
    seconds_between,
)
from agenthub.schedule.items import RINGERS, Item, Kind
from agenthub.skills.days import on_the_clock
from agenthub.skills.moments import settle
from agenthub.skills.schedule.changing import ends_a_risk
from agenthub.skills.schedule.setting import LONGEST_NAME, LONGEST_TEXT, LONGEST_TIMER_S, tells_a_code

LONGEST_INTERVAL = {"minute": DAY_MINUTES, "day": FURTHEST_DAYS, "week": FURTHEST_DAYS // WEEK_DAYS}


@dataclass(frozen=True, kw_only=True)
class Values:
    """What is None stays as it is."""

    name: str | None = None
    """A timer's or an alarm's name, or a reminder's text."""
    seconds: int | None = None
    """From now."""
    at: datetime | time | None = None
    """Without a zone it is the home's, and without a day the next such time."""
    repeat: Repeat | Literal[False] | None = None
    """False ends it."""
    briefing: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Fields:
    """What the caller calls each value, for the messages."""

    name: str = "name"
    seconds: str = "seconds"
    at: str = "at"
    repeat: str = "repeat"
    briefing: str = "briefing"
    device_id: str = "device_id"
    area: str = "area"


@dataclass(frozen=True)
class Reviser:
    situation: Situation
    fields: Fields

    def revised(self, item: Item, values: Values) -> Item:
        """A value that the item has already is no change, so what was read can be sent back."""
        fields = self.fields
        if values.seconds is not None and values.at is not None:
            raise InvalidInputError(f"{fields.seconds}: give either this or {fields.at}")
        if values.briefing and item.kind is not Kind.ALARM:
            raise InvalidInputError(f"{fields.briefing}: only an alarm can have one")
        if values.name is not None and (name := " ".join(values.name.split())) != item.name:
            item = self._named(item, name)
        if values.briefing is not None:
            item = item.but(briefing=values.briefing)
        repeat = item.repeat if values.repeat in (None, item.spelt_out_repeat) else values.repeat or None
        if repeat != item.repeat and repeat:
            self._check_repeat(item, repeat)
        moment = self._moment(item, values)
        timed = item if moment is None else self._timed(item, moment, values)
        return timed if moment is None and repeat == item.repeat else self._repeating(timed, repeat, moment)

    def _named(self, item: Item, name: str) -> Item:
        field, longest = self.fields.name, LONGEST_TEXT if item.kind is Kind.REMINDER else LONGEST_NAME
        if item.kind not in RINGERS:
            raise InvalidInputError(f"{field}: this one's name says what it does, and cannot be changed")
        if len(name) > longest:
            raise InvalidInputError(f"{field}: can have {longest} characters at most")
        if item.kind is Kind.REMINDER and tells_a_code(name, self.situation):
            raise InvalidInputError(f"{field}: this may hold a code, and codes are never stored")
        return item.but(name=name)

    def _check_repeat(self, item: Item, repeat: Repeat) -> None:
        field = self.fields.repeat
        if item.kind not in (Kind.ALARM, Kind.REMINDER):
            raise InvalidInputError(f"{field}: only an alarm or a reminder can be given one")
        if repeat.every == "minute" and repeat.interval * MINUTE_S < SHORTEST_REPEAT_S:
            raise InvalidInputError(f"{field}: the interval is at least {SHORTEST_REPEAT_S // MINUTE_S} minutes")
        if repeat.interval > (longest := LONGEST_INTERVAL[repeat.every]):
            raise InvalidInputError(f"{field}: the interval is at most {longest} {repeat.every}s")
        if repeat.weekdays and repeat.every != "week":
            raise InvalidInputError(f"{field}: only a weekly one has weekdays")

    def _moment(self, item: Item, values: Values) -> datetime | None:
        """Give the new time, if there is one."""
        now, at, field = self.situation.now(), values.at, self._time_field(values)
        if isinstance(at, time):
            found = settle(When(time=f"{at:%H:%M}"), item.habit, self.situation)
            if isinstance(found, Refused):
                raise InvalidInputError(f"{field}: {found.speech}")
            at = found
        moment = on_the_clock(at, field, self.situation) if at else None
        if moment and item.due is not None and abs(moment.timestamp() - item.due) < 1:
            return None
        if (seconds := seconds_between(now, moment) if moment else values.seconds) is None:
            return None
        if seconds <= 0:
            raise InvalidInputError(f"{field}: must be {'in the future' if moment else 'at least 1'}")
        if seconds > (longest_s := LONGEST_TIMER_S if item.kind is Kind.TIMER else FURTHEST_DAYS * DAY_S):
            raise InvalidInputError(f"{field}: can be {longest_s // DAY_S} days ahead at most")
        return moment or later(now, seconds)

    def _timed(self, item: Item, moment: datetime, values: Values) -> Item:
        """What is set by the clock follows the clock. A length of time keeps its length, as a timer always does."""
        self._check_movable(item, self._time_field(values))
        item = item.but(due=moment.timestamp(), wall=None, zone=None, said=None, left_s=None)
        if item.kind is Kind.TIMER:
            return item.but(total_s=values.seconds or math.ceil(item.left(self.situation.clock())))
        return item.at(moment) if values.at else item

    def _check_movable(self, item: Item, field: str) -> None:
        if item.kind is Kind.WATCH:
            raise InvalidInputError(f"{field}: a watch has no time")
        if item.approved or ends_a_risk(item, self.situation):
            raise ConflictError(f"{field}: this is risky, and was confirmed for its present time. Move it by voice.")
        end = item.step.args.get("end") if item.step and item.step.action == DEFER else None
        # Moved past its end, "from six to nine" would last until nine on the next day.
        if isinstance(end, dict) and end.get("time"):
            raise ConflictError(f"{field}: this command ends at a set time. Cancel it, and ask for it again.")

    def _repeating(self, item: Item, repeat: Repeat | None, moment: datetime | None) -> Item:
        """A repeat starts on its first day from the given time on. One that replaces another starts from now."""
        if repeat is None or item.due is None:
            return item.but(repeat=None, skips=(), said=None)
        zone, changed = self.situation.zone, item.but(repeat=repeat, said=None)
        if repeat.every == "minute":
            return changed
        first = item.wall.replace(tzinfo=zone) if item.wall else datetime.fromtimestamp(item.due, zone)
        since = self.situation.now() if item.repeat and moment is None else later(moment or first, -1)
        start = repeat.model_copy(update={"interval": 1}).after(first, since)
        # A day that was skipped stays so, unless it is the very day that was asked for.
        while start.date() in item.skips and not (moment and moment.date() == start.date()):
            start = repeat.after(start, start)
        return changed.at(start)

    def _time_field(self, values: Values) -> str:
        return self.fields.seconds if values.at is None else self.fields.at
