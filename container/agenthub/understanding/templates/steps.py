"""Which action each of Home Assistant's intents asks for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from pydantic import JsonValue

from agenthub.delivery.recipients import EVERYWHERE, SEND
from agenthub.language.matches import Match

VOLUME_STEP_PERCENT = 10
CONDITIONS = ("on", "off", "open", "closed", "locked", "unlocked")
FORMS = {"all": "all", "any": "any", "any_short": "any", "which": "which", "which_person": "which", "how_many": "count"}
_TARGET_SLOTS = {"name", "area", "floor", "domain", "device_class"}

Args: TypeAlias = dict[str, JsonValue]


@dataclass(frozen=True, slots=True)
class Meaning:
    action: str
    kind: str | None = None
    """What is meant when no name, domain or class is given."""
    args: Args = field(default_factory=dict)
    slots: Mapping[str, str] = field(default_factory=dict)
    """The argument that each slot fills."""
    many: bool = False
    """All in a place are meant."""


def _items(deed: str) -> Meaning:
    return Meaning(f"list.{deed}", "list", slots={"item": "items"})


_MEANINGS = {
    "HassLightSet": Meaning(
        "light.set", "light", slots={"brightness": "brightness", "color": "color", "temperature": "kelvin"}, many=True
    ),
    "HassSetPosition": Meaning("cover.move", "cover", slots={"position": "position"}, many=True),
    "HassFanSetSpeed": Meaning("fan.set", "fan", slots={"percentage": "speed"}, many=True),
    "HassClimateSetTemperature": Meaning("temperature.set", "thermostat", slots={"temperature": "temperature"}),
    "HassClimateSetFanMode": Meaning("mode.set", "thermostat", {"fan": True}, {"fan_mode": "text"}),
    "HassClimateGetTemperature": Meaning("state.read", None, {"aspect": "temperature"}),
    "HassGetState": Meaning("state.read", slots={"state": "condition"}, many=True),
    "HassGetWeather": Meaning("weather.read", "weather"),
    "HassGetCurrentTime": Meaning("clock.read", args={"part": "time"}),
    "HassGetCurrentDate": Meaning("clock.read", args={"part": "date"}),
    "HassMediaPause": Meaning("device.operate", "player", {"command": "pause"}, many=True),
    "HassMediaUnpause": Meaning("device.operate", "player", {"command": "resume"}),
    "HassMediaNext": Meaning("media.skip", "player", {"direction": "next"}),
    "HassMediaPrevious": Meaning("media.skip", "player", {"direction": "previous"}),
    "HassMediaPlayerMute": Meaning("media.volume", "player", {"mute": True}, many=True),
    "HassMediaPlayerUnmute": Meaning("media.volume", "player", {"mute": False}, many=True),
    "HassSetVolume": Meaning("media.volume", "player", slots={"volume_level": "volume"}),
    "HassSetVolumeRelative": Meaning("media.volume", "player", slots={"volume_step": "volume_step"}, many=True),
    "HassMediaSearchAndPlay": Meaning(
        "media.play", "player", slots={"search_query": "text", "media_class": "media_class"}
    ),
    "HassVacuumStart": Meaning("device.operate", "vacuum", {"command": "start"}),
    "HassVacuumReturnToBase": Meaning("robot.send", "vacuum", {"command": "dock"}),
    "HassVacuumCleanArea": Meaning("vacuum.clean_room", "vacuum", slots={"area": "room"}),
    "HassLawnMowerStartMowing": Meaning("device.operate", "mower", {"command": "start"}),
    "HassLawnMowerDock": Meaning("robot.send", "mower", {"command": "dock"}),
    "HassBroadcast": Meaning(SEND, args={"to": [EVERYWHERE]}, slots={"message": "text"}),
    "HassListAddItem": _items("add"),
    "HassListCompleteItem": _items("complete"),
    "HassListRemoveItem": _items("remove"),
    "HassShoppingListAddItem": _items("add"),
    "HassShoppingListCompleteItem": _items("complete"),
}
_VOLUME_STEPS = {"up": VOLUME_STEP_PERCENT, "down": -VOLUME_STEP_PERCENT}
_CONVERSIONS: Mapping[str, Callable[[JsonValue], JsonValue]] = {
    "items": lambda item: [item],
    "volume_step": lambda step: _VOLUME_STEPS.get(str(step), step),
    "condition": lambda state: state if state in CONDITIONS else None,
}


def meaning_of(match: Match) -> Meaning | None:
    """Give the action with all its arguments, or None if there is none or it has no use for one of the slots."""
    domain = match.domain or match.values.get("domain") or ("cover" if "device_class" in match.values else None)
    if match.intent in ("HassTurnOn", "HassTurnOff"):
        meaning: Meaning | None = _switch(str(domain), on=match.intent == "HassTurnOn") if domain else None
    else:
        meaning = _MEANINGS.get(match.intent)
    if meaning is None or match.values.keys() - _TARGET_SLOTS - meaning.slots.keys():
        return None
    args = dict(meaning.args)
    for slot, arg in meaning.slots.items():
        if slot in match.values:
            args[arg] = _CONVERSIONS[arg](match.values[slot]) if arg in _CONVERSIONS else match.values[slot]
    if match.intent == "HassGetState":
        args["form"] = FORMS.get(match.response, "all")
    return Meaning(meaning.action, meaning.kind, args, meaning.slots, meaning.many)


def _switch(domain: str, *, on: bool) -> Meaning:
    """To Home Assistant, on is also open, locked and pressed."""
    if domain == "cover":
        return Meaning("cover.move", args={"direction": "open" if on else "close"}, many=True)
    if domain == "lock":
        return Meaning("lock.set", args={"command": "lock" if on else "unlock"})
    if on and domain in ("button", "input_button"):
        return Meaning("device.activate")
    return Meaning("device.turn", args={"state": "on" if on else "off"}, many=True)
