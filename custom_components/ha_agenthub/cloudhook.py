"""The webhook's address: a public one while Home Assistant Cloud can give it, and otherwise Home Assistant's own."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass

from homeassistant.components import cloud, webhook
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.network import NoURLAvailableError
from homeassistant.helpers.singleton import singleton

from .const import DOMAIN
from .coordinator import AgentHubConfigEntry

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True)
class Address:
    url: str
    is_public: bool = False


@callback
def async_keep(hass: HomeAssistant, entry: AgentHubConfigEntry, webhook_id: str) -> None:
    """Get a public address now, and whenever the cloud connects. It stays the same through a disconnection."""

    @callback
    def follow(state: cloud.CloudConnectionState | None = None) -> None:
        entry.async_create_background_task(hass, _public_url(hass, webhook_id), f"{DOMAIN} cloudhook")

    entry.async_on_unload(cloud.async_listen_connection_change(hass, follow))
    follow()


async def async_address(hass: HomeAssistant, webhook_id: str) -> Address:
    """Give the best address that works now."""
    if url := await _public_url(hass, webhook_id):
        return Address(url, is_public=True)
    try:
        return Address(webhook.async_generate_url(hass, webhook_id))
    except NoURLAvailableError:
        return Address(webhook.async_generate_path(webhook_id))


async def async_remove(hass: HomeAssistant, webhook_id: str) -> None:
    """Give up the public address. The cloud raises ValueError if there is none."""
    async with _one_at_a_time(hass):
        with suppress(cloud.CloudNotAvailable, ValueError):
            await cloud.async_delete_cloudhook(hass, webhook_id)


async def _public_url(hass: HomeAssistant, webhook_id: str) -> str | None:
    if not (cloud.async_active_subscription(hass) and cloud.async_is_connected(hass)):
        return None
    try:
        async with _one_at_a_time(hass):
            return await cloud.async_get_or_create_cloudhook(hass, webhook_id)
    except Exception as error:  # noqa: BLE001
        # The component passes on the errors of its own library, which is not ours to import.
        _LOGGER.warning("Home Assistant Cloud gave the webhook no address: %r", error)
        return None


@singleton(f"{DOMAIN}_cloudhooks")
def _one_at_a_time(hass: HomeAssistant) -> asyncio.Lock:
    """Two requests at once would each get an address, and only the later one would work."""
    return asyncio.Lock()
