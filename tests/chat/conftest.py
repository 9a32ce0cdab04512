import pytest

from tests.support.chat import ChatClient
from tests.support.hub import Hub


@pytest.fixture
def settings():
    """Override this to change the config of the hub."""
    return {}


@pytest.fixture
async def hub(home, model, settings, tmp_path):
    """A hub whose default model is the scripted one."""
    hub = Hub(tmp_path / "hub", home.url, home.token)
    await hub.restart(model.settings | settings)
    yield hub
    await hub.stop()


@pytest.fixture
def chat(hub):
    """Ada, with the conversation key."""
    return ChatClient(hub)


@pytest.fixture
def devices(home):
    """The simulated devices, each of which counts its `commands`."""
    return home.simulated.entities
