"""Tells whether two commands agree or conflict, from the orders that their plans would send."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from agenthub.actions.definition import Certainty, Ready
from agenthub.core.plan import Plan, Step
from agenthub.insights.diagnostics.signals import ByRules
from agenthub.insights.diagnostics.trials import Trial
from agenthub.runs.rehearsal import play_through
from agenthub.runs.run import Run
from agenthub.skills.devices.action import DeviceAction
from agenthub.skills.devices.orders import Order

Verdict: TypeAlias = Literal["entailment", "contradiction", "abstain"]
Ground: TypeAlias = Literal["same_plan", "covered", "opposed", "no_command", "unrelated"]

_OPPOSED = {
    frozenset((deed, other))
    for deed, others in {
        "off": "on set",
        "close": "open",
        "lock": "unlock open",
        "arm": "disarm",
        "start": "stop pause dock",
        "clean": "stop pause dock",
        "resume": "stop pause off",
        "next": "previous",
    }.items()
    for other in others.split()
}


class Agreement(ByRules):
    label: Verdict
    reason: Ground
    entity_ids: list[str]
    """Those on which they agree, or conflict."""
    premise_plan: Plan
    hypothesis_plan: Plan


@dataclass(frozen=True)
class _Meaning:
    plan: Plan
    is_a_command: bool
    """All of it is understood, has effects, and would be done or only asked leave for."""
    orders: list[tuple[str, Order]]
    """By entity, without those that a later step overrules."""
    is_all_orders: bool


async def agreement(premise: str, hypothesis: str, trial: Trial) -> Agreement:
    one, other = await _meaning(premise, trial), await _meaning(hypothesis, trial)

    def found(label: Verdict, reason: Ground, ids: Iterable[str] = ()) -> Agreement:
        return Agreement(
            label=label, reason=reason, entity_ids=sorted(set(ids)), premise_plan=one.plan, hypothesis_plan=other.plan
        )

    if not (one.is_a_command and other.is_a_command):
        return found("abstain", "no_command")
    pairs = [(key, own, theirs) for key, theirs in other.orders for at, own in one.orders if at == key]
    if opposed := [key for key, own, theirs in pairs if _conflicts(own, theirs)]:
        return found("contradiction", "opposed", opposed)
    covered = (any(at == key and _covers(own, theirs) for at, own in one.orders) for key, theirs in other.orders)
    if one.plan == other.plan or (other.is_all_orders and all(covered)):
        return found("entailment", "same_plan" if one.plan == other.plan else "covered", (key for key, *_ in pairs))
    return found("abstain", "unrelated")


async def _meaning(text: str, trial: Trial) -> _Meaning:
    hearing = await trial.hear(text)
    steps, run = (await play_through(hearing))[0].steps, hearing.request.run
    is_a_command = bool(steps) and all(
        one.has_effects and one.question in (None, "approval", "code") and not (one.step.only_if or one.step.unsure)
        for one in steps
    )
    by_step = [list(_orders(one.step, run)) for one in steps] if is_a_command else []
    orders: list[tuple[str, Order]] = []
    for new in map(dict, by_step):
        orders = [(key, old) for key, old in orders if key not in new or not _conflicts(old, new[key])] + [*new.items()]
    return _Meaning(tuple(one.step for one in steps), is_a_command, orders, all(by_step))


def _orders(step: Step, run: Run) -> Iterator[tuple[str, Order]]:
    """A group's order is its members'. A scene's or a script's is its own, as nobody can tell what those do."""
    situation = run.situation_of(step)
    proposal = run.registry.propose(step, situation)
    action, ready = proposal.action, proposal.prepared
    if not isinstance(action, DeviceAction) or not isinstance(ready, Ready) or ready.certainty is Certainty.DOUBTFUL:
        return
    for target in ready.targets:
        members = [one for one in situation.index.expand(target) if one.domain == target.domain and not one.members]
        for entity in filter(situation.grant.allows, members or [target]):
            if isinstance(order := action.decide(proposal.request, entity, situation), Order):
                yield entity.id, order


def _conflicts(one: Order, other: Order) -> bool:
    if one.service == other.service:
        return any(one.data[key] != other.data[key] for key in one.data.keys() & other.data.keys())
    return frozenset((one.deed, other.deed)) in _OPPOSED or one.deed == other.deed == "arm"


def _covers(one: Order, other: Order) -> bool:
    """Setting a lamp to 40% also turns it on."""
    return one.service == other.service and all(one.data.get(key) == value for key, value in other.data.items())
