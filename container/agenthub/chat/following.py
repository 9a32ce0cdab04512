"""Follows a conversation: its stored events in order, and between them the text of the running turn.

Everything is pulled, from the log or from the turn itself, so nothing is queued for a reader that is slow.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from sqlite3 import Connection
from typing import TypeAlias

from agenthub.chat import reading
from agenthub.chat.ledger import pending_action
from agenthub.chat.records import Chat, ChatPause, Event, Message
from agenthub.chat.talk import Begun, Talk
from agenthub.core.errors import NotFoundError
from agenthub.core.waiting import wait_at_most
from agenthub.runs.floors import Live
from agenthub.runs.stream import Watch

PING_INTERVAL_S = 15
EVENTS_PER_READ = 50
_ENDS_THE_TEXT = ("agent.message", "session.error")


@dataclass(frozen=True)
class Snapshot:
    """The turn that was running when a reader came."""

    run: int
    text: str
    message: Message | None


@dataclass(frozen=True)
class Delta:
    run: int
    text: str


@dataclass(frozen=True)
class Ping:
    pass


News: TypeAlias = Event | Snapshot | Delta | Ping


@dataclass
class Follower:
    talk: Talk
    chat: Chat
    after: int
    live: Live | None = None
    _sent: int = 0
    """How much of the live turn's text."""
    _answered: int | None = None
    """The last turn whose answer has been read from the log."""
    _pending: ChatPause | None = None

    async def follow(self) -> AsyncGenerator[News]:
        """Go on until the conversation is deleted or the hub stops."""
        conversations, loop = self.talk.conversations, asyncio.get_running_loop()
        with conversations.turns.journal.watchers.watch(self.chat.place) as watch, suppress(NotFoundError):
            if self.live is None and self._join() and (live := self.live):
                text, self._sent = live.transcript.sent, len(live.transcript.sent)
                asked = await conversations.look(self.chat, lambda db, row: reading.asked_in(db, row, live.row))
                yield Snapshot(live.run, text, asked)
            ping_at = loop.time() + PING_INTERVAL_S
            while True:
                watch.news.clear()
                is_last = self.talk.is_closing and not conversations.running_turn(self.chat)
                async for news in self._news(watch):
                    yield news
                if is_last:
                    return
                await self._wait(watch, ping_at)
                if loop.time() >= ping_at:
                    ping_at = loop.time() + PING_INTERVAL_S
                    yield Ping()

    async def _news(self, watch: Watch) -> AsyncGenerator[News]:
        # A turn is joined before the log is read, so that its text comes after the events that open it.
        if self.live is None or self.live.row == self._answered or (self.live.task.done() and not watch.is_behind):
            watch.is_behind |= self._join()
        while watch.is_behind:
            watch.is_behind = False
            events, self._pending = await self.talk.conversations.look(self.chat, self._read)
            watch.is_behind |= len(events) == EVENTS_PER_READ
            for event in events:
                if event.type in _ENDS_THE_TEXT:
                    if self.live and event.turn == self.live.row and (delta := self._delta()):
                        yield delta
                    self._answered = event.turn
                    # The next turn may be running already.
                    watch.news.set()
                self.after = event.seq
                yield event
        if delta := self._delta():
            yield delta

    def _join(self) -> bool:
        live = self.talk.conversations.running_turn(self.chat)
        if live is None or live is self.live or (live.turn.writing and not live.begun.is_set()):
            return False
        self.live, self._sent = live, 0
        return True

    def _read(self, db: Connection, row: int) -> tuple[list[Event], ChatPause | None]:
        return reading.events_of(db, row, self.after, EVENTS_PER_READ), pending_action(db, row)

    def _delta(self) -> Delta | None:
        if self.live and self.live.row != self._answered and (text := self.live.transcript.sent[self._sent :]):
            self._sent += len(text)
            return Delta(self.live.run, text)
        return None

    async def _wait(self, watch: Watch, ping_at: float) -> None:
        """An expiry is entered by whoever reads next, so a reader looks when it is due."""
        clock, wait_s = self.talk.conversations.turns.clock, ping_at - asyncio.get_running_loop().time()
        expires_at = self._pending.expires_at if self._pending else float("inf")
        await wait_at_most(watch.news, min(wait_s, expires_at - clock()))
        watch.is_behind |= expires_at <= clock()


async def follow_turn(talk: Talk, begun: Begun) -> AsyncGenerator[News]:
    """Give one turn from its start to its end."""
    query = "SELECT after_seq FROM chat_turns WHERE turn = ?"
    row = await talk.conversations.look(begun.chat, lambda db, _: db.execute(query, (begun.turn,)).fetchone())
    async with aclosing(Follower(talk, begun.chat, row[0], begun.live).follow()) as following:
        async for news in following:
            if isinstance(news, Event | Ping) or (isinstance(news, Delta) and begun.live):
                yield news
            if isinstance(news, Event) and news.type == "session.status_idle":
                return
            # If the database fails, a turn can end with no event to say so.
            if isinstance(news, Ping) and (begun.live is None or begun.live.task.done()):
                return
