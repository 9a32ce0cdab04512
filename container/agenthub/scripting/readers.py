"""The home as data, for scripts. These two say nothing, so no speaker and no model has them."""

from abc import abstractmethod
from datetime import UTC, datetime
from typing import Generic

from pydantic import Field, JsonValue

from agenthub.actions.definition import Action, Prepared, R, Ready, Refused
from agenthub.actions.places import find_place
from agenthub.actions.secrecy import holds_a_password
from agenthub.actions.situation import Situation
from agenthub.core.plan import Model
from agenthub.core.results import Result
from agenthub.home.link import Home
from agenthub.home.model import Entity, PlaceKind

_WITHHELD = {"access_token", "entity_picture", "entity_picture_local", "entity_id", "group_entities", "friendly_name"}
"""Pictures' addresses hold a key, and a group's members need not be exposed."""


class EntityState(Model):
    entity_id: str
    name: str
    domain: str
    device_class: str | None
    state: str = Field(description='As in Home Assistant, such as "on", "21.5" or "unavailable"')
    value: float | None = Field(description="The state, if it is a number")
    unit: str | None
    room: str | None
    floor: str | None
    last_changed: datetime = Field(description="Of the state. A restart of Home Assistant counts as a change")
    unchanged_seconds: int
    attributes: dict[str, JsonValue]


class States(Model):
    entities: list[EntityState]


class HomeRoom(Model):
    name: str
    floor: str | None
    is_here: bool = Field(description="The routine was asked for in this room")
    entities: list[EntityState]


class Rooms(Model):
    rooms: list[HomeRoom]


class ListRooms(Model):
    """List the rooms, each with its entities' states. Every filter that is given narrows the entities."""

    domain: str | tuple[str, ...] | None = Field(default=None, description='Such as "light" or "binary_sensor"')
    device_class: str | tuple[str, ...] | None = Field(default=None, description='Such as "motion" or "window"')
    state: str | tuple[str, ...] | None = None


class ListStates(ListRooms):
    """List entities with their states, rooms and times of change. Every filter that is given narrows the list."""

    place: str = Field(default="", min_length=1, description="The name of a room, floor or label")
    entity_ids: tuple[str, ...] | None = None


class Reader(Action[R], Generic[R]):
    has_effects, granted_as = False, "state.read"

    def prepare(self, request: R, situation: Situation) -> Prepared:
        return Ready()

    async def perform(self, request: R, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        return Result(speech="", output=self.read(request, situation).model_dump(mode="json"))

    @abstractmethod
    def read(self, request: R, situation: Situation) -> Model: ...


class StatesReader(Reader[ListStates]):
    name, request_type, output_type = "home.states", ListStates, States

    def prepare(self, request: ListStates, situation: Situation) -> Prepared:
        if request.place and not find_place(request.place, situation):
            return Refused(situation.language.replies.say("refusals.unknown_place", many=False, place=request.place))
        return Ready()

    def read(self, request: ListStates, situation: Situation) -> States:
        index, ids = situation.index, request.entity_ids
        entities = index.exposed() if ids is None else index.entities(dict.fromkeys(ids))
        where = find_place(request.place, situation) if request.place else None
        there = [one for one in entities if not where or one.id in where.entity_ids]
        return States(entities=_states(there, request, situation))


class RoomsReader(Reader[ListRooms]):
    name, request_type, output_type = "home.rooms", ListRooms, Rooms

    def read(self, request: ListRooms, situation: Situation) -> Rooms:
        index, floors, rooms = situation.index, _floors(situation), []
        for area in sorted(index.areas(), key=lambda area: area.name):
            if seen := list(
                filter(situation.grant.for_action("state.read").allows, index.entities(index.in_place(area)))
            ):
                states, is_here = _states(seen, request, situation), area.id == situation.area_id
                rooms.append(
                    HomeRoom(name=area.name, floor=floors.get(area.floor_id), is_here=is_here, entities=states)
                )
        return Rooms(rooms=rooms)


def is_readable(entity: Entity, situation: Situation) -> bool:
    return situation.grant.allows(entity) and not holds_a_password(entity)


def _floors(situation: Situation) -> dict[str | None, str]:
    return {place.id: place.name for place in situation.index.places if place.kind is PlaceKind.FLOOR}


def _states(entities: list[Entity], wanted: ListRooms, situation: Situation) -> list[EntityState]:
    def fits(value: str | None, given: str | tuple[str, ...] | None) -> bool:
        return given is None or value in ((given,) if isinstance(given, str) else given)

    floors, grant = _floors(situation), situation.grant.for_action("state.read")
    return [
        _state(one, floors, situation)
        for one in sorted(entities, key=lambda one: one.id)
        if fits(one.domain, wanted.domain) and fits(one.device_class, wanted.device_class)
        if fits(one.state, wanted.state) and grant.allows(one) and is_readable(one, situation)
    ]


def _state(entity: Entity, floors: dict[str | None, str], situation: Situation) -> EntityState:
    area, digits = situation.index.area(entity.area_id), entity.state.removeprefix("-").replace(".", "", 1)
    return EntityState(
        entity_id=entity.id,
        name=entity.name,
        domain=entity.domain,
        device_class=entity.device_class,
        state=entity.state,
        value=float(entity.state) if digits.isdecimal() else None,
        unit=entity.text("unit_of_measurement"),
        room=area.name if area else None,
        floor=floors.get(area.floor_id) if area else None,
        last_changed=datetime.fromtimestamp(entity.changed_at, UTC),
        unchanged_seconds=max(0, int(situation.clock() - entity.changed_at)),
        attributes={key: value for key, value in entity.attributes.items() if key not in _WITHHELD},
    )


READERS = (StatesReader(), RoomsReader())
