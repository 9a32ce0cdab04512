"""The overview, and the health of each part."""

from agenthub.api.admin.analytics import Hours
from agenthub.api.admin.wire import View, admin
from agenthub.api.catalogue import Route
from agenthub.insights.analytics import Analytics
from agenthub.insights.caching import cache_hit_rate
from agenthub.insights.requests import Summary, count_requests, summary
from agenthub.insights.status import Health, ServerHealth, Status
from agenthub.plugin_host.plugins import PluginInfo, Plugins


class Overview(View):
    recent_requests: int
    cache_hit_rate: float
    agent_count: int
    entity_count: int
    """Of those that are exposed."""
    mcp_server_count: int
    time_range_hours: int


class ExtendedOverview(Overview):
    analytics: Summary
    mcp_servers: list[ServerHealth]
    plugins: list[PluginInfo]


def overview_routes(analytics: Analytics, status: Status, plugins: Plugins) -> list[Route]:
    def with_counts(hours: int, requests: int, hit_rate: float) -> Overview:
        return Overview(
            recent_requests=requests,
            cache_hit_rate=hit_rate,
            agent_count=status.agent_count,
            entity_count=status.entities().exposed,
            mcp_server_count=status.servers().total,
            time_range_hours=hours,
        )

    async def overview(hours: Hours = 24) -> Overview:
        """A few figures for a landing page."""
        requests = await analytics.report(count_requests, hours)
        return with_counts(hours, requests, await analytics.report(cache_hit_rate, hours))

    async def extended_overview(hours: Hours = 24) -> ExtendedOverview:
        """Also the analytics' summary, each MCP server and each plugin."""
        figures = await analytics.report(summary, hours)
        compact = with_counts(hours, figures.total_requests, figures.cache_hit_rate)
        return ExtendedOverview(
            **dict(compact), analytics=figures, mcp_servers=status.servers().servers, plugins=await plugins.all()
        )

    async def health() -> Health:
        """The state of each part. It is 200 whatever they are."""
        return await status.health()

    return [
        route
        for prefix in ("/dashboard", "")
        for route in (
            admin("GET", f"{prefix}/overview", overview),
            admin("GET", f"{prefix}/overview/extended", extended_overview),
            admin("GET", f"{prefix}/health/extended", health),
        )
    ]
