"""A server's tools and their output, free of the SDK's types."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto

from pydantic import JsonValue


@dataclass(frozen=True, slots=True, kw_only=True)
class Tool:
    name: str
    description: str
    schema: Mapping[str, JsonValue]
    """Shortened for a prompt."""
    accepts: Callable[[Mapping[str, JsonValue]], bool]
    """Checks arguments against the whole schema."""
    read_only: bool
    destructive: bool
    """True unless the server says otherwise."""


class Ending(Enum):
    DONE = auto()
    FAILED = auto()
    """The server answered with an error."""
    UNREACHABLE = auto()
    """The tool did not run."""
    UNKNOWN = auto()
    """The call went out, and no answer came."""


@dataclass(frozen=True, slots=True)
class Output:
    ending: Ending
    text: str = ""
