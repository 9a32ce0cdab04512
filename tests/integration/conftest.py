import pytest

from rig.proxy import proxy_to
from tests.support.hub import eventually
from tests.support.world import World, add_integration


@pytest.fixture
def settings():
    """Override or parametrise this to change the hub's config."""
    return {}


@pytest.fixture
async def proxy(hub, settings):
    if settings:
        await hub.restart(settings)
    async with proxy_to(hub.url) as proxy:
        yield proxy


@pytest.fixture
async def world(home, hub, proxy):
    """The integration reaches the hub through the proxy, and has opened its socket."""
    entry = await add_integration(home.hass, proxy.url)
    await eventually(lambda: proxy.sockets)
    yield World(home, hub, entry)
    await home.hass.config_entries.async_unload(entry.entry_id)


@pytest.fixture
def lamp(home):
    return home.simulated.entities["light.desk"]
