"""Trials: the household's history, heard again under the config in use and under a candidate, in the background."""

import asyncio
import json
import logging
import sqlite3
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from agenthub.config.differences import Keys, is_within
from agenthub.config.document import Config
from agenthub.config.drafts import Draft
from agenthub.config.editor import ConfigEditor, Proposal
from agenthub.core.errors import ConflictError, HubError, NotFoundError
from agenthub.core.principal import Credential, Permission
from agenthub.insights.admin_view import AdminView
from agenthub.insights.records import Records
from agenthub.insights.replays.choosing import REPLAY_ID, Choice
from agenthub.insights.replays.comparing import Comparer
from agenthub.insights.replays.fates import understudy
from agenthub.insights.replays.samples import samples_of, sentences
from agenthub.insights.replays.tally import Changed, Tally
from agenthub.insights.traces import page_of
from agenthub.runs.turns import Lineup
from agenthub.wording.flags import masked_in

_LOGGER = logging.getLogger(__name__)

TURNS_PER_BATCH = 20
MOST_KEPT = 5
UNTRIED: tuple[Keys, ...] = (
    *((name,) for name in ("home", "api", "embeddings", "mcp_servers", "plugins", "budget", "briefing", "tasks")),
    ("retention_days",),
    ("pause_timeout_s",),
    ("personality", "rewrite"),
    ("personality", "filler"),
    ("cache", "validator"),
    ("routines", "*", "script"),
)
"""These would have to be started or loaded, or matter only once something is done."""


@dataclass(frozen=True, kw_only=True)
class Wish:
    proposal: Proposal
    model: str | None = None
    """Is the default model, even where a variable has set another."""
    choice: Choice
    most_turns: int
    most_calls: int


@dataclass(kw_only=True)
class Trial:
    id: str = field(default_factory=lambda: f"trial_{uuid.uuid4().hex}")
    wish: Wish
    draft: Draft
    user_id: str | None
    """Of the token that started it."""
    comparer: Comparer
    uses_caches: bool
    total: int
    started_at: float
    finished_at: float | None = None
    status: Literal["running", "completed", "cancelled", "failed"] = "running"
    error: str | None = None
    tally: Tally = field(default_factory=Tally)
    task: asyncio.Task[None] = field(init=False)

    @property
    def untried(self) -> list[Keys]:
        return [one.keys for one in self.draft.changes if any(is_within(one.keys, place) for place in UNTRIED)]


@dataclass
class Trials:
    """They are kept in memory, so that trying leaves nothing behind."""

    records: Records
    admin_view: AdminView
    editor: ConfigEditor
    lineup_for: Callable[[Config, str | None], Awaitable[Lineup]]
    _kept: dict[str, Trial] = field(default_factory=dict)
    _starting: asyncio.Lock = field(default_factory=asyncio.Lock)

    def all(self, user_id: str | None) -> list[Trial]:
        return [one for one in reversed(self._kept.values()) if user_id in (None, one.user_id)]

    def get(self, trial_id: str, user_id: str | None) -> Trial:
        if (trial := self._kept.get(trial_id)) is None or user_id not in (None, trial.user_id):
            raise NotFoundError(f"There is no such trial. The latest {MOST_KEPT} are kept, until the hub restarts.")
        return trial

    async def start(self, wish: Wish, sender: Credential) -> Trial:
        draft = await self.editor.plan(wish.proposal)
        draft.check_rights(as_admin=Permission.ADMIN in sender.permissions)
        async with self._starting:
            if any(one.status == "running" for one in self._kept.values()):
                raise ConflictError("Another trial is running. Wait for it, or cancel it.")
            turns = self.admin_view.turns
            if wish.most_calls and turns.lineup.config.models.local_only:
                raise ConflictError("ask_models: no model is asked while models.local_only is set")
            found, values = sentences(wish.choice, turns.link.zone())
            rows = json.loads((await self.records.read(lambda db: page_of(db, found, values, 0, wish.most_turns)))[0])
            before, after, uses_caches = await self._lineups(draft.candidate.config, wish.model)
            now = turns.clock()
            comparer = Comparer(
                live=turns,
                before=understudy(turns, before, now),
                after=understudy(turns, after, now),
                database=self.records.database,
                most_calls=wish.most_calls,
            )
            trial = Trial(
                wish=wish,
                draft=draft,
                user_id=sender.user_id,
                comparer=comparer,
                uses_caches=uses_caches,
                total=len(rows),
                started_at=now,
            )
            trial.task = asyncio.create_task(self._see_through(trial, rows))
            self._kept = dict([*self._kept.items(), (trial.id, trial)][-MOST_KEPT:])
            return trial

    async def cancel(self, trial: Trial) -> None:
        """What it has found stays."""
        if trial.status == "running":
            trial.status, trial.finished_at = "cancelled", self.admin_view.turns.clock()
            trial.task.cancel()
        await asyncio.wait([trial.task])

    async def changes(self, trial: Trial, offset: int, limit: int) -> tuple[list[Changed], int]:
        """Give some, and how many there are. The words of a turn that has been deleted since are not given out."""
        changes = trial.tally.changes
        query = f"SELECT {REPLAY_ID} FROM digests WHERE turn IN (SELECT value FROM json_each(?))"
        rows = json.dumps([int(one.trace_id) for one in changes])
        worded = ("text", "before", "after") if self.editor.live.config.diagnostics.redact_traces else ()

        def read(db: sqlite3.Connection) -> tuple[list[Changed], int]:
            stored = {key for (key,) in db.execute(query, (rows,))}
            kept = [one for one in changes if one.replay_id in stored]
            return [masked_in(one, *worded) for one in kept[offset : offset + limit]], len(kept)

        return await self.records.database.scan(read)

    async def aclose(self) -> None:
        for trial in self.all(None):
            await self.cancel(trial)

    async def _lineups(self, candidate: Config, model: str | None) -> tuple[Lineup, Lineup, bool]:
        """Other agents or another model outdate the caches, which soon fill again. So neither side then has them."""
        index, active = (await self.admin_view.look()).index, self.admin_view.turns.lineup.config
        candidate = candidate.model_copy(update={"embeddings": active.embeddings})
        lineups = await self.lineup_for(active, None), await self.lineup_for(candidate, model)
        if len({one.orchestrator.basis(index) for one in lineups}) == 1:
            return *lineups, True
        return _without_caches(lineups[0]), _without_caches(lineups[1]), False

    async def _see_through(self, trial: Trial, rows: list[int]) -> None:
        try:
            for start in range(0, len(rows), TURNS_PER_BATCH):
                await self._compare(trial, rows[start : start + TURNS_PER_BATCH])
            trial.status = "completed"
        except HubError as error:
            trial.status, trial.error = "failed", str(error)
        except Exception:
            _LOGGER.exception("A trial failed")
            trial.status, trial.error = "failed", "The hub failed during the trial. Its log has the details."
        trial.finished_at = self.admin_view.turns.clock()

    async def _compare(self, trial: Trial, rows: list[int]) -> None:
        index, tally = (await self.admin_view.look()).index, trial.tally
        samples = await self.records.database.scan(partial(samples_of, turns=rows))
        # A later turn can have got the id of one that was deleted, and may be another user's.
        samples = [one for one in samples if one.at <= trial.started_at]
        tally.left_out.update(["deleted"] * (len(rows) - len(samples)))
        for sample in samples:
            if found := None if sample.left_out else await trial.comparer.compare(sample, index):
                tally.add(sample, found)
            else:
                tally.left_out[sample.left_out or "home_changed"] += 1


def _without_caches(lineup: Lineup) -> Lineup:
    cache = lineup.config.cache.model_copy(update={"enabled": False})
    return Lineup(lineup.config.model_copy(update={"cache": cache}), lineup.orchestrator)
