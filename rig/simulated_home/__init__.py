"""Builds the home described in home.json, and resets it on request."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from homeassistant.components import websocket_api
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryError
from homeassistant.helpers import area_registry, device_registry, entity_registry, floor_registry

from .base import DOMAIN, SimulatedEntity
from .entities import CLASSES


@dataclass
class SimulatedHome:
    devices: dict[str, str]
    entities: dict[str, SimulatedEntity]


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry[SimulatedHome]) -> bool:
    home = json.loads(await hass.async_add_executor_job(Path(hass.config.path("home.json")).read_text))
    await build_home(hass, entry, home)
    websocket_api.async_register_command(hass, reset)
    return True


async def build_home(hass: HomeAssistant, entry: ConfigEntry[SimulatedHome], home: dict[str, Any]) -> None:
    floors, areas, devices = {}, {}, {}
    for floor in home["floors"]:
        created = floor_registry.async_get(hass).async_create(floor["name"], aliases=set(floor.get("aliases", ())))
        floors[floor["id"]] = created.floor_id
    for area in home["areas"]:
        areas[area["id"]] = (
            area_registry.async_get(hass)
            .async_create(area["name"], aliases=set(area.get("aliases", ())), floor_id=floors.get(area.get("floor")))
            .id
        )
    for device in home["devices"]:
        details = {key: device.get(key) for key in ("name", "manufacturer", "model")}
        registered = device_registry.async_get(hass).async_get_or_create(
            config_entry_id=entry.entry_id, identifiers={(DOMAIN, device["id"])}, **details
        )
        device_registry.async_get(hass).async_update_device(registered.id, area_id=areas.get(device.get("area")))
        devices[device["id"]] = registered.id

    try:
        entities = {
            spec["id"]: CLASSES[domain](spec)
            for spec in home["entities"]
            if (domain := spec["id"].partition(".")[0]) in CLASSES
        }
    except ValueError as error:
        raise ConfigEntryError(str(error)) from error
    entry.runtime_data = SimulatedHome(devices, entities)
    await hass.config_entries.async_forward_entry_setups(entry, {key.partition(".")[0] for key in entities})

    for spec in home["entities"]:
        if spec["id"].startswith("person."):
            # A real person's state would need a tracker and a zone.
            hass.states.async_set(spec["id"], spec["values"]["state"], {"friendly_name": spec["name"]})
        else:
            _place(hass, spec, areas)
        async_expose_entity(hass, "conversation", spec["id"], spec.get("exposed", True))


def _place(hass: HomeAssistant, spec: dict[str, Any], areas: dict[Any, str]) -> None:
    """The entity is a simulated one, or one that the home's configuration has made."""
    if hass.states.get(spec["id"]) is None:
        raise ConfigEntryError(f"{spec['id']} was not created")
    registry = entity_registry.async_get(hass)
    aliases = [entity_registry.COMPUTED_NAME, *spec.get("aliases", ())]
    registry.async_update_entity(spec["id"], area_id=areas.get(spec.get("area")), aliases=aliases)
    if rooms := spec.get("values", {}).get("mapped_areas"):
        mapping = {areas[room]: [room] for room in rooms}
        registry.async_update_entity_options(spec["id"], "vacuum", {"area_mapping": mapping})


@websocket_api.websocket_command({"type": "simulated_home/reset", "setup": {str: dict}})
@callback
def reset(hass: HomeAssistant, connection: websocket_api.ActiveConnection, message: dict[str, Any]) -> None:
    """Return to the home file's values plus the setup, by ordinary state changes."""
    (entry,) = hass.config_entries.async_entries(DOMAIN)
    try:
        for entity_id, entity in entry.runtime_data.entities.items():
            entity.reset(message["setup"].get(entity_id, {}))
    except ValueError as error:
        connection.send_error(message["id"], "invalid_setup", str(error))
    else:
        connection.send_result(message["id"])
