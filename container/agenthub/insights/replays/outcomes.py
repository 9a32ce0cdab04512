"""Outcomes: ratings that a program sends. They are the chat's ratings, with their evidence and their sender."""

import hashlib
import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from functools import partial

from agenthub.actions.definition import Refused
from agenthub.chat.feedback import Rating, rate_turn
from agenthub.core.clock import Clock
from agenthub.core.errors import ConflictError, InvalidInputError
from agenthub.core.plan import Model
from agenthub.core.principal import Credential
from agenthub.insights.fixes import Fix, Rereading
from agenthub.insights.records import Records
from agenthub.insights.replays.choosing import turn_of
from agenthub.insights.replays.samples import samples_of
from agenthub.runs.hearing import origin_of
from agenthub.runs.names import read_names
from agenthub.runs.turns import Turns


class Verdict(StrEnum):
    GOOD_FIT = "good_fit"
    OVERPROVISIONED = "overprovisioned"
    """It was right, and something cheaper would have done."""
    UNDERPOWERED = "underpowered"
    BAD_FIT = "bad_fit"
    FAILED = "failed"

    @property
    def is_good(self) -> bool:
        return self in (Verdict.GOOD_FIT, Verdict.OVERPROVISIONED)


@dataclass(frozen=True, kw_only=True)
class Evidence:
    replay_id: str
    target: str
    verdict: Verdict
    score: float | None
    reason: str | None
    entity_id: str | None
    """What the speaker meant."""


class Receipt(Model):
    replay_id: str
    rating: str
    principal: str
    recorded_at: datetime
    duplicate: bool
    """Its key was known, so nothing was done again."""
    suggestion: Fix | None


@dataclass(frozen=True)
class Outcomes:
    records: Records
    turns: Turns
    clock: Clock

    async def submit(self, evidence: Evidence, key: str | None, sender: Credential) -> Receipt:
        # This brings the digests up to date, by which the write then finds the turn.
        await self.records.read(lambda _: None)
        turn, replay_id, at, is_new = await self.records.database.write(partial(self._store, evidence, key, sender))
        return Receipt(
            replay_id=replay_id,
            rating="up" if evidence.verdict.is_good else "down",
            principal=sender.name,
            recorded_at=datetime.fromtimestamp(at, UTC),
            duplicate=not is_new,
            suggestion=None if evidence.verdict.is_good else await self._suggestion(turn, evidence.entity_id),
        )

    def _store(
        self, evidence: Evidence, key: str | None, sender: Credential, db: sqlite3.Connection
    ) -> tuple[int, str, float, bool]:
        digest = hashlib.sha256(json.dumps(vars(evidence)).encode()).hexdigest()
        query = "SELECT digest, at FROM outcome_keys WHERE principal = ? AND key = ?"
        known = db.execute(query, (sender.name, key)).fetchone()
        if known and known["digest"] != digest:
            raise ConflictError("This Idempotency-Key was already used for a different outcome.")
        turn, replay_id = turn_of(db, evidence.replay_id, sender.user_id)
        if known:
            return turn, replay_id, known["at"], False
        index, now = self.turns.link.index, self.clock()
        if evidence.entity_id and index and not index.entity(evidence.entity_id):
            raise InvalidInputError("entity_id: Home Assistant has no such entity")
        noted = {name: getattr(evidence, name) for name in ("target", "verdict", "score", "entity_id")}
        noted |= {"principal": sender.name, "principal_name": sender.label}
        rating = Rating("up" if evidence.verdict.is_good else "down", (), evidence.reason, json.dumps(noted))
        rate_turn(db, turn, rating, now)
        if key:
            db.execute("INSERT INTO outcome_keys VALUES (?, ?, ?, ?, ?)", (sender.name, key, digest, turn, now))
        return turn, replay_id, now, True

    async def _suggestion(self, row: int, meant: str | None) -> Fix | None:
        """Nothing is learned by itself: a name changes what everybody's words do."""
        samples, learned = await self.records.database.scan(lambda db: (samples_of(db, [row]), read_names(db)))
        if (index := self.turns.link.index) is None or not samples or samples[0].left_out:
            return None
        index.put_learned(learned)
        turn = samples[0].turn
        situation = await self.turns.situation_of(origin_of(turn, index), index)
        again = Rereading(turn.text, [meant] if meant else [], self.turns.registry, situation)
        if refused := next((one for one in again.prepared() if isinstance(one, Refused)), None):
            return again.for_refusal(refused.speech)
        return again.for_correction()
