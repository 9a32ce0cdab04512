"""Follows the hub's stream of updates: its state goes to the entities, and its events to the bus."""

import asyncio
import logging
from contextlib import aclosing
from dataclasses import replace

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import ATTR_CONFIG_ENTRY_ID
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.storage import Store
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator

from .client import HubClient
from .const import DOMAIN
from .models import NO_SUCH_ROUTE, HubError, HubState, Update

_LOGGER = logging.getLogger(__name__)

type AgentHubConfigEntry = ConfigEntry[HubCoordinator]

FIRST_RETRY_S = 0.25
LONGEST_RETRY_S = 15


def cursor_store(hass: HomeAssistant, entry: AgentHubConfigEntry) -> Store[dict[str, str]]:
    """Holds the place of the last event, so that a reload or a restart neither loses one nor fires one again."""
    return Store(hass, 1, f"{DOMAIN}.{entry.entry_id}")


class HubCoordinator(DataUpdateCoordinator[HubState | None]):
    """Its data is None while the stream is down. The client's socket logs that, and asks for a new key."""

    config_entry: AgentHubConfigEntry

    def __init__(self, hass: HomeAssistant, entry: AgentHubConfigEntry, client: HubClient) -> None:
        super().__init__(hass, _LOGGER, config_entry=entry, name=entry.title)
        self.client = client
        self.is_connected: bool | None = None
        """None until it has been tried. A hub that is too old for the stream is connected too."""
        self.hub_version: str | None = None
        """None while the hub does not answer."""
        self._store = cursor_store(hass, entry)
        self._cursor = ""

    @callback
    def async_start(self, hass: HomeAssistant) -> None:
        """Call this once Home Assistant has started. Before that, no automation listens for events."""
        self.config_entry.async_create_background_task(hass, self._keep_following(), f"{DOMAIN} updates")

    async def async_set_local_only(self, enabled: bool) -> None:
        """Show the change at once: an automation's next step may read it before the stream tells of it."""
        answer = await self.client.call("PUT", "local-only", {"enabled": enabled})
        if self.data:
            self.async_set_updated_data(replace(self.data, local_only=answer["local_only"]))

    async def _async_update_data(self) -> HubState | None:
        """The hub pushes each change, so `update_entity` finds nothing to fetch."""
        return self.data

    async def _keep_following(self) -> None:
        self._cursor = (await self._store.async_load() or {}).get("cursor", "")
        delay_s = FIRST_RETRY_S
        while True:
            is_too_old, version = False, None
            try:
                self.hub_version = version = await self.client.version()
                async with aclosing(self.client.updates(self._cursor)) as updates:
                    async for update in updates:
                        delay_s = FIRST_RETRY_S
                        await self._take(update)
            except HubError as error:
                _LOGGER.debug("No updates from the hub: %r", error)
                is_too_old = error.code == NO_SUCH_ROUTE and version is not None
            except Exception:
                _LOGGER.exception("The hub's updates could not be read")
                delay_s = LONGEST_RETRY_S
            self.is_connected, self.hub_version = is_too_old, version if is_too_old else None
            self.async_set_updated_data(None)
            await asyncio.sleep(LONGEST_RETRY_S if is_too_old else delay_s)
            delay_s = min(delay_s * 2, LONGEST_RETRY_S)

    async def _take(self, update: Update) -> None:
        """The state comes first, so that an automation which an event starts reads the new one."""
        self.is_connected = True
        if update.state != self.data:
            self.async_set_updated_data(update.state)
        for event in update.events:
            data = {key: value for key, value in event.items() if key != "type"}
            self.hass.bus.async_fire(
                f"{DOMAIN}_{event['type']}", {ATTR_CONFIG_ENTRY_ID: self.config_entry.entry_id, **data}
            )
        if update.events or not self._cursor:
            self._cursor = update.cursor
            await asyncio.shield(self._store.async_save({"cursor": update.cursor}))
