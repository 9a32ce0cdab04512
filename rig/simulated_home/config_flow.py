"""Creates the one config entry that owns the home's devices."""

from typing import Any

from homeassistant.config_entries import ConfigFlow, ConfigFlowResult

from .base import DOMAIN


class SimulatedHomeFlow(ConfigFlow, domain=DOMAIN):
    async def async_step_user(self, user_input: dict[str, Any] | None = None) -> ConfigFlowResult:
        return self.async_create_entry(title="Simulated home", data={})
