"""Lists the actions on the schedule."""

from typing import Any

from agenthub.actions.definition import Action, Registry
from agenthub.schedule.book import Schedule
from agenthub.skills.schedule import changing, ringing, setting
from agenthub.skills.schedule.deferring import DeferAction
from agenthub.skills.schedule.edits import EditAction
from agenthub.skills.schedule.listing import ListAction
from agenthub.skills.schedule.watching import WatchAction


def schedule_actions(schedule: Schedule, registry: Registry) -> tuple[Action[Any], ...]:
    """`registry` holds the device actions that can be given later."""
    return (
        EditAction("timer.start", setting.StartTimer, setting.start_timer, schedule),
        EditAction("timer.change", changing.ChangeTimer, changing.change_timer, schedule),
        EditAction("alarm_clock.set", setting.SetAlarmClock, setting.set_alarm_clock, schedule),
        EditAction("reminder.set", setting.SetReminder, setting.set_reminder, schedule),
        EditAction("schedule.cancel", changing.Cancel, changing.cancel, schedule),
        EditAction("schedule.skip", changing.Skip, changing.skip, schedule),
        EditAction("schedule.move", changing.Move, changing.move, schedule),
        EditAction("ringing.stop", ringing.StopRinging, ringing.stop, schedule),
        EditAction("ringing.snooze", ringing.Snooze, ringing.snooze, schedule),
        ListAction(schedule),
        DeferAction(schedule, registry),
        WatchAction(schedule),
    )
