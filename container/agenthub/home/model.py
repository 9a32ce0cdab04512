"""The parts of a home, as the hub sees them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

OPAQUE_DOMAINS = ("script", "automation", "button", "input_button")
"""Nobody can see what these do."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    id: str
    domain: str
    name: str
    """What replies call it."""
    names: tuple[str, ...]
    """What it answers to: its aliases, and its own names unless the user removed them."""
    state: str
    attributes: Mapping[str, Any]
    device_class: str | None
    device_id: str | None
    area_id: str | None
    labels: frozenset[str]
    exposed: bool
    has_default_code: bool
    mapped_areas: frozenset[str]
    """The rooms that a vacuum can be sent to."""
    changed_at: float = 0
    """When its state, as against an attribute, last changed."""

    @property
    def available(self) -> bool:
        return self.state != "unavailable"

    @property
    def members(self) -> tuple[str, ...]:
        """The entities that a group or scene drives."""
        return self.texts("entity_id") or self.texts("group_entities")

    def supports(self, feature: int) -> bool:
        return int(self.number("supported_features") or 0) & feature == feature

    def number(self, attribute: str) -> float | None:
        value = self.attributes.get(attribute)
        return value if isinstance(value, int | float) and not isinstance(value, bool) else None

    def text(self, attribute: str) -> str | None:
        value = self.attributes.get(attribute)
        return value if isinstance(value, str) else None

    def texts(self, attribute: str) -> tuple[str, ...]:
        value = self.attributes.get(attribute)
        return tuple(item for item in value if isinstance(item, str)) if isinstance(value, list) else ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Device:
    name: str | None
    area_id: str | None
    parent_id: str | None
    labels: frozenset[str]


class PlaceKind(StrEnum):
    AREA = "area"
    FLOOR = "floor"
    LABEL = "label"


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    """A room, floor or label: anything that gathers entities under a name."""

    kind: PlaceKind
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    floor_id: str | None = None
    labels: frozenset[str] = frozenset()
    sensors: tuple[str, ...] = ()
    """The temperature and humidity sensors that the user chose to stand for a room."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Locale:
    language: str = "en"
    time_zone: str = "UTC"
    temperature_unit: str = "°C"
