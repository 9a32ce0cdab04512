"""Hears one stored turn under two configs, both against the home as it is now."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from agenthub.actions.profiles import strictest
from agenthub.config.profiles import ModelUse
from agenthub.core.traces import Usage
from agenthub.home.index import HomeIndex
from agenthub.home.model import Entity
from agenthub.insights.replays.fates import Fate, Reheard, hear_again
from agenthub.insights.replays.samples import Sample, said_under
from agenthub.llm.messages import Failure
from agenthub.llm.sharing import Answers, SharingModels
from agenthub.runs.hearing import origin_of
from agenthub.runs.turns import Turns
from agenthub.store.database import Database

Unasked: TypeAlias = Literal["not_wanted", "private", "most_calls", "budget"]

MOST_TRIES = 3
REST_S = 0.003
LONGEST_YIELD_S = 0.25
"""A turn that takes longer is waiting for a model or a device, and needs no processor."""


@dataclass(frozen=True, slots=True)
class Side:
    fate: Fate
    own_ms: float
    """The hub's own time, without any model's."""
    usage: Sequence[Usage] = ()


@dataclass(frozen=True, slots=True)
class Comparison:
    before: Side
    after: Side
    unasked: Unasked | None = None
    """Why a model that would decide was not asked."""

    @property
    def fates(self) -> tuple[Fate, Fate]:
        return self.before.fate, self.after.fate


@dataclass(kw_only=True)
class Comparer:
    live: Turns
    before: Turns
    after: Turns
    database: Database
    most_calls: int
    """Of models. With none, no model is asked."""
    answers: Answers = field(default_factory=Answers)
    _worked_s: float = 0

    async def compare(self, sample: Sample, index: HomeIndex) -> Comparison | None:
        """Give None if the home would not hold still. A difference counts only once it has come out twice."""
        found = await self._dry(sample, index)
        for _ in range(MOST_TRIES):
            if not found.before.fate.differences(found.after.fate):
                break
            earlier, found = found, await self._dry(sample, index)
            if found.fates == earlier.fates:
                break
        else:
            return None
        if all(fate.outcome for fate in found.fates):
            return found
        asked = await self._asked(sample, index, found)
        return Comparison(found.before, found.after, asked) if isinstance(asked, str) else asked

    async def _dry(self, sample: Sample, index: HomeIndex) -> Comparison:
        # Whichever goes second finds the processor's caches warm, so they take turns.
        order = -1 if sample.row % 2 else 1
        sides = [await self._side(sample, one, index) for one in (self.before, self.after)[::order]][::order]
        return Comparison(sides[0], sides[1])

    async def _side(self, sample: Sample, turns: Turns, index: HomeIndex) -> Side:
        await self._give_way()
        started = time.perf_counter()
        heard = await hear_again(sample, turns, index)
        fate = heard if isinstance(heard, Fate) else await heard.fate()
        self._worked_s = time.perf_counter() - started
        return Side(fate, self._worked_s * 1000)

    async def _give_way(self) -> None:
        """Rest for as long as the last piece of work took, and then for as long as somebody is being answered."""
        await asyncio.sleep(min(self._worked_s, LONGEST_YIELD_S))
        await self._wait_for_turns(LONGEST_YIELD_S)

    async def _wait_for_turns(self, at_most_s: float) -> None:
        until = time.monotonic() + at_most_s
        if self.live.running:
            while self.live.running and time.monotonic() < until:  # noqa: ASYNC110 - No turn pays to tell of its end.
                await asyncio.sleep(REST_S)
            # A turn is over before its reply has been sent.
            await asyncio.sleep(REST_S)

    async def _asked(self, sample: Sample, index: HomeIndex, dry: Comparison) -> Comparison | Unasked | None:
        if len(self.answers.requests) >= self.most_calls:
            return "most_calls" if self.most_calls else "not_wanted"
        # A model in the house serves one request at a time, so a turn that waits for it goes first.
        await self._wait_for_turns(self.live.lineup.config.models.deadline_s)
        limit, usual = await self._limit(sample, index), self.live.lineup
        sides = [await hear_again(sample, turns, index) for turns in (self.before, self.after)]
        models = {
            at: SharingModels(one.hearing.orchestrator.models, self.answers, limit, usual.config.models.in_the_cloud)
            for at, one in enumerate(sides)
            if isinstance(one, Reheard) and one.seen.models
        }
        asking = {at: one for at, one in enumerate(sides) if isinstance(one, Reheard) and at in models}
        if not all(models[at].allows(model) for at, one in asking.items() for model in one.seen.models):
            return "private"
        embeddings = self.before.lineup.config.embeddings
        embedder = embeddings.provider_model if embeddings.source == "provider" else None
        for at, one in asking.items():
            sides[at] = await one.ask(models[at], embeds=limit == "any" or not embedder)
            self.answers.requests += [request for request in one.usage if request.model == embedder]
        fates = [one if isinstance(one, Fate) else await one.fate() for one in sides]
        if any(fate.model_failure == Failure.BUDGET for fate in fates):
            return "budget"
        # A model that is shown states was perhaps shown different ones.
        shown = (candidate.entity for one in asking.values() for candidate in one.seen.candidates)
        if fates[0].differences(fates[1]) and any(_has_moved(entity, index) for entity in shown):
            return None
        usages = [one.usage if isinstance(one, Reheard) else () for one in sides]
        return Comparison(Side(fates[0], dry.before.own_ms, usages[0]), Side(fates[1], dry.after.own_ms, usages[1]))

    async def _limit(self, sample: Sample, index: HomeIndex) -> ModelUse:
        """What bound the speaker then binds, and so does what would bind them now. The candidate has no say."""
        lineup = self.live.lineup
        then = await self.database.scan(lambda db: said_under(db, [sample.row], lineup.orchestrator.models.is_local))
        now = await self.live.situation_of(origin_of(sample.turn, index), index)
        return strictest([then[sample.row], "none" if lineup.config.models.local_only else now.profiles.models])


def _has_moved(entity: Entity, index: HomeIndex) -> bool:
    return (now := index.entity(entity.id)) is None or now.state != entity.state
