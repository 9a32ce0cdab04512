"""Analytics. Rates are percentages, and an average of nothing is null."""

from typing import Annotated

from fastapi import Query

from agenthub.api.admin.wire import admin
from agenthub.api.catalogue import Route
from agenthub.insights import caching, requests, spending
from agenthub.insights.analytics import Analytics
from agenthub.insights.windows import Chart

Hours = Annotated[int, Query(ge=1, le=720)]
Minutes = Annotated[int, Query(ge=1, le=10_080)]


def analytics_routes(analytics: Analytics) -> list[Route]:
    async def overview(hours: Hours = 24) -> requests.Summary:
        """Requests, conversations, latency, the share handled locally, cache hits and spend."""
        return await analytics.report(requests.summary, hours)

    async def request_chart(hours: Hours = 24, bucket_minutes: Minutes = 60) -> Chart:
        """Requests over time."""
        return await analytics.report(requests.request_chart, hours, bucket_minutes)

    async def agents(hours: Hours = 24) -> requests.AgentReport:
        """Requests, latency, cache hits and errors for each agent."""
        return await analytics.report(requests.agent_report, hours)

    async def cache(hours: Hours = 24, bucket_minutes: Minutes = 60) -> caching.CacheReport:
        """Hits, misses and invalidations of both tiers together."""
        return await analytics.report(caching.cache_report, hours, bucket_minutes)

    async def tiers(hours: Hours = 24, bucket_minutes: Minutes = 60) -> caching.TierReport:
        """Hits, misses and invalidations of each tier."""
        return await analytics.report(caching.tier_report, hours, bucket_minutes)

    async def tokens(hours: Hours = 24, bucket_minutes: Minutes = 60) -> spending.TokenReport:
        """Tokens, speed and spend: in all, for each model, and over time."""
        return await analytics.report(spending.token_report, hours, bucket_minutes)

    async def errors(hours: Hours = 24) -> requests.ErrorReport:
        """Turns that went wrong, by type and by agent."""
        return await analytics.report(requests.error_report, hours)

    async def rewrite(hours: Hours = 24) -> requests.RewriteReport:
        """How often a reply was said in the personality's words."""
        return await analytics.report(requests.rewrite_report, hours)

    return [
        admin("GET", "/analytics/overview", overview),
        admin("GET", "/analytics/requests", request_chart),
        admin("GET", "/analytics/agents", agents),
        admin("GET", "/analytics/cache", cache),
        admin("GET", "/analytics/cache/tiers", tiers),
        admin("GET", "/analytics/tokens", tokens),
        admin("GET", "/analytics/errors", errors),
        admin("GET", "/analytics/rewrite", rewrite),
    ]
