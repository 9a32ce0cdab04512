"""Who changed what. Each entry's hash covers the one before it, so an edit or a gap shows."""

import hashlib
import json
import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from pydantic import Field

from agenthub.core.clock import Clock
from agenthub.core.plan import Model
from agenthub.store.database import Database

KEPT_ENTRIES = 10_000
CHECKED_AT_ONCE = 100
REFUSALS_PER_HOUR = 30


class AuditedRequest(Model):
    """A request, without its body or query."""

    action: str
    description: str
    method: str
    path: str
    permission: str | None
    status: int
    principal: str = Field(description="`admin`, `key`, `token:<id>`, or `visitor` at the sign-in and the wizard")
    principal_name: str
    role: str | None
    user_id: str | None
    address: str


class Entry(AuditedRequest):
    sequence: int
    timestamp: str
    previous_hash: str
    hash: str = Field(description="SHA-256 of the other fields as JSON: keys sorted, no spaces, ASCII")


class AuditPage(Model):
    entries: list[Entry]
    next_sequence: int = Field(description="Pass it as `after_sequence`, or with `order=desc` as `before_sequence`")
    has_more: bool
    truncated: bool = Field(description="Entries after the cursor are no longer kept")
    oldest_sequence: int


class Verdict(Model):
    intact: bool
    checked: int
    broken_at: int | None = Field(description="The latest entry that was altered, or is missing")


def _hash(fields: dict[str, object]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _latest_sequence(db: sqlite3.Connection) -> int:
    """SQLite remembers it even if the entry is gone."""
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'audit'").fetchone()[0])


@dataclass
class Audit:
    database: Database
    clock: Clock
    _hour: int = 0
    _refusals: Counter[str] = field(default_factory=Counter)

    async def record_refusal(self, audited: AuditedRequest) -> None:
        """These are rationed, or the weakest token could push the real entries out of the log."""
        if (hour := int(self.clock() // 3600)) != self._hour:
            self._hour, self._refusals = hour, Counter()
        self._refusals[audited.principal] += 1
        if self._refusals[audited.principal] <= REFUSALS_PER_HOUR:
            await self.record(audited)

    async def record(self, audited: AuditedRequest) -> None:
        timestamp = datetime.fromtimestamp(self.clock(), UTC).isoformat(timespec="milliseconds")

        def append(db: sqlite3.Connection) -> None:
            last = db.execute("SELECT hash FROM audit ORDER BY sequence DESC LIMIT 1").fetchone()
            sequence = _latest_sequence(db) + 1
            fields = audited.model_dump() | {"sequence": sequence, "timestamp": timestamp}
            fields["previous_hash"] = last["hash"] if last else ""
            fields["hash"] = _hash(fields)
            db.execute(f"INSERT INTO audit ({', '.join(fields)}) VALUES (:{', :'.join(fields)})", fields)
            db.execute("DELETE FROM audit WHERE sequence <= ?", (sequence - KEPT_ENTRIES,))

        await self.database.write(append)

    async def page(
        self, *, action: str | None, limit: int, after: int, before: int | None, newest_first: bool
    ) -> AuditPage:
        query = f"""
            SELECT * FROM audit WHERE sequence > ?1 AND (?2 IS NULL OR sequence < ?2) AND (?3 IS NULL OR action = ?3)
            ORDER BY sequence {"DESC" if newest_first else "ASC"} LIMIT ?4"""

        def read(db: sqlite3.Connection) -> tuple[list[sqlite3.Row], int]:
            rows = db.execute(query, (after, before, action, limit + 1)).fetchall()
            return rows, db.execute("SELECT coalesce(min(sequence), 0) FROM audit").fetchone()[0]

        rows, oldest = await self.database.scan(read)
        entries = [Entry(**row) for row in rows[:limit]]
        return AuditPage(
            entries=entries,
            next_sequence=entries[-1].sequence if entries else (before or 0) if newest_first else after,
            has_more=len(rows) > limit,
            truncated=after + 1 < oldest,
            oldest_sequence=oldest,
        )

    async def verify(self) -> Verdict:
        """Work the hashes out again, a few at a time, from the newest entry back to the oldest that must be kept."""
        latest = await self.database.scan(_latest_sequence)
        expected, wanted_hash = latest, None
        while rows := await self._up_to(expected):
            for row in rows:
                stated = (fields := dict(row)).pop("hash")
                if row["sequence"] != expected or stated != _hash(fields) or wanted_hash not in (None, stated):
                    return Verdict(intact=False, checked=latest - expected, broken_at=expected)
                expected, wanted_hash = expected - 1, row["previous_hash"]
        # Entries that came in meanwhile have pushed the oldest ones out.
        intact = expected <= max(0, await self.database.scan(_latest_sequence) - KEPT_ENTRIES)
        return Verdict(intact=intact, checked=latest - expected, broken_at=None if intact else expected)

    async def _up_to(self, sequence: int) -> list[sqlite3.Row]:
        query = "SELECT * FROM audit WHERE sequence <= ? ORDER BY sequence DESC LIMIT ?"
        return await self.database.scan(lambda db: db.execute(query, (sequence, CHECKED_AT_ONCE)).fetchall())
