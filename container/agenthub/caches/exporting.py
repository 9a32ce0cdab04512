"""Writes the caches as an envelope, a few entries at a time."""

import json
import sqlite3
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from functools import partial

from pydantic import JsonValue

from agenthub import __version__
from agenthub.caches.entries import listed
from agenthub.caches.envelope import VERSION
from agenthub.core.plan import PLAN
from agenthub.core.results import Result
from agenthub.runs.agents.cache import Tier
from agenthub.store.database import Database

BATCH = 25
"""No turn runs while a batch is put into words."""
_BATCH = """
SELECT *, (
    SELECT json_group_array(json(result)) FROM calls WHERE calls.run = cache_entries.run AND tier = 'action'
        AND position >= 0 AND result NOT NULL
) AS results FROM cache_entries WHERE tier = ? AND (id, area_id) > (?, ?) ORDER BY id, area_id LIMIT ?
"""


async def export(database: Database, tiers: Sequence[Tier], now: float) -> AsyncIterator[str]:
    head = {
        "format_version": VERSION,
        "schema_version": VERSION,
        "exported_at": datetime.fromtimestamp(now, UTC).isoformat(),
        "source_app_version": __version__,
        # Entries match by their words, so none depends on a model.
        "embedding_model": None,
    }
    yield json.dumps(head).removesuffix("}") + ', "tiers": {'
    for tier in tiers:
        yield f'{", " if tier is not tiers[0] else ""}"{tier}": ['
        after, comma = ("", ""), ""
        while rows := await database.scan(partial(_batch, tier, after)):
            yield comma + ",".join("\n" + json.dumps(_entry(row), ensure_ascii=False) for row in rows)
            after, comma = (rows[-1]["id"], rows[-1]["area_id"]), ","
        yield "\n]"
    yield "}}\n"


def _batch(tier: Tier, after: tuple[str, str], db: sqlite3.Connection) -> list[sqlite3.Row]:
    return db.execute(_BATCH, (tier, *after, BATCH)).fetchall()


def _entry(row: sqlite3.Row) -> dict[str, JsonValue]:
    entry = listed(row, None).model_dump(mode="json", exclude={"id", "any_room", "stale"})
    entry |= {"confidence": 1.0, "entity_ids": [], "schema_version": VERSION}
    if row["tier"] == Tier.ACTION:
        return entry | _last_use(row)
    return {key: value for key, value in entry.items() if key not in ("plan", "validated_at")}


def _last_use(row: sqlite3.Row) -> dict[str, JsonValue]:
    """The cache holds no speech and no entities, so they come from the journal, where it has them."""
    results = [Result.model_validate(one) for one in json.loads(row["results"])]
    targets = [target for result in results for target in result.targets]
    step, sent = PLAN.validate_json(row["plan"])[0], next((one for one in targets if one.service), None)
    first = sent or next(iter(targets), None)
    return {
        "response_text": " ".join(result.speech for result in results),
        "entity_ids": [*dict.fromkeys(one.entity_id for one in targets)],
        "cached_action": {
            "service": (sent.service if sent and sent.service else step.action).replace(".", "/"),
            "entity_id": first.entity_id if first else "",
            "service_data": sent.service_data if sent else step.args,
        },
    }
