"""Conversations, and whose they are. They are the journal's own, so those that began by voice are among them."""

import json
import sqlite3
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias, TypeVar

from pydantic import TypeAdapter

from agenthub.chat.ledger import adopt, catch_up, is_behind, pending_action
from agenthub.chat.records import ORCHESTRATOR, Budget, Chat, ClientTool, Data
from agenthub.config.agents import Agent
from agenthub.core.errors import NotAllowedError, NotFoundError, UnauthenticatedError
from agenthub.core.principal import HOUSEHOLD, Credential, owner_of
from agenthub.runs.floors import Live
from agenthub.runs.turns import Turns
from agenthub.store.database import Database

T = TypeVar("T")
Query: TypeAlias = Callable[[sqlite3.Connection, int], T]
"""Is given the conversation's row."""
Feature: TypeAlias = Literal["regenerate", "edit", "feedback", "rename", "pin", "bulk_delete"]

PREVIEW_CHARS = 80
NO_SUCH = "There is no such conversation."
_TOOLS = TypeAdapter(tuple[ClientTool, ...])
_CHAT = f"""
    SELECT id, public_id, owner, agent, title, metadata, client_tools, pinned_at, stop_reason, last_seq,
        coalesce(created_at, updated_at) AS created_at, max(updated_at, coalesce(changed_at, 0)) AS updated_at, (
            SELECT substr(text, 1, {PREVIEW_CHARS}) FROM chat_messages JOIN turns ON turns.id = turn
            WHERE chat_messages.conversation = ?1 ORDER BY chat_messages.id LIMIT 1
        ) AS preview, max_usd, on_reach, spent_usd, held NOT NULL AS continuable
    FROM conversations LEFT JOIN chats ON chats.conversation = id LEFT JOIN budgets ON budgets.conversation = id
    WHERE id = ?1"""
_LISTED = """
    FROM conversations LEFT JOIN chats ON conversation = id
    WHERE owner = :owner AND :agent IN ('', coalesce(agent, :orchestrator)) AND (is_written OR id NOT IN (
        SELECT conversation FROM turns CROSS JOIN runs ON runs.id = run WHERE envelope = ''
    ))"""
"""What came due, or was a form filled in, has no envelope, and is no conversation to anyone."""


@dataclass(frozen=True)
class Caller:
    credential: Credential
    asserted: str | None = None
    """The user whom the request names, or `household`."""

    @property
    def owner(self) -> str | None:
        """None if it names nobody."""
        user_id = self.credential.user(self.asserted)
        return user_id if user_id in (None, HOUSEHOLD) else owner_of(user_id)

    def named_owner(self) -> str:
        if self.owner is None:
            message = f"Say whose: send userId, which is a Home Assistant user's id or {HOUSEHOLD}."
            raise UnauthenticatedError(message, case="identity_required")
        return self.owner


@dataclass(frozen=True, kw_only=True)
class Changes:
    """None leaves a field as it is."""

    title: str | None = None
    pinned: bool | None = None
    metadata: Data | None = None
    client_tools: Sequence[ClientTool] | None = None


@dataclass(frozen=True, kw_only=True)
class Listing:
    agent_id: str = ""
    order_by: Literal["createdAt", "updatedAt"] = "createdAt"
    order: Literal["asc", "desc"] = "desc"
    pinned_first: bool = True
    limit: int = 20
    offset: int = 0


@dataclass(frozen=True)
class Conversations:
    database: Database
    turns: Turns

    def agent(self, agent_id: str) -> Agent | None:
        """Give None for the orchestrator."""
        key, agents = agent_id.strip().lower(), self.turns.lineup.agents.by_id
        if key != ORCHESTRATOR and key not in agents:
            raise NotFoundError(f"There is no such agent. There are: {', '.join((ORCHESTRATOR, *agents))}.")
        return agents.get(key)

    def require(self, feature: Feature) -> None:
        if not getattr(self.turns.lineup.config.chat, f"allow_{feature}"):
            case = "feedback_disabled" if feature == "feedback" else "action_disabled"
            raise NotAllowedError(f"That is switched off, by the setting chat.allow_{feature}.", case=case)

    def running_turn(self, chat: Chat) -> Live | None:
        """Give the turn that is running in it."""
        return self.turns.floors.speakers.get(chat.place)

    async def create(self, caller: Caller, agent_id: str, given: Changes, also: Query[object] | None = None) -> Chat:
        """It is the household's if the caller names nobody. `also` shares its commit."""
        agent, now = self.agent(agent_id), self.turns.clock()
        if given.pinned:
            self.require("pin")

        def insert(db: sqlite3.Connection) -> Chat:
            (row,) = db.execute(
                "INSERT INTO conversations (owner, public_id, recent, updated_at) VALUES (?, ?, '{}', ?) RETURNING id",
                (caller.owner or HOUSEHOLD, f"conv_{uuid.uuid4().hex}", now),
            ).fetchone()
            db.execute(
                "INSERT INTO chats (conversation, created_at, agent, is_written) VALUES (?, ?, ?, 1)",
                (row, now, agent and agent.id),
            )
            return _changed(db, row, given, now, also)

        return await self.database.write(insert)

    async def open(self, caller: Caller, conversation_id: str) -> Chat:
        """Check whose it is. A caller who may name any user, and names none, opens anybody's."""
        rows = await self.database.scan(partial(_find, caller.owner or HOUSEHOLD, conversation_id))
        if not rows:
            raise NotFoundError(NO_SUCH)
        if caller.owner not in (None, rows[0]["owner"]):
            raise NotAllowedError("This conversation is somebody else's.")
        if len(rows) > 1:
            caller.named_owner()
        return await self._look((rows[0]["id"], rows[0]["owner"], conversation_id), chat_of)

    async def look(self, chat: Chat, query: Query[T]) -> T:
        """Read it as it is now, and keep no turn waiting. Raise NotFoundError if it has been deleted."""
        return await self._look((chat.row, *chat.place), query)

    async def write(self, chat: Chat, change: Query[T]) -> T:
        return await self.database.write(lambda db: change(db, _still(db, (chat.row, *chat.place))))

    async def change(self, chat: Chat, changes: Changes, also: Query[object] | None = None) -> Chat:
        if changes.title is not None:
            self.require("rename")
        if changes.pinned:
            self.require("pin")
        return await self.write(chat, lambda db, row: _changed(db, row, changes, self.turns.clock(), also))

    async def listed(self, caller: Caller, listing: Listing) -> tuple[list[Chat], int]:
        owner = caller.named_owner()
        values = {**vars(listing), "owner": owner, "agent": listing.agent_id, "orchestrator": ORCHESTRATOR}
        by = "id" if listing.order_by == "createdAt" else "max(updated_at, coalesce(changed_at, 0))"
        order = f"pinned_at IS NULL AND :pinned_first, {by} {listing.order}, id {listing.order}"

        def page(db: sqlite3.Connection) -> tuple[list[sqlite3.Row], int]:
            rows = db.execute(f"SELECT id, public_id {_LISTED} ORDER BY {order} LIMIT :limit OFFSET :offset", values)
            return rows.fetchall(), db.execute(f"SELECT count(*) {_LISTED}", values).fetchone()[0]

        (rows, total), chats = await self.database.scan(page), []
        for row, conversation_id in rows:
            with suppress(NotFoundError):
                chats.append(await self._look((row, owner, conversation_id), chat_of))
        return chats, total

    async def erase(self, chat: Chat) -> None:
        """Wait for the floor, and delete it. What it put on the schedule stays there."""
        async with self.turns.floors.lock(chat.place):
            await self.write(chat, _erase)
        self.turns.journal.watchers.tell(chat.place)

    async def _look(self, key: tuple[int, str, str], query: Query[T]) -> T:
        def unless_behind(db: sqlite3.Connection) -> tuple[T] | None:
            return None if is_behind(db, _still(db, key), self.turns.clock()) else (query(db, key[0]),)

        while (found := await self.database.scan(unless_behind)) is None:
            await self.database.write(lambda db: catch_up(db, _still(db, key), self.turns.clock()))
        return found[0]


def chat_of(db: sqlite3.Connection, conversation: int) -> Chat:
    row = db.execute(_CHAT, (conversation,)).fetchone()
    plain = ("owner", "agent", "title", "preview", "pinned_at", "created_at", "updated_at", "stop_reason")
    return Chat(
        row=conversation,
        id=row["public_id"],
        metadata=json.loads(row["metadata"] or "{}"),
        client_tools=_TOOLS.validate_json(row["client_tools"] or "[]"),
        last_seq=row["last_seq"] or 0,
        pending=pending_action(db, conversation),
        budget=Budget(maxCostUsd=row["max_usd"], onReach=row["on_reach"]) if row["max_usd"] else None,
        spent_usd=row["spent_usd"] or 0,
        continuable=bool(row["continuable"]),
        **{key: row[key] for key in plain},
    )


def _find(owner: str, conversation_id: str, db: sqlite3.Connection) -> list[sqlite3.Row]:
    """An id is unique only for one owner. Looking among everybody's takes longer, so it comes second."""
    query = "SELECT id, owner FROM conversations WHERE public_id = ?"
    own = db.execute(f"{query} AND owner = ?", (conversation_id, owner)).fetchall()
    return own or db.execute(f"{query} LIMIT 2", (conversation_id,)).fetchall()


def _still(db: sqlite3.Connection, key: tuple[int, str, str]) -> int:
    """The row of a deleted conversation can be used again, for somebody else's."""
    if not db.execute("SELECT 1 FROM conversations WHERE (id, owner, public_id) = (?, ?, ?)", key).fetchone():
        raise NotFoundError(NO_SUCH)
    return key[0]


def _changed(db: sqlite3.Connection, row: int, changes: Changes, now: float, also: Query[object] | None) -> Chat:
    adopt(db, row)
    old = chat_of(db, row)
    title = old.title if changes.title is None else changes.title or None
    pinned_at = old.pinned_at if changes.pinned is None else (old.pinned_at or now) if changes.pinned else None
    metadata = old.metadata if changes.metadata is None else changes.metadata | _of_a_task(old.metadata)
    tools = _TOOLS.dump_json(old.client_tools if changes.client_tools is None else tuple(changes.client_tools))
    db.execute(
        "UPDATE chats SET title = ?, pinned_at = ?, metadata = ?, client_tools = ?, changed_at = ?, is_written = 1"
        " WHERE conversation = ?",
        (title, pinned_at, json.dumps(metadata), tools.decode(), now, row),
    )
    if also:
        also(db, row)
    return chat_of(db, row)


def _of_a_task(metadata: Data) -> Data:
    return {"taskId": metadata["taskId"], "source": "task"} if "taskId" in metadata else {}


def _erase(db: sqlite3.Connection, row: int) -> None:
    runs = "SELECT id FROM runs WHERE conversation = ?"
    db.execute(f"INSERT INTO erased_turns SELECT principal, turn_id, heard_at FROM turns WHERE run IN ({runs})", (row,))
    # The caches hold its sentences too.
    db.execute(f"DELETE FROM cache_entries WHERE run IN ({runs})", (row,))
    db.execute("DELETE FROM conversations WHERE id = ?", (row,))
