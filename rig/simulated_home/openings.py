"""Covers, valves, locks and alarm panels."""

from typing import Any

from homeassistant.components import (
    alarm_control_panel,
    cover,
    lock,
    valve,
)
from homeassistant.exceptions import ServiceValidationError

from .base import SimulatedEntity


class Positioned(SimulatedEntity):
    DEFAULTS = {"state": "closed", "current_position": None, "device_class": None, "features": ["open", "close"]}

    def fields(self, **values: Any) -> dict[str, Any]:
        position = values.pop("current_position") or 100
        return self._at(position if values.pop("state") == "open" else 0) | values

    async def move(self, position: int) -> None:
        opening = position > getattr(self, f"_attr_{self._position_field}")
        await self.change({"is_opening": opening, "is_closing": not opening}, **self._at(position))

    async def halt(self) -> None:
        self._attr_delay_s = 0
        await self.change(is_opening=False, is_closing=False)

    @property
    def _position_field(self) -> str:
        return f"current_{self.entity_id.partition('.')[0]}_position"

    def _at(self, position: int) -> dict[str, Any]:
        return {self._position_field: position, "is_closed": position == 0, "is_opening": False, "is_closing": False}


class Cover(Positioned, cover.CoverEntity):
    DEFAULTS = Positioned.DEFAULTS | {"current_cover_tilt_position": None}
    FEATURES = cover.CoverEntityFeature

    async def async_open_cover(self, **kwargs: Any) -> None:
        await self.move(100)

    async def async_close_cover(self, **kwargs: Any) -> None:
        await self.move(0)

    async def async_set_cover_position(self, **kwargs: Any) -> None:
        await self.move(kwargs["position"])

    async def async_set_cover_tilt_position(self, **kwargs: Any) -> None:
        await self.change(current_cover_tilt_position=kwargs["tilt_position"])

    async def async_stop_cover(self, **kwargs: Any) -> None:
        await self.halt()


class Valve(Positioned, valve.ValveEntity):
    DEFAULTS = Positioned.DEFAULTS | {"reports_position": False}
    FEATURES = valve.ValveEntityFeature

    async def async_open_valve(self) -> None:
        await self.move(100)

    async def async_close_valve(self) -> None:
        await self.move(0)

    async def async_set_valve_position(self, position: int) -> None:
        await self.move(position)

    async def async_stop_valve(self) -> None:
        await self.halt()


class Guarded(SimulatedEntity):
    _attr_code: str | None

    def check(self, code: str | None) -> None:
        if self._attr_code and code != self._attr_code:
            raise ServiceValidationError(f"{code} is not the code")


class Lock(Guarded, lock.LockEntity):
    DEFAULTS = {"state": "locked", "code": None, "jams": False, "features": []}
    FEATURES = lock.LockEntityFeature
    _attr_jams: bool

    def fields(self, **values: Any) -> dict[str, Any]:
        return self._in(values.pop("state")) | values | {"code_format": r"\d+" if values["code"] else None}

    async def async_lock(self, **kwargs: Any) -> None:
        await self._turn("locking", "locked", kwargs.get("code"))

    async def async_unlock(self, **kwargs: Any) -> None:
        await self._turn("unlocking", "unlocked", kwargs.get("code"))

    async def async_open(self, **kwargs: Any) -> None:
        await self._turn("opening", "open", kwargs.get("code"))

    async def _turn(self, meanwhile: str, end: str, code: str | None) -> None:
        self.check(code)
        await self.change(self._in(meanwhile), **self._in("jammed" if self._attr_jams else end))

    def _in(self, state: str) -> dict[str, Any]:
        return {f"is_{one}": one == state for one in ("locked", "locking", "unlocking", "open", "opening", "jammed")}


class AlarmPanel(Guarded, alarm_control_panel.AlarmControlPanelEntity):
    DEFAULTS = {"state": "disarmed", "code": None, "code_arm_required": False}
    DEFAULTS |= {"features": ["arm_home", "arm_away", "arm_night"]}
    FEATURES = alarm_control_panel.AlarmControlPanelEntityFeature

    def fields(self, **values: Any) -> dict[str, Any]:
        return {"alarm_state": values.pop("state"), "code_format": "number" if values["code"] else None, **values}

    async def async_alarm_disarm(self, code: str | None = None) -> None:
        self.check(code)
        await self.change(alarm_state="disarmed")

    async def async_alarm_arm_home(self, code: str | None = None) -> None:
        await self._arm("armed_home", code)

    async def async_alarm_arm_away(self, code: str | None = None) -> None:
        await self._arm("armed_away", code)

    async def async_alarm_arm_night(self, code: str | None = None) -> None:
        await self._arm("armed_night", code)

    async def _arm(self, state: str, code: str | None) -> None:
        if self.code_arm_required:
            self.check(code)
        await self.change({"alarm_state": "arming"}, alarm_state=state)
