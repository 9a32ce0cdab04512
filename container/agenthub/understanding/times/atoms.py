"""Reads the smallest things that say when: a duration, a time on the clock, a part of the day, a day, a repeat."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any, TypeAlias

from agenthub.core.text import Words
from agenthub.core.when import DAY_MINUTES, DAY_S, HOUR_S, MINUTE_S, WEEK_DAYS
from agenthub.language.phrases import Phrases
from agenthub.language.times import ClockWording
from agenthub.language.vocabulary import Vocabulary

Fields: TypeAlias = dict[str, Any]
"""Some of the fields of a `When`."""
Found: TypeAlias = Iterator[tuple[int, Fields]]
"""Each reading's end, and what it says."""

_DIGITAL = re.compile(r"(\d\d?)[:.](\d\d)(?::00)?")
_RUN_TOGETHER = re.compile(r"(\d\d?)([0-5]\d)")
_ROUND_MINUTES = (5, 10, 20, 25)
"""Only these are said before the hour without their unit. "Six to seven" is a span."""
_YEARS = range(2000, 2100)


@dataclass(frozen=True)
class Atoms:
    said: Words
    vocabulary: Vocabulary
    today: date
    _slots: dict[tuple[str, int], list[tuple[int, Fields]]] = field(default_factory=dict, init=False, compare=False)

    def durations(self, start: int) -> Found:
        """Read "an hour and 20 minutes": amounts of ever smaller units."""
        for end, seconds, unit in self._amounts(start):
            yield from self._with_smaller(end, seconds, unit)

    def _with_smaller(self, end: int, seconds: float, unit: int) -> Found:
        times = self.vocabulary.times
        yield end, {"seconds": round(seconds)}
        yield from (
            (after, {"seconds": round(seconds + part * unit)}) for after, part in times.fractions.at(self.said, end)
        )
        for at in self._perhaps(times.joiners, end):
            for after, more, smaller in self._amounts(at):
                if smaller < unit and more < unit:
                    yield from self._with_smaller(after, seconds + more, smaller)
        # "One hour twenty" leaves out the last unit.
        for after, count in self.vocabulary.numbers.wholes(self.said, end):
            if unit in (HOUR_S, MINUTE_S) and 5 <= count < 60:
                yield after, {"seconds": round(seconds + count * unit / 60)}

    def _amounts(self, start: int) -> Iterator[tuple[int, float, int]]:
        times, said = self.vocabulary.times, self.said
        yield from ((end, seconds, HOUR_S) for end, seconds in times.durations.at(said, start))
        number = self.vocabulary.numbers.at(said, start) if start < len(said) else None
        for end, amount in (*([number] if number and number[1] >= 0 else ()), *times.amounts.at(said, start)):
            for at in self._perhaps(times.extra, end):
                yield from ((after, amount * unit, unit) for after, unit in times.units.at(said, at))

    def clocks(self, start: int) -> Iterator[tuple[int, Fields, bool]]:
        """Also tell whether the words are only numbers, which may as well be a level or a count."""
        for wording in self.vocabulary.times.clock:
            for end, values in self._fill(wording.pattern, start, {}) if self._opens(wording.pattern[0], start) else ():
                if fields := _time(wording, values, self.vocabulary):
                    bare = all("{" in piece for piece in wording.pattern) and not values.get("plain")
                    yield end, fields, bare

    def parts(self, start: int) -> Found:
        return ((end, {"part": part}) for end, part in self.vocabulary.times.parts.at(self.said, start))

    def days(self, start: int) -> Found:
        times, said = self.vocabulary.times, self.said
        for end, key in times.days.at(said, start):
            day, _, part = key.partition(" ")
            yield end, {"day": int(day)} | ({"part": part} if part else {})
        yield from ((end, {"day": WEEK_DAYS - self.today.weekday()}) for end, _ in times.next_week.at(said, start))
        for at in self._perhaps(times.coming, start):
            for end, weekday in times.weekdays.at(said, at):
                for after in self._perhaps(times.coming, end):
                    skips_today = (at, after) != (start, end) and weekday == self.today.weekday()
                    yield after, {"weekday": weekday} | ({"day": 1} if skips_today else {})
        for pattern in times.dates:
            if self._opens(pattern[0], start):
                yield from ((end, {"date": self._date(values)}) for end, values in self._fill(pattern, start, {}))

    def repeats(self, start: int) -> Found:
        times, said = self.vocabulary.times, self.said
        for end, key in times.repeats.at(said, start):
            what, _, part = key.partition(" ")
            fields: Fields = {"every": "week", "weekdays": tuple(map(int, what))} if what.isdigit() else {"every": what}
            yield end, fields | ({"part": part} if part else {})
        for end, days in self._weekdays(start, times.weekly):
            yield end, {"every": "week", "weekdays": days}
        # "Monday to Friday" and "Monday and Thursday" are repeats, too.
        for end, days in self._weekdays(start, times.weekdays):
            if len(days) > 2:
                yield end, {"every": "week", "weekdays": days}
        for at, interval in times.every.at(said, start):
            for end, days in self._weekdays(at, times.weekdays):
                yield end, {"every": "week", "weekdays": days, "interval": interval}
            spans = [*((end, {"seconds": unit}) for end, unit in times.units.at(said, at)), *self.durations(at)]
            yield from ((end, every) for end, span in spans if (every := _every(span["seconds"] * interval)))

    def _weekdays(self, start: int, first: Phrases[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
        for end, weekday in first.at(self.said, start):
            yield from self._more_weekdays(end, (weekday,))

    def _more_weekdays(self, start: int, days: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
        times, said = self.vocabulary.times, self.said
        yield start, days
        for names in (times.weekdays, times.weekly):
            for at, _ in times.through.at(said, start):
                for end, last in names.at(said, at):
                    span = range(days[-1] + 1, days[-1] + (last - days[-1]) % WEEK_DAYS + 1)
                    yield end, (*days, *(day % WEEK_DAYS for day in span))
        for at in self._perhaps(times.joiners, start):
            for end, day in {*times.weekdays.at(said, at), *times.weekly.at(said, at)}:
                if day not in days:
                    yield from self._more_weekdays(end, (*days, day))

    def _perhaps(self, phrases: Phrases[str], start: int) -> list[int]:
        return [*dict.fromkeys(end for end, _ in phrases.at(self.said, start)), start]

    def _opens(self, piece: str, at: int) -> bool:
        """Dozens of patterns are tried at each word, and few get past their first piece."""
        return at < len(self.said) and (bool(self._fillings(piece, at)) if "{" in piece else self.said[at] == piece)

    def _fillings(self, slot: str, at: int) -> list[tuple[int, Fields]]:
        if (slot, at) not in self._slots:
            self._slots[slot, at] = list(self._slot(slot, at))
        return self._slots[slot, at]

    def _fill(self, pattern: Words, at: int, values: Fields) -> Found:
        if not pattern:
            yield at, values
        elif at < len(self.said) and "{" in pattern[0]:
            for end, more in self._fillings(pattern[0], at):
                yield from self._fill(pattern[1:], end, values | more)
        elif self.said[at : at + 1] == pattern[:1]:
            yield from self._fill(pattern[1:], at + 1, values)

    def _slot(self, slot: str, at: int) -> Found:
        times, word = self.vocabulary.times, self.said[at]
        wholes = self.vocabulary.numbers.wholes(self.said, at)
        match slot:
            case "{h}":
                if digits := _DIGITAL.fullmatch(word) or _RUN_TOGETHER.fullmatch(word):
                    padded = digits[1].startswith("0")
                    yield at + 1, {"h": int(digits[1]), "digital": int(digits[2]), "sure": padded, "plain": ":" in word}
                yield from ((end, {"h": hour, "sure": word[0] == "0"}) for end, hour in wholes if hour < 100)
                for end, hour in times.hours.at(self.said, at):
                    yield end, {"h": hour, "sure": hour % 12 == 0, "plain": hour % 12 == 0}
            case "{m}":
                # In "om tien uur een afspraak", the article is no minute.
                counts = (one for one in wholes if one[1] < 100 and (one[1] != 1 or word not in self.vocabulary.minor))
                yield from ((end, {"m": count, "padded": word[0] == "0"}) for end, count in counts)
            case "{d}":
                yield from ((end, {"d": day}) for end, day in wholes if 0 < day < 40)
            case "{nth}":
                yield from ((end, {"d": day}) for end, day in times.ordinals.at(self.said, at))
            case "{month}":
                yield from ((end, {"month": month}) for end, month in times.months.at(self.said, at))
            case "{y}":
                yield from ((end, {"y": year}) for end, year in wholes if year in _YEARS)

    def _date(self, values: Fields) -> str:
        """A date without its year or month is the next such. One that does not exist is refused later."""
        today, day = self.today, values["d"]
        month = values.get("month") or (today.month if day >= today.day else today.month % 12 + 1)
        year = values.get("y") or today.year + ((month, day) < (today.month, today.day))
        return f"{year}-{month:02}-{day:02}"


def _time(wording: ClockWording, values: Fields, vocabulary: Vocabulary) -> Fields | None:
    hour, pattern = values["h"], wording.pattern
    if "digital" in values and ("m" in values or wording.offset):
        return None
    minute: int = values.get("m") or values.get("digital", 0)
    if "m" in values:
        has_unit = any(MINUTE_S in vocabulary.times.units[(piece,)] for piece in pattern)
        if pattern[0] == "{m}" and not has_unit and minute not in _ROUND_MINUTES:
            return None
        if pattern[:2] == ("{h}", "{m}") and minute < 10 and not values["padded"]:
            return None
    either_half = 0 < hour <= 12 and not values["sure"]
    if hour <= 24 and minute < 60:
        total = hour * 60 + wording.offset + wording.sign * minute
        hour, minute = divmod(total if total == DAY_MINUTES else total % DAY_MINUTES, 60)
    return {"time": f"{hour:02}:{minute:02}", "either_half": either_half}


def _every(seconds: int) -> Fields | None:
    for every, unit in (("week", WEEK_DAYS * DAY_S), ("day", DAY_S), ("minute", MINUTE_S)):
        if seconds % unit == 0 and 0 < seconds // unit <= 1440:
            return {"every": every, "interval": seconds // unit}
    return None
