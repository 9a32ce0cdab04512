"""Takes back what the speaker's last command changed, from the journal."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import Field

from agenthub.actions.definition import Action, Certainty, Prepared, Ready, Refused
from agenthub.actions.naming import are_many, name_all
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Past, PastCall, Situation
from agenthub.core.plan import Model
from agenthub.core.results import Change, LearnedName, Outcome, Result, Status, TargetResult
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.changes import differences, facets
from agenthub.skills.devices import skipped
from agenthub.skills.driving import drive
from agenthub.skills.lists import restore_items
from agenthub.skills.names import objection
from agenthub.skills.orders import Order, Skip
from agenthub.skills.restoring import restore
from agenthub.skills.speech import report, todo

UNDO = "turn.undo"
_SELF_CHANGING = ("media_player", "vacuum", "lawn_mower")
"""A track ends by itself, and that is no reason to leave the volume."""


class Undo(Model):
    """Restore what the last command changed. A second undo neither redoes it nor reaches further back."""

    if_any: bool = Field(default=False, description="Say nothing if there is nothing to undo")


@dataclass
class _Work:
    orders: list[tuple[Entity, list[Order]]] = field(default_factory=list)
    items: list[tuple[Entity, Change]] = field(default_factory=list)
    learned: list[LearnedName] = field(default_factory=list)
    forgotten: list[LearnedName] = field(default_factory=list)
    untouched: list[tuple[Entity, TargetResult]] = field(default_factory=list)
    left: dict[str, list[Entity]] = field(default_factory=dict)
    """What stays as it is, by the key of the reply that says why."""

    def leave(self, key: str, *entities: Entity) -> None:
        known = self.left.setdefault(key, [])
        known += [entity for entity in entities if entity not in known]

    def excuses(self, situation: Situation) -> list[str]:
        say = situation.language.replies.say
        return [
            say(key, many=are_many(some, situation), names=name_all(some, situation)) if some else say(key)
            for key, some in self.left.items()
        ]


class UndoAction(Action[Undo]):
    name, request_type, looks_back = UNDO, Undo, True

    def prepare(self, request: Undo, situation: Situation) -> Prepared:
        if situation.past is None:
            return Ready()
        work = _plan(situation.past, situation)
        if not (work.orders or work.items or work.learned or work.forgotten):
            speech = " ".join(filter(None, (report(work.untouched, situation).speech, *work.excuses(situation))))
            nothing = "" if request.if_any else situation.language.replies.say("undo.nothing")
            return Refused(speech or nothing, outcome=Outcome.FAILED)
        orders = [(entity, order) for entity, some in work.orders for order in some]
        effects = [*((entity, order.secures) for entity, order in orders), *((one, False) for one, _ in work.items)]
        return Ready(
            targets=tuple({entity.id: entity for entity, _ in effects}.values()),
            # "That" names no target, so it is a guess, as any pronoun is.
            certainty=Certainty.GUESS,
            hazard=hazard_of(effects, situation),
            needs_code=any(order.needs_code for _, order in orders),
        )

    def describe(self, request: Undo, ready: Ready, situation: Situation) -> str:
        firsts = {entity.id: orders[0] for entity, orders in _plan(situation.past or Past(), situation).orders}
        groups: dict[tuple[str, str], list[Entity]] = {}
        for entity in ready.targets:
            order = firsts.get(entity.id)
            groups.setdefault((order.deed, order.value) if order else ("restore", ""), []).append(entity)
        deeds = [todo(*key, name_all(entities, situation), situation) for key, entities in groups.items()]
        return situation.language.replies.join(deeds) if deeds else ""

    async def perform(self, request: Undo, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        work, say = _plan(situation.past or Past(), situation), situation.language.replies.say
        results = await _send(work.orders, situation, home, code)
        for entity, change in reversed(work.items):
            if result := await restore_items(entity, change, situation, home):
                results.append((entity, result))
            else:
                work.leave("undo.changed_since", entity)
        for name in work.learned:
            for entity in situation.index.entities([name.entity_id]):
                results.append((entity, skipped(entity, Skip(Status.DONE, "learn", name.name))))
        done = report([*results, *work.untouched], situation, gave_code=code is not None and ready.needs_code)
        forgotten = [say("learned.forgotten", value=name.name) for name in work.forgotten]
        return Result(
            targets=done.targets,
            speech=" ".join(filter(None, (done.speech, *forgotten, *work.excuses(situation)))),
            learned=tuple(work.learned),
            forgotten=tuple(work.forgotten),
        )


def _plan(past: Past, situation: Situation) -> _Work:
    """Work out what is left to undo. What an earlier undo failed to restore is tried again."""
    work = _Work()
    undos: list[Result] = []
    calls: Sequence[PastCall] = ()
    for run in past.runs:
        if calls := [call for call in run if call.action != UNDO]:
            break
        if any(call.result is None for call in run):
            work.leave("interrupted")
            return work
        undos += [call.result for call in run if call.result]
    restored = {target.entity_id for result in undos for target in result.targets if target.status.succeeded}
    merged: dict[str, Change] = {}
    for call in calls:
        if call.result is None:
            work.leave("interrupted")
        elif not situation.grant.allows_action(call.action):
            work.leave("undo.out_of_reach")
        else:
            if not undos:
                _add_names(call.result, work, situation)
            for change in (one for one in call.result.changes if one.entity_id not in restored):
                _add_change(change, merged, work, situation)
    for entity in situation.index.entities(merged):
        _add_orders(entity, merged[entity.id], work, situation)
    if undos and not (work.orders or work.items or work.untouched):
        work.left = {"undo.already": []}
    return work


def _add_names(result: Result, work: _Work, situation: Situation) -> None:
    index = situation.index
    work.forgotten += [one for one in result.learned if one.name in index.learned.get(one.entity_id, ())]
    for name in result.forgotten:
        entity = index.entity(name.entity_id)
        if entity and situation.grant.allows(entity) and not objection(name.name, entity, situation):
            work.learned.append(name)


def _add_change(change: Change, merged: dict[str, Change], work: _Work, situation: Situation) -> None:
    entity = situation.index.entity(change.entity_id)
    if entity is None or not situation.grant.allows(entity):
        work.leave("undo.out_of_reach")
    elif not change.before:
        work.leave("undo.cannot", entity)
    elif entity.domain == "todo":
        work.items.append((entity, change))
    else:
        merged[entity.id] = change.model_copy(update={"before": merged.get(entity.id, change).before})


def _add_orders(entity: Entity, change: Change, work: _Work, situation: Situation) -> None:
    if not entity.available:
        work.untouched.append((entity, skipped(entity, None)))
        return
    now = facets(entity)
    touched = differences(change.before, change.after if change.settled else now)
    apart = differences(change.before, now)
    if not (touched & apart if touched else apart) and entity.state not in ("opening", "closing"):
        if touched or not change.settled:
            work.untouched.append((entity, skipped(entity, Skip(Status.ALREADY, "restore"))))
    elif change.settled and _changed_since(entity, change, touched):
        work.leave("undo.changed_since", entity)
    else:
        orders = restore(entity, change.before, touched, situation)
        if any(orders):
            work.orders.append((entity, list(filter(None, orders))))
        if not (orders and all(orders)):
            work.leave("undo.cannot", entity)


def _changed_since(entity: Entity, change: Change, touched: set[str]) -> bool:
    now = facets(entity)
    # An attribute that only one side has was reported late, or is hidden in this state.
    moved = {name for name in differences(change.after, now) if name in now and name in change.after}
    if entity.domain == "light" and any(name.endswith(("_color", "_kelvin")) for name in change.after.keys() - now):
        return True
    if entity.state in ("opening", "closing") and entity.domain != "lock":
        start, end = change.before.get("current_position"), change.after.get("current_position")
        if isinstance(start, int | float) and isinstance(end, int | float):
            return (end > start) != (entity.state == "opening")
    return not now or bool(moved & touched if touched and entity.domain in _SELF_CHANGING else moved)


async def _send(
    work: Sequence[tuple[Entity, list[Order]]], situation: Situation, home: Home, code: str | None
) -> list[tuple[Entity, TargetResult]]:
    """Drive the entities together, and each one's orders one after another, until one of them fails."""
    results: dict[str, TargetResult] = {}
    for turn in range(max((len(orders) for _, orders in work), default=0)):
        batch = []
        for entity, orders in work:
            if turn < len(orders) and (turn == 0 or results[entity.id].status.succeeded):
                now, order = home.index.entity(entity.id) or entity, orders[turn]
                if turn == 0 or not (order.reached and order.reached(now)):
                    batch.append((now, order))
        for result in await drive(home, batch, situation.config.home.confirm_timeout_s, code):
            earlier = results.get(result.entity_id)
            if earlier is None or earlier.status is not Status.UNDERWAY or not result.status.succeeded:
                results[result.entity_id] = result.model_copy(update={"deed": "restore"}) if earlier else result
    return [(entity, results[entity.id]) for entity, _ in work]


ACTIONS = (UndoAction(),)
