"""Setting up, reauthenticating, reconfiguring, and options."""

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry

from tests.support.hub import API_KEY, eventually
from tests.support.messages import message
from tests.support.voice import PATIENT
from tests.support.world import World

DOMAIN = "ha_agenthub"


async def submit(hass, form, **values):
    result = await hass.config_entries.flow.async_configure(form["flow_id"], values)
    await hass.async_block_till_done()
    return result


async def set_up(hass, **values):
    return await submit(hass, await hass.config_entries.flow.async_init(DOMAIN, context={"source": "user"}), **values)


async def test_pasted_addresses_name_one_hub(hass, hub):
    host = f"127.0.0.1:{hub.port}"
    created = await set_up(hass, url=f" HTTP://{host}/ ", api_key=f" {API_KEY}\n", name=" Butler ")
    entry = created["result"]
    assert (entry.title, entry.version, entry.unique_id, entry.state) == ("Butler", 3, hub.url, ConfigEntryState.LOADED)
    assert entry.data == {"url": hub.url, "api_key": API_KEY}
    for url in (host, f"{host}//", f"ws://{host}/ws/conversation", f"{hub.url}/api/health?x=1#y", f"{host}/API/Health"):
        assert (await set_up(hass, url=url, api_key=API_KEY)).get("reason") == "already_configured", url


async def test_each_mistake_is_named_and_can_be_corrected(hass, home, hub, proxy):
    proxy.refusing = True
    form = await hass.config_entries.flow.async_init(DOMAIN, context={"source": "user"})
    malformed = ("", "http://", "ftp://127.0.0.1", "my hub", "127.0.0.1:port", "127.0.0.1:99999", "http://[::1")
    for url, api_key, error in (
        *((url, API_KEY, "invalid_url") for url in (*malformed, f"me:pw@127.0.0.1:{hub.port}")),
        *((hub.url, key, "invalid_auth") for key in ("stale", "", "  ", "two\nlines", "schlüssel")),
        *((url, API_KEY, "cannot_connect") for url in (proxy.url, home.url, f"{hub.url}/elsewhere")),
    ):
        assert (await submit(hass, form, url=url, api_key=api_key))["errors"] == {"base": error}, (url, api_key)
    assert (await submit(hass, form, url=hub.url, api_key=API_KEY, name=" "))["title"] == "HA-AgentHub"


async def test_a_changed_key_is_asked_for(hass, world, proxy):
    world.hub.api_key = "rotated"
    await world.hub.restart()
    (form,) = await eventually(lambda: list(world.entry.async_get_active_flows(hass, {"reauth"})))
    assert 4401 in proxy.close_codes
    assert (await world.say("turn on the desk lamp")).speech == message("wrong_key")
    assert len(hass.config_entries.flow.async_progress()) == 1

    assert (await submit(hass, form, api_key=API_KEY))["errors"] == {"base": "invalid_auth"}
    assert (await submit(hass, form, api_key=" rotated "))["reason"] == "reauth_successful"
    assert (await world.say("turn on the desk lamp")).commanded == {"light.desk": 1}


async def test_reconfiguring(hass, world, hub, proxy):
    other = (await set_up(hass, url=hub.url, api_key=API_KEY))["result"]
    form = await reconfigure(hass, world.entry)
    assert (await submit(hass, form, url=hub.url))["reason"] == "already_configured"
    await hass.config_entries.async_remove(other.entry_id)

    form = await reconfigure(hass, world.entry)
    assert (await submit(hass, form, url=proxy.url, api_key="stale"))["errors"] == {"base": "invalid_auth"}
    assert (await submit(hass, form, url=proxy.url))["reason"] == "reconfigure_successful"
    form = await reconfigure(hass, world.entry)
    assert (await submit(hass, form, url=f" 127.0.0.1:{hub.port}/", api_key=" "))["reason"] == "reconfigure_successful"
    assert (world.entry.unique_id, world.entry.data) == (hub.url, {"url": hub.url, "api_key": API_KEY})
    proxy.refusing = True
    proxy.cut()
    assert (await world.say("turn on the desk lamp")).commanded == {"light.desk": 1}


async def reconfigure(hass, entry):
    context = {"source": "reconfigure", "entry_id": entry.entry_id}
    return await hass.config_entries.flow.async_init(DOMAIN, context=context)


@pytest.mark.parametrize("settings", [PATIENT])
async def test_the_timeout_option_ends_a_silent_turn(hass, world, lamp):
    form = await hass.config_entries.options.async_init(world.entry.entry_id)
    await hass.config_entries.options.async_configure(form["flow_id"], {"ws_receive_timeout": 1})
    await hass.async_block_till_done()
    lamp.reset({"deaf": True})
    answer = await world.say("toggle the desk lamp")
    lamp.reset({"state": "on"})
    assert (answer.speech, answer.commanded) == (message("no_answer"), {"light.desk": 1})


async def test_an_entry_of_the_original_integration_keeps_its_agent(hass, home, hub):
    data, options = {"name": "Butler", "url": hub.url, "api_key": API_KEY}, {"ws_receive_timeout": "90"}
    entry = MockConfigEntry(domain=DOMAIN, version=3, title="Butler", unique_id=hub.url, data=data, options=options)
    entry.add_to_hass(hass)
    agent = er.async_get(hass).async_get_or_create(
        "conversation", DOMAIN, entry.entry_id, config_entry=entry, suggested_object_id="in_my_pipeline"
    )
    assert await hass.config_entries.async_setup(entry.entry_id)
    world = World(home, hub, entry)
    assert (world.agent_id, entry.version, entry.data) == (agent.entity_id, 3, data)
    assert (await world.say("turn on the desk lamp")).commanded == {"light.desk": 1}
    assert (await set_up(hass, url=hub.url, api_key=API_KEY))["reason"] == "already_configured"
    await hass.config_entries.async_unload(entry.entry_id)
