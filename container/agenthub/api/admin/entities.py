"""The entity index."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from agenthub.api.admin.wire import Done, View, admin, home_of
from agenthub.api.catalogue import Route
from agenthub.home.index import HomeIndex
from agenthub.home.link import HomeLink
from agenthub.home.model import Entity

NO_AREA = "No area"


class EntityRow(View):
    entity_id: str
    friendly_name: str
    exposed: bool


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
        admin("GET", "/entity-index/stats", stats),
        admin("POST", "/entity-index/refresh", refresh),
    ]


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
