"""Sets timers, alarms and reminders."""

from pydantic import Field

from agenthub.actions.definition import Refused
from agenthub.actions.places import rooms_called
from agenthub.actions.secrecy import may_hold_code
from agenthub.actions.situation import Situation
from agenthub.core.plan import Detail, Model
from agenthub.core.principal import Origin
from agenthub.core.results import Outcome
from agenthub.core.text import words
from agenthub.core.when import DAY_S, WEEK_DAYS, When
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind, Phase
from agenthub.skills.moments import say_length, settle
from agenthub.skills.schedule.edits import Edit, new_item, refusal
from agenthub.skills.schedule.telling import say_due

LONGEST_TIMER_S = WEEK_DAYS * DAY_S
LONGEST_NAME, LONGEST_TEXT = 128, 500


class _Named(Model):
    name: str = Field(default="", max_length=LONGEST_NAME, description="Only if the user names it")
    room: str = Field(default="", description="Only if it is to ring in another room")


class StartTimer(_Named):
    """Start a countdown."""

    seconds: int | None = Field(default=None, ge=0, description="Its whole length")


class SetAlarmClock(When, _Named):
    """Set an alarm that wakes the user."""

    briefing: bool = Field(default=False, description="Give the wake briefing when it rings")


class SetReminder(When):
    """Remind the user of something at a time."""

    text: str = Field(default="", max_length=LONGEST_TEXT)


def start_timer(request: StartTimer, _schedule: Schedule, situation: Situation) -> Edit | Refused:
    if request.seconds is None:
        return refusal("how_long", situation, Detail.LENGTH)
    if not 0 < request.seconds <= LONGEST_TIMER_S:
        return refusal("bad_length", situation)
    timer = new_item(Kind.TIMER, situation, request.name)
    timer = timer.but(due=timer.created_at + request.seconds, total_s=request.seconds)
    key, length = "set.named_timer" if timer.name else "set.timer", say_length(request.seconds, situation)
    speech = situation.language.replies.say(f"schedule.{key}", name=timer.name, length=length)
    return _placed(Edit(speech=speech[0].upper() + speech[1:], new=[timer]), request.room, situation)


def set_alarm_clock(request: SetAlarmClock, schedule: Schedule, situation: Situation) -> Edit | Refused:
    alarm = new_item(Kind.ALARM, situation, request.name).but(briefing=request.briefing)
    edit = _set(alarm, request, schedule, situation)
    return edit if isinstance(edit, Refused) else _placed(edit, request.room, situation)


def set_reminder(request: SetReminder, schedule: Schedule, situation: Situation) -> Edit | Refused:
    if tells_a_code(request.text, situation):
        return Refused(situation.language.replies.say("memory.code"), outcome=Outcome.FAILED)
    edit = _set(new_item(Kind.REMINDER, situation, request.text), request, schedule, situation)
    return edit if isinstance(edit, Refused) or request.text.strip() else refusal("what", situation, Detail.TEXT)


def tells_a_code(text: str, situation: Situation) -> bool:
    return any(map(situation.language.vocabulary.numbers.is_number, words(text))) and may_hold_code(text, situation)


def twins_of(item: Item, schedule: Schedule) -> list[Item]:
    """The same thing set twice is there once."""
    return [
        one
        for one in schedule.of_kind(item.kind)
        if one.due == item.due
        and (one.name, one.repeat, one.origin, one.phase) == (item.name, item.repeat, item.origin, Phase.WAITING)
    ]


def _set(item: Item, when: When, schedule: Schedule, situation: Situation) -> Edit | Refused:
    if isinstance(moment := settle(when, item.habit, situation), Refused):
        return moment
    item = item.set_for(moment, when)
    speech = situation.language.replies.say(f"schedule.set.{item.kind}", name=item.name, when=say_due(item, situation))
    return Edit(speech=speech, old=twins_of(item, schedule), new=[item])


def _placed(edit: Edit, room: str, situation: Situation) -> Edit | Refused:
    """A speaker who has limits cannot make another room ring."""
    say = situation.language.replies.say
    areas = rooms_called(room, situation.index)
    if not room or any(area.id == situation.area_id for area in areas):
        return edit
    if len(areas) != 1:
        return Refused(say("refusals.unknown_place", place=room))
    if situation.grant.limits:
        return refusal("other_room", situation)
    origin = Origin(area_id=areas[0].id, language=situation.origin.language)
    speech = f"{edit.speech} {say('schedule.rings_in', area=areas[0].name)}"
    return Edit(speech=speech, new=[item.but(origin=origin) for item in edit.new])
