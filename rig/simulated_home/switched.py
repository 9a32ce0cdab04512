"""Lights, switches, fans, scenes and buttons."""

import math
from typing import Any, ClassVar

from homeassistant.components import (
    button,
    fan,
    light,
    scene,
    switch,
)
from homeassistant.util.percentage import percentage_to_ranged_value, ranged_value_to_percentage

from .base import OnOff, SimulatedEntity


class Switch(OnOff, switch.SwitchEntity):
    async def async_turn_on(self, **kwargs: Any) -> None:
        await self.change(is_on=True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.change(is_on=False)


class Light(OnOff, light.LightEntity):
    COLORS: ClassVar = {"color_temp_kelvin": "color_temp", "hs_color": "hs", "rgb_color": "rgb", "rgbw_color": "rgbw"}
    DEFAULTS = {"state": "off", "supported_color_modes": ["onoff"], "color_mode": None, "brightness": None}
    DEFAULTS |= dict.fromkeys(COLORS)
    _attr_min_color_temp_kelvin = 2000
    _attr_max_color_temp_kelvin = 6500

    def fields(self, **values: Any) -> dict[str, Any]:
        modes = [light.ColorMode(mode) for mode in values["supported_color_modes"]]
        mode = light.ColorMode(values["color_mode"] or modes[0])
        return super().fields(**values) | {"supported_color_modes": set(modes), "color_mode": mode}

    async def async_turn_on(self, **kwargs: Any) -> None:
        fields = {key: kwargs[key] for key in ("brightness", *self.COLORS) if key in kwargs}
        for key in kwargs.keys() & self.COLORS.keys():
            fields["color_mode"] = light.ColorMode(self.COLORS[key])
        await self.change(is_on=True, **fields)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.change(is_on=False)


class Fan(SimulatedEntity, fan.FanEntity):
    DEFAULTS = {"state": "off", "speed_count": 100, "features": ["turn_on", "turn_off"]}
    DEFAULTS |= dict.fromkeys(("percentage", "oscillating", "current_direction", "preset_mode", "preset_modes"))
    FEATURES = fan.FanEntityFeature

    def fields(self, **values: Any) -> dict[str, Any]:
        values["percentage"] = (values["percentage"] or 100) if values.pop("state") == "on" else 0
        return values

    async def async_turn_on(self, percentage: int | None = None, preset_mode: str | None = None, **_: Any) -> None:
        await self.async_set_percentage(100 if percentage is None else percentage)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.change(percentage=0, preset_mode=None)

    async def async_set_percentage(self, percentage: int) -> None:
        speeds = 1, self.speed_count
        speed = math.ceil(percentage_to_ranged_value(speeds, percentage))
        await self.change(percentage=ranged_value_to_percentage(speeds, speed), preset_mode=None)

    async def async_oscillate(self, oscillating: bool) -> None:
        await self.change(oscillating=oscillating)

    async def async_set_direction(self, direction: str) -> None:
        await self.change(current_direction=direction)

    async def async_set_preset_mode(self, preset_mode: str) -> None:
        await self.change(preset_mode=preset_mode)


class Scene(SimulatedEntity, scene.Scene):
    async def async_activate(self, **kwargs: Any) -> None:
        """Home Assistant sets the state to the time of activation."""
        await self.change()


class Button(SimulatedEntity, button.ButtonEntity):
    async def async_press(self) -> None:
        await self.change()
