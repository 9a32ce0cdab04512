"""What every simulated entity shares: its values, and the ways in which real devices misbehave."""

import asyncio
from enum import IntFlag
from typing import Any, ClassVar

from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.entity import Entity

DOMAIN = "simulated_home"

HABITS: dict[str, Any] = {
    "available": True,
    "assumed_state": False,
    "delay_s": 0,  # how long after a command it reports
    "deaf": False,  # it accepts commands and does nothing
    "fails": False,  # commands raise an error
    "hangs_s": 0,  # how long a service call blocks before anything happens
}


class SimulatedEntity(Entity):
    """An entity whose `_attr_` fields come from values in the home file. By default it obeys at once."""

    DEFAULTS: ClassVar[dict[str, Any]] = {}  # every value that the home file may give, besides the habits
    FEATURES: ClassVar[type[IntFlag]]  # what the names under `features` are members of
    _attr_should_poll = False
    _attr_delay_s: float
    _attr_deaf: bool
    _attr_fails: bool
    _attr_hangs_s: float

    def __init__(self, spec: dict[str, Any]) -> None:
        self.entity_id = self._attr_unique_id = spec["id"]
        self.commands = 0
        """How many commands have reached it."""
        self._attr_name = spec["name"]
        if spec.get("device"):
            self._attr_device_info = DeviceInfo(identifiers={(DOMAIN, spec["device"])})
        self._fixture: dict[str, Any] = spec.get("values", {})
        self._touched = False
        self._report: asyncio.TimerHandle | None = None
        self._load(self._fixture)

    def reset(self, setup: dict[str, Any]) -> None:
        self._cancel_report()
        if setup or self._touched:
            self._load(self._fixture | setup)
            self._touched = bool(setup)
            self.async_write_ha_state()

    def fields(self, **values: Any) -> dict[str, Any]:
        """Translate the home file's values to `_attr_` fields."""
        return values

    async def change(self, meanwhile: dict[str, Any] | None = None, /, **fields: Any) -> None:
        """Obey a command. A slow device shows `meanwhile` until it is done."""
        self.commands += 1
        if self._attr_hangs_s:
            await asyncio.sleep(self._attr_hangs_s)
        if self._attr_fails:
            raise HomeAssistantError("The device did not respond")
        if self._attr_deaf:
            return
        self._cancel_report()
        if self._attr_delay_s:
            self._show(meanwhile or {})
            self._report = self.hass.loop.call_later(self._attr_delay_s, self._show, fields)
        else:
            self._show(fields)

    async def async_will_remove_from_hass(self) -> None:
        await super().async_will_remove_from_hass()
        self._cancel_report()

    def _cancel_report(self) -> None:
        if self._report:
            self._report.cancel()

    def _show(self, fields: dict[str, Any]) -> None:
        self._assign(fields)
        self._touched = True
        self.async_write_ha_state()

    def _load(self, given: dict[str, Any]) -> None:
        if unknown := set(given) - set(self.DEFAULTS) - set(HABITS):
            raise ValueError(f"{self.entity_id}: unknown values {sorted(unknown)}; known: {sorted(self.DEFAULTS)}")
        values = self.DEFAULTS | given
        self._assign({key: values.pop(key, usual) for key, usual in HABITS.items()})
        try:
            if "features" in values:
                flags = {self.FEATURES[name.upper()] for name in values.pop("features")}
                values["supported_features"] = self.FEATURES(sum(flags))
            self._assign(self.fields(**values))
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{self.entity_id}: bad value: {error}") from error

    def _assign(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            setattr(self, f"_attr_{name}", value)


class OnOff(SimulatedEntity):
    DEFAULTS = {"state": "off", "device_class": None}

    def fields(self, **values: Any) -> dict[str, Any]:
        return {"is_on": values.pop("state") == "on", **values}
