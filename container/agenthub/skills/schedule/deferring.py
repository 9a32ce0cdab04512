"""Any device command, for later or for a while."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import Field, JsonValue

from agenthub.actions.definition import Action, Certainty, Hazard, Prepared, Proposal, Ready, Refused, Registry
from agenthub.actions.naming import name_all
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.core.plan import DEFER, Selector, Step
from agenthub.core.results import Change, Result, Status
from agenthub.core.when import Habit, When
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind
from agenthub.skills.devices.action import DeviceAction, DeviceRequest
from agenthub.skills.devices.changes import Facets, facets
from agenthub.skills.devices.playing import PlayMediaAction
from agenthub.skills.devices.security import has_code
from agenthub.skills.moments import say_at, say_length, settle
from agenthub.skills.schedule.edits import Edit, apply, new_item, no_room, refusal
from agenthub.skills.schedule.telling import say_due

_AT_REST: dict[str, Facets] = {
    "on": {"state": "off"},
    "open": {"state": "closed", "current_position": 0},
    "resume": {"state": "paused"},
    "play": {"state": "paused"},
}
"""What is turned on for a while ends up off, even if it was on before."""


class Defer(DeviceRequest):
    """Give a device command later, or take it back after a while, or both."""

    action: str = Field(description="The name of a device action")
    args: dict[str, JsonValue] = Field(default_factory=dict)
    start: When | None = None
    end: When | None = Field(default=None, description="Counted from the start")


def can_wait(action: object) -> bool:
    return isinstance(action, DeviceAction | PlayMediaAction)


@dataclass
class DeferAction(Action[Defer]):
    schedule: Schedule
    registry: Registry
    name, request_type = DEFER, Defer

    def prepare(self, request: Defer, situation: Situation) -> Prepared:
        if not can_wait(self.registry.get(request.action)) or not (request.start or request.end):
            return refusal("cannot_wait", situation)
        if not isinstance(ready := self._inner(request, situation).prepared, Ready):
            return ready
        if isinstance(times := _times(request, situation), Refused):
            return times
        if (request.start and ready.needs_code) or (request.end and any(map(has_code, _leaves(ready, situation)))):
            return refusal("needs_code", situation)
        if request.end and (lasting := [one for one in _leaves(ready, situation) if one.available and not facets(one)]):
            return refusal("cannot_end", situation, names=name_all(lasting, situation))
        # Taking back a lock or a closing opens the house.
        hazards = (ready.hazard, hazard_of(((one, False) for one in ready.targets if request.end), situation))
        hazard = max(hazards, key=list(Hazard).index)
        # Nobody is there to object when the time comes, so even an unmistakable target is confirmed.
        asks = hazard is Hazard.RISKY and ready.certainty is Certainty.UNMISTAKABLE
        certainty = Certainty.GUESS if asks else ready.certainty
        return no_room(self.schedule, situation) or replace(ready, hazard=hazard, certainty=certainty)

    def describe(self, request: Defer, ready: Ready, situation: Situation) -> str:
        command = self._command(request, ready, situation)
        if request.start is None:
            return command.name
        return situation.language.replies.say(
            "schedule.todo.later", name=command.name, when=say_due(command, situation)
        )

    async def perform(self, request: Defer, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        if isinstance(times := _times(request, situation), Refused):
            return Result(speech=times.speech, failed=True)
        if request.start is None:
            return await self._for_a_while(request, ready, times[1], situation, home)
        command = self._command(request, ready, situation)
        speech = situation.language.replies.say(
            "schedule.set.command", name=command.name, when=say_due(command, situation)
        )
        return await apply(Edit(speech=speech, new=[command]), self.schedule, situation)

    def _inner(self, request: Defer, situation: Situation) -> Proposal:
        return self.registry.propose(Step(action=request.action, target=request.target, args=request.args), situation)

    def _command(self, request: Defer, ready: Ready, situation: Situation) -> Item:
        """The targets are fixed now, so that a device which joins the room meanwhile is not taken along."""
        inner, say = self._inner(request, situation), situation.language.replies.say
        target = Selector(entity_ids=tuple(one.id for one in ready.targets), kind=request.target.kind)
        step = Step(action=request.action, target=target, args=request.args)
        name, times = inner.action.describe(inner.request, ready, situation), _times(request, situation)
        if request.end and not isinstance(times, Refused):
            length = request.end.seconds
            span = say("schedule.lasting", length=say_length(length, situation)) if length else ""
            span = span or say("schedule.until", at=say_at(times[1], situation))
            name = say("schedule.todo.later", name=name, when=span)
            # A time of day is settled once, so that "until nine" means the same on every day.
            end = request.end if length else When(time=f"{times[1]:%H:%M}")
            args = {"action": request.action, "args": request.args, "end": end.model_dump(exclude_defaults=True)}
            step = step.model_copy(update={"action": DEFER, "args": args})
        command = new_item(Kind.COMMAND, situation, name).but(step=step, approved=ready.hazard is Hazard.RISKY)
        return command.set_for(times[0], request.start) if request.start and not isinstance(times, Refused) else command

    async def _for_a_while(
        self, request: Defer, ready: Ready, end: datetime, situation: Situation, home: Home
    ) -> Result:
        """The end is stored before the start, so that no crash can leave a heater on."""
        assert request.end
        # A second temporary change ends in what was there before the first.
        leaves = [one for one in _leaves(ready, situation) if facets(one)]
        earlier = self._reverts([one.id for one in leaves])
        first = {change.entity_id: change.before for item in earlier for change in item.changes}
        planned = [Change(entity_id=one.id, before=first.get(one.id, facets(one)), settled=False) for one in leaves]
        revert = new_item(Kind.REVERT, situation).set_for(end, request.end).but(changes=tuple(planned))
        await self.schedule.add(revert)
        inner = self._inner(request, situation)
        result: Result = await inner.action.perform(inner.request, ready, situation, home, None)
        changes = {
            one.entity_id: one.model_copy(update={"before": first.get(one.entity_id, one.before)})
            for one in (*_kept_going(result, situation), *result.changes)
            if one.before
        }
        revert = revert.but(changes=tuple(changes.values()))
        while (done := await apply(self._taking_over(revert), self.schedule, situation)).failed:
            pass
        key = "revert" if result.changes else "ends"
        ending = situation.language.replies.say(f"schedule.set.{key}", when=say_due(revert, situation))
        return result.model_copy(
            update={
                "speech": f"{result.speech} {ending}" if changes else result.speech,
                "scheduled": done.scheduled,
                "unscheduled": tuple(one for one in done.unscheduled if one["id"] != revert.id),
            }
        )

    def _reverts(self, entity_ids: Sequence[str]) -> list[Item]:
        following = (item for key in entity_ids for item in self.schedule.following(key))
        return list({item.id: item for item in following if item.kind is Kind.REVERT}.values())

    def _taking_over(self, revert: Item) -> Edit:
        """Put a revert in place of its first draft, and take its devices out of all others."""
        others = [item for item in self._reverts(revert.entity_ids) if item.id != revert.id]
        rests = [
            item.but(changes=tuple(one for one in item.changes if one.entity_id not in revert.entity_ids))
            for item in others
        ]
        draft = filter(None, [self.schedule.get(revert.id)])
        return Edit(speech="", old=[*draft, *others], new=[item for item in (revert, *rests) if item.changes])


def _times(request: Defer, situation: Situation) -> tuple[datetime, datetime] | Refused:
    start = settle(request.start, Habit.DEVICE, situation) if request.start else situation.now()
    if isinstance(start, Refused):
        return start
    if request.end is None:
        return start, start
    if request.end.repeat or (request.start and request.end.names_a_day):
        return refusal("cannot_wait", situation)
    end = settle(request.end, Habit.DEVICE, replace(situation, clock=start.timestamp))
    if isinstance(end, Refused):
        # An answer to a question about the time would be taken for the start.
        return refusal("cannot_wait", situation) if end.wants and request.start else end
    return start, end


def _leaves(ready: Ready, situation: Situation) -> list[Entity]:
    members = (one for target in ready.targets for one in situation.index.expand(target))
    return [one for one in members if not one.members and situation.grant.allows(one)]


def _kept_going(result: Result, situation: Situation) -> list[Change]:
    """Give an end to what was running already."""
    return [
        Change(entity_id=one.id, before=facets(one) | _AT_REST[target.deed], after=facets(one))
        for target in result.targets
        if target.status is Status.ALREADY and target.deed in _AT_REST
        for one in _leaves(Ready(targets=tuple(situation.index.entities([target.entity_id]))), situation)
    ]
