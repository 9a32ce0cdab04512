"""A real Home Assistant with a simulated home, served on a real socket."""

from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path

import yaml
from aiohttp.test_utils import TestServer
from homeassistant import auth, loader
from homeassistant.auth.const import GROUP_ID_ADMIN
from homeassistant.auth.models import TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.config_entries import ConfigFlow
from homeassistant.core import HomeAssistant
from homeassistant.helpers import frame
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    MockModule,
    MockPlatform,
    async_test_home_assistant,
    mock_config_flow,
    mock_integration,
    mock_platform,
)

from rig.simulated_home import SimulatedHome, build_home
from rig.simulated_home.base import DOMAIN
from rig.simulated_home.entities import CLASSES, async_setup_entry


@cache
def house():
    return yaml.load(Path(__file__).with_name("house.yaml").read_text(encoding="utf-8"), yaml.CSafeLoader)


@dataclass
class ServedHome:
    hass: HomeAssistant
    url: str
    token: str
    simulated: SimulatedHome


@asynccontextmanager
async def serve_home(hass, home, *, port=0, components=()):
    """Components must be named here: a server that has started takes no new routes."""
    for domain in (
        "homeassistant",
        "auth",
        "config",
        "websocket_api",
        "webhook",
        "conversation",
        "ai_task",
        *components,
    ):
        assert await async_setup_component(hass, domain, {})
    for domain in home.get("config", ()):
        assert await async_setup_component(hass, domain, home["config"])
        for entity_id in hass.states.async_entity_ids(domain):
            async_expose_entity(hass, "conversation", entity_id, True)
    simulated = await _simulate(hass, home)
    hub_user = await hass.auth.async_create_user("Hub", group_ids=[GROUP_ID_ADMIN])
    async with TestServer(hass.http.app, host="127.0.0.1", port=port or None) as server:
        yield ServedHome(hass, f"http://127.0.0.1:{server.port}", await token_for(hass, hub_user), simulated)


@asynccontextmanager
async def booted(config_dir, home, port=0, components=()):
    """Users and tokens are read from storage, as after a restart."""
    async with async_test_home_assistant(config_dir=config_dir) as hass:
        frame.async_setup(hass)
        del hass.data[loader.DATA_CUSTOM_COMPONENTS]
        hass.auth = await auth.auth_manager_from_config(hass, [], [])
        async with serve_home(hass, home, port=port, components=components) as served:
            try:
                yield served
            finally:
                await hass.async_stop(force=True)


async def token_for(hass, user):
    refresh_token = await hass.auth.async_create_refresh_token(
        user,
        client_name="tests",
        token_type=TOKEN_TYPE_LONG_LIVED_ACCESS_TOKEN,
        access_token_expiration=timedelta(days=1),
    )
    return hass.auth.async_create_access_token(refresh_token)


async def _simulate(hass, home):
    async def set_up(hass, entry):
        await build_home(hass, entry, home)
        return True

    async def unload(hass, entry):
        return await hass.config_entries.async_unload_platforms(
            entry, {one["id"].partition(".")[0] for one in home["entities"]}
        )

    mock_integration(hass, MockModule(DOMAIN, async_setup_entry=set_up, async_unload_entry=unload))
    for domain in (*CLASSES, "config_flow"):
        mock_platform(hass, f"{DOMAIN}.{domain}", MockPlatform(async_setup_entry=async_setup_entry))
    entry = MockConfigEntry(domain=DOMAIN)
    entry.add_to_hass(hass)
    with mock_config_flow(DOMAIN, ConfigFlow):
        assert await hass.config_entries.async_setup(entry.entry_id)
    return entry.runtime_data
