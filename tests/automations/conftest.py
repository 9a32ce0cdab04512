import pytest

from rig.proxy import proxy_to
from rig.scripted_model import scripted_model
from tests.support.automations import CONNECTION, Automations
from tests.support.calendar import COMPONENTS as CALENDARS
from tests.support.channels import COMPONENTS
from tests.support.home import house as the_house
from tests.support.schedule import Household
from tests.support.world import World, add_integration


@pytest.fixture
def components():
    return (*COMPONENTS, *CALENDARS, "automation", "scene")


@pytest.fixture
def home_spec():
    return the_house() | {"config": {}}


@pytest.fixture
async def proxy(hub):
    async with proxy_to(hub.url) as proxy:
        yield proxy


@pytest.fixture
async def world(home, hub, proxy):
    """The integration reaches the hub through the proxy."""
    entry = await add_integration(home.hass, proxy.url)
    yield World(home, hub, entry)
    await home.hass.config_entries.async_unload(entry.entry_id)


@pytest.fixture
async def automations(world):
    automations = Automations(world.hass)
    await automations.until(CONNECTION, "on")
    return automations


@pytest.fixture
async def house(channels, world):
    return await Household.of(world, channels)


@pytest.fixture
async def model(socket_enabled):
    async with scripted_model() as model:
        yield model


@pytest.fixture
def reconfigure(hub, automations):
    """Restart the hub with other settings, and wait until the integration is back."""

    async def reconfigure(settings):
        await hub.stop()
        await automations.until(CONNECTION, "off")
        await hub.restart(settings)
        await automations.until(CONNECTION, "on")

    return reconfigure


@pytest.fixture
def with_model(model):
    """Settings that give the hub the scripted model, under a name that has a price."""
    return {
        "models.default": "openai/gpt-4o",
        "models.providers.openai.api_base": model.url,
        "models.deadline_s": 90,
        "models.cooldown_s": 0,
        "personality.rewrite.timeout_s": 60,
    }


@pytest.fixture
async def ann(hass):
    return await hass.auth.async_create_user("Ann", group_ids=["system-users"])
