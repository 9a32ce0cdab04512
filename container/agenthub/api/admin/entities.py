"""The entity index."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from heapq import nsmallest
from itertools import groupby
from typing import Annotated

from fastapi import Query

from agenthub.api.admin.wire import Done, View, admin, home_of
from agenthub.api.catalogue import Route
from agenthub.home.index import HomeIndex
from agenthub.home.link import HomeLink
from agenthub.home.model import Entity

NO_AREA = "No area"
MOST_FOUND = 50


class EntityRow(View):
    entity_id: str
    friendly_name: str
    exposed: bool


class FoundEntity(EntityRow):
    area: str | None


class AreaGroup(View):
    name: str
    area_id: str | None
    entities: list[EntityRow]


class DomainGroup(View):
    name: str
    areas: list[AreaGroup]


class EntityTree(View):
    domains: list[DomainGroup]


class IndexStats(View):
    count: int
    """Of the exposed entities, as in `domains`."""
    total: int
    last_refresh: datetime | None
    domains: dict[str, int]


class Refreshed(Done):
    count: int


def entity_routes(link: HomeLink) -> list[Route]:
    async def list_entities() -> EntityTree:
        """Every entity by domain and area, with whether it is exposed."""
        home = await home_of(link)
        return await asyncio.to_thread(_tree, [*home.everything()], home)

    async def search(
        q: Annotated[str, Query(max_length=200)] = "",
        domain: Annotated[list[str] | None, Query()] = None,
        entity_id: Annotated[list[str] | None, Query()] = None,
    ) -> list[FoundEntity]:
        """Entities whose name, room or id holds all the words, exposed ones first; or those with these ids."""
        home = await home_of(link)
        pool = [one for one in home.everything() if not domain or one.domain in domain]
        found = home.entities(entity_id) if entity_id else await asyncio.to_thread(_containing, q, pool, home)
        return [
            FoundEntity(entity_id=one.id, friendly_name=one.name, exposed=one.exposed, area=_room(one, home))
            for one in found
        ]

    async def stats() -> IndexStats:
        """How many entities can be spoken to."""
        home = await home_of(link)
        domains = Counter(entity.domain for entity in home.exposed())
        return IndexStats(count=domains.total(), total=len(home), last_refresh=link.loaded_at, domains=dict(domains))

    async def refresh() -> Refreshed:
        """Read the whole home again. The hub follows changes by itself, so this is seldom needed."""
        return Refreshed(count=sum(1 for _ in (await link.reload()).exposed()))

    return [
        admin("GET", "/entities", list_entities),
        admin("GET", "/entities/search", search),
        admin("GET", "/entity-index/stats", stats),
        admin("POST", "/entity-index/refresh", refresh),
    ]


def _room(entity: Entity, home: HomeIndex) -> str | None:
    return area.name if (area := home.area(entity.area_id)) else None


def _containing(text: str, entities: Sequence[Entity], home: HomeIndex) -> list[Entity]:
    wanted = text.casefold().split()

    def fits(entity: Entity) -> bool:
        known = f"{entity.name} {_room(entity, home) or ''} {entity.id}".casefold()
        return all(word in known for word in wanted)

    return nsmallest(MOST_FOUND, filter(fits, entities), lambda one: (not one.exposed, one.name.casefold()))


def _tree(entities: Sequence[Entity], home: HomeIndex) -> EntityTree:
    def area_of(entity: Entity) -> tuple[bool, str, str | None]:
        area = home.area(entity.area_id)
        return (False, area.name, area.id) if area else (True, NO_AREA, None)

    domains = []
    ordered = sorted(entities, key=lambda one: (one.domain, area_of(one)[:2], one.name))
    for domain, members in groupby(ordered, lambda one: one.domain):
        areas = [
            AreaGroup(
                name=name,
                area_id=area_id,
                entities=[EntityRow(entity_id=one.id, friendly_name=one.name, exposed=one.exposed) for one in there],
            )
            for (_, name, area_id), there in groupby(members, area_of)
        ]
        domains.append(DomainGroup(name=domain, areas=areas))
    return EntityTree(domains=domains)
