"""Takes a sentence apart: its fixed phrases, the calendar that it names, its times, and the title that is left."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from agenthub.core.plan import Selector
from agenthub.core.text import Words, words
from agenthub.language.times import Tags
from agenthub.understanding.times.spans import Sort, Span, find_spans
from agenthub.understanding.times.speech import Speech, Tagged

TABLE = "events"
LONGEST_CALENDAR_NAME_WORDS = 3
LONGEST_ENDING = 2
SHORTEST_STEM, SHORTEST_HEAD = 3, 6
_TAKEN = "·"
_GENITIVE = re.compile(r"(\w+)['’]s\b")
_DASHED = re.compile(r"\d\s*[-–]\s*\d")


def without_genitives(speech: Speech) -> Speech:
    """Folded, "Friday's" would be "Fridays", which repeats."""
    times = speech.vocabulary.times

    def bare(found: re.Match[str]) -> str:
        return found[1] if times.days[words(found[1])] or times.weekdays[words(found[1])] else found[0]

    text = _GENITIVE.sub(bare, speech.text)
    return speech if text == speech.text else replace(speech, text=text)


def stem_before(word: str, speech: Speech, *wanted: str) -> str | None:
    """Give the start of a compound such as "Familienkalender", if its end has one of the tags."""
    table = speech.vocabulary.times.tables[TABLE]
    cuts = range(SHORTEST_STEM, len(word) - SHORTEST_HEAD + 1)
    return next((word[:at] for at in cuts if any(not tags.isdisjoint(wanted) for tags in table[(word[at:],)])), None)


@dataclass(frozen=True)
class Layout:
    speech: Speech
    taken: frozenset[int] = frozenset()
    """The positions of the words that are accounted for."""
    marks: Tags = frozenset()
    """The tags of those words."""
    calendar: Selector | None = None

    def taking(self, start: int, end: int, tags: Iterable[str] = ()) -> "Layout":
        return replace(self, taken=self.taken.union(range(start, end)), marks=self.marks.union(tags))

    def marking(self, *wanted: str) -> "Layout":
        """Take every phrase that has one of the tags."""
        layout = self
        for at in range(len(self.speech.words)):
            if (found := self.speech.phrase_at(TABLE, at, *wanted)) and layout.taken.isdisjoint(range(at, found.end)):
                layout = layout.taking(at, found.end, found.tags)
        return layout

    def phrases(self, spans: Iterable[Span] = ()) -> list[Tagged]:
        taken = [Span(at, at + 1, Sort.PART, {}) for at in self.taken]
        return self.speech.tagged(TABLE, [*taken, *spans])

    def with_calendar(self) -> "Layout":
        """Take "to my work calendar"."""
        phrases = self.phrases()
        for at, noun in enumerate(phrases):
            stem = None if noun.tags else stem_before(self.speech.words[noun.start], self.speech, "calendar")
            if "calendar" in noun.tags or stem:
                before = _touching(phrases[:at][::-1], noun)
                return self._around(noun, before, _touching(phrases[at + 1 :], noun), stem)
        return self

    def _around(self, noun: Tagged, before: list[Tagged], after: list[Tagged], stem: str | None) -> "Layout":
        said, start, end, tags = self.speech.words, noun.start, noun.end, {"calendar"}
        while before and noun.start - before[0].start <= LONGEST_CALENDAR_NAME_WORDS and self._may_name(before[0]):
            start = before.pop(0).start
        name: Words = (*said[start : noun.start], *([stem] if stem else []))
        while before and "article" in before[0].tags:
            start = before.pop(0).start
        if before and (links := before[0].tags & {"into", "from"}):
            start, tags = before[0].start, tags | links
        if not name and (behind := self._name_behind(after)):
            name, end = said[behind.start : behind.end], behind.end
        return replace(self.taking(start, end, tags), calendar=self._selector(name) if name else None)

    def _may_name(self, phrase: Tagged) -> bool:
        is_a_day = next(self.speech.atoms.days(phrase.start), None)
        return phrase.tags <= {"sort", "daytime", "evening", "whole_day"} and not is_a_day

    def _name_behind(self, after: list[Tagged]) -> Tagged | None:
        """After the noun, a word is a name if a calendar has it, or if it can be nothing else."""
        linked = bool(after) and "of" in after[0].tags
        rest = after[linked:]
        rest = rest[1:] if linked and rest and "article" in rest[0].tags else rest
        if not rest or any(rest[0].start in span.positions for span in self.spans()):
            return None
        start = rest[0].start
        ends = (one.end for one in reversed(rest[:LONGEST_CALENDAR_NAME_WORDS]))
        end = next((end for end in ends if self._called(self.speech.words[start:end])), None)
        if end is None and ("sort" in rest[0].tags or (linked and not rest[0].tags)):
            end = rest[0].end
        return Tagged(start, end) if end else None

    def _called(self, name: Words) -> list[str]:
        """Give the calendars with that name, which may be inflected and may leave out the word "calendar"."""
        situation, vocabulary = self.speech.situation, self.speech.vocabulary

        def fits(own: Words) -> bool:
            bare = [stem_before(one, self.speech, "calendar") or one for one in own if not vocabulary.kinds[(one,)]]
            return len(bare) == len(name) and all(
                said.startswith(word) and len(said) - len(word) <= LONGEST_ENDING * (len(word) > 3) + said.endswith("s")
                for said, word in zip(name, bare, strict=True)
            )

        calendars = filter(situation.grant.allows, situation.index.entities(situation.index.in_domain("calendar")))
        return [one.id for one in calendars if any(map(fits, situation.index.names.names(one.id)))]

    def _selector(self, name: Words) -> Selector:
        called = self._called(name)
        return Selector(entity_ids=tuple(sorted(called))) if called else Selector(name=" ".join(name), kind="calendar")

    def spans(self, *, by_clock: bool = True, onto_an_hour: bool = False) -> list[Span]:
        """With `onto_an_hour`, "to four" is a time. Otherwise it may be "dinner for four"."""
        said = tuple(_TAKEN if at in self.taken else word for at, word in enumerate(self.speech.words))
        kept: list[Span] = []
        found = list(self._spans_in(said, by_clock=by_clock))
        for span, following in zip(found, [*found[1:], None], strict=False):
            last = kept[-1] if kept else None
            span = self._joined(last, span) if last else span
            if span.sort is Sort.CLOCK and _DASHED.search(self.speech.quote(span.start, span.end)):
                continue
            touches = following if following and following.start == span.end else None
            if not span.bare or self._is_an_hour(span, last, touches, onto_an_hour=onto_an_hour):
                kept.append(span)
        return kept

    def _spans_in(self, said: Words, *, by_clock: bool) -> Iterator[Span]:
        times = self.speech.vocabulary.times
        for span in find_spans(replace(self.speech.atoms, said=said), by_clock=by_clock, loose=True):
            # "From Monday to Friday" is two days here, and no repeat.
            repeats = any(next(one.at(said, at), None) for at in span.positions for one in (times.every, times.weekly))
            cut = next((at for at in span.positions[1:] if next(times.through.at(said, at), None)), None)
            if span.sort is not Sort.REPEAT or repeats or cut is None:
                yield span
                continue
            for part in (range(span.start, cut), range(cut, span.end)):
                only = tuple(word if at in part else _TAKEN for at, word in enumerate(said))
                yield from find_spans(replace(self.speech.atoms, said=only), by_clock=by_clock)

    def _joined(self, last: Span, span: Span) -> Span:
        """Take the "and" of "between two and four" for "until"."""
        times, gap = self.speech.vocabulary.times, self.speech.words[last.end : span.start]
        joins = times.through[gap] or ("from" in last.links and times.joiners[gap])
        return replace(span, start=last.end, links=frozenset({"until"})) if joins and not span.links else span

    def _is_an_hour(self, span: Span, last: Span | None, following: Span | None, *, onto_an_hour: bool) -> bool:
        # "Ein", "een" and "une" are also the number one.
        if (
            self.speech.phrase_at(TABLE, span.end - 1, "article")
            and span.end < len(self.speech.words)
            and not following
        ):
            return False
        after = last.sort if last and last.end == span.start else None
        return bool(
            span.links & {"at", "until", "from"}
            or ("onto" in span.links and (onto_an_hour or after in (Sort.CLOCK, Sort.PART)))
            or (after in (Sort.DAY, Sort.REPEAT) and not span.links)
            or (following and following.sort is Sort.PART)
        )


def _touching(phrases: list[Tagged], first: Tagged) -> list[Tagged]:
    """Give those that follow on from the first with no gap, in either direction."""
    run = [first]
    for phrase in phrases:
        if phrase.start != run[-1].end and phrase.end != run[-1].start:
            break
        run.append(phrase)
    return run[1:]
