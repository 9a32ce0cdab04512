"""Home Assistant, the hub or the link between them goes away."""

import asyncio

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import callback

from rig.proxy import proxy_to
from tests.support.command import agenthub, serving
from tests.support.home import booted, house
from tests.support.hub import API_KEY, Hub, eventually
from tests.support.voice import PATIENT, sql, voice_of
from tests.support.world import World, add_integration

TOGGLE = "toggle the desk lamp"


# When Home Assistant closes a socket first, its server leaves the heartbeat's timer behind.
@pytest.mark.parametrize("expected_lingering_timers", [True])
async def test_the_hub_follows_home_assistant_through_a_restart(
    hass_config_dir, hass_storage, socket_enabled, tmp_path
):
    hub = Hub(tmp_path)
    try:
        async with booted(hass_config_dir, house()) as home:
            hub.ha_url, hub.ha_token = home.url, home.token
            await hub.start()
            world = World(home, hub, await add_integration(home.hass, hub.url))
            assert (await world.say(TOGGLE)).commanded == {"light.desk": 1}
        async with voice_of(hub) as voice:
            assert (await voice.post({"text": TOGGLE}))[0].status == 503

        # The registries are read from storage, so only what is new is listed.
        changed = {"floors": [], "areas": [], "devices": [], "entities": [{"id": "light.new", "name": "Chandelier"}]}
        async with booted(hass_config_dir, changed, int(home.url.rpartition(":")[2])) as home:
            await eventually(hub.is_ready)
            world = World(home, hub, await add_integration(home.hass, hub.url))
            assert (await world.say("toggle the chandelier")).commanded == {"light.new": 1}
            assert home.hass.states.get("light.new").context.user_id is None
            assert (await world.say(TOGGLE)).response.error_code
    finally:
        await hub.stop()


async def test_the_hub_starts_while_home_assistant_is_down(home, hub):
    async with proxy_to(home.url) as proxy, voice_of(hub) as voice:
        hub.ha_url, proxy.refusing = proxy.url, True
        await hub.restart(wait_until_ready=False)
        response, error = await voice.post({"text": TOGGLE, "turn_id": "one"})
        assert (response.status, proxy.url in error["detail"]) == (503, True)
        assert (await voice.get("/api/health"))[0] == 200
        proxy.refusing = False
        await eventually(hub.is_ready)
        assert (await voice.say(TOGGLE, turn_id="one"))["outcome"] == "done"


async def test_the_link_is_cut(home, hub):
    lamp = home.simulated.entities["light.desk"]
    async with proxy_to(home.url) as proxy, voice_of(hub) as voice:
        hub.ha_url = proxy.url
        await hub.restart(PATIENT)

        # Before the call, nothing has been done, so the turn can go on over a new link.
        proxy.mute()
        turn = asyncio.create_task(voice.say("toggle the hall light"))
        await eventually(lambda: b'"id"' in proxy.lost)
        proxy.cut()
        assert (await turn)["outcome"] == "done"

        home.hass.bus.async_listen_once("call_service", callback(lambda _: proxy.mute()))
        turn = asyncio.create_task(voice.say(TOGGLE, turn_id="one"))
        await eventually(lambda: lamp.commands)
        proxy.cut()
        reply = await turn
        assert (reply["outcome"], reply["targets"][0]["status"]) == ("failed", "unknown")
        assert await voice.say(TOGGLE, turn_id="one") == reply
        assert (await voice.say("turn on the desk lamp"))["targets"][0]["status"] == "already"
        assert lamp.is_on


async def test_a_call_in_flight_at_kill_9_is_never_sent_again(home, tmp_path):
    lamp = home.simulated.entities["light.desk"]
    lamp.reset({"deaf": True})
    variables = {"ha_url": home.url, "ha_token": home.token, "api_key": API_KEY}
    await agenthub(tmp_path, "config", "home.confirm_timeout_s=20")
    async with serving(tmp_path, **variables) as first, proxy_to(first.url) as proxy:
        await first.says("Mirrored")
        world = World(home, None, await add_integration(home.hass, proxy.url))
        turn = asyncio.create_task(world.say(TOGGLE))
        await eventually(lambda: lamp.commands)
        # The retry waits at the proxy, however long the next hub takes to start.
        proxy.admitting.clear()
        first.process.kill()
        await first.status()
        async with serving(tmp_path, **variables) as second:
            await second.says("Mirrored")
            proxy.target_url = second.url
            proxy.admitting.set()
            answer = await turn
            assert ("can't tell" in answer.speech, answer.response.error_code.value) == (True, "failed_to_handle")
            assert (lamp.commands, sql(tmp_path / "hub", "SELECT status FROM calls")) == (1, [("unknown",)])
            assert (await world.say("toggle the hall light")).commanded == {"light.hall": 1}


async def test_a_turn_waits_for_what_happened_before_it(home, hub):
    """The turn and the home's events come on different sockets, so the turn can arrive first."""
    async with proxy_to(home.url) as proxy:
        hub.ha_url = proxy.url
        await hub.restart()
        world = World(home, hub, await add_integration(home.hass, hub.url))
        assert "off" in (await world.say("is the desk lamp on")).speech
        proxy.mute()
        async_expose_entity(home.hass, "conversation", "light.desk", False)
        asking = asyncio.create_task(world.say("is the desk lamp on"))
        await eventually(lambda: b"pong" in proxy.lost or asking.done())
        proxy.cut()
        assert (await asking).response.error_code
        for exposed in (True, False, True):
            async_expose_entity(home.hass, "conversation", "light.desk", exposed)
            assert ((await world.say("is the desk lamp on")).response.error_code is None) == exposed
        await home.hass.config_entries.async_unload(world.entry.entry_id)


@pytest.mark.parametrize("users", [{}, {"Ann": {"user_id": "ann", "device_ids": ["hers"]}}], ids=["shared", "own"])
@pytest.mark.parametrize(("answer", "unlocks"), [("no", 0), ("wait, leave it locked", 0), ("yes", 1)])
async def test_only_a_yes_keeps_a_question_open_while_home_assistant_is_away(home, hub, users, answer, unlocks):
    where = {"conversation_id": "door", "device_id": "hers"}
    async with proxy_to(home.url) as proxy, voice_of(hub) as voice:
        hub.ha_url = proxy.url
        await hub.restart({"risk.confirm": "always", "calendars.users": users})
        assert (await voice.say("unlock the front door", **where))["outcome"] == "asked"
        proxy.refusing = True
        proxy.cut()
        assert (await voice.post({"text": answer, **where}))[0].status == 503
        proxy.refusing = False
        await eventually(hub.is_ready)
        await voice.say("yes", **where)
        assert sum(one.commands for one in home.simulated.entities.values()) == unlocks
