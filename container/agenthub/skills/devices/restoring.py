"""The orders that bring an entity back to an earlier state."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from pydantic import JsonValue

from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision
from agenthub.skills.devices.changes import COLOR_ATTRIBUTES, SWITCHED, VALUED, Facets, alike, facets
from agenthub.skills.devices.covers import MoveCover, move_cover, open_or_close
from agenthub.skills.devices.features import Cover, Fan, WaterHeater
from agenthub.skills.devices.helpers import as_number, timer_order
from agenthub.skills.devices.media import playback, power_player
from agenthub.skills.devices.orders import Check, Order, in_state, is_running
from agenthub.skills.devices.robots import robot_order
from agenthub.skills.devices.security import SetAlarm, SetLock, set_alarm, set_lock

_RESOLVED = Selector()
_BAND = ("target_temp_low", "target_temp_high")
_SETTERS = {
    "preset_mode": "set_preset_mode",
    "percentage": "set_percentage",
    "oscillating": "oscillate",
    "direction": "set_direction",
    "mode": "set_mode",
    "temperature": "set_temperature",
    "humidity": "set_humidity",
    "fan_mode": "set_fan_mode",
    "swing_mode": "set_swing_mode",
    "source": "select_source",
    "volume_level": "volume_set",
    "is_volume_muted": "volume_mute",
    "fan_speed": "set_fan_speed",
}
"""Each takes a field of the attribute's own name. A preset comes first, because it changes the others."""
_ALARM_MODES = {"disarmed": "disarm"} | {f"armed_{mode}": mode for mode in ("home", "away", "night", "vacation")}
_ROBOT_COMMANDS = {"docked": "dock", "cleaning": "start", "mowing": "start", "paused": "pause", "idle": "stop"}


def restore(entity: Entity, before: Facets, touched: Collection[str], situation: Situation) -> list[Order | None]:
    """Give the orders in the sequence in which to send them, and None for each thing that cannot be restored."""
    state = str(before["state"])
    if entity.domain == "light":
        return [_light(entity, before, touched)]
    if entity.domain in ("cover", "valve"):
        return [_order(one) for one in _cover(entity, before, touched, situation)]
    flips = "state" in touched
    switching = [_order(one) for one in _state(entity, state, situation)] if flips else []
    # What is off often hides its settings, and a fan that is given a speed turns on.
    if state in ("off", "standby") and flips:
        kept = touched if entity.domain != "fan" else {"oscillating", "direction"}.intersection(touched)
        return [*_settings(entity, before, [name for name in kept if name in before]), *switching]
    if entity.domain == "fan" and flips and before.get("percentage") and entity.supports(Fan.SPEED):
        switching = []
    return [*switching, *_settings(entity, before, [name for name in touched if name in before or not flips])]


def _order(decision: Decision) -> Order | None:
    return decision if isinstance(decision, Order) else None


def _shows(wanted: Mapping[str, JsonValue]) -> Check:
    return lambda now: all(alike(name, facets(now).get(name), value) for name, value in wanted.items())


def _light(light: Entity, before: Facets, touched: Collection[str]) -> Order | None:
    if before["state"] == "off":
        return Order("light.turn_off", "off", in_state("off"))
    data = {name: before[name] for name in ("brightness", *COLOR_ATTRIBUTES.values()) if name in before}
    if "effect" in touched and before.get("effect") in light.texts("effect_list"):
        data["effect"] = before["effect"]
    elif "effect" in touched and "state" not in touched:
        return None
    return Order("light.turn_on", "restore" if light.state == "on" else "on", _shows({"state": "on", **data}), data)


def _cover(cover: Entity, before: Facets, touched: Collection[str], situation: Situation) -> Iterator[Decision]:
    position, tilt = before.get("current_position"), before.get("current_tilt_position")
    if "state" in touched or "current_position" in touched:
        if isinstance(position, int | float) and 0 < position < 100 and cover.supports(Cover.POSITION):
            yield move_cover(MoveCover(target=_RESOLVED, position=position), cover, situation)
        else:
            yield open_or_close(cover, opening=before["state"] == "open")
    if "current_tilt_position" in touched and isinstance(tilt, int | float):
        yield move_cover(MoveCover(target=_RESOLVED, tilt=tilt), cover, situation)


def _settings(entity: Entity, before: Facets, touched: Collection[str]) -> Iterator[Order | None]:
    for name, service in _SETTERS.items():
        if name not in touched:
            continue
        if name in before:
            yield Order(f"{entity.domain}.{service}", "restore", _shows({name: before[name]}), {name: before[name]})
        elif name == "preset_mode" and "none" in entity.texts("preset_modes"):
            cleared: Check = lambda now: now.text("preset_mode") in (None, "none")  # noqa: E731
            yield Order(f"{entity.domain}.{service}", "restore", cleared, {name: "none"})
        elif name == "preset_mode" and entity.domain == "fan" and "percentage" in before:
            # Setting a speed is how a fan leaves a preset.
            speed = {"percentage": before["percentage"]}
            yield Order("fan.set_percentage", "restore", _shows({name: None, **speed}), speed)
        else:
            yield None
    if any(name in touched for name in _BAND) and all(name in before for name in _BAND):
        band = {name: before[name] for name in _BAND}
        yield Order("climate.set_temperature", "restore", _shows(band), band)


def _state(entity: Entity, state: str, situation: Situation) -> Iterator[Decision]:
    domain, deed = entity.domain, "off" if state == "off" else "restore"
    if domain in (*SWITCHED, "fan", "humidifier") and state in ("on", "off"):
        yield Order(f"{'homeassistant' if domain == 'group' else domain}.turn_{state}", state, in_state(state))
    elif domain in VALUED:
        yield _value(entity, state)
    elif domain == "climate":
        yield Order("climate.set_hvac_mode", deed, in_state(state), {"hvac_mode": state})
    elif domain == "water_heater":
        if state in entity.texts("operation_list") and entity.supports(WaterHeater.MODE):
            yield Order("water_heater.set_operation_mode", deed, in_state(state), {"operation_mode": state})
        else:
            switch = Order(f"water_heater.turn_{'off' if state == 'off' else 'on'}", deed, in_state(state))
            yield switch if entity.supports(WaterHeater.ON_OFF) else None
    elif domain == "lock" and state in ("locked", "unlocked"):
        yield set_lock(SetLock(target=_RESOLVED, command="lock" if state == "locked" else "unlock"), entity, situation)
    elif domain == "alarm_control_panel" and state in _ALARM_MODES:
        yield set_alarm(SetAlarm.model_validate({"target": _RESOLVED, "mode": _ALARM_MODES[state]}), entity, situation)
    elif domain in ("vacuum", "lawn_mower") and state in _ROBOT_COMMANDS:
        yield robot_order(entity, _ROBOT_COMMANDS[state])
    elif domain == "media_player":
        yield from _player(entity, state)
    elif domain == "timer":
        # A timer that was cancelled has lost the time that it had left.
        command = {"idle": "stop", "paused": "pause", "active": "resume"}.get(state)
        yield timer_order(entity, command) if command and entity.state != "idle" else None
    else:
        yield None


def _player(player: Entity, state: str) -> Iterator[Decision]:
    if state in ("off", "standby"):
        yield power_player(player, on=False, as_music=False)
    elif not is_running(player):
        yield power_player(player, on=True, as_music=False)
        if state == "playing":
            yield playback(player, "resume")
    elif state != "paused" or player.state != "idle":
        yield playback(player, {"playing": "resume", "paused": "pause"}.get(state, "stop"))
    else:
        yield None


def _value(helper: Entity, state: str) -> Order:
    service, field = "set_value", "time" if helper.domain == "time" else "value"
    if helper.domain in ("input_select", "select"):
        service, field = "select_option", "option"
    elif helper.domain == "input_datetime":
        service, field = "set_datetime", "datetime" if " " in state else "time" if ":" in state else "date"
    order = Order(f"{helper.domain}.{service}", "restore", in_state(state), {field: state})
    if helper.domain in ("input_number", "number"):
        return replace(order, reached=lambda now: as_number(now.state) == as_number(state))
    return order
