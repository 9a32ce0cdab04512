"""The verbs that suit many kinds of device: turn on and off, start and stop, activate."""

from typing import Literal

from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision, DeviceAction, DeviceRequest
from agenthub.skills.devices.climate import power_climate, power_water_heater
from agenthub.skills.devices.covers import open_or_close, stop_cover
from agenthub.skills.devices.features import Fan, Siren
from agenthub.skills.devices.helpers import timer_order
from agenthub.skills.devices.media import playback, power_player
from agenthub.skills.devices.orders import Order, differs, in_state, is_running
from agenthub.skills.devices.robots import robot_order

_SWITCHED = ("light", "switch", "fan", "humidifier", "input_boolean", "automation", "siren", "remote", "group")
_ROBOTS = ("vacuum", "lawn_mower")
_POWERED = (*_SWITCHED, *_ROBOTS, "climate", "water_heater", "media_player", "valve", "scene", "script")
_TRIGGERED = ("scene", "script", "automation", "button", "input_button")
_FEATURES = {"fan": (Fan.TURN_OFF, Fan.TURN_ON), "siren": (Siren.TURN_OFF, Siren.TURN_ON)}


class Turn(DeviceRequest):
    """Turn devices on or off. Locks, alarm panels and covers are never switched this way."""

    state: Literal["on", "off", "toggle"]


class Operate(DeviceRequest):
    """Start, pause, resume or stop whatever plays, cleans, moves or runs."""

    command: Literal["start", "pause", "resume", "stop"]


class Activate(DeviceRequest):
    """Activate a scene, run a script or automation, or press a button."""


def turn(request: Turn, entity: Entity, situation: Situation) -> Decision:
    """A toggle becomes on or off here, so that what is journalled and checked is a definite state."""
    if request.state != "toggle":
        return _power(request.target, entity, situation, on=request.state == "on")
    if entity.domain in ("scene", *_ROBOTS):
        return None
    return _power(request.target, entity, situation, on=not is_running(entity) or entity.state == "closed")


def _power(target: Selector, entity: Entity, situation: Situation, *, on: bool) -> Decision:
    match entity.domain:
        case "climate":
            return power_climate(target, entity, situation, on=on)
        case "water_heater":
            return power_water_heater(entity, on=on)
        case "media_player":
            return power_player(entity, on=on, as_music=target.kind == "player")
        case "valve":
            return open_or_close(entity, opening=on)
        case "vacuum" | "lawn_mower":
            return robot_order(entity, "start") if on else robot_order(entity, "dock") or robot_order(entity, "stop")
        case "scene" | "script" if on:
            return _trigger(entity)
        case "scene":
            return None
    if entity.domain in _FEATURES and not entity.supports(_FEATURES[entity.domain][on]):
        return None
    state = "on" if on else "off"
    return Order(
        f"{'homeassistant' if entity.domain == 'group' else entity.domain}.turn_{state}", state, in_state(state)
    )


def operate(request: Operate, entity: Entity, situation: Situation) -> Decision:
    command, named = request.command, request.target.names_a_thing
    if entity.domain == "media_player":
        return playback(entity, command)
    if entity.domain in ("cover", "valve") and command == "stop" and (order := stop_cover(entity)):
        return order
    # A bare "stop" or "resume" is for what is playing or moving. Everything else has to be named.
    if entity.domain in _ROBOTS:
        return robot_order(entity, command) if named or command != "start" else None
    if not named or entity.domain == "cover":
        return None
    if entity.domain == "timer":
        return timer_order(entity, command)
    if command == "start" and entity.domain in _TRIGGERED:
        return _trigger(entity)
    if command in ("start", "stop") and entity.domain in _POWERED:
        return _power(request.target, entity, situation, on=command == "start")
    return None


def activate(_request: Activate, entity: Entity, _situation: Situation) -> Decision:
    return _trigger(entity)


def _trigger(entity: Entity) -> Order:
    match entity.domain:
        case "scene":
            return Order("scene.turn_on", "activate", differs(entity), optimistic=True)
        case "script":
            return Order("script.turn_on", "run", differs(entity, "last_triggered"))
        case "automation":
            return Order("automation.trigger", "run", differs(entity, "last_triggered"))
    return Order(f"{entity.domain}.press", "press", differs(entity), optimistic=True)


ACTIONS = (
    DeviceAction("device.turn", Turn, _POWERED, turn),
    DeviceAction("device.operate", Operate, {*_POWERED, *_TRIGGERED, "cover", "timer"}, operate, follows_activity=True),
    DeviceAction("device.activate", Activate, _TRIGGERED, activate),
)
