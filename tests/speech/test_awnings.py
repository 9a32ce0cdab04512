"""An awning opens by coming down, and a blind by going up. The sentences are model-written and model-labelled."""

import pytest

from tests.support.home import house

FEATURES = ["open", "close", "stop", "set_position"]
HALF_OPEN = {"state": "open", "current_position": 50, "features": FEATURES}

# language, sentence, and where it leaves an awning and a blind that were half open.
MOVES = [
    ("en", "open {}", 100, 100),
    ("en", "lower {}", 100, 0),
    ("en", "roll {} out", 100, 0),
    ("en", "roll out {}", 100, 0),
    ("en", "wind {} in", 0, 100),
    ("en", "retract {} completely", 0, 100),
    ("en", "open {} a bit", 60, 60),
    ("en", "lower {} a bit", 60, 40),
    ("en", "raise {} by 20 percent", 30, 70),
    ("en", "extend {} a little|a bit more", 70, 30),
    ("en", "lower {} a quarter", 25, 75),
    ("en", "lower {} to 30 percent", 30, 30),
    ("de", "fahr {} ein", 0, 100),
    ("de", "fahr {} aus", 100, 0),
    ("de", "{} ausfahren", 100, 0),
    ("de", "fahr {} ein bisschen raus", 60, 40),
    ("de", "fahr {} ein bisschen hoch", 40, 60),
    ("de", "fahr {} auf 30 Prozent aus", 30, 30),
    ("nl", "rol {} uit", 100, 0),
    ("nl", "{} inrollen", 0, 100),
    ("es", "despliega {}", 100, 0),
    ("es", "recoge el {}", 0, 100),
    ("fr", "déroule {}", 100, 0),
    ("fr", "replie {}", 0, 100),
]


@pytest.fixture
def home_spec():
    covers = (
        ("cover.awning", "Somfy", "awning"),
        ("cover.blind", "Velux", "blind"),
        ("cover.garage", "Novo", "garage"),
    )
    return house() | {
        "entities": [
            {"id": key, "name": name, "values": HALF_OPEN | {"device_class": kind}} for key, name, kind in covers
        ]
    }


async def test_each_moves_the_way_that_was_said(world, subtests):
    for language, said, *ends in MOVES:
        for entity_id, name, end in zip(("cover.awning", "cover.blind"), ("Somfy", "Velux"), ends, strict=True):
            with subtests.test(said.format(name)):
                world.reset()
                answer = None
                for sentence in said.format(name).split("|"):
                    answer = await world.say(sentence, after=answer, language=language)
                assert world.state(entity_id, "current_position") == end, answer.speech


async def test_these_words_open_no_garage_unasked(world):
    for sentence in ("retract Novo", "roll Novo in", "retract Novo a bit"):
        assert (await world.say(sentence)).commanded == {}, sentence
