"""Names replays, and chooses among them."""

import re
import sqlite3
from dataclasses import dataclass
from datetime import tzinfo
from typing import Literal

from agenthub.config.profiles import as_name
from agenthub.core.errors import NotFoundError
from agenthub.core.principal import owner_of
from agenthub.insights.filters import Filter, Values

REPLAY_ID = "'replay_' || digests.turn || '_' || CAST(digests.at * 1000 AS INTEGER)"
"""The time is there because the id of a deleted turn can be used again, and an outcome must not reach the new one."""
_ID = re.compile(r"(?:replay_)?([0-9]{1,15})(_[0-9]{1,15})?")
_CONDITIONS = {
    "owner": "+digests.conversation IN (SELECT id FROM conversations WHERE owner = :owner)",
    "session": "+digests.conversation IN (SELECT id FROM conversations WHERE public_id = :session)",
    "recipe": "recipe = :recipe",
    "model": "model = :model COLLATE NOCASE",
    "rating": "+turn IN (SELECT turn FROM feedback WHERE rating = :rating)",
}


@dataclass(frozen=True, kw_only=True)
class Choice(Filter):
    user_id: str | None = None
    session_id: str = ""
    recipe: str = ""
    model: str = ""
    rating: Literal["up", "down"] | None = None

    def where(self, zone: tzinfo) -> tuple[str, Values]:
        where, values = super().where(zone)
        own: Values = {
            "owner": owner_of(self.user_id) if self.user_id else None,
            "session": self.session_id or None,
            "recipe": as_name(self.recipe) or self.recipe or None,
            "model": self.model or None,
            "rating": self.rating,
        }
        conditions = (sql for name, sql in _CONDITIONS.items() if own[name] is not None)
        return " AND ".join(("path NOT NULL", where, *conditions)), values | own


def turn_of(db: sqlite3.Connection, replay_id: str, user_id: str | None) -> tuple[int, str]:
    """Give a replay's turn and its whole id. A trace's id will do too. Another user's is as if it did not exist."""
    named = _ID.fullmatch(replay_id.strip())
    query = (
        f"SELECT turn, {REPLAY_ID} FROM digests JOIN conversations ON id = conversation"
        " WHERE turn = ? AND path NOT NULL AND owner = coalesce(?, owner)"
    )
    row = named and db.execute(query, (named[1], owner_of(user_id) if user_id else None)).fetchone()
    if not (named and row and row[1].endswith(named[2] or "")):
        raise NotFoundError("There is no such replay. It may be older than the retention period.")
    return row[0], row[1]
