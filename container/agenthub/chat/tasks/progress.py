"""Reads a task's status from its conversation, and stores each change together with who is to be told of it."""

import json
import sqlite3
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime

from agenthub.chat import reading
from agenthub.chat.ledger import INTERRUPTED, catch_up, is_behind
from agenthub.chat.records import END_TURN, ORCHESTRATOR, REQUIRES_ACTION, Data, Ending
from agenthub.chat.tasks.records import Job, Task, TaskStatus, open_tasks, task_of
from agenthub.core.results import Outcome, Reply, Result, Stop

MOST_TRIES = 3
"""A task that brings the hub down must not do so for ever."""
EXPIRED = "Nobody answered its question in time, so what it asked about was not done."
STOPPED = "The hub stopped while the task ran. Nothing is tried again."
UNKNOWN = "It is not known whether {action} happened{where}."
_MISSES = (Outcome.FAILED, Outcome.NOT_UNDERSTOOD, Outcome.NO_TARGET)
_LATEST = """
    SELECT chat_turns.turn, root, stop_reason, reply, masked, chat_actions.status AS ending
    FROM chat_turns JOIN turns ON turns.id = chat_turns.turn LEFT JOIN chat_actions ON chat_actions.turn = turns.id
    WHERE chat_turns.conversation = ?1 AND root = (
        SELECT root FROM chat_turns CROSS JOIN turns ON id = turn WHERE conversation = ?1 AND turn_id = ?2
    ) ORDER BY 1 DESC LIMIT 1"""
_EFFECTS = """
    SELECT action, entity_ids, result FROM chat_turns
    CROSS JOIN calls ON calls.run = chat_turns.run AND calls.turn = chat_turns.turn
    WHERE conversation = ? AND root = ? AND has_effects ORDER BY calls.turn, position"""


@dataclass(frozen=True)
class Progress:
    status: TaskStatus
    turn: int | None = None
    error: str | None = None
    said: str = ""


def news_of(db: sqlite3.Connection, task: Task) -> Progress | None:
    """Give how far it has come, if that is further than is stored."""
    if task.status.is_over or (row := _latest(db, task)) is None:
        return None
    progress = _progress(row, task)
    return None if (progress.status, progress.turn) == (task.status, task.turn) else progress


def settle(now: float, db: sqlite3.Connection, conversation: int) -> Task:
    while is_behind(db, conversation, now):
        catch_up(db, conversation, now)
    task = task_of(db, conversation)
    return record(db, task, news, now) if (news := news_of(db, task)) else task


def record(db: sqlite3.Connection, task: Task, progress: Progress, now: float) -> Task:
    db.execute(
        "UPDATE tasks SET status = ?1, turn = ?2, error = ?3, updated_at = ?4, completed_at = iif(?5, ?4, NULL),"
        " started_at = coalesce(started_at, (SELECT heard_at FROM turns WHERE id = ?2)) WHERE id = ?6",
        (progress.status, progress.turn, progress.error, now, progress.status.is_over, task.id),
    )
    # Nobody is called to a question that is no longer open.
    db.execute("DELETE FROM task_notices WHERE task = ? AND kind = 'owner'", (task.id,))
    telling = "INSERT INTO task_notices (task, kind, body, due) VALUES (?, ?, ?, ?)"
    if progress.status is TaskStatus.WAITING:
        db.execute(telling, (task.id, "owner", progress.said, now))
    if task.callback_url and progress.status is not TaskStatus.RUNNING:
        db.execute(telling, (task.id, "callback", json.dumps(_callback(task, progress, now)), now))
    return task_of(db, task.chat.row)


def enqueue(db: sqlite3.Connection, task: Task, job: Job, now: float) -> Task:
    db.execute(
        "UPDATE tasks SET job = ?, status = 'pending', turn = NULL, error = NULL, completed_at = NULL, updated_at = ?"
        " WHERE id = ?",
        (job.model_dump_json(), now, task.id),
    )
    return task_of(db, task.chat.row)


def recover(now: float, db: sqlite3.Connection) -> list[Task]:
    """After a start, give the tasks that go on. One that was cut off begins again only if it had had no effect."""
    for task in open_tasks(db):
        while is_behind(db, task.chat.row, now):
            catch_up(db, task.chat.row, now)
        if (row := _latest(db, task)) is None or row["stop_reason"] != Stop.ERROR:
            continue
        effects = db.execute(_EFFECTS, (task.chat.row, row["root"])).fetchall()
        asked = reading.asked_in(db, task.chat.row, row["root"])
        if effects or row["masked"] or asked is None or task.job.tries >= MOST_TRIES:
            record(db, task, Progress(TaskStatus.FAILED, row["turn"], " ".join((STOPPED, *map(_told, effects)))), now)
        else:
            again = {"key": uuid.uuid4().hex, "resumes": asked.id, "tries": task.job.tries + 1}
            enqueue(db, task, task.job.model_copy(update=again), now)
    return open_tasks(db)


def _latest(db: sqlite3.Connection, task: Task) -> sqlite3.Row | None:
    """Give the newest of the turns that serve the job's message: its own, and those that answer its questions."""
    row: sqlite3.Row | None = db.execute(_LATEST, (task.chat.row, f"{task.chat.id}/{task.job.key}")).fetchone()
    return row


def _progress(row: sqlite3.Row, task: Task) -> Progress:
    turn, reason = row["turn"], row["stop_reason"]
    if reason is None:
        return Progress(TaskStatus.RUNNING, turn)
    if row["reply"] is None:
        return Progress(TaskStatus.FAILED, turn, INTERRUPTED)
    reply = Reply.model_validate_json(row["reply"])
    if row["ending"] == Ending.PENDING or (reason == Stop.BUDGET and task.chat.continuable):
        return Progress(TaskStatus.WAITING, turn, said=reply.speech)
    if row["ending"] == Ending.EXPIRED:
        return Progress(TaskStatus.FAILED, turn, EXPIRED)
    is_dropped = reason == REQUIRES_ACTION or (reason == Stop.BUDGET and task.status is TaskStatus.WAITING)
    if is_dropped or reason == Stop.CANCELLED:
        return Progress(TaskStatus.CANCELLED, turn)
    if reason in (END_TURN, Stop.LIMIT) and reply.outcome not in _MISSES:
        return Progress(TaskStatus.COMPLETED, turn, said=reply.speech)
    return Progress(TaskStatus.FAILED, turn, reply.speech)


def _told(call: sqlite3.Row) -> str:
    if call["result"]:
        return Result.model_validate_json(call["result"]).speech
    entity_ids = json.loads(call["entity_ids"])
    return UNKNOWN.format(action=call["action"], where=f" to {', '.join(entity_ids)}" if entity_ids else "")


def _callback(task: Task, progress: Progress, now: float) -> Data:
    pending = task.chat.pending
    return {
        "id": f"evt_{uuid.uuid4().hex}",
        "event": f"task.{progress.status}",
        "taskId": task.id,
        "status": progress.status,
        "agentId": task.chat.agent or ORCHESTRATOR,
        "conversationId": task.chat.id,
        "metadata": task.metadata,
        "result": {"content": progress.said} if progress.status is TaskStatus.COMPLETED else None,
        "error": progress.error,
        "pendingActionIds": [pending.id] if pending and progress.status is TaskStatus.WAITING else [],
        "createdAt": datetime.fromtimestamp(now, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
    }
