"""Analytics. Rates are percentages, and an average of nothing is null."""

from typing import Annotated, TypeAlias

from fastapi import Query
from pydantic import BaseModel, Field

from agenthub.api.admin.wire import admin
from agenthub.api.catalogue import Route
from agenthub.insights import caching, requests, spending
from agenthub.insights.analytics import Analytics
from agenthub.insights.windows import Chart

Hours = Annotated[int, Query(ge=1, le=720)]


class _Span(BaseModel):
    hours: int = Field(default=24, ge=1, le=720)
    days: int | None = Field(default=None, ge=1, le=30, description="In place of hours: the home's days, with today")


class _Buckets(_Span):
    bucket_minutes: int = Field(default=60, ge=1, le=10_080)


Span: TypeAlias = Annotated[_Span, Query()]
Buckets: TypeAlias = Annotated[_Buckets, Query()]


def analytics_routes(analytics: Analytics) -> list[Route]:
    async def overview(span: Span) -> requests.Summary:
        """Requests, conversations, latency, the share handled locally, cache hits and spend."""
        return await analytics.report(requests.summary, **dict(span))

    async def request_chart(span: Buckets) -> Chart:
        """Requests over time."""
        return await analytics.report(requests.request_chart, **dict(span))

    async def speed(span: Buckets) -> Chart:
        """The mean latency over time, in milliseconds."""
        return await analytics.report(requests.speed_chart, **dict(span))

    async def agents(span: Span) -> requests.AgentReport:
        """Requests, latency, cache hits and errors for each agent."""
        return await analytics.report(requests.agent_report, **dict(span))

    async def cache(span: Buckets) -> caching.CacheReport:
        """Hits, misses and invalidations of both tiers together."""
        return await analytics.report(caching.cache_report, **dict(span))

    async def tiers(span: Buckets) -> caching.TierReport:
        """Hits, misses and invalidations of each tier."""
        return await analytics.report(caching.tier_report, **dict(span))

    async def tokens(span: Buckets) -> spending.TokenReport:
        """Tokens, speed and spend: in all, for each model, and over time."""
        return await analytics.report(spending.token_report, **dict(span))

    async def errors(span: Span) -> requests.ErrorReport:
        """Turns that went wrong, by type and by agent."""
        return await analytics.report(requests.error_report, **dict(span))

    async def rewrite(span: Span) -> requests.RewriteReport:
        """How often a reply was said in the personality's words."""
        return await analytics.report(requests.rewrite_report, **dict(span))

    return [
        admin("GET", "/analytics/overview", overview),
        admin("GET", "/analytics/requests", request_chart),
        admin("GET", "/analytics/speed", speed),
        admin("GET", "/analytics/agents", agents),
        admin("GET", "/analytics/cache", cache),
        admin("GET", "/analytics/cache/tiers", tiers),
        admin("GET", "/analytics/tokens", tokens),
        admin("GET", "/analytics/errors", errors),
        admin("GET", "/analytics/rewrite", rewrite),
    ]
