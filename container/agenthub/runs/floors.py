"""Who has the floor in each conversation. One turn at a time, so that two answers to one question give one effect."""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from agenthub.runs.entry import Entry
from agenthub.runs.hearing import Hearing, Turn
from agenthub.runs.stream import Place, TurnStream
from agenthub.runs.transcript import Transcript


@dataclass(eq=False)
class Live:
    """A turn in flight."""

    turn: Turn
    stream: TurnStream
    transcript: Transcript
    task: asyncio.Task[None] = field(init=False)
    hearing: Hearing | None = None
    is_stored: bool = False
    begun: asyncio.Event = field(default_factory=asyncio.Event)
    """Set once a written turn is in the journal, and once any turn is over."""

    @property
    def entry(self) -> Entry | None:
        return self.hearing.request.run.entry if self.hearing else None

    @property
    def row(self) -> int:
        """The turn's id in the journal, or 0 before its first commit. So is `run`."""
        return self.entry.row if self.entry else 0

    @property
    def run(self) -> int:
        return self.entry.run_id() if self.entry else 0


@dataclass
class Floors:
    speakers: dict[Place, Live] = field(default_factory=dict)
    _locks: WeakValueDictionary[Place, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    def lock(self, place: Place) -> asyncio.Lock:
        return self._locks.setdefault(place, asyncio.Lock())
