"""Reads what a turn must know first: whether it was heard before, and where its conversation stands."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field

from agenthub.core.errors import ConflictError
from agenthub.core.plan import PLAN, Pause, Plan, Recent
from agenthub.core.results import Reply, Result
from agenthub.runs.names import read_names
from agenthub.runs.past import spent_readings

QUESTION_ID = (
    "(SELECT id || '-' || CAST(heard_at * 1000 AS INTEGER) FROM turns WHERE run = pauses.run ORDER BY id DESC LIMIT 1)"
)
"""Names a pause by the turn that asked it. The time is there because the ids of pruned rows can be used again."""


@dataclass(frozen=True, kw_only=True)
class PastTurn:
    row: int
    run: int
    conversation_id: str
    envelope: str
    text: str | None
    """None if it was masked."""
    language: str
    reply: Reply | None
    """None if the turn was interrupted."""
    results: tuple[Result | None, ...]
    """One for each call that it started; None if the result is not known."""
    calls_left: bool


@dataclass(frozen=True, kw_only=True)
class PausedRun:
    id: int
    question_id: str
    plan: Plan
    pause: Pause
    expires_at: float
    conditions: Mapping[int, Result]
    """The readings of what the run has itself changed since, by the position of their step."""


@dataclass(frozen=True, kw_only=True)
class Conversation:
    owner: str
    id: str
    row: int = 0
    recent: Recent = field(default_factory=Recent)
    updated_at: float = 0
    paused: PausedRun | None = None
    extra_system_prompt: str | None = None
    left_usd: float | None = None
    """Of its budget, if it has one."""
    is_held: bool = False
    learned: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The household's learned names, which come along to spare the turn a second read."""


def read_turn(db: sqlite3.Connection, principal: str, turn_id: str) -> PastTurn | None:
    row = db.execute(
        "SELECT turns.*, public_id, json_array_length(plan) AS steps,"
        " EXISTS (SELECT 1 FROM erased_turns WHERE principal = ?1 AND turn_id = ?2) AS is_erased"
        " FROM (SELECT 1) LEFT JOIN turns ON principal = ?1 AND turn_id = ?2 LEFT JOIN runs ON runs.id = run"
        " LEFT JOIN conversations ON conversations.id = conversation",
        (principal, turn_id),
    ).fetchone()
    if row["is_erased"]:
        raise ConflictError("This turn was already taken, and its conversation has been deleted since.")
    if row["id"] is None:
        return None
    calls = db.execute(
        "SELECT position, result FROM calls WHERE run = ? AND turn = ? AND position >= 0 ORDER BY position",
        (row["run"], row["id"]),
    ).fetchall()
    return PastTurn(
        row=row["id"],
        run=row["run"],
        conversation_id=row["public_id"],
        envelope=row["envelope"],
        text=None if row["masked"] else row["text"],
        language=row["language"],
        reply=Reply.model_validate_json(row["reply"]) if row["reply"] else None,
        results=tuple(Result.model_validate_json(call["result"]) if call["result"] else None for call in calls),
        calls_left=not calls or calls[-1]["position"] + 1 < row["steps"],
    )


def read_conversation(db: sqlite3.Connection, owner: str, conversation_id: str) -> Conversation:
    row = db.execute(
        "SELECT conversations.id, recent, updated_at, run, pause, expires_at, plan, extra_system_prompt,"
        f" {QUESTION_ID} AS question_id, max_usd - spent_usd AS left_usd, held NOT NULL AS is_held FROM conversations"
        " LEFT JOIN budgets ON budgets.conversation = conversations.id"
        " LEFT JOIN pauses ON pauses.conversation = conversations.id LEFT JOIN runs ON runs.id = run"
        " WHERE owner = ? AND public_id = ?",
        (owner, conversation_id),
    ).fetchone()
    if row is None:
        return Conversation(owner=owner, id=conversation_id, learned=read_names(db))
    paused = row["run"] and PausedRun(
        id=row["run"],
        question_id=row["question_id"],
        plan=PLAN.validate_json(row["plan"]),
        pause=Pause.model_validate_json(row["pause"]),
        expires_at=row["expires_at"],
        conditions=spent_readings(db, row["run"]),
    )
    recent = Recent.model_validate_json(row["recent"])
    return Conversation(
        owner=owner,
        id=conversation_id,
        row=row["id"],
        recent=recent,
        updated_at=row["updated_at"],
        paused=paused,
        extra_system_prompt=row["extra_system_prompt"],
        left_usd=row["left_usd"],
        is_held=bool(row["is_held"]),
        learned=read_names(db),
    )
