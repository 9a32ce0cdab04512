"""Tells what each stretch of a sentence may be about: by its names and kinds, else by its verbs and its wording."""

from collections.abc import Iterator
from dataclasses import dataclass

from agenthub.core.text import Words
from agenthub.language.cues import Cue, meaning
from agenthub.language.vocabulary import FrameWords
from agenthub.understanding.routing.calendars import may_be_about_events
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import VERBS, Mood, Stretch

_IMPLIED_KINDS = [
    (meaning(cues), kinds.split())
    for cues, kinds in (
        ("brightness color warmth", "light"),
        ("volume mute unmute track next previous resume", "player"),
        ("pause stop start", "player vacuum mower"),
        ("temperature setpoint degrees celsius fahrenheit", "thermostat"),
        ("humidity", "humidifier dehumidifier"),
        ("speed oscillate", "fan"),
        ("position tilt open close", "cover"),
        ("lock unlock unlatch", "lock"),
        ("arm disarm", "alarm"),
        ("clean dock", "vacuum"),
        ("mow", "mower"),
        ("weather rain snow sun wind outside", "weather"),
        ("calendar", "calendar"),
        ("who", "person"),
        ("battery", "battery"),
        ("everything", "everything"),
    )
]
_WORDED_KINDS = {"list": "list", "media": "player"}
_LEADING = meaning("filler opener request and")
TALK_WORDS = 2


@dataclass(frozen=True, slots=True)
class Topic:
    stretch: Stretch
    names: bool
    """It holds a name, or a part of one."""
    names_wholly: bool
    is_for_a_list: bool
    kinds: tuple[str, ...]
    """Those that it says, outside a name."""
    implied: tuple[str, ...]
    """The kinds that its verbs, values and wording suggest."""
    worded: frozenset[str]
    """The actions with free text whose wording it has."""
    strange: tuple[int, ...]
    """The positions of the words that are no cue, value, kind, place or sure name."""

    @property
    def points(self) -> bool:
        return bool(self.names or self.kinds or self.implied)

    @property
    def says_its_target(self) -> bool:
        """Without a verb, a part of a name may be chance: "crumbs on the floor" is not about the Floor Lamp."""
        return bool(self.names_wholly or self.kinds or (self.names and self.stretch.outright))

    @property
    def is_talk(self) -> bool:
        """It may be about something other than the home."""
        has_verb = bool(self.stretch.cues & VERBS) or (self.is_for_a_list and self.says_its_target)
        commands = has_verb and self.stretch.mood is not Mood.ASKS
        return not commands and len(self.strange) >= (TALK_WORDS if self.says_its_target else 1)


def topics(clues: Clues) -> list[Topic]:
    found = [_topic(stretch, clues) for stretch in clues.stretches]
    if not any(one.is_for_a_list and one.says_its_target for one in found):
        return found
    # Between the commas of "add oil, bin bags and tea to the list" stand items, and no wishes of their own.
    openings = [one.before for one in clues.situation.language.vocabulary.frames if one.action.startswith("list.")]

    def stands_alone(stretch: Stretch) -> bool:
        adds = any(one[clues.sentence.words[at : at + 1]] for one in openings for at in _starts(stretch))
        return (stretch.outright or stretch is clues.stretches[0]) and (not adds or bool(stretch.cues & VERBS))

    return [one for one in found if one.names or one.kinds or set(one.implied) - {"list"} or stands_alone(one.stretch)]


def _starts(stretch: Stretch) -> set[int]:
    return {stretch.span.start, *(part.end for part in stretch.parts if part.cues & _LEADING)}


def _topic(stretch: Stretch, clues: Clues) -> Topic:
    vocabulary, said = clues.situation.language.vocabulary, clues.sentence.words
    named = [one for one in clues.named.values() if not one.positions.isdisjoint(stretch.span)]
    whole = any(one.whole for one in named)
    kinds = _kinds(stretch, clues, named=bool(named))
    known = {at for span in (*clues.kinds, *clues.places) for at in span}
    known.update(at for part in stretch.parts for at in range(part.start, part.end))
    known.update(at for one in named if one.whole or stretch.outright for at in one.positions)
    starts = _starts(stretch)
    worded = frozenset(
        frame.action for frame in vocabulary.frames if any(_fits(frame, said, start) for start in starts)
    )
    # A command that says its target needs no guess at another.
    settled = (whole or kinds) and stretch.outright and not stretch.cues & {Cue.COMPLAINT, Cue.EVERYTHING}
    implied = [] if settled else list(_implied(stretch, worded, by_verbs=not (whole or kinds)))
    if not settled and may_be_about_events(stretch, clues):
        implied.append("calendar")
    remarks = stretch.mood is not Mood.ASKS and stretch.cues.isdisjoint(VERBS) and not (whole or kinds)
    if remarks and any(vocabulary.groceries[said[at : at + 1]] for at in stretch.span):
        implied.append("list")
    return Topic(
        stretch,
        names=bool(named),
        names_wholly=whole,
        is_for_a_list="list" in (*kinds, *implied) or any(one.entity.domain == "todo" for one in named),
        kinds=tuple(dict.fromkeys(kinds)),
        implied=tuple(dict.fromkeys(implied)),
        worded=worded,
        strange=tuple(at for at in stretch.span if at not in known and said[at] not in vocabulary.minor),
    )


def _kinds(stretch: Stretch, clues: Clues, *, named: bool) -> list[str]:
    spans = [span for span in clues.kinds if span.start in stretch.span]
    # In "switch the fan off", the first word is no kind.
    verbs = {part.start for part in stretch.parts if part.cues & VERBS}
    nouns = [span for span in spans if span.start not in verbs] or ([] if named else spans)
    # The plural in "the hall and landing lights" goes with more than the name before it.
    shared = bool(clues.cues & {Cue.AND, Cue.EXCEPT})
    return [
        word.kind
        for span in nouns
        for word in clues.kinds[span]
        if (shared and word.many) or not clues.spent.issuperset(span)
    ]


def _fits(frame: FrameWords, said: Words, start: int) -> bool:
    """Compare only a frame's fixed words. One that opens with none needs two in its middle to be told from chance."""
    left = next((end for end, _ in frame.before.at(said, start)), len(said))
    if left >= len(said) or frame.follows or frame.groceries:
        return False
    rest = range(left + 1, len(said) + 1)
    if frame.between is None:
        return left > start and any(frame.after[said[at:]] for at in rest)
    # "Put ... on ..." is for a list only if it says one, and then the list is found by that word.
    return not frame.action.startswith("list.") and any(
        end < len(said) and (left > start or end > at + 1) for at in rest for end, _ in frame.between.at(said, at)
    )


def _implied(stretch: Stretch, worded: frozenset[str], *, by_verbs: bool) -> Iterator[str]:
    values = [part.value for part in stretch.parts if part.value]
    cues = stretch.cues if by_verbs else stretch.cues - VERBS
    cues |= {value.unit for value in values if value.unit and not value.is_tint}
    yield from (kind for hints, kinds in _IMPLIED_KINDS if hints & cues for kind in kinds)
    yield from ("light" for value in values if value.is_tint)
    yield from filter(None, (_WORDED_KINDS.get(action.partition(".")[0]) for action in sorted(worded)))
