"""The action tier, which this API calls the response cache. No reply holds a sentence or a plan."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query, Request
from pydantic import Field

from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route
from agenthub.api.manage.wire import manage
from agenthub.api.manage.writing import Remark
from agenthub.caches.upkeep import Partition, Upkeep
from agenthub.config.models import CacheConfig
from agenthub.core.errors import InvalidInputError
from agenthub.core.principal import Permission
from agenthub.insights.analytics import Analytics
from agenthub.insights.caching import tier_report
from agenthub.runs.agents.cache import LONGEST_CACHED_TEXT, Tier, is_on

CACHE = "/storage/response-cache"


class CacheCapabilities(View):
    backend: Literal["sqlite"] = "sqlite"
    stores: Literal["plans"] = Field(default="plans", description="Never speech, nor resolved targets")
    exact: Literal[True] = True
    semantic: Literal[False] = Field(default=False, description="On and off embed almost alike")
    selectors: list[str] = Field(description="What `invalidate` and `flush` can be narrowed by")
    longest_text_chars: int
    max_entries: int
    unused_days: float = Field(description="An entry that is not used for this long goes")


class CacheHealth(View):
    status: Literal["healthy", "disabled", "degraded"]
    reason: str | None
    epoch: int


class CacheStats(View):
    enabled: bool
    epoch: int
    entries: int
    max_entries: int
    stale: int | None = Field(description="Made for another home or other agents. Null while Home Assistant is away")
    validated: int
    hours: int = Field(description="The window of the figures below")
    hits: int
    misses: int
    hit_rate: float = Field(description="In percent")
    invalidations: int


class CacheCandidate(Body):
    configuration: CacheConfig = Field(description="As `cache` in the config. What is left out has its default")


class CacheTrial(View):
    valid: Literal[True] = True
    persisted: Literal[False] = False
    healthy: bool = Field(description="The database takes writes")
    round_trip: bool = Field(description="An entry that was stored under this config was found again")
    would_evict: int | None = Field(description="Entries that the next new plan would push out. Null if not healthy")
    warnings: list[Remark]


class Invalidation(Body):
    selector: Partition
    dry_run: bool = Field(default=True, description="Only count")


class Flushing(Body):
    selector: Partition = Field(default=Partition(), description="Without one, every plan")


class Evicted(View):
    dry_run: bool
    matched: int
    deleted: int
    epoch: int


@dataclass(frozen=True)
class ResponseCacheRoutes:
    upkeep: Upkeep
    analytics: Analytics

    def routes(self) -> list[Route]:
        reading, invalidating, managing = Permission.CACHE_READ, Permission.CACHE_INVALIDATE, Permission.CACHE_MANAGE
        return [
            manage("GET", f"{CACHE}/capabilities", reading, self.capabilities),
            manage("GET", f"{CACHE}/health", reading, self.health),
            manage("GET", f"{CACHE}/stats", reading, self.stats),
            manage("POST", f"{CACHE}/test", managing, self.test, only_reads=True),
            manage("POST", f"{CACHE}/invalidate", invalidating, self.invalidate, action="cache.invalidate"),
            manage("POST", f"{CACHE}/flush", managing, self.flush, action="cache.flush"),
        ]

    async def capabilities(self) -> CacheCapabilities:
        """Tell what the response cache keeps, and within which limits."""
        config = self.upkeep.caches.turns.lineup.config
        return CacheCapabilities(
            selectors=list(Partition.model_fields),
            longest_text_chars=LONGEST_CACHED_TEXT,
            max_entries=config.cache.action.max_entries,
            unused_days=config.retention_days,
        )

    async def health(self) -> CacheHealth:
        """Tell whether the response cache is in use, and can be read and written."""
        caches, epoch = self.upkeep.caches, await self.upkeep.epoch()
        if not is_on(caches.turns.lineup.config.cache, Tier.ACTION):
            return CacheHealth(status="disabled", reason="The config switches it off.", epoch=epoch)
        problem = await caches.database.problem()
        return CacheHealth(status="degraded" if problem else "healthy", reason=problem, epoch=epoch)

    async def stats(self, hours: Annotated[int, Query(ge=1, le=24 * 30)] = 24) -> CacheStats:
        """Count the response cache's entries, hits and misses."""
        held = await self.upkeep.caches.stats(Tier.ACTION)
        return CacheStats(
            **dict((await self.analytics.report(tier_report, hours)).tiers[Tier.ACTION]),
            **held.model_dump(include={"enabled", "max_entries", "stale", "validated"}),
            epoch=await self.upkeep.epoch(),
            hours=hours,
        )

    async def test(self, body: CacheCandidate) -> CacheTrial:
        """Check a config for the caches, and try it on the stored entries. Nothing is kept."""
        config, caches = body.configuration, self.upkeep.caches
        warnings = []
        if not is_on(config, Tier.ACTION):
            warnings.append(Remark(path="action.enabled" if config.enabled else "enabled", message="no plan is kept"))
        elif config.validator.enabled and not caches.turns.lineup.orchestrator.models.has(config.validator.model):
            warnings.append(Remark(path="validator.model", message="there is no model to judge the plans"))
        if problem := await caches.database.problem():
            warnings.append(Remark(path="", message=problem))
            return CacheTrial(healthy=False, round_trip=False, would_evict=None, warnings=warnings)
        trial = await self.upkeep.trial(config)
        return CacheTrial(healthy=True, round_trip=trial.is_used, would_evict=trial.evicted, warnings=warnings)

    async def invalidate(self, body: Invalidation) -> Evicted:
        """Count the cached plans that fit a selector, or with `dry_run: false` remove them."""
        if body.selector.is_everything:
            raise InvalidInputError(f"selector: give any of {', '.join(Partition.model_fields)}. For all, use flush.")
        if body.dry_run:
            matched = await self.upkeep.count(body.selector)
            return Evicted(dry_run=True, matched=matched, deleted=0, epoch=await self.upkeep.epoch())
        count, epoch = await self.upkeep.remove(body.selector, new_epoch=False)
        return Evicted(dry_run=False, matched=count, deleted=count, epoch=epoch)

    async def flush(self, request: Request, body: Flushing | None = None) -> Evicted:
        """Remove all cached plans, or those of a selector, and start a new epoch. Turns in flight then store none."""
        if request.query_params:
            raise InvalidInputError("Give the selector in the body. Without one there, every entry would be removed.")
        count, epoch = await self.upkeep.remove((body or Flushing()).selector, new_epoch=True)
        return Evicted(dry_run=False, matched=count, deleted=count, epoch=epoch)
