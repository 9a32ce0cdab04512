"""Thermostats, water heaters and humidifiers."""

import math
from typing import Literal

from pydantic import Field, JsonValue

from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.core.plan import Selector
from agenthub.core.results import Status
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision, DeviceAction, OneChange
from agenthub.skills.devices.features import Climate, WaterHeater
from agenthub.skills.devices.orders import Order, Skip, clamp, in_state, is_running, near, out_of_range, say_number

TEMPERATURE_TOLERANCE = 0.2
_LOW, _HIGH = "target_temp_low", "target_temp_high"
_MODE_OF_KIND = {"heater": "heat", "cooler": "cool"}


class SetTemperature(OneChange):
    """Set the target temperature of a thermostat or water heater."""

    temperature: float | None = None
    temperature_step: float | None = None
    unit: Literal["home", "°C", "°F"] = Field(default="home", description="Home is Home Assistant's own unit")
    turn_on: bool = Field(default=False, description="Also switch a thermostat on, if it is off")


class SetHumidity(OneChange):
    """Set the target humidity."""

    humidity: float | None = Field(default=None, ge=0, le=100)
    humidity_step: float | None = Field(default=None, ge=-100, le=100)


def set_temperature(request: SetTemperature, device: Entity, situation: Situation) -> Decision:
    low, high = device.number(_LOW), device.number(_HIGH)
    band = (low, high) if low is not None and high is not None and device.number("temperature") is None else None
    if not device.supports(Climate.TEMPERATURE_RANGE if band else Climate.TEMPERATURE):
        return None
    wanted = _wanted(request, device, sum(band) / 2 if band else device.number("temperature"), situation)
    if isinstance(wanted, Skip):
        return wanted
    service, deed = f"{device.domain}.set_temperature", "set_while_off" if device.state == "off" else "set"
    if band is None:
        reached, spoken = near("temperature", wanted, TEMPERATURE_TOLERANCE), say_number(wanted, situation, "degrees")
        if request.turn_on and device.state == "off" and (mode := _mode_to_start(request.target, device, situation)):
            data: dict[str, JsonValue] = {"temperature": wanted, "hvac_mode": mode}
            return Order(service, "set", lambda now: reached(now) and now.state == mode, data, spoken, fit=Fit.ABLE)
        return Order(service, deed, reached, {"temperature": wanted}, spoken, fit=Fit.ABLE)
    # A thermostat that both heats and cools keeps the width of its band.
    width = band[1] - band[0]
    low = _snapped(wanted - width / 2, _notch(device, situation))
    ends = near(_LOW, low, TEMPERATURE_TOLERANCE), near(_HIGH, low + width, TEMPERATURE_TOLERANCE)
    spoken = situation.language.replies.say(
        "values.range", low=say_number(low, situation), high=say_number(low + width, situation, "degrees")
    )
    limits = {_LOW: low, _HIGH: low + width}
    return Order(service, deed, lambda now: all(end(now) for end in ends), limits, spoken, fit=Fit.ABLE)


def _wanted(request: SetTemperature, device: Entity, current: float | None, situation: Situation) -> float | Skip:
    home_unit, notch = situation.index.locale.temperature_unit, _notch(device, situation)
    scale, offset = {("°F", "°C"): (5 / 9, -160 / 9), ("°C", "°F"): (9 / 5, 32)}.get((request.unit, home_unit), (1, 0))
    lowest, highest = device.number("min_temp"), device.number("max_temp")
    lowest, highest = -math.inf if lowest is None else lowest, math.inf if highest is None else highest
    if request.temperature is not None:
        exact = scale == 1 and not device.number("target_temp_step")
        wanted = request.temperature if exact else _snapped(request.temperature * scale + offset, notch)
        return wanted if lowest <= wanted <= highest else out_of_range(lowest, highest, situation, "degrees")
    if current is None:
        return Skip(Status.MISSING, "set")
    step = (request.temperature_step or 0) * scale
    return round(clamp(current + math.copysign(max(notch, _snapped(abs(step), notch)), step), lowest, highest), 2)


def _notch(device: Entity, situation: Situation) -> float:
    return device.number("target_temp_step") or (1 if situation.index.locale.temperature_unit == "°F" else 0.5)


def _snapped(value: float, notch: float) -> float:
    return round(math.floor(value / notch + 0.5) * notch, 2)


def set_humidity(request: SetHumidity, device: Entity, situation: Situation) -> Decision:
    if device.domain == "climate" and not device.supports(Climate.HUMIDITY):
        return None
    lowest, highest = device.number("min_humidity") or 0, device.number("max_humidity") or 100
    if (wanted := request.humidity) is None:
        if (current := device.number("humidity")) is None:
            return Skip(Status.MISSING, "set")
        wanted = clamp(current + (request.humidity_step or 0), lowest, highest)
    if not lowest <= wanted <= highest:
        return out_of_range(lowest, highest, situation, "percent")
    percent = round(clamp(_snapped(wanted, device.number("target_humidity_step") or 1), lowest, highest))
    return Order(
        f"{device.domain}.set_humidity",
        "set_while_off" if device.state == "off" else "set",
        near("humidity", percent, 0.5),
        {"humidity": percent},
        say_number(percent, situation, "percent"),
        fit=Fit.ABLE,
    )


def _mode_meant(target: Selector, device: Entity, situation: Situation) -> str | None:
    """Take the mode from what the device was called: left to itself, Home Assistant turns "the AC" on to heat."""
    kinds = {target.kind} if target.kind in _MODE_OF_KIND else situation.kinds.called(device)
    return next((mode for kind, mode in _MODE_OF_KIND.items() if kind in kinds), None)


def _mode_to_start(target: Selector, device: Entity, situation: Situation) -> str | None:
    modes, meant = (
        [mode for mode in device.texts("hvac_modes") if mode != "off"],
        _mode_meant(target, device, situation),
    )
    return meant if meant in modes else modes[0] if len(modes) == 1 else None


def power_climate(target: Selector, device: Entity, situation: Situation, *, on: bool) -> Order | None:
    meant, modes = _mode_meant(target, device, situation), device.texts("hvac_modes")
    opposed = target.kind in _MODE_OF_KIND and device.state in _MODE_OF_KIND.values() and device.state != meant
    if on and meant in modes and (opposed or not is_running(device)):
        return Order("climate.set_hvac_mode", "on", in_state(meant), {"hvac_mode": meant})
    if on and is_running(device):
        return Order("climate.set_hvac_mode", "on", is_running, {"hvac_mode": device.state})
    if on:
        return Order("climate.turn_on", "on", is_running) if device.supports(Climate.TURN_ON) else None
    fit = Fit.IDLE if opposed else None
    if device.supports(Climate.TURN_OFF):
        return Order("climate.turn_off", "off", in_state("off"), fit=fit)
    return (
        Order("climate.set_hvac_mode", "off", in_state("off"), {"hvac_mode": "off"}, fit=fit)
        if "off" in modes
        else None
    )


def power_water_heater(heater: Entity, *, on: bool) -> Order | None:
    deed, reached = ("on", is_running) if on else ("off", in_state("off"))
    if heater.supports(WaterHeater.ON_OFF):
        return Order(f"water_heater.turn_{deed}", deed, reached)
    modes = [mode for mode in heater.texts("operation_list") if (mode != "off") == on]
    if len(modes) != 1 or not heater.supports(WaterHeater.MODE):
        return None
    return Order("water_heater.set_operation_mode", deed, reached, {"operation_mode": modes[0]})


ACTIONS = (
    DeviceAction("temperature.set", SetTemperature, ("climate", "water_heater"), set_temperature),
    DeviceAction("humidity.set", SetHumidity, ("humidifier", "climate"), set_humidity),
)
