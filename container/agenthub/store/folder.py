"""The data folder."""

import fcntl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from agenthub.core.errors import SetupError
from agenthub.store.database import Database, open_database
from agenthub.store.keys import KEY_FILE
from agenthub.store.secrets import Secrets

DATABASE_FILE = "hub.db"
LOCK_FILE = "hub.lock"
FILES_FOLDER, UPLOADS_FOLDER, INDEX_FOLDER = "files", "uploads", "index"


@dataclass(frozen=True)
class Store:
    database: Database
    secrets: Secrets


@asynccontextmanager
async def open_store(folder: Path) -> AsyncIterator[Store]:
    _create(folder)
    async with open_database(folder / DATABASE_FILE) as database:
        yield Store(database, Secrets(database, folder / KEY_FILE))


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Keep other hubs out: a second one would take this one's calls in flight for the remains of a crash."""
    _create(folder)
    try:
        lock = (folder / LOCK_FILE).open("w")
    except OSError as error:
        raise _unusable(folder, error) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise SetupError(f"Another hub is using {folder}. Stop it, or set AGENTHUB_DATA_DIR.") from error
        yield


def _create(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from error


def _unusable(folder: Path, error: OSError) -> SetupError:
    return SetupError(f"Cannot use the data folder {folder}: {error.strerror}. Set AGENTHUB_DATA_DIR to another.")
