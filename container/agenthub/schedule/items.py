"""One thing on the schedule."""

import uuid
from datetime import date, datetime
from enum import StrEnum, auto
from typing import Self
from zoneinfo import ZoneInfo

from pydantic import Field

from agenthub.core.plan import Model, Step
from agenthub.core.principal import Origin
from agenthub.core.results import Change
from agenthub.core.when import Habit, Repeat, When


class Kind(StrEnum):
    TIMER = auto()
    ALARM = auto()
    REMINDER = auto()
    COMMAND = auto()
    REVERT = auto()
    """The end of a temporary change."""
    WATCH = auto()
    NOTICE = auto()
    """Something to tell, as soon as it can be told."""


RINGERS = (Kind.TIMER, Kind.ALARM, Kind.REMINDER)
LATE_S = 60
"""What is done or told later than this says so."""
SNOOZABLE_S = 600
"""How long what has rung is kept."""


class Phase(StrEnum):
    WAITING = auto()
    RINGING = auto()
    """It has come due, and is being delivered."""
    RANG = auto()
    """It was delivered, and is kept for a while so that it can be snoozed."""


class Item(Model):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    kind: Kind
    origin: Origin
    created_at: float
    due: float | None = None
    """When it next needs attention. None for a paused timer, and for a watch."""
    name: str = ""
    """A timer's or an alarm's name, the text of a reminder or a notice, or what a command or a watch is for."""

    wall: datetime | None = None
    """What the home's clock is to show, if it was set by the clock. `due` then follows from this and the zone."""
    zone: str | None = None
    repeat: Repeat | None = None
    skips: tuple[date, ...] = ()
    """Days on which a repeat is left out."""
    said: When | None = None
    """The time as it was said, to be read again if the machine's clock turns out to have been wrong."""

    total_s: float | None = None
    """What a timer was started with."""
    left_s: float | None = None
    """What a paused timer has left."""
    briefing: bool = False

    step: Step | None = None
    """A command, or what a watch waits for. Its targets are entity ids."""
    approved: bool = False
    """The speaker confirmed it, so it may run though it is risky."""
    changes: tuple[Change, ...] = ()
    """What a revert takes back."""
    primed: bool = False
    """A watch has seen the state that comes before the one it waits for."""

    phase: Phase = Phase.WAITING
    came_due: float | None = None
    rings: int = 0
    """How often people have been told."""

    @property
    def habit(self) -> Habit:
        return {Kind.ALARM: Habit.WAKING, Kind.REMINDER: Habit.ERRAND}.get(self.kind, Habit.DEVICE)

    @property
    def entity_ids(self) -> tuple[str, ...]:
        if self.step and self.step.target:
            return self.step.target.entity_ids
        return tuple(change.entity_id for change in self.changes)

    @property
    def spelt_out_repeat(self) -> Repeat | None:
        """A weekly repeat with no days falls on the day that it is set for."""
        if self.repeat and self.repeat.every == "week" and not self.repeat.weekdays and self.wall:
            return self.repeat.model_copy(update={"weekdays": (self.wall.weekday(),)})
        return self.repeat

    def left(self, now: float) -> float:
        return max(0, self.due - now) if self.due is not None else self.left_s or 0

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def copied(self) -> Self:
        """Give a single time of it, as an item of its own."""
        return self.but(id=uuid.uuid4().hex, repeat=None, skips=())

    def at(self, moment: datetime) -> Self:
        """Set it by the home's clock. The moment is in the home's zone."""
        return self.but(due=moment.timestamp(), wall=moment.replace(tzinfo=None, fold=0), zone=str(moment.tzinfo))

    def set_for(self, moment: datetime, when: When) -> Self:
        """Set it for the moment that the words meant. A span of time does not follow the clock."""
        item = self.but(repeat=when.repeat, said=when.only_when, wall=None, zone=None, due=moment.timestamp())
        return item if when.seconds is not None and when.every in (None, "minute") else item.at(moment)

    def next_after(self, now: float, zone: ZoneInfo) -> Self | None:
        """Give the same item at its first repeat after a time."""
        if self.repeat is None or self.due is None:
            return None
        by_clock = self.wall and self.repeat.every != "minute"
        last = self.wall.replace(tzinfo=zone) if self.wall and by_clock else datetime.fromtimestamp(self.due, zone)
        moment = self.repeat.after(last, datetime.fromtimestamp(now, zone))
        while moment.date() in self.skips:
            moment = self.repeat.after(last, moment)
        item = self.but(skips=tuple(day for day in self.skips if day > moment.date()))
        return item.at(moment) if by_clock else item.but(due=moment.timestamp(), wall=None, zone=None)
