"""Devices by floor and room, and satellites."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from agenthub.api.admin.history import Text
from agenthub.api.admin.teaching import EntityId, Page, Searching
from agenthub.api.admin.typed import LOWER
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.insights.devices import Choice, Device, Devices, Layout, Mark, Show
from agenthub.insights.satellites import Owner, Satellite, Satellites

RoomId = Annotated[str | None, LOWER]


class DeviceQuery(Searching):
    area_id: Annotated[Text, LOWER] = Field(default="", description="A hyphen gives those in no room")
    domain: Annotated[Text, LOWER] = ""
    show: Annotated[Show, LOWER] = "all"


class DeviceChange(Body):
    exposed: bool | None = None
    area_id: RoomId = None
    mark: Annotated[Mark | None, LOWER] = None
    confirmed: bool = Field(default=False, description="Needed to expose what is risky")


class SatelliteList(View):
    satellites: list[Satellite]
    owners: list[Owner]


class SatelliteChange(Body):
    area_id: RoomId = None
    owner: str | None = Field(default=None, description="The id of one of the owners, or household")


def device_routes(devices: Devices, satellites: Satellites) -> list[Route]:
    async def layout() -> Layout:
        """The home's rooms by floor, and the domains and device classes that it has."""
        return await devices.layout()

    async def list_devices(query: Annotated[DeviceQuery, Query()]) -> Page[Device]:
        """Entities by floor, room and name."""
        choice = Choice(**query.model_dump(include=set(Choice.model_fields)))
        return query.page_of(await devices.page(choice, query.offset, query.per_page))

    async def get_device(entity_id: EntityId) -> Device:
        """One entity."""
        return await devices.one(entity_id)

    async def change_device(entity_id: EntityId, body: DeviceChange) -> Device:
        """Expose it, hide it or give it a room, in Home Assistant; or mark it risky or safe."""
        return await devices.change(entity_id, **dict(body))

    async def list_satellites() -> SatelliteList:
        """The devices that people speak to, and who could own one."""
        found, owners = await satellites.overview()
        return SatelliteList(satellites=found, owners=owners)

    async def change_satellite(device_id: str, body: SatelliteChange) -> Done:
        """Give it a room, in Home Assistant, or an owner."""
        await satellites.change(device_id, area_id=body.area_id, owner=body.owner)
        return Done()

    return [
        admin("GET", "/layout", layout),
        admin("GET", "/devices", list_devices),
        admin("GET", "/devices/{entity_id}", get_device),
        admin("PATCH", "/devices/{entity_id}", change_device),
        admin("GET", "/satellites", list_satellites),
        admin("PATCH", "/satellites/{device_id}", change_satellite),
    ]
