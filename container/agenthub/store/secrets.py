"""Secrets, encrypted at rest with a key that lies beside the database."""

import asyncio
import os
import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken

from agenthub.core.errors import SetupError
from agenthub.store.database import Database


class Secrets:
    def __init__(self, database: Database, key_file: Path) -> None:
        self._database = database
        self._key_file = key_file

    async def get(self, name: str | None) -> str | None:
        """Return the secret that a reference in the config names, if it names one."""
        row = await self._database.read(
            lambda db: db.execute("SELECT sealed FROM secrets WHERE name = ?", (name,)).fetchone()
        )
        if row is None:
            return None
        try:
            return (await self._cipher()).decrypt(row["sealed"]).decode()
        except InvalidToken as error:
            raise self._wrong_key("is not the key that the stored secrets were encrypted with") from error

    async def seals(self) -> dict[str, bytes]:
        """Give, by name, something that changes whenever that secret does."""
        return dict(await self._database.read(lambda db: db.execute("SELECT name, sealed FROM secrets").fetchall()))

    async def put(self, name: str, value: str) -> None:
        await self._database.write(await self.storing({name: value}))

    async def storing(self, values: Mapping[str, str | None]) -> Callable[[sqlite3.Connection], None]:
        """Give the change that stores these, for a transaction of the caller's. None removes a secret."""
        sealed = {}
        if given := {name: value for name, value in values.items() if value is not None}:
            await asyncio.to_thread(self._create_key)
            cipher = await self._cipher()
            sealed = {name: cipher.encrypt(value.encode()) for name, value in given.items()}

        def store(db: sqlite3.Connection) -> None:
            db.executemany("DELETE FROM secrets WHERE name = ?", ((name,) for name in values))
            db.executemany("INSERT INTO secrets VALUES (?, ?)", sealed.items())

        return store

    def _create_key(self) -> None:
        if self._key_file.exists():
            return
        with os.fdopen(os.open(self._key_file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(Fernet.generate_key())
            file.flush()
            os.fsync(file.fileno())

    async def _cipher(self) -> Fernet:
        try:
            return Fernet(await asyncio.to_thread(self._key_file.read_bytes))
        except (OSError, ValueError) as error:
            raise self._wrong_key("is missing or damaged") from error

    def _wrong_key(self, problem: str) -> SetupError:
        return SetupError(
            f"The key file {self._key_file} {problem}. Restore it from a backup, or remove it and run "
            "`agenthub connect --new-key` to enter the secrets again. Nothing was changed."
        )
