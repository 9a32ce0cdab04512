"""The one file store: a row for each file, and its bytes in the data folder under its id."""

import asyncio
import json
import os
import secrets
import shutil
import sqlite3
from collections.abc import AsyncIterable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from agenthub.config.files import MIB, FilesConfig
from agenthub.core.clock import Clock
from agenthub.core.errors import ConflictError, InvalidInputError, NotFoundError, StorageError
from agenthub.core.when import DAY_S
from agenthub.files.kinds import media_type_of, plain_name
from agenthub.files.records import File, Upload, read_files
from agenthub.store.database import Database
from agenthub.store.folder import FILES_FOLDER, UPLOADS_FOLDER
from agenthub.store.keys import private

SPARE_BYTES = 200 * MIB
"""Home Assistant usually shares the disk, and stops working when it is full."""


def too_large(limit: int) -> InvalidInputError:
    details = {"reason": "file_too_large", "maxFileSize": limit}
    return InvalidInputError(f"The file is larger than {limit} bytes.", details=details)  # type: ignore[arg-type]


def empty() -> InvalidInputError:
    return InvalidInputError("File is empty")


def too_many(limit: int) -> ConflictError:
    message = f"A conversation may hold {limit} files. Delete one first."
    return ConflictError(message, case="too_many_files", details={"maxFiles": limit})


def no_such_file() -> NotFoundError:
    return NotFoundError("There is no such file.")


class FileStore:
    def __init__(self, database: Database, data_dir: Path, config: Callable[[], FilesConfig], clock: Clock) -> None:
        self._database, self._config, self._clock = database, config, clock
        self._folder, self._uploads = data_dir / FILES_FOLDER, data_dir / UPLOADS_FOLDER
        self._arriving: set[str] = set()

    def path_of(self, file: File) -> Path:
        return self._folder / file.id

    def expiry_of(self, file: File) -> float | None:
        return file.created_at + self._config().retention_days * DAY_S if file.owner else None

    async def save(self, upload: Upload, content: AsyncIterable[bytes], largest_bytes: int) -> File:
        """The bytes go to the disk once, as they come, and are whole before the row tells of them."""
        name, key = plain_name(upload.name), f"file_{secrets.token_hex(12)}"
        await self._database.read(lambda db: self._admit(db, upload, 0))
        self._arriving.add(key)
        try:
            with _explained():
                size = await self._receive(key, content, largest_bytes)
            return await self._database.write(lambda db: self._insert(db, key, name, size, upload))
        except Exception:
            await asyncio.to_thread(self._unlink, [key])
            raise
        finally:
            self._arriving.discard(key)

    async def get(self, file_id: str) -> File:
        found = await self.select("files.id = ?", (file_id,))
        if not found:
            raise no_such_file()
        return found[0]

    async def select(self, where: str = "1", values: Sequence[object] = ()) -> list[File]:
        """A file is gone from the moment that it expires, though the sweep comes later."""
        current = f"({where}) AND (files.owner IS NULL OR created_at > ?)"
        return await self._database.read(lambda db: read_files(db, current, (*values, self._oldest())))

    async def delete(self, file_ids: Sequence[str]) -> None:
        rows = [(one,) for one in file_ids]
        await self._database.write(lambda db: db.executemany("DELETE FROM files WHERE id = ?", rows))

    async def sweep(self) -> list[File]:
        """Remove what has expired, and the bytes that have lost their row. Give the files that are left."""
        # Listed first, and a file is arriving until it has a row, so that no upload is taken for a leftover.
        with _explained():
            on_disk = set(await asyncio.to_thread(self._names)) - self._arriving

        def expire(db: sqlite3.Connection) -> list[File]:
            db.execute("DELETE FROM files WHERE owner NOT NULL AND created_at <= ?", (self._oldest(),))
            return read_files(db)

        left = await self._database.write(expire)
        with _explained():
            await asyncio.to_thread(self._unlink, [*on_disk.difference(one.id for one in left)])
        return left

    def _oldest(self) -> float:
        return self._clock() - self._config().retention_days * DAY_S

    def _names(self) -> list[str]:
        return [entry.name for folder in (self._folder, self._uploads) for entry in folder.glob("file_*")]

    def _unlink(self, keys: Sequence[str]) -> None:
        for key in keys:
            for folder in (self._folder, self._uploads):
                (folder / key).unlink(missing_ok=True)

    async def _receive(self, key: str, content: AsyncIterable[bytes], largest_bytes: int) -> int:
        size = 0
        with await asyncio.to_thread(self._begin, key) as target:
            async for chunk in content:
                if (size := size + len(chunk)) > largest_bytes:
                    raise too_large(largest_bytes)
                await asyncio.to_thread(target.write, chunk)
            if not size:
                raise empty()
            await asyncio.to_thread(self._finish, key, target)
        return size

    def _begin(self, key: str) -> BinaryIO:
        for folder in (self._folder, self._uploads):
            folder.mkdir(mode=0o700, exist_ok=True)
        if shutil.disk_usage(self._folder).free < SPARE_BYTES:
            raise ConflictError("The hub's disk is nearly full, so it takes no more files.", case="storage_full")
        return open(self._uploads / key, "xb", opener=private)

    def _finish(self, key: str, target: BinaryIO) -> None:
        target.flush()
        os.fsync(target.fileno())
        (self._uploads / key).rename(self._folder / key)

    def _admit(self, db: sqlite3.Connection, upload: Upload, size: int) -> int | None:
        """Give the row of its conversation."""
        config = self._config()
        if db.execute("SELECT total(size) FROM files").fetchone()[0] + size > config.max_total_mb * MIB:
            message = f"Files may take {config.max_total_mb} MB together. Delete some, or raise files.max_total_mb."
            raise ConflictError(message, case="storage_full")
        if upload.conversation_id is None:
            return None
        found = db.execute(
            "SELECT id, (SELECT count(*) FROM files WHERE conversation = conversations.id AND created_at > ?)"
            " FROM conversations WHERE owner = ? AND public_id = ?",
            (self._oldest(), upload.owner, upload.conversation_id),
        ).fetchone()
        if found is None:
            raise NotFoundError("There is no such conversation.")
        if found[1] - upload.replaces >= config.max_files:
            raise too_many(config.max_files)
        return int(found[0])

    def _insert(self, db: sqlite3.Connection, key: str, name: str, size: int, upload: Upload) -> File:
        about = (key, name, media_type_of(name, upload.media_type), size, upload.purpose, json.dumps(upload.metadata))
        row = (*about, self._clock(), upload.owner, upload.agent, self._admit(db, upload, size))
        db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        return read_files(db, "files.id = ?", (key,))[0]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"The hub's folder for files failed: {error.strerror}") from error
