"""The few figures that Home Assistant shows as sensors."""

import sqlite3
from datetime import datetime, time

from agenthub.core.plan import Model
from agenthub.insights.requests import summary
from agenthub.insights.windows import Window

HOURS = 24
_SPEND = "SELECT total(cost_usd), count(*) FILTER (WHERE cost_usd IS NULL AND failure IS NULL) FROM model_calls"


class Glance(Model):
    turns: int
    local_share: float | None
    """Of those turns, in percent."""
    spend_usd: float
    unpriced_calls: int
    day_start: datetime
    """The spend is counted from here, and the turns from the window's start."""


def glance(db: sqlite3.Connection, window: Window) -> Glance:
    requests = summary(db, window)
    midnight = datetime.combine(datetime.fromtimestamp(window.now, window.zone), time(), window.zone)
    spend_usd, unpriced = db.execute(f"{_SPEND} WHERE at >= ?", (midnight.timestamp(),)).fetchone()
    return Glance(
        turns=requests.total_requests,
        local_share=requests.local_share if requests.total_requests else None,
        spend_usd=round(spend_usd, 6),
        unpriced_calls=unpriced,
        day_start=midnight,
    )
