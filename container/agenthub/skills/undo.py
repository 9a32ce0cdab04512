"""Takes back what the speaker's last command changed, from the journal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf

from pydantic import Field

from agenthub.actions.definition import Action, Certainty, Prepared, Ready, Refused
from agenthub.actions.naming import name_all
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Past, PastCall, Situation
from agenthub.core.plan import UNDO, Model
from agenthub.core.results import Change, LearnedName, Outcome, Result, Status
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind, Phase
from agenthub.skills.devices.action import skipped
from agenthub.skills.devices.orders import Skip
from agenthub.skills.devices.way_back import WayBack
from agenthub.skills.lists import restore_items
from agenthub.skills.names import objection
from agenthub.skills.schedule.choosing import is_visible
from agenthub.skills.schedule.telling import labels
from agenthub.skills.speech import report, todo


class Undo(Model):
    """Restore what the last command changed. A second undo neither redoes it nor reaches further back."""

    if_any: bool = Field(default=False, description="Say nothing if there is nothing to undo")


@dataclass
class _Work(WayBack):
    items: list[tuple[Entity, Change]] = field(default_factory=list)
    learned: list[LearnedName] = field(default_factory=list)
    forgotten: list[LearnedName] = field(default_factory=list)
    added: list[Item] = field(default_factory=list)
    """What the command put on the schedule, and what it took off."""
    removed: list[Item] = field(default_factory=list)
    turns: tuple[int, ...] = ()


@dataclass
class UndoAction(Action[Undo]):
    schedule: Schedule
    name, request_type, looks_back = UNDO, Undo, True

    def prepare(self, request: Undo, situation: Situation) -> Prepared:
        if situation.past is None:
            return Ready()
        work = _plan(situation.past, self.schedule, situation)
        if not (work.orders or work.items or work.learned or work.forgotten or work.added or work.removed):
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
        firsts = {
            entity.id: orders[0] for entity, orders in _plan(situation.past or Past(), self.schedule, situation).orders
        }
        groups: dict[tuple[str, str], list[Entity]] = {}
        for entity in ready.targets:
            order = firsts.get(entity.id)
            groups.setdefault((order.deed, order.value) if order else ("restore", ""), []).append(entity)
        deeds = [todo(*key, name_all(entities, situation), situation) for key, entities in groups.items()]
        return situation.language.replies.join(deeds) if deeds else ""

    async def perform(self, request: Undo, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        work, say = _plan(situation.past or Past(), self.schedule, situation), situation.language.replies.say
        results = await work.send(situation, home, code)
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
        # A temporary change that could not be taken back now still has to end.
        rescheduled = (
            await self._reschedule(work, situation) if all(one.status.succeeded for one in done.targets) else ""
        )
        return Result(
            targets=done.targets,
            speech=" ".join(filter(None, (done.speech, rescheduled, *forgotten, *work.excuses(situation)))),
            learned=tuple(work.learned),
            forgotten=tuple(work.forgotten),
            undid=work.turns,
        )

    async def _reschedule(self, work: _Work, situation: Situation) -> str:
        say = situation.language.replies.say
        if not (work.added or work.removed):
            return ""
        # The end of a temporary change goes by itself once its device is changed.
        left = [item for item in work.added if item.kind is not Kind.REVERT or self.schedule.get(item.id) is item]
        if not await self.schedule.replace(left, work.removed):
            return say("schedule.changed_meanwhile")
        if work.removed:
            return say("schedule.restored", item=labels(work.removed, situation))
        return "" if work.orders else say("schedule.cancelled", item=labels(work.added, situation))


def _plan(past: Past, schedule: Schedule, situation: Situation) -> _Work:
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
    work.turns = tuple(dict.fromkeys(call.turn for call in calls))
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
                _add_scheduled(call.result, work, schedule, situation)
            for change in (one for one in call.result.changes if one.entity_id not in restored):
                _add_change(change, merged, work, situation)
    for entity in situation.index.entities(merged):
        work.add(entity, merged[entity.id], situation)
    if undos and not (work.orders or work.items or work.untouched):
        work.left = {"undo.already": []}
    return work


def _add_names(result: Result, work: _Work, situation: Situation) -> None:
    index = situation.index
    for name in result.learned:
        in_reach = not situation.grant.limits or any(map(situation.grant.allows, index.entities([name.entity_id])))
        if in_reach and name.name in index.learned.get(name.entity_id, ()):
            work.forgotten.append(name)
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


def _add_scheduled(result: Result, work: _Work, schedule: Schedule, situation: Situation) -> None:
    """What has rung or run since stays as it is."""
    added = [item for key in result.scheduled if (item := schedule.get(key)) and item.phase is Phase.WAITING]
    removed = [Item.model_validate(one) for one in result.unscheduled]
    if situation.grant.limits and not all(is_visible(item, situation) for item in (*added, *removed)):
        work.leave("undo.out_of_reach")
    elif len(added) == len(result.scheduled):
        work.added += added
        work.removed += [one for one in removed if one.phase is Phase.WAITING and (one.due or inf) > situation.clock()]
