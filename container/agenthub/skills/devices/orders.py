"""An order: one service call for one entity, and how to tell that it worked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from pydantic import JsonValue

from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.core.results import Status
from agenthub.home.model import Entity

Check: TypeAlias = Callable[[Entity], bool]


@dataclass(frozen=True, slots=True)
class Order:
    service: str
    deed: str
    """The key of its replies."""
    reached: Check | None
    """None if the device has no way to report on it."""
    data: Mapping[str, JsonValue] = field(default_factory=dict)
    value: str = ""
    underway: Check | None = None
    patient: bool = False
    """Keep waiting while it is underway: a lock that is locking may yet jam."""
    optimistic: bool = False
    """The state changes before the device is told, as a button's does, so the call itself must succeed too."""
    fit: Fit | None = None
    """By default an entity is apt if the order would change it."""
    secures: bool = False
    """It only closes, stops, locks or arms."""
    needs_code: bool = False


@dataclass(frozen=True, slots=True)
class Skip:
    """The entity can do such things, and there is nothing to send this time."""

    status: Status
    deed: str
    value: str = ""
    fit: Fit = Fit.ABLE


def in_state(*states: str) -> Check:
    return lambda entity: entity.state in states


def is_running(entity: Entity) -> bool:
    return entity.state not in ("off", "standby", "unavailable", "unknown")


def is_silent(entity: Entity) -> bool:
    return entity.state in ("unavailable", "unknown")


def holds(attribute: str, value: object) -> Check:
    return lambda entity: entity.attributes.get(attribute) == value


def near(attribute: str, target: float, tolerance: float) -> Check:
    return lambda entity: (value := entity.number(attribute)) is not None and abs(value - target) <= tolerance


def differs(before: Entity, *attributes: str) -> Check:
    """Wait for any of the attributes to change or, with none named, the state."""
    if not attributes:
        return lambda entity: entity.available and entity.state != before.state
    return lambda entity: (
        entity.available and any(entity.attributes.get(key) != before.attributes.get(key) for key in attributes)
    )


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


def say_number(value: float, situation: Situation, form: str | None = None) -> str:
    """Put a number into words for a reply; `form` is percent, degrees or kelvin."""
    number = situation.language.vocabulary.numbers.say(value)
    return situation.language.replies.say(f"values.{form}", number=number) if form else number


def say_with_unit(value: float, entity: Entity, situation: Situation) -> str:
    number, replies = say_number(value, situation), situation.language.replies
    unit = entity.text("unit_of_measurement")
    return replies.say("values.with_unit", number=number, unit=replies.word("units", unit)) if unit else number


def out_of_range(low: float, high: float, situation: Situation, form: str | None = None) -> Skip:
    limits = situation.language.replies.say(
        "values.range", low=say_number(low, situation), high=say_number(high, situation, form)
    )
    return Skip(Status.OUT_OF_RANGE, "set", limits)
