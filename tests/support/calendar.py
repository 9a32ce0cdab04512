"""Home Assistant's own Local Calendar. Name `COMPONENTS` in the `components` fixture: they add routes."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from homeassistant.components.calendar.const import DATA_COMPONENT
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import MockConfigEntry

COMPONENTS = ("calendar", "file_upload")


@dataclass
class LocalCalendar:
    hass: HomeAssistant
    entity_id: str

    @property
    def entity(self):
        return self.hass.data[DATA_COMPONENT].get_entity(self.entity_id)

    async def add(self, summary, start, end=None, **details):
        """A date makes an all-day event. `details` are `rrule`, `description` and `location`."""
        end = end or start + (timedelta(hours=1) if isinstance(start, datetime) else timedelta(days=1))
        await self.entity.async_create_event(summary=summary, dtstart=start, dtend=end, **details)

    async def events(self, start, days=60):
        return await self.entity.async_get_events(
            self.hass, dt_util.as_local(start), dt_util.as_local(start + timedelta(days=days))
        )

    async def clear(self, start, days=800):
        for uid in {event.uid for event in await self.events(start, days)}:
            await self.entity.async_delete_event(uid)


async def local_calendar(hass, name="Family", *, exposed=True):
    """Set up an empty calendar."""
    await hass.async_add_executor_job(lambda: Path(hass.config.path(".storage")).mkdir(exist_ok=True))
    entry = MockConfigEntry(domain="local_calendar", title=name, data={"calendar_name": name})
    entry.add_to_hass(hass)
    assert await hass.config_entries.async_setup(entry.entry_id)
    entity_id = er.async_get(hass).async_get_entity_id("calendar", "local_calendar", entry.entry_id)
    async_expose_entity(hass, "conversation", entity_id, exposed)
    return LocalCalendar(hass, entity_id)
