"""Tries each meaning of one clause against the home, and picks the best if it wins clearly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from agenthub.actions.definition import Ambiguous, Prepared, Ready, Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector, Step
from agenthub.language.cues import Cue
from agenthub.understanding.clauses import Clause, Phrase
from agenthub.understanding.dials import settings
from agenthub.understanding.intents import Intent, commands, questions, room_cleaning
from agenthub.understanding.mentions import Mention, mentions

IMPLIED_COST = 1.0


@dataclass(frozen=True, slots=True)
class Reading:
    step: Step
    prepared: Prepared
    cost: float

    @property
    def effect(self) -> object:
        """Equal for readings that come to the same thing."""
        prepared = self.prepared
        targets = (
            prepared.targets
            if isinstance(prepared, Ready)
            else prepared.options
            if isinstance(prepared, Ambiguous)
            else ()
        )
        return self.step.action, self.step.args, [entity.id for entity in targets]


class Reader:
    def __init__(self, registry: Registry, situation: Situation) -> None:
        self._registry = registry
        self._situation = situation
        self._mentions: dict[Phrase, list[Mention]] = {}
        self._readings: dict[tuple[Clause, Selector | None], list[Reading]] = {}

    def readings(self, clause: Clause, referent: Selector | None) -> list[Reading]:
        """Give a clause's readings, best first. `referent` is what "it" means."""
        key = clause, referent if clause.phrase.pronoun else None
        if key not in self._readings:
            found = [self._try(step, cost + clause.cost) for step, cost in self._steps(clause, referent)]
            # That a fan has no speeds does not matter if "low" is one of its presets.
            workable = {one.step.target for one in found if not isinstance(one.prepared, Refused)}
            kept = [
                one
                for one in found
                if not isinstance(one.prepared, Refused) or not (clause.loose or one.step.target in workable)
            ]
            self._readings[key] = sorted(kept, key=_rank)
        return self._readings[key]

    def _try(self, step: Step, cost: float) -> Reading:
        prepared = self._registry.propose(step, self._situation).prepared
        return Reading(step, prepared, cost + prepared.cost)

    def _steps(self, clause: Clause, referent: Selector | None) -> Iterator[tuple[Step, float]]:
        intents = _intents(clause)
        if step := room_cleaning(clause):
            yield step, 0
        without = self._exceptions(clause.without) if intents else None
        if without is None:
            return
        for intent in intents:
            if intent.targetless:
                if clause.phrase == Phrase():
                    yield Step(action=intent.action, args=dict(intent.args)), intent.cost
                continue
            for mention in self._targets(clause, intent, referent):
                target = mention.selector
                tentative = target.tentative or intent.tentative or not clause.led_by_verb
                update: dict[str, object] = {"without": without or target.without, "tentative": tentative}
                if intent.everywhere:
                    update |= {"many": True, "scope": "everywhere" if target.scope == "nearby" else target.scope}
                step = Step(action=intent.action, target=target.model_copy(update=update), args=dict(intent.args))
                yield step, intent.cost + mention.cost

    def _targets(self, clause: Clause, intent: Intent, referent: Selector | None) -> Iterator[Mention]:
        phrase = clause.phrase
        if phrase.pronoun and referent and not phrase.segments and phrase.scope == "nearby":
            yield Mention(referent.model_copy(update={"tentative": True}))
        # The "it" of "make it warmer" is nothing, but that of "pause it" is something.
        if phrase.pronoun and not (intent.bare and (intent.action != "device.operate" or referent is None)):
            return
        lent = self._situation.language.vocabulary.head_kinds(clause.lent_kinds)
        for mention in self._mentions_of(phrase):
            said = mention.selector
            if not mention.is_bare:
                if not phrase.pronoun:
                    yield mention
            elif lent and (said.place or said.scope != "nearby"):
                for word in lent:
                    yield replace(mention, selector=said.model_copy(update={"kind": word.kind, "many": word.many}))
            elif intent.implies and (intent.bare or said.place) and not (intent.placeless and said != Selector()):
                update = {"kind": intent.implies.kind, "many": said.many or intent.implies.many, "tentative": True}
                yield Mention(said.model_copy(update=update), mention.cost + IMPLIED_COST)

    def _mentions_of(self, phrase: Phrase) -> list[Mention]:
        if phrase not in self._mentions:
            self._mentions[phrase] = mentions(phrase, self._situation)
        return self._mentions[phrase]

    def _exceptions(self, phrases: Sequence[Phrase]) -> tuple[Selector, ...] | None:
        """Take the likeliest division of each excepted phrase. The resolver refuses one that leaves nothing out."""
        chosen = []
        for phrase in phrases:
            steps = [
                (Step(action="state.read", target=one.selector.model_copy(update={"many": True})), one.cost)
                for one in self._mentions_of(phrase)
            ]
            best = min((self._try(step, cost) for step, cost in steps), key=_exception_rank, default=None)
            if best is None or best.step.target is None:
                return None
            chosen.append(best.step.target)
        return tuple(chosen)


def _intents(clause: Clause) -> list[Intent]:
    if clause.frame:
        action, args = clause.frame
        return [Intent(action, {name: list(value) if isinstance(value, tuple) else value for name, value in args})]
    if clause.cues & {Cue.ASK, Cue.STATE}:
        return list(questions(clause))
    return [*commands(clause), *settings(clause)]


def _rank(reading: Reading) -> tuple[float, int]:
    """At equal cost, asking beats acting, and acting beats refusing."""
    return reading.cost, (Ambiguous, Ready, Refused).index(type(reading.prepared))


def _exception_rank(reading: Reading) -> tuple[bool, float]:
    """In "except the kitchen", the room is meant before a speaker called Kitchen."""
    target = reading.step.target
    is_room = target is not None and not (target.name or target.kind) and reading.cost <= 4
    return not is_room, reading.cost
