"""Finds conversations, and reads their threads. Errands are none: nobody said them."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo

from agenthub.core.errors import ConflictError, NotFoundError
from agenthub.core.plan import Model
from agenthub.core.results import Outcome
from agenthub.core.traces import Path
from agenthub.insights.filters import Filter
from agenthub.insights.records import Records
from agenthub.insights.traces import JournalledCall, calls_of, page_of

_SUMMARY = """
    SELECT public_id AS conversation_id, owner, opening.heard_at AS started_at, latest.heard_at AS updated_at,
        turn_count, agents, opening.text AS first_text, latest.text AS last_text,
        json_extract(latest.reply, '$.speech') AS last_speech, json_extract(latest.reply, '$.outcome') AS last_outcome
    FROM (
        SELECT conversation, min(turn) AS first_turn, max(turn) AS last_turn, count(*) AS turn_count,
            '[' || group_concat(DISTINCT agents) || ']' AS agents
        FROM digests WHERE conversation = ?
    )
    JOIN conversations ON conversations.id = conversation
    JOIN turns AS opening ON opening.id = first_turn JOIN turns AS latest ON latest.id = last_turn"""
_TURNS = """
    SELECT turn, iif(path NOT NULL, CAST(turn AS TEXT), NULL) AS trace_id, turn_id, at AS created_at, text,
        json_extract(reply, '$.speech') AS speech, outcome, error, path, agents, duration_ms,
        language, area_id, device_id, device_name
    FROM digests JOIN turns ON turns.id = turn
    WHERE turn IN (SELECT turn FROM digests WHERE conversation = ? ORDER BY turn LIMIT ? OFFSET ?) ORDER BY turn"""


class ConversationSummary(Model):
    conversation_id: str
    owner: str
    """`household`, or `user:` and the id of a Home Assistant user."""
    started_at: datetime
    updated_at: datetime
    turn_count: int
    agents: list[str]
    first_text: str
    last_text: str
    last_speech: str | None
    last_outcome: Outcome | None


class ThreadTurn(Model):
    """One that is still running, or was interrupted, has no trace, and none of what a trace tells."""

    trace_id: str | None
    turn_id: str
    created_at: datetime
    text: str
    speech: str | None
    outcome: Outcome | None
    error: str | None
    path: Path | None
    agents: list[str]
    duration_ms: float | None
    language: str
    area_id: str | None
    device_id: str | None
    device_name: str | None
    calls: list[JournalledCall]


class Thread(ConversationSummary):
    turns: list[ThreadTurn]


@dataclass(frozen=True)
class Conversations:
    records: Records
    zone: Callable[[], tzinfo]

    async def page(self, chosen: Filter, offset: int, limit: int) -> tuple[list[ConversationSummary], int]:
        """Give some of those that have a turn which fits, the latest such turn first, and how many there are."""
        where, values = chosen.where(self.zone())
        # Read backwards, each conversation is first met at its latest turn, which spares a sort. Negated, the ids
        # then come in rising order, and SQLite tells them apart in half the time.
        found = f"SELECT DISTINCT -conversation FROM digests NOT INDEXED WHERE NOT is_errand AND {where}"

        def read(db: sqlite3.Connection) -> tuple[list[ConversationSummary], int]:
            ids, total = page_of(db, f"{found} ORDER BY turn DESC", values, offset, limit)
            return [ConversationSummary.model_validate(_summary(db, -one)) for one in json.loads(ids)], total

        return await self.records.read(read)

    async def thread(self, conversation_id: str, owner: str, offset: int, limit: int) -> Thread:
        """Give its turns, oldest first. `owner` may be empty if only one has a conversation of that id."""

        def read(db: sqlite3.Connection) -> Thread:
            row = _identify(db, conversation_id, owner)
            turns = [_turn(db, one) for one in db.execute(_TURNS, (row, limit, offset)).fetchall()]
            return Thread.model_validate({**_summary(db, row), "turns": turns})

        return await self.records.read(read)


def _identify(db: sqlite3.Connection, conversation_id: str, owner: str) -> int:
    query = (
        "SELECT owner, id FROM conversations WHERE public_id = ? AND ? IN (owner, '')"
        " AND EXISTS (SELECT 1 FROM digests WHERE conversation = id)"
    )
    rows: dict[str, int] = dict(db.execute(query, (conversation_id, owner)).fetchall())
    if not rows:
        raise NotFoundError("There is no such conversation. It may be older than the retention period.")
    if len(rows) > 1:
        raise ConflictError(f"Several owners have a conversation of this id. Set `owner` to one of {', '.join(rows)}.")
    return rows.popitem()[1]


def _summary(db: sqlite3.Connection, conversation: int) -> dict[str, object]:
    row = db.execute(_SUMMARY, (conversation,)).fetchone()
    return {**row, "agents": list(dict.fromkeys(agent for team in json.loads(row["agents"]) for agent in team))}


def _turn(db: sqlite3.Connection, row: sqlite3.Row) -> ThreadTurn:
    fields = {**row, "agents": json.loads(row["agents"]), "calls": calls_of(db, row["turn"])}
    return ThreadTurn.model_validate({key: fields[key] for key in ThreadTurn.model_fields})
