"""Send devices and the notification profile through the admin API, and what then arrives."""

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity

from tests.support.channels import WITH_PHONES
from tests.support.hub import eventually
from tests.support.schedule import Household

KIDS = {"display_name": "The Kids", "device_type": "tts", "ha_service_target": "assist_satellite.study"}


@pytest.fixture
def components():
    return WITH_PHONES


@pytest.fixture
async def house(channels, world):
    return await Household.of(world, channels)


async def test_a_send_device_is_reached_by_its_name(house, admin):
    async def targets(kind):
        return {one["id"] for one in await admin.get(f"send-devices/available-targets?type={kind}")}

    phone, player = await house.channels.add_phone("Sam"), await house.channels.add_player("garage")
    await house.hub.restart({"delivery.send_devices": {"kids.1": KIDS, "7": KIDS | {"display_name": "the kids"}}})
    notifiers = await targets("notify")
    assert ({"mobile_app_sam_pixel", "notify.sam_pixel"} <= notifiers, "send_message" in notifiers) == (True, False)
    assert {player.entity_id, "assist_satellite.hall"} <= await targets("TTS") <= await targets("")

    mum = {"display_name": "Mum", "device_type": "Notify", "ha_service_target": " mobile_app_sam_pixel "}
    assert await admin.post("send-devices", mum | {"person_entity_id": ""}) == {"id": 8}
    await house.say("tell Mum that dinner is ready")
    await admin.put("send-devices/8", mum | {"display_name": "Granny"})
    await house.say("tell Granny that the bus is late")
    assert phone.messages == ["Dinner is ready", "The bus is late"]

    before = await admin.get("send-devices")
    await admin.post("send-devices", mum | {"display_name": "granny"}, status=409)
    for bad in ({"device_type": "fax"}, {"ha_service_target": "light.hall"}, {"display_name": "?"}):
        assert next(iter(bad)) in (await admin.put("send-devices/8", mum | bad, status=400))["detail"]
    assert (await admin.get("send-devices"), [one["id"] for one in before[1:]]) == (before, [7, 8])

    await admin.put(f"send-devices/{before[0]['id']}", before[0] | {"ha_service_target": "assist_satellite.hall"})
    for gone in (7, 8):
        await admin.delete(f"send-devices/{gone}")
    await admin.delete("send-devices/8", status=404)
    await house.say("tell Granny that the bus is here")
    await house.say("tell the kids that it is bedtime")
    assert (len(phone.messages), house.unheard) == (2, {"hall": ["It is bedtime"]})
    assert await admin.post("send-devices", mum) == {"id": 9}


async def test_the_profile_decides_how_a_timer_is_told(house, admin):
    async def ring(due):
        await admin.post("timers", {"duration_seconds": 60, "origin_area": "hall"}, status=201)
        house.move_to(due)
        await house.settled()

    pager, path = await house.channels.add_notifier("pager"), "notification-profile"
    usual = await admin.get(path)
    await admin.put(path, {"tts_enabled": False, "tts_engine": ""})
    await admin.put(path, {"push_enabled": True, "push_targets": ["notify.pager"]})
    for bad in ({"push_targets": ["light.hall"]}, {"tts_enable": False}, {"profile": {}}):
        assert next(iter(bad)) in str(await admin.put(path, bad | {"tts_enabled": True}, status=422))
    await ring("2027-03-10 14:01:01")
    assert (pager.messages, house.unheard) == (["Your timer for 1 minute is done."], {})

    await admin.put(path, {"profile": {"voice_followup_enabled": True, "tts_to_listen_delay": 4.0}})
    await ring("2027-03-10 14:02:02")
    assert (await admin.get(path), len(pager.messages), list(house.unheard)) == (usual, 1, ["hall"])


async def test_a_person_is_located_only_if_exposed(hass, admin):
    async def kim():
        return next((one for one in await admin.get("persons") if one["entity_id"] == "person.kim"), None)

    hass.states.async_set("person.kim", "home", {"friendly_name": "Kim", "user_id": "abc", "latitude": 52.5})
    hidden = await eventually(kim)
    assert [hidden[key] for key in ("friendly_name", "user_id", "state", "latitude")] == ["Kim", "abc", None, None]
    async_expose_entity(hass, "conversation", "person.kim", True)
    assert await kim() == hidden | {"exposed": True, "state": "home", "latitude": 52.5}
