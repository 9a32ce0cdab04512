"""Gathers what a sentence mentions of the home, word by word, without understanding it."""

from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice

from agenthub.actions.kinds import lineage
from agenthub.actions.lookup import Grade, Lookup
from agenthub.actions.places import Where, find_place
from agenthub.actions.situation import Situation
from agenthub.core.text import Words, tokens, words
from agenthub.home.model import Entity
from agenthub.home.names import SHORTEST_SAFE_SLIP
from agenthub.language.cues import Cue, Meaning
from agenthub.language.vocabulary import KindWord
from agenthub.understanding.compounds import split_compounds
from agenthub.understanding.parts import Sentence
from agenthub.understanding.routing.moods import VERBS, Mood, Stretch, stretches

MOST_WORDS = 120
"""A longer text goes to the model whole, but only its start is searched, and nothing in it acts unasked."""
LONGEST_NAME_WORDS = 6
MOST_BEARERS = 40
"""A word that more names hold than this counts only together with another."""
MOST_COMBINED = 8


@dataclass(frozen=True, slots=True)
class Naming:
    entity: Entity
    positions: frozenset[int]
    whole_at: frozenset[int]
    """Where a whole name or alias was said."""

    @property
    def whole(self) -> bool:
        return bool(self.whole_at)


@dataclass(frozen=True, kw_only=True)
class Clues:
    sentence: Sentence
    situation: Situation
    stretches: list[Stretch]
    complete: bool
    namings: Mapping[str, Naming]
    places: Mapping[range, Where]
    kinds: Mapping[range, list[KindWord]]
    absent: str | None
    """A room that the home lacks."""
    hidden: str | None
    """The name of something that is not exposed."""

    @cached_property
    def cues(self) -> Meaning:
        return frozenset(cue for stretch in self.stretches for cue in stretch.cues)

    @cached_property
    def named(self) -> dict[str, Naming]:
        """Leave out those that another explains better: "the floor lamp" does not name the Floor Heating."""
        best = {one.positions for one in self.namings.values()}
        return {key: one for key, one in self.namings.items() if not any(one.positions < other for other in best)}

    @property
    def is_about_the_home(self) -> bool:
        """It names a device, a kind or a place, so an answer's figures have to come from the home's state."""
        return bool(self.named or self.kinds or self.places) or Cue.HERE in self.cues

    @property
    def only_asks(self) -> bool:
        return bool(self.stretches) and all(stretch.mood is Mood.ASKS for stretch in self.stretches)

    @property
    def is_ordered(self) -> bool:
        said = f" {' '.join(self.sentence.words)} "
        return any(f" {' '.join(words(then))} " in said for then in self.situation.language.vocabulary.data.models.then)

    @property
    def leans_on_context(self) -> bool:
        return not self.cues.isdisjoint({Cue.IT, Cue.THEM, Cue.ONE, Cue.OTHER, Cue.MORE, Cue.LESS, Cue.CORRECTION})

    @property
    def is_for_everyone(self) -> bool:
        said, phrases = self.sentence.words, self.situation.language.vocabulary.for_everyone
        return any(next(phrases.at(said, at), None) for at in range(len(said)))

    def asks_to_remember(self, *, anywhere: bool) -> bool:
        """Tell whether it opens with such words as "remember that", or else has them `anywhere`."""
        said, frames = self.sentence.words, self.situation.language.vocabulary.memory_frames
        starts = range(len(said)) if anywhere else [one.lead for one in self.stretches[:1]]
        openings = (frame.before for frame in frames if frame.action == "memory.remember")
        return any(end > at for opening in openings for at in starts for end, _ in opening.at(said, at))

    def changes_a_list(self, stretch: Stretch) -> bool:
        """Tell whether it is a command that names a list. Its other words may be items."""
        lists = [one.positions for one in self.named.values() if one.whole and one.entity.domain == "todo"]
        lists += [frozenset(span) for span, said in self.kinds.items() if any(word.kind == "list" for word in said)]
        return stretch.outright and any(not one.isdisjoint(stretch.span) for one in lists)

    def is_strange(self, at: int) -> bool:
        """Tell whether a word is none that the grammar knows, and stands in no kind, place or name."""
        return at not in self._known and any(at in stretch.span for stretch in self.stretches)

    def is_plain(self, stretch: Stretch) -> bool:
        """Tell whether at most one of its words is strange, as when one was misheard."""
        return sum(map(self.is_strange, stretch.span)) <= 1

    @cached_property
    def _known(self) -> set[int]:
        parts = [range(part.start, part.end) for stretch in self.stretches for part in stretch.parts]
        names = [one.positions for one in self.named.values() if one.whole or len(one.positions) > 1]
        return {at for span in (*parts, *self.kinds, *self.places, *names) for at in span}

    def stretches_about(self, entities: Iterable[Entity]) -> list[Stretch]:
        """Give those that point at any of the entities, or else all."""
        ties = {at for entity in entities for at in self.ties(entity)}
        return [one for one in self.stretches if ties.intersection(one.span)] or self.stretches

    def rivals(self, entity: Entity) -> list[Entity]:
        """Give the entities that the same words name as well as this one, itself included."""
        own = self.named[entity.id]
        alike = [one for one in self.named.values() if one.positions == own.positions]
        return [one.entity for one in alike if one.whole or not any(other.whole for other in alike)]

    def is_placed(self, entity: Entity) -> bool:
        return any(entity.id in where.entity_ids for where in self.places.values())

    def kind_spans(self, entity: Entity) -> list[range]:
        includes = self.situation.kinds.includes
        return [
            span
            for span, said in self.kinds.items()
            if any(includes(kind, entity) for word in said for kind in lineage(word.kind))
        ]

    def ties(self, entity: Entity) -> set[int]:
        """Give the positions of the words that point at an entity: its name, or else its kind and its place."""
        if entity.id in self.named:
            # In "the desk lamp and the floor lamp", each name holds both words for a lamp, and is meant by one.
            return set(self.named[entity.id].whole_at or self.named[entity.id].positions)
        places = [span for span, where in self.places.items() if entity.id in where.entity_ids]
        return {at for span in (*self.kind_spans(entity), *places) for at in span} - self.spent

    @cached_property
    def spent(self) -> set[int]:
        """The words of whole names. Those of a light called "Kitchen Lights" still mean a room and a kind."""
        general = {at for span in (*self.kinds, *self.places) for at in span}
        return {at for one in self.named.values() if one.whole and one.positions - general for at in one.positions}


def gather(text: str, situation: Situation) -> Clues:
    found = tokens(text)
    sentence = Sentence(text, split_compounds(found[:MOST_WORDS], situation), situation)
    said, index, vocabulary = sentence.words, situation.index, situation.language.vocabulary
    exact = {span: ids for span in _spans(said) if (ids := index.names.exactly(said[span.start : span.stop]))}
    in_names = {at for span in exact if len(span) > 1 for at in span}
    places = dict(_places(said, situation))
    in_places = {at for span in places for at in span}
    cut = stretches(sentence, in_names | {at for span in places if len(span) > 1 for at in span}, vocabulary)
    # In "switch on the lamp" and "lock the door", the first word is no kind.
    verbs = {part.start for one in cut for part in one.parts if part.start == one.lead and part.cues & VERBS}
    kinds = {span: kind for span, kind in _kinds(said, situation) if span.start not in verbs or len(span) > 1}
    return Clues(
        sentence=sentence,
        situation=situation,
        stretches=cut,
        complete=len(found) <= MOST_WORDS,
        namings=_Names(said, situation, in_places).find(exact, list(places.values())),
        places=places,
        kinds=kinds,
        absent=next(_absent(sentence, {*in_names, *in_places}, kinds, situation), None),
        hidden=next(_hidden(said, exact, in_places, situation), None),
    )


def _spans(said: Words) -> Iterator[range]:
    for start in range(len(said)):
        yield from (range(start, end) for end in range(min(len(said), start + LONGEST_NAME_WORDS), start, -1))


def _kinds(said: Words, situation: Situation) -> Iterator[tuple[range, list[KindWord]]]:
    vocabulary, at = situation.language.vocabulary, 0
    while at < len(said):
        end = next((end for end, _ in vocabulary.kinds.at(said, at)), at + 1)
        if kinds := vocabulary.kinds[said[at:end]] or vocabulary.head_kinds(said[at:end]):
            yield range(at, end), kinds
        at = end


def _places(said: Words, situation: Situation) -> Iterator[tuple[range, Where]]:
    vocabulary, names, taken = situation.language.vocabulary, situation.index.place_names, 0
    lookup = Lookup(names, vocabulary, lambda _, __: False)
    for span in _spans(said):
        phrase = said[span.start : span.stop]
        if span.start < taken or len(span) > 4 or (len(span) > 1 and phrase[-1] in vocabulary.minor):
            continue
        partly = len(span) == 1 and phrase[0] in vocabulary.rooms and names.knows(phrase[0])
        is_place = partly or any(found for _, found in lookup.search(phrase, Grade.INFLECTED))
        if is_place and (where := find_place(" ".join(phrase), situation)):
            taken = span.stop
            yield span, where


def _absent(sentence: Sentence, taken: set[int], kinds: Iterable[range], situation: Situation) -> Iterator[str]:
    """A word for a room is one after "the" or "in", or beside a kind. "Nice and snug" names none."""
    vocabulary, said = situation.language.vocabulary, sentence.words
    parts = (part for at in range(len(said)) for part in sentence.parts_at(at))
    marked = {part.end for part in parts if part.cues & {Cue.ARTICLE, Cue.IN, Cue.OF}}
    marked |= {0, *(at for span in kinds for at in (span.start - 1, span.stop))}
    for at, word in enumerate(said):
        is_room = word in vocabulary.rooms and word not in vocabulary.minor_in_places and not vocabulary.kinds[(word,)]
        is_a_verb = at == 0 and any(part.cues & VERBS for part in sentence.parts_at(at))
        if is_room and not is_a_verb and at in marked and at not in taken:
            yield word


def _hidden(
    said: Words, exact: Mapping[range, AbstractSet[str]], in_places: set[int], situation: Situation
) -> Iterator[str]:
    index, vocabulary = situation.index, situation.language.vocabulary
    seen = [span for span, ids in exact.items() if any(map(situation.grant.allows, index.entities(ids)))]
    for span in _spans(said):
        phrase = said[span.start : span.stop]
        general = all(at in in_places or vocabulary.means_something(said[at]) for at in span)
        is_hidden = bool(index.hidden_names.exactly(phrase)) or span in exact
        if is_hidden and not (general and len(span) == 1) and not any(set(span) <= set(one) for one in seen):
            yield " ".join(phrase)


@dataclass(frozen=True)
class _Names:
    said: Words
    situation: Situation
    in_places: set[int]

    def find(self, exact: Mapping[range, AbstractSet[str]], places: list[Where]) -> dict[str, Naming]:
        index, room = self.situation.index, self.situation.index.area(self.situation.area_id)
        bearers = {at: ids for at in range(len(self.said)) if (ids := index.names.using(self._terms(at)))}
        telling = {at for at in bearers if self._is_telling(at)}
        nearby = [where.entity_ids for where in places] or ([index.in_place(room)] if room else [])
        wholes = {span: ids for span, ids in exact.items() if len(span) > 1 or span.start in telling}
        pools = [*wholes.values(), *(bearers[at] for at in telling)]
        common = [ids for ids in pools if len(ids) > MOST_BEARERS][:MOST_COMBINED]
        narrowed = [one & other for one in common for other in nearby] + [a & b for a, b in combinations(common, 2)]
        ids = {key for pool in (*pools, *narrowed) if len(pool) <= MOST_BEARERS for key in pool}
        ids.update(key for pool in wholes.values() for key in islice(pool, MOST_BEARERS))
        return {
            entity.id: Naming(
                entity,
                frozenset(at for at, pool in bearers.items() if entity.id in pool and self._counts(at))
                | {at for span, pool in wholes.items() if entity.id in pool for at in span},
                frozenset(at for span, pool in wholes.items() if entity.id in pool for at in span),
            )
            for entity in index.entities(sorted(ids))
            if self.situation.grant.allows(entity)
        }

    def _counts(self, at: int) -> bool:
        """A kind, a room or a number is part of a name only beside a word that is none of those."""
        return any(self._is_telling(near) for near in (at - 1, at, at + 1) if 0 <= near < len(self.said))

    def _terms(self, at: int) -> set[str]:
        word, vocabulary, names = self.said[at], self.situation.language.vocabulary, self.situation.index.names
        if word in vocabulary.minor:
            return set()
        terms = {
            form
            for variant in vocabulary.variants((word,))
            if len(variant) == 1
            for form in vocabulary.forms(variant[0])
        }
        terms |= {"".join(self.said[start : start + 2]) for start in (at - 1, at) if start >= 0}
        # Short words all resemble each other, so one is repaired only beside another word of some name.
        beside = (*self.said[max(at - 1, 0) : at], *self.said[at + 1 : at + 2])
        supported = len(word) >= SHORTEST_SAFE_SLIP or any(
            names.knows(one) and one not in vocabulary.minor for one in beside
        )
        if any(map(names.knows, terms)) or vocabulary.means_something(word) or not supported:
            return terms
        return {term for term, is_close in names.resembling(word, self.situation.config.matching).items() if is_close}

    def _is_telling(self, at: int) -> bool:
        word, vocabulary = self.said[at], self.situation.language.vocabulary
        return not (
            at in self.in_places
            or word in vocabulary.minor
            or vocabulary.cues[(word,)]
            or vocabulary.kinds[(word,)]
            or vocabulary.numbers.is_number(word)
        )
