"""What goes to a model and comes back. Plain data: using it imports no litellm."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import JsonValue

from agenthub.config.policies import HeaderMutation
from agenthub.core.errors import HubError


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, JsonValue]
    """A JSON schema."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, which may be broken."""


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str | None = None
    images: tuple[str, ...] = ()
    """Data URLs."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    model: str | None = None
    """As litellm names it. None is the default model."""
    temperature: float | None = None
    max_tokens: int | None = None
    reasoning_effort: str | None = None
    headers: HeaderMutation | None = None
    timeout_s: float
    """For one model's whole answer. A fallback gets as long again."""
    deadline: float
    """On the event loop's clock. No model is waited for beyond it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Completion:
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    truncated: bool = False
    """It ran into `max_tokens`."""


class Failure(StrEnum):
    """Each has a spoken message under `[models]` in the replies."""

    BUSY = "busy"
    DENIED = "denied"
    SLOW = "slow"
    CUT = "cut"
    UNREACHABLE = "unreachable"
    REJECTED = "rejected"
    BUDGET = "budget"
    """The household's daily budget is spent, so no request was made."""


class ModelError(HubError):
    """No model gave a whole answer. The message is for the log, and never for speech."""

    code = "model_failed"

    def __init__(self, failure: Failure, message: str) -> None:
        super().__init__(message)
        self.failure = failure
