"""Keeps the schedule right when the machine's clock is set, or the home's time zone changes."""

from datetime import datetime
from zoneinfo import ZoneInfo

from agenthub.core.clock import Clock
from agenthub.core.when import HOUR_S, Trouble, moment_of
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Phase

SMALLEST_JUMP_S = 2
LARGE_JUMP_S = 3 * HOUR_S
"""A clock that was this wrong has misread "tomorrow at seven"."""


class Timekeeper:
    """A machine without a clock battery starts with an old time, and is put right when the network comes up.

    What was stored before the start was set by a good clock, and stays. What was set since moves with the jump.
    """

    def __init__(self, schedule: Schedule, clock: Clock, steady: Clock) -> None:
        self._schedule = schedule
        self._clock, self._steady = clock, steady
        self._offset = clock() - steady()
        self._inherited = {item.id: item.due for item in schedule}
        self._zone: str | None = None

    async def correct(self, zone: str) -> bool:
        """Tell whether the schedule is right. It is not if a turn has changed it meanwhile."""
        offset = self._clock() - self._steady()
        jump = offset - self._offset if abs(offset - self._offset) >= SMALLEST_JUMP_S else 0
        if jump or zone != self._zone:
            pairs = [(item, self._corrected(item, jump, ZoneInfo(zone))) for item in self._schedule]
            changed = [(old, new) for old, new in pairs if new is not old]
            if changed and not await self._schedule.replace(*zip(*changed, strict=True)):
                return False
            self._inherited |= {new.id: new.due for old, new in changed if self._is_inherited(old)}
        self._offset, self._zone = offset, zone
        return True

    def _is_inherited(self, item: Item) -> bool:
        return item.id in self._inherited and self._inherited[item.id] == item.due

    def _corrected(self, item: Item, jump: float, zone: ZoneInfo) -> Item:
        if item.due is None:
            return item
        by_clock = item.wall is not None and item.phase is Phase.WAITING
        if item.wall and by_clock and item.zone != zone.key:
            return item.at(item.wall.replace(tzinfo=zone))
        if not jump or self._is_inherited(item):
            return item
        if not by_clock:
            came_due = item.came_due and item.came_due + jump
            return item.but(due=item.due + jump, created_at=item.created_at + jump, came_due=came_due)
        if item.said is None or abs(jump) < LARGE_JUMP_S:
            return item
        if item.repeat and item.id in self._inherited:
            return item
        moment = moment_of(item.said, datetime.fromtimestamp(item.created_at + jump, zone), item.habit)
        return item if isinstance(moment, Trouble) else item.but(created_at=item.created_at + jump).at(moment)
