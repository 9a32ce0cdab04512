"""Mentions coming events at the end of a reply, once for each offset."""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from agenthub.actions.owners import calendar_user
from agenthub.actions.situation import Situation
from agenthub.config.calendars import CalendarsConfig
from agenthub.core.clock import Clock
from agenthub.core.errors import HomeUnreachableError
from agenthub.core.waiting import wait_at_most
from agenthub.core.when import MINUTE_S, seconds_between
from agenthub.home.link import Home, HomeLink, Speaker
from agenthub.home.model import Entity
from agenthub.skills.calendars.events import Event, Window, gather
from agenthub.skills.calendars.telling import say_event
from agenthub.store.database import Database

REFRESH_S = 15 * MINUTE_S
STALE_S = 2 * MINUTE_S
"""A turn that finds the events older than this has them fetched again, without waiting for that."""
CHECK_TIMEOUT_S = 1.5
MOST_MENTIONED = 3


@dataclass(frozen=True, slots=True)
class Mention:
    speech: str
    record: Callable[[sqlite3.Connection], None]
    """To be committed with the turn."""


class CalendarReminders:
    """The coming events are kept in memory, so a turn with nothing to mention waits for nothing."""

    def __init__(self, clock: Clock) -> None:
        self._config, self._clock = CalendarsConfig(), clock
        self._watched: set[str] = set()
        self._events: list[Event] = []
        self._fetched_at = 0.0
        self._stale = asyncio.Event()
        self._told: dict[tuple[str, str], tuple[int, float]] = {}
        """By listener and event: the smallest offset that was mentioned, and the event's start."""

    def configure(self, config: CalendarsConfig) -> None:
        if config != self._config:
            self._watched = (config.owned | config.universal) - config.disabled if config.reminders.enabled else set()
            self._config, self._fetched_at = config, 0
            self.refresh_soon()

    async def load(self, database: Database) -> None:
        query = "SELECT listener, event, offset_minutes, starts_at FROM calendar_mentions"
        rows = await database.read(lambda db: db.execute(query).fetchall())
        self._told = {(listener, event): (offset, start) for listener, event, offset, start in rows}

    async def forget(self, database: Database) -> int:
        """Have everything mentioned again. Give the number of mentions that were known."""
        count = await database.write(lambda db: db.execute("DELETE FROM calendar_mentions").rowcount)
        self._told = {}
        return count

    async def keep_current(self, link: HomeLink) -> None:
        """A calendar's state changes only with its next event, so the others are also fetched now and then."""
        link.observe(self._notice)
        while True:
            self._stale.clear()
            with suppress(HomeUnreachableError):
                if self._watched:
                    await self._fetch(await link.enter(Speaker(None, "calendar-reminders")))
            await wait_at_most(self._stale, REFRESH_S)

    def refresh_soon(self) -> None:
        self._stale.set()

    async def mention(self, situation: Situation, home: Home) -> Mention | None:
        if not self._watched:
            return None
        age_s = abs(self._clock() - self._fetched_at)
        if age_s > STALE_S:
            self.refresh_soon()
        # Events are far too old only just after a start, or a jump of the clock.
        if age_s < 2 * REFRESH_S and not self._due(situation):
            return None
        # An event may have been moved or deleted since it was fetched.
        with suppress(TimeoutError):
            async with asyncio.timeout(CHECK_TIMEOUT_S):
                await self._fetch(home)
        due = self._due(situation)
        events = list(dict.fromkeys(event for event, _ in due))[:MOST_MENTIONED]
        if not events:
            return None
        replies = situation.language.replies
        speech = replies.say("events.reminder", events=replies.join([say_event(one, situation) for one in events]))
        return Mention(speech, self._mark(self._listener(situation), [one for one in due if one[0] in events]))

    def _notice(self, _before: Entity | None, entity: Entity) -> None:
        if entity.id in self._watched:
            self._stale.set()

    async def _fetch(self, home: Home) -> None:
        now = datetime.fromtimestamp(self._clock(), ZoneInfo(home.index.locale.time_zone))
        window = Window(now, now + timedelta(hours=self._config.reminders.lookahead_hours, days=1))
        calendars = [one for one in home.index.entities(self._watched) if one.exposed]
        self._events, self._fetched_at = (await gather(home, calendars, window)).events, now.timestamp()

    def _listener(self, situation: Situation) -> str:
        name = calendar_user(situation.origin, self._config, situation.index)
        return situation.owner if name is None else f"calendar:{name}"

    def _due(self, situation: Situation) -> list[tuple[Event, int]]:
        """Give each event with the smallest offset that it has reached. Larger ones that were missed are dropped."""
        config, grant = self._config, situation.grant.for_action("calendar.read")
        if not (self._events and grant.allows_action("calendar.read")):
            return []
        user = config.users.get(calendar_user(situation.origin, config, situation.index) or "")
        offsets = config.reminders.offsets if user is None or user.reminder_offsets is None else user.reminder_offsets
        theirs = situation.index.entities(config.universal.union(user.calendar_entity_ids if user else ()))
        allowed, listener = {one.id for one in theirs if grant.allows(one)}, self._listener(situation)
        now, due = datetime.fromtimestamp(self._clock(), self._events[0].start.tzinfo), []
        for event in self._events:
            left = seconds_between(now, event.start) / MINUTE_S
            reached = [offset for offset in offsets if 0 < left <= min(offset, config.reminders.lookahead_hours * 60)]
            if reached and event.calendar_id in allowed:
                # Nothing happens at the midnight that starts an all-day event, so it is mentioned only once.
                offset, told = 0 if event.all_day else min(reached), self._told.get((listener, event.id))
                due += [(event, offset)] if told is None or offset < told[0] else []
        return due

    def _mark(self, listener: str, due: Sequence[tuple[Event, int]]) -> Callable[[sqlite3.Connection], None]:
        now, rows = self._clock(), [(listener, event.id, offset, event.start.timestamp()) for event, offset in due]
        self._told = {key: told for key, told in self._told.items() if told[1] >= now}
        self._told |= {(listener, event): (offset, start) for _, event, offset, start in rows}

        def record(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM calendar_mentions WHERE starts_at < ?", (now,))
            db.executemany("INSERT OR REPLACE INTO calendar_mentions VALUES (?, ?, ?, ?)", rows)

        return record
