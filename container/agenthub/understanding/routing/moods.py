"""Cuts a sentence into stretches, and tells of each whether it wishes, asks or denies. Words may be unknown."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from agenthub.language.cues import Cue, Meaning, meaning
from agenthub.understanding.parts import Part, Sentence

VERBS = meaning(
    "set on off toggle open close start stop pause resume lock unlock unlatch arm disarm activate run press up down "
    "mute unmute next previous dock clean mow"
)
LAST_HOUR = 24
_IDLE = meaning("filler opener")


class Mood(Enum):
    WISHES = auto()
    UNCLEAR = auto()
    """It may be a wish: "I don't like it this bright", "could it be warmer?"."""
    ASKS = auto()
    DENIES = auto()
    LATER = auto()


@dataclass(frozen=True, slots=True)
class Stretch:
    span: range
    mood: Mood
    parts: tuple[Part, ...]
    """The longest phrases, from the left. Those that start together are alternatives."""

    @property
    def cues(self) -> Meaning:
        return frozenset(cue for part in self.parts for cue in part.cues)


def stretches(sentence: Sentence, in_names: set[int]) -> list[Stretch]:
    """The words `in_names` are not read as cues."""
    parts, size = list(_longest(sentence, in_names)), len(sentence.words)
    cuts = {part.start for part in parts if Cue.AND in part.cues and Cue.EXCEPT not in part.cues}
    cuts |= {part.start for part in parts if part.cues & {Cue.LEAVE, Cue.REASON}}
    cuts |= {
        at for at in range(1, size) if sentence.marks_after(at) and all(at not in one[1:] for one in _spans(parts))
    }
    found: list[Stretch] = []
    for start, end in pairwise(sorted({0, size, *cuts})):
        span = range(start, end)
        inside = tuple(part for part in parts if part.start in span)
        lead = _lead(inside, start)
        if lead < end:
            found.append(Stretch(span, _mood(sentence, span, inside, lead, found), inside))
    return found


def _spans(parts: list[Part]) -> Iterator[range]:
    return (range(part.start, part.end) for part in parts)


def _longest(sentence: Sentence, in_names: set[int]) -> Iterator[Part]:
    at = 0
    while at < len(sentence.words):
        parts = [part for part in sentence.parts_at(at) if not part.is_noun and at not in in_names]
        end = max((part.end for part in parts), default=at + 1)
        yield from (part for part in parts if part.end == end)
        at = end


def _lead(parts: tuple[Part, ...], at: int) -> int:
    """Give where a stretch really starts, after "and", "okay" and "please"."""
    for part in parts:
        telling = any(one.start == at and one.cues & {Cue.REQUEST, Cue.ASK} for one in parts)
        if part.start == at and part.cues & {*_IDLE, Cue.AND} and not telling:
            at = part.end
    return at


def _mood(sentence: Sentence, span: range, parts: tuple[Part, ...], lead: int, before: list[Stretch]) -> Mood:
    cues = {cue for part in parts for cue in part.cues}
    first = [part.cues for part in parts if part.start == lead]
    requested = any(Cue.REQUEST in one for one in first) or Cue.ENSURE in cues
    led_by_verb = any(one & VERBS and one.isdisjoint({Cue.STATE, Cue.ASK}) for one in first)
    marked = "?" in sentence.marks_after(span.stop)
    if any(Cue.ASK in one for one in first) and not requested:
        return Mood.UNCLEAR if led_by_verb or any(one & _IDLE for one in first) else Mood.ASKS
    if marked and not (requested or led_by_verb) and cues & {Cue.ASK, Cue.STATE}:
        return Mood.ASKS
    if Cue.LEAVE in cues or sentence.negated.intersection(span):
        return Mood.DENIES if cues & {*VERBS, Cue.LEAVE} or len(span) == 1 else Mood.UNCLEAR
    if _is_for_later(sentence, span, parts):
        return Mood.UNCLEAR if Cue.IF in cues or any(Cue.REMARK in one for one in first) else Mood.LATER
    if before and not (requested or led_by_verb) and before[-1].mood in (Mood.ASKS, Mood.DENIES):
        return before[-1].mood if cues.isdisjoint({Cue.COMPLAINT, Cue.IMPERATIVE}) else Mood.UNCLEAR
    describes = cues & {Cue.STATE, Cue.ASK} and cues & VERBS and Cue.COMPLAINT not in cues
    unsure = (marked or describes) and not (requested or led_by_verb)
    return Mood.UNCLEAR if unsure or Cue.IF in cues else Mood.WISHES


def _is_for_later(sentence: Sentence, span: range, parts: tuple[Part, ...]) -> bool:
    """A number with no unit after "at" or "in" is a time, unless it is too large for one."""
    before_a_time = {part.end for part in parts if part.cues & {Cue.AT, Cue.CLOCK, Cue.IN}}
    return (
        bool(sentence.guarded.intersection(span))
        or any(":" in sentence.words[at] for at in span)
        or any(
            value.day or (part.start in before_a_time and value.unit is None and 0 < (value.number or 0) <= LAST_HOUR)
            for part in parts
            if (value := part.value)
        )
    )
