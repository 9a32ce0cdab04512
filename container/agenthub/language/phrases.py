"""A table of phrases, searched at a position in a sentence."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, Never, TypeVar

from agenthub.core.text import Words, words

V = TypeVar("V")

_NOTHING: Iterator[Never] = iter(())


class Phrases(Generic[V]):
    def __init__(self, entries: Iterable[tuple[str, V]]) -> None:
        self._values: dict[Words, list[V]] = {}
        for phrase, value in entries:
            self._values.setdefault(words(phrase), []).append(value)
        self._longest: dict[str, int] = {}
        for key in filter(None, self._values):
            self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))
        self._has_empty = () in self._values

    def __getitem__(self, phrase: Words) -> list[V]:
        return self._values.get(phrase, [])

    def vocabulary(self) -> set[str]:
        return {word for phrase in self._values for word in phrase}

    def telling_words(self) -> set[str]:
        """Give words of which a sentence must hold one for any phrase to be in it."""
        return {max(phrase, key=len) for phrase in self._values if phrase}

    def starts(self, said: Words) -> list[int]:
        """Give the positions at which a phrase may start. At the others, `at` finds nothing."""
        return [start for start, word in enumerate(said) if self._has_empty or word in self._longest]

    def may_start_with(self, word: str) -> bool:
        return self._has_empty or word in self._longest

    def at(self, said: Words, start: int) -> Iterator[tuple[int, V]]:
        """Yield the end and the value of each phrase that starts here, longest first."""
        longest = self._longest.get(said[start], 0) if start < len(said) else 0
        # A sentence is looked up hundreds of times, and mostly in vain.
        return self._found(said, start, longest) if longest or self._has_empty else _NOTHING

    def _found(self, said: Words, start: int, longest: int) -> Iterator[tuple[int, V]]:
        for end in range(min(start + longest, len(said)), start, -1):
            for value in self._values.get(said[start:end], ()):
                yield end, value
        for value in self._values.get((), ()):
            yield start, value


def by_key(table: Mapping[V, Iterable[str]]) -> Phrases[V]:
    """Index a table that lists the phrases for each key."""
    return Phrases((phrase, key) for key, phrases in table.items() for phrase in phrases)


def listed(phrases: Iterable[str]) -> Phrases[str]:
    return Phrases((phrase, phrase) for phrase in phrases)
