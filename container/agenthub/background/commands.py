"""Gives the commands that were left for later, at most once, and ends temporary changes, however late."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

from agenthub.actions.definition import Registry
from agenthub.actions.grants import Grant
from agenthub.actions.naming import name_all
from agenthub.actions.situation import Situation
from agenthub.core.errors import UnwritableError
from agenthub.core.plan import Step
from agenthub.core.results import Result, Status
from agenthub.home.link import Home, Speaker
from agenthub.runs.errands import Errand, run_errand
from agenthub.runs.turns import Turns
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import LATE_S, Item, Kind
from agenthub.skills.moments import say_moment
from agenthub.skills.schedule.edits import new_item
from agenthub.skills.schedule.reverting import RevertAction
from agenthub.skills.schedule.telling import label

LONGEST_COMMAND_S = 60
REVERT_AGAIN_S = 30
GIVE_UP_ON_MISSING_S = 86_400
"""An entity that is gone from Home Assistant may only be slow to load."""


@dataclass(kw_only=True)
class Commander:
    schedule: Schedule
    turns: Turns
    _devices: WeakValueDictionary[str, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    async def command(self, item: Item) -> None:
        """The command is taken off before it is given. A notice stands in for it, to be told only after a crash."""
        assert item.step
        async with self._at_home(item) as (home, situation):
            say, now = situation.language.replies.say, situation.clock()
            following = list(filter(None, [item.next_after(now, situation.zone)]))
            values: dict[str, Any] = {"name": item.name, "when": say_moment(item.due or 0, situation)}
            if now - (item.due or 0) > situation.config.schedule.stale_after_s:
                await self.schedule.replace([item], [*following, _notice(say("schedule.stale", **values), situation)])
                return
            unknown = _notice(say("schedule.interrupted", **values), situation).but(due=now + LONGEST_COMMAND_S)
            if not await self.schedule.replace([item], [*following, unknown]):
                return
            errand = Errand(step=item.step, text=item.name, situation=situation, home=home, approved=item.approved)
            try:
                trouble = _trouble(await run_errand(errand, self.turns), item, situation)
            except UnwritableError:
                await self.schedule.replace([unknown], [item.copied() if following else item], may_lag=True)
                raise
            is_late = now - (item.due or 0) > LATE_S
            text = say("schedule.trouble", detail=trouble, **values) if trouble else ""
            text = text or (say("schedule.done_late", **values) if is_late else "")
            await self.schedule.replace([unknown], [_notice(text, situation)] if text else [], may_lag=True)

    async def revert(self, item: Item) -> None:
        """What could not be reached is tried again until it is back as it was. The user hears of that once."""
        async with self._at_home(item) as (home, asked):
            if self.schedule.get(item.id) is not item:
                return
            # The speaker's limits were met when the change was made. Its end must not depend on them.
            situation, now = replace(asked, grant=Grant()), asked.clock()
            step = Step(action=RevertAction.name, args={"changes": [one.model_dump() for one in item.changes]})
            text, registry = label(item, situation), Registry([RevertAction()])
            errand = Errand(step=step, text=text, situation=situation, home=home, registry=registry)
            retries_in_vain = item.rings and not any(one.available for one in home.index.entities(item.entity_ids))
            result = Result(speech="") if retries_in_vain else await run_errand(errand, self.turns)
            came_due = item.came_due or item.due or now
            failed = {one.entity_id for one in result.targets if not one.status.succeeded}
            failed -= {one.entity_id for one in result.targets if one.status is Status.DENIED}
            for key in item.entity_ids:
                entity = home.index.entity(key)
                if not entity.available if entity else now - came_due < GIVE_UP_ON_MISSING_S:
                    failed.add(key)
            changes = tuple(one for one in item.changes if one.entity_id in failed)
            again = item.but(changes=changes, due=now + REVERT_AGAIN_S, wall=None, came_due=came_due, rings=1)
            news = _revert_news(result, item, situation, goes_on=bool(changes))
            new = [*([again] if changes else []), *([_notice(news, asked)] if news else [])]
            # Seeing its devices change, the follower may have cut the item down meanwhile.
            while not await self.schedule.replace(list(filter(None, [self.schedule.get(item.id)])), new, may_lag=True):
                pass

    @asynccontextmanager
    async def _at_home(self, item: Item) -> AsyncIterator[tuple[Home, Situation]]:
        """Items for the same device keep their order, even if both are late."""
        async with AsyncExitStack() as stack:
            for key in sorted(set(item.entity_ids)):
                await stack.enter_async_context(self._devices.setdefault(key, asyncio.Lock()))
            home = await self.turns.link.enter(Speaker(item.origin.user_id, item.id))
            yield home, await self.turns.situation_of(item.origin, home.index)


def _notice(text: str, situation: Situation) -> Item:
    return new_item(Kind.NOTICE, situation, text).but(due=situation.clock())


def _trouble(result: Result, item: Item, situation: Situation) -> str:
    if result.failed or not all(one.status.succeeded for one in result.targets):
        return result.speech
    gone = set(item.entity_ids) - {one.id for one in situation.index.entities(item.entity_ids) if one.exposed}
    return f"{result.speech} {situation.language.replies.say('undo.out_of_reach')}" if gone else ""


def _revert_news(result: Result, item: Item, situation: Situation, *, goes_on: bool) -> str:
    say, due = situation.language.replies.say, item.came_due or item.due or 0
    if goes_on:
        entities = situation.index.entities(item.entity_ids)
        names = name_all(entities, situation) if entities else situation.language.replies.say("names.devices")
        return "" if item.rings else say("schedule.revert_waits", names=names)
    acted = any(one.status is not Status.ALREADY for one in result.targets)
    is_late = acted and situation.clock() - due > LATE_S
    if result.failed or is_late or not all(one.status.succeeded for one in result.targets):
        return f"{result.speech} {say('schedule.late', when=say_moment(due, situation)) if is_late else ''}"
    return ""
