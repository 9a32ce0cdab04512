"""Relays Assist's turns to an HA-AgentHub hub, and offers the hub to automations."""

from homeassistant.const import CONF_API_KEY, CONF_URL, CONF_WEBHOOK_ID, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.start import async_at_started
from homeassistant.helpers.typing import ConfigType

from . import bridge, cloudhook, notices, services, timers, webhook
from .client import HubClient
from .const import CONF_TIMEOUT, DEFAULT_TIMEOUT_S, DOMAIN
from .coordinator import AgentHubConfigEntry, HubCoordinator, cursor_store

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = (Platform.AI_TASK, Platform.BINARY_SENSOR, Platform.CONVERSATION, Platform.SENSOR, Platform.SWITCH)


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Register the services, and the commands that the hub calls."""
    await bridge.async_setup(hass)
    timers.async_setup(hass)
    services.async_setup(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: AgentHubConfigEntry) -> bool:
    """Set up even while the hub is down or refuses the key: only a loaded entity can say so to a speaker."""
    client = HubClient(
        async_get_clientsession(hass),
        entry.data[CONF_URL],
        entry.data[CONF_API_KEY],
        timeout_s=float(entry.options.get(CONF_TIMEOUT, DEFAULT_TIMEOUT_S)),
        on_wrong_key=lambda: entry.async_start_reauth(hass),
        spawn=lambda work: entry.async_create_background_task(hass, work, f"{DOMAIN} socket"),
    )
    entry.runtime_data = HubCoordinator(hass, entry, client)
    client.start()
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    entry.async_on_unload(async_at_started(hass, entry.runtime_data.async_start))
    entry.async_on_unload(async_at_started(hass, notices.Notices(hass, entry).async_start))
    if webhook_id := entry.options.get(CONF_WEBHOOK_ID):
        webhook.async_setup(hass, entry, webhook_id)
    return True


async def async_unload_entry(hass: HomeAssistant, entry: AgentHubConfigEntry) -> bool:
    """Close the sockets. Notices outlast a reload, or one that the user has ignored would come back."""
    if entry.disabled_by:
        notices.async_clear(hass, entry)
    if unloaded := await hass.config_entries.async_unload_platforms(entry, PLATFORMS):
        await entry.runtime_data.client.close()
    return unloaded


async def async_remove_entry(hass: HomeAssistant, entry: AgentHubConfigEntry) -> None:
    """Leave nothing behind: no notice, no public address, and no record of which events were fired."""
    notices.async_clear(hass, entry)
    if webhook_id := entry.options.get(CONF_WEBHOOK_ID):
        await cloudhook.async_remove(hass, webhook_id)
    await cursor_store(hass, entry).async_remove()
