"""Reads messages and events. Each page costs the same, however long the conversation is."""

import json
import re
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from agenthub.chat.ledger import INTERRUPTED, action_of, pending_action
from agenthub.chat.records import Attached, ChatPause, Event, Exchange, Feedback, Message, Opening
from agenthub.core.errors import NotFoundError
from agenthub.core.results import Reply, Stop
from agenthub.runs.traces import USAGE

_MESSAGES = """
    SELECT chat_messages.id AS message, chat_messages.turn, turns.run, role, at, metadata, stop_reason,
        iif(role = 'user', text, reply) AS said, chat_actions.id, pause, asked_at, expires_at, status,
        rating, reasons, comment, created_at, updated_at, (
            SELECT json_group_array(json_array(files.id, name, media_type, size))
            FROM attachments CROSS JOIN files ON files.id = file WHERE attachments.turn = turns.id AND role = 'user'
        ) AS files
    FROM chat_messages CROSS JOIN turns ON turns.id = chat_messages.turn
    CROSS JOIN chat_turns ON chat_turns.turn = turns.id LEFT JOIN chat_actions ON chat_actions.turn = turns.id
    LEFT JOIN feedback ON feedback.turn = turns.id"""
_EVENTS = """
    SELECT seq, type, data, turn, run, at,
        CASE type WHEN 'user.message' THEN text WHEN 'agent.message' THEN json_extract(reply, '$.speech') END AS content
    FROM chat_events CROSS JOIN turns ON turns.id = turn
    WHERE conversation = ?1 AND seq > ?2 AND (?3 = '[]' OR type IN (SELECT value FROM json_each(?3)))
    ORDER BY seq LIMIT ?4"""


@dataclass(frozen=True)
class Page:
    messages: list[Message]
    """Oldest first."""
    has_more_before: bool
    has_more_after: bool


def page_of(db: sqlite3.Connection, conversation: int, limit: int, before: str | None, after: str | None) -> Page:
    """Give the messages next to the one that is named, or else the newest."""
    if after:
        found = _messages(
            db, conversation, "id > ? ORDER BY id LIMIT ?", message(db, conversation, after).row, limit + 1
        )
        return Page(found[:limit], has_more_before=True, has_more_after=len(found) > limit)
    edge = message(db, conversation, before).row if before else float("inf")
    found = _messages(db, conversation, "id < ? ORDER BY id DESC LIMIT ?", edge, limit + 1)
    return Page(found[-limit:], has_more_before=len(found) > limit, has_more_after=bool(before))


def slice_of(
    db: sqlite3.Connection, conversation: int, offset: int, limit: int, *, newest_first: bool
) -> list[Message]:
    """A limit of -1 gives all."""
    order = "DESC" if newest_first else "ASC"
    found = _messages(db, conversation, f"1 ORDER BY id {order} LIMIT ? OFFSET ?", limit, offset)
    return found[::-1] if newest_first else found


def count_of(db: sqlite3.Connection, conversation: int) -> int:
    return int(db.execute("SELECT count(*) FROM chat_messages WHERE conversation = ?", (conversation,)).fetchone()[0])


def message(db: sqlite3.Connection, conversation: int, message_id: str) -> Message:
    number = re.fullmatch(r"msg_([0-9]{1,18})", message_id)
    if number and (found := _messages(db, conversation, "id = ?", int(number[1]))):
        return found[0]
    raise NotFoundError("This conversation has no such message.")


def newest(db: sqlite3.Connection, conversation: int, role: str = "", before: float = float("inf")) -> Message | None:
    found = _messages(db, conversation, "? IN ('', role) AND id < ? ORDER BY id DESC LIMIT 1", role, before)
    return found[0] if found else None


def asked_in(db: sqlite3.Connection, conversation: int, turn: int) -> Message | None:
    """Give the user's message that a turn answers."""
    row = db.execute("SELECT opening FROM chat_turns WHERE turn = ?", (turn,)).fetchone()
    target = Opening.model_validate_json(row["opening"]).message if row else None
    which = "id IN (?, (SELECT id FROM chat_messages WHERE turn = ? AND role = 'user'))"
    return next(iter(_messages(db, conversation, which, target, turn)), None)


def exchange_of(db: sqlite3.Connection, conversation: int, turn: int) -> Exchange:
    row = db.execute(
        "SELECT turns.run, stop_reason, usage, json_extract(reply, '$.speech') AS speech, (SELECT id FROM chat_messages"
        " WHERE turn = ?1 AND role = 'assistant') AS answer FROM chat_turns JOIN turns ON id = ?1"
        " LEFT JOIN traces ON traces.turn = ?1 WHERE chat_turns.turn = ?1 AND conversation = ?2",
        (turn, conversation),
    ).fetchone()
    if row is None:
        raise NotFoundError("The turn is no longer there.")
    asked = asked_in(db, conversation, turn)
    answers = _messages(db, conversation, "id = ?", row["answer"])
    if asked and not answers:
        answers = _messages(db, conversation, "id > ? AND turn < ? ORDER BY id DESC LIMIT 1", asked.row, turn)
    return Exchange(
        run=row["run"],
        message=asked,
        response=next(iter(answers), None),
        stop_reason=row["stop_reason"] or Stop.ERROR,
        problem=None if row["answer"] else row["speech"] or INTERRUPTED,
        usage=tuple(USAGE.validate_json(row["usage"] or "[]")),
        pending=pending_action(db, conversation),
    )


def events_of(
    db: sqlite3.Connection, conversation: int, after: int, limit: int, types: Collection[str] = ()
) -> list[Event]:
    return [
        Event(
            seq=seq,
            type=kind,
            data=json.loads(data) | ({} if content is None else {"content": content}),
            turn=turn,
            run=run,
            at=at,
        )
        for seq, kind, data, turn, run, at, content in db.execute(
            _EVENTS, (conversation, after, json.dumps([*types]), limit)
        )
    ]


def action(db: sqlite3.Connection, conversation: int, action_id: str) -> ChatPause | None:
    query = "SELECT * FROM chat_actions WHERE id = ? AND conversation = ?"
    return action_of(row) if (row := db.execute(query, (action_id, conversation)).fetchone()) else None


def feedback_of(row: sqlite3.Row) -> Feedback:
    plain = {key: row[key] for key in ("rating", "comment", "created_at", "updated_at")}
    return Feedback(reasons=tuple(json.loads(row["reasons"])), **plain)


def _messages(db: sqlite3.Connection, conversation: int, which: str, *values: object) -> list[Message]:
    """The page is chosen from the index alone, and only then joined."""
    chosen = f"SELECT id FROM chat_messages WHERE conversation = ? AND {which}"
    rows = db.execute(f"{_MESSAGES} WHERE chat_messages.id IN ({chosen}) ORDER BY 1", (conversation, *values))
    return list(map(_message, rows))


def _message(row: sqlite3.Row) -> Message:
    reply = None if row["role"] == "user" else Reply.model_validate_json(row["said"])
    return Message(
        row=row["message"],
        turn=row["turn"],
        run=row["run"],
        role=row["role"],
        content=reply.speech if reply else row["said"],
        at=row["at"],
        metadata=json.loads(row["metadata"]),
        files=tuple(Attached(*one) for one in json.loads(row["files"])),
        reply=reply,
        stop_reason=row["stop_reason"] if reply else None,
        action=action_of(row) if reply and row["id"] else None,
        feedback=feedback_of(row) if reply and row["rating"] else None,
    )
