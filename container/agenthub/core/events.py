"""Events: ordered facts about a run."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from agenthub.core.results import Reply


class EventKind(StrEnum):
    """The events that are stored. Each points at the turn, and perhaps the call, that holds its details."""

    HEARD = "heard"
    CALL_STARTED = "call_started"
    CALL_FINISHED = "call_finished"
    CALL_REFUSED = "call_refused"
    PAUSED = "paused"
    RESUMED = "resumed"
    ENDED = "ended"
    DROPPED = "dropped"
    """Its question was taken back, with no answer."""
    INTERRUPTED = "interrupted"


@dataclass(frozen=True, slots=True)
class Said:
    """A piece of speech. Pieces are streamed and never stored; joined, they are the reply's speech."""

    text: str


@dataclass(frozen=True, slots=True)
class Filler:
    """A few words to bridge a wait. They are no part of the reply."""

    text: str


TurnEvent: TypeAlias = Said | Filler | Reply
