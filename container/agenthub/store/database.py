"""SQLite on a thread of its own, with numbered migrations."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TypeVar

from agenthub.core.errors import SetupError, StorageError

T = TypeVar("T")

BUSY_TIMEOUT_S = 5


class Database:
    def __init__(self, connection: sqlite3.Connection, thread: ThreadPoolExecutor) -> None:
        self._connection = connection
        self._thread = thread

    async def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        return await self._run("BEGIN", query)

    async def write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        """Apply a change whole or not at all. Once this returns, it survives the death of the process."""
        return await self._run("BEGIN IMMEDIATE", change)

    async def _run(self, begin: str, work: Callable[[sqlite3.Connection], T]) -> T:
        def transact() -> T:
            with self._connection:
                self._connection.execute(begin)
                return work(self._connection)

        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, transact)
        except sqlite3.Error as error:
            raise StorageError(f"The hub's database failed: {error}") from error


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Open the database, creating or migrating it as needed. A damaged or newer one is left as it is."""
    loop = asyncio.get_running_loop()
    with ThreadPoolExecutor(1, thread_name_prefix="sqlite") as thread:
        try:
            connection = await loop.run_in_executor(thread, _connect, path)
        except (sqlite3.Error, OSError) as error:
            damaged = type(error) is sqlite3.DatabaseError
            advice = " Restore it from a backup, or move it away to start afresh." if damaged else ""
            raise SetupError(f"Cannot open the database {path}: {error}. It was left as it is.{advice}") from error
        try:
            yield Database(connection, thread)
        finally:
            await loop.run_in_executor(thread, connection.close)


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


def migration_scripts() -> dict[int, Traversable]:
    scripts = (file for file in files("agenthub.store").joinpath("migrations").iterdir() if file.name.endswith(".sql"))
    return {int(file.name.partition("_")[0]): file for file in scripts}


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
