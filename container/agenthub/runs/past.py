"""Reads from the journal what earlier runs did."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from agenthub.actions.situation import Past, PastCall
from agenthub.core.plan import UNDO, Plan
from agenthub.core.results import Result

SATELLITE_MEMORY_S = 600
"""How long a satellite can take back a command from a conversation that has ended."""
MOST_RUNS = 10
MOST_COMMANDS = 50
COMMANDS_SEARCHED_S = 10 * 86_400

_CALLS = (
    "SELECT turn, action, result, calls.started_at, ended_at, area_id FROM calls JOIN turns ON turns.id = calls.turn"
    " WHERE has_effects"
)
_TOUCHED = (
    "SELECT value FROM json_each(entity_ids)"
    " UNION ALL SELECT json_extract(value, '$.entity_id') FROM json_each(result, '$.changes')"
)
"""A call's targets, and the members of its groups and scenes."""
_UNDOS = f"""{_CALLS} AND calls.run >= :run AND action = 'turn.undo' AND iif(
        result IS NULL,
        (SELECT count(DISTINCT conversation) = 1 FROM runs WHERE id IN (:run, calls.run)),
        EXISTS (SELECT 1 FROM json_each(result, '$.undid') WHERE value IN (SELECT value FROM json_each(:turns)))
    ) ORDER BY calls.run DESC"""
_SPEAKERS_RUNS = """
    SELECT id, EXISTS (SELECT 1 FROM calls WHERE run = runs.id AND has_effects) AS changing,
        json_extract(plan, '$[0].action') != 'turn.undo'
        AND EXISTS (SELECT 1 FROM events WHERE run = runs.id AND kind IN ('paused', 'call_refused')) AS held_back
    FROM runs WHERE id IN (
        SELECT id FROM runs WHERE conversation = :conversation
        UNION
        SELECT run FROM turns JOIN runs ON runs.id = run JOIN conversations ON conversations.id = conversation
        WHERE device_id = :device_id AND heard_at > :since AND owner = :owner
    ) ORDER BY id DESC
"""


@dataclass(frozen=True, kw_only=True)
class Standpoint:
    """The run that looks back, and whose it is."""

    run: int
    position: int
    plan: Plan
    conversation: int
    owner: str
    device_id: str | None
    now: float


def read_past(db: sqlite3.Connection, standpoint: Standpoint, entity_ids: Sequence[str]) -> Past:
    if not entity_ids:
        return _own_past(db, standpoint)
    rows = db.execute(
        f"{_CALLS} AND calls.started_at > ? AND EXISTS (SELECT 1 FROM ({_TOUCHED})"
        " WHERE value IN (SELECT value FROM json_each(?))) ORDER BY calls.started_at DESC LIMIT ?",
        (standpoint.now - COMMANDS_SEARCHED_S, json.dumps(entity_ids), MOST_COMMANDS),
    )
    return Past(commands=tuple(map(_call, rows)))


def spent_readings(db: sqlite3.Connection, run: int) -> dict[int, Result]:
    """Give a run's readings of conditions that cannot be taken again, because it has changed what they read."""
    rows = db.execute("SELECT position, result FROM calls WHERE run = ? AND result NOT NULL", (run,))
    results = {position: Result.model_validate_json(result) for position, result in rows}
    changed = {change.entity_id for result in results.values() for change in result.changes}
    return {
        -1 - position: reading
        for position, reading in results.items()
        if position < 0 and any(target.entity_id in changed for target in reading.targets)
    }


def _own_past(db: sqlite3.Connection, standpoint: Standpoint) -> Past:
    if turn := next((step.undoes for step in standpoint.plan if step.undoes), None):
        return _past_of_turns(db, [turn])
    runs = tuple(_calls_of(db, run) for run in _changing_runs(db, standpoint))
    # After an undo, "that" is still what it was for, and that need not be the latest command.
    if runs and len(runs[0]) == 1 and (last := runs[0][0].result) and last.undid:
        return _past_of_turns(db, last.undid)
    return Past(runs=runs)


def _past_of_turns(db: sqlite3.Connection, turns: Sequence[int]) -> Past:
    """Give what these turns of one run did, after each undo that was, or may have been, for them."""
    if (row := db.execute("SELECT run FROM turns WHERE id = ?", (turns[0],)).fetchone()) is None:
        return Past()
    own = tuple(call for call in _calls_of(db, row["run"]) if call.turn in turns and call.action != UNDO)
    undos = db.execute(_UNDOS, {"run": row["run"], "turns": json.dumps(turns)})
    return Past(runs=(*((_call(one),) for one in undos), own))


def _changing_runs(db: sqlite3.Connection, standpoint: Standpoint) -> list[int]:
    rows = db.execute(_SPEAKERS_RUNS, {**vars(standpoint), "since": standpoint.now - SATELLITE_MEMORY_S}).fetchall()
    # "No, the other one" corrects the sentence before it. If that was a question, an older command must stand.
    earlier = [row for row in rows if row["id"] != standpoint.run]
    if standpoint.position == 0 and len(standpoint.plan) > 1 and not (earlier and earlier[0]["changing"]):
        return []
    # After a command that never got to act, "that" is this command, and not the one before it.
    within_reach = takewhile(lambda row: row["changing"] or not row["held_back"] or row["id"] == standpoint.run, rows)
    return [row["id"] for row in within_reach if row["changing"]][:MOST_RUNS]


def _calls_of(db: sqlite3.Connection, run: int) -> tuple[PastCall, ...]:
    return tuple(map(_call, db.execute(f"{_CALLS} AND calls.run = ? ORDER BY position", (run,))))


def _call(row: sqlite3.Row) -> PastCall:
    return PastCall(
        turn=row["turn"],
        action=row["action"],
        result=Result.model_validate_json(row["result"]) if row["result"] else None,
        started_at=row["started_at"],
        ended_at=row["ended_at"] or row["started_at"],
        area_id=row["area_id"],
    )
