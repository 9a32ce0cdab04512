"""Holds the direction and the values of a model's call against those that were said."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from agenthub.actions.places import find_place, here
from agenthub.core.plan import Step
from agenthub.core.text import words
from agenthub.home.model import Entity
from agenthub.language.cues import Cue, Meaning, meaning
from agenthub.understanding.parts import Value
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import VERBS, Stretch
from agenthub.understanding.routing.routes import OPTION_LISTS
from agenthub.understanding.routing.rulings import Mistake, Ruling, Verdict

_OPPOSED = [
    pair
    for one, other in (
        ("on start resume activate", "off stop pause"),
        ("open up", "close down"),
        ("lock arm", "unlock unlatch disarm"),
        ("mute", "unmute"),
        ("next", "previous"),
    )
    for pair in ((meaning(one), meaning(other)), (meaning(other), meaning(one)))
]
_AKIN = [
    meaning(group)
    for group in (
        "on start resume activate run press open up clean mow unmute unlock unlatch arm toggle",
        "off stop pause close down mute dock lock disarm toggle",
        "next",
        "previous",
    )
]
_STEPS = meaning("up down")
_ENDS = meaning("max min fully")
_DEED_FIELDS = ("state", "command", "direction", "mode", "mute")
_ENDING = meaning("off stop pause close down mute toggle")
_SILENCING = meaning("off stop pause mute")
_AT_THE_ENDS = {
    "brightness": (Cue.OFF, Cue.ON),
    "speed": (Cue.OFF, Cue.ON),
    "position": (Cue.CLOSE, Cue.OPEN),
    "tilt": (Cue.CLOSE, Cue.OPEN),
}
"""The deeds that 0 and 100 amount to."""
_PRESENT = {
    "brightness": ("brightness", 100 / 255),
    "speed": ("percentage", 1),
    "volume": ("volume_level", 100),
    "temperature": ("temperature", 1),
}
"""The attribute that holds a field's present level, and the field's units in one of the attribute's."""
_PERCENTAGES = ("brightness", "speed", "volume")
_SCALES = {Cue.CELSIUS: "°C", Cue.FAHRENHEIT: "°F"}
_IMPLIED = {"device.activate": Cue.RUN, "vacuum.clean_room": Cue.CLEAN}
"""Actions that are a deed whatever their arguments."""
_ROBOTS = ("vacuum", "lawn_mower")
OPPOSITE = Mistake("That is the opposite of what the user said.")
OTHER_VALUE = Mistake("Use exactly the value that the user gave, and no other.")
BY_A_STEP = Mistake("The user asked for a change by a step. Use a field that ends in _step.")
TO_A_LEVEL = Mistake("The user named the level to go to. Do not use a field that ends in _step.")


@dataclass(frozen=True)
class Deed:
    """What some stretches of a sentence say is to be done."""

    clues: Clues
    stretches: Sequence[Stretch]

    @cached_property
    def _shared(self) -> Sequence[Stretch]:
        """A stretch that leaves the deed open shares it with its neighbours: "turn the lamp and the fan off"."""
        if any(one.cues & VERBS - {Cue.SET} or _values([one]) for one in self.stretches):
            return self.stretches
        outright = any(one.outright for one in self.stretches)
        return [one for one in self.clues.stretches if one in self.stretches or not (outright and one.outright)]

    @cached_property
    def said(self) -> Meaning:
        """In "turn off the lamp on the landing", "on" is no deed."""
        parts = [part for one in self._shared for part in one.parts]
        articles = {part.start for part in parts if Cue.ARTICLE in part.cues}
        says_off = any(Cue.OFF in part.cues for part in parts)
        kept = (part for part in parts if not (says_off and Cue.ON in part.cues and part.end in articles))
        return frozenset(cue for part in kept for cue in part.cues)

    @cached_property
    def values(self) -> list[Value]:
        return _values(self._shared)

    @cached_property
    def numbers(self) -> set[float]:
        return {abs(value.number) for value in self.values if value.number is not None and not value.is_tint}

    @property
    def is_relative(self) -> bool:
        """Tell "up by 10" and "dimmer" from "down to 10"."""
        return bool(self.said & _STEPS) and self.said.isdisjoint({Cue.TO, Cue.AT, *_ENDS})

    def mended(self, arguments: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
        """Small models fill in every field. Keep those that the speaker's words bear out, if there are any."""
        mended, numeric = dict(arguments), _numeric(arguments)
        if mended.get("state") == "toggle" and Cue.TOGGLE not in self.said and len(self.said & {Cue.ON, Cue.OFF}) == 1:
            mended["state"] = "on" if Cue.ON in self.said else "off"
        if any(key.startswith("temperature") for key in numeric):
            mended.pop("unit", None)
            if scale := next((_SCALES[one.unit] for one in self.values if one.unit in _SCALES), None):
                mended["unit"] = scale
        borne_out = [
            key
            for key, number in numeric.items()
            if key.endswith("_step") == self.is_relative
            and (abs(number) in self.numbers if self.numbers else self.is_relative and number)
        ]
        if (
            borne_out
            and not any(value.is_tint for value in self.values)
            and self.said.isdisjoint({Cue.COLOR, Cue.WARMTH})
        ):
            extra = (*numeric, "color", "mute", "oscillate", "direction")
            return {key: value for key, value in mended.items() if key in borne_out or key not in extra}
        if "direction" in mended and not (self.values or self.is_relative):
            return {key: value for key, value in mended.items() if key not in numeric}
        return mended

    @property
    def is_stated(self) -> bool:
        """Tell whether any known word says what is to be done."""
        return bool(self.values or self.said & {*VERBS, *_ENDS, Cue.COMPLAINT})

    def check(self, step: Step, entity: Entity) -> Iterator[Ruling]:
        said, done = self.said, _cues_of(step)
        if not any(key.startswith("tilt") for key in step.args) and self.clues.situation.kinds.includes(
            "awning", entity
        ):
            # The checks take "up" to open, and an awning opens downwards.
            said, done = _upside_down(said), _upside_down(done) if step.args.get("direction") else done
        for one, other in _OPPOSED:
            if done & one and said & other:
                # "It's too bright" may well be answered by closing.
                yield Verdict.ASK if Cue.COMPLAINT in said or said & one else OPPOSITE
        verbs = said & VERBS - {Cue.SET}
        if not verbs and Cue.HOME in said and entity.domain in _ROBOTS:
            verbs = meaning("dock")
        if verbs and done and not any(group & verbs and group & done for group in _AKIN) and not self.values:
            yield Verdict.ASK
        if Cue.TOGGLE in done and Cue.TOGGLE not in said and any(verbs & one for one, _ in _OPPOSED):
            yield OPPOSITE
        yield from self._of_values(step, done)
        yield from self._of_levels(step, done, entity)
        if step.action == "mode.set":
            yield from self._of_the_mode(str(step.args["text"]), entity)
        if step.action == "vacuum.clean_room":
            yield from self._of_the_room(step.args.get("room"))

    def _of_the_room(self, room: JsonValue) -> Iterator[Ruling]:
        clues = self.clues
        chosen = find_place(str(room), clues.situation) if room else here(clues.situation)
        meant = [
            *clues.places.values(),
            *([here(clues.situation)] if Cue.HERE in clues.cues or not clues.places else []),
        ]
        if chosen and not any(where and set(chosen.places) <= set(where.places) for where in meant):
            yield Verdict.ASK

    def check_playing(self, step: Step) -> Iterator[Ruling]:
        """A word such as "stop" asks for no music, unless it is part of the title."""
        said, title = self.clues.sentence.words, set(words(str(step.args.get("text", ""))))
        if all(
            any(part.cues & _SILENCING and not title.issuperset(said[part.start : part.end]) for part in one.parts)
            for one in self.stretches
        ):
            yield Verdict.ASK

    def _of_levels(self, step: Step, done: Meaning, entity: Entity) -> Iterator[Ruling]:
        """Judge what was said of a level without a number: a colour, "to the maximum", "it's too cold"."""
        said = self.said
        sets = said & {Cue.MAX, Cue.TO} or (self.values and 0 not in self.numbers)
        if sets and done & {Cue.OFF, Cue.STOP} and said.isdisjoint(_ENDING):
            yield Verdict.ASK
        # "Too bright, turn it down" and "lower the blind a little" ask for less, and not for none.
        goes_all_the_way = done & {Cue.OFF, Cue.STOP} or (Cue.LITTLE in said and done & {Cue.OPEN, Cue.CLOSE})
        if self.is_relative and goes_all_the_way and said.isdisjoint(_SILENCING):
            only_complains = not any(
                part.cues & _STEPS and Cue.COMPLAINT not in part.cues for one in self.stretches for part in one.parts
            )
            yield Verdict.ASK if only_complains and Cue.LITTLE not in said else BY_A_STEP
        if self.numbers:
            return
        end, way = said & {Cue.MAX, Cue.MIN}, said & _STEPS
        for key, level in _numeric(step.args).items():
            if key in _PERCENTAGES and len(end) == 1 and not way and (level > 50) != (Cue.MAX in end):
                yield OPPOSITE
            if key in _PRESENT and Cue.COMPLAINT in said and len(way) == 1 and entity.state != "off":
                attribute, scale = _PRESENT[key]
                present = entity.number(attribute)
                if present is not None and (level > present * scale) != (Cue.UP in way):
                    yield BY_A_STEP

    def _of_the_mode(self, chosen: str, entity: Entity) -> Iterator[Ruling]:
        """A model may find the mode that fits a wish, but not put another in place of one that was said."""
        said, options = self.clues.sentence.words, self.clues.situation.language.vocabulary.options
        heard = {*said, *(word for at in range(len(said)) for _, key in options.at(said, at) for word in words(key))}
        if heard.issuperset(words(chosen)):
            return
        others = (words(one) for name in OPTION_LISTS for one in entity.texts(name))
        turns_off = words(chosen) == ("off",)
        if turns_off != (Cue.OFF in self.said) or (not turns_off and any(map(heard.issuperset, filter(None, others)))):
            yield Verdict.ASK

    def _of_values(self, step: Step, done: Meaning) -> Iterator[Ruling]:
        said, used = self.said, _numeric(step.args)
        colors = {value.color for value in self.values if value.color}
        steps = any(key.endswith("_step") for key in used)
        if colors and step.action == "light.set" and step.args.get("color") not in colors:
            yield OTHER_VALUE
        if self.numbers and (levels := {abs(number) for key, number in used.items() if not key.startswith("kelvin")}):
            closing = {100 - number for number in self.numbers} if said & {Cue.CLOSE, Cue.DOWN} else set()
            yield from [] if levels <= self.numbers | closing else [OTHER_VALUE]
            if steps != self.is_relative and step.action != "cover.move":
                yield TO_A_LEVEL if steps else BY_A_STEP
        elif self.numbers and "text" not in step.args and not (step.action == "device.turn" and Cue.ON in said):
            yield OTHER_VALUE if any(value.unit and value.counted for value in self.values) else Verdict.ASK
        elif not self.values and said.isdisjoint({*_ENDS, Cue.COMPLAINT}):
            if self.is_relative and done.isdisjoint({*_STEPS, Cue.OPEN, Cue.CLOSE}):
                yield BY_A_STEP
            # With every word known, nothing in the sentence can stand for a level or a colour.
            plain = not any(self.clues.is_strange(at) for one in self.stretches for at in one.span)
            ends = {key for key in _AT_THE_ENDS if step.args.get(key) in (0, 100)}
            settings = {key for key, value in step.args.items() if value is not False} - {*_DEED_FIELDS, *ends, "room"}
            if settings and not self.is_relative and (plain or Cue.OFF in said) and said & VERBS - {Cue.SET}:
                yield Verdict.ASK

    def worded_actions(self) -> set[str]:
        """Give the actions with free text whose usual words, such as "add" or "play", begin one of the stretches."""
        said, frames = self.clues.sentence.words, self.clues.situation.language.vocabulary.frames
        leads = ((frame, one.lead) for frame in frames for one in self.stretches)
        return {frame.action for frame, at in leads if any(end > at for end, _ in frame.before.at(said, at))}

    def check_list(self, step: Step) -> Iterator[Ruling]:
        """A model may come up with items to add, and with none to take away."""
        clues, items = self.clues, step.args.get("items")
        worded = {action for action in self.worded_actions() if action.startswith("list.")}
        if worded and step.action not in worded:
            yield OPPOSITE
        heard = set(clues.sentence.words)
        unheard = [heard.isdisjoint(words(str(it))) for it in items] if isinstance(items, list) else []
        if step.action != "list.add" and any(unheard):
            yield Verdict.ASK
        groceries = clues.situation.language.vocabulary.groceries
        says_an_item = any(groceries[clues.sentence.words[at : at + 1]] for one in self.stretches for at in one.span)
        if says_an_item and unheard and all(unheard):
            yield Verdict.ASK


def _values(stretches: Sequence[Stretch]) -> list[Value]:
    """A word that can be a cue as well, such as "low" or "warm", is no sure value."""
    cues = {part.start for one in stretches for part in one.parts if part.cues}
    return [part.value for one in stretches for part in one.parts if part.value and part.start not in cues]


def _numeric(arguments: Mapping[str, JsonValue]) -> dict[str, float]:
    return {key: one for key, one in arguments.items() if isinstance(one, int | float) and not isinstance(one, bool)}


def _upside_down(cues: Meaning) -> Meaning:
    return frozenset({Cue.UP: Cue.DOWN, Cue.DOWN: Cue.UP}.get(cue, cue) for cue in cues)


def _cues_of(step: Step) -> Meaning:
    """Most arguments that choose a deed are named as its cue is."""
    cues = {Cue(str(step.args[key])) for key in _DEED_FIELDS if str(step.args.get(key)) in Cue.__members__.values()}
    if (mute := step.args.get("mute")) is not None:
        cues.add(Cue.MUTE if mute else Cue.UNMUTE)
    for key, value in _numeric(step.args).items():
        if key.endswith("_step") or key == "notches":
            cues.add(Cue.UP if (value > 0) != (key == "kelvin_step") else Cue.DOWN)
        elif key in _AT_THE_ENDS and value in (0, 100):
            cues.add(_AT_THE_ENDS[key][bool(value)])
    if step.action in _IMPLIED:
        cues.add(_IMPLIED[step.action])
    return frozenset(cues)
