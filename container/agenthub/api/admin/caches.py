"""The caches, and their validator."""

from collections.abc import Callable
from typing import Annotated, Literal, TypeAlias

from fastapi import Form, Query, UploadFile
from fastapi.responses import StreamingResponse

from agenthub.api.admin.history import Paging, Text
from agenthub.api.admin.typed import LOWER
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.caches.entries import CacheEntries, Listed, TierStats
from agenthub.caches.envelope import VERSION
from agenthub.caches.exporting import export
from agenthub.caches.importing import Importer
from agenthub.core.errors import InvalidInputError, TooLargeError
from agenthub.runs.agents.cache import Tier
from agenthub.runs.agents.validator import Validation, Validator

LARGEST_FILE_BYTES = 50 * 1024 * 1024
FORM_BYTES = 16 * 1024
"""For what a form holds beside its file."""

TypedTier: TypeAlias = Annotated[Tier, LOWER]


class Stats(View):
    routing: TierStats
    action: TierStats


class Browsing(Paging):
    tier: TypedTier = Tier.ROUTING
    search: Text = ""


class EntryPage(View):
    entries: list[Listed]
    total: int
    page: int
    per_page: int


class Flush(Body):
    tier: TypedTier | None = None


class Removed(Done):
    removed: dict[Tier, int]


class TierImport(View):
    imported: int
    skipped: int
    re_embedded: Literal[0] = 0
    warnings: list[str]
    """The reason for each entry that was skipped."""


class Imported(Done):
    mode: str
    format_version: int = VERSION
    warnings: list[str]
    tiers: dict[Tier, TierImport]


class ValidationHistory(View):
    history: list[Validation]


def cache_routes(caches: CacheEntries) -> list[Route]:
    async def cache_stats() -> Stats:
        """What each tier holds."""
        return Stats(routing=await caches.stats(Tier.ROUTING), action=await caches.stats(Tier.ACTION))

    async def list_entries(query: Annotated[Browsing, Query()]) -> EntryPage:
        """A tier's entries, the most recently used first."""
        found, total = await caches.page(query.tier, query.search, query.offset, query.per_page)
        return EntryPage(entries=found, total=total, page=query.page, per_page=query.per_page)

    async def delete_entry(entry_id: str, tier: TypedTier = Tier.ROUTING) -> Removed:
        """Forget one sentence in one tier, for every room."""
        return Removed(removed={tier: await caches.remove(tier, entry_id)})

    async def flush_cache(flush: Flush | None = None) -> Removed:
        """Empty one tier, or both."""
        return Removed(removed=await caches.flush([flush.tier] if flush and flush.tier else [*Tier]))

    async def export_cache(tier: Annotated[Literal["routing", "action", "all"], LOWER] = "all") -> StreamingResponse:
        """The version 4 envelope."""
        pieces = export(caches.database, [*Tier] if tier == "all" else [Tier(tier)], caches.turns.clock())
        headers = {"Content-Disposition": f'attachment; filename="agenthub-cache-{tier}.json"'}
        return StreamingResponse(pieces, media_type="application/json", headers=headers)

    return [
        admin("GET", "/cache/stats", cache_stats),
        admin("GET", "/cache/entries", list_entries),
        admin("DELETE", "/cache/entries/{entry_id}", delete_entry),
        admin("POST", "/cache/flush", flush_cache),
        admin("GET", "/cache/export", export_cache),
    ]


def import_routes(importer: Importer) -> list[Route]:
    async def import_cache(
        file: UploadFile,
        mode: Annotated[Literal["merge", "replace"], LOWER, Form()] = "merge",
        tiers: Annotated[str, Form()] = "routing,action",
    ) -> Imported:
        """Take from an envelope the entries that are safe in this home, and say why the others are not."""
        if (file.size or 0) > LARGEST_FILE_BYTES:
            raise TooLargeError(f"The file is larger than {LARGEST_FILE_BYTES} bytes.")
        chosen = _tiers(tiers)
        found = await importer.take(file.file, chosen, replace=mode == "replace")
        untouched = [tier for tier in chosen if tier not in found or found[tier].failed]
        return Imported(
            mode=mode,
            warnings=[f"The file has no usable {tier} entries, so that tier was left as it was." for tier in untouched],
            tiers={
                tier: TierImport(imported=len(one.rows), skipped=len(one.reasons), warnings=one.reasons)
                for tier, one in found.items()
            },
        )

    return [admin("POST", "/cache/import", import_cache, largest_body_bytes=LARGEST_FILE_BYTES + FORM_BYTES)]


def validation_routes(validator: Callable[[], Validator]) -> list[Route]:
    async def validate_cache() -> Validation:
        """Have a model judge the next batch of cached plans now."""
        return await validator().validate()

    async def validation_history() -> ValidationHistory:
        """The latest validations, newest first."""
        return ValidationHistory(history=await validator().history())

    return [
        admin("POST", "/cache/validate", validate_cache),
        admin("GET", "/cache/validate/history", validation_history),
    ]


def _tiers(listed: str) -> list[Tier]:
    names = set(listed.lower().replace(",", " ").split())
    if not names or not names <= set(Tier):
        raise InvalidInputError("tiers: must be routing, action, or both with a comma between")
    return [tier for tier in Tier if tier in names]
