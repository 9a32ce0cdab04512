"""The bus: tells whoever listens what has just happened. An event holds only what may be stored, so never a code."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from agenthub.core.plan import Chooser
from agenthub.core.principal import Origin
from agenthub.core.results import Reply, TargetResult

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class TurnEnded:
    """Whatever its outcome, such as that the sentence was not understood. A retry ends no second time."""

    origin: Origin
    text: str
    """With anything that may be a code masked."""
    reply: Reply
    chooser: Chooser = Chooser.PERSON
    """Who worded the sentence."""


@dataclass(frozen=True, slots=True, kw_only=True)
class CallFinished:
    """An action was performed, in a turn or from the schedule."""

    origin: Origin
    action: str
    has_effects: bool
    succeeded: bool
    speech: str
    targets: tuple[TargetResult, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ApprovalWanted:
    origin: Origin
    action: str
    entity_ids: tuple[str, ...]
    question: str


@dataclass(frozen=True, slots=True, kw_only=True)
class CameDue:
    """A timer, an alarm or a reminder begins to ring. It comes once, however often that rings."""

    origin: Origin
    item_id: str
    kind: str
    name: str
    due: float
    """Well in the past, if the hub or Home Assistant was away."""


BusEvent: TypeAlias = TurnEnded | CallFinished | ApprovalWanted | CameDue
Listener: TypeAlias = Callable[[BusEvent], None]


class Bus:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []

    def listen(self, listener: Listener) -> None:
        """Be told of each event once it is stored. A turn waits for its listeners, so they only pass the event on."""
        self._listeners.append(listener)

    def publish(self, event: BusEvent) -> None:
        for listener in self._listeners:
            try:
                listener(event)
            except Exception:
                _LOGGER.exception("A listener failed on %s", type(event).__name__)
