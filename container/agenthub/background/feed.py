"""Keeps the latest events in memory, so that a follower whose connection broke can go on where it was."""

import asyncio
import uuid
from collections import deque
from dataclasses import dataclass
from typing import TypeAlias

from agenthub.core.bus import ApprovalWanted, Bus, BusEvent, CameDue, TurnEnded
from agenthub.core.clock import Clock
from agenthub.core.plan import Chooser
from agenthub.core.results import Outcome
from agenthub.schedule.book import Schedule

KEPT_S = 600
"""An automation that ran later than this would surprise more than it helps."""
MOST_KEPT = 1000
_MISSES = (Outcome.NOT_UNDERSTOOD, Outcome.NO_TARGET)

News: TypeAlias = CameDue | ApprovalWanted | TurnEnded


@dataclass(frozen=True, slots=True)
class _Kept:
    number: int
    at: float
    news: News


class Feed:
    def __init__(self, bus: Bus, schedule: Schedule, steady: Clock) -> None:
        self.is_closed = False
        self.activity = 0
        """Grows with whatever may have changed the figures."""
        self._steady = steady
        self._life, self._count = uuid.uuid4().hex, 0
        self._kept: deque[_Kept] = deque(maxlen=MOST_KEPT)
        self._change = asyncio.Event()
        bus.listen(self._note)
        schedule.listen(self.wake)

    @property
    def cursor(self) -> str:
        return f"{self._life}:{self._count}"

    @property
    def next_change(self) -> asyncio.Event:
        """Take it before reading, so that nothing is missed in between."""
        return self._change

    def after(self, cursor: str) -> list[News]:
        """With a cursor from before the hub's start, everything is new."""
        life, _, count = cursor.partition(":")
        seen, oldest = int(count) if life == self._life and count.isdecimal() else 0, self._steady() - KEPT_S
        return [one.news for one in self._kept if one.number > seen and one.at >= oldest]

    def wake(self) -> None:
        self._change.set()
        self._change = asyncio.Event()

    def note_activity(self) -> None:
        self.activity += 1

    def close(self) -> None:
        self.is_closed = True
        self.wake()

    def _note(self, event: BusEvent) -> None:
        self.note_activity()
        if news := _news_of(event):
            self._count += 1
            self._kept.append(_Kept(self._count, self._steady(), news))
            self.wake()


def _news_of(event: BusEvent) -> News | None:
    """An automation hears of its own misses in the reply. As an event, each could start it again."""
    if isinstance(event, TurnEnded):
        return event if event.reply.outcome in _MISSES and event.chooser is Chooser.PERSON else None
    return event if isinstance(event, CameDue | ApprovalWanted) else None
