"""Holds an entry from a file against its own sentence and this home, as if a model had just proposed it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from agenthub.actions.definition import Hazard, Ready
from agenthub.actions.situation import Situation
from agenthub.caches.deriving import derived
from agenthub.caches.envelope import ActionEntry, RoutingEntry
from agenthub.config.agents import GENERAL_AGENT
from agenthub.core.plan import Plan, Recent, Step
from agenthub.core.results import Outcome
from agenthub.home.model import Entity
from agenthub.language.cues import Cue
from agenthub.runs.agents.cache import ANY_ROOM, Cached
from agenthub.runs.agents.portable import in_words, is_sound
from agenthub.runs.agents.reading import Planned
from agenthub.runs.preparing import Preparer
from agenthub.understanding.codes import fit_for_a_model
from agenthub.understanding.effort import TooInvolvedError
from agenthub.understanding.routing.clues import Clues, gather
from agenthub.understanding.routing.deeds import Deed
from agenthub.understanding.routing.moods import Mood
from agenthub.understanding.routing.routes import Hints, Router
from agenthub.understanding.routing.sending import may_address_a_stranger, may_be_a_message
from agenthub.understanding.times.speech import Speech

UNEXPOSED = "its target is not in this home, or is not exposed"
IN_PART = "it does only a part of what its words ask"
ROOM_DEPENDENT = "its target depends on the room in which it was said"
_NO_COMMANDS = {
    Mood.ASKS: "it is a question",
    Mood.DENIES: "it is negated",
    Mood.LATER: "it is for later",
}


class UnfitError(Exception):
    """Its message says why an entry is skipped."""


def vetted(entry: RoutingEntry, preparer: Preparer) -> Cached:
    """Raise UnfitError, or give what is to be stored. The preparer's speaker is in no room."""
    situation = preparer.situation
    if fit_for_a_model(entry.query_text, situation, ()) != entry.query_text:
        raise UnfitError("it may hold the code of a lock or an alarm")
    if isinstance(entry, ActionEntry):
        return _action(entry, preparer)
    agents = tuple(dict.fromkeys(entry.agents or (entry.agent_id,)))
    if not set(agents) <= preparer.agents.by_id.keys():
        raise UnfitError("its agent is not here, or is switched off")
    if entry.agents is None:
        _check_context(clues := gather(entry.query_text, situation))
        if entry.agent_id == GENERAL_AGENT and not _is_talk(clues, preparer):
            raise UnfitError("its words are for another agent, so it may have gone to the general one in an outage")
    area = situation.index.area(entry.origin_area_id)
    return Cached(area.id if area else ANY_ROOM, agents, ())


def _is_talk(clues: Clues, preparer: Preparer) -> bool:
    route = Router(preparer.agents, preparer.registry).route(clues, Hints())
    return route is not None and route.agents[0].id == GENERAL_AGENT


def _action(entry: ActionEntry, preparer: Preparer) -> Cached:
    plan = _plan_of(entry, preparer.situation)
    preparer = _in_its_room(entry, plan, preparer)
    clues = gather(entry.query_text, preparer.situation)
    _check_mood(clues)
    _check_context(clues)
    planned = [_planned(step, preparer) for step in plan]
    if entry.plan is None and not _names(planned[0].targets[0], clues):
        raise UnfitError(
            "its words do not name that one target" if clues.named or clues.places else ROOM_DEPENDENT,
        )
    if any(one.deed == other.deed or one.adds_to(other) for one, other in combinations(planned, 2)):
        raise UnfitError("it changes a device twice")
    if _leaves_out(planned, clues):
        raise UnfitError(IN_PART)
    worded = in_words(planned, clues, preparer)
    if not (worded and is_sound(worded[0], clues, preparer)):
        raise UnfitError("what it does is not clearly what its words ask")
    steps, anywhere = worded
    if not anywhere and (entry.plan is None or preparer.situation.area_id != entry.origin_area_id):
        raise UnfitError(ROOM_DEPENDENT)
    if entry.plan is None:
        _check_derived(planned[0], clues, preparer)
    agents = tuple(dict.fromkeys(step.agent for step in steps if step.agent))
    return Cached(ANY_ROOM if anywhere else entry.origin_area_id or "", agents, steps)


def _check_derived(one: Planned, clues: Clues, preparer: Preparer) -> None:
    """The file records one call of a turn, and not whether there were others, or what was said before."""
    if len(clues.stretches_about(one.targets)) < len(clues.stretches):
        raise UnfitError(IN_PART)
    if not (Deed(clues, clues.stretches).is_stated or any(map(clues.is_strange, range(len(clues.sentence.words))))):
        raise UnfitError("its words only name a device, as the answer to a question does")
    try:
        parsed = Speech(clues.sentence.text, Recent(), preparer.registry, preparer.situation).plainly
    except TooInvolvedError as error:
        raise UnfitError("its words can be read in too many ways") from error
    if isinstance(parsed, tuple):
        differs = len(parsed) != 1 or not _does_the_same(parsed[0], one, preparer)
    else:
        # A refusal is a reading too: "red", of a lamp that has no colours.
        differs = parsed.outcome is not Outcome.NOT_UNDERSTOOD
    if differs:
        raise UnfitError("the hub itself reads its words otherwise")


def _does_the_same(step: Step, other: Planned, preparer: Preparer) -> bool:
    """Arguments are compared by value, so that 40 is 40.0."""
    ready = preparer.prepare(step)
    targets = {one.id for one in ready.targets} if isinstance(ready, Ready) else None
    return (step.action, step.args, targets) == (other.step.action, other.step.args, {one.id for one in other.targets})


def _plan_of(entry: ActionEntry, situation: Situation) -> Plan:
    """Of a step, only the action, its arguments and its target are taken on, and its agent as a suggestion."""
    if entry.plan:
        if any(one.only_if or one.unsure or one.phrasing or not one.target or one.target.among for one in entry.plan):
            raise UnfitError("its plan is not of a kind that is cached")
        return entry.plan
    if entry.cached_action is None:
        raise UnfitError("it has neither a plan nor a cached_action")
    if not ((entity := situation.index.entity(entry.cached_action.entity_id)) and entity.exposed):
        raise UnfitError(UNEXPOSED)
    if (step := derived(entry.cached_action)) is None:
        raise UnfitError("its service call has no counterpart here")
    return (step.model_copy(update={"agent": entry.agent_id}),)


def _in_its_room(entry: ActionEntry, plan: Plan, preparer: Preparer) -> Preparer:
    """A plan for "here" that holds in every room is tried in the first where it has targets."""
    situation = preparer.situation

    def moved(area_id: str) -> Preparer:
        origin = situation.origin.model_copy(update={"area_id": area_id})
        return replace(preparer, situation=replace(situation, origin=origin))

    if entry.plan and (area := situation.index.area(entry.origin_area_id)):
        return moved(area.id)
    local = [step for step in plan if step.target and step.target.scope == "here"]
    rooms = (moved(area.id) for area in situation.index.areas() if local)
    return next((room for room in rooms if all(any(_takers(step, room)) for step in local)), preparer)


def _takers(step: Step, preparer: Preparer) -> Iterator[tuple[Step, Ready]]:
    """Give the step as each agent would take it: the one that it names, and then the built-in ones."""
    agents = preparer.agents
    for key in dict.fromkeys([step.agent or "", *(key for key, one in agents.by_id.items() if not one.is_custom)]):
        if key in agents.scopes and agents.scopes[key].has(step.action):
            own = step.model_copy(update={"agent": key})
            if isinstance(ready := preparer.prepare(own), Ready) and ready.targets:
                yield own, ready


def _planned(step: Step, preparer: Preparer) -> Planned:
    action = preparer.registry.get(step.action)
    if action is None or not action.has_effects or action.looks_up:
        raise UnfitError("its action is not one that is cached")
    if preparer.registry.propose(step, preparer.situation).request is None:
        raise UnfitError("its arguments do not fit its action")
    if (taken := next(_takers(step, preparer), None)) is None:
        raise UnfitError("no agent can do that here: its target may be gone, not exposed, or not able")
    own, ready = taken
    if ready.hazard is not Hazard.NONE or ready.needs_code:
        raise UnfitError("it is risky")
    return Planned(own, ready.targets, has_effects=True)


def _check_mood(clues: Clues) -> None:
    moods = [Mood.ASKS] if "?" in clues.sentence.text else [one.mood for one in clues.stretches]
    if reason := next(filter(None, map(_NO_COMMANDS.get, moods)), None):
        raise UnfitError(reason)
    if Cue.IF in clues.cues:
        raise UnfitError("it has a condition")
    if may_be_a_message(clues) or may_address_a_stranger(clues):
        raise UnfitError("it may be a message for somebody")


def _check_context(clues: Clues) -> None:
    """The "it" of "it's dark in here" means nothing that was said before."""
    says_its_target = clues.named or clues.places or Cue.HERE in clues.cues
    if (clues.leans_on_context or Cue.ALSO in clues.cues) and not says_its_target:
        raise UnfitError("it has a pronoun, or leans on what was said before")


def _names(entity: Entity, clues: Clues) -> bool:
    """Tell whether the words say its name, or a kind and a place that hold nothing else."""
    if entity.id in clues.named:
        return clues.named[entity.id].whole
    kinds, index = clues.situation.kinds, clues.situation.index
    meant = {
        one.id
        for where in clues.places.values()
        for said in clues.kinds.values()
        for word in said
        for one in index.entities(kinds.members(word.kind, where.entity_ids))
        if kinds.includes(word.kind, one)
    }
    return meant == {entity.id}


def _leaves_out(planned: Sequence[Planned], clues: Clues) -> bool:
    """Tell whether the words point at a device, a kind or a place that no step touches."""
    targets = [entity for one in planned for entity in one.targets]
    served = {at for entity in targets for at in clues.ties(entity)}
    served |= {at for entity in targets for span in clues.kind_spans(entity) for at in span} - clues.spent
    pointing = [one.whole_at for one in clues.named.values() if one.whole]
    pointing += [frozenset(span) - clues.spent for span in clues.kinds]
    places = (where for span, where in clues.places.items() if set(span) - clues.spent - served)
    return any(one and served.isdisjoint(one) for one in pointing) or any(
        where.entity_ids.isdisjoint(one.id for one in targets) for where in places
    )
