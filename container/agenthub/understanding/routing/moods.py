"""Cuts a sentence into stretches, and tells of each whether it wishes, asks or denies. Words may be unknown."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from agenthub.language.cues import Cue, Meaning, meaning
from agenthub.language.vocabulary import Vocabulary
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
    lead: int
    """Where it really starts, after "and", "okay" and "please"."""
    outright: bool
    """It has the form of a command, a request or a complaint."""

    @property
    def cues(self) -> Meaning:
        return frozenset(cue for part in self.parts for cue in part.cues)


def stretches(sentence: Sentence, in_names: set[int], vocabulary: Vocabulary) -> list[Stretch]:
    """The words `in_names` are not read as cues."""
    parts, size = list(_longest(sentence, in_names)), len(sentence.words)
    cuts = {part.start for part in parts if Cue.AND in part.cues and Cue.EXCEPT not in part.cues}
    cuts |= {part.start for part in parts if part.cues & {Cue.LEAVE, Cue.REASON}}
    cuts |= {
        at for at in range(1, size) if sentence.marks_after(at) and all(at not in one[1:] for one in _spans(parts))
    }
    phrases = ((at, end, cues) for at in range(size) for end, cues in vocabulary.cues.at(sentence.words, at))
    ifs = {at for start, end, cues in phrases if Cue.IF in cues for at in range(start, end)} & sentence.guarded
    found: list[Stretch] = []
    for start, end in pairwise(sorted({0, size, *cuts})):
        span = range(start, end)
        inside = tuple(part for part in parts if part.start in span)
        lead = _lead(inside, start)
        if lead < end:
            first = [part.cues for part in inside if part.start == lead]
            first += [meaning("set")] if not first and _opens_a_frame(sentence.words[lead], vocabulary) else []
            reading = _Reading(sentence, span, inside, first, ifs, vocabulary.question_words)
            found.append(Stretch(span, reading.mood(found[-1].mood if found else None), inside, lead, reading.outright))
    return found


def _opens_a_frame(word: str, vocabulary: Vocabulary) -> bool:
    """Verbs that take free text, such as "add", are no cues."""
    return any(frame.before[(word,)] for frame in vocabulary.frames if not frame.action.endswith((".read", ".recall")))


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
    for part in parts:
        telling = any(one.start == at and one.cues & {Cue.REQUEST, Cue.ASK} for one in parts)
        if part.start == at and part.cues & {*_IDLE, Cue.AND} and not telling:
            at = part.end
    return at


@dataclass(frozen=True)
class _Reading:
    sentence: Sentence
    span: range
    parts: tuple[Part, ...]
    first: list[Meaning]
    """The meanings of its first telling phrase."""
    ifs: set[int]
    """Where a condition starts that may be about the present."""
    question_words: Container[str]

    @cached_property
    def cues(self) -> Meaning:
        return frozenset(cue for part in self.parts for cue in part.cues)

    @property
    def requested(self) -> bool:
        return any(Cue.REQUEST in one for one in self.first) or Cue.ENSURE in self.cues

    @property
    def led_by_verb(self) -> bool:
        return any(one & VERBS and one.isdisjoint({Cue.STATE, Cue.ASK}) for one in self.first)

    @property
    def outright(self) -> bool:
        return self.requested or self.led_by_verb or not self.cues.isdisjoint({Cue.IMPERATIVE, Cue.COMPLAINT})

    def mood(self, before: Mood | None) -> Mood:
        cues, commands = self.cues, self.requested or self.led_by_verb
        marked = "?" in self.sentence.marks_after(self.span.stop)
        if any(Cue.ASK in one for one in self.first) and not self.requested:
            return Mood.UNCLEAR if self.led_by_verb or any(one & _IDLE for one in self.first) else Mood.ASKS
        if self._requests_an_answer():
            return Mood.ASKS
        if marked and not commands and cues & {Cue.ASK, Cue.STATE}:
            return Mood.ASKS
        if Cue.LEAVE in cues or self.sentence.negated.intersection(self.span):
            return Mood.DENIES if cues & {*VERBS, Cue.LEAVE} or len(self.span) == 1 else Mood.UNCLEAR
        if self._is_for_later():
            return Mood.UNCLEAR if any(Cue.REMARK in one for one in self.first) else Mood.LATER
        if before in (Mood.ASKS, Mood.DENIES) and not commands:
            return Mood.UNCLEAR if self.outright else before
        describes = cues & {Cue.STATE, Cue.ASK} and cues & VERBS and Cue.COMPLAINT not in cues
        unsure = (marked or describes) and not commands
        return Mood.UNCLEAR if unsure or self.ifs.intersection(self.span) else Mood.WISHES

    def _requests_an_answer(self) -> bool:
        """Tell "can you check if the lamp is on" and "could you see whether it is" from a request for a deed."""
        start = next((part.end for part in self.parts if Cue.REQUEST in part.cues), None)
        if start is None or not self.requested or Cue.ENSURE in self.cues:
            return False
        at = _lead(self.parts, start)
        following = [part.cues for part in self.parts if part.start == at]
        if following:
            return all(Cue.ASK in one for one in following)
        return any(word in self.question_words for word in self.sentence.words[at + 1 : min(at + 2, self.span.stop)])

    def _is_for_later(self) -> bool:
        """A number with no unit after "at" or "in" is a time, unless it is too large for one."""
        timed = {part.end for part in self.parts if part.cues & {Cue.AT, Cue.CLOCK, Cue.IN}}
        return (
            bool(self.sentence.guarded.intersection(self.span) - self.ifs)
            or any(":" in self.sentence.words[at] for at in self.span)
            or any(
                value.day or (part.start in timed and value.unit is None and 0 < (value.number or 0) <= LAST_HOUR)
                for part in self.parts
                if (value := part.value)
            )
        )
