"""What goes to the hub and comes back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One spoken turn. Its id makes it safe to send twice."""

    turn_id: str
    text: str
    conversation_id: str
    language: str
    user_id: str | None
    device_id: str | None
    satellite_id: str | None
    extra_system_prompt: str | None
    local_only: bool
    """No model is to take it."""


@dataclass(frozen=True)
class Filler:
    """A few words to bridge a wait. They are no part of the reply."""

    text: str


@dataclass(frozen=True)
class Target:
    """An entity that the turn changed, read, or failed on."""

    entity_id: str
    name: str
    success: bool


@dataclass(frozen=True, kw_only=True)
class Reply:
    """The whole answer to a turn."""

    speech: str
    voice_followup: bool
    outcome: str | None
    targets: tuple[Target, ...]

    @classmethod
    def from_json(cls, data: Mapping[str, Any], speech: str) -> Self:
        """Read a REST reply or a stream's last frame."""
        return cls(
            speech=speech,
            voice_followup=bool(data.get("voice_followup")),
            outcome=data.get("outcome"),
            targets=tuple(Target(one["entity_id"], one["name"], one["success"]) for one in data.get("targets", ())),
        )


class HubError(Exception):
    """The hub failed. `key` names the message that is spoken."""

    key: ClassVar[str] = "hub_failed"


class WrongKeyError(HubError):
    key = "wrong_key"


class UnreachableError(HubError):
    """The turn never reached the hub, so nothing happened."""

    key = "hub_unreachable"


class NoAnswerError(HubError):
    """The turn may have reached the hub, and no answer came."""

    key = "no_answer"


class HomeUnreachableError(HubError):
    key = "home_unreachable"


class BusyError(HubError):
    key = "hub_busy"


class RefusedError(HubError):
    """The text was empty or too long."""

    key = "refused"
