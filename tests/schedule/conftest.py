import pytest

from tests.support.channels import COMPONENTS
from tests.support.schedule import Household


@pytest.fixture
def components():
    return COMPONENTS


@pytest.fixture
async def house(channels, world):
    return await Household.of(world, channels)
