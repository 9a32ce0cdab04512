"""Finds things by their names, in a time that does not depend on how many there are."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from itertools import pairwise
from typing import Generic, TypeVar

import jellyfish
from rapidfuzz.distance import OSA, Indel, JaroWinkler

from agenthub.config.matching import Signal, Trust, Weights
from agenthub.core.text import Words, words

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Hashable)

SHORTEST_REPAIRED = 3
SHORTEST_SAFE_SLIP = 6
"""In shorter words one letter is the whole difference: hall and wall, east and west."""
CLOSE_SOUND = 0.72
LOOSE_SOUND = 0.5
LOOSE_SPELLING = 0.65


class Postings(Generic[K, V]):
    """Sets of values by key, which forgets a key with its last value."""

    def __init__(self) -> None:
        self._sets: dict[K, set[V]] = {}

    def __getitem__(self, key: K) -> AbstractSet[V]:
        return self._sets.get(key) or frozenset()

    def __contains__(self, key: K) -> bool:
        return key in self._sets

    def add(self, key: K, value: V) -> None:
        self._sets.setdefault(key, set()).add(value)

    def discard(self, key: K, value: V) -> None:
        if (values := self._sets.get(key)) is not None:
            values.discard(value)
            if not values:
                del self._sets[key]

    def any_of(self, keys: Iterable[K]) -> AbstractSet[V]:
        found = [values for key in keys if (values := self._sets.get(key))]
        return found[0] if len(found) == 1 else set().union(*found)


class NameIndex(Generic[K]):
    """Whole names, their words, and how those words sound and are misspelt."""

    def __init__(self) -> None:
        self._names: dict[K, tuple[Words, ...]] = {}
        self._whole: Postings[str, K] = Postings()
        self._terms: Postings[str, K] = Postings()
        self._lookalikes: Postings[str, str] = Postings()

    def put(self, key: K, names: Iterable[str]) -> None:
        self.remove(key)
        self._names[key] = split = tuple(dict.fromkeys(filter(None, map(words, names))))
        for name in split:
            self._whole.add(_joined(name), key)
            for term in _terms(name):
                if not self._terms[term]:
                    for likeness in _likenesses(term, slips=term in name):
                        self._lookalikes.add(likeness, term)
                self._terms.add(term, key)

    def remove(self, key: K) -> None:
        for name in self._names.pop(key, ()):
            self._whole.discard(_joined(name), key)
            for term in _terms(name):
                self._terms.discard(term, key)
                if not self._terms[term]:
                    for likeness in _likenesses(term):
                        self._lookalikes.discard(likeness, term)

    def names(self, key: K) -> tuple[Words, ...]:
        return self._names.get(key, ())

    def knows(self, word: str) -> bool:
        return word in self._terms or word in self._whole

    def exactly(self, name: Words) -> AbstractSet[K]:
        """Match a whole name, wherever its spaces fall: "work top" is "worktop"."""
        return self._whole[_joined(name)]

    def using(self, terms: Iterable[str]) -> AbstractSet[K]:
        return self._terms.any_of(terms)

    def containing(
        self, wanted: Sequence[Collection[str]], within: AbstractSet[K] | None = None
    ) -> Iterator[tuple[K, Words]]:
        """Find names that hold one form of each wanted word, and give the words of each that were not asked for."""
        postings = sorted([*map(self.using, wanted), *([] if within is None else [within])], key=len)
        keys = postings[0]
        for others in postings[1:]:
            keys = keys & others
        for key in keys:
            for name in self._names[key]:
                if (rest := _without(name, wanted)) is not None:
                    yield key, rest

    def resembling(self, word: str, weights: Weights) -> dict[str, bool]:
        """Find the words that this one may be a mishearing of, and whether each is close enough to act on."""
        found, by_sound, by_slip = {}, weights.trust("phonetic"), weights.trust("levenshtein")
        for term in self._lookalikes.any_of(_likenesses(word)):
            sound = (
                Indel.normalized_similarity(word, term)
                if by_sound is not Trust.OFF and _sound(word) == _sound(term)
                else 0
            )
            other_vowel = sound and word[0] == term[0] and len(word) == len(term) > SHORTEST_REPAIRED
            slip = by_slip is not Trust.OFF and OSA.distance(word, term) <= 1
            if slip or sound >= LOOSE_SOUND:
                safe_slip = slip and by_slip is Trust.ACT and min(len(word), len(term)) >= SHORTEST_SAFE_SLIP
                found[term] = bool(safe_slip or (by_sound is Trust.ACT and (sound >= CLOSE_SOUND or other_vowel)))
        return found


def likeness(heard: str, word: str, weights: Weights) -> bool | None:
    """Compare loosely, for when little else could be meant. True is close, False is doubtful, None is different."""
    by_slip, by_spelling = weights.trust("levenshtein"), weights.trust("jaro_winkler")
    if by_slip is not Trust.OFF and OSA.distance(heard, word) == 1 and min(len(heard), len(word)) > SHORTEST_REPAIRED:
        return by_slip is Trust.ACT
    if by_spelling is Trust.OFF or JaroWinkler.similarity(heard, word) < LOOSE_SPELLING or heard[0] != word[0]:
        return None
    alike = OSA.distance(_sound(heard), _sound(word)) <= 1 and Indel.normalized_similarity(heard, word) >= LOOSE_SOUND
    return alike and by_spelling is Trust.ACT


def similarities(said: Words, name: Words) -> dict[Signal, float]:
    """Measure, from 0 to 1, what the searches above set limits on."""
    one, other = " ".join(said), " ".join(name)
    return {
        "levenshtein": OSA.normalized_similarity(one, other),
        "jaro_winkler": JaroWinkler.similarity(one, other),
        "phonetic": OSA.normalized_similarity(_sound(one), _sound(other)),
    }


def _joined(name: Words) -> str:
    """Drop the spaces, but not between numbers: "lamp 1 2" is not "lamp 12"."""
    if (joined := "".join(name)).isalpha():
        return joined
    return "".join(f" {word}" if last[-1:].isdigit() else word for last, word in pairwise(("", *name)))


def _terms(name: Words) -> set[str]:
    return {*name, *(one + two for one, two in pairwise(name) if one.isalpha() and two.isalpha())}


def _without(name: Words, wanted: Sequence[Collection[str]]) -> Words | None:
    rest = list(name)
    for forms in wanted:
        for at, word in enumerate(rest):
            width = 1 if word in forms else 2 if "".join(rest[at : at + 2]) in forms else 0
            if width:
                del rest[at : at + width]
                break
        else:
            return None
    return tuple(rest)


def _sound(word: str) -> str:
    return jellyfish.metaphone(word) or word


def _likenesses(term: str, *, slips: bool = True) -> set[str]:
    """Keys that two words share if they sound alike, or are one slip apart."""
    if len(term) < SHORTEST_REPAIRED or not term.isalpha():
        return set()
    shortened = (term[:at] + term[at + 1 :] for at in range(len(term) + 1)) if slips else ()
    return {f"~{_sound(term)}", *shortened}
