"""SQLite on a thread of its own, with numbered migrations."""

import asyncio
import logging
import os
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TypeVar

from agenthub.core.errors import DamagedError, SetupError, StorageError, UnwritableError
from agenthub.store.damage import find_damage, is_damage, log_of, read_only

_LOGGER = logging.getLogger(__name__)

T = TypeVar("T")

BUSY_TIMEOUT_S = 5
RETRY_S = 1
WAL_KEPT_BYTES = 16 * 1024 * 1024
ROOM_BYTES = 256 * 1024
"""Enough for a turn."""
_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
_MAKE_ROOM = "Its disk is full or failing. Free some space there"


@dataclass
class _File:
    """What a database's lanes share."""

    path: Path
    damage: str | None = None
    """Once it is known, nothing more is written."""

    def failure(self, error: sqlite3.Error) -> StorageError:
        if is_damage(error):
            self.damage = damaged(self.path, str(error))
            return DamagedError(self.damage)
        if _is_disk_fault(error):
            return UnwritableError(f"The hub cannot write to {self.path}: {error}. {_MAKE_ROOM}, and the hub goes on.")
        return StorageError(f"The hub's database failed: {error}")


def damaged(path: Path, how: str) -> str:
    return (
        f"The database {path} is damaged: {how}. It was left as it is. Stop the hub, and restore a backup with "
        f"`agenthub restore`, which keeps the damaged files. Or move {path.name}* away, to start afresh."
    )


def _is_disk_fault(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DISK_FAULTS


@dataclass(frozen=True)
class _Lane:
    """A connection, and the one thread that uses it."""

    connection: sqlite3.Connection
    thread: ThreadPoolExecutor
    file: _File

    async def run(self, begin: str, work: Callable[[sqlite3.Connection], T]) -> T:
        def transact() -> T:
            with self.connection:
                self.connection.execute(begin)
                return work(self.connection)

        try:
            return await asyncio.get_running_loop().run_in_executor(self.thread, transact)
        except sqlite3.Error as error:
            raise self.file.failure(error) from error


class Database:
    def __init__(self, main: _Lane, aside: _Lane) -> None:
        self._main, self._aside, self._file = main, aside, main.file
        self._failure: StorageError | None = None
        """Why a write failed, until another has changed something."""
        self._retries: set[asyncio.Task[None]] = set()

    @property
    def is_damaged(self) -> bool:
        return self._file.damage is not None

    async def problem(self) -> str | None:
        """Say why nothing can be stored. An idle hub writes nothing, so this looks whether there is room again."""
        if isinstance(self._failure, UnwritableError) and await asyncio.to_thread(_has_room, self._file.path):
            return self._file.damage
        return self._file.damage or (str(self._failure) if self._failure else None)

    async def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        return await self._main.run("BEGIN", query)

    async def scan(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """Read at length, and keep no turn waiting. The work must be SQLite's: Python's would hold the GIL."""
        return await self._aside.run("BEGIN", query)

    async def write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        """Apply a change whole or not at all. Once this returns, it survives the death of the process."""
        result, has_changed = await self._apply(change)
        if has_changed:
            self._failure = None
        return result

    async def _apply(self, change: Callable[[sqlite3.Connection], T]) -> tuple[T, bool]:
        def counted(db: sqlite3.Connection) -> tuple[T, bool]:
            if self._file.damage:
                raise DamagedError(self._file.damage)
            before = db.total_changes
            return change(db), db.total_changes > before

        try:
            return await self._main.run("BEGIN IMMEDIATE", counted)
        except StorageError as error:
            if isinstance(error, UnwritableError) and type(error) is not type(self._failure):
                _LOGGER.error("%s", error)
            self._failure = error
            raise

    async def write_when_possible(self, change: Callable[[sqlite3.Connection], object]) -> None:
        """Apply a change now, or as soon as there is room. One that still waits when the hub stops is lost.

        This often tidies up after a failed write, so its success does not show that such writes work again.
        """

        async def is_settled() -> bool:
            with suppress(UnwritableError):
                await self._apply(change)
                return True
            return self.is_damaged

        async def retry() -> None:
            with suppress(StorageError):
                while not await is_settled():  # noqa: ASYNC110 - A disk gives no signal.
                    await asyncio.sleep(RETRY_S)

        if not await is_settled():
            self._retries.add(task := asyncio.create_task(retry()))
            task.add_done_callback(self._retries.discard)

    async def aclose(self) -> None:
        for task in (tasks := [*self._retries]):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _has_room(path: Path) -> bool:
    """Tell whether a file as long as the log could grow. What is skipped takes no room."""
    with suppress(OSError), tempfile.TemporaryFile(dir=path.parent) as file:
        return os.pwrite(file.fileno(), bytes(ROOM_BYTES), log_of(path).stat().st_size) == ROOM_BYTES
    return False


@asynccontextmanager
async def open_database(
    path: Path, connect: Callable[[Path], sqlite3.Connection] | None = None
) -> AsyncIterator[Database]:
    """Open the database, creating or migrating it as needed. A damaged or newer one is left as it is.

    `connect` is for another database than the hub's own.
    """
    file = _File(path)
    async with (
        AsyncExitStack() as last,
        _lane(file, connect or _connect) as main,
        _lane(file, _connect_to_read) as aside,
    ):
        database = Database(main, aside)
        try:
            yield database
        finally:
            await database.aclose()
            if file.damage:
                with suppress(sqlite3.Error):
                    last.enter_context(closing(keeper := read_only(path)))
                    keeper.execute("PRAGMA user_version")


@asynccontextmanager
async def _lane(file: _File, connect: Callable[[Path], sqlite3.Connection]) -> AsyncIterator[_Lane]:
    loop, path = asyncio.get_running_loop(), file.path
    with ThreadPoolExecutor(1, thread_name_prefix="sqlite") as thread:
        try:
            connection = await loop.run_in_executor(thread, connect, path)
        except (sqlite3.Error, OSError) as error:
            if is_damage(error):
                raise SetupError(damaged(path, str(error))) from error
            is_full = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
            advice = f" {_MAKE_ROOM}, and start the hub again." if is_full else ""
            raise SetupError(f"Cannot open the database {path}: {error}. It was left as it is.{advice}") from error
        try:
            yield _Lane(connection, thread, file)
        finally:
            await loop.run_in_executor(thread, connection.close)


def _connect_to_read(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)
    connection.row_factory = sqlite3.Row
    # A large sort would otherwise be written to the SD card.
    connection.executescript("PRAGMA query_only = ON; PRAGMA temp_store = MEMORY;")
    return connection


def _connect(path: Path) -> sqlite3.Connection:
    if how := find_damage(path):
        raise SetupError(damaged(path, how))
    if not path.exists():
        path.touch(mode=0o600)
    with closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)) as connection:
        _migrate(connection, path)
    connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)
    connection.row_factory = sqlite3.Row
    # In WAL mode NORMAL syncs at checkpoints only, which spares SD cards. Commits still survive `kill -9`.
    connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")
    # The WAL grows for as long as a backup or another long read lasts, and would stay that large.
    connection.execute(f"PRAGMA journal_size_limit = {WAL_KEPT_BYTES}").fetchall()
    return connection


def migration_scripts(folder: Traversable | None = None) -> dict[int, Traversable]:
    """A number that is used twice, or left out, is refused: a database would miss a script for good."""
    folder = folder or files("agenthub.store").joinpath("migrations")
    scripts = sorted((file for file in folder.iterdir() if file.name.endswith(".sql")), key=lambda file: file.name)
    for number, file in enumerate(scripts, 1):
        if not file.name.startswith(f"{number:04}_"):
            raise SetupError(f"The migration {file.name} should be number {number}. Each number must be used once.")
    return dict(enumerate(scripts, 1))


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    migrations = migration_scripts()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > max(migrations):
        raise SetupError(
            f"The database {path} has format {version}, and this hub knows up to {max(migrations)}. "
            "Install the newer hub again, or restore a backup. The database was left as it is."
        )
    connection.execute("PRAGMA journal_mode = WAL")
    for number in range(version + 1, max(migrations) + 1):
        script = migrations[number].read_text(encoding="utf-8")
        connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")
