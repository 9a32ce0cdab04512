"""The latest lines of the log, and its levels."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from agenthub.core.errors import InvalidInputError
from agenthub.core.logs import SILENCED, Hide, RedactingFormatter
from agenthub.core.text import searchable

MOST_ENTRIES = 2000
LONGEST_MESSAGE_CHARS = 6000
OWN = "agenthub"
ROOT = "root"
_ALIAS = "app"
"""The admin API's other name for the hub's own loggers."""


@dataclass(frozen=True, slots=True, kw_only=True)
class LogEntry:
    at: datetime
    level: int
    name: str
    message: str
    """With its traceback, if it has one."""
    module: str
    function: str
    line: int


class LogBuffer(logging.Handler):
    def __init__(self, hide_elsewhere: Hide) -> None:
        super().__init__()
        self._hide_elsewhere = hide_elsewhere
        self._redactor = RedactingFormatter("%(message)s")
        self._entries: deque[tuple[LogEntry, str]] = deque(maxlen=MOST_ENTRIES)

    def hide(self, secrets: Iterable[str]) -> None:
        secrets = [*secrets]
        self._redactor.hide(secrets)
        self._hide_elsewhere(secrets)

    def emit(self, record: logging.LogRecord) -> None:
        try:
            message = _shortened(self._redactor.format(record).encode(errors="backslashreplace").decode())
        except Exception:  # noqa: BLE001 - A message that cannot be formatted must not fail whoever logged it.
            self.handleError(record)
            return
        entry = LogEntry(
            at=datetime.fromtimestamp(record.created, UTC),
            level=record.levelno,
            name=record.name,
            message=message,
            module=record.module,
            function=record.funcName or "",
            line=record.lineno,
        )
        self._entries.append((entry, searchable(message)))

    def find(self, *, level: int, logger: str, since: datetime | None, search: str) -> list[LogEntry]:
        """Newest first."""
        logger, search = logger.casefold(), searchable(search)
        return [
            entry
            for entry, words in reversed(self._entries.copy())
            if entry.level >= level and (since is None or entry.at > since)
            if logger in entry.name.casefold() and search in words
        ]


def _shortened(message: str) -> str:
    """The end of a traceback tells the most, so the middle goes."""
    half = LONGEST_MESSAGE_CHARS // 2
    return message if len(message) <= LONGEST_MESSAGE_CHARS else f"{message[:half]}\n…\n{message[-half:]}"


class LogLevels:
    """Libraries never go below WARNING: there they print whole frames, and those can hold a code or a token."""

    def __init__(self) -> None:
        self._before: dict[logging.Logger, int] = {}
        self._aliases: set[str] = set()

    def explicit(self) -> dict[str, str]:
        """Give the level of each logger that has one of its own. `root` stands for the hub's."""
        known = [*logging.root.manager.loggerDict.items()]
        levels = {name: one.level for name, one in known if isinstance(one, logging.Logger) and one.level}
        levels |= {alias: logging.getLogger(_own_name(alias)).level for alias in self._aliases}
        levels[ROOT] = levels.pop(OWN)
        return {name: logging.getLevelName(level) for name, level in sorted(levels.items())}

    def set(self, name: str, level: int) -> None:
        package = name.partition(".")[0]
        if name.lower() == ROOT:
            self._change(OWN, level)
            self._change(ROOT, max(level, logging.WARNING))
        elif package in (OWN, _ALIAS):
            self._change(_own_name(name), level)
            self._aliases |= {name} if package == _ALIAS else set()
        elif package in SILENCED:
            raise InvalidInputError(f"logger_name: {package} stays silent, as it would write whole requests")
        elif level < logging.WARNING:
            raise InvalidInputError(
                f"level: a library's logger stays at WARNING or above, as it would write codes and tokens. "
                f"The hub's own are {ROOT}, and those that begin with {OWN}."
            )
        else:
            self._change(name, level)

    def start_at(self, level: str) -> None:
        self._change(OWN, logging.getLevelNamesMapping()[level])

    def restore(self) -> None:
        for logger, level in self._before.items():
            logger.setLevel(level)

    def _change(self, name: str, level: int) -> None:
        logger = logging.getLogger(name)
        self._before.setdefault(logger, logger.level)
        logger.setLevel(level)


def _own_name(name: str) -> str:
    return OWN + "".join(name.partition(".")[1:])


@dataclass(frozen=True)
class Log:
    buffer: LogBuffer
    levels: LogLevels


@contextmanager
def open_log(level: str, hide: Hide) -> Iterator[Log]:
    """`hide` is told each secret too. The process's logging is left as it was found."""
    log = Log(LogBuffer(hide), LogLevels())
    log.levels.start_at(level)
    logging.root.addHandler(log.buffer)
    try:
        yield log
    finally:
        logging.root.removeHandler(log.buffer)
        log.levels.restore()
