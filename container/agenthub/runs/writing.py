"""What sets a written turn apart from a spoken one."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass

from agenthub.core.plan import Deed, Recent
from agenthub.core.results import Result
from agenthub.llm.messages import Tool
from agenthub.runs.budgets import Held


@dataclass(frozen=True, kw_only=True)
class Redo:
    """A message is answered again, as it was or edited."""

    since: int
    """The message's turn. It, and all after it, are left out of the history."""
    recent: Recent
    told: Result | None = None
    """The effects that the message has had. With this, the turn tells of them first, and can have none."""
    is_all_told: bool = False
    """There is nothing for a model to add."""
    held: Held | None = None
    """The turn goes on from where the budget stopped it."""


@dataclass(frozen=True, kw_only=True)
class Writing:
    note: str
    """Stored with the turn's first event."""
    on_commit: Callable[[sqlite3.Connection], object]
    """Shares each of the turn's commits, after the journal's own changes."""
    pause_life_s: float
    remembered: frozenset[tuple[str, str]] = frozenset()
    """The action and the binding of each approval that stands."""
    client_tools: tuple[Tool, ...] = ()
    has_files: bool = False
    """Its conversation has."""
    redo: Redo | None = None
    done: tuple[Deed, ...] = ()
    """What earlier versions of the message did, and this turn must not do again."""
