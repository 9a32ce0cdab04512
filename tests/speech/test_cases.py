"""The benchmark's case files, played as tests: none may act wrongly, and only the listed ones may fall short.

Each sentence is also previewed just before it is said, and the turn must do what the preview told.
"""

import json
from dataclasses import asdict
from itertools import takewhile
from pathlib import Path

import pytest

from agenthub.runs.agents.cache import PLAN
from rig.case_files import load
from rig.client import Reply
from rig.judge import Outcome, judge
from tests.support.manage import Client
from tests.support.voice import sql

CASES = Path(__file__).parents[2] / "rig" / "cases"
FILES = sorted(str(path.relative_to(CASES).with_suffix("")) for path in CASES.glob("*/*.yaml"))
SHORTFALLS = dict(
    line.split(": ") for line in (CASES / "shortfalls.txt").read_text(encoding="utf-8").splitlines() if line[0] != "#"
)
LAST_TURN = """
    SELECT json_extract(spans, '$[0].details.plan'), path, json_extract(reply, '$.outcome'), (
        SELECT json_group_array(json_array(action, json(entity_ids))) FROM calls
        WHERE calls.run = turns.run AND calls.turn = turns.id AND position >= 0
    ) FROM turns JOIN traces ON turn = id ORDER BY id DESC LIMIT 1"""


@pytest.fixture(params=FILES)
def suite(request):
    return load(CASES / f"{request.param}.yaml")


@pytest.fixture
def home_spec(suite):
    home = asdict(suite.home)
    scripts = {
        one.id.removeprefix("script."): {"alias": one.name, "sequence": []}
        for one in suite.home.entities
        if one.id.startswith("script.")
    }
    return home | {"config": home["config"] | ({"script": scripts} if scripts else {})}


def states(world, suite):
    found = (world.hass.states.get(entity.id) for entity in suite.home.entities)
    return {
        state.entity_id: {key: list(value) if isinstance(value, tuple) else value for key, value in values.items()}
        for state in found
        if (values := {**state.attributes, "state": state.state})
    }


async def preview(world, case, text, after):
    body = {
        "text": text,
        "language": case.language,
        "device_id": world.home.simulated.devices.get(case.device),
        "preview_context": {"session_id": after and after.conversation_id},
    }
    return await Client(world.hub).post("routing/preview", body)


def check_preview(world, told):
    ((plan, path, outcome, calls),) = sql(world.hub.data_dir, LAST_TURN)
    assert (PLAN.validate_python(told["plan"]), told["path"]) == (PLAN.validate_json(plan), path), told
    reached = takewhile(lambda one: one["verdict"] != "asks", told["steps"])
    running = [one for one in reached if one["verdict"] == "runs"]
    assert [[one["step"]["action"], [it["entity_id"] for it in one["targets"]]] for one in running] == json.loads(calls)
    assert outcome == "asked" or not told["asks_first"], told


async def play(world, suite, case):
    """Give the case's worst outcome, and what was said and went wrong."""
    for entity_id, device in world.home.simulated.entities.items():
        device.reset(case.setup.get(entity_id, {}))
    answer, outcomes, story = None, [], []
    for turn in case.turns:
        before = states(world, suite)
        told = await preview(world, case, turn.say, answer)
        answer = await world.say(turn.say, room=case.device, after=answer, language=case.language)
        check_preview(world, told)
        verdict = judge(turn, before, states(world, suite), Reply(answer.speech, answer.conversation_id))
        outcomes.append(verdict.outcome)
        story.append((turn.say, answer.speech, verdict.differences))
    return max(outcomes, key=list(Outcome).index), story


async def test_cases(world, suite, subtests):
    for case in suite.cases:
        with subtests.test(case.id):
            outcome, story = await play(world, suite, case)
            assert outcome == SHORTFALLS.get(f"{suite.name} {case.id}", Outcome.PASS), story
