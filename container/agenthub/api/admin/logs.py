"""The latest lines of the log, and its levels."""

import logging
from collections.abc import Callable
from datetime import datetime, tzinfo
from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from agenthub.api.admin.history import Text
from agenthub.api.admin.typed import UPPER
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.insights.filters import moment_of
from agenthub.insights.logs import ROOT, Log, LogEntry

Level = Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"]
_NUMBERS = logging.getLevelNamesMapping()


class LogQuery(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    level: Annotated[Literal[Level, ""], UPPER] = ""
    logger: Text = ""
    since: Text = ""
    search: Text = ""
    limit: int = Field(default=100, ge=1, le=1000)
    offset: int = Field(default=0, ge=0)


class Line(View):
    timestamp: datetime
    level: str
    name: str
    message: str
    module: str
    function: str = Field(serialization_alias="funcName")
    lineno: int


class LogPage(View):
    entries: list[Line]
    total: int


class Levels(View):
    root_level: str
    loggers: dict[str, str]


class LevelChange(Body):
    logger_name: str = Field(min_length=1, max_length=200)
    level: Annotated[Level, UPPER]


class LevelChanged(Done):
    logger_name: str
    level: Level


def log_routes(log: Log, zone: Callable[[], tzinfo]) -> list[Route]:
    async def list_entries(query: Annotated[LogQuery, Query()]) -> LogPage:
        """What the log has said since the hub started, newest first."""
        since = moment_of("since", query.since, zone()) if query.since else None
        level = _NUMBERS.get(query.level, logging.NOTSET)
        found = log.buffer.find(level=level, logger=query.logger, since=since, search=query.search)
        return LogPage(entries=list(map(_line, found[query.offset :][: query.limit])), total=len(found))

    async def levels() -> Levels:
        """The hub's level, and each logger that has one of its own."""
        explicit = log.levels.explicit()
        return Levels(root_level=explicit[ROOT], loggers=explicit)

    async def set_level(change: LevelChange) -> LevelChanged:
        """Change a level until the hub stops."""
        log.levels.set(change.logger_name, _NUMBERS[change.level])
        return LevelChanged(logger_name=change.logger_name, level=change.level)

    return [
        admin("GET", "/logs", list_entries),
        admin("GET", "/logs/levels", levels),
        admin("POST", "/logs/levels", set_level),
    ]


def _line(entry: LogEntry) -> Line:
    return Line(
        timestamp=entry.at,
        level=logging.getLevelName(entry.level),
        name=entry.name,
        message=entry.message,
        module=entry.module,
        function=entry.function,
        lineno=entry.line,
    )
