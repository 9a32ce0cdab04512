import pytest

from tests.support.hub import Hub
from tests.support.model import scripted_model


@pytest.fixture
async def model(socket_enabled):
    async with scripted_model() as model:
        yield model


@pytest.fixture
def settings():
    """Override this to change the config of a hub that has the model."""
    return {}


@pytest.fixture
async def hub(home, model, settings, tmp_path):
    """A hub whose default model is the scripted one. It says no fillers unless the settings ask for them."""
    hub = Hub(tmp_path / "hub", home.url, home.token)
    await hub.restart(
        {
            "models.default": "openai/scripted",
            "models.providers.openai.api_base": model.url,
            "models.deadline_s": 90,
            "personality.filler.threshold_ms": 90_000,
        }
        | settings
    )
    yield hub
    await hub.stop()


@pytest.fixture
def thinking(world):
    """The world, with the scripted model behind its hub."""
    return world
