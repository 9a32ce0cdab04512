"""Splits what is to go on a list into its items."""

from itertools import pairwise

from agenthub.core.text import Words, words
from agenthub.language.cues import Cue
from agenthub.language.vocabulary import Vocabulary
from agenthub.understanding.parts import Sentence

LONGEST_SPLIT_ITEM_WORDS = 5


def split_items(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> list[tuple[int, int]]:
    """Split at commas, at "and" and between groceries, unless it reads as one task: "wash and dry the car"."""
    said, span = sentence.words[:end], range(start, end)
    inside = {
        at for first in span for last, _ in vocabulary.single_items.at(said, first) for at in range(first + 1, last)
    }
    joiners = {at for at in span[1:-1] if said[at] in vocabulary.joiners and at not in inside}
    commas = {at for at in span[1:] if "," in sentence.marks_after(at)}
    gaps = set() if commas else _between_groceries(said, start, vocabulary) - inside
    edges = sorted({start, end, *commas, *gaps, *joiners, *(at + 1 for at in joiners)})
    pieces = [_unpadded(said, *piece, vocabulary) for piece in pairwise(edges) if piece[0] not in joiners]
    articles = {at for at in span if {Cue.ARTICLE} in vocabulary.cues[said[at : at + 1]]}
    is_task = any(articles.intersection(range(first + 1, last)) for first, last in pieces)
    if not commas and (is_task or any(last - first > LONGEST_SPLIT_ITEM_WORDS for first, last in pieces)):
        return [_unpadded(said, start, end, vocabulary)]
    return pieces


def is_grocery(item: str, vocabulary: Vocabulary) -> bool:
    """Tell whether an item is, or is a kind of, something that the word lists know: "oat milk"."""
    said = words(item)
    known = (vocabulary.groceries, vocabulary.single_items)
    return any(next(one.at(said, at), None) for at in range(len(said)) for one in known) or any(
        vocabulary.groceries[(form,)] for word in said for form in vocabulary.forms(word)
    )


def _between_groceries(said: Words, start: int, vocabulary: Vocabulary) -> set[int]:
    edges, at = set(), start
    while at < len(said):
        at, role = next(vocabulary.groceries.at(said, at), (at + 1, None))
        if role == "whole" and next(vocabulary.groceries.at(said, at), None):
            edges.add(at)
    return edges


def _unpadded(said: Words, first: int, last: int, vocabulary: Vocabulary) -> tuple[int, int]:
    paddings = map(words, vocabulary.data.lists.quantifiers)
    return first + max((len(pad) for pad in paddings if said[first : last - 1][: len(pad)] == pad), default=0), last
