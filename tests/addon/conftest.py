"""The hub as the add-on: a stand-in Supervisor, between it and Home Assistant's own discovery and ingress views."""

import asyncio
import shlex
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import pytest
from homeassistant.components.hassio import const, discovery, handler, ingress
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.setup import async_setup_component

from agenthub.app import running
from agenthub.config.environment import read_environment
from rig.supervisor import Supervisor, supervising
from tests.support.command import EXECUTABLE
from tests.support.hub import ADMIN_TOKEN, Hub, eventually
from tests.support.world import World

DOMAIN = "ha_agenthub"


@dataclass
class Addon(Hub):
    supervisor: Supervisor = None
    variables: dict = field(default_factory=dict)
    _stack: AsyncExitStack = field(default_factory=AsyncExitStack)

    async def start(self, *, wait_until_ready=True):
        self.variables = self.supervisor.prepare_start(admin_token=ADMIN_TOKEN)
        self.variables |= {"AGENTHUB_ADDON_DIR": str(self.supervisor.volume), "AGENTHUB_PORT": str(self.port)}
        hub = running(read_environment(self.variables), clock=lambda: time.time() + self.clock_offset_s)
        self.supervisor.addon_url = url = (await self._stack.enter_async_context(hub)).url
        self.port = int(url.rpartition(":")[2])
        if wait_until_ready:
            await eventually(self.is_ready)

    async def inside(self, command):
        """All that run.sh adds is the change of user."""
        program, *arguments = shlex.split(command)
        assert program == "/run.sh"
        process = await asyncio.create_subprocess_exec(EXECUTABLE, *arguments, env=self.variables)
        assert await process.wait() == 0


@pytest.fixture
async def supervisor(hass, tmp_path, socket_enabled):
    async with supervising(tmp_path / "data") as supervisor:
        assert await async_setup_component(hass, "http", {})
        hass.data[const.DATA_HASSIO_HOST] = host = supervisor.url.removeprefix("http://")
        hass.data[const.DATA_COMPONENT] = handler.HassIO(hass.loop, async_get_clientsession(hass), host)
        discovery.async_setup_discovery_view(hass)
        ingress.async_setup_ingress_view(hass)
        yield supervisor


@pytest.fixture
async def addon(supervisor, home):
    """It is not started yet. The Supervisor comes first, because a server that has started takes no new views."""
    supervisor.core_url, supervisor.core_token = home.url, home.token
    addon = Addon(supervisor.volume / "hub", supervisor=supervisor)
    yield addon
    for entry in home.hass.config_entries.async_entries(DOMAIN):
        await home.hass.config_entries.async_unload(entry.entry_id)
    await addon.stop()


def flows(hass):
    return hass.config_entries.flow.async_progress_by_handler(DOMAIN)


async def click(home, addon):
    """Confirm the discovered hub."""
    (offer,) = await eventually(lambda: flows(home.hass))
    done = await home.hass.config_entries.flow.async_configure(offer["flow_id"], {})
    await home.hass.async_block_till_done()
    return World(home, addon, done["result"])
