"""Turns the service call of an entry that has no plan into one of the hub's steps."""

from collections.abc import Mapping

from pydantic import JsonValue

from agenthub.caches.envelope import CachedAction
from agenthub.core.plan import Selector, Step

_TRIGGERED = ("scene", "script")
_DEEDS: Mapping[str, tuple[str, Mapping[str, JsonValue]]] = {
    name: (action, {field: value} if field else {})
    for names, action, field, value in (
        ("turn_on", "device.turn", "state", "on"),
        ("turn_off", "device.turn", "state", "off"),
        ("toggle", "device.turn", "state", "toggle"),
        ("activate activate_scene press trigger", "device.activate", "", ""),
        ("open open_cover open_valve", "cover.move", "direction", "open"),
        ("close close_cover close_valve", "cover.move", "direction", "close"),
        ("start start_mowing", "device.operate", "command", "start"),
        ("play media_play", "device.operate", "command", "resume"),
        ("pause media_pause", "device.operate", "command", "pause"),
        ("stop media_stop stop_cover stop_valve", "device.operate", "command", "stop"),
        ("next_track media_next_track", "media.skip", "direction", "next"),
        ("previous_track media_previous_track", "media.skip", "direction", "previous"),
        ("return_to_base dock", "robot.send", "command", "dock"),
        ("locate", "robot.send", "command", "locate"),
        ("lock", "lock.set", "command", "lock"),
        ("unlock", "lock.set", "command", "unlock"),
        ("alarm_disarm", "alarm.set", "mode", "disarm"),
        ("alarm_arm_away", "alarm.set", "mode", "away"),
        ("alarm_arm_home", "alarm.set", "mode", "home"),
        ("alarm_arm_night", "alarm.set", "mode", "night"),
    )
    for name in names.split()
}
"""For a call with no data, by the name of its service."""
_SETTINGS: Mapping[str, tuple[str, str, float]] = {
    "brightness": ("light.set", "brightness", 100 / 255),
    "brightness_pct": ("light.set", "brightness", 1),
    "brightness_step_pct": ("light.set", "brightness_step", 1),
    "color_name": ("light.set", "color", 1),
    "color_temp_kelvin": ("light.set", "kelvin", 1),
    "position": ("cover.move", "position", 1),
    "tilt_position": ("cover.move", "tilt", 1),
    "temperature": ("temperature.set", "temperature", 1),
    "humidity": ("humidity.set", "humidity", 1),
    "percentage": ("fan.set", "speed", 1),
    "oscillating": ("fan.set", "oscillate", 1),
    "volume_level": ("media.volume", "volume", 100),
    "is_volume_muted": ("media.volume", "mute", 1),
    **dict.fromkeys(("hvac_mode", "preset_mode", "source", "option", "effect"), ("mode.set", "text", 1)),
}
"""For a call with data, by its fields: the action, its argument, and that argument's units in one of the field's."""
_SETTING_WORDS = frozenset({"set", "select", "mute", "oscillate"})


def derived(call: CachedAction) -> Step | None:
    """There is none unless every part of the call has its counterpart."""
    name = call.service.replace("/", ".").rpartition(".")[2].strip().lower()
    data = {key: value for key, value in (call.service_data or {}).items() if value not in (None, call.entity_id)}
    target = Selector(entity_ids=(call.entity_id,))
    if not data:
        triggers = name == "turn_on" and call.entity_id.partition(".")[0] in _TRIGGERED
        deed = _DEEDS.get("activate" if triggers else name)
        return Step(action=deed[0], target=target, args=dict(deed[1])) if deed else None
    if not data.keys() <= _SETTINGS.keys() or (name != "turn_on" and _SETTING_WORDS.isdisjoint(name.split("_"))):
        return None
    actions = {_SETTINGS[key][0] for key in data}
    args = {_SETTINGS[key][1]: _scaled(value, _SETTINGS[key][2]) for key, value in data.items()}
    return (
        Step(action=actions.pop(), target=target, args=args) if len(actions) == 1 and len(args) == len(data) else None
    )


def _scaled(value: JsonValue, scale: float) -> JsonValue:
    return round(value * scale) if scale != 1 and isinstance(value, int | float) and abs(value) < 1000 else value
