"""What became of a call, and of a turn."""

from enum import StrEnum

from pydantic import Field, JsonValue

from agenthub.core.plan import Model


class Status(StrEnum):
    """What is known about one target after a call."""

    DONE = "done"
    ALREADY = "already"
    """It was that way before."""
    UNDERWAY = "underway"
    """It has started, and takes longer than a reply can wait."""
    SENT = "sent"
    """The command was accepted by a device that has no way to report on it."""
    READ = "read"
    UNCONFIRMED = "unconfirmed"
    """The command went out, and the device did not report the change in time."""
    UNKNOWN = "unknown"
    """The connection was lost while the command was on its way."""
    UNAVAILABLE = "unavailable"
    UNSUPPORTED = "unsupported"
    OUT_OF_RANGE = "out_of_range"
    MISSING = "missing"
    """What the call needs is not there: an item on a list, a value to step from."""
    JAMMED = "jammed"
    DENIED = "denied"
    FAILED = "failed"

    @property
    def succeeded(self) -> bool:
        return self in (Status.DONE, Status.ALREADY, Status.UNDERWAY, Status.SENT, Status.READ)


class TargetResult(Model):
    entity_id: str
    name: str
    status: Status
    deed: str = ""
    """The key of the replies that describe what was attempted."""
    value: str = ""
    """The level, mode or item that those replies mention, ready to be spoken."""
    service: str | None = None
    service_data: dict[str, JsonValue] = Field(default_factory=dict)


class Change(Model):
    """What a call did to one entity, or to one item on a list. With nothing `before`, it cannot be undone."""

    entity_id: str
    before: dict[str, JsonValue] = Field(default_factory=dict)
    after: dict[str, JsonValue] = Field(default_factory=dict)
    settled: bool = True
    """False if the device had not yet reported where it would end."""


class LearnedName(Model):
    name: str
    entity_id: str


class Result(Model):
    """An action's output."""

    targets: tuple[TargetResult, ...] = ()
    speech: str
    holds: bool | None = None
    """The answer to a yes-or-no question. None if none was asked, or the answer is not sure."""
    reading: str = ""
    """What that answer rests on, without the yes or no."""
    data: str = Field(default="", exclude=True)
    """Material for a model to answer from, such as a tool's output. It is not trusted, spoken or stored."""
    facts: dict[str, JsonValue] = Field(default_factory=dict, exclude=True)
    """What Home Assistant's own response templates need to tell of it, under their names for it."""
    output: dict[str, JsonValue] = Field(default_factory=dict, exclude=True)
    """What a script is given beside the targets, in the shape of the action's `output_type`."""
    failed: bool = False
    """For a call that has no targets to tell it by."""
    changes: tuple[Change, ...] = ()
    learned: tuple[LearnedName, ...] = ()
    """Names to keep. They are stored in the same commit as the result, as is the loss of those `forgotten`."""
    forgotten: tuple[LearnedName, ...] = ()
    scheduled: tuple[str, ...] = ()
    """The ids of what it put on the schedule."""
    unscheduled: tuple[dict[str, JsonValue], ...] = ()
    """The items that it took off, or changed, as they were."""
    undid: tuple[int, ...] = ()
    """The turns that an undo was for."""

    @property
    def is_reversible(self) -> bool:
        kept = self.learned or self.forgotten or self.scheduled or self.unscheduled
        return bool(kept) or any(change.before and change.before != change.after for change in self.changes)


class Outcome(StrEnum):
    DONE = "done"
    ANSWERED = "answered"
    ASKED = "asked"
    CANCELLED = "cancelled"
    NOT_UNDERSTOOD = "not_understood"
    NO_TARGET = "no_target"
    FAILED = "failed"


class Stop(StrEnum):
    """Why a turn ended before it was through."""

    CANCELLED = "cancelled"
    MAX_TURNS = "max_turns"
    """The model was asked as often as its agent allows."""
    LIMIT = "limit"
    """The answer ran into the limit of tokens."""
    BUDGET = "budget_reached"
    """The conversation's budget, or the household's, is spent."""
    ERROR = "error"


class Reply(Model):
    """The whole answer to one turn."""

    speech: str
    conversation_id: str
    outcome: Outcome
    targets: tuple[TargetResult, ...] = ()
    agent: str | None = None
    stop: Stop | None = None
