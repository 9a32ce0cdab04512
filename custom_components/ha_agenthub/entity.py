"""What the hub's entities share."""

from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.entity import EntityDescription
from homeassistant.helpers.update_coordinator import CoordinatorEntity

from .const import DEFAULT_NAME, DOMAIN
from .coordinator import AgentHubConfigEntry, HubCoordinator


def device_of(entry: AgentHubConfigEntry) -> DeviceInfo:
    """Each hub is one device."""
    return DeviceInfo(
        identifiers={(DOMAIN, entry.entry_id)}, name=entry.title, model=DEFAULT_NAME, entry_type=DeviceEntryType.SERVICE
    )


class HubEntity(CoordinatorEntity[HubCoordinator]):
    """Unavailable while the hub sends no updates."""

    _attr_has_entity_name = True

    def __init__(self, entry: AgentHubConfigEntry, description: EntityDescription) -> None:
        super().__init__(entry.runtime_data)
        self.entity_description = description
        self._attr_unique_id = f"{entry.entry_id}_{description.key}"
        self._attr_device_info = device_of(entry)

    @property
    def available(self) -> bool:
        """Whether the hub's state is known."""
        return self.coordinator.data is not None
