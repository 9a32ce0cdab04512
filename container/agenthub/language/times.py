"""A language's words for times, and for the things that are done at one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from pydantic import Field

from agenthub.core.plan import Model
from agenthub.core.text import Words, fold, words
from agenthub.core.when import DayPart
from agenthub.language.phrases import Phrases, by_key, listed
from agenthub.language.schema import Texts

Link: TypeAlias = Literal["after", "lasts", "at", "onto", "until", "from", "of", "by", "on"]
Tags: TypeAlias = frozenset[str]


class TimesFile(Model):
    """The shape of times.toml."""

    links: dict[Link, Texts]
    """Words before a time. `at` and `until` make a number an hour, and `onto` does so only beside an alarm or event."""
    closers: dict[Link, Texts]
    """The same, after it: "from now"."""
    units: dict[int, Texts]
    """By their seconds."""
    amounts: dict[float, Texts]
    """What counts a unit without being a number: "a", "half an"."""
    durations: dict[int, Texts]
    """Those that are not an amount and a unit."""
    fractions: dict[float, Texts]
    """After a unit, more of it: "and a half"."""
    extra: Texts
    """Between an amount and its unit: "two *more* minutes"."""
    joiners: Texts
    clock: dict[str, Texts]
    """Wordings with {h} and {m}, by what they add to the hour: "+m", "-15", "-30+m"."""
    hours: dict[int, Texts]
    """Hours that are not said as numbers."""
    parts: dict[DayPart, Texts]
    days: dict[str, Texts]
    """By days from today, with a part of the day if they name one: "0 evening"."""
    weekdays: tuple[Texts, ...]
    """From Monday."""
    weekly: tuple[Texts, ...]
    """Each weekday as a repeat: "mondays"."""
    coming: Texts
    """Before or after a weekday, these leave out today."""
    next_week: Texts
    through: Texts
    months: tuple[Texts, ...]
    ordinals: tuple[Texts, ...] = ()
    dates: Texts
    """Wordings with {d}, and perhaps {month} and {y}."""
    every: dict[int, Texts]
    """Before a weekday, a unit or a duration, by the interval that they mean."""
    repeats: dict[str, Texts]
    """By "day", "week" or the weekdays' numbers, with a part of the day if they name one: "01234", "day morning"."""
    endings: dict[str, str] = Field(default_factory=dict)
    """Ends of compound words, and the word that each stands for. A part of the day can only follow a weekday."""


class Family(Model):
    """The shape of a file in `sentences`."""

    tags: dict[str, Texts] = Field(default_factory=dict)
    """Phrases by their tags, of which a key holds one or more. The family's reader says what each tag means."""
    replies: dict[str, object] = Field(default_factory=dict)
    """Tables that replies.toml does not have."""


@dataclass(frozen=True, slots=True)
class ClockWording:
    pattern: Words
    offset: int
    sign: int
    """Whether {m} is added or taken away."""


def _numbered(lists: tuple[Texts, ...], first: int) -> Phrases[int]:
    return Phrases((phrase, at) for at, phrases in enumerate(lists, first) for phrase in phrases)


def _pattern(wording: str) -> Words:
    return tuple(word for piece in wording.split() for word in ((piece,) if "{" in piece else words(piece)))


def _clock_wording(formula: str, wording: str) -> ClockWording:
    return ClockWording(_pattern(wording), sum(map(int, re.findall(r"[+-]\d+", formula))), -1 if "-m" in formula else 1)


def _tagged(table: Mapping[str, Texts]) -> Phrases[Tags]:
    return Phrases((phrase, frozenset(key.split())) for key, phrases in table.items() for phrase in phrases)


class TimeWords:
    def __init__(self, data: TimesFile, families: Mapping[str, Family]) -> None:
        self.tables = {name: _tagged(family.tags) for name, family in families.items()}
        """The tagged phrases of each family of sentences."""
        self.links = by_key(data.links)
        self.closers = by_key(data.closers)
        self.units = by_key(data.units)
        self.amounts, self.fractions = by_key(data.amounts), by_key(data.fractions)
        self.durations = by_key(data.durations)
        self.extra, self.joiners, self.through = listed(data.extra), listed(data.joiners), listed(data.through)
        self.clock = [_clock_wording(formula, one) for formula, wordings in data.clock.items() for one in wordings]
        self.hours = by_key(data.hours)
        self.parts = by_key(data.parts)
        self.days = by_key(data.days)
        self.weekdays, self.weekly = _numbered(data.weekdays, 0), _numbered(data.weekly, 0)
        self.coming, self.next_week = listed(data.coming), listed(data.next_week)
        self.months, self.ordinals = _numbered(data.months, 1), _numbered(data.ordinals, 1)
        self.dates = [_pattern(wording) for wording in data.dates]
        self.endings = {fold(ending): fold(word) for ending, word in data.endings.items()}
        self.every = by_key(data.every)
        self.repeats = by_key(data.repeats)
        self.telling_words = set[str]().union(
            *(one.telling_words() for one in (self.units, self.durations, self.hours, self.weekdays, self.weekly)),
            *(one.telling_words() for one in (self.parts, self.days, self.next_week, self.repeats)),
            self.ordinals.telling_words(),
        )
        """A sentence with none of these, and no number, says no time."""
