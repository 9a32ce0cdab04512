"""Ratings of answers. A bad one also keeps the sentence out of the caches."""

import json
import sqlite3
from dataclasses import dataclass

from agenthub.chat import reading
from agenthub.chat.records import Feedback
from agenthub.core.errors import ConflictError, InvalidInputError
from agenthub.runs.agents.cache import distrust, trust

REASONS = ("inaccurate", "incomplete", "off_topic", "too_long", "unsafe", "other")
LONGEST_COMMENT = 1000


@dataclass(frozen=True)
class Rating:
    value: str | None
    """None withdraws the rating."""
    reasons: tuple[str, ...] = ()
    comment: str | None = None
    evidence: str | None = None
    """What an outcome says besides, as JSON."""

    @classmethod
    def checked(cls, value: object, reasons: object, comment: object) -> "Rating":
        reasons, comment = [] if reasons is None else reasons, "" if comment is None else comment
        if value not in ("up", "down", None):
            raise _unacceptable("rating: must be up, down or null")
        if not isinstance(reasons, list) or any(one not in REASONS for one in reasons):
            raise _unacceptable(f"reasons: must be a list of {', '.join(REASONS)}")
        if reasons and value != "down":
            raise _unacceptable("reasons: go with the rating down only")
        if not isinstance(comment, str) or len(comment.strip()) > LONGEST_COMMENT:
            raise _unacceptable(f"comment: must be a text of at most {LONGEST_COMMENT} characters")
        return cls(str(value) if value else None, tuple(dict.fromkeys(reasons)), comment.strip() or None)


def rate_message(rating: Rating, message_id: str, now: float, db: sqlite3.Connection, row: int) -> Feedback | None:
    message = reading.message(db, row, message_id)
    if message.role != "assistant":
        raise ConflictError(
            "Only an answer can be rated.", case="invalid_message_target", details={"reason": "not_an_answer"}
        )
    return rate_turn(db, message.turn, rating, now)


def rate_turn(db: sqlite3.Connection, turn: int, rating: Rating, now: float) -> Feedback | None:
    """A turn has one rating, and a new one replaces it."""
    if rating.value is None:
        db.execute("DELETE FROM feedback WHERE turn = ?", (turn,))
        return None
    stored = db.execute(
        "INSERT INTO feedback VALUES (?1, ?2, ?3, ?4, ?5, ?5, ?6) ON CONFLICT DO UPDATE"
        " SET rating = ?2, reasons = ?3, comment = ?4, updated_at = ?5, evidence = ?6 RETURNING *",
        (turn, rating.value, json.dumps(rating.reasons), rating.comment, now, rating.evidence),
    ).fetchone()
    said = "SELECT text, language FROM turns WHERE run = (SELECT run FROM turns WHERE id = ?)"
    for text, language in db.execute(said, (turn,)).fetchall():
        (distrust if rating.value == "down" else trust)(db, text, language, turn)
    return reading.feedback_of(stored)


def _unacceptable(message: str) -> InvalidInputError:
    return InvalidInputError(message, case="invalid_feedback")
