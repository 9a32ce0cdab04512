"""Changes, skips, moves and cancels what is on the schedule."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal

from pydantic import Field

from agenthub.actions.definition import Hazard, Refused
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.core.plan import Detail
from agenthub.core.when import Mention, When, later
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind
from agenthub.skills.moments import say_moment, settle
from agenthub.skills.schedule.choosing import Which, choose, days_of, fitting, occurrence_on
from agenthub.skills.schedule.edits import Edit, refusal
from agenthub.skills.schedule.setting import LONGEST_TIMER_S
from agenthub.skills.schedule.telling import MOST_NAMED, labels, sentence

_TAKES_A_LENGTH = ("add", "remove", "set")


class ChangeTimer(Which):
    """Add time to a timer, remove time, set it to another length, pause, resume or restart it."""

    command: Literal["add", "remove", "set", "pause", "resume", "restart"]
    seconds: int | None = Field(default=None, ge=1, le=LONGEST_TIMER_S)


class Cancel(Which):
    """Cancel a timer, an alarm, a reminder, a command for later or a watch."""


class Skip(Which):
    """Leave out the next time of something that repeats, or its time on the day `at`."""


class Move(Which):
    """Give an alarm, a reminder or a command for later another time."""

    to: Mention | None = None
    by_s: int | None = Field(default=None, ge=-LONGEST_TIMER_S, le=LONGEST_TIMER_S, description="Negative is earlier")


def change_timer(request: ChangeTimer, schedule: Schedule, situation: Situation) -> Edit | Refused:
    request = request.model_copy(update={"kind": "timer"})
    timers = fitting(request, schedule, situation)
    if request.command in ("pause", "resume"):
        timers = [one for one in timers if (one.due is None) == (request.command == "resume")] or timers
    if isinstance(chosen := choose(request, timers, situation), Refused):
        return chosen
    if request.seconds is None and request.command in _TAKES_A_LENGTH:
        return refusal("how_long", situation, Detail.LENGTH)
    return _each(chosen, lambda timer: _changed_timer(timer, request, situation))


def _changed_timer(timer: Item, request: ChangeTimer, situation: Situation) -> Edit | Refused:
    now, command, seconds = situation.clock(), request.command, request.seconds or 0
    left, total = timer.left(now), seconds if command == "set" else timer.total_s or 0
    left = {"add": left + seconds, "remove": left - seconds, "set": total, "restart": total}.get(command, left)
    if left <= 0 and command == "remove":
        return refusal("only_left", situation, detail=sentence("left", timer, situation))
    if left > LONGEST_TIMER_S:
        return refusal("bad_length", situation)
    paused = command == "pause" or (timer.due is None and command in ("add", "remove"))
    changed = timer.but(total_s=total, due=None if paused else now + left, left_s=left if paused else None)
    return Edit(
        speech=sentence("left_paused" if paused else "now_left", changed, situation), old=[timer], new=[changed]
    )


def cancel(request: Cancel, schedule: Schedule, situation: Situation) -> Edit | Refused:
    """With a day, something that repeats loses only that day."""
    items = fitting(request, schedule, situation)
    if isinstance(chosen := choose(request, items, situation), Refused):
        return chosen
    one_day = request.pick == "next" or (request.at is not None and request.at.names_a_day)
    if one_day and any(item.repeat for item in chosen):
        return _each(chosen, lambda item: _skipped(item, request.at, situation))
    say, others = situation.language.replies.say, len(items) - len(chosen) if request.many else 0
    speech = say("schedule.cancelled", item=labels(chosen, situation))
    speech = f"{speech} {say('schedule.others', count=others)}" if others else speech
    return Edit(speech=speech, old=chosen, risky=[item for item in chosen if ends_a_risk(item, situation)])


def skip(request: Skip, schedule: Schedule, situation: Situation) -> Edit | Refused:
    if isinstance(chosen := choose(request, fitting(request, schedule, situation), situation), Refused):
        return chosen
    return _each(chosen, lambda item: _skipped(item, request.at, situation))


def _skipped(item: Item, at: When | None, situation: Situation) -> Edit:
    say, zone = situation.language.replies.say, situation.zone
    if item.repeat is None or item.due is None:
        risky = [item] if ends_a_risk(item, situation) else []
        return Edit(speech=say("schedule.cancelled", item=labels([item], situation)), old=[item], risky=risky)
    days = days_of(at, situation) if at and at.names_a_day else ()
    moment = next(filter(None, (occurrence_on(item, day, situation) for day in days)), None)
    # What repeats within a day loses one time, unless a whole day is named.
    skips = (*item.skips, moment.date()) if moment else item.skips
    moment = moment or datetime.fromtimestamp(item.due, zone)
    changed = item.but(skips=skips)
    if moment.timestamp() == item.due:
        changed = changed.next_after(item.due, zone) or changed
    speech = say("schedule.skipped", when=say_moment(moment, situation), next=say_moment(changed.due or 0, situation))
    return Edit(speech=speech, old=[item], new=[changed])


def move(request: Move, schedule: Schedule, situation: Situation) -> Edit | Refused:
    items = [one for one in fitting(request, schedule, situation) if one.kind not in (Kind.TIMER, Kind.WATCH)]
    if isinstance(chosen := choose(request, items, situation), Refused):
        return chosen
    return _each(chosen, lambda item: _moved(item, request, situation))


def _moved(item: Item, request: Move, situation: Situation) -> Edit | Refused:
    """With a day, something that repeats is moved on that day alone."""
    days = days_of(request.at, situation) if request.at and request.at.names_a_day else ()
    once = next(filter(None, (occurrence_on(item, day, situation) for day in days)), None) if item.repeat else None
    old = once or datetime.fromtimestamp(item.due or 0, situation.zone)
    when = _new_time(request, old, item.but(repeat=None) if once else item)
    if item.kind is Kind.REVERT and when.repeat:
        return refusal("cannot_wait", situation)
    if isinstance(moment := settle(when, item.habit, situation), Refused):
        return moment
    moved = item.set_for(moment, when)
    kept = _skipped(item, request.at, situation).new if once else []
    moved = moved.copied() if once else moved
    risky = [moved] if item.approved or ends_a_risk(item, situation) else []
    return Edit(speech=sentence("moved", moved, situation), old=[item], new=[*kept, moved], risky=risky)


def ends_a_risk(item: Item, situation: Situation) -> bool:
    """A door that was unlocked for ten minutes stays so if the end is put off or dropped."""
    changes = ((entity, False) for entity in situation.index.entities(item.entity_ids))
    return item.kind is Kind.REVERT and hazard_of(changes, situation) is Hazard.RISKY


def _new_time(request: Move, old: datetime, item: Item) -> When:
    """What is not said stays: the day, the repeat, the time, and the half of the day."""
    when = request.to or When()
    if when.seconds is not None:
        return when
    if request.by_s:
        old = later(old, request.by_s)
    kept: dict[str, object] = {}
    if when.time is None and (request.by_s or when.names_a_day or when.repeat):
        kept["time"] = f"{old:%H:%M}"
    elif when.either_half and when.part is None:
        nearest = min(when.minutes(), key=lambda one: abs(one - old.hour * 60 - old.minute), default=None)
        kept |= {"time": f"{nearest // 60}:{nearest % 60:02}", "either_half": False} if nearest is not None else {}
    if not (when.names_a_day or when.repeat):
        kept |= {"date": old.date().isoformat()} | (item.repeat.model_dump() if item.repeat else {})
    return when.model_copy(update=kept)


def _each(items: Sequence[Item], change: Callable[[Item], Edit | Refused]) -> Edit | Refused:
    """Change all of them, or none."""
    edits = []
    for item in items:
        if isinstance(edit := change(item), Refused):
            return edit
        edits.append(edit)
    return Edit(
        speech=" ".join(edit.speech for edit in edits[:MOST_NAMED]),
        old=[item for edit in edits for item in edit.old],
        new=[item for edit in edits for item in edit.new],
        risky=[item for edit in edits for item in edit.risky],
    )
