"""Timers, alarms and reminders, on behalf of a user or of the household."""

from datetime import UTC, datetime, time
from typing import Annotated, Literal, TypeAlias

from fastapi import Request
from pydantic import Field

from agenthub.api.admin.wire import View
from agenthub.api.catalogue import Route
from agenthub.api.integration.wire import Asked, Id, integration
from agenthub.core.when import Repeat
from agenthub.runs.direct.schedule import RingsAt, ScheduleEditor
from agenthub.schedule.items import Item, Kind, Phase
from agenthub.skills.schedule.revising import Fields, Values

Ringer: TypeAlias = Literal[Kind.TIMER, Kind.ALARM, Kind.REMINDER]
Weekday: TypeAlias = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_WEEKDAYS: tuple[Weekday, ...] = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


class NewItem(Asked):
    kind: Ringer
    name: str | None = Field(default=None, description="Or a reminder's text")
    seconds: int | None = None
    at: Annotated[time | datetime, Field(union_mode="left_to_right")] | None = None
    weekdays: frozenset[Weekday] = frozenset()
    briefing: bool | None = None
    area_id: Id | None = None
    device_id: Id | None = None

    def values(self) -> Values:
        days = tuple(sorted(map(_WEEKDAYS.index, self.weekdays)))
        repeat = Repeat(every="day") if len(days) == len(_WEEKDAYS) else Repeat(every="week", weekdays=days)
        return Values(
            name=self.name, seconds=self.seconds, at=self.at, repeat=repeat if days else None, briefing=self.briefing
        )


class Choice(Asked):
    """Whatever is given must fit."""

    id: Id | None = None
    kind: Ringer | None = None
    name: str | None = Field(default=None, min_length=1)
    area_id: Id | None = None


class Scheduled(View):
    id: str
    kind: Kind
    name: str
    state: Literal["waiting", "paused", "ringing"]
    due: datetime | None = Field(description="Null for a paused timer")
    seconds_left: int | None = Field(description="Of a paused timer")
    repeats: bool
    area_id: str | None
    device_id: str | None

    @classmethod
    def of(cls, item: Item) -> "Scheduled":
        due = item.came_due or item.due
        return cls(
            id=item.id,
            kind=item.kind,
            name=item.name,
            state="ringing" if item.phase is Phase.RINGING else "paused" if due is None else "waiting",
            due=None if due is None else moment(due),
            seconds_left=None if item.left_s is None else round(item.left_s),
            repeats=item.repeat is not None,
            area_id=item.origin.area_id,
            device_id=item.origin.device_id,
        )


class Items(View):
    items: list[Scheduled]


def moment(timestamp: float) -> datetime:
    return datetime.fromtimestamp(round(timestamp), UTC)


def schedule_routes(editor: ScheduleEditor) -> list[Route]:
    async def create(body: NewItem, request: Request) -> Scheduled:
        """Set a timer, an alarm or a reminder."""
        name = "message" if body.kind is Kind.REMINDER else "name"
        fields = Fields(
            name=name, seconds="duration", at="time", repeat="weekdays", device_id="satellite", area="area_id"
        )
        where = RingsAt(device_id=body.device_id, area=body.area_id)
        return Scheduled.of(
            await editor.asked_by(body.origin(request)).calling(fields).create(body.kind, body.values(), where)
        )

    async def chosen(body: Choice, request: Request) -> list[Item]:
        own = editor.asked_by(body.origin(request))
        return await own.ringers(item_id=body.id, kind=body.kind, name=body.name, area_id=body.area_id)

    async def find(body: Choice, request: Request) -> Items:
        """Give those that fit, soonest first."""
        return Items(items=[Scheduled.of(item) for item in await chosen(body, request)])

    async def cancel(body: Choice, request: Request) -> Items:
        """Cancel those that fit, all of them or none."""
        await editor.asked_by(body.origin(request)).cancel_all(items := await chosen(body, request))
        return Items(items=[Scheduled.of(item) for item in items])

    return [
        integration("POST", "/schedule", create),
        integration("POST", "/schedule/find", find),
        integration("POST", "/schedule/cancel", cancel),
    ]
