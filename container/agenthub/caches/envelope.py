"""The version 4 envelope: its entries, and reading one that nobody vouches for."""

import json
import sqlite3
from codecs import BOM_UTF8
from collections.abc import Collection
from contextlib import closing
from datetime import datetime
from typing import Annotated, BinaryIO

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints

from agenthub.core.errors import RejectedError
from agenthub.core.plan import Plan
from agenthub.runs.agents.cache import LONGEST_CACHED_TEXT, Tier

VERSION = 4
MOST_ENTRIES = 100_000
"""In one tier."""
LONGEST_ENTRY_CHARS = 65_536
MOST_STEPS = 50


class _Lenient(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)


class CachedAction(_Lenient):
    service: str
    entity_id: str
    service_data: dict[str, JsonValue] | None = None


class RoutingEntry(_Lenient):
    query_text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_CACHED_TEXT)]
    language: Annotated[str, StringConstraints(strip_whitespace=True, max_length=35)]
    agent_id: str = Field(max_length=200)
    agents: tuple[str, ...] | None = None
    """Only this hub writes it."""
    confidence: float | None = 1
    entity_ids: tuple[str, ...] | None = ()
    origin_area_id: str | None = None
    hit_count: int = Field(default=0, ge=0, le=2**53)
    created_at: datetime | None = None
    last_accessed: datetime | None = None
    schema_version: int = VERSION


class ActionEntry(RoutingEntry):
    response_text: str = ""
    cached_action: CachedAction | None = None
    plan: Plan | None = Field(default=None, min_length=1, max_length=MOST_STEPS)
    validated_at: datetime | None = None


def read_envelope(file: BinaryIO, tiers: Collection[Tier]) -> dict[Tier, list[str | None]]:
    """Give the JSON of each entry, or None for what cannot be one. This blocks.

    SQLite splits the file because it lets go of the GIL. `json.loads` would stop every turn for seconds.
    """
    try:
        content = _in_utf8(file.read())
        with closing(sqlite3.connect(":memory:")) as db:
            return {tier: _entries(db, content, tier) for tier in _checked_tiers(db, content) if tier in tiers}
    except (UnicodeError, sqlite3.OperationalError) as error:
        raise RejectedError("The file is not JSON, or is cut off.") from error


def _in_utf8(content: bytes) -> bytes:
    encoding = json.detect_encoding(content)
    return content.removeprefix(BOM_UTF8) if encoding.startswith("utf-8") else content.decode(encoding).encode()


def _checked_tiers(db: sqlite3.Connection, content: bytes) -> list[Tier]:
    versions = "SELECT key FROM json_each(CAST(? AS TEXT)) WHERE key LIKE '%version' AND atom = ?"
    current = {key for (key,) in db.execute(versions, (content, VERSION))}
    if wrong := [key for key in ("format_version", "schema_version") if key not in current]:
        raise RejectedError(f"{wrong[0]}: must be {VERSION}. Export the cache again with a current version.")
    types = "SELECT key, type FROM json_each(CAST(? AS TEXT), '$.tiers') LIMIT 3"
    found = db.execute(types, (content,)).fetchall()
    if not 0 < len(found) == len({key for key, kind in found if key in list(Tier) and kind == "array"}):
        raise RejectedError("tiers: must hold `routing`, `action` or both, each a list of entries.")
    return [Tier(key) for key, _ in found]


def _entries(db: sqlite3.Connection, content: bytes, tier: Tier) -> list[str | None]:
    rows = db.execute(
        "SELECT iif(type = 'object' AND length(value) <= ?, value, NULL) FROM json_each(CAST(? AS TEXT), ?) LIMIT ?",
        (LONGEST_ENTRY_CHARS, content, f"$.tiers.{tier}", MOST_ENTRIES + 1),
    )
    if len(entries := [entry for (entry,) in rows]) > MOST_ENTRIES:
        raise RejectedError(f"tiers.{tier}: must have at most {MOST_ENTRIES} entries.")
    return entries
