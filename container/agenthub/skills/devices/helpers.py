"""Helpers, and the number, text and time entities that work like them."""

import datetime
import re

from pydantic import Field

from agenthub.actions.secrecy import holds_a_password
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.core.results import Status
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision, DeviceAction, DeviceRequest, OneChange
from agenthub.skills.devices.orders import Order, Skip, clamp, in_state, out_of_range, say_with_unit

_UNBOUNDED = 1e15


class SetNumber(OneChange):
    """Set or step a number or counter, or reset a counter."""

    value: float | None = None
    value_step: float | None = Field(default=None, description="In the entity's own unit")
    notches: int | None = Field(default=None, description="In the entity's own steps")
    reset: bool | None = None


class SetText(DeviceRequest):
    """Set a text, or a time of day written as 6:30."""

    text: str = Field(min_length=1, max_length=255)


def set_number(request: SetNumber, helper: Entity, situation: Situation) -> Decision:
    counter = helper.domain == "counter"
    if request.reset is not None:
        start = str(int(helper.number("initial") or 0))
        return Order("counter.reset", "reset", in_state(start), fit=Fit.ABLE) if counter and request.reset else None
    low, high = (helper.number(key) for key in (("minimum", "maximum") if counter else ("min", "max")))
    low, high = -_UNBOUNDED if low is None else low, _UNBOUNDED if high is None else high
    if (wanted := request.value) is None:
        if (current := as_number(helper.state)) is None:
            return Skip(Status.MISSING, "set")
        step = request.value_step or (request.notches or 0) * (helper.number("step") or 1)
        wanted = round(clamp(current + step, low, high), 6)
    if not low <= wanted <= high:
        return out_of_range(low, high, situation)
    if counter and wanted != int(wanted):
        return None
    return Order(
        f"{helper.domain}.set_value",
        "set",
        lambda now: as_number(now.state) == wanted,
        {"value": int(wanted) if counter else wanted},
        say_with_unit(wanted, helper, situation),
        fit=Fit.ABLE,
    )


def set_text(request: SetText, helper: Entity, _situation: Situation) -> Decision:
    if helper.domain in ("input_text", "text"):
        if holds_a_password(helper):
            return None
        service, field, value = "set_value", "value", request.text
    elif (time := _time_of_day(request.text)) and not helper.attributes.get("has_date"):
        service, field, value = "set_value" if helper.domain == "time" else "set_datetime", "time", time
    else:
        return None
    return Order(f"{helper.domain}.{service}", "set", in_state(value), {field: value}, request.text, fit=Fit.ABLE)


def timer_order(timer: Entity, command: str) -> Order | None:
    if command == "resume" and timer.state != "paused":
        return None
    service, deed, state = {
        "start": ("start", "start", "active"),
        "resume": ("start", "resume", "active"),
        "pause": ("pause", "pause", "paused"),
        "stop": ("cancel", "stop", "idle"),
    }[command]
    return Order(f"timer.{service}", deed, in_state(state))


def as_number(state: str) -> float | None:
    return float(state) if re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d{1,2})?", state) else None


def _time_of_day(text: str) -> str | None:
    try:
        return datetime.time.fromisoformat(text.zfill(5)).isoformat() if re.fullmatch(r"\d\d?:\d\d", text) else None
    except ValueError:
        return None


ACTIONS = (
    DeviceAction("helper.set_number", SetNumber, ("input_number", "number", "counter"), set_number),
    DeviceAction("helper.set_text", SetText, ("input_text", "text", "input_datetime", "time"), set_text),
)
