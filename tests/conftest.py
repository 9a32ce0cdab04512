import asyncio
import gc
import threading
from functools import lru_cache

import pytest

# Imported first, or the test plugin's own `custom_components` package would hide ours.
import custom_components.ha_agenthub  # noqa: F401
from agenthub.language import templates
from rig.scripted_model import scripted_model
from tests.support.admin import Admin
from tests.support.browser import browser_of
from tests.support.channels import channels_in
from tests.support.home import house, serve_home
from tests.support.hub import Hub
from tests.support.world import World, add_integration


def pytest_configure():
    # Most of a test's objects live until it ends. Searching them for cycles sooner finds nothing.
    gc.set_threshold(100_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A worker cannot send a captured log that holds half a surrogate pair, and would end the whole run."""
    report = yield
    report.sections = [(title, text.encode(errors="backslashreplace").decode()) for title, text in report.sections]
    return report


@pytest.fixture(autouse=True)
async def enable_event_loop_debug():
    """Keep asyncio's checks, such as for calls from the wrong thread, but let no future record where it was made."""
    loop = asyncio.get_running_loop()
    loop.set_debug(True)
    # The loop's checks read its own flag. Futures and handles ask here, and their stacks take a third of a test's time.
    loop.get_debug = lambda: False


@pytest.fixture(autouse=True)
def children_reaped(verify_cleanup):
    """The thread that reports a child's end outlives it by a moment, and would count as a leak."""
    yield
    for thread in threading.enumerate():
        if thread.name.startswith("asyncio-waitpid"):
            thread.join(5)


@pytest.fixture(autouse=True, scope="session")
def shared_templates():
    """A language's templates take up to a second to build and never change, so one test's serve the next."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(templates, "Templates", lru_cache(maxsize=12)(templates.Templates))
        yield


@pytest.fixture
def hass_config_dir(tmp_path_factory):
    """Home Assistant writes there, so tests that run side by side cannot share one."""
    return str(tmp_path_factory.mktemp("config"))


@pytest.fixture
def home_spec():
    """Override this to run in another home."""
    return house()


@pytest.fixture
def components():
    """Override this to set up more of Home Assistant's components."""
    return ()


@pytest.fixture
async def home(hass, home_spec, components, socket_enabled, enable_custom_integrations):
    async with serve_home(hass, home_spec, components=components) as served:
        yield served


@pytest.fixture
async def channels(home):
    async with channels_in(home) as added:
        yield added


@pytest.fixture
async def hub(home, tmp_path):
    """A hub that has mirrored the home. The integration is not set up."""
    hub = Hub(tmp_path / "hub", home.url, home.token)
    await hub.start()
    yield hub
    await hub.stop()


@pytest.fixture
async def model(socket_enabled):
    async with scripted_model() as model:
        yield model


@pytest.fixture
def admin(hub):
    return Admin(hub)


@pytest.fixture
async def browser(hub):
    async with browser_of(hub) as browser:
        yield browser


@pytest.fixture
async def world(home, hub):
    entry = await add_integration(home.hass, hub.url)
    yield World(home, hub, entry)
    await home.hass.config_entries.async_unload(entry.entry_id)


@pytest.fixture
def expected_lingering_timers():
    """A socket that closes as data arrives can leave aiohttp's heartbeat behind. Lingering tasks still fail a test."""
    return True
