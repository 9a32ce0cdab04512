"""Many satellites that speak in the same instant."""

import asyncio
import random
import re
from collections import Counter
from dataclasses import asdict
from itertools import chain

import pytest

from rig.rooms import home_of, rooms
from rig.scripted_model import says
from rig.slow_model import TICKET
from tests.support.hub import eventually

ROOMS = rooms(50)


@pytest.fixture
def home_spec():
    return asdict(home_of(ROOMS))


@pytest.fixture
def settings(model):
    return model.settings | {"home.confirm_timeout_s": 20}


async def test_fifty_satellites_get_their_own_replies_while_the_model_keeps_others_waiting(world, model):
    gate, chance = asyncio.Event(), random.Random(1)
    model.default = lambda body: says(f"The reference is {' '.join(re.findall(TICKET, str(body)))}.", gate=gate)

    async def converse(room, lines):
        answer = None
        for line in lines:
            answer = await world.say(line.say, room=room.id, after=answer)
            assert room.fault_in(line, answer.speech) is None, (line, answer.speech)
            for entity_id, state, _ in line.changes:
                assert world.state(entity_id) == state
        return [entity_id for line in lines for entity_id, _, _ in line.changes]

    waiting = asyncio.gather(*(converse(room, [room.for_a_model(chance)]) for room in ROOMS[:30]))
    await eventually(lambda: len(model.requests) == 30, timeout_s=90)
    changed = await asyncio.gather(*(converse(room, room.conversation(chance)) for room in ROOMS))
    assert not waiting.done()
    gate.set()
    await waiting
    devices = world.home.simulated.entities
    assert {key: one.commands for key, one in devices.items() if one.commands} == Counter(chain(*changed))
