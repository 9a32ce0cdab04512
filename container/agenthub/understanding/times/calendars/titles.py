"""Finds an event's title in the words that nothing else accounts for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from agenthub.core.text import words
from agenthub.understanding.times.calendars.layout import Layout, stem_before
from agenthub.understanding.times.spans import Span
from agenthub.understanding.times.speech import Speech, Tagged

LONGEST_TITLE_WORDS = 10
_AT_THE_EDGE = frozenset({"glue", "article", "link", "next", "new"})
_NEVER_INSIDE = frozenset({"clause", "vague"})
_NOT_DEVICES = ("person", "calendar")


@dataclass(frozen=True)
class Title:
    speech: Speech
    phrases: Sequence[Tagged]
    around: frozenset[str]
    """The tags of what was trimmed off."""

    @property
    def text(self) -> str:
        return _quoted(self.phrases, self.speech)

    @property
    def has_a_noun(self) -> bool:
        """It says "appointment" or the like, and not only as in "the notes for the meeting"."""
        for phrase in self.phrases:
            if "noun" in phrase.tags or stem_before(self.speech.words[phrase.start], self.speech, "noun"):
                return True
            if phrase.tags & {"link", "with", "article"}:
                break
        return False

    @property
    def is_for_something_else(self) -> bool:
        """It speaks of a timer, a list or a device, or it is a room."""
        speech, index = self.speech, self.speech.situation.index
        if not self.phrases:
            return False
        said = words(self.text)
        parts = [said[start:end] for start in range(len(said)) for end in range(start + 1, len(said) + 1)]
        return (
            any("foreign" in phrase.tags for phrase in self.phrases)
            or any(word.kind not in _NOT_DEVICES for part in parts for word in speech.vocabulary.kinds[part])
            or any(key.partition(".")[0] not in _NOT_DEVICES for part in parts for key in index.names.exactly(part))
            or any(index.place_names.exactly(said[:end]) for end in range(2, len(said) + 1))
        )

    def for_a_new_event(self) -> str | None:
        """Leave out "an event called". None if a number in it may be a time that was not understood."""
        phrases, numbers = list(self.phrases), self.speech.vocabulary.numbers
        called = next((at for at, one in enumerate(phrases) if "called" in one.tags), None)
        if called is not None and all("noun" in one.tags for one in phrases[:called]):
            phrases = phrases[called + 1 :]
        elif phrases:
            said = words(self.text)
            is_counted = numbers.is_number(said[-1]) or self.speech.vocabulary.times.ordinals[said[-1:]]
            if is_counted or any(word[0].isdigit() for word in said):
                return None
            if "empty" in phrases[0].tags and not (phrases[1:] and "with" in phrases[1].tags):
                phrases = _trimmed(phrases[1:])
        text = _quoted(phrases, self.speech)
        return text[:1].upper() + text[1:]


def title_in(layout: Layout, spans: Sequence[Span]) -> Title | None:
    """It is one run of words, though a time may cut it: "a meeting tomorrow with Sam". It may be empty."""
    phrases = layout.phrases(spans)
    runs: list[list[Tagged]] = []
    for phrase in phrases:
        if not runs or runs[-1][-1].end != phrase.start:
            runs.append([])
        runs[-1].append(phrase)
    kept: list[Tagged] = []
    for run in filter(_trimmed, runs):
        opening = next(one for one in run if "glue" not in one.tags)
        goes_on = opening.tags & {"with", "called"} or all("empty" in one.tags for one in kept)
        if kept and not goes_on:
            return None
        kept += [one for one in run if opening.start <= one.start <= _trimmed(run)[-1].start] if kept else _trimmed(run)
    if sum(one.end - one.start for one in kept) > LONGEST_TITLE_WORDS or any(one.tags & _NEVER_INSIDE for one in kept):
        return None
    return Title(layout.speech, kept, frozenset(tag for one in phrases if one not in kept for tag in one.tags))


def _trimmed(run: Sequence[Tagged]) -> list[Tagged]:
    def is_idle(phrase: Tagged) -> bool:
        return bool(phrase.tags & _AT_THE_EDGE)

    return list(dropwhile(is_idle, reversed(list(dropwhile(is_idle, run)))))[::-1]


def _quoted(phrases: Sequence[Tagged], speech: Speech) -> str:
    cuts = [at for at in range(len(phrases)) if not at or phrases[at - 1].end != phrases[at].start]
    pieces = zip(cuts, [*cuts[1:], len(phrases)], strict=False)
    return " ".join(speech.quote(phrases[first].start, phrases[after - 1].end) for first, after in pieces)
