"""Timers, alarms, and all else that is on the schedule."""

from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Annotated

from fastapi import Query, Request

from agenthub.api.admin import timer_shapes as shapes
from agenthub.api.admin.wire import Done, View, admin
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.voice.wire import TurnRequest, TurnResponse
from agenthub.background.scheduler import TICK_S
from agenthub.delivery.channels import SATELLITE
from agenthub.delivery.courier import Courier
from agenthub.runs.direct.schedule import RingsAt, ScheduleEditor
from agenthub.schedule.items import Kind
from agenthub.schedule.rings import Rings
from agenthub.skills.schedule.listing import helper_alarms
from agenthub.skills.schedule.revising import Fields

_FIELDS = Fields(
    name="logical_name",
    seconds="duration_seconds",
    at="fires_at",
    repeat="recurrence",
    device_id="origin_device_id",
    area="origin_area",
)


class Listing(View):
    timers: list[shapes.Timer]
    alarms: list[shapes.Alarm | shapes.HelperAlarm]


class Created(Done):
    id: str


class Cancelled(Done):
    cancelled: int


class Satellite(View):
    device_id: str
    label: str
    area_id: str | None


class Satellites(View):
    satellites: list[Satellite]
    rooms: dict[str, str]
    """The names of those that have a satellite or a speaker, by their ids."""


class RecentlyExpired(View):
    recently_expired: list[shapes.Expired]


class AlarmMonitor(View):
    active: bool
    """False while Home Assistant is away, because everything waits then."""
    fired_today: list[shapes.Expired]
    check_interval: float
    now: float
    """The hub's clock, to count down by."""


@dataclass
class _Timers:
    editor: ScheduleEditor
    rings: Rings
    courier: Courier

    async def list_timers(self) -> Listing:
        """Everything that waits or rings, whoever set it, soonest first."""
        items, index, now = await self.editor.items(), self.editor.index, self.editor.now()
        helpers = [
            shapes.HelperAlarm(
                entity_id=one.id,
                name=one.name,
                state=one.state,
                type="datetime" if one.attributes.get("has_date") else "time",
            )
            for one in helper_alarms(index)
        ]
        return Listing(
            timers=[shapes.as_timer(item, index, now) for item in items if item.kind is not Kind.ALARM],
            alarms=[*(shapes.as_alarm(item, index, now) for item in items if item.kind is Kind.ALARM), *helpers],
        )

    async def create_timer(self, body: shapes.NewTimer) -> Created:
        """Set a timer, an alarm, or a reminder, whose kind is `notification`."""
        item = await self.editor.create(
            Kind.ALARM if body.kind == "alarm" else Kind.TIMER if body.kind == "plain" else Kind.REMINDER,
            body.values(),
            RingsAt(device_id=body.origin_device_id or None, area=body.origin_area or None),
        )
        return Created(id=item.id)

    async def create_from_words(self, body: TurnRequest, request: Request) -> TurnResponse:
        """Take a turn that can only schedule something, such as a command or a watch. No model is asked."""
        turn = replace(body.as_turn(credential_of(request)), local_only=True, for_later=True)
        return TurnResponse.of(await self.editor.turns.take(turn).reply())

    async def change_timer(self, timer_id: str, body: shapes.TimerChange) -> Done:
        """Change the fields that are sent."""
        await self.editor.change(timer_id, body.values())
        return Done()

    async def cancel_timer(self, timer_id: str, *, leave_as_is: bool = False) -> Cancelled:
        """Cancel an item with all its repeats, or stop it ringing."""
        await self.editor.cancel(timer_id, leave_as_is=leave_as_is)
        return Cancelled(cancelled=1)

    async def list_satellites(self) -> Satellites:
        """The devices and rooms in which a timer can ring."""
        channels, found = await self.courier.channels(), dict[str, Satellite]()
        for one in channels.every(SATELLITE):
            if one.device_id and (device := channels.index.devices.get(one.device_id)):
                label = device.name or one.name
                found[one.device_id] = Satellite(device_id=one.device_id, label=label, area_id=one.area_id)
        rooms = {room.id: room.name for one in channels.speakers() if (room := channels.index.area(one.area_id))}
        return Satellites(satellites=sorted(found.values(), key=lambda one: one.label.casefold()), rooms=rooms)

    async def recently_expired(self, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> RecentlyExpired:
        """The timers, alarms and reminders that rang in the last 25 hours, newest first."""
        rings, index = await self.rings.lately(), self.editor.index
        return RecentlyExpired(recently_expired=[shapes.as_expired(ring, index) for ring in rings[:limit]])

    async def alarm_monitor(self) -> AlarmMonitor:
        """Whether alarms can ring now, and those that have since midnight."""
        now, index = self.editor.now(), self.editor.index
        midnight = datetime.combine(now, time(), now.tzinfo).timestamp()
        rings = [one for one in await self.rings.lately() if one.item.kind is Kind.ALARM and one.rang_at >= midnight]
        return AlarmMonitor(
            active=self.editor.can_ring,
            fired_today=[shapes.as_expired(ring, index) for ring in rings],
            check_interval=TICK_S,
            now=now.timestamp(),
        )


def timer_routes(editor: ScheduleEditor, rings: Rings, courier: Courier) -> list[Route]:
    timers = _Timers(editor.calling(_FIELDS), rings, courier)
    return [
        admin("GET", "/timers", timers.list_timers),
        admin("POST", "/timers", timers.create_timer, status=201),
        admin("POST", "/timers/sentence", timers.create_from_words),
        admin("GET", "/timers/satellites", timers.list_satellites),
        admin("GET", "/timers/recently-expired", timers.recently_expired),
        admin("PATCH", "/timers/{timer_id}", timers.change_timer),
        admin("DELETE", "/timers/{timer_id}", timers.cancel_timer),
        admin("GET", "/alarm-monitor", timers.alarm_monitor),
    ]
