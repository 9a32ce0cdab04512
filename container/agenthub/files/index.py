"""The passages of all files, in a database of their own.

It can be made again from the files, so backups leave it out, and no turn's commit ever waits behind it.
"""

import logging
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from agenthub.files.problems import Problem
from agenthub.store.damage import find_damage
from agenthub.store.database import BUSY_TIMEOUT_S
from agenthub.store.folder import INDEX_FOLDER

_LOGGER = logging.getLogger(__name__)

FORMAT = 2
"""Raise it when the tables, the passages or the terms change. Every file is then read again."""
PLACE_BITS = 20
"""A passage's row id is its document's number, followed by this many bits for its place."""
ROWS_PER_DELETE = 1000
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    -- NULL while it is being read, and once it is to go.
    file TEXT UNIQUE,
    code_page TEXT, problem TEXT, passages INTEGER, chars INTEGER, picture TEXT
);
CREATE VIRTUAL TABLE passages USING fts5(terms, text UNINDEXED, page UNINDEXED, tokenize = ascii);
-- Each row holds the signs of the vectors of `count` passages from `first` on. A search reads all of these.
CREATE TABLE signs (first INTEGER PRIMARY KEY, count INTEGER NOT NULL, model TEXT NOT NULL, bits BLOB NOT NULL);
CREATE TABLE vectors (passage INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(kw_only=True)
class Reading:
    """How far a file has been read."""

    number: int = 0
    code_page: str = ""
    is_done: bool = False
    progress: float = 0
    problem: Problem | None = None
    passages: int = 0
    chars: int = 0
    embedded: int = 0
    """How many passages have a vector of the present model."""

    @property
    def first(self) -> int:
        return self.number << PLACE_BITS


@dataclass(frozen=True, slots=True)
class Passage:
    row: int
    text: str
    page: int | None


def path_in(data_dir: Path) -> Path:
    return data_dir / INDEX_FOLDER / "passages.db"


def connect(path: Path) -> sqlite3.Connection:
    """An index that is damaged, or of an older format, is begun afresh."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    if find_damage(path):
        set_aside(path)
    with closing(sqlite3.connect(path)) as db:
        is_sound = db.execute("PRAGMA user_version").fetchone() == (FORMAT,)
    if not is_sound:
        for file in path.parent.glob(f"{path.name}*"):
            file.unlink()
    db = sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.executescript(f"{'' if is_sound else _SCHEMA} PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4000000;")
    return db


def set_aside(path: Path) -> None:
    """Keep a damaged index, which is closed, in a folder beside it."""
    folder = Path(tempfile.mkdtemp(prefix="damaged-", dir=path.parent))
    for file in path.parent.glob(f"{path.name}*"):
        file.rename(folder / file.name)
    _LOGGER.warning("The documents' index is damaged, and is made again. The old one, in %s, may be deleted.", folder)


def read_readings(db: sqlite3.Connection) -> dict[str, Reading]:
    rows = db.execute("SELECT file, number, code_page, problem, passages, chars FROM documents WHERE file NOT NULL")
    return {
        file: Reading(
            number=number,
            code_page=code_page,
            is_done=True,
            progress=1,
            problem=Problem(problem) if problem else None,
            passages=passages,
            chars=chars,
        )
        for file, number, code_page, problem, passages, chars in rows
    }


def begin(db: sqlite3.Connection) -> int:
    return int(db.execute("INSERT INTO documents DEFAULT VALUES RETURNING number").fetchone()[0])


def add(db: sqlite3.Connection, first: int, batch: str) -> tuple[int, int]:
    """Give the number of passages and of characters. SQLite parses the batch, which does not hold the GIL."""
    count = db.execute(
        "INSERT INTO passages (rowid, text, page, terms) SELECT ? + key, json_extract(value, '$[0]'),"
        " json_extract(value, '$[1]'), json_extract(value, '$[2]') FROM json_each(?)",
        (first, batch),
    ).rowcount
    query = "SELECT total(length(text)) FROM passages WHERE rowid BETWEEN ? AND ?"
    return count, int(db.execute(query, (first, first + count - 1)).fetchone()[0])


def finish(db: sqlite3.Connection, file_id: str, reading: Reading, picture: str | None) -> None:
    db.execute(
        "UPDATE documents SET file = ?, code_page = ?, problem = ?, passages = ?, chars = ?, picture = ?"
        " WHERE number = ?",
        (file_id, reading.code_page, reading.problem, reading.passages, reading.chars, picture, reading.number),
    )


def disown(db: sqlite3.Connection, number: int) -> None:
    db.execute("UPDATE documents SET file = NULL, picture = NULL WHERE number = ?", (number,))


def unowned(db: sqlite3.Connection) -> list[int]:
    return [number for (number,) in db.execute("SELECT number FROM documents WHERE file IS NULL")]


def erase_some(db: sqlite3.Connection, number: int) -> bool:
    """Tell whether there may be more."""
    bounds = _bounds(number)
    some = f"SELECT rowid FROM passages WHERE rowid BETWEEN ? AND ? LIMIT {ROWS_PER_DELETE}"
    if db.execute(f"DELETE FROM passages WHERE rowid IN ({some})", bounds).rowcount:
        return True
    db.execute("DELETE FROM signs WHERE first BETWEEN ? AND ?", bounds)
    db.execute("DELETE FROM vectors WHERE passage BETWEEN ? AND ?", bounds)
    db.execute("DELETE FROM documents WHERE number = ?", (number,))
    return False


def embedded_count(db: sqlite3.Connection, number: int, model: str) -> int:
    """Those of another model do not compare. Without their signs they are never read, and are written over."""
    db.execute("DELETE FROM signs WHERE first BETWEEN ? AND ? AND model != ?", (*_bounds(number), model))
    return int(db.execute("SELECT total(count) FROM signs WHERE first BETWEEN ? AND ?", _bounds(number)).fetchone()[0])


def add_vectors(db: sqlite3.Connection, first: int, model: str, signs: bytes, vectors: Sequence[bytes]) -> None:
    if db.execute("SELECT 1 FROM documents WHERE number = ? AND file NOT NULL", (first >> PLACE_BITS,)).fetchone():
        db.execute("INSERT OR REPLACE INTO signs VALUES (?, ?, ?, ?)", (first, len(vectors), model, signs))
        db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", enumerate(vectors, first))


def read_passages(db: sqlite3.Connection, rows: Sequence[int]) -> list[Passage]:
    query = "SELECT rowid, text, page FROM passages WHERE rowid = ?"
    return [Passage(*found) for row in rows for found in db.execute(query, (row,))]


def read_picture(db: sqlite3.Connection, number: int) -> str | None:
    return next((url for (url,) in db.execute("SELECT picture FROM documents WHERE number = ?", (number,))), None)


def _bounds(number: int) -> tuple[int, int]:
    return number << PLACE_BITS, ((number + 1) << PLACE_BITS) - 1
