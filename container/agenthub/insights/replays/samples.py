"""Stored turns with what it takes to hear them again, and with the limits under which they were said."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import tzinfo

from pydantic import TypeAdapter

from agenthub.actions.profiles import strictest
from agenthub.config.profiles import ModelUse
from agenthub.core.plan import Chooser, Model, Plan, Recent
from agenthub.core.principal import Credential, Principal, user_of
from agenthub.core.results import Reply
from agenthub.insights.replays.choosing import REPLAY_ID, Choice
from agenthub.runs.hearing import Turn
from agenthub.runs.turns import RECENT_LIFE_S
from agenthub.runs.writing import Writing

_PLAN = TypeAdapter[Plan](Plan)
_NOBODY = Credential(name="replay", permissions=frozenset())
_WRITTEN = Writing(note="", on_commit=lambda _: None, pause_life_s=0)
_NOTES = "json_extract(spans, '$[0].details')"
_LEFT_OUT = f"""
    CASE
        WHEN masked THEN 'masked_code'
        WHEN digests.path = 'answer' OR json_extract({_NOTES}, '$.reader') IN ('answer', 'button') THEN 'answer'
        WHEN EXISTS (SELECT 1 FROM chat_turns WHERE turn = digests.turn AND is_withdrawn) THEN 'withdrawn'
        WHEN EXISTS (
            SELECT 1 FROM chat_turns CROSS JOIN attachments USING (turn)
            WHERE chat_turns.conversation = digests.conversation
        ) THEN 'attachments'
    END"""
_SAMPLES = f"""
    SELECT turn, {REPLAY_ID} AS id, at, {_LEFT_OUT} AS left_out, text, language, device_id, area_id, owner, public_id,
        principal, extra_system_prompt, {_NOTES} AS notes,
        (SELECT detail NOT NULL FROM events WHERE run = turns.run AND sequence = 1) AS is_written,
        (
            SELECT json_array(plan, earlier.reply) FROM digests AS before
            CROSS JOIN turns AS earlier ON earlier.id = before.turn CROSS JOIN runs ON runs.id = earlier.run
            WHERE before.conversation = digests.conversation AND before.turn < digests.turn
                AND before.at > digests.at - {RECENT_LIFE_S} AND earlier.reply NOT NULL
            ORDER BY before.turn DESC
        ) AS previous
    FROM digests JOIN traces USING (turn) JOIN turns ON turns.id = turn
    JOIN conversations ON conversations.id = digests.conversation
    WHERE turn IN (SELECT value FROM json_each(?)) ORDER BY turn DESC"""
_LIMITS = f"""
    WITH asked AS MATERIALIZED (
        SELECT turn, conversation FROM digests WHERE turn IN (SELECT value FROM json_each(?))
    ), firsts AS MATERIALIZED (
        SELECT conversation, json_extract({_NOTES}, '$.models') AS noted,
            iif(traces.path = 'model', model, NULL) AS answered_by, min(turn) AS since
        FROM digests CROSS JOIN traces USING (turn) WHERE conversation IN (SELECT conversation FROM asked)
        GROUP BY 1, 2, 3
    )
    SELECT turn, noted, answered_by FROM asked JOIN firsts USING (conversation) WHERE since <= turn"""


class _Notes(Model, extra="ignore"):
    satellite_id: str | None = None
    agent: str | None = None
    profile: str | None = None
    chooser: Chooser = Chooser.PERSON
    local_only: bool = False


@dataclass(frozen=True, kw_only=True)
class Sample:
    row: int
    id: str
    at: float
    turn: Turn
    recent: Recent
    left_out: str | None
    """Why it cannot be heard again."""


def sentences(choice: Choice, zone: tzinfo) -> tuple[str, dict[str, str | float | None]]:
    """Give a query for the turns in which somebody said something, the newest first."""
    where, values = choice.where(zone)
    said = "path IN ('local', 'cache', 'model', 'answer')"
    return f"SELECT turn FROM digests NOT INDEXED WHERE {said} AND {where} ORDER BY turn DESC", values


def samples_of(db: sqlite3.Connection, turns: Sequence[int]) -> list[Sample]:
    return [_sample(row) for row in db.execute(_SAMPLES, (json.dumps(turns),))]


def said_under(db: sqlite3.Connection, turns: Sequence[int], is_local: Callable[[str], bool]) -> dict[int, ModelUse]:
    """Tell which models may be shown a turn. They are shown its conversation too, so the strictest turn so far counts.

    A turn whose limits were not noted may go only as far as it went.
    """
    limits: dict[int, list[ModelUse]] = {turn: [] for turn in turns}
    for turn, noted, model in db.execute(_LIMITS, (json.dumps(turns),)):
        limits[turn].append(noted or ("none" if not model else "local" if is_local(model) else "any"))
    return {turn: strictest(found or ["none"]) for turn, found in limits.items()}


def _sample(row: sqlite3.Row) -> Sample:
    notes, user_id = _Notes.model_validate_json(row["notes"] or "{}"), user_of(row["owner"])
    is_named = row["principal"].endswith(f"/{row['owner']}")
    principal = Principal(
        credential=_NOBODY,
        user_id=user_id if is_named else None,
        satellite_user_id=None if is_named else user_id,
        device_id=row["device_id"],
        satellite_id=notes.satellite_id,
        area_id=row["area_id"],
    )
    turn = Turn(
        text=row["text"],
        principal=principal,
        turn_id=row["id"],
        conversation_id=row["public_id"],
        language=row["language"],
        extra_system_prompt=row["extra_system_prompt"],
        local_only=notes.local_only,
        chooser=notes.chooser,
        agent=notes.agent,
        profile=notes.profile,
        writing=_WRITTEN if row["is_written"] else None,
    )
    recent = _recent(*json.loads(row["previous"])) if row["previous"] else Recent()
    return Sample(row=row["turn"], id=row["id"], at=row["at"], turn=turn, recent=recent, left_out=row["left_out"])


def _recent(plan: str, reply: str) -> Recent:
    """What "it" meant is kept only for a conversation's latest turn, so it is worked out from the turn before."""
    focus = tuple(dict.fromkeys(target.entity_id for target in Reply.model_validate_json(reply).targets))
    last = [step for step in _PLAN.validate_json(plan) if step.within is None][-1:] if focus else []
    return Recent(focus=focus, step=last[0].model_copy(update={"agent": None, "unsure": False}) if last else None)
