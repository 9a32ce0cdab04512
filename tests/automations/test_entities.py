"""The hub's entities, the events of a turn, and hubs that are down, old or several."""

import aiohttp
import yaml
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.service import async_get_all_descriptions

from custom_components.ha_agenthub.services import SERVICES
from rig.scripted_model import call, calls, says
from tests.support.admin import Admin
from tests.support.automations import CONNECTION, DOMAIN
from tests.support.hub import Hub, eventually
from tests.support.messages import TRANSLATIONS, translations
from tests.support.world import add_integration

SHARE, SPEND = "sensor.ha_agenthub_handled_locally", "sensor.ha_agenthub_model_spend_today"
LOCAL_ONLY, TIMERS = "switch.ha_agenthub_local_only", "sensor.ha_agenthub_running_timers"
RIDDLE = "what kind of animal is an otter"


async def test_figures_and_the_switch_follow_the_hub(automations, world, model, with_model, reconfigure):
    connections = await automations.on_state(CONNECTION)
    await reconfigure(with_model)
    assert (world.state(SHARE), float(world.state(SPEND)), connections) == ("unknown", 0, ["off", "on"])
    shares, spends = await automations.on_state(SHARE), await automations.on_state(SPEND)
    model.script(says("A mammal."))
    for text in ("turn on the desk lamp", "turn off the desk lamp", "is the desk lamp on", RIDDLE):
        await world.say(text)
    await eventually(lambda: shares[-1:] == [75] and spends)
    assert (spends[-1] > 0, world.state(SHARE, "turns")) == (True, 4)

    switch_on = {"action": "switch.turn_on", "target": {"entity_id": LOCAL_ONLY}}
    trigger = {"trigger": "event", "event_type": "guests_arrived"}
    states = await automations.noting(trigger, f"{{{{ states('{LOCAL_ONLY}') }}}}", switch_on)
    world.hass.bus.async_fire("guests_arrived")
    await eventually(lambda: states)
    await world.say(RIDDLE)
    assert (states, len(model.requests)) == (["on"], 1)
    await world.say("turn off all the switches")
    await reconfigure({})
    assert world.state(LOCAL_ONLY) == "on"
    await automations.call("switch.turn_off", entity_id=LOCAL_ONLY, respond=False)
    model.script(says("Still a mammal."))
    assert (await world.say(RIDDLE)).speech == "Still a mammal."

    await world.hub.stop()
    await automations.until(CONNECTION, "off")
    entries = er.async_entries_for_config_entry(er.async_get(world.hass), world.entry.entry_id)
    assert len({one.device_id for one in entries}) == 1
    available = {one.entity_id for one in entries if world.state(one.entity_id) != "unavailable"}
    assert (len(entries), available) == (8, {CONNECTION, "conversation.ha_agenthub"})


async def test_a_turns_events_hold_nothing_secret(automations, world, model, with_model, reconfigure):
    misses, approvals = await automations.on_event("not_understood"), await automations.on_event("approval_wanted")
    await automations.call("ask", text="an automation's gibberish")
    await world.say("frobnicate the wibble", room="hall")
    await world.say("frobnicate the cellar hatch with code 73914")
    await world.say("wibble wobble remind me about the ring")
    await world.say("turn on the attic lights")
    await eventually(lambda: len(misses) == 4)
    assert [misses[0][key] for key in ("text", "area_id", "reason")] == [
        "frobnicate the wibble",
        "hall",
        "not_understood",
    ]
    assert ("73914" in str(misses), misses[2]["text"]) == (False, None)

    await reconfigure(with_model)
    model.script(calls(call("reminder_set", text="buy the ring", seconds=3600)))
    asked = await automations.call("ask", text="muistuta minua sormuksesta", language="fi", agent="timer")
    await eventually(lambda: approvals)
    assert asked["outcome"] == "asked"
    assert (approvals[0]["action"], approvals[0]["question"]) == ("reminder.set", None)


async def test_each_of_several_hubs_has_its_own_entities_and_an_old_one_still_converses(
    automations, world, proxy, tmp_path, hass_storage
):
    hass, other = world.hass, Hub(tmp_path / "other", world.home.url, world.home.token)
    await other.start()
    try:
        entry = await add_integration(hass, other.url)
        assert (await automations.refused("set_timer", duration=60))[0] == "several_hubs"
        await automations.call("set_timer", duration=600, config_entry_id=entry.entry_id)
        await automations.until(f"{TIMERS}_2", "1")
        assert world.state(TIMERS) == "0"
        await hass.config_entries.async_remove(entry.entry_id)
        assert f"{DOMAIN}.{entry.entry_id}" not in hass_storage
    finally:
        await other.stop()

    proxy.edit = lambda data: data.replace(b" /api/integration/", b" /api/no-such-thing/")
    await hass.config_entries.async_reload(world.entry.entry_id)
    await automations.until(CONNECTION, "on")
    assert (world.state(TIMERS), (await world.say("toggle the desk lamp")).commanded) == (
        "unavailable",
        {"light.desk": 1},
    )
    assert (await automations.refused("ask", text="toggle the desk lamp", invalid=False))[0] == "hub_too_old"


async def test_every_field_is_described(world):
    described = (await async_get_all_descriptions(world.hass))[DOMAIN]
    icons = yaml.safe_load(TRANSLATIONS.with_name("icons.json").read_text(encoding="utf-8"))["services"]
    assert described.keys() == SERVICES.keys() == icons.keys()
    for name, service in SERVICES.items():
        fields = described[name]["fields"]
        assert fields.keys() == {*service.required, *service.optional, "config_entry_id"}
        assert fields.keys() == translations("en")["services"][name]["fields"].keys()
        assert {key for key, one in fields.items() if one.get("required")} == service.required.keys()
        assert all(one["selector"] for one in fields.values())


async def test_the_stream_writes_nothing_and_ends_when_its_key_is_replaced(home, tmp_path):
    hub = Hub(tmp_path / "paired", home.url, home.token, api_key=None)
    await hub.start()
    admin, log = Admin(hub), hub.data_dir / "hub.db-wal"
    try:
        headers = {"Authorization": f"Bearer {(await admin.post('container-api-key/rotate'))['api_key']}"}
        before = log.read_bytes()
        async with aiohttp.request("GET", f"{hub.url}/api/integration/updates", headers=headers) as response:
            assert b'"spend_usd":0' in await response.content.readuntil(b"\n\n")
            assert log.read_bytes() == before
            await admin.post("container-api-key/rotate")
            assert await response.read() == b""
    finally:
        await hub.stop()
