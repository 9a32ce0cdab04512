"""The journal: opens an entry for each turn, and settles the runs and questions that were left unfinished."""

import asyncio
import sqlite3

from agenthub.core.bus import Bus
from agenthub.core.clock import Clock
from agenthub.core.events import EventKind
from agenthub.core.results import Reply
from agenthub.runs.entry import DryEntry, Entry, Heard, RunStatus, add_event, dump, set_status
from agenthub.runs.recall import QUESTION_ID, Conversation, PastTurn, PausedRun, read_conversation, read_turn
from agenthub.runs.stream import Place, Watchers
from agenthub.store.database import Database

_STILL_RUNNING = "id = ? AND status = 'running'"


class Journal:
    def __init__(self, database: Database, clock: Clock, bus: Bus) -> None:
        self._database = database
        self._clock = clock
        self._bus = bus
        self.watchers = Watchers()
        self._void: set[str] = set()
        """Questions that are over, though that could not be stored."""

    async def recall(self, principal: str, turn_id: str, owner: str, conversation_id: str) -> PastTurn | Conversation:
        """Return the turn if it was heard before, and otherwise the conversation that it is to join."""
        return await self._database.read(
            lambda db: read_turn(db, principal, turn_id) or read_conversation(db, owner, conversation_id)
        )

    async def conversation(self, owner: str, conversation_id: str) -> Conversation:
        return await self._database.read(lambda db: read_conversation(db, owner, conversation_id))

    def begin(self, heard: Heard, conversation: Conversation, prompt: str | None, *, dry: bool = False) -> Entry:
        entry = (DryEntry if dry else Entry)(self._database, self._clock, self._bus, heard, conversation, prompt)
        entry.committed = lambda: self.watchers.tell((conversation.owner, conversation.id))
        return entry

    async def recover(self) -> None:
        """Settle what a crash left. A call that was started may or may not have happened, and is never retried."""
        await self._database.write(lambda db: _interrupt(db, "status = 'running'", (), self._clock()))

    async def abandon(self, entry: Entry, place: Place) -> None:
        """Settle a run that failed, as after a crash."""
        loop = asyncio.get_running_loop()

        def settle(db: sqlite3.Connection) -> None:
            _interrupt(db, _STILL_RUNNING, (entry.run_id(),), self._clock())
            loop.call_soon_threadsafe(self.watchers.tell, place)

        # Until then, its id may be given to another run.
        if entry.is_stored:
            await self._database.write_when_possible(settle)

    async def void_question(self, paused: PausedRun) -> None:
        """End a question that was refused or passed over in a turn that failed. A later yes must not approve it."""

        def drop(db: sqlite3.Connection) -> None:
            if db.execute(f"SELECT 1 FROM pauses WHERE {QUESTION_ID} = ?", (paused.question_id,)).fetchone():
                _drop_pause(db, paused.id, self._clock())

        self._void.add(paused.question_id)
        await self._database.write_when_possible(drop)

    def is_open(self, paused: PausedRun) -> bool:
        return self._clock() < paused.expires_at and paused.question_id not in self._void

    async def drop_question(self, place: Place) -> None:
        """End the run that waits in a conversation, with no answer. The caller has the floor."""

        def drop(db: sqlite3.Connection) -> None:
            if paused := read_conversation(db, *place).paused:
                _drop_pause(db, paused.id, self._clock())

        await self._database.write(drop)
        self.watchers.tell(place)

    async def close_interrupted(self, turn: PastTurn, reply: Reply) -> None:
        def close(db: sqlite3.Connection) -> None:
            _interrupt(db, _STILL_RUNNING, (turn.run,), self._clock())
            db.execute("UPDATE turns SET reply = ? WHERE id = ?", (dump(reply), turn.row))

        await self._database.write_when_possible(close)


def _drop_pause(db: sqlite3.Connection, run: int, now: float) -> None:
    db.execute("DELETE FROM pauses WHERE run = ?", (run,))
    set_status(db, run, RunStatus.CANCELLED)
    add_event(db, run, now, EventKind.DROPPED)


def _interrupt(db: sqlite3.Connection, condition: str, values: tuple[int, ...], now: float) -> None:
    for (run,) in db.execute(f"SELECT id FROM runs WHERE {condition}", values).fetchall():
        db.execute("UPDATE calls SET status = 'unknown' WHERE run = ? AND status = 'started'", (run,))
        set_status(db, run, RunStatus.INTERRUPTED)
        add_event(db, run, now, EventKind.INTERRUPTED)
