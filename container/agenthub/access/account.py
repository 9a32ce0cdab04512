"""The administrator's account: one name, one password, and the sessions that they opened."""

import asyncio
import logging
import sqlite3
import unicodedata
from dataclasses import dataclass, field

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from agenthub.access.sessions import Sessions
from agenthub.access.throttle import Throttle
from agenthub.core.clock import Clock
from agenthub.core.errors import ConflictError, ForbiddenError, InvalidInputError, UnauthenticatedError
from agenthub.store.database import Database

_LOGGER = logging.getLogger(__name__)

DEFAULT_USERNAME = "admin"
LONGEST_USERNAME = 64
SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 1024
_NOT_THE_PASSWORD = "current_password: this is not the present password"


@dataclass(frozen=True)
class _Stored:
    username: str
    password_hash: str = field(repr=False)


class Account:
    def __init__(self, database: Database, clock: Clock, throttle: Throttle) -> None:
        self._database, self._throttle = database, throttle
        self.sessions = Sessions("admin", database, clock)
        self._hasher = PasswordHasher()
        # A hash takes 64 MB, so a small machine can afford only one at a time.
        self._hashing = asyncio.Lock()

    async def username(self) -> str | None:
        """None until a password is set."""
        stored = await self._database.read(_read)
        return stored.username if stored else None

    async def reset(self, username: str, password: str) -> None:
        """Create or replace the account, and end every session."""
        username = username.strip()
        if not 0 < len(username) <= LONGEST_USERNAME or not username.isprintable():
            raise InvalidInputError(f"username: must be one line of 1 to {LONGEST_USERNAME} characters")
        _check_new("password", password)
        password_hash = await self._hash(password)

        def replace(db: sqlite3.Connection) -> None:
            db.execute("INSERT OR REPLACE INTO admin_account VALUES (1, ?, ?)", (username, password_hash))
            self.sessions.end_all(db)

        await self._database.write(replace)

    async def sign_in(self, username: str, password: str, address: str) -> str:
        """Give the token of a new session."""
        proved = await self._prove(username, password, address)
        # The password may have been changed while it was being checked.
        if proved and (token := await self._database.write(lambda db: _read(db) == proved and self.sessions.begin(db))):
            return token
        raise UnauthenticatedError("The username or the password is wrong.")

    async def change_password(self, current: str, new: str, address: str, *, keep: str) -> None:
        """End every session but the one with the token `keep`."""
        _check_new("new_password", new)
        proved = await self.confirm(current, address)
        password_hash = await self._hash(new)

        def change(db: sqlite3.Connection) -> None:
            if _read(db) != proved:
                raise ForbiddenError(_NOT_THE_PASSWORD)
            db.execute("UPDATE admin_account SET password_hash = ?", (password_hash,))
            self.sessions.end_all(db, but=keep)

        await self._database.write(change)

    async def confirm(self, password: str, address: str) -> _Stored:
        """Check the password of someone who is signed in already."""
        if (username := await self.username()) is None:
            raise ConflictError("No password is set yet. Open /setup, or run `agenthub reset-password`.")
        if not (proved := await self._prove(username, password, address)):
            raise ForbiddenError(_NOT_THE_PASSWORD)
        return proved

    async def _prove(self, username: str, password: str, address: str) -> _Stored | None:
        self._throttle.check(address)
        async with self._hashing:
            # Again, because the guesses that were ahead in the queue have been counted by now.
            self._throttle.check(address)
            stored = await self._database.read(_read)
            # The password comes first, so that a wrong name takes as long as a right one.
            matches = await asyncio.to_thread(self._matches, stored.password_hash, password) if stored else False
            if stored and matches and _normal(username.strip().casefold()) == _normal(stored.username.casefold()):
                return stored
            self._throttle.fail(address)
        _LOGGER.warning("A wrong username or password came from %s", address)
        return None

    def _matches(self, password_hash: str, password: str) -> bool:
        try:
            return self._hasher.verify(password_hash, _normal(password))
        except VerifyMismatchError:
            return False

    async def _hash(self, password: str) -> str:
        async with self._hashing:
            return await asyncio.to_thread(self._hasher.hash, _normal(password))


def _read(db: sqlite3.Connection) -> _Stored | None:
    row = db.execute("SELECT username, password_hash FROM admin_account").fetchone()
    return _Stored(*row) if row else None


def _check_new(name: str, password: str) -> None:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD or password.isspace():
        raise InvalidInputError(f"{name}: must have {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters")


def _normal(text: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", text).encode(errors="surrogatepass")
