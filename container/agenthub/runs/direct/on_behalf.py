"""Lets an administrator answer any conversation's open question, or take back a turn, in the speaker's stead."""

import json
import sqlite3
import uuid
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agenthub.core.errors import ConflictError, NotFoundError
from agenthub.core.plan import Chooser, Model, Pause, PauseKind
from agenthub.core.principal import HOUSEHOLD, Credential, Origin, Principal, user_of
from agenthub.core.results import Reply
from agenthub.core.traces import Path
from agenthub.runs.buttons import NOT_OPEN, Answer, Button, TakeBack
from agenthub.runs.hearing import Turn
from agenthub.runs.recall import QUESTION_ID
from agenthub.runs.rehearsal import Named, named
from agenthub.runs.turns import Turns
from agenthub.store.database import Database

SAME_MOMENT_S = 0.001
_SAID = """
    turns.id AS turn, principal, owner, public_id, text, language, device_id, device_name, area_id, heard_at, path,
    json_extract(reply, '$.speech') AS speech, json_extract(spans, '$[0].details') AS notes
    FROM turns JOIN runs ON runs.id = turns.run JOIN conversations ON conversations.id = runs.conversation
    JOIN traces ON traces.turn = turns.id"""
_OPEN = f"""
    SELECT {QUESTION_ID} AS question_id, pause, expires_at, {_SAID} JOIN pauses ON pauses.run = runs.id
    WHERE turns.id IN (SELECT (SELECT max(id) FROM turns WHERE run = pauses.run) FROM pauses WHERE expires_at > ?)
    ORDER BY turns.id DESC"""
_TURN = f"""
    SELECT EXISTS (
        SELECT 1 FROM calls WHERE run = runs.id AND turn = turns.id AND has_effects AND action != 'turn.undo'
    ) AS changing, {_SAID} WHERE turns.id = ?"""


class Question(Model):
    id: str
    """Of this one asking. The same question asked again has another."""
    kind: PauseKind
    speech: str
    """The whole reply that ended in it."""
    todo: str | None
    """What an approval or a code would let happen."""
    targets: list[Named]
    """The options of a choice, or what an approval or a code is for."""
    text: str
    trace_id: str
    conversation_id: str
    owner: str
    area_id: str | None
    device_name: str | None
    asked_at: datetime
    expires_at: datetime


@dataclass(frozen=True)
class OnBehalf:
    turns: Turns
    database: Database

    async def questions(self) -> list[Question]:
        """Give the open ones, newest first. What waits for a chat's page is no question to a person."""
        asked = [await self._question(row) for row in await self._open()]
        return [one for one in asked if one.kind is not PauseKind.CLIENT]

    async def answer(self, answer: Answer, text: str, credential: Credential) -> Reply:
        """Whether it is still open is settled later, when the turn has the conversation to itself."""
        return await self.turns.take(await self.turn_for(answer, text, credential)).reply()

    async def turn_for(self, answer: Answer, text: str, credential: Credential) -> Turn:
        for row in await self._open():
            if row["question_id"] == answer.question_id:
                return _turn(row, answer, text, credential)
        raise ConflictError(NOT_OPEN)

    async def undo(self, trace_id: str, created_at: datetime | None, credential: Credential) -> Reply:
        """Ids start again once all turns have been pruned, which `created_at` guards against."""
        row = await self.database.read(lambda db: db.execute(_TURN, (trace_id,)).fetchone())
        if row is None or (created_at and abs(created_at.timestamp() - row["heard_at"]) > SAME_MOMENT_S):
            raise NotFoundError("There is no such turn. It may be older than the retention period.")
        if row["path"] in (Path.SCHEDULE, Path.ADMIN):
            raise ConflictError("Only what somebody said can be undone.")
        if not row["changing"]:
            raise ConflictError("That turn changed nothing that can be undone.")
        return await self.turns.take(_turn(row, TakeBack(row["turn"]), "", credential)).reply()

    async def _open(self) -> list[sqlite3.Row]:
        now = self.turns.clock()
        return await self.database.read(lambda db: db.execute(_OPEN, (now,)).fetchall())

    async def _question(self, row: sqlite3.Row) -> Question:
        pause, targets = Pause.model_validate_json(row["pause"]), []
        if index := self.turns.link.index:
            situation = await self.turns.situation_of(Origin(), index)
            targets = named(index.entities(pause.entity_ids), situation)
        return Question(
            id=row["question_id"],
            kind=pause.kind,
            todo=pause.wording or None,
            targets=targets,
            trace_id=str(row["turn"]),
            conversation_id=row["public_id"],
            asked_at=datetime.fromtimestamp(row["heard_at"], UTC),
            **{key: row[key] for key in ("speech", "text", "owner", "area_id", "device_name", "expires_at")},
        )


def _turn(row: sqlite3.Row, button: Button, text: str, credential: Credential) -> Turn:
    """It is the first speaker's, at their device, so it has their grant and no more."""
    notes = json.loads(row["notes"] or "{}")
    asked = notes if isinstance(button, Answer) else {}
    user_id = user_of(row["owner"])
    by_satellite = row["principal"].endswith(f"/{HOUSEHOLD}")
    principal = Principal(
        credential=replace(credential, user_id=None),
        user_id=None if by_satellite else user_id,
        satellite_user_id=user_id if by_satellite else None,
        device_id=row["device_id"],
        satellite_id=notes.get("satellite_id"),
        area_id=row["area_id"],
    )
    return Turn(
        text=text,
        principal=principal,
        turn_id=uuid.uuid4().hex,
        conversation_id=row["public_id"],
        language=row["language"],
        device_name="Dashboard",
        local_only=True,
        chooser=Chooser(asked.get("chooser", Chooser.PERSON)),
        agent=asked.get("agent"),
        profile=notes.get("profile"),
        button=button,
    )
