"""Figures on the two caches. Only a sentence that the parser hands over is looked up."""

import sqlite3

from agenthub.core.plan import Model
from agenthub.insights.windows import Chart, Window, percent
from agenthub.runs.agents.cache import Tier

_LOOKUPS = "digests INDEXED BY lookups_by_time WHERE (action_hit NOT NULL OR routing_hit NOT NULL)"
_HITS = "count(*) FILTER (WHERE action_hit OR routing_hit)"


class TierFigures(Model):
    hits: int
    misses: int
    hit_rate: float
    invalidations: int
    entries: int
    """Now, whatever the window."""


class CacheReport(Chart, TierFigures):
    """A turn is a hit if either tier helped it."""


class TierReport(Chart):
    tiers: dict[Tier, TierFigures]


def cache_hit_rate(db: sqlite3.Connection, window: Window) -> float:
    return percent(*db.execute(f"SELECT {_HITS}, count(*) FROM {_LOOKUPS} AND at >= ?", (window.since,)).fetchone())


def count_entries(db: sqlite3.Connection, tier: Tier) -> int:
    return int(db.execute("SELECT count(*) FROM cache_entries WHERE tier = ?", (tier,)).fetchone()[0])


def cache_report(db: sqlite3.Connection, window: Window) -> CacheReport:
    chart = window.chart(db, _LOOKUPS, {"Hits": _HITS, "Misses": f"count(*) - {_HITS}"})
    return CacheReport(**dict(chart), **dict(_figures(db, window, chart.total("Hits"), chart.total("Misses"), *Tier)))


def tier_report(db: sqlite3.Connection, window: Window) -> TierReport:
    series = {
        f"{tier.title()} {word}": f"count(*) FILTER (WHERE {tier}_hit = {hit})"
        for tier in Tier
        for word, hit in (("hits", 1), ("misses", 0))
    }
    chart = window.chart(db, _LOOKUPS, series)
    tiers = {
        tier: _figures(db, window, chart.total(f"{tier.title()} hits"), chart.total(f"{tier.title()} misses"), tier)
        for tier in Tier
    }
    return TierReport(**dict(chart), tiers=tiers)


def _figures(db: sqlite3.Connection, window: Window, hits: int, misses: int, *tiers: Tier) -> TierFigures:
    lost = "SELECT total(count) FROM incidents WHERE kind = 'invalidation' AND subject = ? AND at >= ?"
    return TierFigures(
        hits=hits,
        misses=misses,
        hit_rate=percent(hits, hits + misses),
        invalidations=sum(db.execute(lost, (tier, window.since)).fetchone()[0] for tier in tiers),
        entries=sum(count_entries(db, tier) for tier in tiers),
    )
