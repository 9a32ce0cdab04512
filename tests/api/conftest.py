import pytest

from tests.support.voice import voice_of


@pytest.fixture
async def voice(hub):
    async with voice_of(hub) as voice:
        yield voice


@pytest.fixture
def lamp(home):
    return home.simulated.entities["light.desk"]
