"""Works out any report for a window that ends now."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from typing import TypeVar

from agenthub.core.clock import Clock
from agenthub.insights.records import Records
from agenthub.insights.windows import Window

T = TypeVar("T")


@dataclass(frozen=True)
class Analytics:
    records: Records
    clock: Clock
    zone: Callable[[], tzinfo]

    async def report(
        self,
        kind: Callable[[sqlite3.Connection, Window], T],
        hours: int,
        bucket_minutes: int = 60,
        days: int | None = None,
    ) -> T:
        hours = days * 24 if days else hours
        window = Window(now=self.clock(), zone=self.zone(), hours=hours, bucket_minutes=bucket_minutes, days=days)
        return await self.records.read(lambda db: kind(db, window))
