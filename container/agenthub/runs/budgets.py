"""What a conversation has spent on models, and where a turn stood when its budget stopped it."""

import math
import sqlite3
from collections.abc import Iterable

from agenthub.core.plan import Model, Step
from agenthub.core.traces import Usage
from agenthub.llm.messages import Message


class Taken(Model):
    """A step that was performed."""

    step: Step
    entity_ids: tuple[str, ...]
    has_effects: bool


class Held(Model):
    """An agent's loop between two requests. It holds what tools gave back, so it goes with the next turn."""

    lead: str
    first_stretch: int
    """What comes before it in the sentence was seen to by other teams."""
    notes: tuple[str, ...]
    exchange: tuple[Message, ...]
    taken: tuple[Taken, ...]
    unspoken: tuple[str, ...]
    answers: int
    acted: bool
    failed: bool


def cost_of(usage: Iterable[Usage]) -> float:
    return math.fsum(one.cost_usd or 0 for one in usage)


def charge(db: sqlite3.Connection, conversation: int, cost_usd: float) -> None:
    db.execute(
        "INSERT INTO budgets (conversation, spent_usd) VALUES (?1, ?2)"
        " ON CONFLICT (conversation) DO UPDATE SET spent_usd = spent_usd + ?2",
        (conversation, cost_usd),
    )


def hold(db: sqlite3.Connection, conversation: int, held: Held | None) -> bool:
    """Keep a turn for later or, with None, let go of it. Tell whether anything changed."""
    changing = "UPDATE budgets SET held = iif(on_reach = 'pause', ?1, NULL) WHERE conversation = ?2 AND held IS NOT ?1"
    return bool(db.execute(changing, (held and held.model_dump_json(), conversation)).rowcount)
