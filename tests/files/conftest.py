import pytest

from tests.support.chat import ChatClient
from tests.support.files import Storage


@pytest.fixture
def chat(hub):
    return ChatClient(hub)


@pytest.fixture
def storage(hub):
    return Storage(hub)
