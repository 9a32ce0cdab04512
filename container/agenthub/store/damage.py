"""Tells whether a database is damaged, without changing it."""

import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path

HEADER_BYTES, FRAME_HEADER_BYTES = 32, 24
_WORD = 0xFFFFFFFF


def log_of(path: Path) -> Path:
    """The write-ahead log holds the latest commits while a hub runs, and after a crash."""
    return path.with_name(f"{path.name}-wal")


def read_only(path: Path) -> sqlite3.Connection:
    """Any other connection that is the last to close moves the log into the database, damaged or not."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, isolation_level=None)


def is_damage(error: Exception) -> bool:
    return type(error) is sqlite3.DatabaseError


def find_damage(path: Path) -> str | None:
    """Say what is wrong, if anything is. A database that does not exist yet is sound."""
    log, has_pages = _read_log(path), path.exists() and path.stat().st_size
    if not has_pages:
        return "it is missing or empty, though its log is not" if log else None
    # Another process may have written between two parts of one read.
    if _has_gap(log) and _has_gap(_read_log(path)):
        return f"part of its log {log_of(path).name}, which holds the latest changes, cannot be read"
    try:
        # With no log, a read-only connection would leave an empty one behind.
        with closing(read_only(path) if log else sqlite3.connect(path)) as db:
            is_sound = db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if isinstance(error, sqlite3.DatabaseError) and not is_damage(error):
            raise
        return str(error)
    return None if is_sound else "some of its pages cannot be read"


def _read_log(path: Path) -> bytes:
    with suppress(FileNotFoundError):
        return log_of(path).read_bytes()
    return b""


def _has_gap(log: bytes) -> bool:
    """Tell whether a whole commit follows a frame that is broken. The format is that of sqlite.org/fileformat.html.

    SQLite takes the first broken frame for the end, as a crash or a full disk leaves it, and silently drops the rest.
    """
    if len(log) <= HEADER_BYTES or not any(log):
        return False
    order = ">" if log[3] & 1 else "<"
    if _checksum(log[:24], bytes(8), order) != log[24:32]:
        return True
    size, before, is_broken = FRAME_HEADER_BYTES + int.from_bytes(log[8:12]), log[24:32], False
    for start in range(HEADER_BYTES, len(log) - size + 1, size):
        head, page = log[start : start + FRAME_HEADER_BYTES], log[start + FRAME_HEADER_BYTES : start + size]
        is_whole = head[8:16] == log[16:24] and _checksum(head[:8] + page, before, order) == head[16:]
        if is_broken and is_whole and any(head[4:8]):
            return True
        before, is_broken = head[16:], is_broken or not is_whole
    return False


def _checksum(data: bytes, before: bytes, order: str) -> bytes:
    first, second = struct.unpack(">II", before)
    for one, other in struct.iter_unpack(f"{order}II", data):
        first = (first + one + second) & _WORD
        second = (second + other + first) & _WORD
    return struct.pack(">II", first, second)
