"""SQLite on a thread of its own, with numbered migrations."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TypeVar

from agenthub.core.errors import SetupError, StorageError

T = TypeVar("T")

BUSY_TIMEOUT_S = 5


@dataclass(frozen=True)
class _Lane:
    """A connection, and the one thread that uses it."""

    connection: sqlite3.Connection
    thread: ThreadPoolExecutor

    async def run(self, begin: str, work: Callable[[sqlite3.Connection], T]) -> T:
        def transact() -> T:
            with self.connection:
                self.connection.execute(begin)
                return work(self.connection)

        try:
            return await asyncio.get_running_loop().run_in_executor(self.thread, transact)
        except sqlite3.Error as error:
            raise StorageError(f"The hub's database failed: {error}") from error


class Database:
    def __init__(self, main: _Lane, aside: _Lane) -> None:
        self._main, self._aside = main, aside
        self.write_problem: str | None = None
        """Why a write failed, until another has changed something."""

    async def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        return await self._main.run("BEGIN", query)

    async def scan(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """Read at length, and keep no turn waiting. The work must be SQLite's: Python's would hold the GIL."""
        return await self._aside.run("BEGIN", query)

    async def write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        """Apply a change whole or not at all. Once this returns, it survives the death of the process."""

        def counted(db: sqlite3.Connection) -> tuple[int, T, int]:
            return db.total_changes, change(db), db.total_changes

        try:
            before, result, after = await self._main.run("BEGIN IMMEDIATE", counted)
        except StorageError as error:
            self.write_problem = str(error)
            raise
        if after > before:
            self.write_problem = None
        return result


@asynccontextmanager
async def open_database(
    path: Path, connect: Callable[[Path], sqlite3.Connection] | None = None
) -> AsyncIterator[Database]:
    """Open the database, creating or migrating it as needed. A damaged or newer one is left as it is.

    `connect` is for another database than the hub's own.
    """
    async with _lane(path, connect or _connect) as main, _lane(path, _connect_to_read) as aside:
        yield Database(main, aside)


@asynccontextmanager
async def _lane(path: Path, connect: Callable[[Path], sqlite3.Connection]) -> AsyncIterator[_Lane]:
    loop = asyncio.get_running_loop()
    with ThreadPoolExecutor(1, thread_name_prefix="sqlite") as thread:
        try:
            connection = await loop.run_in_executor(thread, connect, path)
        except (sqlite3.Error, OSError) as error:
            damaged = type(error) is sqlite3.DatabaseError
            advice = " Restore it from a backup, or move it away to start afresh." if damaged else ""
            raise SetupError(f"Cannot open the database {path}: {error}. It was left as it is.{advice}") from error
        try:
            yield _Lane(connection, thread)
        finally:
            await loop.run_in_executor(thread, connection.close)


def _connect_to_read(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)
    connection.row_factory = sqlite3.Row
    # A large sort would otherwise be written to the SD card.
    connection.executescript("PRAGMA query_only = ON; PRAGMA temp_store = MEMORY;")
    return connection


def _connect(path: Path) -> sqlite3.Connection:
    if not path.exists():
        path.touch(mode=0o600)
    with closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)) as connection:
        _migrate(connection, path)
    connection = sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)
    connection.row_factory = sqlite3.Row
    # In WAL mode NORMAL syncs at checkpoints only, which spares SD cards. Commits still survive `kill -9`.
    connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;")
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
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("some of its pages are damaged")
    connection.execute("PRAGMA journal_mode = WAL")
    for number in range(version + 1, max(migrations) + 1):
        script = migrations[number].read_text(encoding="utf-8")
        connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")
