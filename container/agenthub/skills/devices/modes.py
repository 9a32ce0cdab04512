"""Anything that is chosen from a list that the device offers."""

from dataclasses import dataclass

from pydantic import Field

from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit
from agenthub.core.text import words
from agenthub.home.model import Entity
from agenthub.language.vocabulary import Vocabulary
from agenthub.skills.devices.action import Decision, DeviceAction, DeviceRequest
from agenthub.skills.devices.orders import Order, holds, in_state


@dataclass(frozen=True, slots=True)
class _Menu:
    offered_in: str
    service: str
    field: str
    is_state: bool = False
    """The choice shows as the state, not as the attribute that `field` names."""


_OPTIONS = (_Menu("options", "select_option", "option", is_state=True),)
_MENUS = {
    "climate": (
        _Menu("hvac_modes", "set_hvac_mode", "hvac_mode", is_state=True),
        _Menu("preset_modes", "set_preset_mode", "preset_mode"),
        _Menu("fan_modes", "set_fan_mode", "fan_mode"),
        _Menu("swing_modes", "set_swing_mode", "swing_mode"),
    ),
    "water_heater": (_Menu("operation_list", "set_operation_mode", "operation_mode", is_state=True),),
    "humidifier": (_Menu("available_modes", "set_mode", "mode"),),
    "fan": (_Menu("preset_modes", "set_preset_mode", "preset_mode"),),
    "vacuum": (_Menu("fan_speed_list", "set_fan_speed", "fan_speed"),),
    "media_player": (_Menu("source_list", "select_source", "source"),),
    "light": (_Menu("effect_list", "turn_on", "effect"),),
    "select": _OPTIONS,
    "input_select": _OPTIONS,
}


class SetMode(DeviceRequest):
    """Choose a mode, preset, source, effect or option by its name."""

    text: str = Field(min_length=1, max_length=255)
    fan: bool = Field(default=False, description="Choose a thermostat's fan mode")


def set_mode(request: SetMode, device: Entity, situation: Situation) -> Decision:
    vocabulary, said = situation.language.vocabulary, words(request.text)
    wanted = {_key(request.text, vocabulary), *(_key(option, vocabulary) for option in vocabulary.options[said])}
    for menu in _MENUS[device.domain]:
        if request.fan and not menu.field.startswith("fan_"):
            continue
        for option in device.texts(menu.offered_in):
            if _key(option, vocabulary) in wanted - {""}:
                reached = in_state(option) if menu.is_state else holds(menu.field, option)
                spoken = situation.language.replies.word("modes", option)
                return Order(
                    f"{device.domain}.{menu.service}", "set", reached, {menu.field: option}, spoken, fit=Fit.ABLE
                )
    return None


def _key(option: str, vocabulary: Vocabulary) -> str:
    """Make "HDMI1", "hdmi one" and "the HDMI 1 input" the same."""
    said = words(option)
    kept = [word for word in said if word not in vocabulary.data.option_padding] or list(said)
    return "".join((vocabulary.numbers.twin(word) or word) if word.isalpha() else word for word in kept)


ACTIONS = (DeviceAction("mode.set", SetMode, tuple(_MENUS), set_mode),)
