"""Tells what is on the schedule."""

from dataclasses import dataclass
from datetime import datetime, time

from pydantic import JsonValue

from agenthub.actions.definition import Action, Prepared, Ready
from agenthub.actions.situation import Situation
from agenthub.core.results import Result
from agenthub.core.when import HOUR_S, MINUTE_S
from agenthub.home.index import HomeIndex
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind
from agenthub.skills.days import at_home
from agenthub.skills.moments import say_at, say_moment
from agenthub.skills.reading import MOST_LISTED, limited
from agenthub.skills.schedule.choosing import Which, fitting, none_fits
from agenthub.skills.schedule.telling import labels, time_left


class ListSchedule(Which):
    """Tell the time left on timers, or which alarms, reminders, commands for later and watches there are."""


@dataclass
class ListAction(Action[ListSchedule]):
    schedule: Schedule
    name, request_type, has_effects = "schedule.list", ListSchedule, False

    def prepare(self, request: ListSchedule, situation: Situation) -> Prepared:
        """It costs something if nothing fits, so that a sentence with another meaning can have that."""
        return Ready(cost=0 if fitting(request, self.schedule, situation) else 1)

    async def perform(
        self, request: ListSchedule, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        say, items = situation.language.replies.say, fitting(request, self.schedule, situation)
        items = items[:1] if request.pick else items
        timers = [item for item in items if item.kind is Kind.TIMER]
        others = [item for item in items if item.kind is not Kind.TIMER]
        sentences = [time_left(timer, situation) for timer in timers[:MOST_LISTED]]
        if len(timers) > MOST_LISTED:
            sentences.append(say("readings.more", count=len(timers) - MOST_LISTED))
        if others:
            sentences.append(say("schedule.listed", item=labels(others, situation)))
        if not items:
            sentences.append(none_fits(request, situation).speech)
        if request.kind == "alarm" and not (request.name or request.at or request.pick):
            helpers = filter(situation.grant.allows, helper_alarms(situation.index))
            sentences.append(limited([_helper(one, situation) for one in helpers], situation))
        return Result(
            speech=" ".join(filter(None, sentences)), facts={"timers": [_status(one, situation) for one in timers]}
        )


def helper_alarms(index: HomeIndex) -> list[Entity]:
    """Give Home Assistant's own date-and-time helpers that hold a time. Automations ring those, and not the hub."""
    return [one for one in index.entities(sorted(index.in_domain("input_datetime"))) if ":" in one.state]


def _helper(helper: Entity, situation: Situation) -> str:
    if helper.attributes.get("has_date"):
        when = say_moment(at_home(datetime.fromisoformat(helper.state), situation), situation)
    else:
        when = say_at(datetime.combine(situation.now(), time.fromisoformat(helper.state)), situation)
    return situation.language.replies.say("schedule.helper", name=helper.name, when=when)


def _status(timer: Item, situation: Situation) -> JsonValue:
    left = round(timer.left(situation.clock()))
    status: dict[str, JsonValue] = {"name": timer.name, "is_active": timer.due is not None, "total_seconds_left": left}
    for key, seconds in (("start_{}", round(timer.total_s or 0)), ("{}_left", left), ("rounded_{}_left", left)):
        parts = {"hours": seconds // HOUR_S, "minutes": seconds % HOUR_S // MINUTE_S, "seconds": seconds % MINUTE_S}
        status |= {key.format(unit): count for unit, count in parts.items()}
    return status
