"""A stretch of time that ends now, cut into buckets for a chart."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta, tzinfo
from itertools import count, takewhile

from agenthub.core.errors import InvalidInputError
from agenthub.core.plan import Model
from agenthub.core.when import DAY_S

MOST_BUCKETS = 10_000


class Dataset(Model):
    label: str
    data: list[int | float | None]


class Chart(Model):
    """As Chart.js takes it. Each label is the start of a bucket."""

    hours: int
    bucket_minutes: int
    labels: list[str]
    datasets: list[Dataset]

    def total(self, label: str) -> int:
        return int(sum(filter(None, next(one.data for one in self.datasets if one.label == label))))


@dataclass(frozen=True, kw_only=True)
class Window:
    now: float
    zone: tzinfo
    hours: int
    bucket_minutes: int = 60
    days: int | None = None
    """Given, it starts at one of the home's midnights, and today is its last day."""

    @property
    def since(self) -> float:
        if self.days:
            first = datetime.fromtimestamp(self.now, self.zone) - timedelta(days=self.days - 1)
            return datetime.combine(first, time(), self.zone).timestamp()
        return self.now - self.hours * 3600

    def chart(self, db: sqlite3.Connection, rows: str, series: Mapping[str, str]) -> Chart:
        """`rows` is a table and a condition, and each series is an aggregate. An index on `at` spares a sort."""
        arrays = ", ".join(f"json_group_array(json_extract(sums, '$[{at}]'))" for at in range(len(series)))
        labels, *columns = db.execute(
            f"""WITH buckets AS MATERIALIZED (
                SELECT start, (
                    SELECT json_array({", ".join(series.values())}) FROM {rows}
                    AND at >= max(start, :since) AND at < next
                ) AS sums
                FROM (SELECT value AS start, lead(value, 1, 9e999) OVER (ORDER BY key) AS next FROM json_each(:starts))
            )
            SELECT json_group_array(strftime('%Y-%m-%dT%H:%M:%SZ', start, 'unixepoch')), {arrays} FROM buckets""",
            {"since": self.since, "starts": json.dumps(self._starts())},
        ).fetchone()
        datasets = [Dataset(label=label, data=json.loads(data)) for label, data in zip(series, columns, strict=True)]
        return Chart(hours=self.hours, bucket_minutes=self.bucket_minutes, labels=json.loads(labels), datasets=datasets)

    def _starts(self) -> list[int]:
        """Buckets are counted from the home's midnight. Whole days keep to it when the clocks change."""
        step_s = self.bucket_minutes * 60
        if self.hours * 3600 > MOST_BUCKETS * step_s:
            raise InvalidInputError(f"bucket_minutes: that gives more than {MOST_BUCKETS} buckets; make it larger")
        midnight = datetime.fromtimestamp(self.since, self.zone).replace(hour=0, minute=0, second=0, microsecond=0)
        if step_s % DAY_S == 0:
            days = (int((midnight + timedelta(seconds=at)).timestamp()) for at in count(0, step_s))
            return list(takewhile(lambda start: start <= self.now, days))
        first = int(self.since) - int(self.since - midnight.timestamp()) % step_s
        return list(range(first, int(self.now) + 1, step_s))


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 1) if whole else 0


def mean(total: float, number: float) -> float | None:
    return round(total / number, 1) if number else None
