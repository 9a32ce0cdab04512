"""Tasks and their comments as plain data, and reading them."""

import json
import sqlite3
import uuid
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import Field

from agenthub.chat.conversations import chat_of
from agenthub.chat.records import ORCHESTRATOR, Chat, Data
from agenthub.core.errors import NotFoundError
from agenthub.core.plan import Model
from agenthub.core.results import Reply
from agenthub.core.traces import Usage
from agenthub.runs.traces import USAGE

NO_SUCH = "There is no such task."
_LISTED = """
    FROM tasks JOIN conversations ON conversations.id = tasks.conversation JOIN chats USING (conversation)
    WHERE owner = :owner AND :status IN ('', status) AND :conversation_id IN ('', public_id)
        AND :agent_id IN ('', coalesce(agent, :orchestrator))"""


class TaskStatus(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    WAITING = "waiting_for_input"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def is_over(self) -> bool:
        return self in (TaskStatus.COMPLETED, TaskStatus.FAILED, TaskStatus.CANCELLED)


class Job(Model):
    """A message that is to be answered."""

    text: str
    is_masked: bool = False
    """The true text is only in memory."""
    language: str | None = None
    area_id: str | None = None
    file_ids: tuple[str, ...] = ()
    key: str = Field(default_factory=lambda: uuid.uuid4().hex)
    """Its turn's. The journal takes a key once, so no crash can make a job begin twice."""
    queued_at: float
    resumes: str | None = None
    """The message that is answered anew, after a stop that came before any effect."""
    tries: int = 1


@dataclass(frozen=True, kw_only=True)
class Callback:
    """How the latest one has fared."""

    status: Literal["pending", "delivered", "failed"]
    attempts: int
    error: str | None


@dataclass(frozen=True, kw_only=True)
class Task:
    id: str
    chat: Chat
    input: str
    metadata: Data
    callback_url: str | None
    callback: Callback | None
    job: Job
    status: TaskStatus
    turn: int | None
    error: str | None
    created_at: float
    updated_at: float
    started_at: float | None
    completed_at: float | None


@dataclass(frozen=True, kw_only=True)
class TaskResult:
    turn: int
    run: int
    reply: Reply
    stop_reason: str
    usage: tuple[Usage, ...]
    """Of all the turns that served its message."""


@dataclass(frozen=True, kw_only=True)
class Comment:
    row: int
    content: str
    metadata: Data
    at: float


@dataclass(frozen=True, kw_only=True)
class TaskListing:
    agent_id: str = ""
    status: str = ""
    conversation_id: str = ""
    limit: int
    offset: int


def task_of(db: sqlite3.Connection, conversation: int) -> Task:
    if (row := db.execute("SELECT * FROM tasks WHERE conversation = ?", (conversation,)).fetchone()) is None:
        raise NotFoundError(NO_SUCH)
    plain = ("id", "input", "callback_url", "turn", "error", "created_at", "updated_at", "started_at", "completed_at")
    return Task(
        chat=chat_of(db, conversation),
        metadata=json.loads(row["metadata"]),
        callback=_callback(db, row["id"]),
        job=Job.model_validate_json(row["job"]),
        status=TaskStatus(row["status"]),
        **{key: row[key] for key in plain},
    )


def find(task_id: str, db: sqlite3.Connection) -> Task:
    row = db.execute("SELECT conversation FROM tasks WHERE id = ?", (task_id,)).fetchone()
    return task_of(db, row["conversation"] if row else 0)


def open_tasks(db: sqlite3.Connection) -> list[Task]:
    """In the order in which they are to run."""
    rows = db.execute(
        "SELECT conversation FROM tasks WHERE completed_at IS NULL ORDER BY json_extract(job, '$.queued_at'), rowid"
    )
    return [task_of(db, conversation) for (conversation,) in rows.fetchall()]


def page_of(owner: str, listing: TaskListing, db: sqlite3.Connection) -> tuple[list[Task], int]:
    """Newest first."""
    values = {**vars(listing), "owner": owner, "orchestrator": ORCHESTRATOR}
    rows = db.execute(f"SELECT conversation {_LISTED} ORDER BY tasks.rowid DESC LIMIT :limit OFFSET :offset", values)
    tasks = [task_of(db, conversation) for (conversation,) in rows.fetchall()]
    return tasks, db.execute(f"SELECT count(*) {_LISTED}", values).fetchone()[0]


def result_of(task: Task, db: sqlite3.Connection) -> TaskResult | None:
    query = "SELECT turns.run, reply, stop_reason, root FROM turns JOIN chat_turns ON turn = id WHERE id = ?"
    if task.status is not TaskStatus.COMPLETED or not (row := db.execute(query, (task.turn,)).fetchone()):
        return None
    traces = db.execute(
        "SELECT usage FROM chat_turns JOIN traces USING (turn) WHERE conversation = ? AND root = ? AND turn <= ?",
        (task.chat.row, row["root"], task.turn),
    )
    return TaskResult(
        turn=task.turn or 0,
        run=row["run"],
        reply=Reply.model_validate_json(row["reply"]),
        stop_reason=row["stop_reason"],
        usage=tuple(one for (usage,) in traces for one in USAGE.validate_json(usage)),
    )


def comments_on(task: Task, db: sqlite3.Connection) -> list[Comment]:
    rows = db.execute("SELECT id, content, metadata, at FROM task_comments WHERE task = ? ORDER BY id", (task.id,))
    return [Comment(row=row, content=text, metadata=json.loads(metadata), at=at) for row, text, metadata, at in rows]


def _callback(db: sqlite3.Connection, task_id: str) -> Callback | None:
    query = "SELECT tries, due, problem FROM task_notices WHERE task = ? AND kind = 'callback' ORDER BY id DESC"
    if (row := db.execute(query, (task_id,)).fetchone()) is None:
        return None
    return Callback(
        status="pending" if row["due"] is not None else "failed" if row["problem"] else "delivered",
        attempts=row["tries"],
        error=row["problem"],
    )
