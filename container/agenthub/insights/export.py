"""Traces as CSV. SQLite writes the cells, so that a long export does not hold up the turns."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from datetime import datetime, tzinfo
from functools import partial, reduce

from agenthub.core.pacing import BREATHER_S
from agenthub.insights.filters import Filter, Values
from agenthub.insights.records import Records
from agenthub.insights.traces import TRACES
from agenthub.wording.flags import personal_data

ROWS_PER_PIECE = 200
_TEXTS = (
    *("trace_id", "conversation_id", "owner", "text", "speech", "language", "area_id", "device_name"),
    *("path", "outcome", "error", "agents", "label"),
)
_NUMBERS = ("duration_ms", "model_calls", "prompt_tokens", "completion_tokens", "cost_usd")
_SHOWN = {
    "agents": "(SELECT group_concat(value, ' ') FROM json_each(agents))",
    "cost_usd": "printf('%.8f', cost_usd)",
}
# Without the byte order mark, Excel does not take the file for UTF-8.
_HEAD = "\ufeff" + ",".join(("created_at", *_TEXTS, *_NUMBERS)) + "\r\n"


def _text_cell(value: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a formula."""
    guard = f"iif(substr({value}, 1, 1) IN ('=', '+', '-', '@', char(9), char(13)), '''', '')"
    return f"""'"' || coalesce({guard} || replace({value}, '"', '""'), '') || '"'"""


_CELLS = " || ',' || ".join(
    (*(_text_cell(_SHOWN.get(name, name)) for name in _TEXTS), *(_SHOWN.get(name, name) for name in _NUMBERS))
)


async def export(records: Records, chosen: Filter, zone: tzinfo, *, redacts: bool) -> AsyncIterator[str]:
    """Newest first. A bad filter, or a database that fails, raises here and not after the reply has begun."""
    where, values = chosen.where(zone)
    (newest,) = await records.read(lambda db: db.execute("SELECT max(turn) FROM digests").fetchone())

    async def pieces(last: int) -> AsyncIterator[str]:
        yield _HEAD
        while last:
            piece, last = await records.database.scan(
                partial(_piece, where, {**values, "last": last}, zone, redacts=redacts)
            )
            yield piece
            await asyncio.sleep(BREATHER_S)

    return pieces(newest or 0)


def _piece(where: str, values: Values, zone: tzinfo, db: sqlite3.Connection, *, redacts: bool) -> tuple[str, int]:
    """Give some lines, and the turn to go on from, or 0."""
    found = (
        f"SELECT turn FROM digests NOT INDEXED WHERE turn <= :last AND path NOT NULL AND {where}"
        f" ORDER BY turn DESC LIMIT {ROWS_PER_PIECE}"
    )
    query = (
        f"SELECT turn, created_at, text, speech, {_CELLS} FROM ({TRACES} WHERE turn IN ({found})) ORDER BY turn DESC"
    )
    rows = db.execute(query, values).fetchall()
    lines = []
    for _, at, text, speech, cells in rows:
        flags = [*personal_data(text), *personal_data(speech or "")] if redacts else []
        longest_first = sorted((one.text for one in flags), key=len, reverse=True)
        shown = reduce(lambda line, one: line.replace(one, "*" * len(one)), longest_first, cells)
        lines.append(f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M:%S},{shown}\r\n")
    return "".join(lines), rows[-1]["turn"] - 1 if len(rows) == ROWS_PER_PIECE else 0
