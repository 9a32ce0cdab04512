"""The version 4 envelope: its entries, and reading one that nobody vouches for."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, BinaryIO, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StringConstraints

from agenthub.caches.cursor import Cursor
from agenthub.core.errors import RejectedError
from agenthub.core.plan import Plan
from agenthub.runs.agents.cache import LONGEST_CACHED_TEXT, Tier

VERSION = 4
MOST_ENTRIES = 100_000
"""In one tier."""
LONGEST_ENTRY_CHARS = 65_536
LONGEST_VALUE_CHARS = 4 * LONGEST_ENTRY_CHARS
MOST_STEPS = 50

_VERSIONS = ("format_version", "schema_version")
_NOT_JSON = f"The file is not JSON, is cut off, or has an entry of more than {LONGEST_VALUE_CHARS} characters."
_NO_TIERS = "tiers: must hold `routing`, `action` or both, each a list of entries."

Entry: TypeAlias = tuple[Tier, str | None]
"""Its JSON, or None for what cannot be an entry."""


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


def read_envelope(file: BinaryIO, tiers: list[Tier]) -> Iterator[Entry]:
    """Give the entries, and note in `tiers` those that the file has. This blocks, and may raise RejectedError last."""
    try:
        yield from _entries(Cursor(file, LONGEST_VALUE_CHARS), tiers)
    except (ValueError, RecursionError) as error:
        raise RejectedError(_NOT_JSON) from error


def _entries(cursor: Cursor, tiers: list[Tier]) -> Iterator[Entry]:
    versions = set[str]()
    for key in cursor.fields():
        if key == "tiers":
            yield from _tiers(cursor, tiers)
        elif key not in _VERSIONS:
            cursor.value()
        elif cursor.value()[0] == VERSION:
            versions.add(key)
        else:
            raise _outdated(key)
    if cursor.peek():
        raise ValueError("something follows the envelope")
    if missing := [key for key in _VERSIONS if key not in versions]:
        raise _outdated(missing[0])
    if not tiers:
        raise RejectedError(_NO_TIERS)


def _outdated(key: str) -> RejectedError:
    return RejectedError(f"{key}: must be {VERSION}. Export the cache again with a current version.")


def _tiers(cursor: Cursor, seen: list[Tier]) -> Iterator[Entry]:
    if cursor.peek() != "{":
        raise RejectedError(_NO_TIERS)
    for key in cursor.fields():
        if key not in list(Tier) or key in seen or cursor.peek() != "[":
            raise RejectedError(_NO_TIERS)
        seen.append(Tier(key))
        for number, _ in enumerate(cursor.members("[", "]"), 1):
            if number > MOST_ENTRIES:
                raise RejectedError(f"tiers.{key}: must have at most {MOST_ENTRIES} entries.")
            value, text = cursor.value()
            yield seen[-1], text if isinstance(value, dict) and len(text) <= LONGEST_ENTRY_CHARS else None
