"""A table of phrases, searched at a position in a sentence."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from agenthub.core.text import Words, words

V = TypeVar("V")


class Phrases(Generic[V]):
    def __init__(self, entries: Iterable[tuple[str, V]]) -> None:
        self._values: dict[Words, list[V]] = {}
        for phrase, value in entries:
            self._values.setdefault(words(phrase), []).append(value)
        self._longest: dict[str, int] = {}
        for key in filter(None, self._values):
            self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))

    def __getitem__(self, phrase: Words) -> list[V]:
        return self._values.get(phrase, [])

    def vocabulary(self) -> set[str]:
        return {word for phrase in self._values for word in phrase}

    def telling_words(self) -> set[str]:
        """Give words of which a sentence must hold one for any phrase to be in it."""
        return {max(phrase, key=len) for phrase in self._values if phrase}

    def at(self, said: Words, start: int) -> Iterator[tuple[int, V]]:
        """Yield the end and the value of each phrase that starts here, longest first."""
        longest = self._longest.get(said[start], 0) if start < len(said) else 0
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
