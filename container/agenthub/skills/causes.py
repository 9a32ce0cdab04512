"""Tells when a device last changed, and who or what caused it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.naming import name_all
from agenthub.actions.situation import PastCall, Situation
from agenthub.actions.targets import Fit, Wanted, resolve
from agenthub.core.errors import HomeUnreachableError
from agenthub.core.results import Result, Status
from agenthub.home.connection import CommandError
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.days import at_home, say_day, say_time
from agenthub.skills.devices.action import DeviceRequest, skipped
from agenthub.skills.devices.changes import facets
from agenthub.skills.devices.helpers import as_number
from agenthub.skills.devices.orders import Skip
from agenthub.skills.devices.states import conditions, describe
from agenthub.skills.fetching import FETCH_TIMEOUT_S
from agenthub.skills.reading import read_results
from agenthub.skills.speech import report

LOOK_BACK = timedelta(days=10)
CONTEXT_LIFE_S = 5
"""How long Home Assistant credits an entity's changes to the last command that it got."""
SLOWEST_DEVICE_S = 90
CLOCK_SKEW_S = 2
LOGBOOK_LAG_S = 120
"""Homes on SD cards let the recorder wait up to a minute or so before it writes."""
MOST_EXPLAINED = 3
_SLACK_S = {
    Status.DONE: CLOCK_SKEW_S,
    Status.UNDERWAY: SLOWEST_DEVICE_S,
    Status.SENT: CONTEXT_LIFE_S,
    Status.UNCONFIRMED: CONTEXT_LIFE_S,
}
"""How long after a call ended so a change can still be its doing."""
_ROUTINES = ("automation", "script", "scene")


class Why(DeviceRequest):
    """Tell when a device last changed, or last changed to a state, and who or what caused it."""

    condition: Literal["on", "off", "open", "closed", "locked", "unlocked"] | None = None


class _Logged(BaseModel):
    when: float
    entity_id: str | None = None
    state: str | None = None
    context_user_id: str | None = None
    context_entity_id: str | None = None
    context_domain: str | None = None
    context_service: str | None = None
    context_event_type: str | None = None


class _Context(BaseModel):
    id: str
    parent_id: str | None = None
    user_id: str | None = None


class _State(BaseModel):
    entity_id: str
    state: str
    last_changed: datetime
    last_updated: datetime
    context: _Context


_LOGBOOK = TypeAdapter(list[_Logged])
_STATES = TypeAdapter(list[_State])


@dataclass(frozen=True, slots=True, kw_only=True)
class _Moment:
    at: float
    state: str
    user_id: str | None = None
    source_id: str | None = None
    """The automation, script, scene or other entity that started it."""
    fallback: str = "device"
    """The reply when nobody and nothing can be named."""


class WhyAction(Action[Why]):
    name, request_type, has_effects, looks_back = "history.why", Why, False, True

    def prepare(self, request: Why, situation: Situation) -> Prepared:
        def fit(entity: Entity) -> Fit:
            holds = conditions(entity).get(request.condition) if request.condition else False
            return Fit.IDLE if holds is None else Fit.APT if holds else Fit.ABLE

        return resolve(request.target, Wanted(domains=None, fit=fit, gathers=True), situation)

    async def perform(self, request: Why, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        try:
            async with asyncio.timeout(FETCH_TIMEOUT_S):
                moments = await _moments(ready.targets, request, situation, home)
        except (CommandError, HomeUnreachableError, TimeoutError, ValidationError):
            return report([(one, skipped(one, Skip(Status.FAILED, "read"))) for one in ready.targets], situation)
        replies = situation.language.replies
        latest = sorted((one for one in ready.targets if one.id in moments), key=lambda one: -moments[one.id].at)
        if not latest:
            state = replies.word("states", request.condition or ready.targets[0].state)
            speech = replies.say("history.no_change", names=name_all(ready.targets, situation), state=state)
            return Result(targets=read_results(ready.targets), speech=speech)
        latest = latest[:MOST_EXPLAINED]
        speech = " ".join(_explain(entity, moments[entity.id], situation) for entity in latest)
        return Result(targets=read_results(latest), speech=speech)


async def _moments(entities: Sequence[Entity], request: Why, situation: Situation, home: Home) -> dict[str, _Moment]:
    logged = await _logbook(entities, situation, home)
    moments = {entity.id: moment for entity in entities if (moment := _from_logbook(entity, logged or (), request))}
    # The logbook is written some seconds late, leaves some entities out, and may not be loaded.
    if present := [entity for entity in entities if _fits(entity, entity.state, request)]:
        states = _STATES.validate_python(await home.send("get_states"))
        for entity in present:
            moment, known = _from_state(entity, states), moments.get(entity.id)
            if moment is None or (logged is not None and _may_be_a_restart(moment, situation)):
                continue
            if known is None or moment.at > known.at + 0.001:
                moments[entity.id] = moment
            elif moment.source_id and not known.source_id:
                # The logbook shows the call that started a script or scene, but not which one it was.
                moments[entity.id] = replace(known, source_id=moment.source_id)
    return moments


def _may_be_a_restart(moment: _Moment, situation: Situation) -> bool:
    """Every state dates from Home Assistant's start at least. Had this been a change, the logbook would show it."""
    if moment.user_id or moment.source_id or as_number(moment.state) is not None:
        return False
    return LOGBOOK_LAG_S < situation.clock() - moment.at < LOOK_BACK.total_seconds()


def _fits(entity: Entity, state: str, request: Why) -> bool:
    return request.condition is None or bool(conditions(replace(entity, state=state)).get(request.condition))


async def _logbook(entities: Sequence[Entity], situation: Situation, home: Home) -> list[_Logged] | None:
    """Return None if Home Assistant keeps no logbook."""
    start = datetime.fromtimestamp(situation.clock(), UTC) - LOOK_BACK
    try:
        answer = await home.send(
            "logbook/get_events", start_time=start.isoformat(), entity_ids=[entity.id for entity in entities]
        )
    except CommandError:
        return None
    return _LOGBOOK.validate_python(answer)


def _from_logbook(entity: Entity, logged: Sequence[_Logged], request: Why) -> _Moment | None:
    rows = [(row.state, row) for row in logged if row.state and row.entity_id == entity.id]
    found = next((at for at in reversed(range(len(rows))) if _fits(entity, rows[at][0], request)), None)
    if found is None:
        return None
    state, row = rows[found]
    # A slow device arrives after its command is forgotten, so the cause is logged where it set out.
    if found and not (row.context_user_id or row.context_entity_id or row.context_domain):
        earlier, departure = rows[found - 1]
        if earlier != state and facets(replace(entity, state=earlier)).get("state") == state:
            row = departure.model_copy(update={"when": row.when})
    source_id = row.context_entity_id if row.context_entity_id != entity.id else None
    if row.context_domain == "script" and row.context_service not in (None, "turn_on", "turn_off", "toggle"):
        source_id = f"script.{row.context_service}"
    fallback = "hidden" if row.context_domain in _ROUTINES else "unknown" if row.context_event_type else "device"
    return _Moment(at=row.when, state=state, user_id=row.context_user_id, source_id=source_id, fallback=fallback)


def _from_state(entity: Entity, states: Sequence[_State]) -> _Moment | None:
    """An automation, script or scene shares its context with what it changed, until it runs again."""
    own = next((one for one in states if one.entity_id == entity.id), None)
    if own is None:
        return None
    moment, context = _Moment(at=own.last_changed.timestamp(), state=own.state), own.context
    if (own.last_updated - own.last_changed).total_seconds() > CONTEXT_LIFE_S:
        return replace(moment, fallback="unknown")
    sharing = [one.entity_id for one in states if one.context.id == context.id and one is not own]
    source_id = next((key for domain in _ROUTINES for key in sharing if key.startswith(f"{domain}.")), None)
    fallback = "unknown" if context.parent_id else "device"
    return replace(moment, user_id=context.user_id, source_id=source_id, fallback=fallback)


def _explain(entity: Entity, moment: _Moment, situation: Situation) -> str:
    at = at_home(datetime.fromtimestamp(moment.at, UTC), situation)
    when = situation.language.replies.say(
        "history.when",
        day=say_day(at.date(), situation),
        time=say_time(at, situation),
        names=name_all([entity], situation),
        state=describe(replace(entity, state=moment.state), situation, brief=True),
    )
    return f"{when} {_cause(entity, moment, situation)}"


def _cause(entity: Entity, moment: _Moment, situation: Situation) -> str:
    """Only what is exposed is named, be it a person or an automation."""
    index, say = situation.index, situation.language.replies.say
    # All that one sentence does shares a context, so a script that it also started would get the blame.
    commands = situation.past.commands if situation.past else ()
    if command := next((one for one in commands if _caused(one, entity, moment)), None):
        area = index.area(command.area_id)
        return say("history.voice_in", area=area.name) if area else say("history.voice")
    source = index.entity(moment.source_id or "")
    if source and situation.grant.allows(source):
        return say(f"history.{source.domain if source.domain in _ROUTINES else 'entity'}", name=source.name)
    if moment.source_id and moment.source_id.partition(".")[0] in _ROUTINES:
        return say("history.hidden")
    if moment.user_id:
        people = filter(situation.grant.allows, index.entities(index.in_domain("person")))
        person = next((one for one in people if one.text("user_id") == moment.user_id), None)
        return say("history.person", name=person.name) if person else say("history.user")
    return say(f"history.{'unknown' if moment.source_id else moment.fallback}")


def _caused(call: PastCall, entity: Entity, moment: _Moment) -> bool:
    """The journal must show the same change, at that time."""
    if call.result is None:
        return False
    state = facets(replace(entity, state=moment.state)).get("state")
    changes = [one for one in call.result.changes if one.entity_id == entity.id]
    for change in changes:
        if change.before and (
            change.before["state"] == state or (change.settled and change.after.get("state") != state)
        ):
            return False
    sent = [target for target in call.result.targets if target.service]
    # A member of a group or scene has a change, and no result of its own.
    results = [target for target in sent if target.entity_id == entity.id] or (sent if changes else [])
    slacks_s = [_SLACK_S[target.status] for target in results if target.status in _SLACK_S]
    return bool(slacks_s) and call.started_at - CLOCK_SKEW_S <= moment.at <= call.ended_at + max(slacks_s)


ACTIONS = (WhyAction(),)
