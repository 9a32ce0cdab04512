"""Tokens that browsers hold in cookies. Only their digests are stored."""

import hashlib
import secrets
import sqlite3
from dataclasses import dataclass
from typing import Literal

from agenthub.core.clock import Clock
from agenthub.core.when import DAY_S
from agenthub.store.database import Database

LIFETIME_S = DAY_S


@dataclass(frozen=True)
class Sessions:
    """Nothing is kept in memory, so a session that another process ends is over at once."""

    kind: Literal["admin", "setup"]
    database: Database
    clock: Clock

    def begin(self, db: sqlite3.Connection) -> str:
        token, now = secrets.token_urlsafe(32), self.clock()
        db.execute("DELETE FROM sessions WHERE expires_at <= ?", (now,))
        db.execute("INSERT INTO sessions VALUES (?, ?, ?)", (_digest(token), self.kind, now + LIFETIME_S))
        return token

    async def start(self) -> str:
        return await self.database.write(self.begin)

    async def expiry(self, token: str) -> float | None:
        """Tell when a session ends, or None if there is no such session now."""
        if not token:
            return None
        query = "SELECT expires_at FROM sessions WHERE digest = ? AND kind = ? AND expires_at > ?"
        row = await self.database.read(
            lambda db: db.execute(query, (_digest(token), self.kind, self.clock())).fetchone()
        )
        return float(row["expires_at"]) if row else None

    async def end(self, token: str) -> None:
        if await self.expiry(token):
            await self.database.write(lambda db: db.execute("DELETE FROM sessions WHERE digest = ?", (_digest(token),)))

    def end_all(self, db: sqlite3.Connection, *, but: str = "") -> None:
        db.execute("DELETE FROM sessions WHERE kind = ? AND digest != ?", (self.kind, _digest(but)))


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
