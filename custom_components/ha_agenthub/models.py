"""What goes to the hub and comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Self

NO_SUCH_ROUTE = "no_such_route"
"""Stands for the code of a 404 that has none, as a hub gives that is older than this integration."""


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


@dataclass(frozen=True, kw_only=True)
class Figures:
    """How the hub has done lately."""

    turns: int
    local_share: float | None
    spend_usd: float
    unpriced_calls: int
    day_start: datetime


@dataclass(frozen=True, kw_only=True)
class HubState:
    """What the entities show. Alarms and timers are as the services give them."""

    local_only: bool
    next_alarm: Mapping[str, Any] | None
    running_timers: int
    timers: Sequence[Mapping[str, Any]]
    figures: Figures | None


@dataclass(frozen=True, kw_only=True)
class Update:
    """The hub's state, and the events since the update before."""

    cursor: str
    events: Sequence[Mapping[str, Any]]
    state: HubState

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Read one message of the stream."""
        state, given = data["state"], data["figures"]
        figures = given and Figures(
            turns=given["turns"],
            local_share=given["local_share"],
            spend_usd=given["spend_usd"],
            unpriced_calls=given["unpriced_calls"],
            day_start=datetime.fromisoformat(given["day_start"]),
        )
        return cls(
            cursor=data["cursor"],
            events=data["events"],
            state=HubState(
                local_only=state["local_only"],
                next_alarm=state["next_alarm"],
                running_timers=state["running_timers"],
                timers=state["timers"],
                figures=figures,
            ),
        )


class HubError(Exception):
    """The hub failed. `key` names the message that is spoken."""

    key: ClassVar[str] = "hub_failed"

    def __init__(self, code: str | None = None, reason: str = "") -> None:
        """`code` and `reason` are the hub's own, if it gave any."""
        super().__init__(reason)
        self.code, self.reason = code, reason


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
