"""Splits what is to go on a list into its items."""

from itertools import pairwise
from typing import TypeAlias

from agenthub.core.text import Words, words
from agenthub.language.cues import Cue, meaning
from agenthub.language.vocabulary import Vocabulary
from agenthub.understanding.parts import Sentence

Span: TypeAlias = tuple[int, int]

LONGEST_SPLIT_ITEM_WORDS = 5


def split_items(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> list[Span]:
    """Give the items that are meant, after any correction. Give none if a "not" or a "but" leaves that in doubt."""
    items: list[Span] = []
    for until, resume in (*_corrections(sentence, start, end, vocabulary), (end, end)):
        if until <= start or _has_exception(sentence, start, until, vocabulary):
            return []
        pieces = [piece for piece in _pieces(sentence, start, until, vocabulary) if piece[0] < piece[1]]
        # After "milk and bread, I mean eggs and ham", nobody knows how much was taken back.
        if not pieces or (len(items) > 1 and len(pieces) > 1):
            return []
        items, start = [*items[:-1], *pieces], resume
    return items


def _corrections(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> list[Span]:
    """A single word corrects only after a pause or between groceries, so "say sorry to Sam" stays whole."""
    said, found = sentence.words[:end], list[Span]()
    for at in range(start + 1, end):
        stop = next((stop for stop, cues in vocabulary.cues.at(said, at) if Cue.CORRECTION in cues), None)
        if stop is None or (found and at < found[-1][1]) or vocabulary.item_asides[said[at:stop]]:
            continue
        # A bare "no" may as well mean "and no".
        if stop == at + 1 and at in sentence.negated and not (stop < end and sentence.marks_after(stop)):
            continue
        if found and at == found[-1][1]:
            found[-1] = found[-1][0], stop
        elif (
            stop > at + 1
            or sentence.marks_after(at)
            or (is_grocery(said[at - 1], vocabulary) and opens_with_grocery(said[stop:], vocabulary))
        ):
            found.append((at, stop))
    return found


def _has_exception(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> bool:
    said = sentence.words
    return any(
        said[at] not in vocabulary.without
        and not vocabulary.groceries[said[at : at + 1]]
        and (at in sentence.negated or (start < at < end - 1 and sentence.holds(meaning("except"), at, at + 1)))
        for at in range(start, end)
    )


def _pieces(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> list[Span]:
    """Split at commas, at "and" and between groceries, unless it reads as one task: "wash and dry the car"."""
    said, span = sentence.words[:end], range(start, end)
    inside = {
        at for first in span for last, _ in vocabulary.single_items.at(said, first) for at in range(first + 1, last)
    }
    joiners = {at for at in span if said[at] in vocabulary.joiners and at not in inside}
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


def opens_with_grocery(said: Words, vocabulary: Vocabulary) -> bool:
    """Tell whether an amount or a grocery comes first."""
    first = next((word for word in said if word not in vocabulary.minor), None)
    return first is not None and (
        vocabulary.numbers.is_number(first)
        or is_grocery(first, vocabulary)
        or any(
            next(known.at(said, said.index(first)), None) for known in (vocabulary.groceries, vocabulary.single_items)
        )
    )


def _between_groceries(said: Words, start: int, vocabulary: Vocabulary) -> set[int]:
    edges, at = set(), start
    while at < len(said):
        at, role = next(vocabulary.groceries.at(said, at), (at + 1, None))
        after, _ = next(vocabulary.item_asides.at(said, at), (at, None))
        if role == "whole" and next(vocabulary.groceries.at(said, after), None):
            edges.add(at)
    return edges


def _unpadded(said: Words, first: int, last: int, vocabulary: Vocabulary) -> Span:
    while aside := next(vocabulary.item_asides.at(said[:last], first), None):
        first = aside[0]
    while cut := next((at for at in range(first + 1, last) if vocabulary.item_asides[said[at:last]]), None):
        last = cut
    paddings = map(words, vocabulary.data.lists.quantifiers)
    return first + max((len(pad) for pad in paddings if said[first : last - 1][: len(pad)] == pad), default=0), last
