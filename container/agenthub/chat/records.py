"""What the chat API tells of, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from pydantic import Field, JsonValue

from agenthub.core.plan import Model, Pause, PauseKind
from agenthub.core.principal import user_of
from agenthub.core.results import Reply
from agenthub.core.traces import Usage
from agenthub.runs.stream import Place

Data: TypeAlias = dict[str, JsonValue]

ORCHESTRATOR = "orchestrator"
END_TURN, REQUIRES_ACTION = "end_turn", "requires_action"
"""With the values of `Stop`, the reasons for which a turn ends."""


class Mode(StrEnum):
    MESSAGE = "message"
    EDIT = "edit"
    REGENERATE = "regenerate"
    RESOLVE = "resolve"
    CONTINUE = "continue"


class Ending(StrEnum):
    """What became of a pending action."""

    PENDING = "pending"
    ALLOWED = "allowed"
    DENIED = "denied"
    ANSWERED = "answered"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class Opening(Model):
    """What a written turn was for. The journal keeps it with the turn's first event."""

    mode: Mode = Mode.MESSAGE
    message: int | None = None
    """The user's message that is edited, or answered again."""
    metadata: Data = Field(default_factory=dict)
    ending: Ending | None = None
    """Of the action that it resolves."""
    remembers: bool = False


class Budget(Model):
    max_cost_usd: float = Field(alias="maxCostUsd", gt=0, le=1_000_000, strict=True)
    on_reach: Literal["pause", "stop"] = Field(
        default="pause", alias="onReach", description="A turn that is paused can be carried on after a raise"
    )


class ClientTool(Model):
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,56}$")
    description: str = Field(default="", max_length=1000)
    parameters: Data = Field(default={"type": "object", "properties": {}}, description="A JSON schema of an object")


@dataclass(frozen=True, kw_only=True)
class ChatPause:
    """A pause, and what became of it."""

    id: str
    pause: Pause
    asked_at: float
    expires_at: float
    status: Ending

    @property
    def type(self) -> Literal["tool_approval", "client_tool", "user_question"]:
        if self.pause.kind is PauseKind.APPROVAL:
            return "tool_approval"
        return "client_tool" if self.pause.kind is PauseKind.CLIENT else "user_question"


@dataclass(frozen=True, kw_only=True)
class Chat:
    """A conversation as it was when it was read."""

    row: int
    id: str
    owner: str
    agent: str | None
    """None is the orchestrator."""
    title: str | None
    preview: str | None
    """The start of its first message."""
    metadata: Data
    client_tools: tuple[ClientTool, ...]
    pinned_at: float | None
    created_at: float
    updated_at: float
    last_seq: int
    stop_reason: str | None
    pending: ChatPause | None
    budget: Budget | None
    spent_usd: float
    continuable: bool

    @property
    def is_spent(self) -> bool:
        return self.budget is not None and self.spent_usd >= self.budget.max_cost_usd

    @property
    def is_budget_paused(self) -> bool:
        return self.continuable or (self.is_spent and self.budget is not None and self.budget.on_reach == "pause")

    @property
    def place(self) -> Place:
        return self.owner, self.id

    @property
    def user_id(self) -> str | None:
        return user_of(self.owner)


@dataclass(frozen=True, kw_only=True)
class Feedback:
    rating: Literal["up", "down"]
    reasons: tuple[str, ...]
    comment: str | None
    created_at: float
    updated_at: float


@dataclass(frozen=True)
class Attached:
    id: str
    name: str
    mime_type: str
    size: int


@dataclass(frozen=True, kw_only=True)
class Message:
    """One side of a turn."""

    row: int
    turn: int
    run: int
    role: Literal["user", "assistant"]
    content: str
    at: float
    metadata: Data
    files: tuple[Attached, ...] = ()
    reply: Reply | None = None
    """This and the rest are an answer's."""
    stop_reason: str | None = None
    action: ChatPause | None = None
    feedback: Feedback | None = None

    @property
    def id(self) -> str:
        return message_id(self.row)


@dataclass(frozen=True, kw_only=True)
class Event:
    seq: int
    type: str
    data: Mapping[str, JsonValue]
    turn: int
    run: int
    at: float


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """How a turn ended."""

    run: int
    message: Message | None
    """The user's. An action's resolution has none."""
    response: Message | None
    """After a regeneration that failed, the earlier answer. None if the turn was interrupted."""
    stop_reason: str
    problem: str | None
    """What went wrong, where the response does not tell."""
    usage: tuple[Usage, ...]
    pending: ChatPause | None


def message_id(row: int) -> str:
    return f"msg_{row}"


def run_id(run: int) -> str:
    return f"run_{run}"
