"""Puts parts together into a clause, and rejects orders that nobody would mean."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest
from typing import Literal

from agenthub.core.text import Words
from agenthub.language.cues import Cue, Meaning, meaning
from agenthub.understanding.parts import Part, Sentence, Value

HOURS_IN_A_DAY = 24
ASPECTS = meaning("brightness color warmth speed position tilt volume temperature humidity battery level setpoint")
_REPEATABLE = meaning("set ask state what dock leave why imperative future complaint")
_NOUNS = meaning("track next previous oscillate weather calendar rain low")
_QUESTION_WORDS = meaning("what which count any who where why")
_LINKS = meaning("in of")
_RELATIONS = meaning("to by at")
_STRUCTURE_ORDER = tuple(
    map(Cue, ("in", "of", "to", "at", "by", "all", "article", "it", "them", "here", "everywhere", "everything"))
)
_STRUCTURE = frozenset(_STRUCTURE_ORDER)
_LEVELS = meaning("max min little much")
_VERBS = meaning("lock unlock open close start stop clean mow up down")


@dataclass(frozen=True, slots=True)
class Segment:
    """Words of a name, kind or place that stand together."""

    words: Words
    link: Cue | None = None
    """The preposition before them. IN allows a place, OF an owner."""
    place_only: bool = False


@dataclass(frozen=True, slots=True)
class Phrase:
    """All that a clause says about its target."""

    segments: tuple[Segment, ...] = ()
    every: bool = False
    scope: Literal["nearby", "here", "everywhere"] = "nearby"
    pronoun: bool = False
    same: bool = False
    """It is of the kind that was last spoken of: "the left one"."""
    other: bool = False
    everything: bool = False


@dataclass(frozen=True, slots=True)
class Framed:
    """The action and arguments of a clause with free text in it."""

    action: str
    args: tuple[tuple[str, str | bool | tuple[str, ...]], ...]
    follows: bool = False
    needs_whole_name: bool = False
    groceries: bool = False
    text: tuple[int, int] | None = field(default=None, compare=False)
    """Where the free text starts and ends."""


@dataclass(frozen=True, slots=True)
class Clause:
    phrase: Phrase
    cues: Meaning = frozenset()
    value: Value | None = None
    relation: Cue | None = None
    """TO, BY or AT, before the value."""
    tint: Value | None = None
    """A colour or white that goes with a brightness: "red at 50%"."""
    without: tuple[Phrase, ...] = ()
    led_by_verb: bool = False
    ends_in_cue: bool = False
    imperative: bool = False
    requested: bool = False
    dependent: bool = False
    """It commands only within a request. "Opening the garage" alone is what a television says."""
    plural: bool = False
    """Its pronoun is "them"."""
    verb_like: bool = False
    """Its first word was read as a kind, and is a verb too: "lock"."""
    spared: tuple[Phrase, ...] = ()
    """What another clause says to leave as it is."""
    frame: Framed | None = None
    lent_kinds: Words = ()
    """A neighbour's word for the kind: "the hall and the landing *lights*"."""
    cost: float = 0
    loose: bool = False
    """The words fit this shape by chance unless it works, so its refusal explains nothing."""
    parts: Sequence[Part] = field(default=(), compare=False)
    """What it was built from, for the trace."""

    @property
    def says_what_to_do(self) -> bool:
        return bool(self.cues or self.value or self.frame)


class _Rejected(Exception):  # noqa: N818
    """These parts make no clause."""


@dataclass
class _Builder:
    sentence: Sentence
    phrases: list[Phrase] = field(default_factory=lambda: [Phrase()])
    """The target, then what is excepted from it."""
    cues: set[Cue] = field(default_factory=set)
    value: Value | None = None
    relation: Cue | None = None
    tint: Value | None = None
    requested: bool = False
    named_a_scale: bool = False
    paused_after_name: bool = False
    opened_with_article: bool = False
    """The first name is then no place, so in "the lights on the landing", "on" is not the command."""
    waiting: list[Cue] = field(default_factory=list)
    """Articles and prepositions that still lack what they introduce."""
    previous: Part | None = None

    def add(self, part: Part) -> None:
        if Cue.FINITE in part.cues:
            target = self.phrases[0]
            has_subject = any(one.link is None for one in target.segments) or bool(self.cues & ASPECTS)
            # After a pause the name was only announced: "le volet, ferme-le".
            has_subject &= not self.paused_after_name
            part = replace(part, cues=part.cues - {Cue.FINITE} | ({Cue.STATE} if has_subject else set()))
        if part.is_noun:
            # In "turn it off, the hall light", the name replaces the pronoun.
            if self.waiting == [Cue.ARTICLE] and self.previous and self.sentence.marks_after(self.previous.start or 1):
                self.phrases[-1] = replace(self.phrases[-1], pronoun=False)
            self._noun(self.sentence.words[part.start])
            self.paused_after_name = bool(self.sentence.marks_after(part.end))
        elif part.value:
            self._value(part.value)
        else:
            # One word can be a verb and a pronoun, or a preposition and an article.
            structure = (frozenset({cue}) for cue in _STRUCTURE_ORDER if cue in part.cues)
            for group in (part.cues - _STRUCTURE - {Cue.CLOCK, Cue.TRANSITIVE}, *structure):
                if group:
                    self._cues(group)
        self.previous = part

    def _noun(self, word: str) -> None:
        phrase, waiting = self.phrases[-1], set(self.waiting)
        link = next(iter(waiting & _LINKS), None)
        after_value = self.previous is not None and self.previous.value is not None
        # "The red lamp" and "two lights" name things. They do not set a colour or a level.
        _require(waiting.isdisjoint(_RELATIONS) and not after_value)
        if self.previous and self.previous.is_noun:
            *others, last = phrase.segments
            segments = (*others, replace(last, words=(*last.words, word)))
        elif link or not phrase.segments:
            segments = (*phrase.segments, Segment((word,), link))
        elif waiting or phrase.segments[0].link is Cue.IN:
            # The place came first: "in the hall, turn on the light".
            _require(len(phrase.segments) == 1 and not self.opened_with_article)
            segments = (replace(phrase.segments[0], place_only=True), Segment((word,)))
        else:
            segments = (*phrase.segments, Segment((word,), place_only=True))
        if not phrase.segments:
            self.opened_with_article = link is None and bool(waiting)
        self.phrases[-1] = replace(phrase, segments=segments, every=phrase.every or Cue.ALL in waiting)
        self.waiting.clear()

    def _value(self, value: Value) -> None:
        relations = _RELATIONS.intersection(self.waiting)
        _require(set(self.waiting) <= {*relations, Cue.ARTICLE})
        if self.previous and Cue.CLOCK in self.previous.cues:
            no_hour = value.unit is not None or (value.number or 0) > HOURS_IN_A_DAY or self.named_a_scale
            _require(value.counted and no_hour)
        if self.value is None:
            self.value, self.relation = value, next(iter(relations), None)
        else:
            level, tint = (self.value, value) if value.is_tint else (value, self.value)
            _require(self.tint is None and tint.is_tint and level.unit is Cue.PERCENT and Cue.BY not in relations)
            self.value, self.tint = level, tint
        self.waiting.clear()

    def _cues(self, cues: Meaning) -> None:
        phrase = self.phrases[-1]
        if cues <= {*_LINKS, *_RELATIONS, Cue.ARTICLE, Cue.ALL}:
            # A preposition comes first in its group: "in all the", never "the in".
            _require(not self.waiting or cues <= {Cue.ARTICLE, Cue.ALL})
            self.waiting += cues
        elif cues & {Cue.IT, Cue.THEM}:
            _require(not phrase.pronoun and set(self.waiting) <= _LINKS)
            # After "the hall light," or "in the hall," a pronoun only points back.
            _require(not phrase.segments or self.paused_after_name)
            self.phrases[-1] = replace(phrase, pronoun=all(segment.link for segment in phrase.segments))
            self.waiting.clear()
        elif cues & {Cue.HERE, Cue.EVERYWHERE}:
            _require(phrase.scope == "nearby" and set(self.waiting) <= _LINKS)
            self.phrases[-1] = replace(phrase, scope="here" if Cue.HERE in cues else "everywhere")
            self.waiting.clear()
        elif Cue.EVERYTHING in cues:
            _require(not phrase.everything and not phrase.pronoun and set(self.waiting) <= {Cue.OF})
            self.phrases[-1] = replace(phrase, everything=True, every=True)
            self.waiting.clear()
        elif cues & {Cue.ONE, Cue.OTHER}:
            _require(not phrase.same and set(self.waiting) <= {Cue.ARTICLE, Cue.ALL})
            self.phrases[-1] = replace(phrase, same=True, other=Cue.OTHER in cues)
            self.waiting.clear()
        elif Cue.EXCEPT in cues:
            _require(not self.waiting and len(self.phrases) == 1)
            self.phrases.append(Phrase())
        elif Cue.REQUEST in cues:
            self.requested = True
        else:
            self._meaning(cues)

    def _meaning(self, cues: Meaning) -> None:
        # Only "the volume", "to the max" and "the next track" follow an article or a preposition.
        nominal = not cues.isdisjoint(ASPECTS | _LEVELS | _NOUNS)
        directed = set(self.waiting) == {Cue.TO} and not cues.isdisjoint({Cue.FORWARD, Cue.REVERSE, Cue.ON, Cue.OFF})
        _require(Cue.ALL not in self.waiting)
        _require(not self.waiting or directed or (nominal and cues.isdisjoint({Cue.UP, Cue.DOWN})))
        _require((cues & self.cues) <= _REPEATABLE | ASPECTS)
        self.cues |= cues
        self.named_a_scale |= cues <= meaning("volume brightness speed")
        self.waiting.clear()


def build_clause(parts: Sequence[Part], sentence: Sentence) -> Clause | None:
    builder = _Builder(sentence)
    try:
        halves = Counter(part.pair for part in parts if part.pair)
        _require(1 not in halves.values())
        for part in parts:
            builder.add(part)
        # A sentence that ends in "the" or "to" was cut off.
        asks_for_level = Cue.ASK in builder.cues and builder.waiting == [Cue.TO]
        _require(bool(parts) and (not builder.waiting or asks_for_level))
        _require(Cue.COMPLAINT not in builder.cues or _is_a_complaint(parts, builder.cues, sentence))
        _require(Cue.SET in builder.cues or not _lacks_an_object(parts))
        _require(not _takes_a_share(parts, sentence))
        # In "unlock the back door, lock", the last word is no part of the name.
        _require(not (len(parts) > 1 and _is_verb_like(parts[-1], sentence) and sentence.marks_after(parts[-1].start)))
        for phrase in builder.phrases:
            _require(not any(_is_a_time(segment, sentence) for segment in phrase.segments))
        _require(all(phrase.segments or phrase.scope == "here" for phrase in builder.phrases[1:]))
    except _Rejected:
        return None
    first = parts[0]
    led_by_verb = not first.cues.isdisjoint({*builder.cues, Cue.REQUEST})
    if builder.phrases[0].segments and not led_by_verb and _has_contracted_verb(parts, sentence):
        builder.cues.add(Cue.STATE)
    return Clause(
        builder.phrases[0],
        _cues_of(frozenset(builder.cues), first),
        builder.value,
        builder.relation,
        tint=builder.tint,
        without=tuple(builder.phrases[1:]),
        led_by_verb=led_by_verb,
        imperative=Cue.IMPERATIVE in builder.cues,
        requested=builder.requested,
        dependent=Cue.GERUND in builder.cues and Cue.ASK not in builder.cues,
        plural=any(Cue.THEM in part.cues for part in parts),
        verb_like=_is_verb_like(first, sentence),
        ends_in_cue=not parts[-1].is_noun,
        parts=parts,
    )


def _is_verb_like(part: Part, sentence: Sentence) -> bool:
    return part.is_noun and sentence.is_kind(part.start) and sentence.holds(_VERBS, part.start, part.end)


def _is_a_complaint(parts: Sequence[Part], cues: set[Cue], sentence: Sentence) -> bool:
    """ "Oh, hot" is none, "it was cold" is over, and "turn on the lamp, I can't see" is two clauses."""
    start, end = parts[0].start, parts[-1].end
    return end - start > 1 and Cue.SET not in cues and not sentence.holds(meaning("past"), start, end)


def _lacks_an_object(parts: Sequence[Part]) -> bool:
    objects = meaning("article all it them everything up down")
    return any(
        Cue.TRANSITIVE in part.cues and not (after and (after.is_noun or after.cues & objects))
        for part, after in zip_longest(parts, parts[1:])
    )


def _takes_a_share(parts: Sequence[Part], sentence: Sentence) -> bool:
    """In "half the lights" and "50% of the lights", the value counts them and is no level."""
    for part, after in pairwise(parts):
        relates = part.cues & _RELATIONS and not sentence.holds(meaning("on"), part.start, part.end)
        if part.is_noun or relates or part.cues & ASPECTS:
            break
        if part.value and part.value.unit is Cue.PERCENT:
            adverb = sentence.holds(_RELATIONS | _LINKS, part.start, part.start + 1)
            links = meaning("of" if part.value.counted else "of article all them")
            return not adverb and not after.cues.isdisjoint(links)
    return False


def _has_contracted_verb(parts: Sequence[Part], sentence: Sentence) -> bool:
    """Tell "the light's off" from "the baby's lamp off"."""
    return any(
        part.is_noun and not after.is_noun and sentence.is_contracted(part.start) for part, after in pairwise(parts)
    )


def _cues_of(cues: Meaning, first: Part) -> Meaning:
    """ "The lamp is too bright" complains, and "is the lamp too bright" asks."""
    complains = Cue.COMPLAINT in cues and Cue.ASK not in first.cues
    commands = complains or (Cue.ENSURE in cues and Cue.ASK not in first.cues and cues.isdisjoint(_QUESTION_WORDS))
    # "A bit dark" is how people say "dark".
    cues -= {Cue.LITTLE} if complains else set()
    return cues - {Cue.IMPERATIVE, Cue.GERUND, *((Cue.ASK, Cue.STATE, Cue.ENSURE) if commands else ())}


def _is_a_time(segment: Segment, sentence: Sentence) -> bool:
    """Tell "in five" and "for ten" from a name."""
    return segment.link is not None and all(map(sentence.is_number, segment.words))


def _require(condition: bool) -> None:
    if not condition:
        raise _Rejected
