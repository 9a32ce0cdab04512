"""Resolves a selector to entities, to a question, or to a refusal. It never widens what was asked."""

from collections.abc import Callable, Collection, Iterable, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from enum import IntEnum
from math import inf

from agenthub.actions.definition import NO_MATCH_COST, Ambiguous, Certainty, Prepared, Ready, Refused
from agenthub.actions.kinds import KINDS, kind_of_domain, lineage
from agenthub.actions.lookup import Grade, Lookup
from agenthub.actions.naming import kind_word, name_all
from agenthub.actions.places import Where, find_place, here
from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector
from agenthub.core.results import Outcome
from agenthub.core.text import Words, words
from agenthub.home.model import Entity

MOST_OPTIONS = 5
MOST_WEIGHED = 200
"""With more candidates than this and nothing to narrow them, the speaker is asked at once."""

# What each way of finding a target costs, on the scale of `Grade`. An exact name always beats room plus kind.
NAME_IN_PLACE_COST = 1.0
UNSUPPORTED_COST = 0.5
HIDDEN_NAME_COST = 2.0
KIND_IN_PLACE_COST = 3.0
KIND_AS_NAME_COST = 4.0
KIND_ANYWHERE_COST = 5.0
WRONG_KIND_COST = 20.0


class Fit(IntEnum):
    """How well an entity suits what is asked of it."""

    UNABLE = 0
    IDLE = 1
    """Able, but left out of a group when others are apt: a lamp that is off, when the room is dimmed."""
    ABLE = 2
    APT = 3
    """Its state suggests that it is the one: a lamp that is on, when one is to be turned off."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Wanted:
    """What an action needs of its targets."""

    domains: Collection[str] | None
    """None accepts every domain."""
    fit: Callable[[Entity], Fit] = lambda _: Fit.ABLE
    gathers: bool = False
    """A few candidates can all be taken, as when they are only read."""
    single: bool = False
    """Never more than one, whatever the wording."""
    follows_activity: bool = False
    """The one that is active elsewhere beats an idle one in the speaker's room."""


def resolve(selector: Selector, wanted: Wanted, situation: Situation) -> Prepared:
    prepared = _Search(selector, wanted, situation).run()
    if isinstance(prepared, Ready) and selector.tentative and prepared.certainty is Certainty.UNMISTAKABLE:
        return replace(prepared, certainty=Certainty.GUESS)
    return prepared


def name_lookup(selector: Selector, situation: Situation) -> Lookup[str]:
    """Give the search that `resolve` runs on a name."""
    return _Search(selector, Wanted(domains=None), situation).lookup()


@dataclass(frozen=True, slots=True)
class _Found:
    entities: list[Entity]
    cost: float
    grade: Grade = Grade.EXACT
    many: bool = False
    by_name: bool = False


class _Search:
    def __init__(self, selector: Selector, wanted: Wanted, situation: Situation) -> None:
        self._selector = selector
        self._wanted = wanted
        self._situation = situation
        self._index = situation.index
        self._vocabulary = situation.language.vocabulary
        self._where: Where | None = None
        self._within: AbstractSet[str] | None = None

    def run(self) -> Prepared:
        selector = self._selector
        if selector.kind and selector.kind not in KINDS:
            return Refused(self._situation.not_found(selector.kind))
        if selector.place:
            self._where = find_place(selector.place, self._situation)
            if self._where is None:
                return self._refuse("unknown_place", NO_MATCH_COST + 1, place=selector.place)
        elif selector.scope == "here":
            self._where = here(self._situation)
            if self._where is None:
                return self._refuse("no_room", NO_MATCH_COST - 2)
        if selector.entity_ids:
            found: _Found | Prepared = self._known()
        else:
            found = self._by_name(words(selector.name)) if selector.name else self._by_kind()
        return self._settle(found) if isinstance(found, _Found) else found

    def lookup(self) -> Lookup[str]:
        within, index = self._where.entity_ids if self._where else None, self._index
        weights = self._situation.config.matching
        return Lookup(
            index.names,
            self._vocabulary,
            self._adds_nothing,
            within,
            weights,
            lambda key: index.entities([key])[0].name,
        )

    def _known(self) -> _Found | Refused:
        entities = self._allowed(self._selector.entity_ids)
        if not any(map(self._able, entities)):
            return self._unsupported(entities, WRONG_KIND_COST) if entities else self._refuse("none_at_all")
        return _Found(entities, 0, many=True, by_name=True)

    def _by_name(self, said: Words) -> _Found | Refused:
        selector, situation = self._selector, self._situation
        heads = self._vocabulary.head_kinds(said)
        only_a_kind = bool(self._vocabulary.kinds[said])
        many = selector.many or any(word.many for word in heads)
        # A kind or a number is part of many names, and alone picks none of them.
        vague = only_a_kind or (not selector.kind and all(map(self._vocabulary.numbers.is_number, said)))
        ceiling = min(situation.ceiling, Grade.INFLECTED) if vague else situation.ceiling
        others: list[Entity] = []
        for grade, ids in self.lookup().search(said, ceiling):
            entities = self._allowed(ids)
            if selector.kind:
                entities = [entity for entity in entities if self._is(selector.kind, entity)]
            if heads and grade > Grade.INFLECTED:
                # "The kitchen window" is not the Kitchen Window Blind.
                entities = [entity for entity in entities if self._is_any([word.kind for word in heads], entity)]
            cost = float(grade) + (NAME_IN_PLACE_COST if self._where else 0)
            if only_a_kind and not self._where and not any(map(self._is_near, entities)):
                cost += KIND_AS_NAME_COST
            if in_domain := [entity for entity in entities if self._in_domain(entity)]:
                if any(map(self._able, in_domain)):
                    return _Found(in_domain, cost, grade, selector.many if grade is Grade.EXACT else many, True)
                return self._unsupported(in_domain, cost + UNSUPPORTED_COST)
            if grade <= Grade.INFLECTED and self._is_hidden(said, grade):
                # Nothing else may stand in for it, except the rest of the room for "the kitchen light".
                shared = only_a_kind or many or any(KINDS[word.kind].collective for word in heads)
                return self._unknown_name(KIND_AS_NAME_COST + 0.5 if shared else HIDDEN_NAME_COST)
            others = others or entities
            if others and grade >= Grade.PARTIAL:
                break
        return self._not_exposed() or (
            self._unsupported(others, WRONG_KIND_COST) if others else self._unknown_name(NO_MATCH_COST)
        )

    def _by_kind(self) -> _Found | Prepared:
        selector = self._selector
        many = selector.many or (selector.kind is not None and KINDS[selector.kind].collective)
        if self._where:
            entities = self._of_kind(self._where.entity_ids)
            return _Found(entities, KIND_IN_PLACE_COST, many=many) if entities else self._nothing()
        room = here(self._situation) if selector.scope == "nearby" else None
        near = self._of_kind(room.entity_ids) if room else []
        if near and (not self._wanted.follows_activity or any(map(self._apt, near))):
            return _Found(near, KIND_IN_PLACE_COST, many=many)
        if self._situation.ceiling < KIND_ANYWHERE_COST and selector.scope == "nearby":
            return self._nothing()
        if selector.scope == "nearby" and len(self._pool(selector.kind, None)) > MOST_WEIGHED:
            return _Found(near, KIND_IN_PLACE_COST, many=many) if near else Ambiguous((), KIND_ANYWHERE_COST)
        entities = self._of_kind(None)
        if near:
            active = list(filter(self._apt, entities))
            return _Found(active or near, KIND_IN_PLACE_COST, Grade.PARTIAL, many)
        cost = KIND_IN_PLACE_COST if selector.scope == "everywhere" else KIND_ANYWHERE_COST
        return _Found(entities, cost, many=selector.many) if entities else self._nothing()

    def _of_kind(self, within: AbstractSet[str] | None) -> list[Entity]:
        """Give the entities of the selector's kind, if at least one of them can do what is asked."""
        if (kind := self._selector.kind) is None:
            return list(filter(self._able, self._allowed(self._pool(None, within))))
        for name in lineage(kind):
            pool = self._allowed(self._pool(name, within))
            entities = [one for one in pool if self._in_domain(one) and self._situation.kinds.includes(name, one)]
            if entities:
                return entities if any(map(self._able, entities)) else []
        return []

    def _pool(self, kind: str | None, within: AbstractSet[str] | None) -> AbstractSet[str]:
        if kind:
            domains = self._wanted.domains
            relevant = domains is None or not KINDS[kind].domains.isdisjoint(domains)
            return self._situation.kinds.members(kind, within) if relevant else set()
        if self._wanted.domains is None:
            return within or set()
        sets = map(self._index.in_domain, self._wanted.domains)
        return set().union(*(ids if within is None else ids & within for ids in sets))

    def _settle(self, found: _Found) -> Prepared:
        """Narrow the candidates by the speaker's room, then by their state, else ask."""
        where, entities = self._where, self._without_excluded(found.entities)
        if not isinstance(entities, list):
            return entities
        if self._selector.among:
            entities = [entity for entity in entities if entity.id in self._selector.among]
            if not entities:
                return self._nothing()
        cost, grade = found.cost + (where.cost if where else 0), max(found.grade, where.grade if where else Grade.EXACT)
        if not found.many:
            entities = self._likeliest_twins(list(filter(self._able, entities)))
        if not where and self._selector.scope == "nearby" and not self._selector.entity_ids:
            entities = list(filter(self._is_near, entities)) or entities
        if not any(map(self._able, entities)):
            return self._unsupported(entities, cost + UNSUPPORTED_COST)
        named = found.by_name and (len(entities) == 1 or bool(self._selector.entity_ids))
        only_one = len(found.entities) == 1 or not (found.by_name or found.many)
        sure = grade <= Grade.WHOLE and (named or (self._selector.kind is not None and only_one and len(entities) == 1))
        if len(entities) > 1 and not self._takes_all(found, entities):
            apt = list(filter(self._apt, entities))
            if len(apt) != 1 or (found.many and not self._wanted.follows_activity):
                return Ambiguous(tuple(entities) if len(entities) <= MOST_OPTIONS else (), cost)
            entities, sure = apt, False
        elif any(map(self._apt, entities)):
            entities = [entity for entity in entities if self._fit(entity) is not Fit.IDLE]
        certainty = Certainty.UNMISTAKABLE if sure else Certainty.GUESS
        # An answer names what it read, so a loose match needs no question first.
        if grade is Grade.DOUBTFUL and not self._wanted.gathers:
            certainty = Certainty.DOUBTFUL
        return Ready(targets=tuple(entities), cost=cost, certainty=certainty)

    def _takes_all(self, found: _Found, entities: Sequence[Entity]) -> bool:
        if self._wanted.gathers and (found.many or len(entities) <= MOST_OPTIONS):
            return True
        if not found.many or self._wanted.single:
            return False
        if self._selector.entity_ids or (self._where is None and self._selector.scope == "everywhere"):
            return True
        rooms = {entity.area_id for entity in entities}
        return (self._where is not None and len(self._where.places) == 1) or (len(rooms) == 1 and None not in rooms)

    def _without_excluded(self, entities: list[Entity]) -> list[Entity] | Refused:
        excluded: set[str] = set()
        for selector in self._selector.without:
            ids = self._excluded_by(selector, entities)
            # What is only to be left as it is need not be among the targets, but it has to exist.
            if not ids and not (selector.tentative and self._excluded_by(selector, None)):
                return Refused(self._situation.not_found(selector.name or selector.place or selector.kind or ""))
            excluded |= ids
        present = {entity.id for entity in entities} | excluded
        # A group would drive its members twice, and those that were excluded as well.
        kept = [
            entity
            for entity in entities
            if entity.id not in excluded
            and (entity.domain == "scene" or not entity.members or self._drives_none(entity, present))
        ]
        return kept or self._refuse("nothing_left", KIND_IN_PLACE_COST)

    def _drives_none(self, group: Entity, entity_ids: AbstractSet[str]) -> bool:
        return all(member is group or member.id not in entity_ids for member in self._index.expand(group))

    def _excluded_by(self, selector: Selector, entities: Sequence[Entity] | None) -> set[str]:
        """Leave out everything that the words could mean: too little is changed rather than too much."""
        scope = "here" if selector.scope == "here" else "everywhere"
        wanted = Wanted(domains=None, gathers=True)
        search = _Search(
            selector.model_copy(update={"many": True, "scope": scope}), wanted, replace(self._situation, ceiling=inf)
        )
        if entities is not None:
            search._within = {member.id for entity in entities for member in self._index.expand(entity)}
        prepared = search.run()
        if not isinstance(prepared, Ready):
            return set()
        return {member.id for target in prepared.targets for member in self._index.expand(target)}

    def _likeliest_twins(self, entities: list[Entity]) -> list[Entity]:
        """Of one device's entities with one name, such as a fan and its light, keep what the name calls it."""
        if len(entities) < 2 or len({(entity.device_id, entity.name) for entity in entities}) > 1:
            return entities
        called = self._situation.kinds.called(entities[0])
        return [one for one in entities if any(one.domain in KINDS[kind].classes for kind in called)] or entities

    def _adds_nothing(self, entity_id: str, word: str) -> bool:
        if word in self._vocabulary.minor:
            return True
        if (entity := self._index.entity(entity_id)) is None:
            return False
        area = self._index.area(entity.area_id)
        if self._where and area and any(word in name for name in self._index.place_names.names(area)):
            return True
        # One word for the kind can stand for another, but "the front" alone is not the Front Door.
        kind_was_said = self._selector.kind or self._vocabulary.head_kinds(words(self._selector.name or ""))
        return bool(kind_was_said) and self._is_any([said.kind for said in self._vocabulary.kinds[(word,)]], entity)

    def _is_hidden(self, said: Words, grade: Grade) -> bool:
        """Tell whether the words name something that exists, and is not exposed or not granted."""
        if self._selector.kind:
            return False
        for names in (self._index.hidden_names, *([self._index.names] if self._situation.grant.narrows else [])):
            ids = dict(Lookup(names, self._vocabulary, self._adds_nothing).search(said, grade)).get(grade, ())
            for entity in self._index.entities(ids):
                there = self._where is None or any(entity.area_id == place.id for place in self._where.places)
                if there and self._in_domain(entity) and not self._situation.grant.allows(entity):
                    return True
        return False

    def _allowed(self, entity_ids: Iterable[str]) -> list[Entity]:
        ids = sorted(key for key in entity_ids if self._within is None or key in self._within)
        return list(filter(self._situation.grant.allows, self._index.entities(ids)))

    def _is(self, kind: str, entity: Entity) -> bool:
        return any(self._situation.kinds.includes(name, entity) for name in lineage(kind))

    def _is_any(self, kinds: Sequence[str], entity: Entity) -> bool:
        return any(self._is(kind, entity) or kind in self._situation.kinds.called(entity) for kind in kinds)

    def _in_domain(self, entity: Entity) -> bool:
        return self._wanted.domains is None or entity.domain in self._wanted.domains

    def _is_near(self, entity: Entity) -> bool:
        return entity.area_id is not None and entity.area_id == self._situation.area_id

    def _fit(self, entity: Entity) -> Fit:
        return self._wanted.fit(entity) if self._in_domain(entity) else Fit.UNABLE

    def _able(self, entity: Entity) -> bool:
        return self._fit(entity) is not Fit.UNABLE

    def _apt(self, entity: Entity) -> bool:
        return self._fit(entity) is Fit.APT

    def _nothing(self) -> Refused:
        if self._where:
            place = self._where.places[0].name
            return self._not_exposed() or self._refuse("none_there", NO_MATCH_COST - 3, place=place)
        return self._not_exposed() or self._refuse("none_at_all", NO_MATCH_COST - 2)

    def _not_exposed(self) -> Refused | None:
        """Say how to expose a kind that the home has, if that is all that stands in the way."""
        kind, domains = self._selector.kind, self._wanted.domains
        asked = [
            domain for domain in (KINDS[kind].classes if kind else domains or ()) if not domains or domain in domains
        ]
        if any(map(self._index.in_domain, asked)) or (not kind and len(asked) > 1):
            return None
        hidden = next(filter(self._index.hidden_in_domain, asked), None)
        if hidden is None or not (named := kind_of_domain(hidden)):
            return None
        return self._refuse("not_exposed", WRONG_KIND_COST - 1, kind=kind_word(named, self._situation))

    def _unknown_name(self, cost: float) -> Refused:
        said = filter(
            None, (self._selector.name, self._selector.kind and kind_word(self._selector.kind, self._situation))
        )
        return self._not_exposed() or Refused(self._situation.not_found(" ".join(said)), cost)

    def _unsupported(self, entities: Sequence[Entity], cost: float) -> Refused:
        speech = self._situation.language.replies.say("refusals.unsupported", names=name_all(entities, self._situation))
        return Refused(speech, cost, Outcome.FAILED)

    def _refuse(self, reason: str, cost: float = NO_MATCH_COST, **values: str) -> Refused:
        return Refused(self._situation.language.replies.say(f"refusals.{reason}", many=False, **values), cost)
