import pytest

from tests.support.hub import Hub
from tests.support.manage import Client
from tests.support.voice import voice_of


@pytest.fixture
def settings():
    return {}


@pytest.fixture
async def hub(home, model, settings, tmp_path):
    """The default model, `scripted`, counts as a cloud's. What `hosted_vllm` serves is in the house."""
    hub = Hub(tmp_path / "hub", home.url, home.token)
    own = {
        "models.in_the_cloud": ["openai/scripted", "openai/vectors"],
        "models.providers.hosted_vllm.api_base": model.url,
    }
    await hub.restart(model.settings | own | settings)
    yield hub
    await hub.stop()


@pytest.fixture
def api(hub):
    return Client(hub)


@pytest.fixture
async def voice(hub):
    async with voice_of(hub) as voice:
        yield voice
