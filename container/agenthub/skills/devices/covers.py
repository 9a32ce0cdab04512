"""Covers and valves."""

from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.core.results import Status
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision, DeviceAction, OneChange
from agenthub.skills.devices.features import Cover
from agenthub.skills.devices.orders import Check, Order, Skip, clamp, in_state, near, say_number

POSITION_TOLERANCE = 1
_POSITION, _TILT = "current_position", "current_tilt_position"
_MOVING = in_state("opening", "closing")


class MoveCover(OneChange):
    """Open, close or position covers and valves. Positions are percent open."""

    direction: Literal["open", "close", "up", "down"] | None = None
    position: float | None = Field(default=None, ge=0, le=100)
    position_step: float | None = Field(default=None, ge=-100, le=100)
    tilt: float | None = Field(default=None, ge=0, le=100)
    tilt_step: float | None = Field(default=None, ge=-100, le=100)
    upwards: SkipJsonSchema[bool] = False
    """The position or its step counts how far up, and not how far open."""


def move_cover(request: MoveCover, cover: Entity, situation: Situation) -> Decision:
    opens_downwards = situation.kinds.includes("awning", cover)
    if request.direction:
        opening = request.direction in ("open", "down" if opens_downwards else "up")
        return open_or_close(cover, opening=opening) or _tilt(cover, 100 if opening else 0, situation)
    tilting = request.tilt is not None or request.tilt_step is not None
    wanted, step = (request.tilt, request.tilt_step) if tilting else (request.position, request.position_step)
    if request.upwards and opens_downwards:
        wanted, step = None if wanted is None else 100 - wanted, -(step or 0)
    if wanted is None:
        if not cover.supports(Cover.TILT_POSITION if tilting else Cover.POSITION):
            return None
        if (current := cover.number(_TILT if tilting else _POSITION)) is None:
            return Skip(Status.MISSING, "set")
        wanted = clamp(current + (step or 0), 0, 100)
    return (_tilt if tilting else _position)(cover, round(wanted), situation)


def open_or_close(cover: Entity, *, opening: bool) -> Order | None:
    if not cover.supports(Cover.OPEN if opening else Cover.CLOSE):
        return None
    deed, end = ("open", 100) if opening else ("close", 0)

    def reached(now: Entity) -> bool:
        if not opening:
            return now.state == "closed"
        return now.state == "open" and (now.number(_POSITION) is None or near(_POSITION, end, POSITION_TOLERANCE)(now))

    underway = _heading(cover, _POSITION, end, "opening" if opening else "closing")
    return Order(f"{cover.domain}.{deed}_{cover.domain}", deed, reached, underway=underway, secures=not opening)


def stop_cover(cover: Entity) -> Order | None:
    if not cover.supports(Cover.STOP):
        return None
    # Many motors report no movement, so one that seems still is told to stop all the same.
    reached = (lambda now: not _MOVING(now)) if _MOVING(cover) else None
    fit = Fit.APT if _MOVING(cover) else Fit.IDLE
    return Order(f"{cover.domain}.stop_{cover.domain}", "stop", reached, fit=fit, secures=True)


def _position(cover: Entity, percent: int, situation: Situation) -> Order | None:
    if not cover.supports(Cover.POSITION):
        return open_or_close(cover, opening=percent == 100) if percent in (0, 100) else None
    current = cover.number(_POSITION)
    return Order(
        f"{cover.domain}.set_{cover.domain}_position",
        "set",
        near(_POSITION, percent, POSITION_TOLERANCE),
        {"position": percent},
        say_number(percent, situation, "percent"),
        underway=_heading(cover, _POSITION, percent, "opening" if percent > (current or 0) else "closing"),
        secures=percent == 0 or (current is not None and percent <= current),
    )


def _tilt(cover: Entity, percent: int, situation: Situation) -> Order | None:
    if cover.domain != "cover":
        return None
    if cover.supports(Cover.TILT_POSITION):
        service, data = "set_cover_tilt_position", {"tilt_position": percent}
    elif percent in (0, 100) and cover.supports(Cover.OPEN_TILT if percent else Cover.CLOSE_TILT):
        service, data = "open_cover_tilt" if percent else "close_cover_tilt", {}
    else:
        return None
    reached = None if cover.number(_TILT) is None else near(_TILT, percent, POSITION_TOLERANCE)
    spoken = say_number(percent, situation, "percent")
    return Order(f"cover.{service}", "tilt", reached, data, spoken, _heading(cover, _TILT, percent, ""))


def _heading(before: Entity, attribute: str, end: float, state: str) -> Check:
    """Some motors say that they are moving, and others only report positions on the way."""
    start = before.number(attribute)

    def check(now: Entity) -> bool:
        current = now.number(attribute)
        return now.state == state or (
            start is not None and current is not None and abs(current - end) < abs(start - end)
        )

    return check


ACTIONS = (DeviceAction("cover.move", MoveCover, ("cover", "valve"), move_cover),)
