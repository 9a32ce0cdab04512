import pytest

from tests.support.scripts import Evaluator


@pytest.fixture
def api(hub):
    return Evaluator(hub)
