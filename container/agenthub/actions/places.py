"""Resolves the place in a selector."""

from collections.abc import Set as AbstractSet
from dataclasses import dataclass

from agenthub.actions.lookup import Grade, Lookup
from agenthub.actions.situation import Situation
from agenthub.core.text import words
from agenthub.home.index import HomeIndex
from agenthub.home.model import Place, PlaceKind

_COSTS = {Grade.EXACT: 0, Grade.INFLECTED: 0.5, Grade.WHOLE: 0.5, Grade.PARTIAL: 4, Grade.NEAR: 8, Grade.DOUBTFUL: 12}


@dataclass(frozen=True, slots=True)
class Where:
    places: tuple[Place, ...]
    """Several if the words fit them equally well."""
    entity_ids: AbstractSet[str]
    grade: Grade

    @property
    def cost(self) -> float:
        return _COSTS[self.grade]


def here(situation: Situation) -> Where | None:
    area = situation.index.area(situation.area_id)
    return Where((area,), situation.index.in_place(area), Grade.EXACT) if area else None


def find_place(name: str, situation: Situation) -> Where | None:
    vocabulary, index, said = situation.language.vocabulary, situation.index, words(name)
    lookup = Lookup(
        index.place_names,
        vocabulary,
        lambda _, word: word in vocabulary.minor_in_places,
        weights=situation.config.matching,
    )
    # "Room", "floor" or a number alone is part of many places' names, and means none of them.
    vague = all(word in vocabulary.minor_in_places or vocabulary.numbers.is_number(word) for word in said)
    for grade, found in lookup.search(said, Grade.EXACT if vague else max(situation.ceiling, Grade.PARTIAL)):
        if not found:
            continue
        # Of places with one name, a room is meant before a floor, and a floor before a label.
        kind = next(kind for kind in PlaceKind if any(place.kind is kind for place in found))
        places = sorted((place for place in found if place.kind is kind), key=lambda place: place.name)
        places = [place for place in places if place.id == situation.area_id] or places
        sets = [index.in_place(place) for place in places]
        return Where(tuple(places), sets[0] if len(sets) == 1 else set().union(*sets), grade)
    return None


def rooms_called(name: str, index: HomeIndex) -> list[Place]:
    """Go by exact names and aliases alone, and leave out floors and labels."""
    return [place for place in index.place_names.exactly(words(name)) if place.kind is PlaceKind.AREA]
