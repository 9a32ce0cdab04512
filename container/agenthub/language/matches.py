"""What goes into, and comes out of, Home Assistant's sentence templates. Plain data: using it imports no hassil."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import JsonValue


@dataclass(frozen=True, slots=True)
class Name:
    """A name that may fill the slot `name`, `area` or `floor`."""

    slot: str
    text: str
    domain: str | None = None
    device_class: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    """One way in which a sentence fits a template."""

    intent: str
    response: str
    """The key of the template to answer with."""
    values: Mapping[str, JsonValue]
    said: Mapping[str, JsonValue]
    """The same slots as they were spoken."""
    domain: str | None
    """That of the entity that was named."""
    here: bool
    """The template is for the speaker's room."""
    everywhere: bool
    free_text: bool
    """A slot took whatever words stood there."""
    rank: tuple[int, ...]
    """Lower is better."""
