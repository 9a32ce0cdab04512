"""Fan speed, oscillation and direction."""

import math
from typing import Literal

from pydantic import Field

from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.core.results import Status
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision, DeviceAction, OneChange
from agenthub.skills.devices.features import Fan
from agenthub.skills.devices.orders import Order, Skip, clamp, holds, in_state, near, say_number


class SetFan(OneChange):
    """Set a fan's speed, oscillation or direction."""

    speed: float | None = Field(default=None, ge=0, le=100, description="Percent")
    speed_step: float | None = Field(default=None, ge=-100, le=100)
    oscillate: bool | None = None
    direction: Literal["forward", "reverse"] | None = None


def set_fan(request: SetFan, fan: Entity, situation: Situation) -> Decision:
    if request.oscillate is not None:
        deed, data = "oscillate" if request.oscillate else "steady", {"oscillating": request.oscillate}
        order = Order("fan.oscillate", deed, holds("oscillating", request.oscillate), data)
        return order if fan.supports(Fan.OSCILLATE) else None
    if direction := request.direction:
        spoken = situation.language.replies.word("modes", direction)
        order = Order("fan.set_direction", "set", holds("direction", direction), {"direction": direction}, spoken)
        return order if fan.supports(Fan.DIRECTION) else None
    return _speed(request, fan, situation) if fan.supports(Fan.SPEED) else None


def _speed(request: SetFan, fan: Entity, situation: Situation) -> Order | Skip:
    """Go by the fan's own notches, so that the reply names a speed that it has."""
    if request.speed == 0:
        return Order("fan.set_percentage", "off", in_state("off"), {"percentage": 0})
    size, running = fan.number("percentage_step") or 1, fan.state == "on"
    if request.speed is not None:
        notch = math.ceil(request.speed / size - 0.05)
    elif (step := request.speed_step or 0) < 0 and not running:
        return Skip(Status.ALREADY, "stays_off", fit=Fit.IDLE)
    else:
        current = round((fan.number("percentage") or 0) / size) if running else 0
        notch = current + int(math.copysign(max(1, round(abs(step) / size)), step))
    percent = int(clamp(max(notch, 1) * size + 1e-6, 1, 100))
    at_speed = near("percentage", percent, 1 if size > 1 else 0)
    return Order(
        "fan.set_percentage",
        "set",
        lambda now: now.state == "on" and at_speed(now),
        {"percentage": percent},
        say_number(percent, situation, "percent"),
        fit=Fit.APT if running else Fit.ABLE if request.speed is not None else Fit.IDLE,
    )


ACTIONS = (DeviceAction("fan.set", SetFan, ("fan",), set_fan),)
