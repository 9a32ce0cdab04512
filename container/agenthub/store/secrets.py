"""Secrets, encrypted at rest with a key that lies beside the database."""

import asyncio
import os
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

    async def put(self, name: str, value: str) -> None:
        await asyncio.to_thread(self._create_key)
        sealed = (await self._cipher()).encrypt(value.encode())
        await self._database.write(lambda db: db.execute("REPLACE INTO secrets VALUES (?, ?)", (name, sealed)))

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
