"""The kept socket, each way in which it can end, and the retry over REST."""

import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from homeassistant.components import conversation
from homeassistant.helpers import chat_session

from tests.support.hub import API_KEY, eventually
from tests.support.messages import message
from tests.support.voice import PATIENT, break_database, mend_database

TOGGLE = "toggle the desk lamp"
ONCE = {"light.desk": 1}
REST = "POST /api/conversation"


async def settle(world, proxy):
    """Wait until turns go over a socket."""

    async def over_socket():
        before = proxy.requests.count(REST)
        await world.say("is the desk lamp on")
        return proxy.requests.count(REST) == before

    await eventually(over_socket)


async def test_one_socket_serves_turn_after_turn_until_the_entry_is_unloaded(hass, world, proxy):
    await settle(world, proxy)
    before = list(proxy.requests)
    for _ in range(5):
        assert (await world.say(TOGGLE)).commanded == ONCE
    assert proxy.requests == before

    await asyncio.gather(*(world.say("is the desk lamp on") for _ in range(8)))
    assert await hass.config_entries.async_unload(world.entry.entry_id)
    await eventually(lambda: len(proxy.close_codes) == proxy.sockets)
    assert set(proxy.close_codes) == {1000}
    assert not [task for task in asyncio.all_tasks() if "ha_agenthub" in task.get_name()]
    assert world.state(world.agent_id) == "unavailable"

    assert await hass.config_entries.async_setup(world.entry.entry_id)
    assert (await world.say(TOGGLE)).commanded == ONCE


async def test_after_4401_turns_use_rest(hass, world, proxy):
    proxy.edit = lambda data: data.replace(API_KEY.encode(), b"") if data.startswith(b"GET /ws") else data
    proxy.cut()
    await eventually(lambda: 4401 in proxy.close_codes)
    assert (await world.say(TOGGLE)).commanded == ONCE
    assert proxy.requests.count(REST) == 1
    assert not hass.config_entries.flow.async_progress()


@pytest.mark.parametrize("settings", [{"api.idle_timeout_s": 0.2}])
async def test_after_4408_the_socket_is_opened_again(world, proxy):
    await eventually(lambda: proxy.sockets > 1)
    assert proxy.close_codes[0] == 4408
    assert (await world.say(TOGGLE)).commanded == ONCE


async def test_after_1011_the_turn_is_sent_over_rest(world, proxy):
    # Only the first try writes a call's result, so the retry gets through.
    break_database(world.hub.data_dir, "UPDATE OF result ON calls")
    answer = await world.say(TOGGLE)
    assert (proxy.close_codes, proxy.requests.count(REST), answer.commanded) == ([1011], 1, ONCE)
    assert "can't tell" in answer.speech
    await eventually(lambda: proxy.sockets > 1)

    mend_database(world.hub.data_dir)
    break_database(world.hub.data_dir, "INSERT ON calls")
    answer = await world.say(TOGGLE)
    assert (answer.speech, answer.commanded) == (message("hub_failed"), {})


@pytest.mark.parametrize("settings", [{"api.sockets_per_address": 1, **PATIENT}])
async def test_after_1008_the_turn_is_sent_over_rest(world, proxy, lamp):
    await settle(world, proxy)
    lamp.reset({"deaf": True})
    slow = asyncio.create_task(world.say(TOGGLE))
    await eventually(lambda: lamp.commands)
    assert (await world.say("toggle the hall light")).commanded == {"light.hall": 1}
    assert (proxy.close_codes[-1], proxy.requests[-1]) == (1008, REST)
    lamp.reset({"state": "on"})
    assert "Desk Lamp" in (await slow).speech


async def test_after_1000_an_open_question_survives_the_restart(world, proxy):
    asked = await world.say("turn on the ceiling light")
    before = proxy.sockets
    await world.hub.restart()
    await eventually(lambda: proxy.sockets > before)
    assert set(proxy.close_codes) == {1000}
    assert (await world.say("the bedroom", after=asked)).commanded == {"light.bedroom_ceiling": 1}


async def lose_the_reply(world, proxy):
    proxy.mute()
    turn = asyncio.create_task(world.say(TOGGLE))
    await eventually(lambda: b'"done":true' in proxy.lost)
    return turn


async def test_a_lost_reply_comes_over_rest_and_the_lamp_toggles_once(world, proxy):
    await settle(world, proxy)
    turn = await lose_the_reply(world, proxy)
    proxy.cut()
    answer = await turn
    assert (answer.commanded, world.state("light.desk"), proxy.requests.count(REST)) == (ONCE, "on", 1)
    assert answer.speech.encode() in proxy.lost
    assert [target.id for target in answer.response.success_results] == ["light.desk"]


@pytest.mark.parametrize("settings", [{"api.turns_per_minute": 2}])
async def test_a_turn_that_may_have_run_is_never_said_to_have_been_refused(world, proxy):
    await settle(world, proxy)
    turn = await lose_the_reply(world, proxy)
    proxy.cut()
    answer = await turn
    assert (answer.speech, answer.commanded) == (message("no_answer"), ONCE)
    assert (await world.say(TOGGLE)).speech == message("hub_busy")


@pytest.mark.parametrize("settings", [PATIENT])
async def test_speech_that_was_streamed_is_not_repeated(hass, world, proxy, lamp):
    lamp.reset({"deaf": True})
    deltas = []
    with (
        chat_session.async_get_chat_session(hass) as session,
        conversation.async_get_chat_log(hass, session, chat_log_delta_listener=lambda _, delta: deltas.append(delta)),
    ):
        text = "turn off the coffee machine and turn on the desk lamp"
        turn = asyncio.create_task(world.say(text, after=session))
        await eventually(lambda: lamp.commands and len(deltas) > 1)
        proxy.cut()
        await eventually(lambda: REST in proxy.requests)
        lamp.reset({"state": "on"})
        answer = await turn
    assert "".join(delta.get("content", "") for delta in deltas) == answer.speech
    assert (answer.speech.count("Coffee Machine"), answer.speech.count("Desk Lamp"), lamp.commands) == (1, 1, 1)


async def test_a_gateway_with_no_hub_behind_it_is_not_taken_for_the_hub(world, proxy):
    async def unavailable(request):
        return web.Response(status=503, text="no server is available")

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", unavailable)
    async with TestServer(app, host="127.0.0.1") as gateway:
        proxy.target_url = str(gateway.make_url(""))
        await world.hub.stop()
        await eventually(lambda: proxy.requests.count("GET /ws/conversation") > 1)
        assert (await world.say(TOGGLE)).speech == message("hub_unreachable")
