"""The switch for local-only mode."""

from typing import Any

from homeassistant.components.switch import SwitchEntity, SwitchEntityDescription
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import AgentHubConfigEntry
from .entity import HubEntity
from .failures import translated_failures

PARALLEL_UPDATES = 1

# With a category it is not exposed to Assist, so "turn everything off" does not let models back in.
_LOCAL_ONLY = SwitchEntityDescription(
    key="local_only", translation_key="local_only", entity_category=EntityCategory.CONFIG
)


async def async_setup_entry(
    hass: HomeAssistant, entry: AgentHubConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the entity."""
    async_add_entities([LocalOnly(entry, _LOCAL_ONLY)])


class LocalOnly(HubEntity, SwitchEntity):
    """While it is on, the hub asks no model."""

    @property
    def is_on(self) -> bool | None:
        """The hub's setting."""
        return self.coordinator.data.local_only if self.coordinator.data else None

    async def async_turn_on(self, **kwargs: Any) -> None:
        """Keep everything away from models."""
        with translated_failures():
            await self.coordinator.async_set_local_only(True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        """Let models be asked again."""
        with translated_failures():
            await self.coordinator.async_set_local_only(False)
