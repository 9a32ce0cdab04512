"""The local parser. It makes a plan only when it has accounted for every word, and one reading wins clearly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from agenthub.actions.definition import NO_MATCH_COST, Ambiguous, Refused, Registry
from agenthub.actions.lookup import Grade
from agenthub.actions.situation import Situation
from agenthub.core.plan import Plan, Recent, Selector
from agenthub.core.results import Outcome
from agenthub.core.text import Token
from agenthub.language.cues import Cue
from agenthub.understanding.clauses import Clause
from agenthub.understanding.joining import sequences
from agenthub.understanding.parts import Sentence
from agenthub.understanding.readings import Reader, Reading

LONGEST_SENTENCE_WORDS = 60
MARGIN = 0.5
CLAUSE_COST = 1.0
_CEILINGS = (Grade.WHOLE - MARGIN, Grade.NEAR - MARGIN, float("inf"))


@dataclass(frozen=True, slots=True)
class NotUnderstood:
    speech: str
    outcome: Outcome = Outcome.NOT_UNDERSTOOD


Parsed: TypeAlias = Plan | NotUnderstood


@dataclass(frozen=True, slots=True)
class _Parse:
    readings: tuple[Reading, ...]
    cost: float
    contested: bool
    """One of its clauses has two meanings that are as good as each other."""

    @property
    def refusal(self) -> Reading | None:
        return next((reading for reading in self.readings if isinstance(reading.prepared, Refused)), None)


def parse(text: str, tokens: list[Token], recent: Recent, registry: Registry, situation: Situation) -> Parsed:
    """Read a sentence, with no effects."""
    replies = situation.language.replies
    if not 0 < len(tokens) <= LONGEST_SENTENCE_WORDS:
        return NotUnderstood(replies.say("not_understood"))
    sentence = Sentence(text, tokens, situation)
    candidates = sequences(sentence, situation.language.vocabulary)
    parses = _best_parses(candidates, Selector(entity_ids=recent.focus) if recent.focus else None, registry, situation)
    if not parses or parses[0].refusal:
        return _explain(parses[0].refusal if parses else None, sentence, situation)
    best, *others = parses
    if best.contested or any(_contests(best, other) for other in others):
        return NotUnderstood(replies.say("unclear"))
    return tuple(reading.step for reading in best.readings)


def _best_parses(
    candidates: Sequence[Sequence[Clause]], referent: Selector | None, registry: Registry, situation: Situation
) -> list[_Parse]:
    """Look at looser matches only while they could still win. Most sentences never need them."""
    parses: list[_Parse] = []
    for ceiling in _CEILINGS if candidates else ():
        reader = Reader(registry, replace(situation, ceiling=ceiling))
        parses = sorted(filter(None, (_read(one, referent, reader) for one in candidates)), key=lambda one: one.cost)
        if not parses or parses[0].cost <= ceiling:
            break
    return parses


def _read(clauses: Sequence[Clause], referent: Selector | None, reader: Reader) -> _Parse | None:
    chosen, contested = [], False
    for clause in clauses:
        if not (readings := reader.readings(clause, referent)):
            return None
        best, *others = readings
        contested |= any(other.cost < best.cost + MARGIN and _differ([best], [other]) for other in others)
        chosen.append(best)
        referent = best.step.target or referent
    return _Parse(tuple(chosen), sum(one.cost for one in chosen) + CLAUSE_COST * (len(chosen) - 1), contested)


def _contests(best: _Parse, other: _Parse) -> bool:
    return other.cost < best.cost + MARGIN and _differ(best.readings, other.readings)


def _differ(best: Sequence[Reading], other: Sequence[Reading]) -> bool:
    if any(isinstance(reading.prepared, Refused) for reading in other):
        return False
    # Which entity is meant is about to be asked anyway, so only the command has to agree.
    if any(isinstance(reading.prepared, Ambiguous) for reading in best):
        return [(one.step.action, one.step.args) for one in best] != [(one.step.action, one.step.args) for one in other]
    if all(reading.step.action == "state.read" for reading in (*best, *other)):
        return False
    return [reading.effect for reading in best] != [reading.effect for reading in other]


def _explain(reading: Reading | None, sentence: Sentence, situation: Situation) -> NotUnderstood:
    replies = situation.language.replies
    if sentence.guards and Cue.NEGATION not in sentence.guards:
        return NotUnderstood(replies.say("not_now"))
    if reading is None or not isinstance(reading.prepared, Refused) or sentence.guards:
        return NotUnderstood(replies.say("not_understood"))
    # "What is the capital of France" fits the shape of a question about a device, and is not one.
    if reading.prepared.cost >= NO_MATCH_COST and reading.step.action == "state.read" and not reading.step.args:
        return NotUnderstood(replies.say("not_understood"))
    return NotUnderstood(reading.prepared.speech, reading.prepared.outcome)
