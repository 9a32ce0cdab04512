"""What the hub and a plugin's process tell each other, one line of JSON at a time."""

from enum import StrEnum, auto
from typing import Any

from pydantic import BaseModel, Field, JsonValue

from agenthub.plugin import Caller

LONGEST_TEXT_CHARS = 4000
LONGEST_LINE_BYTES = 4 * 1024 * 1024


class Verb(StrEnum):
    LOAD = auto()
    HOOK = auto()
    ACTION = auto()
    EVENT = auto()
    STATES = auto()
    """The answer to a `Reading`, under its id."""


class Order(BaseModel):
    id: int
    verb: Verb
    name: str = ""
    payload: Any = None
    caller: Caller = Field(default_factory=Caller)
    timeout_s: float = 0


class Ending(StrEnum):
    DONE = auto()
    DECLINED = auto()
    """The action raised ActionError."""
    INVALID = auto()
    RAISED = auto()
    UNKNOWN = auto()
    """It was begun, and was cut off."""
    UNREACHABLE = auto()
    """It was not begun."""


class Report(BaseModel):
    order: int = 0
    ending: Ending
    text: str = ""
    """Speech, a manifest, or the cause of a failure."""


class Reading(BaseModel):
    id: int
    domain: str
    action_order: int | None
    """The action that reads, whose caller's limits apply."""


class DeclaredAction(BaseModel):
    description: str
    request_schema: dict[str, JsonValue]
    effects: bool
    risky: bool
    sentences: dict[str, dict[str, JsonValue]]


class DeclaredAgent(BaseModel):
    description: str
    prompt: str
    intent_patterns: tuple[str, ...]
    examples: tuple[str, ...]
    actions: tuple[str, ...] | None


class Manifest(BaseModel):
    description: str = ""
    version: str = ""
    actions: dict[str, DeclaredAction] = Field(default_factory=dict)
    agents: dict[str, DeclaredAgent] = Field(default_factory=dict)
    events: tuple[str, ...] = ()


def line(message: BaseModel) -> bytes:
    return message.model_dump_json().encode() + b"\n"
