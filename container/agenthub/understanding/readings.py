"""Tries each meaning of one clause against the home."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import JsonValue

from agenthub.actions.definition import Ambiguous, Prepared, Ready, Refused, Registry
from agenthub.actions.lookup import Grade
from agenthub.actions.situation import Situation
from agenthub.core.plan import Selector, Step
from agenthub.language.cues import Cue
from agenthub.understanding.clauses import Clause, Framed, Phrase
from agenthub.understanding.context import Context
from agenthub.understanding.dials import settings
from agenthub.understanding.effort import Effort
from agenthub.understanding.intents import PLAYER, Intent, commands, room_cleaning
from agenthub.understanding.mentions import Mention, mentions
from agenthub.understanding.questions import questions

IMPLIED_COST = 1.0
STATEMENT_COST = 1.0
"""For a description read as a question, where the same letters can also be a command."""
ROOM_COST = 4.0
SHOPPING_LIST_COST = -2.0
_STARTS = ("on", "toggle")
_IMPLIED_BY_FRAMES = {"media": PLAYER, "list": Selector(kind="list")}


@dataclass(frozen=True, slots=True)
class Reading:
    step: Step
    prepared: Prepared
    cost: float

    @property
    def entity_ids(self) -> list[str]:
        if isinstance(self.prepared, Refused):
            return []
        return [
            one.id for one in (self.prepared.targets if isinstance(self.prepared, Ready) else self.prepared.options)
        ]


class Reader:
    def __init__(self, registry: Registry, situation: Situation, effort: Effort) -> None:
        self._effort = effort
        self._registry = registry
        self._situation = situation
        self._mentions: dict[Phrase, list[Mention]] = {}
        self._prepared: dict[str, Prepared] = {}

    def readings(self, clause: Clause, context: Context) -> list[Reading]:
        """Give a clause's readings, best first."""
        self._effort.spend(1)
        found = [self._try(step, 0) for step in filter(None, [room_cleaning(clause)])]
        for intent, step, cost in self._steps(clause, context):
            reading = self._try(step, cost + clause.cost)
            if _applies(intent, clause.frame, reading):
                found.append(reading)
        # That a fan has no speeds does not matter if "low" is one of its presets.
        workable = {one.step.target for one in found if not isinstance(one.prepared, Refused)}
        kept = (
            one
            for one in found
            if not isinstance(one.prepared, Refused)
            or not (clause.loose or one.step.target in workable or (workable and clause.phrase.other))
        )
        return sorted(kept, key=_rank)

    def _try(self, step: Step, cost: float) -> Reading:
        key = step.model_dump_json()
        self._effort.spend(1 if key in self._prepared else 4)
        if key not in self._prepared:
            self._prepared[key] = self._registry.propose(step, self._situation).prepared
        return Reading(step, self._prepared[key], cost + self._prepared[key].cost)

    def _steps(self, clause: Clause, context: Context) -> Iterator[tuple[Intent, Step, float]]:
        repeated = context.repeated(clause)
        aimed = [(one, self._targets(clause, one, context, leans=False)) for one in _intents(clause, context)]
        aimed += [(one, self._targets(clause, one, context, leans=True)) for one in repeated]
        if clause.phrase == Phrase() and context.referent and not clause.frame:
            aimed += [(one, iter([Mention(_guessed(context.referent))])) for one in context.adjustments(clause)]
        without = self._exceptions(clause.without, clause.spared) if aimed else None
        for intent, targets in aimed if without is not None else ():
            if intent.targetless:
                if replace(clause.phrase, pronoun=False) == Phrase():
                    yield intent, Step(action=intent.action, args=dict(intent.args)), intent.cost
                continue
            for mention in targets:
                target = mention.selector
                # Nobody wants every fan and player in the house running, so that was misheard.
                if (target.kind, target.scope) == ("everything", "everywhere") and intent.args.get("state") in _STARTS:
                    continue
                tentative = target.tentative or intent.tentative or not (clause.led_by_verb or clause.imperative)
                update: dict[str, object] = {"without": (*target.without, *(without or ())), "tentative": tentative}
                if target.kind == "everything" and not self._registry.has_effects(intent.action):
                    update["kind"] = "anything"
                if intent.everywhere:
                    update |= {"many": True, "scope": "everywhere" if target.scope == "nearby" else target.scope}
                step = Step(action=intent.action, target=target.model_copy(update=update), args=dict(intent.args))
                yield intent, step, intent.cost + mention.cost

    def _targets(self, clause: Clause, intent: Intent, context: Context, *, leans: bool) -> Iterator[Mention]:
        """With `leans`, the intent comes from the context, and so may the target or its kind."""
        phrase, referent = clause.phrase, (context.series if clause.plural else None) or context.referent
        silent = replace(phrase, pronoun=False) == Phrase()
        follows = clause.frame is not None and clause.frame.follows
        # After "unlock the back door", a bare "lock" is never for the door that happens to be nearest.
        same_lock = context.step is not None and context.step.action == intent.action == "lock.set"
        corrects = same_lock or (context.corrects and not clause.frame and self._registry.has_effects(intent.action))
        if silent and referent and (phrase.pronoun or leans or follows or corrects):
            yield Mention(_guessed(referent))
            if same_lock or (corrects and not referent.entity_ids):
                return
        if (phrase.pronoun and (not intent.bare or (intent.is_it and referent))) or (leans and silent):
            return
        for mention in self._mentions_of(phrase):
            if silent and context.place:
                mention = Mention(context.place)
            elif context.place and mention.selector == Selector(kind=mention.selector.kind, many=mention.selector.many):
                yield Mention(mention.selector.model_copy(update={"place": context.place.place}), mention.cost - 1)
            if (
                clause.frame
                and (clause.frame.groceries or clause.frame.action == "list.read")
                and mention.selector.kind in (None, "list")
            ):
                yield from self._shopping_lists(mention)
            if phrase.same or (leans and not mention.selector.names_a_thing):
                yield from context.alike(mention, phrase, self._situation)
            elif not mention.selector.names_a_thing:
                yield from self._implied(mention, intent, clause)
            elif not phrase.pronoun or (intent.bare and not self._registry.has_effects(intent.action)):
                yield mention

    def _shopping_lists(self, mention: Mention) -> Iterator[Mention]:
        """Groceries go on the shopping list, unless another is named."""
        if not (mention.selector.name or mention.selector.place):
            for name in self._situation.language.vocabulary.data.lists.shopping:
                yield Mention(Selector(name=name, kind="list"), SHOPPING_LIST_COST)

    def _implied(self, mention: Mention, intent: Intent, clause: Clause) -> Iterator[Mention]:
        """Find the kind for a target that is at most a place: from a neighbouring clause, or from the verb."""
        said = mention.selector
        lent = self._situation.language.vocabulary.head_kinds(clause.lent_kinds)
        placed = bool(said.place) or said.scope != "nearby"
        if lent and placed:
            for word in lent:
                yield replace(mention, selector=said.model_copy(update={"kind": word.kind, "many": word.many}))
        elif intent.implies and (intent.bare or placed) and not (intent.placeless and said != Selector()):
            update = {"kind": intent.implies.kind, "many": said.many or intent.implies.many, "tentative": True}
            yield Mention(said.model_copy(update=update), mention.cost + IMPLIED_COST)

    def _mentions_of(self, phrase: Phrase) -> list[Mention]:
        if phrase not in self._mentions:
            self._mentions[phrase] = mentions(phrase, self._situation)
        return self._mentions[phrase]

    def _exceptions(self, excepted: Sequence[Phrase], spared: Sequence[Phrase]) -> tuple[Selector, ...] | None:
        """Take the likeliest division of each phrase. The resolver refuses one that leaves nothing out."""
        chosen = []
        for phrase in (*excepted, *spared):
            update = {"many": True, "tentative": phrase in spared}
            tried = [
                self._try(Step(action="state.read", target=one.selector.model_copy(update=update)), one.cost)
                for one in self._mentions_of(phrase)
            ]
            best = min(tried, key=_exception_rank, default=None)
            if best is None or best.step.target is None:
                return None
            chosen.append(best.step.target)
        return tuple(chosen)


def _intents(clause: Clause, context: Context) -> list[Intent]:
    if frame := clause.frame:
        if frame.follows and not (context.step and context.step.action == frame.action):
            return []
        args: dict[str, JsonValue] = {
            name: [*value] if isinstance(value, tuple) else value for name, value in frame.args
        }
        implies = None if frame.follows else _IMPLIED_BY_FRAMES.get(frame.action.partition(".")[0])
        return [Intent(frame.action, args, implies, bare=bool(implies), targetless=frame.action == "name.forget")]
    if Cue.ASK in clause.cues:
        return list(questions(clause))
    if Cue.STATE in clause.cues:
        return [replace(intent, cost=intent.cost + STATEMENT_COST) for intent in questions(clause)]
    return [one for one in (*commands(clause), *settings(clause)) if not (one.name_alone and context.elliptical)]


def _applies(intent: Intent, frame: Framed | None, reading: Reading) -> bool:
    prepared = reading.prepared
    targets = prepared.targets if isinstance(prepared, Ready) else ()
    if intent.name_alone:
        return prepared.cost == 0 and {entity.domain for entity in targets} in ({"scene"}, {"script"})
    is_implied = not intent.is_it or (reading.step.target is not None and not reading.step.target.entity_ids)
    if intent.only_while and is_implied:
        return bool(targets) and all(entity.state in intent.only_while for entity in targets)
    return not (frame and frame.needs_whole_name and prepared.cost > Grade.WHOLE)


def _guessed(referent: Selector) -> Selector:
    return referent.model_copy(update={"tentative": True})


def _rank(reading: Reading) -> tuple[float, int]:
    """At equal cost, asking beats acting, and acting beats refusing."""
    return reading.cost, [isinstance(reading.prepared, kind) for kind in (Ambiguous, Ready, Refused)].index(True)


def _exception_rank(reading: Reading) -> tuple[bool, float]:
    """In "except the kitchen", the room is meant before a speaker called Kitchen."""
    target = reading.step.target
    return not (target and not (target.name or target.kind) and reading.cost <= ROOM_COST), reading.cost
