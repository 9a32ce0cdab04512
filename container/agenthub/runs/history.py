"""Reads a conversation's earlier turns. Local and model turns share one history."""

import json
import sqlite3
from dataclasses import dataclass

from agenthub.actions.profiles import Selection
from agenthub.config.profiles import DEFAULT_PROFILE
from agenthub.core.results import Outcome, Reply

PROFILES = f"""coalesce(json_extract(spans, '$[0].details.profiles'), '["{DEFAULT_PROFILE}"]')"""
"""Of a row of `traces`: the keys of its turn's profiles, as `mark_of` gives them."""


@dataclass(frozen=True, slots=True)
class Exchange:
    text: str
    speech: str
    outcome: Outcome
    entity_ids: tuple[str, ...]


def mark_of(profiles: Selection) -> str:
    return json.dumps(profiles.keys, separators=(",", ":"))


def read_history(
    db: sqlite3.Connection,
    owner: str,
    conversation_id: str,
    count: int,
    *,
    until: int | None = None,
    profiles: Selection | None = None,
) -> list[Exchange]:
    """Give the latest turns, oldest first. What was said under other `profiles` is not for this turn's model."""
    rows = db.execute(
        "SELECT text, reply FROM conversations JOIN runs ON conversation = conversations.id JOIN turns ON run = runs.id"
        " WHERE owner = ? AND public_id = ? AND reply NOT NULL AND turns.id <= coalesce(?, turns.id)"
        " AND NOT EXISTS (SELECT 1 FROM chat_turns WHERE turn = turns.id AND is_withdrawn)"
        f" AND NOT EXISTS (SELECT 1 FROM traces WHERE turn = turns.id AND {PROFILES} != ?)"
        " ORDER BY runs.id DESC, turns.id DESC LIMIT ?",
        (owner, conversation_id, until, profiles and mark_of(profiles), count),
    )
    replies = [(text, Reply.model_validate_json(reply)) for text, reply in rows]
    return [
        Exchange(text, reply.speech, reply.outcome, tuple(target.entity_id for target in reply.targets))
        for text, reply in reversed(replies)
    ]
