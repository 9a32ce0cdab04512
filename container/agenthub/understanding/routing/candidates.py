"""Picks the few entities that a sentence is likely to be about, in a time that does not grow with the home."""

from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from agenthub.actions.kinds import KINDS, lineage
from agenthub.actions.places import here
from agenthub.config.matching import Trust
from agenthub.home.model import Entity
from agenthub.language.cues import Cue, meaning
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import VERBS, Mood
from agenthub.understanding.routing.topics import Topic, topics

MOST_CANDIDATES = 20
MOST_BYSTANDERS = 10
"""Up to this many are shown even if nothing but their room suggests them."""
MOST_WEIGHED = 150
FEW = 3
MOST_JOINED_WORDS = 4
SHORTEST_MISHEARD = 5
NAMED, KIND, MEANT, FOCUS, IMPLIED, ELSEWHERE, BYSTANDER = 10, 6, 5, 4, 3, 2, 1
COMFORTS = ("light", "climate", "cover", "media_player", "fan", "scene")
OF_THE_HOME = BYSTANDER + 0.75
"""The home's weather, or its only thermostat, ranks just above what stands in the room."""
_AT_HAND = (*COMFORTS, "switch", "humidifier", "vacuum")
_READ_ONLY = ("sensor", "binary_sensor")
_SENSED = meaning("temperature humidity")

_Sources: TypeAlias = Iterator[tuple[float, Iterable[str]]]


@dataclass(frozen=True, slots=True)
class Candidate:
    entity: Entity
    score: float

    @property
    def stands_by(self) -> bool:
        """Nothing in the sentence suggests it."""
        return BYSTANDER <= self.score <= OF_THE_HOME


def candidates(
    clues: Clues, focus: Sequence[str] = (), meant: Sequence[str] = (), about: Sequence[Topic] | None = None
) -> list[Candidate]:
    """`focus` is what the last turn was about, and `meant` what is close to the sentence in meaning."""
    situation, scores = clues.situation, dict[str, float]()
    for score, ids in _Search(clues, topics(clues) if about is None else about, focus, meant).sources():
        for key in ids:
            scores[key] = max(score, scores.get(key, 0))
    found = [
        Candidate(entity, scores[entity.id] + clues.is_placed(entity) + _is_here(entity, clues) / 2)
        for entity in situation.index.entities(scores)
        if situation.grant.allows(entity)
    ]
    found.sort(key=lambda one: (-one.score, (*COMFORTS, one.entity.domain).index(one.entity.domain), one.entity.id))
    return [
        one
        for at, one in enumerate(found[:MOST_CANDIDATES])
        if at < MOST_BYSTANDERS or scores[one.entity.id] > OF_THE_HOME
    ]


def _is_here(entity: Entity, clues: Clues) -> bool:
    return entity.area_id is not None and entity.area_id == clues.situation.area_id


@dataclass(frozen=True)
class _Search:
    clues: Clues
    topics: Sequence[Topic]
    focus: Sequence[str]
    meant: Sequence[str]

    def sources(self) -> _Sources:
        """Give sets of entity ids, each with how strongly the sentence suggests it."""
        yield from self._by_name()
        yield from self._by_focus()
        if not any(one.names_wholly and one.stretch.outright for one in self.topics) or len(self.topics) > 1:
            trust = self.clues.situation.config.matching.trust("embedding")
            yield MEANT if trust is Trust.ACT else ELSEWHERE, () if trust is Trust.OFF else self.meant
        for topic in self.topics:
            for kind in dict.fromkeys((*topic.kinds, *topic.implied)):
                yield from self._by_kind(kind, KIND if kind in topic.kinds else IMPLIED)
            if not topic.names_wholly and topic.stretch.cues & VERBS:
                yield IMPLIED, self._misheard(topic)
            if not topic.says_its_target and (topic.strange or not self._pointed):
                yield from self._bystanders(topic)
        for span in self.clues.kinds:
            # A blind may be called just "Blind".
            bearers = self.clues.situation.index.names.exactly(self.clues.sentence.words[span.start : span.stop])
            yield KIND, bearers if len(bearers) <= FEW and not self.clues.spent.issuperset(span) else ()
        for aspect in _SENSED & self.clues.cues if self._reads else ():
            sensors = self.clues.situation.index.in_class("sensor", aspect.value)
            yield IMPLIED, [key for within in self._nearby for key in _some(sensors & within)] or _some(sensors)

    @cached_property
    def _pointed(self) -> bool:
        return any(topic.points for topic in self.topics)

    @cached_property
    def _reads(self) -> bool:
        """Anything but a plain command may turn on what a sensor reads."""
        stretches = self.clues.stretches
        commands = any(one.outright or one.cues & VERBS for one in stretches)
        return not commands or Cue.IF in self.clues.cues or any(one.mood is Mood.ASKS for one in stretches)

    @cached_property
    def _nearby(self) -> list[AbstractSet[str]]:
        room, named = here(self.clues.situation), [where.entity_ids for where in self.clues.places.values()]
        return [*named, room.entity_ids] if room and (not named or Cue.HERE in self.clues.cues) else named

    @cached_property
    def _everywhere(self) -> bool:
        """A place after "except" does not limit what came before."""
        clues = self.clues
        ends = [part.start for one in clues.stretches for part in one.parts if Cue.EXCEPT in part.cues]
        ends += [one.span.start for one in clues.stretches[1:] if one.mood is not Mood.WISHES]
        asks = any(one.mood is Mood.ASKS for one in clues.stretches)
        placed = Cue.HERE in clues.cues or any(span.start < min(ends, default=span.stop) for span in clues.places)
        return Cue.EVERYWHERE in clues.cues or (not placed and (asks or bool(clues.cues & {Cue.ALL, Cue.EXCEPT})))

    def _by_name(self) -> _Sources:
        clues = self.clues
        wholes = {at for one in clues.named.values() if one.whole for at in one.positions}
        for key, naming in clues.namings.items():
            best = key in clues.named and (naming.whole or not naming.positions <= wholes)
            if best or (self._reads and key in clues.named):
                yield NAMED + naming.whole, [key]
            elif self._reads or naming.entity.domain not in _READ_ONLY:
                yield BYSTANDER, [key]

    def _by_focus(self) -> _Sources:
        """In "the other one" and "and the kitchen too", the kind is that of the last turn."""
        clues, index = self.clues, self.clues.situation.index
        focus = index.entities(self.focus[:MOST_BYSTANDERS])
        own = any(topic.names_wholly or topic.kinds for topic in self.topics)
        yield BYSTANDER if own and not clues.leans_on_context else FOCUS, [one.id for one in focus]
        for entity in () if own else focus:
            alike, room = index.in_domain(entity.domain), index.area(entity.area_id)
            yield FOCUS, [key for where in clues.places.values() for key in _some(alike & where.entity_ids)]
            if clues.cues & {Cue.OTHER, Cue.CORRECTION} and not clues.places:
                beside = alike & index.in_place(room) if room else alike
                yield IMPLIED, _some(beside if len(beside) > 1 else alike)

    def _by_kind(self, kind: str, score: float) -> _Sources:
        near = [key for within in self._nearby for key in self._of_kind(kind, within)]
        yield score, near
        if not near or self._everywhere:
            yield score, self._of_kind(kind, None)
        if not near and score == KIND:
            # People call a shade a curtain, and a lamp may hang on a plug.
            domains = [self.clues.situation.index.in_domain(domain) for domain in KINDS[kind].domains]
            yield ELSEWHERE, [key for within in self._nearby for ids in domains for key in _some(ids & within)]

    def _of_kind(self, kind: str, within: AbstractSet[str] | None) -> list[str]:
        kinds, index = self.clues.situation.kinds, self.clues.situation.index
        for name in lineage(kind):
            ids = _some(kinds.members(name, self._sample(name) if within is None else within))
            if found := [one.id for one in index.entities(ids) if kinds.includes(name, one)]:
                return found
        return []

    def _sample(self, kind: str) -> set[str]:
        """Stand in for the whole home: all that may be of a kind, or some where there are very many."""
        index, spec = self.clues.situation.index, KINDS[kind]
        heads = map(self.clues.situation.language.vocabulary.head_words, (kind, *spec.also_called))
        sets = [index.in_domain(domain) for domain in spec.domains]
        sets += [index.in_class(domain, one) for domain, classes in spec.classes.items() for one in classes]
        sets += [index.names.using([word]) for words in heads for word in words]
        return {key for ids in sets for key in _some(ids)}

    def _misheard(self, topic: Topic) -> Iterator[str]:
        """A recogniser cuts a name that it does not know into words that it does."""
        names, said, span = self.clues.situation.index.names, self.clues.sentence.words, topic.stretch.span
        runs = {
            "".join(said[start:end])
            for at in topic.strange[:FEW]
            for start in range(max(span.start, at - MOST_JOINED_WORDS + 1), at + 1)
            for end in range(at + 1, min(span.stop, start + MOST_JOINED_WORDS) + 1)
        }
        weights = self.clues.situation.config.matching
        for run in runs:
            for term, is_close in names.resembling(run, weights).items() if len(run) >= SHORTEST_MISHEARD else ():
                if is_close and len(bearers := names.using([term])) <= FEW:
                    yield from bearers

    def _bystanders(self, topic: Topic) -> _Sources:
        """With no word for a device, show what the room has, and what serves the whole home."""
        index, stretch = self.clues.situation.index, topic.stretch
        has_text = any(one.is_for_a_list for one in self.topics) or any(
            name.startswith("memory.") for name in topic.worded
        )
        if has_text or (topic.implied and stretch.cues & VERBS):
            return
        asks = stretch.mood is Mood.ASKS
        near = index.entities(key for within in self._nearby for key in _some(within))
        yield BYSTANDER, [one.id for one in near if asks or one.domain in _AT_HAND]
        dated = any(part.value and part.value.day for part in stretch.parts)
        domains = ["weather", *(["calendar"] if dated else [])] if asks else ["climate"]
        for ids in map(index.in_domain, domains if topic.is_talk and not self.clues.places else ()):
            yield OF_THE_HOME, ids if len(ids) <= FEW and not any(one.id in ids for one in near) else ()


def _some(ids: AbstractSet[str]) -> list[str]:
    """Of very many, a few show what there is. The model reaches all of them by their place and kind."""
    return list(islice(ids, MOST_WEIGHED if len(ids) <= MOST_WEIGHED else MOST_BYSTANDERS))
