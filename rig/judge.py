"""Judges one turn from the states before and after it, and from the reply."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from rig.case_files import States, Turn
from rig.client import Reply

# Follow from the state and the position, so cases never list them.
DERIVED = {"is_closed", "is_opening", "is_closing"}
# As an expected value: anything but the value before, such as a scene's time of activation.
CHANGED = "<changed>"


class Outcome(StrEnum):
    """From best to worst; a case takes the outcome of its worst turn."""

    PASS = "pass"
    WRONG_ANSWER = "wrong_answer"
    PARTIAL = "partial"
    DID_NOTHING = "did_nothing"
    ERROR = "error"
    WRONG_ACTION = "wrong_action"


@dataclass(frozen=True)
class Difference:
    entity_id: str
    key: str
    before: Any
    expected: Any
    after: Any


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    differences: list[Difference]


def judge(turn: Turn, before: States, after: States, reply: Reply) -> Verdict:
    wrong = differences(turn, turn.expect, before, after)
    if any(not same(item.before, item.after) for item in wrong):
        return Verdict(Outcome.WRONG_ACTION, wrong)
    if reply.failed:
        return Verdict(Outcome.ERROR, wrong)
    if wrong:
        return Verdict(Outcome.PARTIAL if differences(turn, {}, before, after) else Outcome.DID_NOTHING, wrong)
    if turn.expect and "Sorry" in reply.speech:
        return Verdict(Outcome.WRONG_ANSWER, [])
    if turn.answer and not any(text.lower() in reply.speech.lower() for text in turn.answer):
        return Verdict(Outcome.WRONG_ANSWER, [])
    return Verdict(Outcome.PASS, [])


def differences(turn: Turn, expect: States, before: States, after: States) -> list[Difference]:
    """List where the home differs from `before` with `expect` applied."""
    found = []
    for entity_id, old in before.items():
        wanted, new = old | expect.get(entity_id, {}), after.get(entity_id, {})
        if wanted == new:
            continue
        for key in sorted({*wanted, *new} - DERIVED - set(turn.ignore.get(entity_id, ()))):
            if wanted.get(key) == CHANGED:
                right = not same(old.get(key), new.get(key))
            else:
                right = same(wanted.get(key), new.get(key))
            if not right:
                found.append(Difference(entity_id, key, old.get(key), wanted.get(key), new.get(key)))
    return found


def same(one: Any, other: Any) -> bool:
    return bool(one == other or str(one) == str(other))
