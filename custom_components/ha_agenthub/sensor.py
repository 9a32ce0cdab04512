"""The next alarm, the running timers, and how the hub has done lately."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorEntityDescription, SensorStateClass
from homeassistant.const import PERCENTAGE, EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import AgentHubConfigEntry
from .entity import HubEntity
from .models import Figures

PARALLEL_UPDATES = 0

_NEXT_ALARM = SensorEntityDescription(
    key="next_alarm", translation_key="next_alarm", device_class=SensorDeviceClass.TIMESTAMP
)
_RUNNING_TIMERS = SensorEntityDescription(key="running_timers", translation_key="running_timers")
_LOCAL_SHARE = SensorEntityDescription(
    key="local_share",
    translation_key="local_share",
    native_unit_of_measurement=PERCENTAGE,
    state_class=SensorStateClass.MEASUREMENT,
    suggested_display_precision=0,
    entity_category=EntityCategory.DIAGNOSTIC,
)
_MODEL_SPEND = SensorEntityDescription(
    key="model_spend",
    translation_key="model_spend",
    device_class=SensorDeviceClass.MONETARY,
    native_unit_of_measurement="USD",
    state_class=SensorStateClass.TOTAL,
    suggested_display_precision=2,
    entity_category=EntityCategory.DIAGNOSTIC,
)
_SHOWN = ("id", "name", "due", "area_id", "device_id")


async def async_setup_entry(
    hass: HomeAssistant, entry: AgentHubConfigEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Add the entities."""
    async_add_entities(
        [
            NextAlarm(entry, _NEXT_ALARM),
            RunningTimers(entry, _RUNNING_TIMERS),
            LocalShare(entry, _LOCAL_SHARE),
            ModelSpend(entry, _MODEL_SPEND),
        ]
    )


class NextAlarm(HubEntity, SensorEntity):
    """The soonest alarm in the house."""

    @property
    def _alarm(self) -> Mapping[str, Any] | None:
        return self.coordinator.data.next_alarm if self.coordinator.data else None

    @property
    def native_value(self) -> datetime | None:
        """When it rings."""
        return datetime.fromisoformat(self._alarm["due"]) if self._alarm else None

    @property
    def extra_state_attributes(self) -> dict[str, Any] | None:
        """Which it is, and where it rings."""
        return {key: self._alarm[key] for key in _SHOWN if key != "due"} if self._alarm else None


class RunningTimers(HubEntity, SensorEntity):
    """The timers that count down. Paused ones do not."""

    _unrecorded_attributes = frozenset({"timers"})

    @property
    def native_value(self) -> int | None:
        """How many there are."""
        return self.coordinator.data.running_timers if self.coordinator.data else None

    @property
    def extra_state_attributes(self) -> dict[str, Any]:
        """The soonest of them."""
        timers = self.coordinator.data.timers if self.coordinator.data else ()
        return {"timers": [{key: timer[key] for key in _SHOWN} for timer in timers]}


class _FigureSensor(HubEntity, SensorEntity):
    @property
    def _figures(self) -> Figures | None:
        return self.coordinator.data.figures if self.coordinator.data else None

    @property
    def available(self) -> bool:
        """Whether the hub can read its history."""
        return self._figures is not None


class LocalShare(_FigureSensor):
    """The share of the last 24 hours' turns that were understood with no model."""

    @property
    def native_value(self) -> float | None:
        """Unknown if there were no turns."""
        return self._figures.local_share if self._figures else None

    @property
    def extra_state_attributes(self) -> dict[str, Any] | None:
        """How many turns it is a share of."""
        return {"turns": self._figures.turns} if self._figures else None


class ModelSpend(_FigureSensor):
    """What models have cost since midnight."""

    @property
    def native_value(self) -> float | None:
        """At the providers' list prices."""
        return self._figures.spend_usd if self._figures else None

    @property
    def last_reset(self) -> datetime | None:
        """The home's midnight."""
        return self._figures.day_start if self._figures else None

    @property
    def extra_state_attributes(self) -> dict[str, Any] | None:
        """How many requests are left out, because their model's price is not known."""
        return {"unpriced_calls": self._figures.unpriced_calls} if self._figures else None
