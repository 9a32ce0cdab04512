"""Finds what in a home makes voice control fail. It stays silent where there is another easy way to say a thing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from agenthub.actions.situation import Situation
from agenthub.core.pacing import paced
from agenthub.core.plan import Model
from agenthub.core.text import Words
from agenthub.home.model import Entity
from agenthub.insights.admin_view import AdminView, Thing, thing_of
from agenthub.insights.misses import Miss, Misses
from agenthub.insights.satellites import Satellite, Satellites

Kind: TypeAlias = Literal["asked_for", "hidden_kind", "satellite_no_room", "duplicate", "unspeakable", "no_room"]

MOST_THINGS = 10
MOST_MISSES = 10
"""Each is parsed again."""
_EXPECTED = ("weather", "calendar")
"""People ask for these in any home, and Home Assistant hides them by default."""
_IN_ROOMS = ("light", "cover", "fan", "climate", "media_player", "humidifier")
_BY_KIND = (*_IN_ROOMS, "lock", "vacuum", "lawn_mower", "water_heater", "valve")
"""A room's only one of these needs no name."""
_COMMANDED = frozenset((*_BY_KIND, "switch", "scene", "script"))
_DIGIT = re.compile(r"\d")
_PART_NUMBER = re.compile(r"(?<!\S)(?!\d+[^\W\d]{1,3}(?!\S))(?=\S*[^\W\d_])(?=\S*\d\S*\d)\S{4,}")
"""Letters with several digits, as in KP115 or 0x00158d, but not 10th or 60W."""


class Finding(Model):
    id: str
    kind: Kind
    things: tuple[Thing, ...] = ()
    satellite: Satellite | None = None
    sentence: str | None = None
    """What was asked for."""


class Report(Model):
    findings: list[Finding]
    total: int
    counts: dict[Kind, int]
    ignored: int


@dataclass(frozen=True, slots=True)
class _Found:
    kind: Kind
    subject: str
    entities: Sequence[Entity] = ()
    satellite: Satellite | None = None
    sentence: str | None = None

    @property
    def id(self) -> str:
        return f"{self.kind}:{self.subject}"

    def shown(self, situation: Situation) -> Finding:
        things = tuple(thing_of(one, situation) for one in self.entities[:MOST_THINGS])
        return Finding(id=self.id, kind=self.kind, things=things, satellite=self.satellite, sentence=self.sentence)


@dataclass(frozen=True)
class Checkup:
    admin_view: AdminView
    misses: Misses
    satellites: Satellites

    async def report(self, kind: Kind | None, offset: int, limit: int) -> Report:
        """Give what people have run into first."""
        situation = await self.admin_view.look()
        misses, _ = await self.misses.page("", "no_target", 0, MOST_MISSES)
        satellites = await self.satellites.listed(situation)
        found = [
            *_not_exposed(misses, situation),
            *(_Found("satellite_no_room", one.device_id, satellite=one) for one in satellites if not one.room),
            *await _scan(situation),
        ]
        ignored = await self.admin_view.database.scan(
            lambda db: {key for (key,) in db.execute("SELECT id FROM ignored_findings")}
        )
        heeded = [one async for one in paced(found) if one.id not in ignored]
        counts, chosen = Counter(one.kind for one in heeded), [one for one in heeded if kind in (None, one.kind)]
        return Report(
            findings=[one.shown(situation) for one in chosen[offset : offset + limit]],
            total=len(chosen),
            counts={one: counts[one] for one in get_args(Kind)},
            ignored=len(found) - len(heeded),
        )

    async def ignore(self, finding_id: str) -> None:
        statement = "INSERT OR IGNORE INTO ignored_findings VALUES (?)"
        await self.admin_view.database.write(lambda db: db.execute(statement, (finding_id,)).rowcount)

    async def heed_all(self) -> None:
        await self.admin_view.database.write(lambda db: db.execute("DELETE FROM ignored_findings").rowcount)


def _not_exposed(misses: Sequence[Miss], situation: Situation) -> Iterator[_Found]:
    index, asked = situation.index, set[str]()
    for miss in misses:
        ids = [one.entity_id for one in miss.fix.options] if miss.fix and miss.fix.kind == "expose" else []
        if not asked.issuperset(ids):
            asked.update(ids)
            yield _Found("asked_for", ids[0], index.entities(ids), sentence=miss.text)
    for domain in _EXPECTED:
        hidden = index.hidden_in_domain(domain)
        if hidden and not index.in_domain(domain) and asked.isdisjoint(hidden):
            yield _Found("hidden_kind", domain, index.entities(sorted(hidden)))


async def _scan(situation: Situation) -> list[_Found]:
    index, names = situation.index, situation.index.names.names
    commanded = index.entities(sorted(key for domain in _COMMANDED for key in index.in_domain(domain)))
    bearers: dict[tuple[str | None, str, Words], list[Entity]] = {}
    alike = Counter[tuple[str | None, str, str | None]]()
    async for one in paced(commanded):
        alike[one.area_id, one.domain, one.device_class] += 1
        for name in names(one.id):
            bearers.setdefault((one.area_id, one.domain, name), []).append(one)
    duplicates, unspeakable, roomless = dict[str, _Found](), list[_Found](), list[_Found]()
    async for one in paced(commanded):
        # Another room tells two namesakes apart, and so does a second name.
        rivals = [bearers.get((one.area_id, one.domain, name), []) for name in names(one.id)]
        if rivals and all(len(some) > 1 for some in rivals):
            duplicates[rivals[0][0].id] = _Found("duplicate", rivals[0][0].id, rivals[0])
        is_alone = one.area_id and one.domain in _BY_KIND and alike[one.area_id, one.domain, one.device_class] == 1
        if not is_alone and not any(map(_is_speakable, (*one.names, *index.learned.get(one.id, ())))):
            unspeakable.append(_Found("unspeakable", one.id, [one]))
        belongs = one.domain in _IN_ROOMS or (one.domain == "switch" and one.device_class == "outlet")
        if belongs and not one.area_id and not one.members:
            roomless.append(_Found("no_room", one.id, [one]))
    return [*duplicates.values(), *unspeakable, *roomless]


def _is_speakable(name: str) -> bool:
    return any(map(str.isalpha, name)) and not (_DIGIT.search(name) and _PART_NUMBER.search(name))
