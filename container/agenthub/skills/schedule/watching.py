"""One-off watches: "tell me when the washing machine finishes"."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.naming import name_all
from agenthub.actions.situation import Situation
from agenthub.actions.targets import Fit, Wanted, resolve
from agenthub.core.plan import WATCH, Selector, Step
from agenthub.core.results import Result
from agenthub.core.text import words
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind
from agenthub.skills.devices.action import OneChange
from agenthub.skills.devices.helpers import as_number
from agenthub.skills.devices.orders import is_silent, say_number
from agenthub.skills.devices.states import Aspect, conditions, describe, level, main_aspect, measures, quantity
from agenthub.skills.schedule.edits import Edit, apply, new_item, no_room

_AT_REST = words(
    "off idle standby docked ready inactive stop stopped end ended finish finished done complete completed"
)
"""What appliances report when they are not at work."""
_WORKERS = ("switch", "binary_sensor", "input_boolean", "script", "timer", "vacuum", "lawn_mower", "media_player")


class Watch(OneChange):
    """Tell the user once, when a device reaches a state or a level."""

    state: Literal["finished", "on", "off", "open", "closed", "locked", "unlocked", "home", "away"] | None = None
    above: float | None = None
    below: float | None = None
    aspect: Aspect | Literal[""] = Field(default="", description="The quantity, of a device that has several")


@dataclass
class WatchAction(Action[Watch]):
    schedule: Schedule
    name, request_type = WATCH, Watch

    def prepare(self, request: Watch, situation: Situation) -> Prepared:
        def fit(entity: Entity) -> Fit:
            holds = has_come(request, entity)
            if holds is None:
                return Fit.IDLE if is_silent(entity) else Fit.UNABLE
            # A plug stays on when the machine behind it has finished.
            return Fit.APT if not holds and entity.domain != "switch" else Fit.ABLE

        prepared = resolve(request.target, Wanted(domains=None, fit=fit, single=True), situation)
        return no_room(self.schedule, situation) or prepared

    def describe(self, request: Watch, ready: Ready, situation: Situation) -> str:
        return situation.language.replies.say("schedule.todo.watch", name=_wording(request, ready, situation))

    async def perform(self, request: Watch, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        say, entity = situation.language.replies.say, ready.targets[0]
        args = request.model_dump(exclude={"target"}, exclude_defaults=True)
        step = Step(action=WATCH, target=Selector(entity_ids=(entity.id,)), args=args)
        holds = has_come(request, entity)
        watch = new_item(Kind.WATCH, situation, _wording(request, ready, situation)).but(step=step, primed=not holds)
        twins = [one for one in self.schedule.following(entity.id) if (one.step, one.origin) == (step, watch.origin)]
        speech = say("schedule.set.watch_again" if holds else "schedule.set.watch", name=watch.name)
        speech = f"{reading(request, entity, situation)} {speech}" if holds else speech
        return await apply(Edit(speech=speech, old=twins, new=[watch]), self.schedule, situation)


def request_of(watch: Item) -> Watch:
    assert watch.step
    return Watch.model_validate({"target": watch.step.target, **watch.step.args})


def has_come(request: Watch, entity: Entity) -> bool | None:
    """Give None if the entity does not say."""
    if is_silent(entity):
        return None
    if request.state is None:
        aspect = request.aspect or main_aspect(entity)
        if (request.aspect and not measures(entity, request.aspect)) or (value := level(entity, aspect)) is None:
            return None
        return value > request.above if request.above is not None else value < (request.below or 0)
    if request.state in ("home", "away"):
        tracked = entity.domain in ("person", "device_tracker")
        return (entity.state == "home") == (request.state == "home") if tracked else None
    if request.state != "finished" and request.state in (answers := conditions(entity)):
        return answers[request.state]
    if request.state not in ("finished", "on", "off") or (rests := _is_at_rest(entity)) is None:
        return None
    return rests != (request.state == "on")


def reading(request: Watch, entity: Entity, situation: Situation) -> str:
    say, names = situation.language.replies.say, name_all([entity], situation)
    if request.state == "finished":
        return say("schedule.finished", names=names)
    aspect = request.aspect or main_aspect(entity)
    value = quantity(entity, aspect, situation) if aspect and request.state is None else None
    return say("readings.is", names=names, value=value or describe(entity, situation, brief=True))


def _is_at_rest(entity: Entity) -> bool | None:
    """Power is no sign: a washing machine draws none while it soaks."""
    if entity.domain == "sensor" and (number := as_number(entity.state)) is not None:
        return number == 0 if entity.device_class == "duration" else None
    tells = entity.domain in _WORKERS or (entity.domain == "sensor" and entity.device_class in (None, "enum"))
    return any(word in _AT_REST for word in words(entity.state.replace("_", " "))[-1:]) if tells else None


def _wording(request: Watch, ready: Ready, situation: Situation) -> str:
    """Finish "I'll tell you when ..."."""
    key = request.state or ("above" if request.above is not None else "below")
    number = say_number(request.above if request.above is not None else request.below or 0, situation)
    state = situation.language.replies.say(f"schedule.awaited.{key}", number=number)
    return situation.language.replies.say("schedule.awaits", names=name_all(ready.targets, situation), state=state)
