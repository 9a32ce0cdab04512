import aiohttp
import pytest

from tests.support.hub import ADMIN_TOKEN, Hub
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


@pytest.fixture
async def admin(hub):
    """Send a request to the admin API, and get its JSON."""

    async def request(path, method="GET"):
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}"}
        async with aiohttp.request(method, f"{hub.url}/api/admin/{path}", headers=headers) as response:
            response.raise_for_status()
            return await response.json()

    return request
