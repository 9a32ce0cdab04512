"""The data folder as one file, and back. Whatever is replaced is set aside, never deleted."""

import gzip
import io
import json
import os
import shutil
import sqlite3
import tarfile
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from agenthub import __version__
from agenthub.core.errors import InvalidInputError, SetupError
from agenthub.store.damage import find_damage
from agenthub.store.database import BUSY_TIMEOUT_S, damaged, migration_scripts
from agenthub.store.folder import DATABASE_FILE, INDEX_FOLDER, LOCK_FILE, UPLOADS_FOLDER
from agenthub.store.keys import KEY_FILE, create_key, fits, private, read_key
from agenthub.store.locking import MARK, locked, unlock
from agenthub.store.secrets import wrong_key

FORMAT = 1
MANIFEST = "agenthub-backup.json"
_ASIDE, _SCRATCH = "replaced-", ".unfinished-"
_UNREADABLE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError, sqlite3.Error)


def write_backup(folder: Path, file: Path) -> None:
    """Also while a hub runs. The file must be new, and is gone again if anything fails."""
    with _explained(f"Cannot back {folder} up to {file}"):
        _refuse_damage(folder)
        if not fits(read_key(folder / KEY_FILE), _sealed(folder)):
            raise wrong_key(folder / KEY_FILE, "does not open the stored secrets, so a backup could not be restored")
        with _scratch(folder) as scratch, open(file, "xb", opener=private) as target:
            try:
                _pack(folder, scratch, target, file.resolve())
            except BaseException:
                file.unlink()
                raise


def locked_backup(folder: Path, passphrase: str) -> Iterator[bytes]:
    """Make a backup now, and give it encrypted. Its open file outlives its name, so nothing is ever left behind."""
    with _explained(f"Cannot back {folder} up"), _scratch(folder) as scratch:
        write_backup(folder, scratch / "backup")
        return locked((scratch / "backup").open("rb"), passphrase)


@contextmanager
def unpacked(file: Path, folder: Path, ask_passphrase: Callable[[], str]) -> Iterator[Path]:
    """Unpack and verify a backup inside the data folder, from where `put_in_place` only has to rename it."""
    with _explained(f"Cannot restore {file}"), _scratch(folder) as scratch:
        try:
            with _opened(file, folder, ask_passphrase) as plain:
                _unpack(plain, scratch)
            _verify(scratch)
        except _UNREADABLE as error:
            raise InvalidInputError(
                f"{file} is damaged, or is not a backup of the hub: {error}. Nothing was changed."
            ) from error
        yield scratch


def put_in_place(scratch: Path, folder: Path, *, keeps_index: bool) -> Path | None:
    """Give the folder that now holds the earlier contents, if there were any."""
    earlier = [entry for entry in folder.iterdir() if _is_data(entry.name)]
    earlier += [] if keeps_index else [folder / INDEX_FOLDER]
    aside = _aside(folder) if earlier else None
    moves = [(entry, aside / entry.name) for entry in earlier] if aside else []
    moves += [(entry, folder / entry.name) for entry in scratch.iterdir() if _is_data(entry.name)]
    try:
        for source, target in moves:
            source.rename(target)
    except BaseException:
        for source, target in reversed(moves):
            if not source.exists():
                target.rename(source)
        raise
    return aside


def restore_key(folder: Path, key: bytes) -> None:
    with _explained(f"Cannot put the key into {folder}"):
        _refuse_damage(folder)
        if not fits(key, _sealed(folder)):
            raise InvalidInputError("This key does not open the stored secrets. Nothing was changed.")
        if (file := folder / KEY_FILE).exists() and read_key(file) != key:
            file.rename(_aside(folder) / KEY_FILE)
        create_key(file, key)


def forget_secrets(folder: Path) -> tuple[list[str], Path]:
    """Give up on a lost key. Return the secrets' names, and where they are kept in case it turns up."""
    with _explained(f"Cannot change {folder}"):
        _refuse_damage(folder)
        file = folder / KEY_FILE
        if fits(key := read_key(file), _sealed(folder)) and (key or not file.exists()):
            raise InvalidInputError("Every stored secret can be read, so there is nothing to give up.")
        _snapshot(folder, aside := _aside(folder))
        with _connected(folder) as db:
            names = [name for (name,) in db.execute("SELECT name FROM secrets")]
            db.execute("DELETE FROM secrets")
        if file.exists():
            file.rename(aside / KEY_FILE)
        return names, aside


def _refuse_damage(folder: Path) -> None:
    if how := find_damage(folder / DATABASE_FILE):
        raise SetupError(damaged(folder / DATABASE_FILE, how))


def _pack(folder: Path, scratch: Path, target: io.BufferedWriter, itself: Path) -> None:
    def wanted(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        path = folder / member.name
        is_plain = member.isfile() or member.isdir()
        return member if is_plain and path.name != "__pycache__" and path.resolve() != itself else None

    def add(archive: tarfile.TarFile, path: Path) -> None:
        # A link may point at nothing, and a running plugin may remove a file that was just listed.
        with suppress(FileNotFoundError):
            archive.add(path, str(path.relative_to(folder)), recursive=False, filter=wanted)
            for entry in sorted(path.iterdir()) if path.is_dir() and path.name != "__pycache__" else ():
                add(archive, entry)

    manifest = {"format": FORMAT, "hub_version": __version__, "created_at": datetime.now(UTC).isoformat()}
    (scratch / MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")
    _snapshot(folder, scratch)
    # A link is stored as what it points to, which another machine may not have.
    with tarfile.open(fileobj=target, mode="w:gz", compresslevel=6, dereference=True) as archive:
        for name in (MANIFEST, DATABASE_FILE):
            archive.add(scratch / name, name)
        for entry in sorted(folder.iterdir()):
            if _is_data(entry.name) and not entry.name.startswith(DATABASE_FILE):
                add(archive, entry)
    target.flush()
    os.fsync(target.fileno())


@contextmanager
def _opened(file: Path, folder: Path, ask_passphrase: Callable[[], str]) -> Iterator[BinaryIO]:
    with file.open("rb") as source:
        if not source.peek().startswith(MARK):
            yield source
            return
        source.read(len(MARK))
        with tempfile.TemporaryFile(dir=folder) as plain:
            unlock(source, plain, ask_passphrase())
            plain.seek(0)
            yield plain


def _unpack(file: BinaryIO, scratch: Path) -> None:
    with gzip.open(file) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            name = PurePosixPath(member.name)
            if name.is_absolute() or ".." in name.parts or not (member.isfile() or member.isdir()):
                raise ValueError(f"{member.name!r} is not a plain file or folder inside it")
            path = scratch / name
            (path if member.isdir() else path.parent).mkdir(mode=0o700, parents=True, exist_ok=True)
            if content := archive.extractfile(member):
                with open(path, "xb", opener=private) as copy:
                    shutil.copyfileobj(content, copy)
                    copy.flush()
                    os.fsync(copy.fileno())
                path.chmod(0o600 | member.mode & 0o100)
        # The checksum comes last, and is compared only when it is reached.
        while stream.read(io.DEFAULT_BUFFER_SIZE):
            pass


def _verify(scratch: Path) -> None:
    for name in (MANIFEST, DATABASE_FILE):
        if not (scratch / name).is_file():
            raise ValueError(f"it holds no {name}")
    manifest = json.loads((scratch / MANIFEST).read_bytes())
    if not isinstance(manifest, dict) or not isinstance(manifest.get("format"), int):
        raise ValueError("it names no format")
    (scratch / MANIFEST).unlink()
    newer = SetupError("A newer hub made this backup. Install that version to restore it. Nothing was changed.")
    if manifest["format"] > FORMAT:
        raise newer
    with _connected(scratch) as db:
        if db.execute("PRAGMA user_version").fetchone()[0] > max(migration_scripts()):
            raise newer
        if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise ValueError("some pages of its database are damaged")
    if not fits(read_key(scratch / KEY_FILE), _sealed(scratch)):
        raise InvalidInputError("The backup's key is missing, or does not open its secrets. Nothing was changed.")


def _is_data(name: str) -> bool:
    """Models can be downloaded again, the index is made from the files, and the rest belongs to this machine."""
    return name not in (LOCK_FILE, "models", INDEX_FOLDER, UPLOADS_FOLDER, "lost+found") and not name.startswith(
        (_ASIDE, _SCRATCH)
    )


def _snapshot(folder: Path, into: Path) -> None:
    """SQLite copies the database as of one moment, and holds up no writer meanwhile."""
    (into / DATABASE_FILE).touch(mode=0o600)
    with _connected(folder) as source, _connected(into) as copy:
        source.backup(copy)


def _sealed(folder: Path) -> list[bytes]:
    with _connected(folder) as db:
        return [sealed for (sealed,) in db.execute("SELECT sealed FROM secrets")]


def _connected(folder: Path) -> closing[sqlite3.Connection]:
    """Neither create nor migrate it: the hub that is using it may be an older one."""
    if not (path := folder / DATABASE_FILE).exists():
        raise SetupError(f"No hub has kept data in {folder}. Set AGENTHUB_DATA_DIR to its folder.")
    return closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT_S, isolation_level=None))


def _aside(folder: Path) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{_ASIDE}{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=folder))


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder) as name:
        yield Path(name)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise SetupError(f"{failure}: {error}") from error
