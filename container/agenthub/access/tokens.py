"""Named tokens. Only their digests are stored, and a request is checked against memory."""

import asyncio
import hashlib
import logging
import secrets
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace

from agenthub.access.roles import ROLES, Role
from agenthub.core.clock import Clock
from agenthub.core.errors import ConflictError, NotFoundError, StorageError
from agenthub.core.principal import Credential
from agenthub.store.database import Database

_LOGGER = logging.getLogger(__name__)

PREFIX = "aht_"
MOST_TOKENS = 200
SAVE_USES_EVERY_S = 600


@dataclass(frozen=True, slots=True)
class Token:
    id: str
    name: str
    role: Role
    user_id: str | None
    user_name: str | None
    created_at: float
    last_used_at: float | None

    @property
    def credential(self) -> Credential:
        return Credential(
            name=f"token:{self.id}",
            permissions=ROLES[self.role].permissions,
            user_id=self.user_id,
            role=self.role,
            label=self.name,
        )


class Tokens:
    def __init__(self, database: Database, clock: Clock, on_revoked: Callable[[], None]) -> None:
        self._database, self._clock, self._on_revoked = database, clock, on_revoked
        self._by_digest: dict[bytes, Token] = {}
        self._unsaved_uses: dict[str, float] = {}
        self._writing = asyncio.Lock()

    async def load(self) -> None:
        rows = await self._database.read(lambda db: db.execute("SELECT * FROM tokens ORDER BY created_at").fetchall())
        self._by_digest = {digest: Token(key, name, Role(role), *rest) for digest, key, name, role, *rest in rows}

    def all(self) -> Sequence[Token]:
        return list(self._by_digest.values())

    def find(self, secret: bytes) -> Credential | None:
        if (token := self._by_digest.get(digest := hashlib.sha256(secret).digest())) is None:
            return None
        self._unsaved_uses[token.id] = now = self._clock()
        self._by_digest[digest] = replace(token, last_used_at=now)
        return token.credential

    async def create(self, name: str, role: Role, user_id: str | None, user_name: str | None) -> tuple[Token, str]:
        """Give the token with its secret, which cannot be had again."""
        async with self._writing:
            if any(one.name.casefold() == name.casefold() for one in self.all()):
                raise ConflictError("name: another token has this name")
            if len(self._by_digest) >= MOST_TOKENS:
                raise ConflictError(f"The hub holds at most {MOST_TOKENS} tokens. Revoke one first.")
            secret = PREFIX + secrets.token_urlsafe(32)
            digest = hashlib.sha256(secret.encode()).digest()
            token = Token(secrets.token_hex(8), name, role, user_id, user_name, self._clock(), None)
            row = digest, *astuple(token)
            await self._database.write(lambda db: db.execute("INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row))
            self._by_digest[digest] = token
        return token, secret

    async def revoke(self, token_id: str) -> Token:
        async with self._writing:
            digest = next((digest for digest, one in self._by_digest.items() if one.id == token_id), None)
            if digest is None:
                raise NotFoundError("There is no such token.")
            await self._database.write(lambda db: db.execute("DELETE FROM tokens WHERE id = ?", (token_id,)))
            token = self._by_digest.pop(digest)
        self._on_revoked()
        return token

    async def keep_uses(self) -> None:
        """Save now and then when each was last used, so that no turn pays for a commit."""
        try:
            while True:
                await asyncio.sleep(SAVE_USES_EVERY_S)
                await self._save_uses()
        finally:
            await self._save_uses()

    async def _save_uses(self) -> None:
        uses, self._unsaved_uses = self._unsaved_uses, {}
        if not uses:
            return
        try:
            update = "UPDATE tokens SET last_used_at = ? WHERE id = ?"
            await self._database.write(lambda db: db.executemany(update, [(at, key) for key, at in uses.items()]))
        except StorageError as error:
            _LOGGER.warning("When the tokens were last used could not be saved: %s", error)
