"""Finds the names that a sentence holds, so that the templates are offered those and not the whole house."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from agenthub.core.text import words
from agenthub.home.index import HomeIndex
from agenthub.home.model import Entity, Place, PlaceKind
from agenthub.home.names import NameIndex
from agenthub.language.matches import Name

K = TypeVar("K", bound=Hashable)

LONGEST_NAME_CHARS = 80


@dataclass(frozen=True, slots=True)
class Mentioned:
    entities: dict[str, list[Entity]]
    """By name, exposed or not."""
    places: dict[tuple[str, str], list[Place]]
    """By kind and name."""
    letters: str
    """The sentence, run together."""

    def holds(self, name: str) -> bool:
        """Tell a name that was said from the other names of its entity."""
        return _run_together(name) in self.letters

    def names(self) -> list[Name]:
        named = (
            Name("name", name, entity.domain, entity.device_class)
            for name, entities in self.entities.items()
            for entity in entities
        )
        return [*dict.fromkeys(named), *(Name(kind, name) for kind, name in self.places)]


def mentioned(text: str, index: HomeIndex) -> Mentioned:
    """Look up every stretch of letters: a name may carry a suffix, or stand in a sentence that has no spaces."""
    letters = _run_together(text)
    stretches = {
        letters[start:end]: None
        for start in range(len(letters))
        for end in range(start + 1, min(start + LONGEST_NAME_CHARS, len(letters)) + 1)
    }
    found = Mentioned({}, {}, letters)
    for names in (index.names, index.hidden_names):
        for entity in index.entities(sorted(set(_bearers(names, stretches)))):
            for name in entity.names:
                found.entities.setdefault(name, []).append(entity)
    for place in sorted(set(_bearers(index.place_names, stretches)), key=lambda place: place.id):
        for name in (place.name, *place.aliases) if place.kind is not PlaceKind.LABEL else ():
            found.places.setdefault((place.kind.value, name), []).append(place)
    return found


def _bearers(names: NameIndex[K], stretches: dict[str, None]) -> Iterator[K]:
    for stretch in filter(names.knows, stretches):
        yield from names.exactly((stretch,))


def _run_together(text: str) -> str:
    """Spell the sentence as the index spells a whole name: with a space only after a number."""
    return "".join(f"{word} " if word[-1].isdigit() else word for word in words(text))
