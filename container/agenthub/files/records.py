"""What is known of a file, and how it is read from the database."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from agenthub.files.kinds import Kind, kind_of

ATTACHMENT = "attachment"


@dataclass(frozen=True, kw_only=True)
class Upload:
    name: str
    media_type: str | None
    purpose: str = ATTACHMENT
    metadata: Mapping[str, JsonValue] = field(default_factory=dict)
    owner: str | None = None
    """None makes it a document of the household."""
    agent: str | None = None
    conversation_id: str | None = None
    replaces: int = 0
    """How many of its conversation's files are about to go."""


@dataclass(frozen=True, kw_only=True)
class File:
    id: str
    name: str
    media_type: str
    size: int
    purpose: str
    metadata: Mapping[str, JsonValue]
    created_at: float
    owner: str | None
    agent: str | None
    conversation_id: str | None

    @property
    def kind(self) -> Kind:
        return kind_of(self.media_type)


def read_files(db: sqlite3.Connection, where: str = "1", values: Sequence[object] = ()) -> list[File]:
    """Oldest first."""
    rows = db.execute(
        "SELECT files.id, name, media_type, size, purpose, metadata, created_at, files.owner, agent,"
        " public_id AS conversation_id FROM files LEFT JOIN conversations ON conversations.id = conversation"
        f" WHERE {where} ORDER BY files.rowid",
        values,
    )
    return [File(**dict(row) | {"metadata": json.loads(row["metadata"])}) for row in rows]


def files_of_turn(db: sqlite3.Connection, turn: int) -> list[File]:
    return read_files(db, "files.id IN (SELECT file FROM attachments WHERE turn = ?)", (turn,))


def attach(db: sqlite3.Connection, turn: int, file_ids: Sequence[str]) -> None:
    """A file that has been deleted meanwhile is left out."""
    query = "INSERT OR IGNORE INTO attachments SELECT ?, id FROM files WHERE id = ?"
    db.executemany(query, [(turn, one) for one in file_ids])
