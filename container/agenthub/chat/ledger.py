"""Numbers a conversation's messages and events, from the journal's.

A written turn does this in its own commits. A spoken turn pays nothing: its conversation catches up when it is read.
"""

import json
import sqlite3
from dataclasses import dataclass

from pydantic import JsonValue

from agenthub.chat.records import END_TURN, REQUIRES_ACTION, ChatPause, Data, Ending, Mode, Opening, message_id
from agenthub.core.events import EventKind
from agenthub.core.plan import Pause, PauseKind
from agenthub.core.results import Outcome, Reply, Result, Stop
from agenthub.runs.budgets import hold
from agenthub.runs.run import Performed

EVENTS_PER_BATCH = 100
"""A spoken turn may have to wait for one batch."""
MOST_VERSIONS = 5
INTERRUPTED = "The turn was interrupted. What it had begun may or may not have happened, and is not tried again."

_NEW = """
    WITH last AS (SELECT run, sequence FROM chat_turns WHERE conversation = ?1 ORDER BY turn DESC LIMIT 1)
    SELECT events.* FROM runs CROSS JOIN events ON run = runs.id
    WHERE conversation = ?1 AND runs.id >= coalesce((SELECT run FROM last), 0)
        AND (runs.id, sequence) > (coalesce((SELECT run FROM last), 0), coalesce((SELECT sequence FROM last), 0))
    ORDER BY runs.id, sequence LIMIT ?2"""
_PENDING = "SELECT * FROM chat_actions WHERE conversation = ? AND status = 'pending'"


def is_behind(db: sqlite3.Connection, conversation: int, now: float) -> bool:
    pending = pending_action(db, conversation)
    return bool(pending and pending.expires_at <= now) or bool(db.execute(_NEW, (conversation, 1)).fetchone())


def catch_up(db: sqlite3.Connection, conversation: int, now: float) -> None:
    """Enter one batch."""
    adopt(db, conversation)
    events = db.execute(_NEW, (conversation, EVENTS_PER_BATCH)).fetchall()
    for event in events:
        _Entering(db, conversation, event["turn"], event["at"]).enter(event)
        db.execute("UPDATE chat_turns SET sequence = ? WHERE turn = ?", (event["sequence"], event["turn"]))
    pending = db.execute(_PENDING, (conversation,)).fetchone()
    if len(events) < EVENTS_PER_BATCH and pending and pending["expires_at"] <= now:
        _Entering(db, conversation, pending["turn"], pending["expires_at"]).drop_action(Ending.EXPIRED)


def adopt(db: sqlite3.Connection, conversation: int) -> None:
    """Give a conversation that began by voice its row in `chats`."""
    db.execute(
        "INSERT OR IGNORE INTO chats (conversation, created_at) SELECT id, coalesce((SELECT started_at FROM runs"
        " WHERE conversation = ?1 ORDER BY id LIMIT 1), updated_at) FROM conversations WHERE id = ?1",
        (conversation,),
    )


def pending_action(db: sqlite3.Connection, conversation: int) -> ChatPause | None:
    return action_of(row) if (row := db.execute(_PENDING, (conversation,)).fetchone()) else None


def action_of(row: sqlite3.Row) -> ChatPause:
    return ChatPause(
        id=row["id"],
        pause=Pause.model_validate_json(row["pause"]),
        asked_at=row["asked_at"],
        expires_at=row["expires_at"],
        status=Ending(row["status"]),
    )


@dataclass(frozen=True)
class _Entering:
    db: sqlite3.Connection
    conversation: int
    turn: int
    at: float

    def enter(self, event: sqlite3.Row) -> None:
        kind = EventKind(event["kind"])
        if kind in (EventKind.HEARD, EventKind.RESUMED):
            self._open(event)
        elif kind in (EventKind.CALL_STARTED, EventKind.CALL_FINISHED, EventKind.CALL_REFUSED):
            self._call(kind, event["run"], event["position"])
        elif kind is EventKind.DROPPED:
            self.drop_action(Ending.CANCELLED)
        elif self._one("SELECT 1 FROM chat_turns WHERE turn = ? AND stop_reason IS NULL", self.turn):
            self._close(json.loads(event["detail"]) if kind is EventKind.PAUSED and event["detail"] else None)

    def drop_action(self, ending: Ending) -> None:
        if self._end_action(ending):
            self._idle(Stop.CANCELLED)

    def _open(self, event: sqlite3.Row) -> None:
        last = self._one("SELECT * FROM chat_turns WHERE conversation = ? ORDER BY turn DESC", self.conversation)
        if last and last["stop_reason"] is None:
            _Entering(self.db, self.conversation, last["turn"], self.at)._close(None)
        opening, resumes = Opening.model_validate_json(event["detail"] or "{}"), event["kind"] == EventKind.RESUMED
        target = self._one(
            "SELECT id, turn, root, metadata, text FROM chat_messages JOIN chat_turns USING (turn)"
            " JOIN (SELECT id AS turn, text FROM turns) USING (turn) WHERE id = ?",
            opening.message,
        )
        goes_on = resumes or opening.mode not in (Mode.MESSAGE, Mode.EDIT)
        root = target["root"] if target else last["root"] if last and goes_on else self.turn
        self.db.execute(
            "INSERT INTO chat_turns (turn, conversation, run, sequence, root, opening, after_seq)"
            " SELECT ?, conversation, ?, 0, ?, ?, last_seq FROM chats WHERE conversation = ?",
            (self.turn, event["run"], root, event["detail"] or "{}", self.conversation),
        )
        if pending := pending_action(self.db, self.conversation):
            self._end_action(opening.ending or self._ending_by_voice(pending, resumes=resumes))
            if opening.remembers and pending.pause.binding is not None:
                approval = (self.conversation, pending.pause.step.action, pending.pause.binding)
                self.db.execute("INSERT OR IGNORE INTO remembered_approvals VALUES (?, ?, ?)", approval)
        if opening.mode is Mode.EDIT and target:
            self._edit(target, opening.metadata)
        elif opening.mode is Mode.MESSAGE:
            self._log("user.message", message_id=self._message("user", opening.metadata))
        self._log("session.status_running", mode=opening.mode)

    def _ending_by_voice(self, pending: ChatPause, *, resumes: bool) -> Ending:
        if not resumes:
            return Ending.EXPIRED if pending.expires_at <= self.at else Ending.CANCELLED
        if (reply := self._reply()) and reply.outcome is Outcome.CANCELLED:
            return Ending.DENIED
        return Ending.ALLOWED if pending.pause.kind is PauseKind.APPROVAL else Ending.ANSWERED

    def _edit(self, target: sqlite3.Row, metadata: Data) -> None:
        self._truncate(target["id"], target["turn"])
        versions = _versions(target["metadata"], target["text"])
        metadata = metadata | {"edited": True, "editedFrom": message_id(target["id"]), "previousContent": versions}
        self._log("user.message", message_id=self._message("user", metadata), edited=True)

    def _truncate(self, first_message: int, first_turn: int) -> None:
        """The messages go. The turns stay in the journal, so that nothing they did can be done a second time."""
        removed = self.db.execute(
            "DELETE FROM chat_messages WHERE conversation = ? AND id >= ?", (self.conversation, first_message)
        ).rowcount
        self.db.execute(
            "UPDATE chat_turns SET is_withdrawn = 1 WHERE conversation = ? AND turn >= ? AND turn < ?",
            (self.conversation, first_turn, self.turn),
        )
        if removed:
            self._log("session.truncated", from_message_id=message_id(first_message), removed=removed)

    def _call(self, kind: EventKind, run: int, position: int) -> None:
        """A condition's reading, at a position below zero, is no tool call."""
        if position < 0:
            return
        row = self._one(
            "SELECT json_extract(plan, '$[' || ?2 || ']') AS step, action, entity_ids, result FROM runs"
            " LEFT JOIN calls ON run = id AND position = ?2 WHERE id = ?1",
            run,
            position,
        )
        step = json.loads(row["step"] or "{}")
        call: Data = {"tool_call_id": f"call_{run}_{position}", "name": row["action"] or step.get("action")}
        if kind is EventKind.CALL_STARTED:
            devices = {"devices": ids} if (ids := json.loads(row["entity_ids"] or "[]")) else {}
            self._log("agent.tool_use", **call, args=devices | step.get("args", {}))
        elif kind is EventKind.CALL_REFUSED:
            self._log("agent.tool_refused", **call)
        else:
            result = Result.model_validate_json(row["result"])
            succeeded = Performed(result, had_effects=True).succeeded
            targets = [one.model_dump(mode="json", include={"entity_id", "name", "status"}) for one in result.targets]
            self._log("agent.tool_result", **call, result=result.speech, succeeded=succeeded, targets=[*targets])

    def _close(self, asked: Data | None) -> None:
        reply, action = self._reply(), asked and self._ask(asked)
        reason = Stop.ERROR if reply is None else REQUIRES_ACTION if action else reply.stop or END_TURN
        self.db.execute("UPDATE chat_turns SET stop_reason = ? WHERE turn = ?", (reason, self.turn))
        metadata = self._replace_answers(reason) if reply else None
        if metadata is None:
            self.db.execute("UPDATE chat_turns SET is_withdrawn = ? WHERE turn = ?", (reply is not None, self.turn))
            self._log("session.error", message=reply.speech if reply else INTERRUPTED)
        else:
            self._log("agent.message", message_id=self._message("assistant", metadata), stop_reason=reason)
        if action:
            self._log("action.required", action_id=action.id, action_type=action.type)
        self._idle(reason)

    def _ask(self, asked: Data) -> ChatPause | None:
        """An offer to learn a name waits after the plan's end. It holds nothing up, so it is no pending action."""
        self.db.execute(
            "INSERT INTO chat_actions SELECT turns.id, conversation,"
            " 'act_' || turns.id || '-' || CAST(heard_at * 1000 AS INTEGER), ?1, ?2, ?3, 'pending'"
            " FROM turns JOIN runs ON runs.id = run"
            " WHERE turns.id = ?4 AND json_extract(?1, '$.position') < json_array_length(plan)",
            (json.dumps(asked["pause"]), self.at, asked["expires_at"], self.turn),
        )
        return pending_action(self.db, self.conversation)

    def _replace_answers(self, reason: str) -> Data | None:
        """Give the new answer's metadata. None keeps the old answer, after a try that failed and did nothing."""
        own = self._one("SELECT opening, run FROM chat_turns WHERE turn = ?", self.turn)
        opening = Opening.model_validate_json(own["opening"])
        target = self._one("SELECT turn FROM chat_messages WHERE id = ?", opening.message)
        if opening.mode is not Mode.REGENERATE or not target:
            return {}
        old = self.db.execute(
            "SELECT chat_messages.id, metadata, json_extract(reply, '$.speech') AS speech FROM chat_messages"
            " JOIN turns ON turns.id = turn WHERE conversation = ? AND chat_messages.id > ? ORDER BY 1",
            (self.conversation, opening.message),
        ).fetchall()
        acted = self._one("SELECT 1 FROM calls WHERE run = ? AND has_effects", own["run"])
        if old and reason in (Stop.ERROR, Stop.CANCELLED, Stop.BUDGET) and not acted:
            hold(self.db, self.conversation, None)
            return None
        self._truncate(old[0]["id"] if old else (opening.message or 0) + 1, target["turn"])
        if not old:
            return opening.metadata
        versions = _versions(old[0]["metadata"], "\n\n".join(one["speech"] for one in old if one["speech"]))
        return opening.metadata | {"regeneratedFrom": message_id(old[-1]["id"]), "previousContent": versions}

    def _end_action(self, ending: Ending) -> bool:
        if action := pending_action(self.db, self.conversation):
            self.db.execute("UPDATE chat_actions SET status = ? WHERE id = ?", (ending, action.id))
            self._log("action.resolved", action_id=action.id, action_type=action.type, status=ending)
        return action is not None

    def _idle(self, reason: str) -> None:
        self.db.execute("UPDATE chats SET stop_reason = ? WHERE conversation = ?", (reason, self.conversation))
        self._log("session.status_idle", stop_reason=reason)

    def _message(self, role: str, metadata: Data) -> str:
        row = (self.conversation, self.turn, role, self.at, json.dumps(metadata))
        return message_id(self._one("INSERT INTO chat_messages VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id", *row)[0])

    def _log(self, kind: str, /, **data: JsonValue) -> None:
        counting = "UPDATE chats SET last_seq = last_seq + 1 WHERE conversation = ? RETURNING last_seq"
        row = (self.conversation, self._one(counting, self.conversation)[0], self.turn, kind, self.at, json.dumps(data))
        self.db.execute("INSERT INTO chat_events VALUES (?, ?, ?, ?, ?, ?)", row)

    def _reply(self) -> Reply | None:
        stored = self._one("SELECT reply FROM turns WHERE id = ?", self.turn)["reply"]
        return Reply.model_validate_json(stored) if stored else None

    def _one(self, query: str, *values: object) -> sqlite3.Row:
        """Give the first row, which is None if there is none."""
        row: sqlite3.Row = self.db.execute(query, values).fetchone()
        return row


def _versions(metadata: str, content: str) -> list[JsonValue]:
    return [*json.loads(metadata).get("previousContent", ()), content][-MOST_VERSIONS:]
