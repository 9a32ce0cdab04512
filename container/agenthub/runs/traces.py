"""Stores traces. Each goes when its turn does."""

import json
import sqlite3

from pydantic import TypeAdapter

from agenthub.core.traces import Span, Trace, Usage

SPANS = TypeAdapter(list[Span])
USAGE = TypeAdapter(list[Usage])


def write_trace(db: sqlite3.Connection, turn: int, trace: Trace) -> None:
    spans = SPANS.dump_json(sorted(trace.spans, key=lambda span: span.start_ms)).decode()
    row = (turn, trace.path, json.dumps(trace.agents), trace.elapsed_ms, spans, USAGE.dump_json(trace.usage).decode())
    notes = (trace.action_hit, trace.routing_hit, trace.rewritten, trace.model_failure)
    db.execute("INSERT INTO traces VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, *notes))
