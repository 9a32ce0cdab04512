"""Answers questions about the home and the clock."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.naming import are_many, name_all
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit, Wanted, resolve
from agenthub.core.plan import Model
from agenthub.core.results import Result, Status, TargetResult
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.devices import DeviceRequest
from agenthub.skills.states import Aspect, Condition, conditions, describe, domains_with, measures, quantity

MOST_LISTED = 8


class ReadState(DeviceRequest):
    """Read the state of entities or one quantity of them, or test a condition."""

    aspect: Aspect | None = None
    condition: Condition | None = None
    form: Literal["all", "any", "which", "count"] = Field(default="all", description="What to say of the condition")


class ReadClock(Model):
    """Tell the time or the date in the home's time zone."""

    part: Literal["time", "date"]


class ReadStateAction(Action[ReadState]):
    name, request_type, has_effects = "state.read", ReadState, False

    def prepare(self, request: ReadState, situation: Situation) -> Prepared:
        def fit(entity: Entity) -> Fit:
            if request.aspect is None:
                return Fit.APT if request.condition in (None, *conditions(entity)) else Fit.IDLE
            if _source(entity, request, situation) is None:
                return Fit.UNABLE
            # A room's own sensor speaks for it before other sensors, and those before a thermostat.
            area = situation.index.area(entity.area_id)
            chosen = [
                one for one in situation.index.entities(area.sensors if area else ()) if measures(one, request.aspect)
            ]
            return Fit.APT if (entity in chosen if chosen else entity.domain == "sensor") else Fit.IDLE

        by_place = request.aspect and not (request.target.name or request.target.kind or request.target.entity_ids)
        domains = domains_with(request.aspect) if request.aspect and by_place else None
        return resolve(request.target, Wanted(domains=domains, fit=fit, gathers=True), situation)

    async def perform(
        self, request: ReadState, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        entities: Sequence[Entity] = ready.targets
        if request.aspect:
            sources = (_source(entity, request, situation) for entity in entities)
            entities = list({source.id: source for source in sources if source}.values())
            speech = _limited([_quantity(entity, request.aspect, situation) for entity in entities], situation)
        elif request.condition and any(request.condition in conditions(entity) for entity in entities):
            speech = _verdict(entities, request.condition, request.form, situation)
        else:
            speech = _states(entities, situation, brief=len(entities) > 1)
        results = (
            TargetResult(entity_id=one.id, name=one.name, status=Status.READ, value=one.state) for one in entities
        )
        return Result(targets=tuple(results), speech=speech)


class ReadClockAction(Action[ReadClock]):
    name, request_type, has_effects = "clock.read", ReadClock, False

    def prepare(self, request: ReadClock, situation: Situation) -> Prepared:
        return Ready()

    async def perform(
        self, request: ReadClock, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        now = datetime.fromtimestamp(situation.clock(), ZoneInfo(situation.index.locale.time_zone))
        say = situation.language.replies.say
        speech = say(
            f"readings.{request.part}",
            hour=now.hour,
            hour12=now.hour % 12 or 12,
            minute=now.minute,
            half=say(f"readings.halves.{'am' if now.hour < 12 else 'pm'}"),
            weekday=say(f"readings.weekdays.{now.weekday()}"),
            day=now.day,
            month=say(f"readings.months.{now.month}"),
            year=now.year,
        )
        return Result(speech=speech)


def _source(entity: Entity, request: ReadState, situation: Situation) -> Entity | None:
    """Find what measures the quantity: the entity, or for one that was named, another on its device."""
    if request.aspect is None or measures(entity, request.aspect):
        return entity
    if not entity.device_id or not (request.target.name or request.target.kind or request.target.entity_ids):
        return None
    siblings = situation.index.entities(sorted(situation.index.on_device(entity.device_id), reverse=True))
    return next((one for one in siblings if measures(one, request.aspect) and situation.grant.allows(one)), None)


def _quantity(entity: Entity, aspect: Aspect, situation: Situation) -> str:
    if (value := quantity(entity, aspect, situation)) is None:
        return _states([entity], situation)
    return situation.language.replies.say(f"readings.{aspect}", names=name_all([entity], situation), value=value)


def _states(entities: Sequence[Entity], situation: Situation, *, brief: bool = True) -> str:
    groups: dict[str, list[Entity]] = {}
    for entity in entities:
        groups.setdefault(describe(entity, situation, brief=brief), []).append(entity)
    say = situation.language.replies.say
    sentences = [
        say("readings.is", many=are_many(group, situation), names=name_all(group, situation, MOST_LISTED), value=state)
        for state, group in groups.items()
    ]
    return _limited(sentences, situation)


def _verdict(entities: Sequence[Entity], condition: Condition, form: str, situation: Situation) -> str:
    replies = situation.language.replies
    silent = [entity for entity in entities if entity.state in ("unavailable", "unknown")]
    heard = [entity for entity in entities if entity not in silent]
    holding = [entity for entity in heard if conditions(entity).get(condition)]
    if not heard:
        return _states(silent, situation)
    if form == "all":
        others = [entity for entity in heard if entity not in holding]
        if silent and not others:
            return _states(entities, situation)
        detail = _states([*others, *silent, *holding], situation)
        return replies.say("readings.no" if others else "readings.yes", detail=detail)
    none = [] if holding else [replies.say("readings.none", value=replies.word("states", condition))]
    detail = " ".join(filter(None, (*none, _states([*holding, *silent], situation, brief=len(holding) > 1))))
    if form == "count" and holding:
        return replies.say("readings.count", count=len(holding), detail=detail)
    if form == "any" and (holding or not silent):
        return replies.say("readings.yes" if holding else "readings.no", detail=detail)
    return detail


def _limited(sentences: Sequence[str], situation: Situation) -> str:
    more = len(sentences) - MOST_LISTED
    return " ".join(
        [*sentences[:MOST_LISTED], *([situation.language.replies.say("readings.more", count=more)] if more > 0 else [])]
    )


ACTIONS = (ReadStateAction(), ReadClockAction())
