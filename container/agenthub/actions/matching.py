"""Shows how words match the home's names, by the same search that a turn uses."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import inf

from agenthub.actions.definition import Prepared
from agenthub.actions.lookup import Grade
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Wanted, name_lookup, resolve
from agenthub.config.matching import Signal
from agenthub.core.plan import Selector
from agenthub.core.text import Words, words
from agenthub.home.model import Entity
from agenthub.home.names import similarities

MOST_MATCHES = 20
MOST_SCORED = 500


@dataclass(frozen=True, slots=True)
class Match:
    entity: Entity
    grade: Grade
    signals: Mapping[Signal, float]
    score: float
    """The weighted mean of the signals."""


def preview(text: str, domains: Collection[str] | None, situation: Situation) -> tuple[Prepared, list[Match]]:
    """Give what the words would pick as a name, and all that they match, best first."""
    selector, wanted = Selector(name=text), Wanted(domains=domains)
    said, grades = words(text), dict[str, Grade]()
    for grade, ids in name_lookup(selector, situation).search(said, inf):
        for entity in situation.index.entities(sorted(ids)):
            if (
                len(grades) < MOST_SCORED
                and situation.grant.allows(entity)
                and entity.domain in (domains or [entity.domain])
            ):
                grades.setdefault(entity.id, grade)
    matches = [_match(said, entity, grades[entity.id], situation) for entity in situation.index.entities(grades)]
    matches.sort(key=lambda match: (match.grade, -match.score))
    return resolve(selector, wanted, situation), matches[:MOST_MATCHES]


def _match(said: Words, entity: Entity, grade: Grade, situation: Situation) -> Match:
    names, weights = situation.index.names.names(entity.id), situation.config.matching
    compared = [similarities(said, name) for name in names]
    signals: dict[Signal, float] = {signal: round(max(one[signal] for one in compared), 3) for signal in compared[0]}
    if said in names and said != words(entity.name):
        signals["alias"] = 1
    total = sum(getattr(weights, signal) for signal in signals)
    score = sum(getattr(weights, signal) * value for signal, value in signals.items()) / total if total else 0
    return Match(entity, grade, signals, round(score, 3))
