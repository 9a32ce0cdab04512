"""What the journal forgets with age."""

import sqlite3

ROWS_PER_BATCH = 500
_KEPT_WHOLE = """
    SELECT conversation FROM chats JOIN conversations ON id = conversation
    WHERE pinned_at NOT NULL OR (is_written AND max(updated_at, changed_at) >= :before)
    UNION ALL SELECT conversation FROM pauses WHERE expires_at >= :now"""
_STATEMENTS = (
    f"""DELETE FROM runs WHERE id IN (
        SELECT id FROM runs WHERE started_at < :before AND conversation NOT IN ({_KEPT_WHOLE}) LIMIT :most)""",
    f"""DELETE FROM conversations WHERE id IN (
        SELECT id FROM conversations WHERE updated_at < :before AND id NOT IN ({_KEPT_WHOLE}) LIMIT :most)""",
    "DELETE FROM erased_turns WHERE heard_at < :before",
    "DELETE FROM cache_entries WHERE used_at < :before",
    "DELETE FROM cache_validations WHERE at < :before",
    "DELETE FROM model_calls WHERE id IN (SELECT id FROM model_calls WHERE at < :before LIMIT :most)",
    "DELETE FROM incidents WHERE at < :before",
)


def forget_some(db: sqlite3.Connection, before: float, now: float) -> bool:
    """Tell whether anything went. A pinned conversation stays, and a written one until it has been idle that long."""
    values = {"before": before, "now": now, "most": ROWS_PER_BATCH}
    return any(db.execute(statement, values).rowcount for statement in _STATEMENTS)
