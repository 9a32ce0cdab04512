"""Reads a conversation's earlier turns. Local and model turns share one history."""

import sqlite3
from dataclasses import dataclass

from agenthub.core.results import Outcome, Reply


@dataclass(frozen=True, slots=True)
class Exchange:
    text: str
    speech: str
    outcome: Outcome
    entity_ids: tuple[str, ...]


def read_history(
    db: sqlite3.Connection, owner: str, conversation_id: str, count: int, *, until: int | None = None
) -> list[Exchange]:
    """Give the latest turns, oldest first."""
    rows = db.execute(
        "SELECT text, reply FROM conversations JOIN runs ON conversation = conversations.id JOIN turns ON run = runs.id"
        " WHERE owner = ? AND public_id = ? AND reply NOT NULL AND turns.id <= coalesce(?, turns.id)"
        " AND NOT EXISTS (SELECT 1 FROM chat_turns WHERE turn = turns.id AND is_withdrawn)"
        " ORDER BY runs.id DESC, turns.id DESC LIMIT ?",
        (owner, conversation_id, until, count),
    )
    replies = [(text, Reply.model_validate_json(reply)) for text, reply in rows]
    return [
        Exchange(text, reply.speech, reply.outcome, tuple(target.entity_id for target in reply.targets))
        for text, reply in reversed(replies)
    ]
