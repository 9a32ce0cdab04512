"""Reads a missed sentence again, with no effects, and works out what would make it work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from agenthub.actions.definition import Certainty, Prepared, Ready, Refused, Registry
from agenthub.actions.kinds import KINDS
from agenthub.actions.lookup import Grade, Lookup
from agenthub.actions.naming import kind_word
from agenthub.actions.situation import Situation
from agenthub.core.plan import Model, Recent, Selector, Step
from agenthub.core.text import tokens, words
from agenthub.home.model import Entity
from agenthub.insights.admin_view import Thing, thing_of
from agenthub.skills.names import objection
from agenthub.understanding.context import Context
from agenthub.understanding.effort import TooInvolvedError
from agenthub.understanding.parser import LONGEST_SENTENCE_WORDS, NotUnderstood
from agenthub.understanding.routing.candidates import candidates
from agenthub.understanding.routing.clues import gather
from agenthub.understanding.search import Search
from agenthub.understanding.times.speech import Speech
from agenthub.understanding.turn import understand

MOST_OPTIONS = 3
MOST_TRIED = 8


class Fix(Model):
    kind: Literal["name", "expose", "room"]
    name: str | None = None
    """The words to learn."""
    options: tuple[Thing, ...] = ()
    """What to name or to expose, the likeliest first."""


@dataclass(frozen=True)
class Rereading:
    text: str
    meant: Sequence[str]
    """The targets of what the speaker said next."""
    registry: Registry
    situation: Situation

    def prepared(self) -> list[Prepared]:
        """Give what each step would come to now."""
        speech = Speech(self.text, Recent(), self.registry, self.situation)
        sense = understand(speech, None, has_model=False).sense
        if isinstance(sense, tuple):
            return [self.registry.propose(step, self.situation).prepared for step in sense]
        return [Refused(sense.speech if isinstance(sense, NotUnderstood) else "")]

    def hits_what_was_meant(self, prepared: Sequence[Prepared]) -> bool:
        sure = [one for one in prepared if isinstance(one, Ready) and one.certainty is Certainty.UNMISTAKABLE]
        return bool(self.meant) and {entity.id for one in sure for entity in one.targets} == set(self.meant)

    def for_refusal(self, speech: str) -> Fix | None:
        say, origin = self.situation.language.replies.say, self.situation.origin
        if speech == say("refusals.no_room"):
            return Fix(kind="room") if origin.device_id in self.situation.index.devices else None
        # The parser fits any words into the place of a name, and says so only where they were meant as one.
        step = None if speech == say("not_understood") else self._step()
        if hidden := self._things(self._hidden_kind(speech)) or self._things(self._hidden_name(step)):
            return Fix(kind="expose", options=hidden)
        if step is None or not (name := self._name(step)):
            return None
        likely = [one.entity for one in candidates(gather(self.text, self.situation)) if not one.stands_by]
        return Fix(kind="name", name=name, options=self._bearers(name, step, likely))

    def for_correction(self) -> Fix | None:
        if (step := self._step()) and (name := self._name(step)) and (options := self._bearers(name, step, ())):
            return Fix(kind="name", name=name, options=options)
        return None

    def _step(self) -> Step | None:
        """Give the parser's best reading, even if that finds nothing."""
        found, situation = tokens(self.text), self.situation
        if not situation.language.has_grammar or not 0 < len(found) <= LONGEST_SENTENCE_WORDS:
            return None
        try:
            parse = Search(self.text, self.registry, situation).best(found, Context.of(Recent(), situation))
        except TooInvolvedError:
            return None
        reading = parse.refusal or next(iter(parse.readings), None)
        return reading.step if reading else None

    def _name(self, step: Step) -> str | None:
        target = step.target
        if target is None or not target.name or target.many:
            return None
        return " ".join(filter(None, (target.name, target.kind and kind_word(target.kind, self.situation))))

    def _bearers(self, name: str, step: Step, likely: Sequence[Entity]) -> tuple[Thing, ...]:
        """Keep those that can do what was asked, and may have this name."""
        situation = self.situation

        def suits(entity: Entity) -> bool:
            aimed = step.model_copy(update={"target": Selector(entity_ids=(entity.id,))})
            able = isinstance(self.registry.propose(aimed, situation).prepared, Ready)
            return able and not objection(name, entity, situation)

        meant = situation.index.entities(self.meant if len(self.meant) == 1 else ())
        return self._things(filter(suits, islice({one.id: one for one in (*meant, *likely)}.values(), MOST_TRIED)))

    def _hidden_kind(self, speech: str) -> Iterator[Entity]:
        index, say = self.situation.index, self.situation.language.replies.say
        for kind, spec in KINDS.items():
            if speech == say("refusals.not_exposed", kind=kind_word(kind, self.situation)):
                for domain in spec.classes:
                    named = {entity.id for entity in self._hidden_name(self._step())} & index.hidden_in_domain(domain)
                    yield from index.entities(sorted(named or index.hidden_in_domain(domain))[:MOST_OPTIONS])

    def _hidden_name(self, step: Step | None) -> Iterator[Entity]:
        situation, index = self.situation, self.situation.index
        name = self._name(step) if step else None
        if not (name := name or (situation.language.has_grammar and gather(self.text, situation).hidden) or None):
            return
        action = self.registry.get(step.action) if step else None
        lookup = Lookup(index.hidden_names, situation.language.vocabulary, lambda *_: False)
        for _, ids in lookup.search(words(name), Grade.PARTIAL):
            # A word that many hidden names share, such as "battery", points at none of them.
            found = index.entities(sorted(ids)) if len(ids) <= MOST_TRIED else []
            if found := [one for one in found if not (action and action.domains) or one.domain in action.domains]:
                yield from found
                return

    def _things(self, entities: Iterator[Entity]) -> tuple[Thing, ...]:
        return tuple(thing_of(one, self.situation) for one in islice(entities, MOST_OPTIONS))
