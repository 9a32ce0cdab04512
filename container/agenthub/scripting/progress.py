"""How far a script has come. It is stored once the script has paused, and is what a resumption replays."""

import sqlite3
from dataclasses import dataclass
from typing import Literal

from pydantic import Field, JsonValue

from agenthub.core.plan import Chooser, Model, PauseKind
from agenthub.runs.recall import QUESTION_ID
from agenthub.runs.rehearsal import Named
from agenthub.sandbox.process import Failure, Printed
from agenthub.scripting.functions import Code


class CallError(Model):
    code: Code
    message: str


class Logged(Model):
    function: str
    input: JsonValue
    result: JsonValue = None
    error: CallError | None = None
    line: int | None = None
    ended_ms: int
    """What the script's clock shows from then on."""


class Asking(Model):
    """What a paused call wants to know."""

    kind: PauseKind
    question: str
    function: str
    input: JsonValue
    line: int | None
    targets: list[Named]
    """The options of a choice, or what an approval or a code is for."""


class Order(Model):
    """What is to be run: a script, or else one function with `data` as its input."""

    script: str | None = None
    function: str | None = None
    data: JsonValue = Field(default_factory=dict)
    routine: str | None = None
    """Its name."""
    caller: str | None = None
    """Who alone may resume it by its token. None if it was asked for in words."""
    chooser: Chooser | None = None
    """As it was begun. Whoever answers a question does not become the one who chose the calls."""
    language: str | None = None


class Progress(Model):
    order: Order
    seed: int
    started_ms: int
    zone: str
    area_id: str | None = None
    """What "here" goes on meaning, if the answer to a question comes from no room."""
    log: tuple[Logged, ...] = ()
    data: JsonValue = None
    console: tuple[Printed, ...] = ()
    failure: Failure | None = None
    asking: Asking | None = None
    speech: str = ""
    """What was said of it since it last paused."""


@dataclass(frozen=True, kw_only=True)
class Stored:
    progress: Progress
    status: Literal["running", "ended", "paused"]
    question_id: str | None
    expires_at: float | None


def write_progress(db: sqlite3.Connection, run: int, position: int, dumped: str) -> None:
    db.execute("INSERT OR REPLACE INTO script_runs VALUES (?, ?, ?)", (run, position, dumped))


def read_progress(db: sqlite3.Connection, run: int, position: int) -> Progress:
    query = "SELECT progress FROM script_runs WHERE run = ? AND position = ?"
    return Progress.model_validate_json(db.execute(query, (run, position)).fetchone()[0])


def find_progress(db: sqlite3.Connection, owner: str, conversation_id: str) -> Stored | None:
    """The question comes from the same reading as the progress, so a token cannot fit a later one."""
    row = db.execute(
        f"SELECT progress, status, expires_at, {QUESTION_ID} AS question_id FROM conversations"
        " JOIN runs ON runs.conversation = conversations.id JOIN script_runs ON script_runs.run = runs.id"
        " LEFT JOIN pauses ON pauses.run = runs.id WHERE owner = ? AND public_id = ? ORDER BY runs.id",
        (owner, conversation_id),
    ).fetchone()
    return row and Stored(
        progress=Progress.model_validate_json(row["progress"]),
        status=row["status"] if row["status"] in ("running", "paused") else "ended",
        question_id=row["question_id"],
        expires_at=row["expires_at"],
    )
