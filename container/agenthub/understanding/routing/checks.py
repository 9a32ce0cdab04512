"""Holds what a model wants to do against what the speaker said. Only the speaker's own words can permit it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from agenthub.core.plan import Step
from agenthub.home.model import Entity
from agenthub.language.cues import Cue, Meaning, meaning
from agenthub.understanding.parts import Value
from agenthub.understanding.routing.candidates import COMFORTS
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import VERBS, Mood, Stretch

STRANGE_WORDS = 2
_OPPOSED = [
    (meaning(one), meaning(other))
    for one, other in (
        ("on start resume activate", "off stop pause"),
        ("open up", "close down"),
        ("lock arm", "unlock unlatch disarm"),
        ("mute", "unmute"),
        ("next", "previous"),
    )
]
_QUALIFIERS = meaning("except correction other")
_MANY = meaning("all everywhere everything them")
_ASPECTS = {
    "light": meaning("brightness color warmth"),
    "media_player": meaning("volume mute unmute track"),
    "climate": meaning("temperature setpoint"),
}
_DEEDS = frozenset({*VERBS, Cue.COMPLAINT, Cue.BRIGHTNESS, Cue.VOLUME, Cue.TEMPERATURE})


class Verdict(Enum):
    GO = auto()
    ASK = auto()
    """It may be right, and only the speaker can say."""


@dataclass(frozen=True, slots=True)
class Mistake:
    """The model misread the sentence, and may try once more."""

    advice: str
    reply: str = "models.not_done"


@dataclass(frozen=True, slots=True)
class Veto:
    """Nothing that a model could do would be right."""

    speech: str


Ruling: TypeAlias = Verdict | Mistake | Veto
QUESTION = Mistake("The user only asked. Change nothing, and answer the question.", "models.only_asked")


@dataclass(frozen=True)
class Checker:
    clues: Clues
    focus: Sequence[str] = ()
    tainted: bool = False
    """The model has read text that anybody could have written."""

    def check(self, step: Step, targets: Sequence[Entity]) -> Ruling:
        """Judge a call that has effects."""
        situation = self.clues.situation
        if not situation.language.has_grammar:
            trusted = situation.config.models.trust_other_languages and "?" not in self.clues.sentence.text
            return Verdict.GO if trusted and not self.tainted and not self.clues.hidden else Verdict.ASK
        rulings = list(self._of_the_home(step, targets) if step.target else self._of_the_rest(step))
        rulings += [] if self.clues.complete and self.clues.stretches else [Verdict.ASK]
        return next((one for kind in (Veto, Mistake, Verdict) for one in rulings if isinstance(one, kind)), Verdict.GO)

    def _of_the_rest(self, step: Step) -> Iterator[Ruling]:
        """A memory may hold any words. An outside tool may be needed to answer a question, so it is asked about."""
        clues = self.clues
        moods = {stretch.mood for stretch in clues.stretches}
        is_text = step.action == "memory.remember"
        if Mood.LATER in moods and not is_text:
            yield Veto(clues.situation.language.replies.say("not_now"))
        plain = Mood.ASKS not in moods if is_text else moods == {Mood.WISHES}
        unasked = step.action == "turn.undo" and Cue.UNDO not in clues.cues
        if self.tainted or not plain or unasked or step.action.endswith(".forget"):
            yield Verdict.ASK

    def _of_the_home(self, step: Step, targets: Sequence[Entity]) -> Iterator[Ruling]:
        clues, say = self.clues, self.clues.situation.language.replies.say
        # An item or a title may hold a room, a day or a device.
        has_text = step.action.startswith("list.") or step.action == "media.play"
        placed = not has_text and any(set(span) - clues.spent for span in clues.places)
        for entity in targets:
            ties = clues.ties(entity)
            stretches = [one for one in clues.stretches if ties.intersection(one.span)] or clues.stretches
            yield from self._by_mood(stretches, has_text=has_text)
            whole = entity.id in clues.named and clues.named[entity.id].whole
            if not has_text:
                if clues.absent and not clues.is_placed(entity):
                    yield Verdict.ASK if whole else Veto(say("refusals.unknown_place", place=clues.absent))
                if clues.hidden and not whole:
                    yield Veto(say("refusals.unknown_name", name=clues.hidden))
                yield from _by_deed(step, entity, stretches)
                yield from (
                    [Verdict.ASK] if (entity.id in clues.named or clues.kinds) and self._rambles(stretches) else []
                )
            if entity.id in clues.named:
                yield from self._by_name(entity, stretches, placed=placed)
            else:
                yield from self._by_kind(entity, stretches, len(targets), placed=placed)
        if not has_text and (clues.cues & _QUALIFIERS or self._names_a_strange_place()):
            yield Verdict.ASK

    def _by_mood(self, own: Sequence[Stretch], *, has_text: bool) -> Iterator[Ruling]:
        say, moods = self.clues.situation.language.replies.say, {stretch.mood for stretch in own}
        others = [stretch for stretch in self.clues.stretches if stretch not in own]
        # "At seven, turn on the lamp": a time with no deed of its own belongs to the rest.
        if Mood.LATER in moods or any(one.mood is Mood.LATER and one.cues.isdisjoint(VERBS) for one in others):
            yield Verdict.ASK if has_text else Veto(say("not_now"))
        elif moods == {Mood.ASKS}:
            yield QUESTION
        elif moods and moods <= {Mood.ASKS, Mood.DENIES}:
            yield Veto(say("models.not_asked"))
        elif moods != {Mood.WISHES} or any(one.mood not in (Mood.WISHES, Mood.ASKS) for one in others):
            yield Verdict.ASK

    def _by_name(self, entity: Entity, own: Sequence[Stretch], *, placed: bool) -> Iterator[Ruling]:
        clues = self.clues
        whole, rivals = clues.named[entity.id].whole, clues.rivals(entity)
        if placed and not (whole and len(rivals) == 1 and not clues.spent):
            rivals = list(filter(clues.is_placed, rivals))
        many = bool(clues.cues & _MANY) or any(word.many for said in clues.kinds.values() for word in said)
        near = [one for one in rivals if one.area_id == entity.area_id]
        settled = len(rivals) == 1 or many or (self._is_at_hand(entity) and len(near) == 1)
        # One shared word makes a name only beside a verb: "I spilt my coffee" does not ask for the machine.
        if entity not in rivals or not settled or not (whole or any(one.cues & _DEEDS for one in own)):
            yield Verdict.ASK

    def _by_kind(self, entity: Entity, own: Sequence[Stretch], count: int, *, placed: bool) -> Iterator[Ruling]:
        clues = self.clues
        reach = clues.is_placed(entity) or (self._is_at_hand(entity) and (not placed or Cue.HERE in clues.cues))
        if placed and not reach and len(clues.stretches) == 1:
            yield Mistake(f"{entity.id} is not in the place that the user named.")
        if {at for span in clues.kind_spans(entity) for at in span} - clues.spent:
            anywhere = (count == 1 and self._is_the_only_one(entity)) or clues.cues & _MANY - {Cue.THEM}
            if not (reach or (anywhere and not placed and Cue.HERE not in clues.cues)) or self._is_qualified(entity):
                yield Verdict.ASK
        elif not (reach and self._is_implied(entity, own)):
            yield Verdict.ASK

    def _is_at_hand(self, entity: Entity) -> bool:
        return entity.id in self.focus or (
            entity.area_id is not None and entity.area_id == self.clues.situation.area_id
        )

    def _is_implied(self, entity: Entity, own: Sequence[Stretch]) -> bool:
        """With no word for it, only what makes a room comfortable is meant, and only if nothing else is named."""
        clues = self.clues
        if Cue.EVERYTHING in clues.cues and clues.situation.kinds.includes("everything", entity):
            return True
        # What a television says has none of these.
        addressed = any(one.outright or one.cues & _DEEDS for one in own) or Cue.HERE in clues.cues or clues.places
        if self.tainted or clues.named or clues.kinds or not addressed:
            return False
        aspects = {domain for domain, cues in _ASPECTS.items() if cues & clues.cues}
        if entity.id in self.focus and clues.leans_on_context:
            return True
        return entity.domain in (aspects or COMFORTS) and not self._has_a_strange_object()

    def _rambles(self, own: Sequence[Stretch]) -> bool:
        """Tell "we bought the lamp on sale last year", which only mentions a device, from a command."""
        return not any(one.outright or sum(map(self._is_strange, one.span)) < STRANGE_WORDS for one in own)

    def _is_the_only_one(self, entity: Entity) -> bool:
        kinds = self.clues.situation.kinds
        said = (word.kind for span in self.clues.kind_spans(entity) for word in self.clues.kinds[span])
        return all(kinds.members(kind, None) <= {entity.id} for kind in said)

    def _is_qualified(self, entity: Entity) -> bool:
        """Tell "the aquarium light", which this home may lack, from "the light"."""
        clues = self.clues
        before = clues.situation.language.vocabulary.data.names.head == "last"
        spans = clues.kind_spans(entity)
        return bool(spans) and all(self._is_strange(span.start - 1 if before else span.stop) for span in spans)

    def _has_a_strange_object(self) -> bool:
        """Tell "turn off the thingamajig" from "make it cosy"."""
        switches = self.clues.cues & meaning("on off open close start stop toggle")
        return bool(switches) and any(map(self._is_strange, range(len(self.clues.sentence.words))))

    def _names_a_strange_place(self) -> bool:
        parts = [part for stretch in self.clues.stretches for part in stretch.parts]
        after_in = {part.end for part in parts if Cue.IN in part.cues}
        after_in -= {part.end for part in parts if Cue.ON in part.cues}
        articles = (part for part in parts if Cue.ARTICLE in part.cues)
        return any(self._is_strange(one.end) for one in articles if one.start in after_in or one.end in after_in)

    def _is_strange(self, at: int) -> bool:
        """Tell whether a word is none that the grammar knows, and stands in no kind, place or name."""
        clues = self.clues
        known = [range(part.start, part.end) for stretch in clues.stretches for part in stretch.parts]
        return (
            any(at in stretch.span for stretch in clues.stretches)
            and not any(at in span for span in (*known, *clues.kinds, *clues.places))
            and not any(at in naming.positions and naming.whole for naming in clues.named.values())
        )


def _by_deed(step: Step, entity: Entity, stretches: Sequence[Stretch]) -> Iterator[Ruling]:
    said = frozenset(cue for stretch in stretches for cue in stretch.cues)
    done = _cues_of(step)
    for pair in _OPPOSED:
        for one, other in (pair, pair[::-1]):
            if done & one and said & other and not said & one:
                # "It's too bright" may well be answered by closing, and "lower the lamp" by a level.
                yield Verdict.ASK if Cue.COMPLAINT in said else Mistake("That is the opposite of what the user said.")
    values = [part.value for stretch in stretches for part in stretch.parts if part.value]
    if not _keeps_to(step, values) or (Cue.TOGGLE in done and Cue.TOGGLE not in said and said & {Cue.ON, Cue.OFF}):
        yield Mistake("Use exactly the value that the user gave, and nothing else.")
    settings = {key for key in step.args if key not in ("state", "command", "direction", "mode")}
    if said & {Cue.UP, Cue.DOWN} and not values and entity.domain != "cover" and not done & {Cue.UP, Cue.DOWN}:
        if said.isdisjoint({Cue.MAX, Cue.MIN, Cue.FULLY, Cue.COMPLAINT}):
            yield Mistake("The user asked for a change by a step. Use a field that ends in _step.")
    elif settings and not values and said & VERBS and said & VERBS <= {Cue.SET, Cue.OFF} and Cue.OFF in said:
        yield Verdict.ASK


def _cues_of(step: Step) -> Meaning:
    """Most arguments that choose a deed are named as its cue is."""
    cues = {Cue(value) for value in step.args.values() if isinstance(value, str) and value in set(Cue)}
    for key, value in step.args.items():
        if key == "mute":
            cues.add(Cue.MUTE if value else Cue.UNMUTE)
        elif isinstance(value, int | float) and key.endswith("_step") and key != "kelvin_step":
            cues.add(Cue.UP if value > 0 else Cue.DOWN)
        elif key in ("kelvin_step", "notches"):
            cues |= {Cue.UP, Cue.DOWN}
        elif key == "brightness":
            cues.add(Cue.ON if value else Cue.OFF)
        elif key == "position" and value in (0, 100):
            cues.add(Cue.OPEN if value else Cue.CLOSE)
    return frozenset(cues)


def _keeps_to(step: Step, values: Sequence[Value]) -> bool:
    """A number or colour that was said must be used, and no other beside it."""
    colors = {value.color for value in values if value.color}
    numbers = {value.number for value in values if value.counted and value.number is not None}
    with_units = {value.number for value in values if value.counted and value.unit}
    used = {abs(one) for one in step.args.values() if isinstance(one, int | float) and not isinstance(one, bool)}
    if colors and step.action == "light.set" and step.args.get("color") not in colors:
        return False
    numbers |= {100 - number for number in numbers} if step.action == "cover.move" else set()
    if numbers and used:
        return used <= {abs(number) for number in numbers}
    return not with_units or step.action == "device.turn" or "text" in step.args
