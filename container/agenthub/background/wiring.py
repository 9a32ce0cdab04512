"""Joins the parts that see to the schedule."""

from collections.abc import Callable, Coroutine

from agenthub.background.commands import Commander
from agenthub.background.following import Follower
from agenthub.background.ringing import Ringer
from agenthub.background.scheduler import Duty, Scheduler
from agenthub.background.timekeeping import Timekeeper
from agenthub.core.bus import Bus
from agenthub.core.clock import Clock
from agenthub.delivery.courier import Courier
from agenthub.delivery.native import NativeTimers
from agenthub.runs.turns import Turns
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import RINGERS, Kind
from agenthub.schedule.rings import Rings


def schedule_chores(
    schedule: Schedule, rings: Rings, turns: Turns, courier: Courier, bus: Bus, steady: Clock
) -> dict[str, Callable[[], Coroutine[object, object, None]]]:
    native = NativeTimers(turns.link, schedule, turns.clock)
    ringer = Ringer(schedule=schedule, turns=turns, courier=courier, native=native, rings=rings, bus=bus)
    commander = Commander(schedule=schedule, turns=turns)
    duties: dict[Kind, Duty] = dict.fromkeys(RINGERS, ringer.ring)
    duties |= {Kind.NOTICE: ringer.notify, Kind.COMMAND: commander.command, Kind.REVERT: commander.revert}
    timekeeper = Timekeeper(schedule, turns.clock, steady)
    scheduler = Scheduler(schedule=schedule, link=turns.link, clock=turns.clock, timekeeper=timekeeper, duties=duties)
    return {
        "schedule": scheduler.keep_time,
        "stored schedule": schedule.keep_stored,
        "watches": Follower(schedule=schedule, turns=turns).keep_following,
        "native timers": native.keep_in_step,
    }
