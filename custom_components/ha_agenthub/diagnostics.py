"""Diagnostics. Each value is picked by name, so that nothing which is stored or sent later can leak into them."""

from dataclasses import asdict
from typing import Any

from homeassistant.components import cloud
from homeassistant.components.diagnostics import REDACTED
from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import CONF_API_KEY, CONF_URL, CONF_WEBHOOK_ID
from homeassistant.core import HomeAssistant
from yarl import URL

from . import pipelines
from .const import CONF_TIMEOUT, DEFAULT_TIMEOUT_S
from .coordinator import AgentHubConfigEntry, HubCoordinator


async def async_get_config_entry_diagnostics(hass: HomeAssistant, entry: AgentHubConfigEntry) -> dict[str, Any]:
    """Nothing is asked of the hub, so this works while it is down."""
    url, using = URL(entry.data[CONF_URL]), pipelines.using(hass, pipelines.agent_of(hass, entry.entry_id))
    return {
        "entry": {
            "source": entry.source,
            "state": entry.state.value,
            CONF_URL: f"{url.scheme}://{REDACTED}:{url.port}",
            CONF_API_KEY: REDACTED,
            CONF_TIMEOUT: entry.options.get(CONF_TIMEOUT, DEFAULT_TIMEOUT_S),
            CONF_WEBHOOK_ID: REDACTED if CONF_WEBHOOK_ID in entry.options else None,
        },
        "hub": _hub(entry.runtime_data) if entry.state is ConfigEntryState.LOADED else None,
        "pipelines": [{"language": one.language, "prefer_local_intents": one.prefer_local_intents} for one in using],
        "cloud": {"subscribed": cloud.async_active_subscription(hass), "connected": cloud.async_is_connected(hass)},
    }


def _hub(coordinator: HubCoordinator) -> dict[str, Any]:
    """The names of timers and alarms are left out: they are words that somebody said."""
    told: dict[str, Any] = {"connected": coordinator.is_connected, "version": coordinator.hub_version}
    if state := coordinator.data:
        told |= {
            "local_only": state.local_only,
            "has_alarm": state.next_alarm is not None,
            "running_timers": state.running_timers,
            "figures": state.figures and asdict(state.figures),
        }
    return told
