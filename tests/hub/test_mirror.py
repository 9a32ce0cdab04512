"""A change in Home Assistant holds from the very next turn, with the integration and without it."""

import pytest
from homeassistant.components.homeassistant.exposed_entities import DATA_EXPOSED_ENTITIES, async_expose_entity
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import label_registry as lr
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.support.voice import voice_of
from tests.support.world import add_integration


@pytest.fixture(params=["with the integration", "without it"])
async def finds(request, hass, hub):
    """Gives the entities that the hub takes some words to mean."""
    if request.param == "with the integration":
        await add_integration(hass, hub.url)
    async with voice_of(hub) as voice:

        async def finds(words, verb="is", **fields):
            reply = await voice.say(f"{verb} {words} on", **fields)
            return {target["entity_id"] for target in reply["targets"]}

        assert await finds("the desk lamp") == {"light.desk"}
        yield finds


def add(hass, entity_id, name, **details):
    domain, _, object_id = entity_id.partition(".")
    er.async_get(hass).async_get_or_create(
        domain, "test", object_id, suggested_object_id=object_id, original_name=name, **details
    )
    hass.states.async_set(entity_id, "on", {"friendly_name": name})
    # Undecided, as an entity is until something in Home Assistant asks about its exposure.
    er.async_get(hass).async_update_entity_options(entity_id, "conversation", None)


def expose(hass, entity_id, exposed):
    async_expose_entity(hass, "conversation", entity_id, exposed)


async def test_entities(hass, finds):
    entities = er.async_get(hass)
    entities.async_update_entity("light.desk", name="Anglepoise")
    assert (await finds("the anglepoise"), await finds("the desk lamp")) == ({"light.desk"}, set())
    entities.async_update_entity("light.desk", aliases=[er.COMPUTED_NAME, "Luxo"])
    assert await finds("luxo") == await finds("the anglepoise") == {"light.desk"}
    entities.async_update_entity("light.desk", aliases=["Luxo"])
    assert await finds("the anglepoise") == set()
    entities.async_update_entity("light.desk", area_id="garage")
    assert (await finds("the garage lights", "turn"), await finds("the study lights", "turn")) == (
        {"light.desk"},
        set(),
    )

    entities.async_update_entity("light.desk", new_entity_id="light.luxo")
    await hass.async_block_till_done()
    assert await finds("luxo", "turn") == {"light.luxo"}
    expose(hass, "light.luxo", False)
    assert await finds("luxo") == await finds("the garage lights", "turn") == set()

    add(hass, "light.lava", "Volcano")
    assert await finds("the volcano") == {"light.lava"}
    hass.states.async_remove("light.lava")
    hass.states.async_set("light.lava", "off", {"friendly_name": "Geyser"})
    assert await finds("the geyser") == {"light.lava"}
    entities.async_remove("light.hall")
    await hass.async_block_till_done()
    assert await finds("the hall light") == set()


async def test_devices_and_their_children(hass, home, finds):
    devices, plug = dr.async_get(hass), home.simulated.devices["plug"]
    assert await finds("the garden switches", "turn") == {"switch.plug_5"}
    devices.async_update_device(plug, area_id="hall")
    assert await finds("the hall switches", "turn") == {"switch.plug_5"}
    devices.async_update_device(plug, name_by_user="Fountain")
    assert await finds("the fountain") == {"switch.plug_5"}

    entry = MockConfigEntry(domain="test")
    entry.add_to_hass(hass)
    owned = {"config_entry_id": entry.entry_id}
    parent = devices.async_get_or_create(**owned, identifiers={("test", "strip")}, name="Aquarium")
    child = devices.async_get_or_create_child(
        **owned, identifiers={("test", "one")}, name="Bubbler", parent_device_id=parent.id
    )
    add(hass, "fan.air", "Motor", config_entry=entry, device_id=child.id, has_entity_name=True)
    assert await finds("the aquarium bubbler motor") == {"fan.air"}
    devices.async_update_device(parent.id, area_id="garage", name_by_user="Pond")
    assert await finds("the pond bubbler motor") == await finds("the garage fans", "are") == {"fan.air"}
    devices.async_update_child_device(child.id, area_id="garden")
    assert (await finds("the garden fans", "are"), await finds("the garage fans", "are")) == ({"fan.air"}, set())


async def test_rooms_floors_and_labels(hass, home, finds):
    areas, entities = ar.async_get(hass), er.async_get(hass)
    areas.async_update("study", name="Library", aliases={"snug"})
    assert await finds("the library lights", "turn") == await finds("the snug lights", "turn") == {"light.desk"}
    assert await finds("the den lights", "turn") == set()
    floor = fr.async_get(hass).async_create("Mezzanine")
    areas.async_update("study", floor_id=floor.floor_id)
    assert await finds("the mezzanine lights", "turn") == {"light.desk"}
    fr.async_get(hass).async_update(floor.floor_id, name="Attic")
    assert (await finds("the attic lights", "turn"), await finds("the mezzanine lights", "turn")) == (
        {"light.desk"},
        set(),
    )
    areas.async_delete("study")
    assert await finds("the attic lights", "turn") == set()

    label = lr.async_get(hass).async_create("Festive").label_id
    entities.async_update_entity("light.hall", labels={label})
    areas.async_update("garden", labels={label})
    assert await finds("the festive lights", "turn") == {"light.hall", "light.patio"}
    areas.async_update("garden", labels=set())
    dr.async_get(hass).async_update_device(home.simulated.devices["plug"], labels={label})
    lr.async_get(hass).async_update(label, name="Yuletide")
    assert await finds("the yuletide switches", "turn") == {"switch.plug_5"}
    lr.async_get(hass).async_delete(label)
    assert await finds("the yuletide lights", "turn") == set()

    device_id = home.simulated.devices["bedroom"]
    add(hass, "assist_satellite.puck", "Puck", device_id=device_id)
    speaker = {"device_id": device_id, "satellite_id": "assist_satellite.puck"}
    assert await finds("the ceiling light", "turn", **speaker) == {"light.bedroom_ceiling"}
    entities.async_update_entity("assist_satellite.puck", area_id="living_room")
    assert await finds("the ceiling light", "turn", **speaker) == {"light.living_ceiling"}


async def test_exposure(hass, finds):
    assert await finds("the vivarium lamp") == set()
    for exposed in (True, False, True):
        expose(hass, "light.vivarium", exposed)
        assert bool(await finds("the vivarium lamp")) is exposed

    # With no unique id an entity is in no registry, and a change to its exposure fires no event.
    hass.states.async_set("siren.loose", "on", {"friendly_name": "Klaxon"})
    assert await finds("the klaxon") == set()
    for exposed in (True, False, True):
        expose(hass, "siren.loose", exposed)
        assert bool(await finds("the klaxon")) is exposed
    hass.states.async_set("siren.loose", "on", {"friendly_name": "Foghorn"})
    assert await finds("the foghorn") == {"siren.loose"}
    hass.states.async_remove("siren.loose")
    assert await finds("the foghorn") == set()

    add(hass, "switch.a", "Samovar")
    add(hass, "switch.b", "Telemetry", entity_category=er.EntityCategory.CONFIG)
    add(hass, "switch.c", "Trapdoor", hidden_by=er.RegistryEntryHider.USER)
    add(hass, "siren.d", "Bugle")
    assert [await finds(name) for name in ("samovar", "telemetry", "trapdoor", "bugle")] == [{"switch.a"}, *[set()] * 3]
    hass.data[DATA_EXPOSED_ENTITIES].async_set_expose_new_entities("conversation", False)
    add(hass, "switch.e", "Gramophone")
    assert await finds("the gramophone") == set()
