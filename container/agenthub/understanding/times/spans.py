"""Finds the stretches of a sentence that say when, and adds them up."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from agenthub.core.when import DAY_S, When
from agenthub.language.times import Link
from agenthub.understanding.times.atoms import Atoms, Fields


class Sort(Enum):
    DURATION = auto()
    CLOCK = auto()
    PART = auto()
    DAY = auto()
    REPEAT = auto()


_LINKS: dict[Sort, set[Link]] = {
    Sort.DURATION: {"after", "lasts", "of", "by"},
    Sort.CLOCK: {"at", "onto", "until", "from", "of"},
    Sort.PART: set(),
    Sort.DAY: {"on", "onto", "until", "from", "of"},
    Sort.REPEAT: {"on", "onto", "from", "of"},
}
_MAKE_AN_HOUR: set[Link] = {"at", "until", "from"}


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    sort: Sort
    fields: Fields
    links: frozenset[Link] = frozenset()
    """What its preposition can mean."""
    bare: bool = False
    """A time that is only a number."""

    @property
    def seconds(self) -> int:
        return int(self.fields["seconds"])

    @property
    def positions(self) -> range:
        return range(self.start, self.end)


def find_spans(atoms: Atoms, *, by_clock: bool, loose: bool = False) -> list[Span]:
    """Take the longest reading at each place, from the left.

    `by_clock` settles words that are both a time and a duration, as "sept heures" is. With `loose`, any number is an
    hour: the sentence is known to be about one.
    """
    found: list[Span] = []
    at = 0
    while at < len(atoms.said):
        last = found[-1] if found and found[-1].end == at else None
        readings = [one for one in _readings(atoms, at) if not one.bare or loose or _is_an_hour(one, last, atoms)]
        preferred = Sort.CLOCK if by_clock else Sort.DURATION
        if best := max(
            readings, key=lambda one: (one.end, one.sort is not Sort.PART, one.sort is preferred), default=None
        ):
            found.append(best)
        at = best.end if best else at + 1
    # "Am" and "morning" are ordinary words, except beside a time or a day.
    return [one for one in found if one.sort is not Sort.PART or len(one.positions) > 1 or _has_company(one, found)]


def _has_company(part: Span, spans: Sequence[Span]) -> bool:
    return any(one.sort is not Sort.DURATION and (one.end == part.start or one.start == part.end) for one in spans)


def _is_an_hour(span: Span, before: Span | None, atoms: Atoms) -> bool:
    after_a_day = before is not None and before.sort in (Sort.DAY, Sort.REPEAT) and not span.links
    return bool(span.links & _MAKE_AN_HOUR or after_a_day or next(atoms.parts(span.end), None))


def _readings(atoms: Atoms, start: int) -> Iterator[Span]:
    times, said = atoms.vocabulary.times, atoms.said
    linked: dict[int, set[Link]] = {start: set()}
    for end, link in times.links.at(said, start):
        linked.setdefault(end, set()).add(link)
    for at, links in linked.items():
        for span in _atoms(atoms, at, spans_on="from" in links and "at" not in links):
            if (fitting := links & _LINKS[span.sort]) or not links:
                yield (whole := replace(span, start=start, links=frozenset(fitting)))
                for end, link in times.closers.at(said, span.end):
                    if link in _LINKS[span.sort]:
                        yield replace(whole, end=end, links=frozenset({link}), bare=False)


def _atoms(atoms: Atoms, at: int, *, spans_on: bool) -> Iterator[Span]:
    for end, fields, bare in atoms.clocks(at):
        # "From ten to twelve" is two times.
        if not (spans_on and any(atoms.vocabulary.times.through[(word,)] for word in atoms.said[at:end])):
            yield Span(at, end, Sort.CLOCK, fields, bare=bare)
    readers = {Sort.DURATION: atoms.durations, Sort.REPEAT: atoms.repeats, Sort.DAY: atoms.days, Sort.PART: atoms.parts}
    yield from (Span(at, end, sort, fields) for sort, read in readers.items() for end, fields in read(at))


def when_of(spans: Iterable[Span]) -> When | None:
    """Add up spans that speak of one moment. None if two of them disagree."""
    fields: Fields = {}
    for span in spans:
        more = dict(span.fields)
        # "Every day" says less than "on weekdays", and "at 7 pm in the evening" says one thing twice.
        if "weekdays" in fields and more.get("every") == "day":
            del more["every"]
        if "part" in fields and "part" in more and {fields["part"], more["part"]} & {"am", "pm"}:
            fields["part"] = more["part"] = _one_part(fields["part"], more["part"])
        if any(fields.get(key, value) != value for key, value in more.items()):
            return None
        fields |= more
    if fields.get("every") == "week" and "weekday" in fields and "weekdays" not in fields:
        fields["weekdays"] = (fields.pop("weekday"),)
    # "In three days at noon".
    if "time" in fields and "day" not in fields and fields.get("seconds", 1) % DAY_S == 0:
        fields["day"] = fields.pop("seconds") // DAY_S
    return When(**fields)


def _one_part(first: str, second: str) -> str:
    half, other = (first, second) if first in ("am", "pm") else (second, first)
    return "night" if half == "am" and other in ("evening", "night") else half
