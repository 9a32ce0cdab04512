"""The home as its administrator sees it: as it is now, and with none of a speaker's limits."""

from dataclasses import dataclass, replace

from agenthub.actions.definition import Hazard
from agenthub.actions.grants import Grant
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.core.errors import NotFoundError
from agenthub.core.plan import Model
from agenthub.core.principal import Origin
from agenthub.home.index import HomeIndex
from agenthub.home.link import Home, Speaker
from agenthub.home.model import Entity
from agenthub.runs.names import read_names
from agenthub.runs.turns import Turns
from agenthub.store.database import Database


class Thing(Model):
    """An entity, as a list names it."""

    entity_id: str
    name: str
    room: str | None
    exposed: bool
    risky: bool


@dataclass(frozen=True)
class AdminView:
    turns: Turns
    database: Database

    async def enter(self, language: str = "") -> tuple[Home, Situation]:
        home = await self.turns.link.enter(Speaker(None, "admin"))
        # The index gets the learned names from each turn, and there may have been none since they changed.
        home.index.put_learned(await self.database.read(read_names))
        return home, replace(await self.turns.situation_of(Origin(language=language), home.index), grant=Grant())

    async def look(self, language: str = "") -> Situation:
        return (await self.enter(language))[1]


def entity_of(entity_id: str, index: HomeIndex) -> Entity:
    if (entity := index.entity(entity_id)) is None:
        raise NotFoundError("Home Assistant has no such entity.")
    return entity


def room_name(area_id: str | None, index: HomeIndex) -> str | None:
    return area.name if (area := index.area(area_id)) else None


def thing_of(entity: Entity, situation: Situation) -> Thing:
    return Thing(
        entity_id=entity.id,
        name=entity.name,
        room=room_name(entity.area_id, situation.index),
        exposed=entity.exposed,
        risky=hazard_of([(entity, False)], situation) is Hazard.RISKY,
    )
