"""Changes Home Assistant's own settings, with the hub's rights. Only an administrator gets here."""

from pydantic import JsonValue

from agenthub.core.errors import HomeRefusedError, InvalidInputError
from agenthub.home.connection import CommandError
from agenthub.home.link import Home
from agenthub.home.model import Entity
from agenthub.home.registry import area_of_device


async def expose(home: Home, entity: Entity, *, exposed: bool) -> None:
    await _send(
        home, "homeassistant/expose_entity", assistants=["conversation"], entity_ids=[entity.id], should_expose=exposed
    )


async def move_entity(home: Home, entity: Entity, area_id: str) -> None:
    """One that has no room takes its device along, and so the device's other entities."""
    if entity.device_id and not entity.area_id and not area_of_device(home.index.devices, entity.device_id):
        return await move_device(home, entity.device_id, area_id)
    _check(home, area_id)
    return await _send(home, "config/entity_registry/update", entity_id=entity.id, area_id=area_id)


async def move_device(home: Home, device_id: str, area_id: str) -> None:
    _check(home, area_id)
    await _send(home, "config/device_registry/update", device_id=device_id, area_id=area_id)


def _check(home: Home, area_id: str) -> None:
    """Home Assistant would store any text."""
    if not home.index.area(area_id):
        raise InvalidInputError("area_id: there is no such room")


async def _send(home: Home, command: str, **fields: JsonValue) -> None:
    try:
        await home.send(command, **fields)
    except CommandError as error:
        if error.reason == "not_found":
            raise InvalidInputError("area_id: Home Assistant gives a room only to what has a unique id") from error
        raise HomeRefusedError(f"{error}.") from error
