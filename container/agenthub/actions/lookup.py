"""From the words of a name to the things that bear it, best matches first."""

from collections.abc import Callable, Hashable, Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import islice, pairwise, product
from typing import Generic, TypeVar

from agenthub.config.matching import USUAL_WEIGHTS, Trust, Weights
from agenthub.core.text import Words
from agenthub.home.names import NameIndex, likeness
from agenthub.language.vocabulary import Vocabulary

K = TypeVar("K", bound=Hashable)

MOST_INFLECTIONS = 32
MOST_IN_CONTEXT = 12
LONGEST_NAME_WORDS = 12


class Grade(IntEnum):
    """How a name was matched. The number is what it costs a reading of the sentence."""

    EXACT = 0
    INFLECTED = 4
    """Singular for plural, a number in words, or a synonym."""
    WHOLE = 5
    """The words that were left out add nothing: "front door" for the lock called "Front Door Lock"."""
    PARTIAL = 6
    NEAR = 11
    """A word was misheard, and only just."""
    DOUBTFUL = 15


@dataclass(frozen=True)
class Lookup(Generic[K]):
    names: NameIndex[K]
    vocabulary: Vocabulary
    adds_nothing: Callable[[K, str], bool]
    """Whether the name of that thing is still whole without that word."""
    within: AbstractSet[K] | None = None
    weights: Weights = USUAL_WEIGHTS
    own_name: Callable[[K], str] | None = None
    """Given this, a thing's other names count as aliases."""

    def search(self, said: Words, ceiling: float) -> Iterator[tuple[Grade, AbstractSet[K]]]:
        """Yield the matches of each grade, working out a grade only when it is asked for."""
        trust = self.weights.trust("alias")
        for grade, keys in self._graded(said, ceiling):
            if trust is Trust.ACT or self.own_name is None:
                yield grade, keys
                continue
            names = NameIndex[K]()
            for key in keys:
                names.put(key, [self.own_name(key)])
            own = set[K]().union(*(found for _, found in replace(self, names=names)._graded(said, grade)))
            yield (Grade.DOUBTFUL, keys) if trust is Trust.ASK and own != keys else (grade, own)

    def _graded(self, said: Words, ceiling: float) -> Iterator[tuple[Grade, AbstractSet[K]]]:
        if not 0 < len(said) <= LONGEST_NAME_WORDS:
            return
        yield Grade.EXACT, self._inside(self.names.exactly(said))
        if ceiling < Grade.INFLECTED:
            return
        variants = [[self.vocabulary.forms(word) for word in variant] for variant in self.vocabulary.variants(said)]
        spellings = (one for forms in variants for one in islice(product(*map(sorted, forms)), MOST_INFLECTIONS))
        yield Grade.INFLECTED, self._inside(set().union(*map(self.names.exactly, spellings)))
        if ceiling < Grade.WHOLE:
            return
        found = [match for forms in (*variants, *self._rejoined(said)) for match in self._containing(forms)]
        yield Grade.WHOLE, {key for key, rest in found if all(self.adds_nothing(key, word) for word in rest)}
        yield Grade.PARTIAL, {key for key, _ in found}
        if ceiling >= Grade.NEAR:
            repairs = list(self._repaired(said, variants[0]))
            yield from repairs if any(keys for _, keys in repairs) else self._repaired_whole(said)

    def _inside(self, keys: AbstractSet[K]) -> AbstractSet[K]:
        return keys if self.within is None else keys & self.within

    def _containing(self, forms: list[set[str]]) -> Iterator[tuple[K, Words]]:
        return self.names.containing(forms, self.within)

    def _rejoined(self, said: Words) -> Iterator[list[set[str]]]:
        """Undo a recogniser's split of one word into two."""
        for at, (one, two) in enumerate(pairwise(said)):
            if any(map(self.names.knows, self.vocabulary.forms(one + two))):
                yield [self.vocabulary.forms(word) for word in (*said[:at], one + two, *said[at + 2 :])]

    def _repaired(self, said: Words, forms: list[set[str]]) -> Iterator[tuple[Grade, AbstractSet[K]]]:
        """Try lookalikes of the one word that no name holds. Two such words are not a mishearing."""
        strange = [at for at, options in enumerate(forms) if not any(map(self.names.knows, options))]
        if len(strange) != 1 or self.vocabulary.means_something(said[at := strange[0]]):
            return
        lookalikes = self.names.resembling(said[at], self.weights)
        for term, is_close in self._in_context(said, forms, at).items():
            lookalikes[term] = is_close or lookalikes.get(term, False)
        for grade, close in ((Grade.NEAR, True), (Grade.DOUBTFUL, False)):
            terms = {term for term, is_close in lookalikes.items() if is_close == close}
            found = list(self._containing([*forms[:at], terms, *forms[at + 1 :]]))
            whole = {key for key, rest in found if all(self.adds_nothing(key, word) for word in rest)}
            yield grade, whole or {key for key, _ in found}

    def _repaired_whole(self, said: Words) -> Iterator[tuple[Grade, AbstractSet[K]]]:
        """Try two words as one that was both split and misheard."""
        if len(said) == 2 and not all(self.names.knows(word) or self.vocabulary.means_something(word) for word in said):
            whole = "".join(said)
            for grade, keys in self._repaired((whole,), [{whole}]):
                yield grade, {key for key in keys if any(len(name) == 1 for name in self.names.names(key))}

    def _in_context(self, said: Words, forms: list[set[str]], at: int) -> dict[str, bool]:
        """Where the other words leave very few names, a word need not be as close: "pawn pump" is the Pond Pump."""
        others = [*forms[:at], *forms[at + 1 :]]
        if all(
            word in self.vocabulary.kind_words or word in self.vocabulary.minor
            for word in (*said[:at], *said[at + 1 :])
        ):
            return {}
        found = list(islice(self._containing(others), MOST_IN_CONTEXT + 1))
        likenesses = {
            word: likeness(said[at], word, self.weights) for _, rest in found for word in rest if word.isalpha()
        }
        return {
            word: close for word, close in likenesses.items() if close is not None and len(found) <= MOST_IN_CONTEXT
        }
