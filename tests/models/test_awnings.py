"""A model's call must move an awning the way that was said, and an awning opens by coming down."""

import pytest

from rig.scripted_model import call, calls
from tests.support.home import house


@pytest.fixture
def settings():
    return {"local_parser": False, "cache.action.enabled": False}


@pytest.fixture
def home_spec():
    values = {"state": "open", "current_position": 50, "device_class": "awning"}
    features = {"features": ["open", "close", "set_position"]}
    return house() | {"entities": [{"id": "cover.awning", "name": "Awning", "values": values | features}]}


async def test_only_the_right_way_runs(thinking, model, subtests):
    for text, field, right, wrong, end in (
        ("lower the awning", "direction", "open", "close", 100),
        ("lower the awning", "direction", "down", "up", 100),
        ("open the awning", "direction", "down", "up", 100),
        ("retract the awning", "direction", "close", "open", 0),
        ("lower the awning a bit", "position_step", 10, -10, 60),
        ("raise the awning a bit", "position_step", -10, 10, 40),
    ):
        for value, position in ((wrong, 50), (right, end)):
            with subtests.test(text, value=value):
                thinking.reset()
                model.default = calls(call("cover_move", devices=["cover.awning"], **{field: value}))
                answer = await thinking.say(text)
                assert thinking.state("cover.awning", "current_position") == position, answer.speech
