"""Lists, reads and sums up replays."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Literal, Self, TypeVar

from pydantic import Field, JsonValue

from agenthub.core.errors import NotFoundError
from agenthub.core.logs import REDACTED
from agenthub.core.plan import Model, Plan, Step
from agenthub.core.principal import user_of
from agenthub.core.results import Outcome
from agenthub.core.traces import Path, Span, Usage
from agenthub.insights.records import Records
from agenthub.insights.replays.choosing import REPLAY_ID, Choice, turn_of
from agenthub.insights.traces import JournalledCall, calls_of, page_of
from agenthub.runs.history import PROFILES
from agenthub.runs.traces import SPANS, USAGE
from agenthub.wording.flags import masked_in

R = TypeVar("R", bound="Replay")

_REPLAYS = f"""
    SELECT {REPLAY_ID} AS id, CAST(turn AS TEXT) AS trace_id, public_id AS session_id, owner, at AS created_at,
        language, area_id, device_id, recipe, {PROFILES} AS profiles, digests.path, digests.agents, model, outcome,
        error, text, json_extract(reply, '$.speech') AS speech, plan, digests.duration_ms, requests AS model_calls,
        tokens_in AS prompt_tokens, tokens_out AS completion_tokens, spent_usd AS cost_usd, unpriced AS unpriced_calls,
        (SELECT json_group_array(DISTINCT json_extract(value, '$.entity_id')) FROM json_each(reply, '$.targets'))
            AS entity_ids,
        rating, reasons, comment, evidence, feedback.updated_at AS rated_at
    FROM digests JOIN traces USING (turn) LEFT JOIN feedback USING (turn) JOIN turns ON turns.id = turn
    JOIN runs ON runs.id = run JOIN conversations ON conversations.id = digests.conversation
    WHERE turn IN (SELECT value FROM json_each(?)) ORDER BY turn"""
_GROUPS = """
    SELECT recipe, path, outcome, agents, model, count(*) AS turns, total(duration_ms) AS duration_ms,
        sum(requests) AS model_calls, sum(tokens_in) AS prompt_tokens, sum(tokens_out) AS completion_tokens,
        total(spent_usd) AS cost_usd, sum(unpriced) AS unpriced_calls
    FROM digests NOT INDEXED WHERE {} GROUP BY recipe, path, outcome, agents, model"""
_RATINGS = "SELECT rating, count(*) FROM feedback CROSS JOIN digests USING (turn) WHERE {} GROUP BY rating"
_LATEST = """
    SELECT conversation, owner, recipe FROM digests NOT INDEXED CROSS JOIN conversations ON id = conversation
    WHERE {} ORDER BY turn DESC LIMIT 1"""


class Rated(Model):
    rating: Literal["up", "down"]
    reasons: list[str]
    comment: str | None
    rated_at: datetime
    principal: str | None = Field(default=None, description="Who sent the outcome. Null for a rating from a chat")
    principal_name: str | None = None
    target: str | None = None
    verdict: str | None = None
    score: float | None = None
    entity_id: str | None = None


class Spending(Model):
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost_usd: float = Field(default=0, description="Of the calls whose price is known")
    unpriced_calls: int = 0


class Replay(Spending):
    id: str
    trace_id: str
    session_id: str = Field(description="The conversation's id")
    user_id: str | None
    created_at: datetime
    language: str
    area_id: str | None
    device_id: str | None
    recipe: str
    profiles: list[str]
    path: Path
    agents: list[str]
    model: str | None
    outcome: Outcome
    error: str | None
    text: str
    speech: str
    plan: Plan = Field(description="Of its run, which an answer shares with its question")
    entity_ids: list[str]
    duration_ms: float
    feedback: Rated | None
    redacted: bool = False

    def without_words(self) -> Self:
        """A step's arguments and selector are words too."""
        plan = tuple(Step(action=step.action, agent=step.agent) for step in self.plan)
        feedback = self.feedback and self.feedback.model_copy(update={"comment": self.feedback.comment and REDACTED})
        hidden = {"text": REDACTED, "speech": REDACTED, "plan": plan, "feedback": feedback, "redacted": True}
        return self.model_copy(update=hidden)


class WholeReplay(Replay):
    spans: list[Span]
    usage: list[Usage]
    calls: list[JournalledCall]

    def without_words(self) -> Self:
        spans = [span.model_copy(update={"details": {}}) for span in self.spans]
        calls = [one.model_copy(update={"speech": one.speech and REDACTED, "targets": ()}) for one in self.calls]
        return super().without_words().model_copy(update={"spans": spans, "calls": calls})


class Sum(Spending):
    turns: int
    mean_ms: float | None


class Aggregate(Sum):
    by_recipe: dict[str, Sum]
    by_path: dict[str, Sum]
    by_outcome: dict[str, Sum]
    by_agent: dict[str, Sum] = Field(description="A turn counts for each of its agents")
    by_model: dict[str, Sum] = Field(description="All of a turn's calls count for the model that answered it")
    ratings: dict[str, int]


@dataclass(frozen=True)
class Trajectory:
    user_id: str | None
    recipe: str
    recipes: list[str]
    steps: list[Replay]
    total: int


@dataclass(frozen=True)
class Replays:
    records: Records
    zone: Callable[[], tzinfo]
    redacts: Callable[[], bool]
    """Personal data is masked on the way out, as in traces."""

    async def page(self, choice: Choice, offset: int, limit: int) -> tuple[list[Replay], int]:
        """Give some, the newest first, and how many there are."""
        where, values = choice.where(self.zone())

        def read(db: sqlite3.Connection) -> tuple[list[Replay], int]:
            found = f"SELECT turn FROM digests NOT INDEXED WHERE {where} ORDER BY turn DESC"
            turns, total = page_of(db, found, values, offset, limit)
            return self.read(db, turns)[::-1], total

        return await self.records.read(read)

    async def get(self, replay_id: str, user_id: str | None) -> WholeReplay:
        def read(db: sqlite3.Connection) -> WholeReplay:
            turn, _ = turn_of(db, replay_id, user_id)
            replay = _replay(db.execute(_REPLAYS, (json.dumps([turn]),)).fetchone())
            spans, usage = db.execute("SELECT spans, usage FROM traces WHERE turn = ?", (turn,)).fetchone()
            more = {"spans": SPANS.validate_json(spans), "usage": USAGE.validate_json(usage)}
            return self._shown(WholeReplay.model_validate({**dict(replay), **more, "calls": calls_of(db, turn)}))

        return await self.records.read(read)

    async def trajectory(self, choice: Choice, offset: int, limit: int) -> Trajectory:
        """Give one conversation's turns under one profile, in order. The latest turn settles what is left open."""
        zone = self.zone()

        def read(db: sqlite3.Connection) -> Trajectory:
            where, values = choice.where(zone)
            if (latest := db.execute(_LATEST.format(where), values).fetchone()) is None:
                raise NotFoundError("There is no replay of such a session.")
            row, owner, recipe = latest
            where, values = replace(choice, recipe=recipe, session_id="", user_id=None).where(zone)
            found = f"SELECT turn FROM digests WHERE conversation = :row AND {where} ORDER BY turn"
            turns, total = page_of(db, found, values | {"row": row}, offset, limit)
            recipes = db.execute("SELECT DISTINCT recipe FROM digests WHERE conversation = ? ORDER BY 1", (row,))
            return Trajectory(user_of(owner), recipe, [one for (one,) in recipes], self.read(db, turns), total)

        return await self.records.read(read)

    async def aggregate(self, choice: Choice) -> Aggregate:
        where, values = choice.where(self.zone())
        groups, ratings = await self.records.read(
            lambda db: [db.execute(query.format(where), values).fetchall() for query in (_GROUPS, _RATINGS)]
        )

        def by(keys: Callable[[sqlite3.Row], Sequence[str | None]]) -> dict[str, Sum]:
            sorted_out = defaultdict[str, list[sqlite3.Row]](list)
            for group in groups:
                for key in filter(None, keys(group)):
                    sorted_out[key].append(group)
            return {key: _sum(rows) for key, rows in sorted(sorted_out.items())}

        return Aggregate(
            **dict(_sum(groups)),
            by_recipe=by(lambda group: [group["recipe"]]),
            by_path=by(lambda group: [group["path"]]),
            by_outcome=by(lambda group: [group["outcome"]]),
            by_agent=by(lambda group: json.loads(group["agents"])),
            by_model=by(lambda group: [group["model"]]),
            ratings={"up": 0, "down": 0, **{row[0]: row[1] for row in ratings}},
        )

    def read(self, db: sqlite3.Connection, turns: str) -> list[Replay]:
        """`turns` is a JSON array. Give the oldest first."""
        return [self._shown(_replay(row)) for row in db.execute(_REPLAYS, (turns,))]

    def _shown(self, replay: R) -> R:
        return masked_in(replay, "text", "speech", "plan", "feedback", "spans", "calls") if self.redacts() else replay


def _replay(row: sqlite3.Row) -> Replay:
    fields: dict[str, JsonValue] = {key: value for key, value in dict(row).items() if key in Replay.model_fields}
    fields |= {key: json.loads(row[key]) for key in ("profiles", "agents", "plan", "entity_ids")}
    rated = row["rating"] and {
        **{key: row[key] for key in ("rating", "comment", "rated_at")},
        **json.loads(row["evidence"] or "{}"),
        "reasons": json.loads(row["reasons"]),
    }
    return Replay.model_validate({**fields, "user_id": user_of(row["owner"]), "feedback": rated})


def _sum(groups: Sequence[sqlite3.Row]) -> Sum:
    turns = sum(group["turns"] for group in groups)
    mean_ms = round(sum(group["duration_ms"] for group in groups) / turns, 1) if turns else None
    return Sum(turns=turns, mean_ms=mean_ms, **{key: sum(one[key] for one in groups) for key in Spending.model_fields})
