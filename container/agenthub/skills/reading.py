"""Answers questions about the home and the clock."""

from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import Field

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.kinds import KINDS
from agenthub.actions.naming import are_many, name_all
from agenthub.actions.secrecy import holds_a_password
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit, Wanted, resolve
from agenthub.core.plan import Model, Selector
from agenthub.core.results import Result, Status, TargetResult
from agenthub.core.text import words
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.days import clock_fields
from agenthub.skills.devices.action import DeviceRequest
from agenthub.skills.devices.orders import is_silent
from agenthub.skills.devices.states import (
    Aspect,
    Condition,
    conditions,
    describe,
    domains_with,
    level,
    main_aspect,
    measures,
    quantity,
)

MOST_LISTED = 8
LOW_BATTERY_PERCENT = 20


class ReadState(DeviceRequest):
    """Read the state of entities or one quantity of them, or test a condition."""

    aspect: Aspect | None = None
    condition: Condition | None = None
    above: float | None = Field(default=None, description="Test the aspect or the numeric state, in its own unit")
    below: float | None = None
    form: Literal["all", "any", "which", "count"] = Field(default="all", description="What to say of the condition")

    @property
    def measured(self) -> Aspect | None:
        return "battery" if self.condition == "low" else self.aspect

    @property
    def compares(self) -> bool:
        return self.condition == "low" or self.above is not None or self.below is not None


class ReadClock(Model):
    """Tell the time or the date in the home's time zone."""

    part: Literal["time", "date"]


class ReadStateAction(Action[ReadState]):
    name, request_type, has_effects = "state.read", ReadState, False

    def prepare(self, request: ReadState, situation: Situation) -> Prepared:
        aspect = request.measured

        def fit(entity: Entity) -> Fit:
            if holds_a_password(entity):
                return Fit.UNABLE
            if aspect is None and request.compares:
                return Fit.APT if level(entity, main_aspect(entity)) is not None or is_silent(entity) else Fit.IDLE
            if aspect is None:
                return Fit.APT if request.condition in (None, *conditions(entity)) else Fit.IDLE
            if _source(entity, request, situation) is None:
                return Fit.UNABLE
            if aspect == "battery":
                return Fit.APT
            # A room's own sensor speaks for it before other sensors, and those before a thermostat.
            area = situation.index.area(entity.area_id)
            chosen = [one for one in situation.index.entities(area.sensors if area else ()) if measures(one, aspect)]
            return Fit.APT if (entity in chosen if chosen else entity.domain == "sensor") else Fit.IDLE

        by_place = not request.target.names_a_thing
        domains = domains_with(aspect) if aspect and by_place else None
        return resolve(request.target, Wanted(domains=domains, fit=fit, gathers=True), situation)

    async def perform(
        self, request: ReadState, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        sources = (_source(entity, request, situation) for entity in ready.targets)
        entities = list({source.id: source for source in sources if source}.values())
        condition = None if request.aspect else request.condition

        def tell(some: Sequence[Entity], *, brief: bool = True) -> str:
            if not (request.measured or request.compares):
                return _states(some, situation, brief=brief)
            return limited([_quantity(one, request.measured or main_aspect(one), situation) for one in some], situation)

        if request.compares:
            result = _verdict([(one, _within(one, request)) for one in entities], request, tell, situation)
        elif condition and any(condition in conditions(entity) for entity in entities):
            answers = [(one, None if is_silent(one) else conditions(one).get(condition, False)) for one in entities]
            result = _verdict(answers, request, tell, situation)
        else:
            result = Result(speech=tell(entities, brief=len(entities) > 1))
        return result.model_copy(update={"targets": read_results(entities)})


class ReadClockAction(Action[ReadClock]):
    name, request_type, has_effects = "clock.read", ReadClock, False

    def prepare(self, request: ReadClock, situation: Situation) -> Prepared:
        return Ready()

    async def perform(
        self, request: ReadClock, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        fields = clock_fields(situation.now(), situation)
        return Result(speech=situation.language.replies.say(f"readings.{request.part}", many=False, **fields))


def read_results(entities: Sequence[Entity]) -> tuple[TargetResult, ...]:
    return tuple(TargetResult(entity_id=one.id, name=one.name, status=Status.READ, value=one.state) for one in entities)


def answer(reading: str, situation: Situation, *, holds: bool | None) -> Result:
    """Put a yes or a no before a reading, if either is sure."""
    key = "readings.yes" if holds else "readings.no"
    speech = reading if holds is None else situation.language.replies.say(key, detail=reading)
    return Result(speech=speech, holds=holds, reading=reading)


def _source(entity: Entity, request: ReadState, situation: Situation) -> Entity | None:
    """Find what measures the quantity: the entity, or for one that was named, another on its device."""
    aspect = request.measured
    if aspect is None or measures(entity, aspect):
        return entity
    if not entity.device_id or not request.target.names_a_thing:
        return None
    siblings = situation.index.entities(sorted(situation.index.on_device(entity.device_id), reverse=True))
    return next((one for one in siblings if measures(one, aspect) and situation.grant.allows(one)), None)


def _within(entity: Entity, request: ReadState) -> bool | None:
    if is_silent(entity):
        return None
    if request.condition == "low" and entity.domain == "binary_sensor":
        return entity.state == "on"
    if (value := level(entity, request.measured or main_aspect(entity))) is None:
        return None
    return (
        (request.condition != "low" or value <= LOW_BATTERY_PERCENT)
        and (request.above is None or value > request.above)
        and (request.below is None or value < request.below)
    )


def _quantity(entity: Entity, aspect: Aspect | None, situation: Situation) -> str:
    if aspect is None or (value := quantity(entity, aspect, situation)) is None:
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
    return limited(sentences, situation)


def _verdict(
    answers: Sequence[tuple[Entity, bool | None]], request: ReadState, tell: Callable[..., str], situation: Situation
) -> Result:
    replies = situation.language.replies
    holding, others, silent = ([one for one, found in answers if found is wanted] for wanted in (True, False, None))
    if not (holding or others):
        return answer(tell(silent), situation, holds=None)
    if request.form == "all":
        # "Is the window open?" has no yes or no where it could mean two, and they differ.
        split = holding and others and not _means_all(request.target, situation)
        holds = None if split or (silent and not others) else not others
        return answer(tell([*others, *silent, *holding]), situation, holds=holds)
    condition = request.condition
    none = replies.say("readings.none", value=replies.word("states", condition)) if condition else None
    opening = "" if holding else none or replies.say("readings.none_fits")
    detail = " ".join(filter(None, (opening, tell([*holding, *silent], brief=len(holding) > 1))))
    result = answer(detail, situation, holds=bool(holding) if holding or not silent else None)
    if request.form == "any":
        return result
    counted = request.form == "count" and holding
    speech = replies.say("readings.count", count=len(holding), detail=detail) if counted else detail
    return result.model_copy(update={"speech": speech})


def _means_all(target: Selector, situation: Situation) -> bool:
    if target.many or target.entity_ids:
        return True
    if target.name:
        return any(word.many for word in situation.language.vocabulary.head_kinds(words(target.name)))
    return target.kind is not None and KINDS[target.kind].collective


def limited(sentences: Sequence[str], situation: Situation) -> str:
    more = len(sentences) - MOST_LISTED
    return " ".join(
        [*sentences[:MOST_LISTED], *([situation.language.replies.say("readings.more", count=more)] if more > 0 else [])]
    )


ACTIONS = (ReadStateAction(), ReadClockAction())
