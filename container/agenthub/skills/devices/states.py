"""Puts an entity's state, or one quantity of it, into words."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from agenthub.actions.situation import Situation
from agenthub.home.model import Entity
from agenthub.skills.devices.helpers import as_number
from agenthub.skills.devices.orders import is_running, is_silent, say_number, say_with_unit

Aspect: TypeAlias = Literal[
    "temperature", "setpoint", "humidity", "battery", "brightness", "volume", "position", "speed"
]
Condition: TypeAlias = Literal[
    "on", "off", "open", "closed", "locked", "unlocked", "armed", "disarmed", "playing", "paused", "docked", "low"
]

_SWITCHED = (
    "light",
    "switch",
    "fan",
    "humidifier",
    "input_boolean",
    "automation",
    "siren",
    "remote",
    "group",
    "script",
)
_OPENINGS = ("door", "garage_door", "window", "opening")
_SENSED = {
    **dict.fromkeys(_OPENINGS, ("closed", "open")),
    **dict.fromkeys(
        ("motion", "occupancy", "presence", "smoke", "gas", "carbon_monoxide", "sound"), ("clear", "detected")
    ),
    **dict.fromkeys(("problem", "safety", "tamper"), ("fine", "problem")),
    "lock": ("locked", "unlocked"),
    "moisture": ("not_wet", "wet"),
    "battery": ("normal", "low"),
    "connectivity": ("disconnected", "connected"),
}


@dataclass(frozen=True, slots=True)
class _Attribute:
    name: str
    form: str = "percent"
    scale: float = 1


_ATTRIBUTES: dict[Aspect, dict[str, _Attribute]] = {
    "temperature": {
        "climate": _Attribute("current_temperature", "degrees"),
        "water_heater": _Attribute("current_temperature", "degrees"),
        "weather": _Attribute("temperature", "degrees"),
    },
    "setpoint": {
        "climate": _Attribute("temperature", "degrees"),
        "water_heater": _Attribute("temperature", "degrees"),
        "humidifier": _Attribute("humidity"),
    },
    "humidity": {
        "climate": _Attribute("current_humidity"),
        "humidifier": _Attribute("current_humidity"),
        "weather": _Attribute("humidity"),
    },
    "battery": {},
    "brightness": {"light": _Attribute("brightness", scale=100 / 255)},
    "volume": {"media_player": _Attribute("volume_level", scale=100)},
    "position": {"cover": _Attribute("current_position"), "valve": _Attribute("current_position")},
    "speed": {"fan": _Attribute("percentage")},
}
_LEVELS: dict[str, Aspect] = {"light": "brightness", "fan": "speed", "cover": "position", "valve": "position"}
_COMPARED: dict[str, Aspect] = {
    **_LEVELS,
    "climate": "temperature",
    "water_heater": "temperature",
    "weather": "temperature",
    "humidifier": "humidity",
    "media_player": "volume",
}


def domains_with(aspect: Aspect) -> tuple[str, ...]:
    return (*_ATTRIBUTES[aspect], *(("sensor",) if aspect in ("temperature", "humidity", "battery") else ()))


def measures(entity: Entity, aspect: Aspect) -> bool:
    if entity.domain == "sensor" or (entity.domain == "binary_sensor" and aspect == "battery"):
        return entity.device_class == aspect
    attribute = _ATTRIBUTES[aspect].get(entity.domain)
    return attribute is not None and (entity.number(attribute.name) is not None or not is_running(entity))


def quantity(entity: Entity, aspect: Aspect, situation: Situation) -> str | None:
    """Return None if the entity has no such value at present."""
    if entity.domain in ("sensor", "binary_sensor"):
        return None if is_silent(entity) else describe(entity, situation, brief=True)
    value = level(entity, aspect)
    return None if value is None else say_number(value, situation, _ATTRIBUTES[aspect][entity.domain].form)


def level(entity: Entity, aspect: Aspect | None) -> float | None:
    """Give the number that `quantity` speaks or, with no aspect, the numeric state."""
    if aspect is None or entity.domain == "sensor":
        return as_number(entity.state)
    attribute = _ATTRIBUTES[aspect].get(entity.domain)
    if attribute is None or (value := entity.number(attribute.name)) is None:
        return None
    return round(value * attribute.scale, 1 if attribute.form == "degrees" else 0)


def main_aspect(entity: Entity) -> Aspect | None:
    """Give the quantity that is meant when an entity with no numeric state is compared with a number."""
    return _COMPARED.get(entity.domain)


def conditions(entity: Entity) -> dict[Condition, bool]:
    """Give the yes-or-no questions that make sense for an entity, each with its answer."""
    state = _state(entity)
    opening: dict[Condition, bool] = {"open": state in ("open", "opening", "closing"), "closed": state == "closed"}
    match entity.domain:
        case "cover":
            return opening
        case "valve":
            return opening | {"on": opening["open"], "off": opening["closed"]}
        case "binary_sensor" if entity.device_class in _OPENINGS:
            return opening
        case "lock" | "binary_sensor" if entity.domain == "lock" or entity.device_class == "lock":
            return {"locked": state == "locked", "unlocked": state in ("unlocked", "open")}
        case "alarm_control_panel":
            armed, disarmed = state.startswith("armed"), state == "disarmed"
            return {"armed": armed, "on": armed, "disarmed": disarmed, "off": disarmed}
        case "vacuum" | "lawn_mower":
            busy = state in ("cleaning", "mowing", "returning")
            return {
                "on": busy,
                "off": entity.available and not busy,
                "docked": state == "docked",
                "paused": state == "paused",
            }
        case "media_player":
            off = state in ("off", "standby")
            return {"on": is_running(entity), "off": off, "playing": state == "playing", "paused": state == "paused"}
        case domain if domain in (*_SWITCHED, "binary_sensor", "climate", "water_heater"):
            return {"on": is_running(entity), "off": entity.state == "off"}
    return {}


def describe(entity: Entity, situation: Situation, *, brief: bool = False) -> str:
    """Finish the sentence "The lamp is ..."."""
    replies, state = situation.language.replies, _state(entity)
    if (number := as_number(state)) is not None:
        if entity.domain == "todo":
            return replies.say("readings.items", many=number != 1, count=int(number))
        return say_with_unit(number, entity, situation)
    spoken = state if entity.domain in ("input_text", "text") and state != "unknown" else replies.word("states", state)
    if brief or entity.domain in ("sensor", "binary_sensor"):
        return spoken
    if (
        entity.domain in _LEVELS
        and state in ("on", "open")
        and (shown := quantity(entity, _LEVELS[entity.domain], situation))
    ):
        return replies.say("readings.at", state=spoken, value=shown)
    if state == "playing" and (title := entity.text("media_title")):
        artist = entity.text("media_artist")
        return replies.say("readings.playing_by" if artist else "readings.playing", title=title, artist=artist)
    current, target = quantity(entity, "temperature", situation), quantity(entity, "setpoint", situation)
    if entity.domain == "weather" and current:
        return replies.say("readings.weather", state=spoken, value=current)
    if entity.domain == "climate" and current and target:
        return replies.say("readings.climate", state=spoken, target=target, current=current)
    return spoken


def _state(entity: Entity) -> str:
    if entity.domain == "binary_sensor" and entity.state in ("on", "off"):
        return _SENSED.get(entity.device_class or "", ("off", "on"))[entity.state == "on"]
    return entity.state
