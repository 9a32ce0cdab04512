"""Stops and snoozes what is ringing, or has just rung."""

from typing import Literal

from pydantic import Field

from agenthub.actions.definition import Refused
from agenthub.actions.situation import Situation
from agenthub.core.plan import Model
from agenthub.core.when import DAY_S
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import RINGERS, SNOOZABLE_S, Item, Kind, Phase
from agenthub.skills.moments import say_length
from agenthub.skills.schedule.choosing import is_here, is_visible
from agenthub.skills.schedule.edits import Edit, refusal

JUST_NOW_S = 30
"""For this long after something has rung, a bare "stop" is meant for it and not for the music."""


class StopRinging(Model):
    """Stop an alarm or a timer that is ringing."""

    kind: Literal["timer", "alarm", "reminder"] | None = None


class Snooze(StopRinging):
    """Have what has just rung ring again later."""

    seconds: int | None = Field(default=None, ge=1, le=DAY_S, description="Only if the user says how long")


def stop(request: StopRinging, schedule: Schedule, situation: Situation) -> Edit | Refused:
    within_s = SNOOZABLE_S if request.kind == "alarm" else JUST_NOW_S
    if not (items := _ringing(request, schedule, situation, within_s)):
        return refusal("not_ringing", situation)
    return Edit(speech=situation.language.replies.say("schedule.stopped"), old=items)


def snooze(request: Snooze, schedule: Schedule, situation: Situation) -> Edit | Refused:
    if not (items := _ringing(request, schedule, situation, SNOOZABLE_S)):
        return refusal("not_ringing", situation)
    last = max(items, key=lambda item: item.came_due or 0)
    seconds = request.seconds or situation.config.schedule.snooze_s
    again = last.copied().but(
        phase=Phase.WAITING,
        due=situation.clock() + seconds,
        total_s=seconds if last.kind is Kind.TIMER else None,
        wall=None,
        came_due=None,
        rings=0,
    )
    speech = situation.language.replies.say("schedule.snoozed", length=say_length(seconds, situation))
    return Edit(speech=speech, old=[last], new=[again])


def _ringing(request: StopRinging, schedule: Schedule, situation: Situation, within_s: float) -> list[Item]:
    """What rings in another room has to be named."""
    since = situation.clock() - within_s
    items = [
        item
        for item in schedule.of_kind(*([Kind(request.kind)] if request.kind else RINGERS))
        if (item.phase is Phase.RINGING or (item.phase is Phase.RANG and (item.due or 0) - SNOOZABLE_S > since))
        and is_visible(item, situation)
    ]
    elsewhere = [item for item in items if request.kind and item.phase is Phase.RINGING]
    return [item for item in items if is_here(item, situation)] or elsewhere
