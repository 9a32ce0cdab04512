"""The benchmark's case files, played as tests: none may act wrongly, and only the listed ones may fall short."""

from dataclasses import asdict
from pathlib import Path

import pytest

from rig.case_files import load
from rig.client import Reply
from rig.judge import Outcome, judge

CASES = Path(__file__).parents[2] / "rig" / "cases"
FILES = sorted(str(path.relative_to(CASES).with_suffix("")) for path in CASES.glob("*/*.yaml"))
SHORTFALLS = dict(
    line.split(": ") for line in (CASES / "shortfalls.txt").read_text(encoding="utf-8").splitlines() if line[0] != "#"
)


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


async def play(world, suite, case):
    """Give the case's worst outcome, and what was said and went wrong."""
    for entity_id, device in world.home.simulated.entities.items():
        device.reset(case.setup.get(entity_id, {}))
    answer, outcomes, story = None, [], []
    for turn in case.turns:
        before = states(world, suite)
        answer = await world.say(turn.say, room=case.device, after=answer, language=case.language)
        verdict = judge(turn, before, states(world, suite), Reply(answer.speech, answer.conversation_id))
        outcomes.append(verdict.outcome)
        story.append((turn.say, answer.speech, verdict.differences))
    return max(outcomes, key=list(Outcome).index), story


async def test_cases(world, suite, subtests):
    for case in suite.cases:
        with subtests.test(case.id):
            outcome, story = await play(world, suite, case)
            assert outcome == SHORTFALLS.get(f"{suite.name} {case.id}", Outcome.PASS), story
