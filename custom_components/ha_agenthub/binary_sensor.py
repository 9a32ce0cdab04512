"""Whether the hub is connected."""

from homeassistant.components.binary_sensor import (
    BinarySensorDeviceClass,
    BinarySensorEntity,
    BinarySensorEntityDescription,
)
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import AgentHubConfigEntry
from .entity import HubEntity

PARALLEL_UPDATES = 0

_CONNECTION = BinarySensorEntityDescription(
    key="connection",
    translation_key="connection",
    device_class=BinarySensorDeviceClass.CONNECTIVITY,
    entity_category=EntityCategory.DIAGNOSTIC,
)


async def async_setup_entry(
    hass: HomeAssistant, entry: AgentHubConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the entity."""
    async_add_entities([Connection(entry, _CONNECTION)])


class Connection(HubEntity, BinarySensorEntity):
    """The one entity that has something to say while the hub is down."""

    @property
    def available(self) -> bool:
        """Always."""
        return True

    @property
    def is_on(self) -> bool | None:
        """Whether the hub answers."""
        return self.coordinator.is_connected
