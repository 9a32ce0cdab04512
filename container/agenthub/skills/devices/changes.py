"""Notes what a call changed, in the terms in which it can be changed back."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from pydantic import JsonValue

from agenthub.actions.secrecy import holds_a_password
from agenthub.actions.situation import Situation
from agenthub.core.results import Change, Status, TargetResult
from agenthub.home.model import Entity
from agenthub.skills.devices.orders import is_silent

Facets: TypeAlias = dict[str, JsonValue]
"""An entity's state, under "state", and those of its attributes that a command can set."""

SWITCHED = ("switch", "input_boolean", "automation", "siren", "remote", "group")
VALUED = ("input_number", "number", "counter", "input_text", "text", "input_select", "select", "input_datetime", "time")
COLOR_ATTRIBUTES = {"color_temp": "color_temp_kelvin"} | {
    mode: f"{mode}_color" for mode in ("hs", "xy", "rgb", "rgbw", "rgbww")
}
_ATTRIBUTES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*SWITCHED, *VALUED, "lock", "alarm_control_panel", "lawn_mower", "timer"), ()),
    "light": ("brightness", "effect"),
    "fan": ("percentage", "preset_mode", "oscillating", "direction"),
    "cover": ("current_position", "current_tilt_position"),
    "valve": ("current_position",),
    "climate": (
        "preset_mode",
        "temperature",
        "target_temp_low",
        "target_temp_high",
        "humidity",
        "fan_mode",
        "swing_mode",
    ),
    "water_heater": ("temperature",),
    "humidifier": ("mode", "humidity"),
    "media_player": ("source", "volume_level", "is_volume_muted"),
    "vacuum": ("fan_speed",),
}
_HEADING_FOR = {
    "opening": "open",
    "closing": "closed",
    "locking": "locked",
    "unlocking": "unlocked",
    "returning": "docked",
    "buffering": "playing",
}
# Devices round what they are told.
_TOLERANCES = {"brightness": 2, "color_temp_kelvin": 30, "current_position": 1, "current_tilt_position": 1}
_TOLERANCES |= dict.fromkeys(("hs_color", "rgb_color", "rgbw_color", "rgbww_color"), 2)
_ROUNDING = 0.005
_FINAL_DEEDS = ("next", "previous", "locate", "run", "press")
_UNSETTLED = (Status.UNDERWAY, Status.UNCONFIRMED, Status.UNKNOWN)


def facets(entity: Entity) -> Facets:
    """Give nothing for an entity that cannot be put back."""
    if entity.domain not in _ATTRIBUTES or is_silent(entity) or holds_a_password(entity):
        return {}
    names = _ATTRIBUTES[entity.domain]
    if entity.domain == "light" and (color := COLOR_ATTRIBUTES.get(entity.text("color_mode") or "")):
        names = (*names, color)
    state = entity.state if entity.domain in VALUED else _HEADING_FOR.get(entity.state, entity.state)
    if entity.domain == "lock" and state == "open":
        state = "unlocked"
    return {"state": state} | {name: value for name in names if (value := entity.attributes.get(name)) is not None}


def alike(name: str, one: JsonValue, other: JsonValue) -> bool:
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return all(alike(name, *pair) for pair in zip(one, other, strict=True))
    if isinstance(one, int | float) and isinstance(other, int | float):
        return abs(one - other) <= _TOLERANCES.get(name, _ROUNDING)
    return one == other


def differences(one: Mapping[str, JsonValue], other: Mapping[str, JsonValue]) -> set[str]:
    return {name for name in {*one, *other} if not alike(name, one.get(name), other.get(name))}


class Recorder:
    """Made before a call, and asked after it."""

    def __init__(self, targets: Sequence[Entity], situation: Situation) -> None:
        self._situation = situation
        self._before = {target.id: list(situation.index.expand(target)) for target in targets}

    def changes(self, results: Sequence[TargetResult]) -> tuple[Change, ...]:
        sent = (
            one
            for one in results
            if one.service and one.status in (Status.DONE, Status.SENT, *_UNSETTLED, Status.ALREADY)
        )
        return tuple(change for result in sent for change in self._changes(result))

    def _changes(self, result: TargetResult) -> Iterator[Change]:
        target, *driven = self._before[result.entity_id]
        members = [one for one in driven if not one.members and one.available]
        allowed = list(filter(self._situation.grant.allows, members))
        if target.domain == "scene":
            yield from (self._change(one, settled=True) for one in allowed)
            if not members or len(allowed) < len(members):
                yield Change(entity_id=target.id)
        elif result.deed in _FINAL_DEEDS:
            yield Change(entity_id=target.id)
        elif members and (len(allowed) == len(members) or not _were_alike(members)):
            # A group reports as soon as one member has, and its members need not have been alike.
            goal = self._now(target).get("state")
            for one in allowed:
                settled = result.status not in _UNSETTLED and self._now(one).get("state") == goal
                yield from _if_any(self._change(one, settled=settled))
            # Going back through the group would give its hidden members a state that some never had.
            if len(allowed) < len(members):
                yield Change(entity_id=target.id)
        elif result.status is not Status.ALREADY:
            change = self._change(target, settled=result.status not in _UNSETTLED)
            if not change.settled and (aim := _aim(result)):
                change = change.model_copy(update={"after": change.before | aim, "settled": True})
            yield next(_if_any(change), Change(entity_id=target.id))

    def _change(self, before: Entity, *, settled: bool) -> Change:
        return Change(entity_id=before.id, before=facets(before), after=self._now(before), settled=settled)

    def _now(self, entity: Entity) -> Facets:
        return facets(self._situation.index.entity(entity.id) or entity)


def _were_alike(members: Sequence[Entity]) -> bool:
    first, *others = map(facets, members)
    return all(alike(name, first[name], other[name]) for other in others for name in first.keys() & other.keys())


def _if_any(change: Change) -> Iterator[Change]:
    if not change.settled or differences(change.before, change.after):
        yield change


def _aim(result: TargetResult) -> Facets:
    """Say where a cover that is still travelling will stop, so that a later move by someone else can be told."""
    if result.status is not Status.UNDERWAY or not (result.service or "").startswith(("cover.", "valve.")):
        return {}
    position = {"open": 100, "close": 0}.get(result.deed, result.service_data.get("position"))
    return {} if position is None else {"state": "open" if position else "closed", "current_position": position}
