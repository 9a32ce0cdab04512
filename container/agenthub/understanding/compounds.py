"""Splits words that a language writes as one: "Küchenlicht" is a room and a kind, "apágalo" a verb and "it"."""

from collections.abc import Iterator, Sequence

from agenthub.actions.situation import Situation
from agenthub.core.text import Token
from agenthub.language.vocabulary import SHORTEST_STEM


def split_compounds(tokens: Sequence[Token], situation: Situation) -> list[Token]:
    """Both halves keep the whole word's place in the text, so that it is still quoted as it was written."""
    names = situation.language.vocabulary.data.names
    if not (names.compound_links or names.verb_endings):
        return list(tokens)
    return [Token(word, token.start, token.end) for token in tokens for word in _split(token.word, situation)]


def _split(word: str, situation: Situation) -> tuple[str, ...]:
    if _in_home(word, situation) or situation.language.vocabulary.means_something(word):
        return (word,)
    return next(_halves(word, situation), (word,))


def _halves(word: str, situation: Situation) -> Iterator[tuple[str, ...]]:
    vocabulary = situation.language.vocabulary
    for ending in vocabulary.data.names.verb_endings:
        if word.endswith(ending) and vocabulary.cues[(word.removesuffix(ending),)]:
            yield word.removesuffix(ending), ending
    for at in range(SHORTEST_STEM, len(word) - 2) if vocabulary.compounds else ():
        stem, head = word[:at], word[at:]
        if vocabulary.kinds[(head,)] or vocabulary.cues[(head,)] or _in_home(head, situation):
            stems = (stem.removesuffix(link) for link in vocabulary.data.names.compound_links)
            yield from ((one, head) for one in stems if _in_home(one, situation) or one in vocabulary.rooms)


def _in_home(word: str, situation: Situation) -> bool:
    index = situation.index
    forms = situation.language.vocabulary.forms(word)
    return any(names.knows(form) for form in forms for names in (index.names, index.place_names, index.hidden_names))
