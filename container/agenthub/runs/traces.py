"""Stores and reads traces. Each goes when its turn does."""

import json
import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import TypeAdapter

from agenthub.core.plan import Model
from agenthub.core.results import Outcome, Reply
from agenthub.core.traces import Path, Span, Trace, Usage
from agenthub.store.database import Database

_SPANS = TypeAdapter(list[Span])
_USAGE = TypeAdapter(list[Usage])
_TRACES = (
    "SELECT traces.*, text, language, area_id, heard_at, reply, public_id FROM traces JOIN turns ON turns.id = turn"
    " JOIN runs ON runs.id = run JOIN conversations ON conversations.id = conversation"
)


class TraceSummary(Model):
    trace_id: str
    conversation_id: str
    created_at: datetime
    text: str
    language: str
    area_id: str | None
    speech: str
    outcome: Outcome
    path: Path
    agents: list[str]
    duration_ms: float
    model_calls: int
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float
    """Of the calls whose price is known."""


class TraceDetail(TraceSummary):
    spans: list[Span]
    usage: list[Usage]


def write_trace(db: sqlite3.Connection, turn: int, trace: Trace) -> None:
    spans = _SPANS.dump_json(sorted(trace.spans, key=lambda span: span.start_ms)).decode()
    row = (turn, trace.path, json.dumps(trace.agents), trace.elapsed_ms, spans, _USAGE.dump_json(trace.usage).decode())
    db.execute("INSERT INTO traces VALUES (?, ?, ?, ?, ?, ?)", row)


@dataclass(frozen=True)
class Traces:
    database: Database

    async def page(self, offset: int, limit: int) -> tuple[list[TraceDetail], int]:
        """Give some traces, newest first, and how many there are."""

        def read(db: sqlite3.Connection) -> tuple[list[TraceDetail], int]:
            rows = db.execute(f"{_TRACES} ORDER BY turn DESC LIMIT ? OFFSET ?", (limit, offset))
            return list(map(_trace, rows)), db.execute("SELECT count(*) FROM traces").fetchone()[0]

        return await self.database.read(read)

    async def get(self, trace_id: str) -> TraceDetail | None:
        row = await self.database.read(lambda db: db.execute(f"{_TRACES} WHERE turn = ?", (trace_id,)).fetchone())
        return _trace(row) if row else None


def _trace(row: sqlite3.Row) -> TraceDetail:
    reply, usage = Reply.model_validate_json(row["reply"]), _USAGE.validate_json(row["usage"])
    return TraceDetail(
        trace_id=str(row["turn"]),
        conversation_id=row["public_id"],
        created_at=datetime.fromtimestamp(row["heard_at"], UTC),
        text=row["text"],
        language=row["language"],
        area_id=row["area_id"],
        speech=reply.speech,
        outcome=reply.outcome,
        path=Path(row["path"]),
        agents=json.loads(row["agents"]),
        duration_ms=row["duration_ms"],
        model_calls=len(usage),
        prompt_tokens=sum(one.prompt_tokens for one in usage),
        completion_tokens=sum(one.completion_tokens for one in usage),
        cost_usd=sum(one.cost_usd or 0 for one in usage),
        spans=_SPANS.validate_json(row["spans"]),
        usage=usage,
    )
