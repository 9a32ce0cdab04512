"""Starts and stops written turns. One that has begun goes on whether or not anybody waits for it."""

import asyncio
import sqlite3
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from weakref import WeakValueDictionary

from agenthub.chat import reading
from agenthub.chat.attachments import Attachments, Carried
from agenthub.chat.budgets import refuse_if_spent
from agenthub.chat.conversations import Conversations, chat_of
from agenthub.chat.ledger import catch_up, is_behind
from agenthub.chat.records import ORCHESTRATOR, Chat, Data, Exchange, Opening, run_id
from agenthub.core.errors import ConflictError
from agenthub.core.plan import Chooser
from agenthub.core.principal import Credential, Principal
from agenthub.core.results import Stop
from agenthub.llm.messages import Tool
from agenthub.runs.budgets import hold
from agenthub.runs.floors import Live
from agenthub.runs.hearing import Turn
from agenthub.runs.stream import Place
from agenthub.runs.writing import Writing

SETTLE_WAIT_S = 2
"""How long a cancellation waits for a call that is under way."""
DEVICE_NAME = "Chat"


@dataclass(frozen=True, kw_only=True)
class Draft:
    """What somebody writes."""

    text: str = field(repr=False)
    metadata: Data = field(default_factory=dict)
    files: Carried | None = None
    language: str | None = None
    area_id: str | None = None
    key: str | None = None
    """Makes a retry safe: the same key in the same conversation gets the first try's turn."""
    pause_life_s: float | None = None
    """How long a question of this turn waits, if not as long as the config says."""
    chooser: Chooser = Chooser.PERSON


@dataclass(frozen=True)
class Begun:
    """A turn that is in the journal."""

    chat: Chat
    turn: int
    live: Live | None
    """None for a retry of a turn that is over."""


@dataclass(frozen=True, kw_only=True)
class Cancellation:
    has_stopped: bool
    run: int | None = None
    action_id: str | None = None
    is_settled: bool = True


@dataclass
class Talk:
    conversations: Conversations
    attachments: Attachments
    is_closing: bool = False
    _locks: WeakValueDictionary[Place, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    async def send(self, chat: Chat, credential: Credential, draft: Draft) -> Begun:
        """Return once the message is stored. `ending` waits for the answer."""
        async with self.lock(chat):
            turn = self.turn_of(chat, credential, draft)
            if draft.key and (begun := await self._retried(chat, turn)):
                return begun
            chat = await self.free(chat)
            writing = await self.writing(chat, Opening(metadata=draft.metadata), draft.pause_life_s)
            async with self.attachments.staged(chat, draft.files) as attach:
                return await self.begin(chat, replace(turn, writing=also(writing, attach)))

    async def ending(self, begun: Begun) -> Exchange:
        if begun.live:
            await asyncio.wait([begun.live.task])
        return await self.conversations.look(begun.chat, lambda db, row: reading.exchange_of(db, row, begun.turn))

    async def cancel(self, chat: Chat) -> Cancellation:
        """Stop the running turn, or take back the open question. A call that is under way is seen through."""
        conversations, turns = self.conversations, self.conversations.turns
        async with self.lock(chat):
            if live := conversations.running_turn(chat):
                live.transcript.halt.request(Stop.CANCELLED)
                await asyncio.wait([live.task], timeout=SETTLE_WAIT_S)
                if not live.task.done():
                    return Cancellation(has_stopped=True, run=live.run, is_settled=False)
            async with turns.floors.lock(chat.place):
                chat = await conversations.look(chat, chat_of)
                if pending := chat.pending:
                    await turns.journal.drop_question(chat.place)
                if chat.continuable:
                    await conversations.write(chat, lambda db, row: hold(db, row, None))
                    turns.journal.watchers.tell(chat.place)
            # A turn that was on its last call has ended by itself.
            has_stopped = bool(pending or chat.continuable or (live and live.transcript.stop is Stop.CANCELLED))
            run = live.run if live and has_stopped else None
            return Cancellation(has_stopped=has_stopped, run=run, action_id=pending.id if pending else None)

    async def delete(self, chat: Chat) -> None:
        async with self.lock(chat):
            if live := self.conversations.running_turn(chat):
                live.transcript.halt.request(Stop.CANCELLED)
            await self.conversations.erase(chat)
        await self.attachments.tidy()

    def close(self) -> None:
        """End the streams and the written turns, for which a stopping server would wait for minutes."""
        self.is_closing, turns = True, self.conversations.turns
        for live in turns.floors.speakers.values():
            if live.turn.writing:
                live.transcript.halt.request(Stop.ERROR)
        turns.journal.watchers.tell_all()

    @asynccontextmanager
    async def lock(self, chat: Chat) -> AsyncIterator[None]:
        """Held from the checks until a turn has begun, so that of two requests at once the second sees the first."""
        async with self._locks.setdefault(chat.place, asyncio.Lock()):
            yield

    async def free(self, chat: Chat) -> Chat:
        """Give it as it is now, unless a turn is running, a request is open or its budget is spent."""
        self.refuse_if_busy(chat)
        chat = await self.conversations.look(chat, chat_of)
        if chat.pending:
            raise ConflictError(
                "The conversation waits for an answer. Resolve its pending action, or cancel it.",
                case="action_pending",
                details={"pendingActionIds": [chat.pending.id]},
            )
        refuse_if_spent(chat)
        return chat

    def refuse_if_busy(self, chat: Chat) -> None:
        if live := self.conversations.running_turn(chat):
            details = {"activeRunId": run_id(live.run) if live.run else None}
            raise ConflictError("A turn is running in this conversation.", case="conversation_busy", details=details)

    def turn_of(self, chat: Chat, credential: Credential, draft: Draft) -> Turn:
        """It has the grant of the conversation's owner. Words never approve here: an approval names its action."""
        return Turn(
            text=draft.text,
            principal=Principal(credential=credential, user_id=chat.user_id, area_id=draft.area_id),
            turn_id=f"{chat.id}/{draft.key or uuid.uuid4().hex}",
            conversation_id=chat.id,
            language=draft.language,
            device_name=DEVICE_NAME,
            chooser=draft.chooser,
            may_approve=False,
            agent=chat.agent,
        )

    async def writing(self, chat: Chat, opening: Opening, pause_life_s: float | None = None) -> Writing:
        turns = self.conversations.turns

        def enter(db: sqlite3.Connection) -> None:
            while is_behind(db, chat.row, now := turns.clock()):
                catch_up(db, chat.row, now)
            db.execute("UPDATE chats SET is_written = 1 WHERE conversation = ? AND NOT is_written", (chat.row,))

        return Writing(
            note=opening.model_dump_json(exclude_defaults=True),
            on_commit=enter,
            pause_life_s=pause_life_s or turns.lineup.config.chat.pause_timeout_s,
            remembered=await self.conversations.look(chat, remembered),
            client_tools=tuple(Tool(one.name, one.description, one.parameters) for one in chat.client_tools),
        )

    async def begin(self, chat: Chat, turn: Turn) -> Begun:
        """The caller holds the lock. What stops the turn before it is stored is raised here."""
        self.conversations.agent(chat.agent or ORCHESTRATOR)
        if turn.writing and not self.attachments.library.is_empty and await self.attachments.of(chat):
            turn = replace(turn, writing=replace(turn.writing, has_files=True))
        self.refuse_if_busy(chat)
        live = self.conversations.turns.start(turn)
        await live.begun.wait()
        if not live.is_stored:
            await live.stream.reply()
        return Begun(chat, live.row, live)

    async def _retried(self, chat: Chat, turn: Turn) -> Begun | None:
        query = "SELECT id, text, masked FROM turns WHERE principal = ? AND turn_id = ?"
        key = turn.principal.key, turn.turn_id
        if (row := await self.conversations.look(chat, lambda db, _: db.execute(query, key).fetchone())) is None:
            return None
        if not row["masked"] and row["text"] != turn.text:
            raise ConflictError("This Idempotency-Key was already used for another message.")
        live = self.conversations.running_turn(chat)
        return Begun(chat, row["id"], live if live and live.row == row["id"] else None)


def also(writing: Writing, change: Callable[[sqlite3.Connection], object]) -> Writing:
    return replace(writing, on_commit=lambda db: (writing.on_commit(db), change(db)))


def remembered(db: sqlite3.Connection, conversation: int) -> frozenset[tuple[str, str]]:
    rows = db.execute("SELECT action, binding FROM remembered_approvals WHERE conversation = ?", (conversation,))
    return frozenset((action, binding) for action, binding in rows)
