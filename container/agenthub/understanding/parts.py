"""Finds every way to read a sentence's words as parts: cues, values and the words of names."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice, pairwise

from rapidfuzz.distance import OSA

from agenthub.actions.lookup import LONGEST_NAME_WORDS
from agenthub.actions.situation import Situation
from agenthub.core.text import Token, Words, plain_apostrophes
from agenthub.language.cues import UNITS, Cue, Meaning, meaning
from agenthub.language.schema import Day

MOST_SEGMENTATIONS = 256
GUARDS = meaning("negation later condition")
_LEADING = meaning("opener request")
_OUTSIDE_CLAUSES = meaning("and also correction if remark reason therefore past")
_PAUSES = frozenset(",;.!?")


class _Spot(Enum):
    """What came before a part."""

    LEADING = auto()
    """Nothing but "okay" and "can you"."""
    IN_NAME = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Value:
    number: float | None = None
    unit: Cue | None = None
    color: str | None = None
    counted: bool = True
    """False for a level that was named, such as "half" or "warm white"."""
    loose: bool = False
    """The word is as often about something else: "warm"."""
    day: Day | None = None
    """Only a question can have one. No command takes it, so none runs now that was meant for then."""

    @property
    def is_tint(self) -> bool:
        return self.color is not None or self.unit is Cue.KELVIN


@dataclass(frozen=True, slots=True)
class Part:
    """With neither cues nor a value, it is one word of a name, kind or place."""

    start: int
    end: int
    cues: Meaning = frozenset()
    value: Value | None = None
    pair: tuple[int, int] | None = None
    """Where a verb and its particle start, if it is one of them."""

    @property
    def is_noun(self) -> bool:
        return not self.cues and self.value is None


class Sentence:
    def __init__(self, text: str, tokens: list[Token], situation: Situation, *, mending: bool = False) -> None:
        """With `mending`, words are also read as what a recogniser may have mistaken for them."""
        self.mending = mending
        self.text = text
        self.tokens = tokens
        self.words: Words = tuple(token.word for token in tokens)
        self.guards: set[Cue] = set()
        """Why parts of it must not be acted on now."""
        self.guarded: set[int] = set()
        """The positions of those words."""
        self.negated: set[int] = set()
        self._situation = situation
        self._vocabulary = situation.language.vocabulary
        self._parts = self._guarded([part for start in range(len(tokens)) for part in self._find(start)])

    def parts_at(self, start: int) -> list[Part]:
        return self._parts[start] if start < len(self._parts) else []

    def is_number(self, word: str) -> bool:
        return self._vocabulary.numbers.is_number(word)

    def is_room(self, word: str) -> bool:
        return word in self._vocabulary.rooms or (
            word not in self._vocabulary.minor and self._situation.index.place_names.knows(word)
        )

    def has(self, cue: Cue) -> bool:
        return any(cue in part.cues for parts in self._parts for part in parts)

    def holds(self, cues: Meaning, start: int, end: int) -> bool:
        """Tell whether a part with one of the cues starts among those words."""
        return any(part.cues & cues for at in range(start, end) for part in self.parts_at(at))

    def is_contracted(self, at: int) -> bool:
        """Tell whether the word may end in a verb, as "light's" does."""
        return plain_apostrophes(self.quote(at, at + 1)).lower().endswith(self._vocabulary.data.contracted_verbs)

    def is_kind(self, at: int) -> bool:
        return bool(self._vocabulary.kinds[self.words[at : at + 1]])

    def quote(self, start: int, end: int) -> str:
        """Give words as they were written."""
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def marks_after(self, end: int) -> frozenset[str]:
        """Give the punctuation that follows the word before `end`."""
        until = self.tokens[end].start if end < len(self.tokens) else len(self.text)
        return _PAUSES.intersection(self.text[self.tokens[end - 1].end : until])

    def segmentations(self, start: int, end: int) -> list[tuple[Part, ...]]:
        """Cover the words without a gap, leaving out the fillers."""
        return list(dict.fromkeys(islice(self._cover(start, end, _Spot.LEADING, set()), MOST_SEGMENTATIONS)))

    def _cover(self, start: int, end: int, spot: _Spot, dead: set[tuple[int, _Spot]]) -> Iterator[tuple[Part, ...]]:
        if start == end:
            yield ()
        if start == end or (start, spot) in dead:
            return
        covered, leading = False, spot is _Spot.LEADING
        requests = {part.end for part in self._parts[start] if Cue.REQUEST in part.cues} if leading else ()
        for part in self._parts[start]:
            # Dutch "wil je" is politeness at the end, and at the start it makes a request of what follows.
            if part.end in requests and part.cues == {Cue.FILLER}:
                continue
            opens = not part.cues.isdisjoint(_LEADING)
            if part.end > end or (opens and not leading) or part.cues & _OUTSIDE_CLAUSES:
                continue
            if part.is_noun and spot is not _Spot.IN_NAME and not self._may_open_a_name(start):
                continue
            silent = Cue.FILLER in part.cues or Cue.OPENER in part.cues
            then = _Spot.LEADING if leading and (opens or silent) else _Spot.IN_NAME if part.is_noun else _Spot.OTHER
            for rest in self._cover(part.end, end, then, dead):
                covered = True
                yield rest if silent else (part, *rest)
        if not covered:
            dead.add((start, spot))

    def _may_open_a_name(self, at: int) -> bool:
        """An article or a preposition does so only if the name is said with it. Each would double the readings."""
        word, index = self.words[at : at + 1], self._situation.index
        return (
            word[0] not in self._vocabulary.minor
            or not self._vocabulary.cues[word]
            or any(
                names.exactly(self.words[at:end])
                for end in range(at + 1, min(len(self.words), at + LONGEST_NAME_WORDS) + 1)
                for names in (index.names, index.place_names, index.hidden_names)
            )
        )

    def _find(self, start: int) -> Iterator[Part]:
        said, vocabulary = self.words, self._vocabulary
        for end, cues in vocabulary.cues.at(said, start):
            if cues.isdisjoint(UNITS):
                yield Part(start, end, cues)
        for end, (particle, cues) in vocabulary.split_verbs.at(said, start):
            for at in (at for at in range(end, len(said)) if said[at : at + len(particle)] == particle):
                yield Part(start, end, frozenset({Cue.IMPERATIVE}), pair=(start, at))
                yield Part(at, at + len(particle), cues, pair=(start, at))
        if self.quote(start, start + 1).lower() in vocabulary.past_verbs:
            yield Part(start, start + 1, frozenset({Cue.NEGATION}))
        if self.mending:
            yield from (Part(start, end, cues) for end, cues in vocabulary.misheard.at(said, start))
            yield from (Part(start, start + 1, cues) for cues in self._mended_verb(start))
        for end, day in vocabulary.days.at(said, start):
            yield Part(start, end, value=Value(day=day, counted=False))
        for end, color in vocabulary.colors.at(said, start):
            yield Part(start, end, value=Value(color=color, counted=False))
        for end, kelvin in vocabulary.whites.at(said, start):
            yield Part(start, end, value=Value(kelvin, Cue.KELVIN, counted=False, loose=end == start + 1))
        for end, percent in vocabulary.percentages.at(said, start):
            yield Part(start, end, value=Value(percent, Cue.PERCENT, counted=False))
        for end, degrees in vocabulary.degrees.at(said, start):
            yield Part(start, end, value=Value(degrees, Cue.DEGREES))
        if found := vocabulary.numbers.at(said, start):
            after, number = found
            units = [(end, unit) for end, cues in vocabulary.cues.at(said, after) for unit in cues & UNITS]
            end, unit = units[0] if units else (after, None)
            # The half may follow the unit: "twenty degrees and a half".
            end, half = next(vocabulary.numbers.halves.at(said, end), (end, 0)) if unit and number > 0 else (end, 0)
            yield Part(start, end, value=Value(number + half, unit))

    def _mended_verb(self, at: int) -> list[Meaning]:
        word, vocabulary = self.words[at], self._vocabulary
        if at or vocabulary.means_something(word) or self._in_names(word):
            return []
        # A verb with an ending, such as "closes", was heard well and is no command.
        verbs = [
            verb for verb in vocabulary.repairable_verbs if OSA.distance(word, verb) == 1 and not word.startswith(verb)
        ]
        return vocabulary.cues[(verbs[0],)] if len(verbs) == 1 else []

    def _guarded(self, parts: list[Part]) -> list[list[Part]]:
        """Add the words that may belong to a name, and take out all that a guard such as "tomorrow" covers."""
        # A word that is a cue only within a longer phrase, as "hear" is, can still be a misheard name.
        explained = {
            at
            for part in parts
            for at in range(part.start, part.end)
            if (part.end == part.start + 1 and not part.pair) or part.value
        }
        kinds = self._vocabulary.kinds
        in_kinds = {
            at
            for start in kinds.starts(self.words)
            for end, _ in kinds.at(self.words, start)
            for at in range(start, end)
        }
        nouns = [
            at for at, word in enumerate(self.words) if at not in explained or at in in_kinds or self._in_names(word)
        ]
        # A recogniser may split a name into words that are cues: "down lights".
        halves = (
            at + half
            for at, pair in enumerate(pairwise(self.words))
            if self._in_names("".join(pair))
            for half in (0, 1)
        )
        parts = [*parts, *(Part(at, at + 1) for at in dict.fromkeys((*nouns, *halves)))]
        for guard in [part for part in parts if not part.cues.isdisjoint(GUARDS)]:
            if self._within_a_name(guard):
                parts = [part for part in parts if part is not guard]
            else:
                inside = {part for part in parts if guard.start <= part.start and part.end <= guard.end}
                parts = [part for part in parts if part not in inside or (part.value and part.value.day)]
                if not any(part.cues and part.start <= guard.start and guard.end <= part.end for part in parts):
                    self.guards |= guard.cues
                    self.guarded.update(range(guard.start, guard.end))
                    self.negated.update(range(guard.start, guard.end) if Cue.NEGATION in guard.cues else ())
        by_start: list[list[Part]] = [[] for _ in self.words]
        for part in parts:
            by_start[part.start].append(part)
        return by_start

    def _in_names(self, word: str) -> bool:
        index = self._situation.index
        return word in self._vocabulary.rooms or any(
            names.knows(form)
            for form in (self._vocabulary.forms(word) if self._vocabulary.numbers.twin(word) else (word,))
            for names in (index.names, index.place_names, index.hidden_names)
        )

    def _within_a_name(self, part: Part) -> bool:
        """Only a name that is said in full and exactly, such as "Do Not Disturb", can hold a guard."""
        index, said = self._situation.index, self.words
        return any(
            index.names.exactly(said[start:end]) or index.place_names.exactly(said[start:end])
            for start in range(max(0, part.end - LONGEST_NAME_WORDS), part.start + 1)
            for end in range(part.end, min(len(said), start + LONGEST_NAME_WORDS) + 1)
        )
