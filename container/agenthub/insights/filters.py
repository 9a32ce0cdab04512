"""Chooses turns by their words, their time and how they went."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from typing import TypeAlias

from agenthub.core.errors import InvalidInputError
from agenthub.core.results import Outcome
from agenthub.core.text import searchable
from agenthub.core.traces import Path

Values: TypeAlias = dict[str, str | float | None]

HALF_MICROSECOND_S = 5e-7
"""Times are shown to the microsecond, and a filter for a time that was shown must find it."""
_SPACE_FOR_PLUS = re.compile(r"(\d[Tt ]\d\d:[\d:.]+) (?=\d\d:?\d\d$)")
_CONDITIONS = {
    "start": "at >= :start",
    "end": "at <= :end",
    "path": "path = :path",
    "outcome": "outcome = :outcome",
    "agent": "instr(agents, :agent)",
    "label": "+turn IN (SELECT turn FROM trace_labels WHERE folded = :label)",
    "search": "instr(words, :search)",
}


def with_plus(time_text: str) -> str:
    """A plus sign that was not escaped in a query arrives as a space."""
    return _SPACE_FOR_PLUS.sub(r"\1+", time_text)


def moment_of(field: str, text: str, zone: tzinfo, time_of_day: time = time.min) -> datetime:
    """Read ISO 8601. A bare date gets `time_of_day`, and what has no zone gets `zone`."""
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), time_of_day, zone)
    try:
        moment = datetime.fromisoformat(with_plus(text).upper())
    except ValueError:
        raise InvalidInputError(f"{field}: write a date such as 2026-03-01, or a time as 2026-03-01T18:30") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


@dataclass(frozen=True, kw_only=True)
class Filter:
    """What is empty lets every turn through."""

    search: str = ""
    agent_id: str = ""
    path: Path | None = None
    outcome: Outcome | None = None
    label: str = ""
    start_date: str = ""
    end_date: str = ""

    def where(self, zone: tzinfo) -> tuple[str, Values]:
        """Give a condition on `digests`, and its values."""
        start = moment_of("start_date", self.start_date, zone) if self.start_date else None
        end = moment_of("end_date", self.end_date, zone, time.max) if self.end_date else None
        if start and end and start > end:
            raise InvalidInputError("end_date: it is before start_date")
        values: Values = {
            "start": start.timestamp() - HALF_MICROSECOND_S if start else None,
            "end": end.timestamp() + HALF_MICROSECOND_S if end else None,
            "path": self.path,
            "outcome": self.outcome,
            "agent": json.dumps(self.agent_id.lower()) if self.agent_id else None,
            "label": searchable(self.label) or None,
            "search": searchable(self.search) or None,
        }
        return " AND ".join(sql for name, sql in _CONDITIONS.items() if values[name] is not None) or "1", values
