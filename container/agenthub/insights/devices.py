"""The home's entities by floor and room, and an administrator's changes to one of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from agenthub.actions.definition import Hazard
from agenthub.actions.risk import hazard_of
from agenthub.actions.situation import Situation
from agenthub.config.document import Config, RiskConfig
from agenthub.config.live import LiveConfig, Update
from agenthub.core.errors import ConflictError, InvalidInputError
from agenthub.core.pacing import paced
from agenthub.core.plan import Model
from agenthub.core.text import fold, words
from agenthub.home.editing import expose, move_entity
from agenthub.home.index import HomeIndex
from agenthub.home.model import OPAQUE_DOMAINS, Entity, PlaceKind
from agenthub.insights.admin_view import AdminView, Thing, entity_of, thing_of

Mark: TypeAlias = Literal["none", "risky", "safe"]
Show: TypeAlias = Literal["all", "exposed", "hidden", "risky"]
NO_ROOM = "-"
"""Stands for the lack of a room in a filter. No area's id has a hyphen."""


class Room(Model):
    area_id: str
    name: str
    floor: str | None


class Layout(Model):
    rooms: list[Room]
    domains: list[str]
    device_classes: list[str]


class Device(Thing):
    area_id: str | None
    floor: str | None
    other_names: tuple[str, ...]
    """Those that Home Assistant has for it."""
    learned_names: tuple[str, ...]
    agents: list[str]
    """The enabled agents that see it."""
    opaque: bool
    """It asks first if a model chose it."""
    mark: Mark
    can_be_safe: bool


class Choice(Model):
    """What is empty lets every entity through."""

    search: str = ""
    area_id: str = ""
    domain: str = ""
    show: Show = "all"


@dataclass(frozen=True)
class Devices:
    admin_view: AdminView
    live: LiveConfig

    async def layout(self) -> Layout:
        index = (await self.admin_view.look()).index
        kinds = Counter([(one.domain, one.device_class) async for one in paced(index.everything())])
        return Layout(
            rooms=list(_rooms(index)),
            domains=sorted({domain for domain, _ in kinds}),
            device_classes=sorted({one for _, one in kinds if one}),
        )

    async def page(self, choice: Choice, offset: int, limit: int) -> tuple[list[Device], int]:
        """Only the rooms that the page reaches into are sorted."""
        situation, wanted = await self.admin_view.look(), words(choice.search)
        rooms = {room.area_id: room for room in _rooms(situation.index)}
        by_room: dict[str, list[Entity]] = {key: [] for key in (*rooms, NO_ROOM)}
        spoken = {key: fold(room.name) for key, room in rooms.items()}
        async for entity in paced(situation.index.everything()):
            room = entity.area_id if entity.area_id and entity.area_id in rooms else NO_ROOM
            if choice.area_id in ("", room) and choice.domain in ("", entity.domain):
                known = _searched(entity, spoken.get(room, ""), situation.index) if wanted else ""
                if all(word in known for word in wanted) and _is_shown(entity, choice, situation):
                    by_room[room].append(entity)
        found, total = list[Device](), 0
        for key, there in by_room.items():
            start, total = max(offset - total, 0), total + len(there)
            if start < len(there) and len(found) < limit:
                there.sort(key=lambda one: one.name.casefold())
                found += [self._device(one, rooms.get(key), situation) for one in there[start:][: limit - len(found)]]
        return found, total

    async def one(self, entity_id: str) -> Device:
        situation = await self.admin_view.look()
        entity = entity_of(entity_id, situation.index)
        room = next((one for one in _rooms(situation.index) if one.area_id == entity.area_id), None)
        return self._device(entity, room, situation)

    async def change(
        self, entity_id: str, *, exposed: bool | None, area_id: str | None, mark: Mark | None, confirmed: bool
    ) -> Device:
        """What is None stays. The room comes first, since only Home Assistant can tell whether it may be set."""
        home, situation = await self.admin_view.enter()
        entity = entity_of(entity_id, home.index)
        if mark == "safe" and entity.domain not in OPAQUE_DOMAINS:
            raise InvalidInputError("mark: only a script, an automation or a button can be marked safe")
        if exposed and not entity.exposed and thing_of(entity, situation).risky and not confirmed:
            raise ConflictError("confirmed: anybody who can speak to Assist could then use it, so send true")
        if area_id is not None and area_id != entity.area_id:
            await move_entity(home, entity, area_id)
        if mark:
            await self.live.change(lambda config: _marked(config, entity.id, mark))
        if exposed is not None:
            await expose(home, entity, exposed=exposed)
        return await self.one(entity_id)

    def _device(self, entity: Entity, room: Room | None, situation: Situation) -> Device:
        scopes = self.admin_view.turns.lineup.agents.scopes
        return Device(
            **thing_of(entity, situation).model_dump(),
            area_id=room.area_id if room else None,
            floor=room.floor if room else None,
            other_names=entity.names[1:],
            learned_names=situation.index.learned.get(entity.id, ()),
            agents=[key for key, scope in scopes.items() if entity.exposed and scope.sees(entity)],
            opaque=hazard_of([(entity, False)], situation) is Hazard.OPAQUE,
            mark=_mark_of(entity.id, situation.config.risk),
            can_be_safe=entity.domain in OPAQUE_DOMAINS,
        )


def _rooms(index: HomeIndex) -> Iterator[Room]:
    """Keep the order that they have in Home Assistant. Those on no floor come last."""
    floors = {one.id: one.name for one in index.places if one.kind is PlaceKind.FLOOR}
    areas = [one for one in index.places if one.kind is PlaceKind.AREA]
    for floor in (*floors.items(), (None, None)):
        yield from (Room(area_id=one.id, name=one.name, floor=floor[1]) for one in areas if one.floor_id == floor[0])


def _searched(entity: Entity, room: str, index: HomeIndex) -> str:
    names = (index.names if entity.exposed else index.hidden_names).names(entity.id)
    return " ".join((room, entity.id, *map(" ".join, names)))


def _is_shown(entity: Entity, choice: Choice, situation: Situation) -> bool:
    if choice.show == "risky":
        return hazard_of([(entity, False)], situation) is Hazard.RISKY
    return choice.show == "all" or entity.exposed == (choice.show == "exposed")


def _mark_of(entity_id: str, risk: RiskConfig) -> Mark:
    return "risky" if entity_id in risk.risky_entities else "safe" if entity_id in risk.safe_entities else "none"


def _marked(config: Config, entity_id: str, mark: Mark) -> Update:
    if _mark_of(entity_id, config.risk) == mark:
        return Update({})
    lists = {"risky": config.risk.risky_entities, "safe": config.risk.safe_entities}
    return Update({
        f"risk.{name}_entities": [*(one for one in ids if one != entity_id), *([entity_id] if name == mark else [])]
        for name, ids in lists.items()
    })  # fmt: skip
