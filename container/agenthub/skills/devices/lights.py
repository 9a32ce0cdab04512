"""Brightness, colour and warmth."""

import colorsys
from typing import Annotated

from pydantic import AfterValidator, Field

from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.core.results import Status
from agenthub.home.model import Entity
from agenthub.skills.devices.action import Decision, DeviceAction, DeviceRequest
from agenthub.skills.devices.orders import Check, Order, Skip, clamp, in_state, near, say_number

COLORS = {
    "red": (255, 0, 0),
    "orange": (255, 165, 0),
    "amber": (255, 191, 0),
    "yellow": (255, 255, 0),
    "gold": (255, 215, 0),
    "lime": (0, 255, 0),
    "green": (0, 128, 0),
    "teal": (0, 128, 128),
    "turquoise": (64, 224, 208),
    "cyan": (0, 255, 255),
    "blue": (0, 0, 255),
    "indigo": (75, 0, 130),
    "purple": (128, 0, 128),
    "violet": (238, 130, 238),
    "magenta": (255, 0, 255),
    "pink": (255, 192, 203),
    "white": (255, 255, 255),
}
LOWEST_PERCENT = 1
NEUTRAL_KELVIN = 4000
# Bulbs round what they are told, and cannot reach every colour.
BRIGHTNESS_TOLERANCE = 2
KELVIN_TOLERANCE = 120
HUE_TOLERANCE = 18
SATURATION_TOLERANCE = 22
_COLOR_MODES = {"hs", "xy", "rgb", "rgbw", "rgbww"}


def _known_color(name: str) -> str:
    if name not in COLORS:
        raise ValueError(f"must be one of {', '.join(COLORS)}")
    return name


class SetLight(DeviceRequest):
    """Turn lights on at a brightness, colour or warmth, or change one of those by a step."""

    brightness: float | None = Field(default=None, ge=0, le=100, description="Percent; 0 turns the light off")
    brightness_step: float | None = Field(default=None, ge=-100, le=100)
    color: Annotated[str, AfterValidator(_known_color)] | None = None
    kelvin: float | None = Field(default=None, ge=1000, le=12000)
    kelvin_step: float | None = Field(default=None, ge=-6000, le=6000, description="Negative is warmer")


def set_light(request: SetLight, light: Entity, situation: Situation) -> Decision:
    modes, lit = set(light.texts("supported_color_modes")), light.state == "on"
    if request.brightness == 0:
        return Order(f"{light.domain}.turn_off", "off", in_state("off"))
    relative = request.brightness_step is not None or request.kelvin_step is not None
    fit = Fit.APT if lit else Fit.IDLE if relative else Fit.ABLE
    parts: list[Order | None] = []
    if request.brightness is not None or request.brightness_step is not None:
        parts.append(_brightness(request, light, situation) if modes - {"onoff"} else None)
    if request.color and (request.color != "white" or modes & _COLOR_MODES):
        parts.append(_color(request.color, situation) if modes & _COLOR_MODES else None)
    elif request.color or request.kelvin is not None or request.kelvin_step is not None:
        parts.append(_warmth(request, light, modes, situation))
    changes = [part for part in parts if part]
    if not changes or len(changes) < len(parts):
        return None
    if not lit and (request.kelvin_step is not None or (request.brightness_step or 0) < 0):
        return Skip(Status.ALREADY, "stays_off", fit=Fit.IDLE)
    checks = [part.reached for part in changes if part.reached]
    return Order(
        "light.turn_on",
        "set",
        (lambda now: now.state == "on" and all(check(now) for check in checks)) if len(checks) == len(parts) else None,
        data={key: value for part in changes for key, value in part.data.items()},
        value=situation.language.replies.join([part.value for part in changes]),
        fit=fit,
    )


def _brightness(request: SetLight, light: Entity, situation: Situation) -> Order:
    current = round((light.number("brightness") or 0) / 2.55) if light.state == "on" else 0
    wanted = current + (request.brightness_step or 0) if request.brightness is None else request.brightness
    percent = round(clamp(wanted, LOWEST_PERCENT, 100))
    reached = near("brightness", round(percent * 2.55), BRIGHTNESS_TOLERANCE)
    return Order(
        "light.turn_on", "set", reached, {"brightness_pct": percent}, say_number(percent, situation, "percent")
    )


def _color(color: str, situation: Situation) -> Order:
    spoken = situation.language.vocabulary.data.colors[color][0]
    return Order("light.turn_on", "set", _shows(COLORS[color]), {"rgb_color": [*COLORS[color]]}, spoken)


def _shows(rgb: tuple[int, int, int]) -> Check:
    hue, saturation, _ = colorsys.rgb_to_hsv(*rgb)

    def check(light: Entity) -> bool:
        match light.attributes.get("hs_color"):
            case [int() | float() as shown_hue, int() | float() as shown_saturation]:
                hue_error = abs((shown_hue - hue * 360 + 180) % 360 - 180) if saturation else 0
                return hue_error <= HUE_TOLERANCE and abs(shown_saturation - saturation * 100) <= SATURATION_TOLERANCE
        return False

    return check


def _warmth(request: SetLight, light: Entity, modes: set[str], situation: Situation) -> Order | None:
    wanted = request.kelvin or NEUTRAL_KELVIN
    if request.kelvin_step is not None:
        wanted = (light.number("color_temp_kelvin") or NEUTRAL_KELVIN) + request.kelvin_step
    reached = None
    if "color_temp" in modes:
        wanted = clamp(
            wanted, light.number("min_color_temp_kelvin") or 2000, light.number("max_color_temp_kelvin") or 6535
        )
        reached = near("color_temp_kelvin", wanted, KELVIN_TOLERANCE)
    elif not modes & _COLOR_MODES or request.kelvin_step is not None:
        return None
    # On a colour bulb Home Assistant mixes the white, and the bulb reports only a hue.
    kelvin = round(wanted)
    return Order(
        "light.turn_on", "set", reached, {"color_temp_kelvin": kelvin}, say_number(kelvin, situation, "kelvin")
    )


ACTIONS = (DeviceAction("light.set", SetLight, ("light",), set_light),)
