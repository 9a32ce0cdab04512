"""Figures on requests: the turns that somebody said and that came to a reply."""

import json
import math
import sqlite3
from collections import Counter, defaultdict

from agenthub.core.plan import Model
from agenthub.core.traces import Path
from agenthub.insights.caching import cache_hit_rate
from agenthub.insights.windows import Chart, Window, mean, percent

_UNSAID = (Path.SCHEDULE.value, Path.ADMIN.value)
_SAID = f"path NOT IN {_UNSAID}"
"""Word for word the condition of the indexes on requests."""
_REQUESTS = f"digests INDEXED BY requests_by_time WHERE {_SAID}"
_PATHS = {path.value: f"count(*) FILTER (WHERE path = '{path}')" for path in Path if path not in _UNSAID}
_HANDLED_LOCALLY = "count(*) FILTER (WHERE path != 'model' AND outcome != 'not_understood')"


class Summary(Model):
    hours: int
    total_requests: int
    total_conversations: int
    avg_latency_ms: float | None
    p50_latency_ms: float | None
    p95_latency_ms: float | None
    cache_hit_rate: float
    local_requests: int
    """Those that were understood with no model."""
    local_share: float
    by_path: dict[str, int]
    cost_usd: float


class AgentFigures(Model):
    agent_id: str
    request_count: int
    avg_latency_ms: float | None
    model_requests: int
    cache_hits: int
    cache_misses: int
    errors: int


class AgentReport(Model):
    hours: int
    agents: list[AgentFigures]
    """The busiest first. A request counts for each agent that served it."""
    without_agent: int


class ErrorReport(Model):
    hours: int
    total_errors: int
    by_type: dict[str, int]
    by_agent: dict[str, int]
    failed_errands: int
    """What failed with nothing said, as on the schedule. It is not in the other figures."""


class RewriteReport(Model):
    hours: int
    total: int
    rewritten: int
    kept_plain: int
    rewrite_rate: float
    avg_latency_ms: float | None


def count_requests(db: sqlite3.Connection, window: Window) -> int:
    return int(db.execute(f"SELECT count(*) FROM {_REQUESTS} AND at >= ?", (window.since,)).fetchone()[0])


def summary(db: sqlite3.Connection, window: Window) -> Summary:
    total, conversations, duration_ms, local, *by_path = db.execute(
        f"SELECT count(*), count(DISTINCT conversation), total(duration_ms), {_HANDLED_LOCALLY},"
        f" {', '.join(_PATHS.values())} FROM {_REQUESTS} AND at >= ?",
        (window.since,),
    ).fetchone()
    (cost_usd,) = db.execute("SELECT total(cost_usd) FROM model_calls WHERE at >= ?", (window.since,)).fetchone()
    return Summary(
        hours=window.hours,
        total_requests=total,
        total_conversations=conversations,
        avg_latency_ms=mean(duration_ms, total),
        p50_latency_ms=_percentile(db, window, total, 0.5),
        p95_latency_ms=_percentile(db, window, total, 0.95),
        cache_hit_rate=cache_hit_rate(db, window),
        local_requests=local,
        local_share=percent(local, total),
        by_path=dict(zip(_PATHS, by_path, strict=True)),
        cost_usd=cost_usd,
    )


def _percentile(db: sqlite3.Connection, window: Window, total: int, share: float) -> float | None:
    """By nearest rank."""
    row = db.execute(
        f"SELECT duration_ms FROM digests INDEXED BY requests_by_duration WHERE {_SAID} AND at >= ?"
        " ORDER BY duration_ms DESC LIMIT 1 OFFSET ?",
        (window.since, total - math.ceil(share * total)),
    ).fetchone()
    return row["duration_ms"] if row else None


def request_chart(db: sqlite3.Connection, window: Window) -> Chart:
    series = {"Requests": "count(*)", "Handled locally": _HANDLED_LOCALLY, "Model": _PATHS[Path.MODEL]}
    return window.chart(db, _REQUESTS, series)


def speed_chart(db: sqlite3.Connection, window: Window) -> Chart:
    kinds = {"Requests": "1", "Without a model": "path != 'model'", "Model": "path = 'model'"}
    series = {label: f"round(avg(duration_ms) FILTER (WHERE {kind}), 1)" for label, kind in kinds.items()}
    return window.chart(db, _REQUESTS, series)


def agent_report(db: sqlite3.Connection, window: Window) -> AgentReport:
    teams = db.execute(
        "SELECT agents, count(*) AS request_count, total(duration_ms) AS duration_ms, count(error) AS errors,"
        f" {_PATHS[Path.MODEL]} AS model_requests, count(coalesce(routing_hit, action_hit)) AS lookups,"
        " count(*) FILTER (WHERE action_hit OR routing_hit) AS cache_hits"
        f" FROM digests INDEXED BY requests_by_agents WHERE {_SAID} AND at >= ? GROUP BY agents",
        (window.since,),
    )
    sums = defaultdict[str, Counter[str]](Counter)
    for figures in map(dict, teams):
        for agent in json.loads(figures.pop("agents")) or [""]:
            sums[agent].update(figures)
    without_agent = sums.pop("", Counter())["request_count"]
    agents = [
        AgentFigures(
            agent_id=agent,
            avg_latency_ms=mean(one["duration_ms"], one["request_count"]),
            cache_misses=one["lookups"] - one["cache_hits"],
            **{key: one[key] for key in ("request_count", "model_requests", "cache_hits", "errors")},
        )
        for agent, one in sorted(sums.items(), key=lambda item: (-item[1]["request_count"], item[0]))
    ]
    return AgentReport(hours=window.hours, agents=agents, without_agent=without_agent)


def error_report(db: sqlite3.Connection, window: Window) -> ErrorReport:
    rows = db.execute(
        "SELECT error, agents, is_errand, count(*) FROM digests NOT INDEXED WHERE error NOT NULL AND at >= :since"
        " GROUP BY 1, 2, 3"
        " UNION ALL SELECT subject, '[]', 0, sum(count) FROM incidents WHERE kind = 'fault' AND at >= :since"
        " GROUP BY 1",
        {"since": window.since},
    )
    by_type, by_agent, failed_errands = Counter[str](), Counter[str](), 0
    for error, agents, is_errand, number in rows:
        if is_errand:
            failed_errands += number
        else:
            by_type[error] += number
            by_agent.update(dict.fromkeys(json.loads(agents), number))
    return ErrorReport(
        hours=window.hours,
        total_errors=by_type.total(),
        by_type=dict(by_type.most_common()),
        by_agent=dict(by_agent.most_common()),
        failed_errands=failed_errands,
    )


def rewrite_report(db: sqlite3.Connection, window: Window) -> RewriteReport:
    total, rewritten, duration_ms = db.execute(
        "SELECT count(*), count(*) FILTER (WHERE rewritten), total(rewrite_ms) FROM digests"
        " WHERE rewritten NOT NULL AND at >= ?",
        (window.since,),
    ).fetchone()
    return RewriteReport(
        hours=window.hours,
        total=total,
        rewritten=rewritten,
        kept_plain=total - rewritten,
        rewrite_rate=percent(rewritten, total),
        avg_latency_ms=mean(duration_ms, total),
    )
