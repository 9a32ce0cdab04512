"""Compares what an event was called with its title, and reads from a title when in the day it is likely to be."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from agenthub.core.text import words
from agenthub.language.vocabulary import Vocabulary
from agenthub.skills.calendars.events import Event

TABLE = "events"
SHORTEST_PART = 4
_IDLE = frozenset({"article", "link", "with", "empty"})


def tags_of(title: str, vocabulary: Vocabulary) -> set[str]:
    said, table = words(title), vocabulary.times.tables[TABLE]
    return {tag for at in range(len(said)) for _, tags in table.at(said, at) for tag in tags}


@dataclass(frozen=True)
class Title:
    text: str
    vocabulary: Vocabulary

    @cached_property
    def telling(self) -> list[str]:
        """Its words, without "the", "with" and "appointment", even at the end of "Zahnarzttermin"."""
        said, table = words(self.text), self.vocabulary.times.tables[TABLE]
        phrases = (range(at, end) for at in range(len(said)) for end, tags in table.at(said, at) if tags & _IDLE)
        idle = {at for phrase in phrases for at in phrase}
        return [self._without_ending(word) for at, word in enumerate(said) if at not in idle]

    def among(self, events: Iterable[Event]) -> list[Event]:
        """Give those that it can mean. "The meeting" means one that is called so, and else any."""
        titled = [(event, Title(event.summary, self.vocabulary)) for event in events]
        for needed in (self.telling, [word for word in self.telling if "noun" not in self._tags(word)]):
            if found := [event for event, title in titled if all(title.holds(word) for word in needed)]:
                return found
        return []

    def holds(self, word: str) -> bool:
        """A long word may be the start or the end of a compound."""
        is_long = len(word) >= SHORTEST_PART
        return any(
            self._alike(word, own) or (is_long and (own.startswith(word) or own.endswith(word))) for own in self.telling
        )

    def is_all_of(self, event: Event) -> bool:
        other = Title(event.summary, self.vocabulary).telling
        pairs = ((self.telling, other), (other, self.telling))
        return bool(other) and all(any(self._alike(a, b) for b in rest) for own, rest in pairs for a in own)

    def _alike(self, one: str, other: str) -> bool:
        """A final "s" may be the genitive, or the joint of a compound."""
        return one.removesuffix("s") == other.removesuffix("s") or other in self.vocabulary.forms(one)

    def _without_ending(self, word: str) -> str:
        cuts = range(SHORTEST_PART - 1, len(word) - SHORTEST_PART)
        return next((word[:at] for at in cuts if "empty" in self._tags(word[at:])), word)

    def _tags(self, word: str) -> frozenset[str]:
        return frozenset[str]().union(*self.vocabulary.times.tables[TABLE][(word,)])
