"""The action behind every device skill. A skill only says which order an entity gets."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Generic, Self, TypeAlias, TypeVar

from pydantic import model_validator

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.naming import name_all
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.actions.targets import MOST_OPTIONS, Fit, Wanted, resolve
from agenthub.core.plan import Model, Selector
from agenthub.core.results import Result, Status, TargetResult
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices.changes import Recorder
from agenthub.skills.devices.driving import drive
from agenthub.skills.devices.orders import Order, Skip
from agenthub.skills.speech import report, todo

Decision: TypeAlias = Order | Skip | None
"""None means that the entity cannot do it."""


class DeviceRequest(Model):
    target: Selector


class OneChange(DeviceRequest):
    """A request whose optional fields are alternatives."""

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        choices = [name for name, info in type(self).model_fields.items() if info.default is None]
        if sum(getattr(self, name) is not None for name in choices) != 1:
            raise ValueError(f"give exactly one of {', '.join(choices)}")
        return self


D = TypeVar("D", bound=DeviceRequest)


@dataclass
class DeviceAction(Action[D], Generic[D]):
    name: str
    request_type: type[D]
    domains: Collection[str] = field()
    decide: Callable[[D, Entity, Situation], Decision]
    follows_activity: bool = False

    def prepare(self, request: D, situation: Situation) -> Prepared:
        decisions: dict[str, Decision] = {}

        def fit(entity: Entity) -> Fit:
            if entity.id not in decisions:
                decisions[entity.id] = self.decide(request, entity, situation)
            return _fit(decisions[entity.id], entity)

        wanted = Wanted(domains=self.domains, fit=fit, follows_activity=self.follows_activity)
        ready = resolve(request.target, wanted, situation)
        if not isinstance(ready, Ready):
            return ready
        orders = self._orders(request, ready, situation)
        return replace(
            ready,
            hazard=hazard_of(((entity, order.secures) for entity, order in orders), situation),
            needs_code=any(order.needs_code for _, order in orders),
        )

    def describe(self, request: D, ready: Ready, situation: Situation) -> str:
        groups: dict[tuple[str, str], list[Entity]] = {}
        for entity in ready.targets:
            if decision := self.decide(request, entity, situation):
                groups.setdefault((decision.deed, decision.value), []).append(entity)
        deeds = [todo(*key, name_all(entities, situation, MOST_OPTIONS), situation) for key, entities in groups.items()]
        return situation.language.replies.join(deeds)

    async def perform(self, request: D, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        orders, recorder = self._orders(request, ready, situation), Recorder(ready.targets, situation)
        driven = await drive(home, orders, situation.config.home.confirm_timeout_s, code)
        results = {entity.id: (entity, result) for (entity, _), result in zip(orders, driven, strict=True)}
        for target in ready.targets:
            if target.id not in results:
                results[target.id] = target, skipped(target, self.decide(request, target, situation))
            # A group is "on" as soon as one of its members is, so those that cannot follow are named.
            for member in situation.index.expand(target):
                if not member.available and situation.grant.allows(member):
                    results.setdefault(member.id, (member, skipped(member, None)))
        gave_code = code is not None and ready.needs_code
        reported = report(list(results.values()), situation, gave_code=gave_code)
        return reported.model_copy(update={"changes": recorder.changes(driven)})

    def _orders(self, request: D, ready: Ready, situation: Situation) -> list[tuple[Entity, Order]]:
        """Home Assistant reports success for an entity that is unavailable, so none is sent an order."""
        decisions = ((entity, self.decide(request, entity, situation)) for entity in ready.targets if entity.available)
        return [(entity, decision) for entity, decision in decisions if isinstance(decision, Order)]


def skipped(entity: Entity, decision: Decision) -> TargetResult:
    if entity.available and isinstance(decision, Skip):
        status, deed, value = decision.status, decision.deed, decision.value
    else:
        status, deed, value = Status.UNSUPPORTED if entity.available else Status.UNAVAILABLE, "", ""
    return TargetResult(entity_id=entity.id, name=entity.name, status=status, deed=deed, value=value)


def _fit(decision: Decision, entity: Entity) -> Fit:
    if decision is None:
        return Fit.UNABLE
    if decision.fit is not None:
        return decision.fit
    return Fit.ABLE if isinstance(decision, Order) and decision.reached and decision.reached(entity) else Fit.APT
