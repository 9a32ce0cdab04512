"""Follows the entities that watches wait for, and those that are changed only for a while."""

import asyncio
import logging
from dataclasses import dataclass, field

from agenthub.core.errors import HubError
from agenthub.home.model import Entity
from agenthub.runs.turns import Turns
from agenthub.schedule.book import Schedule
from agenthub.schedule.items import Item, Kind
from agenthub.skills.devices.changes import facets
from agenthub.skills.schedule.edits import new_item
from agenthub.skills.schedule.watching import has_come, reading, request_of

_LOGGER = logging.getLogger(__name__)

SETTLING_S = 15
"""What a device reports this soon after a command is still its answer to that command."""
WAIT_S = 0.25


@dataclass(kw_only=True)
class Follower:
    schedule: Schedule
    turns: Turns
    _changes: asyncio.Queue[tuple[Entity | None, Entity]] = field(default_factory=asyncio.Queue)

    def __post_init__(self) -> None:
        self.turns.link.observe(self._observe)

    def _observe(self, before: Entity | None, entity: Entity) -> None:
        if self.schedule.following(entity.id):
            self._changes.put_nowait((before, entity))

    async def keep_following(self) -> None:
        while True:
            before, entity = await self._changes.get()
            while self.turns.link.index is None:  # noqa: ASYNC110
                await asyncio.sleep(WAIT_S)
            for item in self.schedule.following(entity.id):
                try:
                    new = (
                        await self._watched(item, entity)
                        if item.kind is Kind.WATCH
                        else self._kept(item, before, entity)
                    )
                    if new != [item]:
                        await self.schedule.replace([item], new, may_lag=True)
                except HubError as error:
                    _LOGGER.warning("A change of %s could not be noted: %s", entity.id, error)

    async def _watched(self, watch: Item, entity: Entity) -> list[Item]:
        request, index = request_of(watch), self.turns.link.index
        holds = has_come(request, entity)
        if holds is None or index is None or (holds and not watch.primed):
            return [watch]
        if not holds:
            return [watch.but(primed=True)]
        situation = await self.turns.situation_of(watch.origin, index)
        if situation.grant.allows(entity):
            text = reading(request, entity, situation)
        else:
            text = situation.language.replies.say("schedule.watch_lost")
        return [new_item(Kind.NOTICE, situation, text).but(due=situation.clock())]

    def _kept(self, revert: Item, before: Entity | None, entity: Entity) -> list[Item]:
        """A device that somebody has switched is theirs from then on, even if they switch it back.

        The first state after a restart or an outage is no sign of that: it may be a default.
        """
        (change,) = (one for one in revert.changes if one.entity_id == entity.id)
        was, now = facets(before) if before else {}, facets(entity)
        others = tuple(one for one in revert.changes if one is not change)
        if not (change.settled and was and now) or was["state"] != change.after.get("state") or revert.rings:
            return [revert]
        if now["state"] != was["state"]:
            # A player pauses between tracks, and a vacuum docks to charge.
            if entity.domain in ("media_player", "vacuum", "lawn_mower") and now["state"] != "off":
                return [revert]
            return [revert.but(changes=others)] if others else []
        if self.turns.clock() - revert.created_at < SETTLING_S and entity.state not in ("opening", "closing"):
            return [revert.but(changes=(*others, change.model_copy(update={"after": now})))]
        return [revert]
