"""Secrets, encrypted at rest with a key that lies beside the database."""

import asyncio
import sqlite3
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken

from agenthub.core.errors import SetupError
from agenthub.store.database import Database
from agenthub.store.keys import create_key, fits, read_key, wrap


class Secrets:
    def __init__(self, database: Database, key_file: Path) -> None:
        self._database = database
        self._key_file = key_file
        self._creating = asyncio.Lock()

    async def get(self, name: str | None) -> str | None:
        """Return the secret that a reference in the config names, if it names one."""
        row = await self._database.read(
            lambda db: db.execute("SELECT sealed FROM secrets WHERE name = ?", (name,)).fetchone()
        )
        if row is None:
            return None
        try:
            return Fernet(await self._key()).decrypt(row["sealed"]).decode()
        except InvalidToken as error:
            raise wrong_key(self._key_file) from error

    async def seals(self) -> dict[str, bytes]:
        """Give, by name, something that changes whenever that secret does."""
        return dict(await self._database.read(lambda db: db.execute("SELECT name, sealed FROM secrets").fetchall()))

    async def put(self, name: str, value: str) -> None:
        await self._database.write(await self.storing({name: value}))

    async def storing(self, values: Mapping[str, str | None]) -> Callable[[sqlite3.Connection], None]:
        """Give the change that stores these, for a transaction of the caller's. None removes a secret."""
        sealed = {}
        if given := {name: value for name, value in values.items() if value is not None}:
            staying = [seal for name, seal in (await self.seals()).items() if name not in values]
            cipher = Fernet(await self._key_for(staying))
            sealed = {name: cipher.encrypt(value.encode()) for name, value in given.items()}

        def store(db: sqlite3.Connection) -> None:
            db.executemany("DELETE FROM secrets WHERE name = ?", ((name,) for name in values))
            db.executemany("INSERT INTO secrets VALUES (?, ?)", sealed.items())

        return store

    async def export_key(self, passphrase: str | None) -> str:
        """Give the key, wrapped if there is a passphrase. One that is of no use is not given."""
        key = await self._key_for((await self.seals()).values())
        return key.decode() if passphrase is None else await asyncio.to_thread(wrap, key, passphrase)

    async def _key_for(self, sealed: Collection[bytes]) -> bytes:
        """Make a key only while no secret needs the earlier one, and never let secrets have different keys."""
        if not sealed:
            async with self._creating:
                await asyncio.to_thread(create_key, self._key_file, Fernet.generate_key())
        if not fits(key := await self._key(), sealed):
            raise wrong_key(self._key_file)
        return key

    async def _key(self) -> bytes:
        if not (key := await asyncio.to_thread(read_key, self._key_file)):
            raise wrong_key(self._key_file, "is missing or damaged")
        return key


def wrong_key(file: Path, problem: str = "is not the key that the stored secrets were encrypted with") -> SetupError:
    return SetupError(
        f"The key file {file} {problem}. Put the right one back with `agenthub restore-key`. If it is lost, run "
        "`agenthub forget-secrets` and `agenthub connect --new-key` to enter the secrets again. Nothing was changed."
    )
