"""Picks the few entities that a sentence is likely to be about, in a time that does not grow with the home."""

from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from itertools import islice

from agenthub.actions.kinds import lineage
from agenthub.actions.places import here
from agenthub.home.model import Entity
from agenthub.language.cues import Cue, meaning
from agenthub.understanding.routing.clues import Clues

MOST_CANDIDATES = 20
MOST_BYSTANDERS = 10
"""Up to this many are shown even if nothing but their room suggests them."""
MOST_WEIGHED = 150
NAMED, KIND, MEANT, FOCUS, IMPLIED, ELSEWHERE, BYSTANDER = 10, 6, 5, 4, 3, 2, 1
COMFORTS = ("light", "climate", "cover", "media_player", "fan", "scene")
_IMPLIED_KINDS = [
    (meaning(cues), kinds.split())
    for cues, kinds in (
        ("brightness color warmth", "light"),
        ("volume mute unmute track next previous resume", "player"),
        ("pause stop start", "player vacuum mower"),
        ("temperature setpoint", "thermostat"),
        ("humidity", "humidifier dehumidifier"),
        ("speed oscillate", "fan"),
        ("position tilt open close", "cover"),
        ("lock unlock unlatch", "lock"),
        ("arm disarm", "alarm"),
        ("clean dock", "vacuum"),
        ("mow", "mower"),
        ("weather rain snow sun wind outside", "weather"),
        ("calendar", "calendar"),
        ("who", "person"),
        ("battery", "battery"),
        ("everything", "everything"),
    )
]
_SENSED = meaning("temperature humidity")


@dataclass(frozen=True, slots=True)
class Candidate:
    entity: Entity
    score: float


def candidates(clues: Clues, focus: Sequence[str] = (), meant: Sequence[str] = ()) -> list[Candidate]:
    """`focus` is what the last turn was about, and `meant` what is close to the sentence in meaning."""
    situation, scores = clues.situation, dict[str, float]()
    for score, ids in _sources(clues, focus, meant):
        for key in ids:
            scores[key] = max(score, scores.get(key, 0))
    found = [
        Candidate(entity, scores[entity.id] + clues.is_placed(entity) + _is_here(entity, clues) / 2)
        for entity in situation.index.entities(scores)
        if situation.grant.allows(entity)
    ]
    found.sort(key=lambda one: (-one.score, one.entity.domain not in COMFORTS, one.entity.id))
    return [
        one
        for at, one in enumerate(found[:MOST_CANDIDATES])
        if at < MOST_BYSTANDERS or scores[one.entity.id] > BYSTANDER
    ]


def _is_here(entity: Entity, clues: Clues) -> bool:
    return entity.area_id is not None and entity.area_id == clues.situation.area_id


def _sources(clues: Clues, focus: Sequence[str], meant: Sequence[str]) -> Iterator[tuple[float, Iterable[str]]]:
    for key, naming in clues.namings.items():
        yield (NAMED + naming.whole if key in clues.named else ELSEWHERE), [key]
    yield MEANT, meant
    yield FOCUS, focus[:MOST_BYSTANDERS]
    room = here(clues.situation)
    nearby = [where.entity_ids for where in clues.places.values()]
    nearby += [room.entity_ids] if room and (not nearby or Cue.HERE in clues.cues) else []
    everywhere = not clues.places and not clues.cues.isdisjoint({Cue.ALL, Cue.EVERYWHERE, Cue.ASK})
    spent = {at for one in clues.named.values() if one.whole for at in one.positions}
    wanted = [
        (IMPLIED if spent >= set(span) else KIND, word.kind) for span, said in clues.kinds.items() for word in said
    ]
    wanted += [(IMPLIED, kind) for cues, kinds in _IMPLIED_KINDS if cues & clues.cues for kind in kinds]
    wanted += [(IMPLIED, "light") for one in clues.stretches for part in one.parts if part.value and part.value.is_tint]
    for score, kind in dict.fromkeys(wanted):
        near = [key for within in nearby for key in _of_kind(kind, within, clues)]
        yield score, near
        if not near or everywhere or not clues.places:
            yield (score if not near or everywhere else min(ELSEWHERE, score - ELSEWHERE)), _of_kind(kind, None, clues)
    for aspect in _SENSED & clues.cues:
        sensors = clues.situation.index.in_class("sensor", aspect.value)
        yield IMPLIED, _some(set().union(*(sensors & within for within in nearby)) if nearby else sensors)
    for within in nearby:
        yield BYSTANDER, _some(within)


def _of_kind(kind: str, within: AbstractSet[str] | None, clues: Clues) -> list[str]:
    kinds, index = clues.situation.kinds, clues.situation.index
    for name in lineage(kind):
        if found := [one.id for one in index.entities(_some(kinds.members(name, within))) if kinds.includes(name, one)]:
            return found
    return []


def _some(ids: AbstractSet[str]) -> list[str]:
    """Of very many, a few show what there is. The model reaches all of them by their place and kind."""
    return list(islice(ids, MOST_WEIGHED if len(ids) <= MOST_WEIGHED else MOST_BYSTANDERS))
