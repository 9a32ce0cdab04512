"""Sends one change to a calendar, and reads the calendar back before it says what became of it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntFlag
from typing import TypeAlias

from pydantic import JsonValue

from agenthub.actions.definition import Action, R, Ready, Refused
from agenthub.actions.situation import Situation
from agenthub.core.errors import HomeUnreachableError
from agenthub.core.results import Change, Outcome, Result, Status, TargetResult
from agenthub.core.when import later
from agenthub.home.connection import CommandError
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.skills.calendars.events import Event, Window, events_in
from agenthub.skills.devices.driving import refusal_status
from agenthub.skills.fetching import FETCH_TIMEOUT_S
from agenthub.skills.speech import report

READ_AGAIN_S = 0.4

Check: TypeAlias = Callable[[], Awaitable[bool]]
"""Reads the calendar, and tells whether it shows the change."""


class Feature(IntFlag):
    CREATE = 1
    DELETE = 2
    UPDATE = 4


@dataclass(frozen=True, kw_only=True)
class Command:
    calendar: Entity
    command: str
    fields: Mapping[str, JsonValue]

    async def send(self, shows: Check, situation: Situation, home: Home) -> Status:
        try:
            async with asyncio.timeout(FETCH_TIMEOUT_S):
                await home.send(self.command, entity_id=self.calendar.id, **self.fields)
        except (CommandError, HomeUnreachableError) as error:
            return refusal_status(error)
        except TimeoutError:
            return Status.UNCONFIRMED
        return await _confirm(shows, situation)

    def result(self, status: Status, speech: str) -> Result:
        target = TargetResult(entity_id=self.calendar.id, name=self.calendar.name, status=status)
        touched = status in (Status.DONE, Status.UNCONFIRMED, Status.UNKNOWN)
        return Result(targets=(target,), speech=speech, changes=(Change(entity_id=target.entity_id),) * touched)


@dataclass(frozen=True, kw_only=True)
class Write(Command):
    comes: Event | None = None
    goes: Event | None = None
    todo: str
    done: str
    already: str = ""
    """With this, nothing is sent if the event that is to come is there."""

    async def perform(self, situation: Situation, home: Home) -> Result:
        before = await self._counts(home)
        if isinstance(before, TargetResult):
            return report([(self.calendar, before)], situation)
        if self.already and before[0]:
            return self.result(Status.ALREADY, self.already)
        wanted = before[0] + bool(self.comes), before[1] - bool(self.goes)

        async def shows() -> bool:
            return await self._counts(home) == wanted

        if (status := await self.send(shows, situation, home)) is Status.DONE:
            return self.result(status, self.done)
        key = "events.unconfirmed" if status is Status.UNCONFIRMED else f"statuses.{status}"
        return self.result(status, situation.language.replies.say(key, todo=self.todo, names=self.calendar.name))

    async def _counts(self, home: Home) -> tuple[int, int] | TargetResult:
        """Count the events that are like the one to come, and like the one to go."""
        starts = [one.start for one in (self.comes, self.goes) if one]
        found = await events_in(home, self.calendar, Window(min(starts), max(starts) + timedelta(days=1)))
        if isinstance(found, TargetResult):
            return found
        return sum(one == self.comes for one in found), sum(one == self.goes for one in found)


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadyWrite(Ready):
    write: Write


class WritingAction(Action[R]):
    """By the time that it asks or performs, it has worked out a `ReadyWrite`."""

    domains = ("calendar",)

    def describe(self, request: R, ready: Ready, situation: Situation) -> str:
        """A trial looks into no calendar, and so cannot tell which event is meant."""
        return ready.write.todo if isinstance(ready, ReadyWrite) else ""

    async def perform(self, request: R, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        assert isinstance(ready, ReadyWrite)
        return await ready.write.perform(situation, home)


async def _confirm(shows: Check, situation: Situation) -> Status:
    """A calendar on a server may show a change a moment after it has taken it."""
    clock = asyncio.get_running_loop().time
    deadline = clock() + situation.config.home.confirm_timeout_s
    while not await shows():
        if clock() + READ_AGAIN_S > deadline:
            return Status.UNCONFIRMED
        await asyncio.sleep(READ_AGAIN_S)
    return Status.DONE


def unable(calendar: Entity, deed: str, situation: Situation) -> Refused:
    key = f"events.cannot_{deed}" if calendar.available else "statuses.unavailable"
    return Refused(situation.language.replies.say(key, names=calendar.name), outcome=Outcome.FAILED)


def end_after(start: datetime, seconds: float) -> datetime:
    """Home Assistant compares the clock's times, so an end in the hour that comes twice must still look later."""
    end = later(start, seconds)
    return end if end > start else start + timedelta(seconds=seconds)


def event_fields(event: Event) -> dict[str, JsonValue]:
    """Times go without a zone, because Home Assistant refuses two offsets in one event."""
    start, end = (one.date() if event.all_day else one.replace(tzinfo=None) for one in (event.start, event.end))
    return {"summary": event.summary, "dtstart": start.isoformat(), "dtend": end.isoformat()}


def notes_of(event: Event | None) -> dict[str, str]:
    """Home Assistant replaces the whole event, so what is not sent again is lost."""
    details = event.details if event else None
    return details.model_dump(include={"description", "location"}, exclude_none=True) if details else {}
