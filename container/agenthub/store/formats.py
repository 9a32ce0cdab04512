"""Looks into a database that may be a newer hub's, without changing a byte of it or of its log."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path


def peek(path: Path, query: str) -> object:
    """Give a query's first value. None if the database is missing or cannot be read: opening it will tell why."""
    # Any usual connection makes or rebuilds the log's index, and the last one to close empties the log.
    log, its_index = (path.with_name(path.name + ending).exists() for ending in ("-wal", "-shm"))
    options = "immutable=1" if not log else f"mode=ro&readonly_shm={int(its_index)}"
    with suppress(sqlite3.Error):
        # Even a read-only connection deletes the log of an empty database, and with it the sign of damage.
        if path.is_file() and path.stat().st_size:
            with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{options}", uri=True)) as db:
                return next((value for (value,) in db.execute(query)), None)
    return None


def format_of(path: Path) -> int:
    """0 if it has none."""
    return found if isinstance(found := peek(path, "PRAGMA user_version"), int) else 0
