"""The schedule's items, as the admin API spells them."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, field_validator, model_validator

from agenthub.api.admin.typed import LOWER, UPPER
from agenthub.api.admin.wire import Body, View
from agenthub.core.when import WEEKDAY_CODES, Every, Repeat
from agenthub.home.index import HomeIndex
from agenthub.schedule.items import Item, Kind, Phase
from agenthub.schedule.rings import Channel, Ring
from agenthub.skills.schedule.revising import Values

Frequency: TypeAlias = Literal["minutely", "daily", "weekly"]
_EVERY: Mapping[Frequency, Every] = {"minutely": "minute", "daily": "day", "weekly": "week"}
_FREQUENCIES = {every: frequency for frequency, every in _EVERY.items()}
_BARE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_KINDS = {
    Kind.TIMER: "plain",
    Kind.ALARM: "alarm",
    Kind.REMINDER: "notification",
    Kind.WATCH: "notification",
    Kind.COMMAND: "delayed_action",
    Kind.REVERT: "delayed_action",
}


class Recurrence(Body):
    freq: Annotated[Frequency, LOWER]
    interval: int = Field(default=1, ge=1)
    byweekday: list[Annotated[Literal["MO", "TU", "WE", "TH", "FR", "SA", "SU"], UPPER]] | None = None

    @model_validator(mode="after")
    def _has_its_days(self) -> Self:
        if self.freq == "weekly" and not self.byweekday:
            raise ValueError("a weekly recurrence needs byweekday")
        return self

    def repeat(self) -> Repeat:
        weekdays = sorted({WEEKDAY_CODES.index(day) for day in self.byweekday or ()})
        return Repeat(every=_EVERY[self.freq], interval=self.interval, weekdays=tuple(weekdays))


class _Settable(Body):
    logical_name: str | None = None
    duration_seconds: int | None = Field(default=None, description="From now")
    fires_at: datetime | None = Field(default=None, description="Epoch seconds, or ISO 8601; the home's zone if none")
    briefing: bool | None = None
    is_recurring: bool | None = None
    recurrence: Recurrence | None = None

    @field_validator("duration_seconds", "fires_at", mode="before")
    @classmethod
    def _tells_a_time(cls, given: object) -> object:
        """Left to pydantic, true would be one second, and a bare date its midnight."""
        if isinstance(given, bool) or (isinstance(given, str) and _BARE_DATE.fullmatch(given)):
            raise ValueError("must be a number of seconds, or for fires_at a date with its time of day")
        return given

    @model_validator(mode="after")
    def _has_its_recurrence(self) -> Self:
        if self.is_recurring and not self.recurrence:
            raise ValueError("is_recurring needs a recurrence")
        return self

    def values(self) -> Values:
        ends = self.is_recurring is False or ("recurrence" in self.model_fields_set and not self.recurrence)
        return Values(
            name=self.logical_name,
            seconds=self.duration_seconds,
            at=self.fires_at,
            repeat=False if ends else self.recurrence.repeat() if self.recurrence else None,
            briefing=self.briefing,
        )


class NewTimer(_Settable):
    kind: Annotated[Literal["plain", "notification", "alarm"], LOWER] = "plain"
    origin_device_id: str | None = Field(default=None, max_length=255)
    origin_area: str | None = Field(default=None, max_length=255, description="A room's id or name")


class TimerChange(_Settable):
    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.values() == Values():
            raise ValueError(f"give at least one of {', '.join(type(self).model_fields)}")
        return self


class Scheduled(View):
    id: str
    logical_name: str
    kind: str
    item_kind: Kind = Field(description="Tells a reminder from a watch, and a command from the end of a change")
    duration_seconds: int | None
    fires_at: int | None = Field(description="Null for a paused timer, and for a watch")
    briefing: bool
    is_recurring: bool
    recurrence: dict[str, str | int | list[str]] | None
    skipped_days: tuple[date, ...]
    entity_ids: tuple[str, ...]
    entity_names: list[str]
    user_id: str | None
    origin_area: str | None
    origin_device_id: str | None
    origin_label: str | None


class Timer(Scheduled):
    state: Literal["pending", "paused", "ringing"]
    remaining_seconds: int | None


class Alarm(Scheduled):
    entity_id: str
    name: str
    state: str = Field(description="The date and time on the home's clock")
    ringing: bool
    type: Literal["internal"] = "internal"
    source: Literal["internal"] = "internal"


class HelperAlarm(View):
    entity_id: str
    name: str
    state: str
    type: Literal["datetime", "time"]
    source: Literal["ha_legacy"] = "ha_legacy"


class Expired(Scheduled):
    rang_at: int
    channel: Channel


def as_timer(item: Item, index: HomeIndex, now: datetime) -> Timer:
    paused, ringing = item.left_s is not None, item.phase is Phase.RINGING
    return Timer(
        **vars(_scheduled(item, index)),
        state="ringing" if ringing else "paused" if paused else "pending",
        remaining_seconds=0 if ringing else None if item.kind is Kind.WATCH else round(item.left(now.timestamp())),
    )


def as_alarm(item: Item, index: HomeIndex, now: datetime) -> Alarm:
    shown = item.wall or datetime.fromtimestamp(item.came_due or item.due or 0, now.tzinfo)
    return Alarm(
        **vars(_scheduled(item, index)),
        entity_id=f"agenthub_alarm:{item.id}",
        name=item.name,
        state=f"{shown:%Y-%m-%d %H:%M:%S}",
        ringing=item.phase is Phase.RINGING,
    )


def as_expired(ring: Ring, index: HomeIndex) -> Expired:
    return Expired(**vars(_scheduled(ring.item, index)), rang_at=round(ring.rang_at), channel=ring.channel)


def _scheduled(item: Item, index: HomeIndex) -> Scheduled:
    origin, due = item.origin, item.came_due or item.due
    device, room = index.devices.get(origin.device_id or ""), index.area(origin.area_id)
    return Scheduled(
        id=item.id,
        logical_name=item.name,
        kind=_KINDS[item.kind],
        item_kind=item.kind,
        duration_seconds=round(length) if (length := item.total_s or (due and due - item.created_at)) else None,
        fires_at=None if due is None else round(due),
        briefing=item.briefing,
        is_recurring=item.repeat is not None,
        recurrence=_recurrence(item),
        skipped_days=item.skips,
        entity_ids=item.entity_ids,
        entity_names=[one.name if (one := index.entity(key)) else key for key in item.entity_ids],
        user_id=origin.user_id,
        origin_area=origin.area_id,
        origin_device_id=origin.device_id,
        origin_label=(device.name if device else None) or (room.name if room else None),
    )


def _recurrence(item: Item) -> dict[str, str | int | list[str]] | None:
    if (repeat := item.spelt_out_repeat) is None:
        return None
    weekly = {"byweekday": [WEEKDAY_CODES[day] for day in repeat.weekdays]} if repeat.weekdays else {}
    return {"freq": _FREQUENCIES[repeat.every], "interval": repeat.interval, **weekly}
