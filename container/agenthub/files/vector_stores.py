"""Named sets of the household's documents."""

import json
import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from agenthub.core.errors import InvalidInputError, NotFoundError
from agenthub.files.index import Reading
from agenthub.files.kinds import Kind
from agenthub.files.library import Library
from agenthub.files.records import File, read_files
from agenthub.files.store import no_such_file


@dataclass(frozen=True)
class Member:
    file: File
    reading: Reading
    created_at: float


@dataclass(frozen=True, kw_only=True)
class VectorStore:
    id: str
    name: str
    metadata: Mapping[str, str]
    answers_questions: bool
    """Any turn that asks something may be answered from it."""
    created_at: float
    members: Sequence[Member]


class VectorStores:
    def __init__(self, library: Library) -> None:
        self._library, self._database = library, library.database

    async def all(self, only: str | None = None) -> list[VectorStore]:
        """Oldest first."""

        def read(db: sqlite3.Connection) -> tuple[list[sqlite3.Row], list[sqlite3.Row], list[File]]:
            return (
                db.execute("SELECT * FROM vector_stores WHERE id = coalesce(?, id) ORDER BY rowid", (only,)).fetchall(),
                db.execute("SELECT * FROM vector_store_files ORDER BY rowid").fetchall(),
                read_files(db, "files.id IN (SELECT file FROM vector_store_files)"),
            )

        stores, links, files = await self._database.scan(read)
        readings, by_id = await self._library.ingest.reading_of(files), {one.id: one for one in files}
        return [
            VectorStore(
                id=key,
                name=name,
                metadata=json.loads(metadata),
                answers_questions=bool(answers),
                created_at=created_at,
                members=[Member(by_id[file], readings[file], at) for store, file, at in links if store == key],
            )
            for key, name, metadata, answers, created_at in stores
        ]

    async def get(self, store_id: str) -> VectorStore:
        if not (found := await self.all(store_id)):
            raise _no_such_store()
        return found[0]

    async def create(
        self, name: str, metadata: Mapping[str, str], file_ids: Sequence[str], *, answers_questions: bool
    ) -> VectorStore:
        key = f"vs_{secrets.token_hex(12)}"

        def insert(db: sqlite3.Connection) -> None:
            row = (key, name, json.dumps(metadata), answers_questions, self._library.clock())
            db.execute("INSERT INTO vector_stores VALUES (?, ?, ?, ?, ?)", row)
            for file_id in file_ids:
                self._link(db, key, file_id)

        await self._database.write(insert)
        self._library.ingest.changed.set()
        return await self.get(key)

    async def update(
        self, store_id: str, name: str | None, metadata: Mapping[str, str] | None, *, answers_questions: bool | None
    ) -> VectorStore:
        query = (
            "UPDATE vector_stores SET name = coalesce(?, name), metadata = coalesce(?, metadata),"
            " answers_questions = coalesce(?, answers_questions) WHERE id = ?"
        )
        row = (name, None if metadata is None else json.dumps(metadata), answers_questions, store_id)
        await self._database.write(lambda db: db.execute(query, row))
        return await self.get(store_id)

    async def delete(self, store_id: str) -> None:
        """Its files stay."""
        query = "DELETE FROM vector_stores WHERE id = ?"
        if not await self._database.write(lambda db: db.execute(query, (store_id,)).rowcount):
            raise _no_such_store()

    async def attach(self, store_id: str, file_id: str) -> Member:
        """Attaching a file a second time changes nothing."""
        file, at = await self._database.write(lambda db: self._link(db, store_id, file_id))
        self._library.ingest.changed.set()
        return Member(file, await self._library.reading_of(file), at)

    async def detach(self, store_id: str, file_id: str) -> None:
        query = "DELETE FROM vector_store_files WHERE store = ? AND file = ?"
        if not await self._database.write(lambda db: db.execute(query, (store_id, file_id)).rowcount):
            raise NotFoundError("There is no such file in such a vector store.")

    def _link(self, db: sqlite3.Connection, store_id: str, file_id: str) -> tuple[File, float]:
        if not db.execute("SELECT 1 FROM vector_stores WHERE id = ?", (store_id,)).fetchone():
            raise _no_such_store()
        if (file := next(iter(read_files(db, "files.id = ?", (file_id,))), None)) is None:
            raise no_such_file()
        if file.owner:
            raise InvalidInputError("That file is one person's, and expires. Upload it as a document to share it.")
        if file.kind is Kind.IMAGE:
            raise InvalidInputError("A picture has no text to search.")
        (at,) = db.execute(
            "INSERT INTO vector_store_files VALUES (?, ?, ?) ON CONFLICT (store, file) DO UPDATE SET file = file"
            " RETURNING created_at",
            (store_id, file_id, self._library.clock()),
        ).fetchone()
        return file, at


def _no_such_store() -> NotFoundError:
    return NotFoundError("There is no such vector store.")
