"""Finds traces, and labels them."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import TypeVar

from agenthub.core.errors import NotFoundError
from agenthub.core.plan import UNDO, Model
from agenthub.core.results import Outcome, Result, TargetResult
from agenthub.core.text import searchable
from agenthub.core.traces import Path, Span, Usage
from agenthub.insights.filters import Filter, Values
from agenthub.insights.records import Records
from agenthub.runs.traces import SPANS, USAGE
from agenthub.wording.flags import masked_in

T = TypeVar("T", bound="TraceSummary")

NO_SUCH_TRACE = "There is no such trace. It may be older than the retention period."
TRACES = """
    SELECT turns.id AS turn, CAST(turns.id AS TEXT) AS trace_id, public_id AS conversation_id, owner,
        heard_at AS created_at, text, language, area_id, device_id, device_name,
        json_extract(reply, '$.speech') AS speech, outcome, error, traces.path, traces.agents, label,
        traces.duration_ms, json_array_length(usage) AS model_calls,
        (SELECT coalesce(sum(json_extract(value, '$.prompt_tokens')), 0) FROM json_each(usage)) AS prompt_tokens,
        (SELECT coalesce(sum(json_extract(value, '$.completion_tokens')), 0) FROM json_each(usage))
            AS completion_tokens,
        (SELECT total(json_extract(value, '$.cost_usd')) FROM json_each(usage)) AS cost_usd
    FROM digests JOIN traces USING (turn) LEFT JOIN trace_labels USING (turn) JOIN turns ON turns.id = turn
    JOIN conversations ON conversations.id = digests.conversation"""


class TraceSummary(Model):
    trace_id: str
    conversation_id: str
    owner: str
    created_at: datetime
    text: str
    language: str
    area_id: str | None
    device_id: str | None
    device_name: str | None
    speech: str
    outcome: Outcome
    error: str | None
    path: Path
    agents: list[str]
    label: str | None
    duration_ms: float
    model_calls: int
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float
    """Of the calls whose price is known."""


class JournalledCall(Model):
    position: int
    """Of its step in the plan. The condition of the step at n is read at -1 - n."""
    action: str
    has_effects: bool
    entity_ids: list[str]
    status: str
    started_at: datetime
    ended_at: datetime | None
    speech: str | None
    targets: tuple[TargetResult, ...]
    failed: bool
    """For a call that has no targets to tell it by."""
    reversible: bool
    """It changed something that an undo could restore."""
    undid: list[str]
    """For an undo, the traces that it was for."""


class TraceDetail(TraceSummary):
    spans: list[Span]
    usage: list[Usage]
    calls: list[JournalledCall]


@dataclass(frozen=True)
class Traces:
    records: Records
    zone: Callable[[], tzinfo]
    redacts: Callable[[], bool]
    """Personal data is masked on the way out. The journal keeps it, since a conversation goes on from there."""

    async def page(self, chosen: Filter, offset: int, limit: int) -> tuple[list[TraceSummary], int]:
        """Give some traces, newest first, and how many there are."""
        where, values = chosen.where(self.zone())
        found = f"SELECT turn FROM digests NOT INDEXED WHERE path NOT NULL AND {where} ORDER BY turn DESC"

        def read(db: sqlite3.Connection) -> tuple[list[TraceSummary], int]:
            turns, total = page_of(db, found, values, offset, limit)
            rows = db.execute(f"{TRACES} WHERE turn IN (SELECT value FROM json_each(?)) ORDER BY 1 DESC", (turns,))
            return [self._shown(TraceSummary.model_validate(_fields(row))) for row in rows], total

        return await self.records.read(read)

    async def get(self, trace_id: str) -> TraceDetail:
        def read(db: sqlite3.Connection) -> TraceDetail:
            if (row := db.execute(f"{TRACES} WHERE turn = ?", (trace_id,)).fetchone()) is None:
                raise NotFoundError(NO_SUCH_TRACE)
            spans, usage = db.execute("SELECT spans, usage FROM traces WHERE turn = ?", (row["turn"],)).fetchone()
            more = {"spans": SPANS.validate_json(spans), "usage": USAGE.validate_json(usage)}
            return self._shown(TraceDetail.model_validate({**_fields(row), **more, "calls": calls_of(db, row["turn"])}))

        return await self.records.read(read)

    def _shown(self, trace: T) -> T:
        return masked_in(trace, "text", "speech", "spans", "calls") if self.redacts() else trace

    async def labels(self) -> dict[str, int]:
        """Give the labels in use, each with the number of its traces."""
        query = "SELECT label, count(*) FROM trace_labels GROUP BY folded"
        return await self.records.read(lambda db: dict(db.execute(query).fetchall()))

    async def set_label(self, trace_id: str, label: str) -> str | None:
        """Give the label as it is stored: one that is in use keeps its spelling. An empty one clears it."""

        def change(db: sqlite3.Connection) -> str | None:
            if not db.execute("SELECT 1 FROM traces WHERE turn = ?", (trace_id,)).fetchone():
                raise NotFoundError(NO_SUCH_TRACE)
            db.execute("DELETE FROM trace_labels WHERE turn = ?", (trace_id,))
            if not (folded := searchable(label)):
                return None
            known = db.execute("SELECT label FROM trace_labels WHERE folded = ? LIMIT 1", (folded,)).fetchone()
            stored: str = known["label"] if known else label
            db.execute("INSERT INTO trace_labels VALUES (?, ?, ?)", (trace_id, stored, folded))
            return stored

        return await self.records.database.write(change)


def page_of(db: sqlite3.Connection, found: str, values: Values, offset: int, limit: int) -> tuple[str, int]:
    """Run a query for ids once. Give a page of them, as JSON, and how many there are."""
    ids, total = db.execute(
        f"WITH found (id) AS MATERIALIZED ({found} LIMIT -1) SELECT"
        " (SELECT json_group_array(id) FROM (SELECT id FROM found LIMIT :limit OFFSET :offset)),"
        " (SELECT count(*) FROM found)",
        {**values, "limit": limit, "offset": offset},
    ).fetchone()
    return ids, total


def calls_of(db: sqlite3.Connection, turn: int) -> list[JournalledCall]:
    query = "SELECT calls.* FROM turns JOIN calls USING (run) WHERE id = ? AND turn = id ORDER BY started_at, position"
    return [_call(row) for row in db.execute(query, (turn,))]


def _call(row: sqlite3.Row) -> JournalledCall:
    result = Result.model_validate_json(row["result"]) if row["result"] else None
    return JournalledCall(
        **{key: row[key] for key in ("position", "action", "has_effects", "status", "started_at", "ended_at")},
        entity_ids=json.loads(row["entity_ids"]),
        speech=result.speech if result else None,
        targets=result.targets if result else (),
        failed=bool(result and result.failed),
        reversible=bool(result and result.is_reversible and row["action"] != UNDO),
        undid=[str(turn) for turn in result.undid] if result else [],
    )


def _fields(row: sqlite3.Row) -> dict[str, object]:
    return {**{key: row[key] for key in TraceSummary.model_fields}, "agents": json.loads(row["agents"])}
