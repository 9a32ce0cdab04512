"""Sentences that went wrong, grouped by their words, each with what would put it right."""

import asyncio
import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from agenthub.actions.definition import Refused
from agenthub.core.errors import NotFoundError
from agenthub.core.plan import Model
from agenthub.core.principal import Origin, user_of
from agenthub.core.text import searchable
from agenthub.home.index import HomeIndex
from agenthub.home.registry import area_of_device
from agenthub.insights.admin_view import AdminView, room_name
from agenthub.insights.fixes import Fix, Rereading
from agenthub.insights.records import Records
from agenthub.runs.turns import RECENT_LIFE_S

NEXT_TRY_S = 60
MOST_TURNS_BETWEEN = 20
MOST_ROUNDS = 5
"""Fixed groups leave a page, and those that move up are read in turn."""

_REFUSED = "SELECT turn FROM digests WHERE outcome IN ('not_understood', 'no_target') AND outcome = '{}'"
_RATED_DOWN = """
    SELECT DISTINCT (SELECT min(id) FROM turns WHERE run = rated.run) AS turn
    FROM feedback CROSS JOIN turns AS rated ON rated.id = feedback.turn WHERE rating = 'down'"""
_TAKEN_BACK = f"""
    SELECT coalesce(json_extract(plan, '$[0].undoes'), (SELECT min(id) FROM turns WHERE run = (
        SELECT max(run) FROM calls WHERE has_effects AND run IN (
            SELECT id FROM runs WHERE conversation = undoing.conversation AND id < undoing.id
            UNION ALL SELECT run FROM turns WHERE device_id = said.device_id AND run < undoing.id
                AND heard_at BETWEEN said.heard_at - {RECENT_LIFE_S} AND said.heard_at
        )
    ))) AS turn
    FROM calls AS undo INDEXED BY calls_undoing
    CROSS JOIN turns AS said ON said.id = undo.turn CROSS JOIN runs AS undoing ON undoing.id = undo.run
    WHERE action = 'turn.undo' AND json_array_length(plan) {{}}"""


@dataclass(frozen=True)
class Source:
    turns: str
    """A query for the column `turn`."""
    acted: bool = False
    """The hub did something, so the sentence is not fixed merely because it is understood."""


SOURCES: Mapping[str, Source] = {
    "not_understood": Source(_REFUSED.format("not_understood")),
    "no_target": Source(_REFUSED.format("no_target")),
    "corrected": Source(_TAKEN_BACK.format("> 1"), acted=True),
    "undone": Source(_TAKEN_BACK.format("= 1"), acted=True),
    "rated_down": Source(_RATED_DOWN, acted=True),
}

_WORDING = "rtrim(substr(words, 1, instr(words, char(10)) - 1), '.?! ')"
_MISSED = " UNION ALL ".join(f"SELECT turn, '{name}' AS reason FROM ({one.turns})" for name, one in SOURCES.items())
_GROUPS = f"""
    WITH settled AS MATERIALIZED (
        SELECT {_WORDING} AS wording, max(turn) AS until FROM settled_misses CROSS JOIN digests USING (turn) GROUP BY 1
    ), missed AS MATERIALIZED (
        SELECT turn, reason, {_WORDING} AS wording FROM ({_MISSED}) CROSS JOIN digests USING (turn)
        WHERE NOT is_errand AND path != 'answer' AND instr(wording, :search)
    ), grouped AS MATERIALIZED (
        SELECT max(turn) AS turn, reason, count(*) AS count FROM missed LEFT JOIN settled USING (wording)
        WHERE turn > coalesce(until, 0) GROUP BY wording HAVING :reason IN ('', reason)
    )
    SELECT (SELECT count(*) FROM grouped) AS total, page.*, text, masked, language, device_id, area_id, heard_at, owner,
        json_extract(reply, '$.speech') AS speech, (
            SELECT entity_ids FROM turns AS next CROSS JOIN runs AS its ON its.id = next.run
            CROSS JOIN calls ON calls.run = its.id
            WHERE next.id BETWEEN turns.id + 1 AND turns.id + {MOST_TURNS_BETWEEN} AND its.id != turns.run
                AND next.heard_at < turns.heard_at + {NEXT_TRY_S} AND action != 'turn.undo'
                AND (its.conversation = runs.conversation OR next.device_id = turns.device_id)
            ORDER BY next.id, position
        ) AS meant, (SELECT json_extract(evidence, '$.entity_id') FROM feedback WHERE turn = page.turn) AS told
    FROM (SELECT 1) LEFT JOIN (SELECT * FROM grouped ORDER BY count DESC, turn DESC LIMIT :limit OFFSET :offset) AS page
    LEFT JOIN turns ON turns.id = page.turn LEFT JOIN runs ON runs.id = turns.run
    LEFT JOIN conversations ON conversations.id = runs.conversation ORDER BY count DESC, turn DESC"""


class Miss(Model):
    """All but the count are of the latest turn, whose id this has."""

    id: int
    text: str
    reason: str
    count: int
    last_at: datetime
    speech: str
    language: str
    user_id: str | None
    device_id: str | None
    device_name: str | None
    area_id: str | None
    room: str | None
    fix: Fix | None


@dataclass(frozen=True)
class Misses:
    records: Records
    admin_view: AdminView

    async def page(self, search: str, reason: str, offset: int, limit: int) -> tuple[list[Miss], int]:
        """Give the commonest first. Those that turn out to work now are settled for good."""
        index = (await self.admin_view.look()).index
        values = {"search": searchable(search), "reason": reason, "offset": offset, "limit": limit}
        known: dict[int, Miss | None] = {}
        for _ in range(MOST_ROUNDS):
            rows = await self.records.read(lambda db: db.execute(_GROUPS, values).fetchall())
            total, rows = rows[0]["total"], [row for row in rows if row["turn"]]
            for row in rows:
                if row["turn"] not in known:
                    known[row["turn"]] = await self._unless_fixed(row, index)
            if not (fixed := [row["turn"] for row in rows if known[row["turn"]] is None]):
                break
            await self.records.database.write(partial(_settle, fixed))
        return [miss for row in rows if (miss := known[row["turn"]])], total - len(fixed)

    async def dismiss(self, miss_id: int) -> None:
        """The group comes back if the sentence goes wrong again."""
        if not await self.records.database.write(partial(_settle, [miss_id])):
            raise NotFoundError("There is no such sentence.")

    async def _unless_fixed(self, row: sqlite3.Row, index: HomeIndex) -> Miss | None:
        # With its code masked, a sentence can be neither read again nor retried.
        if row["masked"]:
            return None
        origin, turns = _origin(row, index), self.admin_view.turns
        situation = await turns.situation_of(origin, index)
        meant = [row["told"]] if row["told"] else json.loads(row["meant"] or "[]")
        again = Rereading(row["text"], meant, turns.registry, situation)
        await asyncio.sleep(0)
        prepared, acted = again.prepared(), SOURCES[row["reason"]].acted
        refused = next((one for one in prepared if isinstance(one, Refused)), None)
        corrected = row["reason"] == "corrected" or bool(row["told"])
        if (corrected and again.hits_what_was_meant(prepared)) or not (acted or refused):
            return None
        await asyncio.sleep(0)
        device = index.devices.get(origin.device_id or "")
        return Miss(
            id=row["turn"],
            text=row["text"],
            reason=row["reason"],
            count=row["count"],
            last_at=datetime.fromtimestamp(row["heard_at"], UTC),
            speech=row["speech"] or "",
            device_name=device.name if device else None,
            room=room_name(origin.area_id, index),
            fix=again.for_correction() if corrected else again.for_refusal(refused.speech) if refused else None,
            **origin.model_dump(include={"language", "user_id", "device_id", "area_id"}),
        )


def _origin(row: sqlite3.Row, index: HomeIndex) -> Origin:
    """A satellite that had no room then may have one now."""
    return Origin(
        user_id=user_of(row["owner"]),
        device_id=row["device_id"],
        area_id=row["area_id"] or area_of_device(index.devices, row["device_id"]),
        language=row["language"],
    )


def _settle(turns: Sequence[int], db: sqlite3.Connection) -> int:
    known = "SELECT id FROM turns WHERE id IN (SELECT value FROM json_each(?))"
    return db.execute(f"INSERT OR REPLACE INTO settled_misses {known}", (json.dumps(turns),)).rowcount
