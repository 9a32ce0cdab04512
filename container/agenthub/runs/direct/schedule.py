"""Creates, lists, changes and cancels what is on the schedule, from values instead of words."""

import math
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from agenthub.actions.places import rooms_called
from agenthub.actions.situation import Situation
from agenthub.core.errors import ConflictError, InvalidInputError, NotAllowedError, NotFoundError
from agenthub.core.principal import Origin
from agenthub.delivery.channels import Channels
from agenthub.home.index import HomeIndex
from agenthub.home.link import Speaker
from agenthub.runs.turns import Turns
from agenthub.schedule.book import MOST_ITEMS, Schedule
from agenthub.schedule.items import RINGERS, Item, Kind, Phase
from agenthub.skills.schedule.choosing import is_visible
from agenthub.skills.schedule.edits import new_item
from agenthub.skills.schedule.revising import Fields, Reviser, Values
from agenthub.skills.schedule.setting import twins_of

_SETTING = {Kind.TIMER: "timer.start", Kind.ALARM: "alarm_clock.set", Kind.REMINDER: "reminder.set"}


@dataclass(frozen=True, kw_only=True)
class RingsAt:
    """Where something is to ring. With neither, it goes to the asker's phone or to a notification."""

    device_id: str | None = None
    area: str | None = None
    """A room's id, name or alias."""


@dataclass(frozen=True)
class ScheduleEditor:
    schedule: Schedule
    turns: Turns
    asker: Origin | None = None
    """Sees, owns and may do what they would by voice. None is the administrator, who sees everything."""
    fields: Fields = Fields()  # noqa: RUF009

    def asked_by(self, asker: Origin) -> "ScheduleEditor":
        return replace(self, asker=asker)

    def calling(self, fields: Fields) -> "ScheduleEditor":
        """Name the fields in errors as the caller knows them."""
        return replace(self, fields=fields)

    @property
    def index(self) -> HomeIndex:
        """It is empty while Home Assistant is away."""
        return self.turns.link.index or HomeIndex()

    @property
    def can_ring(self) -> bool:
        return self.turns.link.index is not None

    def now(self) -> datetime:
        return datetime.fromtimestamp(self.turns.clock(), ZoneInfo(self.index.locale.time_zone))

    async def items(self) -> list[Item]:
        """Give what waits or rings, soonest first. The administrator needs no Home Assistant for this."""
        asked = await self._asked("schedule.list")
        items = (item for item in self.schedule if _is_open(item, asked))
        return sorted(items, key=lambda item: (item.due or math.inf, item.created_at))

    async def ringers(
        self, *, item_id: str | None, kind: Kind | None, name: str | None, area_id: str | None
    ) -> list[Item]:
        """Give the timers, alarms and reminders that fit all that is not None. A name fits whatever its case."""
        wanted = None if name is None else name.casefold().split()
        return [
            item
            for item in await self.items()
            if item.kind in RINGERS
            and item_id in (None, item.id)
            and kind in (None, item.kind)
            and wanted in (None, item.name.casefold().split())
            and area_id in (None, item.origin.area_id)
        ]

    async def create(
        self, kind: Literal[Kind.TIMER, Kind.ALARM, Kind.REMINDER], values: Values, where: RingsAt | None = None
    ) -> Item:
        """An alarm or a reminder that is there already is not added again, and keeps its id."""
        situation = await self._asked(_SETTING[kind]) or await self._situation(Origin())
        item = new_item(kind, situation).but(origin=self._placed(where or RingsAt(), situation))
        item = self._revised(item, values, situation)
        if item.due is None:
            raise InvalidInputError(f"{self.fields.seconds}: give this or {self.fields.at}")
        twins = [] if kind is Kind.TIMER else twins_of(item, self.schedule)[:1]
        if not twins and len(self.schedule) >= MOST_ITEMS:
            raise ConflictError(f"The schedule is full, at {MOST_ITEMS} items. Cancel something first.")
        item = item.but(id=twins[0].id) if twins else item
        await self._exchange(twins, [item])
        return item

    async def change(self, item_id: str, values: Values) -> Item:
        """A paused timer that is given a time runs again."""
        is_timer = (known := self.schedule.get(item_id)) and known.kind is Kind.TIMER
        asked = await self._asked("timer.change" if is_timer else "schedule.move")
        situation = await self._situation(self._find(item_id, asked).origin)
        item = self._find(item_id, asked)
        if item.phase is Phase.RINGING:
            raise ConflictError("It is ringing, so it can only be cancelled.")
        changed = self._revised(item, values, situation)
        await self._exchange([item], [changed])
        return changed

    async def cancel(self, item_id: str, *, leave_as_is: bool = False) -> Item:
        """This also stops what rings. The end of a temporary change goes only with `leave_as_is`."""
        item = self._find(item_id, await self._asked("schedule.cancel"))
        if item.kind is Kind.REVERT and not leave_as_is:
            raise ConflictError(
                f"This changes {', '.join(item.entity_ids)} back. Without it, that stays as it is now. "
                "Change the device itself, or confirm with leave_as_is."
            )
        await self._exchange([item], [])
        return item

    async def cancel_all(self, ringers: list[Item]) -> None:
        """Cancel what `ringers` gave, in one step."""
        await self._asked("schedule.cancel")
        if ringers:
            await self._exchange(ringers, [])

    async def _situation(self, origin: Origin) -> Situation:
        home = await self.turns.link.enter(Speaker(None, "schedule-editor"))
        return await self.turns.situation_of(origin, home.index)

    async def _asked(self, action: str) -> Situation | None:
        situation = await self._situation(self.asker) if self.asker else None
        if situation and not situation.grant.allows_action(action):
            raise NotAllowedError(f"The action {action} is not allowed for this user or device.")
        return situation

    def _find(self, item_id: str, asked: Situation | None) -> Item:
        if (item := self.schedule.get(item_id)) and _is_open(item, asked):
            return item
        raise NotFoundError("Nothing with that id is scheduled. It may have rung, or been cancelled.")

    def _revised(self, item: Item, values: Values, situation: Situation) -> Item:
        item = Reviser(situation, self.fields).revised(item, values)
        if item.kind is Kind.REMINDER and not item.name:
            raise InvalidInputError(f"{self.fields.name}: a reminder needs a text")
        return item

    def _placed(self, where: RingsAt, situation: Situation) -> Origin:
        """As by voice, what rings in another room is the household's, and is not for an asker who has limits."""
        index, origin = situation.index, situation.origin
        if not (where.device_id or where.area):
            return origin
        if where.device_id and where.device_id not in index.devices:
            raise InvalidInputError(f"{self.fields.device_id}: Home Assistant has no such device")
        areas = [by_id] if (by_id := index.area(where.area)) else rooms_called(where.area or "", index)
        if where.area and len(areas) != 1:
            raise InvalidInputError(f"{self.fields.area}: Home Assistant has no room, or several, by that name")
        placed = Origin(device_id=where.device_id, language=origin.language)
        room = areas[0].id if areas else Channels(index, situation.config.delivery).room_of(placed)
        if room == origin.area_id and where.device_id in (None, origin.device_id):
            return origin
        if situation.grant.limits:
            raise NotAllowedError("A user or device that has limits cannot make another room ring.")
        return placed.model_copy(update={"area_id": room})

    async def _exchange(self, old: list[Item], new: list[Item]) -> None:
        if not await self.schedule.replace(old, new):
            raise ConflictError("It has just changed, so it was left alone. Read it again.")


def _is_open(item: Item, asked: Situation | None) -> bool:
    is_pending = item.kind is not Kind.NOTICE and item.phase is not Phase.RANG
    return is_pending and (asked is None or is_visible(item, asked))
