import pytest

from tests.support.hub import Hub
from tests.support.manage import Client


@pytest.fixture
def api(hub):
    return Client(hub)


@pytest.fixture
async def lone(tmp_path, socket_enabled):
    """A client of a hub that has no Home Assistant."""
    hub = Hub(tmp_path / "hub")
    await hub.start(wait_until_ready=False)
    yield Client(hub)
    await hub.stop()
