"""A manifest of the replays that can be tried against another config, for comparisons made elsewhere."""

import hashlib
import json
import sqlite3
from collections import Counter
from dataclasses import dataclass

from pydantic import Field

from agenthub.config.profiles import ModelUse
from agenthub.core.plan import Model
from agenthub.insights.replays.choosing import Choice
from agenthub.insights.replays.reading import Replay, Replays
from agenthub.insights.replays.samples import said_under, samples_of, sentences
from agenthub.insights.traces import page_of
from agenthub.runs.turns import Turns


class Example(Replay):
    allowed_models: ModelUse = Field(description="Which models may be shown it")


class Dataset(Model):
    digest: str = Field(description="SHA-256 of the examples' ids, one a line")
    examples: list[Example]
    left_out: dict[str, int] = Field(description="Turns of this page that cannot be heard again, by the reason")
    total: int = Field(description="With those that are left out")


@dataclass(frozen=True)
class Datasets:
    replays: Replays
    turns: Turns

    async def page(self, choice: Choice, offset: int, limit: int) -> Dataset:
        found, values = sentences(choice, self.replays.zone())
        is_local = self.turns.lineup.orchestrator.models.is_local

        def read(db: sqlite3.Connection) -> Dataset:
            turns, total = page_of(db, found, values, offset, limit)
            samples = samples_of(db, json.loads(turns))
            limits = said_under(db, [one.row for one in samples if not one.left_out], is_local)
            examples = [
                Example(**dict(one), allowed_models=limits[int(one.trace_id)])
                for one in reversed(self.replays.read(db, json.dumps([*limits])))
            ]
            return Dataset(
                digest=hashlib.sha256("\n".join(one.id for one in examples).encode()).hexdigest(),
                examples=examples,
                left_out=Counter(one.left_out for one in samples if one.left_out),
                total=total,
            )

        return await self.replays.records.read(read)
