"""Clauses with free text in them: list items, options and texts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from agenthub.core.text import words
from agenthub.language.cues import Cue, meaning
from agenthub.language.vocabulary import FrameWords, Vocabulary
from agenthub.understanding.clauses import Clause, build_clause
from agenthub.understanding.parts import Sentence

FRAME_COST = 2.0
FIXED_FRAME_COST = -1.0
"""A wording with no free text is surer than the same words read one by one."""
JOINED_COST = 8.0
"""Free text could swallow a second command, so a reading that finds one there is preferred."""
LONGEST_SPLIT_ITEM_WORDS = 4
_IDLE_AT_START = meaning("filler opener request")


def frames(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> Iterator[Clause]:
    for first in _starts(sentence, start, end):
        for frame in vocabulary.frames:
            for left, _ in frame.before.at(sentence.words, first):
                yield from _fill(frame, sentence, left, end, vocabulary)


def _starts(sentence: Sentence, start: int, end: int) -> list[int]:
    found = [start]
    for at in found:
        idle = (part.end for part in sentence.parts_at(at) if part.cues & _IDLE_AT_START)
        found += [after for after in dict.fromkeys(idle) if after < end and after not in found]
    return found


def _fill(frame: FrameWords, sentence: Sentence, left: int, end: int, vocabulary: Vocabulary) -> Iterator[Clause]:
    if frame.between is None:
        yield from (
            replace(clause, frame=(frame.action, ()), cost=FIXED_FRAME_COST) for clause in _targets(sentence, left, end)
        )
        return
    for middle in range(left + 1, end - 1):
        for right, _ in frame.between.at(sentence.words[:end], middle):
            spans = (left, middle), (right, end)
            text, target = spans[::-1] if frame.target_first else spans
            text = _trimmed(sentence, *text)
            if right == end or text[0] == text[1] or not (args := _arguments(frame, sentence, *text, vocabulary)):
                continue
            joined = any(Cue.AND in part.cues for at in range(*text) for part in sentence.parts_at(at))
            joined = joined or _has_pause(sentence, *text)
            cost = FRAME_COST + (JOINED_COST if joined else 0)
            loose = not frame.action.startswith("list.") and (joined or sentence.is_number(sentence.words[text[0]]))
            yield from (
                replace(clause, frame=(frame.action, args), cost=cost, loose=loose)
                for clause in _targets(sentence, *target)
            )


def _targets(sentence: Sentence, start: int, end: int) -> Iterator[Clause]:
    for parts in sentence.segmentations(start, end) if start < end else ():
        clause = build_clause(parts, sentence)
        if clause and not clause.says_what_to_do and not clause.without:
            yield replace(clause, led_by_verb=True)


def _trimmed(sentence: Sentence, start: int, end: int) -> tuple[int, int]:
    """Drop a "please" from the end of the sentence."""
    for at in range(start + 1, end) if end == len(sentence.words) else ():
        if any(part.end == end and Cue.FILLER in part.cues for part in sentence.parts_at(at)):
            return start, at
    return start, end


def _has_pause(sentence: Sentence, start: int, end: int) -> bool:
    return any(sentence.marks_after(at) for at in range(start + 1, end))


def _arguments(
    frame: FrameWords, sentence: Sentence, start: int, end: int, vocabulary: Vocabulary
) -> tuple[tuple[str, str | bool | tuple[str, ...]], ...] | None:
    if not frame.action.startswith("list."):
        # "Tomorrow" at the end may be when, and not what.
        if sentence.guards and frame.action == "helper.set_text":
            return None
        return (("text", sentence.quote(start, end)), *((flag, True) for flag in frame.flags))
    said = sentence.words[start:end]
    switches = any(cues & {Cue.ON, Cue.OFF} for cues in vocabulary.cues[said[-1:]])
    pronoun = any(cues & {Cue.IT, Cue.THEM} for cues in vocabulary.cues[said])
    items = _items(sentence, start, end, vocabulary)
    repeats = len(items) > 1 and any(next(frame.before.at(sentence.words, at), None) for at, _ in items[1:])
    names_a_list = (
        frame.between and "list" in vocabulary.kinds_within(said) and not frame.between.vocabulary().isdisjoint(said)
    )
    # These are "put the lamp on in the hall", "add it to the list", and two commands in one.
    if switches or pronoun or repeats or names_a_list:
        return None
    return (("items", tuple(sentence.quote(*item) for item in items)),)


def _items(sentence: Sentence, start: int, end: int, vocabulary: Vocabulary) -> list[tuple[int, int]]:
    """Split at commas and at "and", unless the pieces read as one task: "wash and dry the car"."""
    lists, said = vocabulary.data.lists, sentence.words
    whole = {
        at
        for first in range(start, end)
        for last, _ in vocabulary.single_items.at(said, first)
        for at in range(first, last)
    }
    joiners = {at for at in range(start + 1, end - 1) if said[at] in lists.joiners and at not in whole}
    edges = (
        {at for at in range(start + 1, end) if "," in sentence.marks_after(at)} | joiners | {at + 1 for at in joiners}
    )
    pieces = [piece for piece in pairwise(sorted({start, end, *edges})) if piece[0] not in joiners]
    articles = {
        at for at in range(start, end) if any(Cue.ARTICLE in cues for cues in vocabulary.cues[said[at : at + 1]])
    }
    if any(
        last - first > LONGEST_SPLIT_ITEM_WORDS or articles.intersection(range(first + 1, last))
        for first, last in pieces
    ):
        pieces = [(start, end)]
    padding = sorted(map(words, lists.quantifiers), key=len, reverse=True)
    return [
        (first + next((len(pad) for pad in padding if said[first : last - 1][: len(pad)] == pad), 0), last)
        for first, last in pieces
    ]
