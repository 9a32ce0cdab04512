"""Holds what a model wants to do against what the speaker said. Only the speaker's own words can permit it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from agenthub.actions.kinds import KINDS
from agenthub.core.plan import DEFER, UNDO, Step
from agenthub.delivery.recipients import SEND
from agenthub.home.model import Entity
from agenthub.language.cues import Cue, meaning
from agenthub.understanding.routing.calendars import check_event
from agenthub.understanding.routing.candidates import COMFORTS
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.deeds import Deed
from agenthub.understanding.routing.moods import VERBS, Mood, Stretch
from agenthub.understanding.routing.rulings import QUESTION, Mistake, Ruling, Verdict, Veto
from agenthub.understanding.routing.sending import check_message
from agenthub.understanding.routing.timing import (
    GIVE_THE_TIME,
    ON_THE_SCHEDULE,
    check_deferral,
    check_schedule,
    speech_of,
    without_times,
)
from agenthub.understanding.times.later import command_spans
from agenthub.wording.lexicon import LEXICON

_QUALIFIERS = meaning("except correction other")
_MANY = meaning("all everywhere everything them")
_ASPECTS = {
    "light": meaning("brightness color warmth"),
    "media_player": meaning("volume mute unmute track"),
    "climate": meaning("temperature setpoint"),
}
_DEEDS = frozenset({*VERBS, Cue.COMPLAINT, Cue.BRIGHTNESS, Cue.VOLUME, Cue.TEMPERATURE})


@dataclass(frozen=True)
class Checker:
    clues: Clues
    focus: Sequence[str] = ()
    tainted: bool = False
    """The model has read text that anybody could have written."""
    opening: Clues | None = None
    """The sentence that led to the question which this one answers."""

    def check(self, step: Step, targets: Sequence[Entity]) -> Ruling:
        """Judge a call that has effects."""
        situation = self.clues.situation
        if not situation.language.has_grammar:
            trusted = situation.config.models.trust_other_languages and "?" not in self.clues.sentence.text
            return Verdict.GO if trusted and not self.tainted and not self.clues.hidden else Verdict.ASK
        if step.action == DEFER:
            now = step.model_copy(update={"action": step.args["action"], "args": step.args["args"]})
            timeless = replace(self, clues=without_times(self.clues))
            rulings = [*check_deferral(step, self.clues), *timeless._of_the_home(now, targets)]
        elif step.action in ON_THE_SCHEDULE:
            rulings = list(check_schedule(step, targets, self.clues))
            rulings += [Verdict.ASK] if self.tainted else []
        else:
            rulings = list(self._of_the_home(step, targets) if step.target else self._of_the_rest(step))
        rulings += [] if self.clues.complete and self.clues.stretches else [Verdict.ASK]
        return next((one for kind in (Veto, Mistake, Verdict) for one in rulings if isinstance(one, kind)), Verdict.GO)

    def _of_the_rest(self, step: Step) -> Iterator[Ruling]:
        """A memory may hold any words. An outside tool may be needed to answer a question, so it is asked about."""
        clues = self.clues
        if step.action == SEND:
            yield from check_message(step, clues, tainted=self.tainted)
            return
        moods = {stretch.mood for stretch in clues.stretches}
        is_text = step.action == "memory.remember"
        if Mood.LATER in moods and not is_text:
            yield Veto(clues.situation.language.replies.say("not_now"))
        plain = Mood.ASKS not in moods if is_text else moods == {Mood.WISHES}
        unasked = step.action == UNDO and Cue.UNDO not in clues.cues
        unasked |= is_text and not clues.asks_to_remember(anywhere=True)
        if self.tainted or not plain or unasked or step.action.endswith(".forget"):
            yield Verdict.ASK

    def _of_the_home(self, step: Step, targets: Sequence[Entity]) -> Iterator[Ruling]:
        clues = self.clues
        if step.action.startswith("calendar."):
            yield from check_event(step, targets, clues, tainted=self.tainted)
            return
        # An item or a title may hold a room, a day or a device.
        has_text = step.action.startswith("list.") or step.action == "media.play"
        # A list is in no room, and a robot is not yet in the room that it is to clean.
        elsewhere = step.action.startswith(("list.", "vacuum.clean_room"))
        placed = any(set(span) - clues.spent for span in clues.places) and not elsewhere
        for entity in targets:
            own = clues.stretches_about([entity])
            yield from self._by_mood(own, has_text=has_text)
            # "Compare this with my shopping list" names a target, and would leave the deed to what the model has read.
            deed = Deed(clues, own)
            if self.tainted and not (step.action in deed.worded_actions() if has_text else deed.is_stated):
                yield Verdict.ASK
            if step.action.startswith("list."):
                yield from deed.check_list(step)
            elif has_text:
                yield from deed.check_playing(step)
            else:
                yield from self._by_what_is_missing(entity, own)
                yield from deed.check(step, entity)
                only_mentioned = self._only_mentions(step, entity, own) or self._is_a_landmark(step, entity, own)
                yield from [Verdict.ASK] if only_mentioned else []
            yield from self._by_the_opening(step, entity, has_text=has_text)
            if entity.id in clues.named:
                yield from self._by_name(entity, own, placed=placed)
            elif not (step.action == "vacuum.clean_room" and self._is_the_only_cleaner(entity)):
                yield from self._by_kind(entity, own, len(targets), placed=placed, plays=step.action == "media.play")
        if not has_text and (clues.cues & _QUALIFIERS or self._names_a_strange_place()):
            yield Verdict.ASK

    def _by_the_opening(self, step: Step, entity: Entity, *, has_text: bool) -> Iterator[Ruling]:
        """An answer such as "the desk lamp" permits no more than the sentence that it completes."""
        opening = self.opening
        if opening is None or any(one.outright for one in self.clues.stretches):
            return
        wishes = all(one.mood is Mood.WISHES for one in opening.stretches)
        if not wishes or (not has_text and any(Deed(opening, opening.stretches).check(step, entity))):
            yield Verdict.ASK

    def _only_mentions(self, step: Step, entity: Entity, own: Sequence[Stretch]) -> bool:
        """Tell "the lamp is broken" and "add a lamp to the list" from a wish for the lamp."""
        clues = self.clues
        if step.action.startswith("name."):
            return False
        if clues.asks_to_remember(anywhere=False) or all(map(clues.changes_a_list, own)):
            return True
        if not (entity.id in clues.named or clues.kinds):
            return False
        if all(self._tells_of_the_speaker(one) for one in own):
            return True
        if Deed(clues, own).is_stated:
            return False
        common = clues.situation.language.vocabulary.common
        # One unknown word may be the verb, unless it is a common one, or is known to take free text.
        return all(
            Cue.REQUEST not in one.cues
            and (
                not one.cues.isdisjoint({Cue.ASK, Cue.STATE})
                or (clues.is_strange(one.lead) and (one.outright or clues.sentence.words[one.lead] in common))
            )
            for one in own
        )

    def _is_a_landmark(self, step: Step, entity: Entity, own: Sequence[Stretch]) -> bool:
        """In "the fan next to the desk lamp", the lamp only says where the fan is."""
        clues = self.clues
        if entity.id not in clues.named or step.action.startswith("name.") or len(own) > 1:
            return False
        named_at, fitting = min(clues.named[entity.id].positions), clues.kind_spans(entity)
        cued = {at for part in own[0].parts for at in range(part.start, part.end)}
        return any(
            span.start in own[0].span and span.stop < named_at and span not in fitting and cued.isdisjoint(span)
            for span in clues.kinds
        )

    def _tells_of_the_speaker(self, stretch: Stretch) -> bool:
        """Tell "I'll turn on the lamp" from "I'd like the lamp on"."""
        first = self.clues.sentence.words[stretch.lead]
        return first in LEXICON.selves and self.clues.is_strange(stretch.lead) and not stretch.outright

    def _by_what_is_missing(self, entity: Entity, own: Sequence[Stretch]) -> Iterator[Ruling]:
        clues, say = self.clues, self.clues.situation.language.replies.say
        whole = entity.id in clues.named and clues.named[entity.id].whole
        if clues.absent and not clues.is_placed(entity):
            yield Verdict.ASK if whole else Veto(say("refusals.unknown_place", place=clues.absent))
        if clues.hidden and not whole:
            yield Veto(clues.situation.not_found(clues.hidden))
        # "We bought the lamp on sale last year" only mentions a device.
        if (entity.id in clues.named or clues.kinds) and not any(one.outright or clues.is_plain(one) for one in own):
            yield Verdict.ASK

    def _by_mood(self, own: Sequence[Stretch], *, has_text: bool) -> Iterator[Ruling]:
        say, moods = self.clues.situation.language.replies.say, {stretch.mood for stretch in own}
        others = [stretch for stretch in self.clues.stretches if stretch not in own]
        # "At seven, turn on the lamp": a time with no deed of its own belongs to the rest.
        if Mood.LATER in moods or any(one.mood is Mood.LATER and one.cues.isdisjoint(VERBS) for one in others):
            has_a_time = bool(command_spans(speech_of(self.clues)))
            yield Verdict.ASK if has_text else GIVE_THE_TIME if has_a_time else Veto(say("not_now"))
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

    def _by_kind(
        self, entity: Entity, own: Sequence[Stretch], count: int, *, placed: bool, plays: bool
    ) -> Iterator[Ruling]:
        clues = self.clues
        reach = clues.is_placed(entity) or (self._is_at_hand(entity) and (not placed or Cue.HERE in clues.cues))
        if placed and not reach and len(clues.stretches) == 1:
            yield Mistake(f"{entity.id} is not in the place that the user named.")
        if {at for span in clues.kind_spans(entity) for at in span} - clues.spent:
            anywhere = (count == 1 and self._is_the_only_one(entity)) or clues.cues & _MANY - {Cue.THEM}
            if not (reach or (anywhere and not placed and Cue.HERE not in clues.cues)) or self._is_qualified(entity):
                yield Verdict.ASK
            if self._is_stretched(entity, count) or self._is_crossed(entity):
                yield Verdict.ASK
        elif not (reach and ((plays and not self.tainted) or self._is_implied(entity, own))):
            yield Verdict.ASK

    def _is_stretched(self, entity: Entity, count: int) -> bool:
        """Tell whether the word for its kind means fewer things, or others that stand in the same room."""
        clues, situation = self.clues, self.clues.situation
        said = [word for span in clues.kind_spans(entity) for word in clues.kinds[span]]
        if not any(situation.kinds.includes(word.kind, entity) for word in said):
            room = situation.index.area(entity.area_id)
            within = situation.index.in_place(room) if room else None
            members = ((word.kind, situation.kinds.members(word.kind, within)) for word in said)
            if any(
                situation.kinds.includes(kind, one) for kind, ids in members for one in situation.index.entities(ids)
            ):
                return True
        several = clues.cues & _MANY or any(word.many or KINDS[word.kind].collective for word in said)
        return count > 1 and not several and len(clues.stretches) == 1

    def _is_crossed(self, entity: Entity) -> bool:
        """Tell whether its kind and its place were each said of something else.

        Neither "the kitchen lights and the bedroom blinds" means a bedroom light, nor "the garage blinds" the door.
        """
        clues = self.clues
        own_kinds = set(clues.kind_spans(entity))
        own_places = {span for span, where in clues.places.items() if entity.id in where.entity_ids}
        fitting = False
        for stretch in clues.stretches:
            places = {span for span in clues.places if span.start in stretch.span}
            kinds = {span for span in clues.kinds if span.start in stretch.span}
            kinds = kinds - places or kinds
            if kinds & own_kinds:
                fitting |= not places or bool(places & own_places) or Cue.HERE in stretch.cues
            elif places & own_places:
                fitting |= not kinds
        return not fitting

    def _is_the_only_cleaner(self, entity: Entity) -> bool:
        return Cue.CLEAN in self.clues.cues and self.clues.situation.index.in_domain("vacuum") == {entity.id}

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

    def _is_the_only_one(self, entity: Entity) -> bool:
        kinds = self.clues.situation.kinds
        said = (word.kind for span in self.clues.kind_spans(entity) for word in self.clues.kinds[span])
        return all(kinds.members(kind, None) <= {entity.id} for kind in said)

    def _is_qualified(self, entity: Entity) -> bool:
        """Tell "the aquarium light", which this home may lack, from "the light"."""
        clues = self.clues
        before = clues.situation.language.vocabulary.data.names.head == "last"
        spans = clues.kind_spans(entity)
        return bool(spans) and all(self.clues.is_strange(span.start - 1 if before else span.stop) for span in spans)

    def _has_a_strange_object(self) -> bool:
        """Tell "turn off the thingamajig" from "make it cosy"."""
        switches = self.clues.cues & meaning("on off open close start stop toggle")
        return bool(switches) and any(map(self.clues.is_strange, range(len(self.clues.sentence.words))))

    def _names_a_strange_place(self) -> bool:
        parts = [part for stretch in self.clues.stretches for part in stretch.parts]
        after_in = {part.end for part in parts if Cue.IN in part.cues}
        after_in -= {part.end for part in parts if Cue.ON in part.cues}
        articles = (part for part in parts if Cue.ARTICLE in part.cues)
        return any(self.clues.is_strange(one.end) for one in articles if one.start in after_in or one.end in after_in)
