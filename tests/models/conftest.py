import pytest

from tests.support.hub import Hub


@pytest.fixture
def settings():
    """Override this to change the config of a hub that has the model."""
    return {}


@pytest.fixture
async def hub(home, model, settings, tmp_path):
    """A hub whose default model is the scripted one. It says no fillers unless the settings ask for them."""
    hub = Hub(tmp_path / "hub", home.url, home.token)
    await hub.restart(model.settings | settings)
    yield hub
    await hub.stop()


@pytest.fixture
def thinking(world):
    """The world, with the scripted model behind its hub."""
    return world
