"""Rings timers, alarms and reminders, and tells notices. Each is told at least once, also while the disk is full."""

import asyncio
from dataclasses import dataclass, field

from agenthub.actions.situation import Situation
from agenthub.core.bus import Bus, CameDue
from agenthub.core.plan import Step
from agenthub.delivery.courier import Courier, Told
from agenthub.delivery.native import NativeTimers
from agenthub.home.link import Home, Speaker
from agenthub.runs.errands import Errand, run_errand
from agenthub.runs.turns import Turns
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import LATE_S, SNOOZABLE_S, Item, Kind, Phase
from agenthub.schedule.rings import Rings
from agenthub.skills.days import say_time
from agenthub.skills.moments import say_length, say_moment

BETWEEN_RINGS_S = 60
_BRIEFING = Step(action="briefing.give")


@dataclass(kw_only=True)
class Ringer:
    schedule: Schedule
    turns: Turns
    courier: Courier
    native: NativeTimers
    rings: Rings
    bus: Bus
    _telling: dict[asyncio.Task[Told | None], Item] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.schedule.listen(self._hush)

    async def ring(self, item: Item) -> None:
        if item.phase is Phase.RANG:
            await self.schedule.replace([item], may_lag=True)
            return
        home = await self.turns.link.enter(Speaker(item.origin.user_id, item.id))
        situation = await self.turns.situation_of(item.origin, home.index)
        if item.phase is Phase.WAITING:
            # A repeat goes on at once, and this time of it rings as an item of its own.
            following = item.next_after(situation.clock(), situation.zone)
            ringing = (item.copied() if following else item).but(phase=Phase.RINGING, came_due=item.due)
            if await self.schedule.replace([item], [ringing, *filter(None, [following])], may_lag=True):
                self.bus.publish(
                    CameDue(origin=item.origin, item_id=item.id, kind=item.kind, name=item.name, due=item.due or 0)
                )
            return
        is_late = situation.clock() - (item.due or 0) > LATE_S
        if (item.rings and is_late) or (item.kind is Kind.TIMER and await self._ring_natively(item)):
            await self._rest(item, situation, again=False)
            return
        text = _words(item, situation, is_late=is_late)
        briefing = await self._briefing(text, situation, home) if item.briefing and not is_late else ""
        if told := await self._tell(item, text, briefing):
            await self.rings.note(item, "aloud" if told is Told.ALOUD else "in_writing")
            again = item.kind is Kind.ALARM and told is Told.ALOUD and not (is_late or item.briefing)
            await self._rest(item, situation, again=again and item.rings + 1 < situation.config.schedule.alarm_rings)

    async def notify(self, notice: Item) -> None:
        text, index = notice.name, self.turns.link.index
        if index and self.turns.clock() - (notice.due or 0) > LATE_S:
            situation = await self.turns.situation_of(notice.origin, index)
            text = f"{text} {_lateness(notice.created_at, situation)}"
        if await self._tell(notice, text):
            await self.schedule.replace([notice], may_lag=True)

    async def _ring_natively(self, item: Item) -> bool:
        """A timer that was changed in Home Assistant meanwhile is seen to, and has not rung."""
        if (seen_to := await self.native.ring(item)) and self.schedule.get(item.id) is item:
            await self.rings.note(item, "satellite")
        return seen_to

    async def _rest(self, item: Item, situation: Situation, *, again: bool) -> None:
        phase, wait_s = (Phase.RINGING, BETWEEN_RINGS_S) if again else (Phase.RANG, SNOOZABLE_S)
        await self.schedule.replace(
            [item], [item.but(phase=phase, due=situation.clock() + wait_s, rings=item.rings + 1)], may_lag=True
        )

    async def _briefing(self, text: str, situation: Situation, home: Home) -> str:
        briefing = await run_errand(Errand(step=_BRIEFING, text=text, situation=situation, home=home), self.turns)
        return "" if briefing.failed else briefing.speech

    async def _tell(self, item: Item, text: str, briefing: str = "") -> Told | None:
        # What is urgent is also posted for all users to read, and a reminder's words may be private.
        urgent = item.kind in (Kind.TIMER, Kind.ALARM)
        task = asyncio.create_task(self.courier.tell(text, item.origin, tag=item.id, urgent=urgent, private=briefing))
        self._telling[task] = item
        try:
            self._hush()
            await asyncio.wait([task])
        finally:
            task.cancel()
            del self._telling[task]
        return None if task.cancelled() else task.result()

    def _hush(self) -> None:
        """What was stopped while it waited for a busy satellite is not told after all."""
        for task, item in self._telling.items():
            if self.schedule.get(item.id) is None:
                task.cancel()


def _words(item: Item, situation: Situation, *, is_late: bool) -> str:
    key = f"named_{item.kind}" if item.name and item.kind is not Kind.REMINDER else item.kind
    text = situation.language.replies.say(
        f"schedule.rings.{key}",
        name=item.name,
        length=say_length(item.total_s or 0, situation),
        time=say_time(situation.now(), situation),
    )
    return f"{text} {_lateness(item.came_due or 0, situation)}" if is_late else text


def _lateness(due: float, situation: Situation) -> str:
    return situation.language.replies.say("schedule.late", when=say_moment(due, situation))
