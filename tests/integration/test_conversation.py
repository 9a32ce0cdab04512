"""What Assist gets from the conversation entity."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import pytest
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_READ_ONLY, GROUP_ID_USER
from homeassistant.components import assist_pipeline, conversation
from homeassistant.core import Context
from homeassistant.helpers import chat_session

from tests.support.home import token_for
from tests.support.hub import eventually
from tests.support.messages import message
from tests.support.voice import PATIENT, voice_of
from tests.support.world import World, add_integration


@asynccontextmanager
async def logged_in(world, token):
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{world.home.url}/api/websocket") as socket:
        await socket.receive_json()
        await socket.send_json({"type": "auth", "access_token": token})
        assert (await socket.receive_json())["type"] == "auth_ok"
        yield socket


async def test_response_types_targets_and_questions(world):
    world.set("light.bedside_left", available=False)
    data = (await world.say("turn on the bedside lamps")).response.as_dict()
    assert data["response_type"] == "action_done"
    assert data["data"] == {
        "success": [{"name": "Right Bedside Lamp", "type": "entity", "id": "light.bedside_right"}],
        "failed": [{"name": "Left Bedside Lamp", "type": "entity", "id": "light.bedside_left"}],
    }
    answer = await world.say("is the desk lamp on")
    assert (answer.response.response_type.value, answer.listens) == ("query_answer", False)
    for text, code in (
        ("flibber the wug", "no_intent_match"),
        ("turn off the vivarium lamp", "no_valid_targets"),
        ("turn on the left bedside lamp", "failed_to_handle"),
    ):
        answer = await world.say(text)
        assert (answer.response.as_dict()["data"], answer.commanded) == ({"code": code}, {}), text
    for text in ("", " ", "a" * 10_001):
        assert (await world.say(text)).speech == message("refused")

    asked = await world.say("turn on the ceiling light")
    assert (asked.listens, asked.commanded, "Which one?" in asked.speech) == (True, {}, True)
    answer = await world.say("the bedroom", after=asked)
    assert (answer.listens, answer.commanded) == (False, {"light.bedroom_ceiling": 1})
    with (
        chat_session.async_get_chat_session(world.hass, asked.conversation_id) as session,
        conversation.async_get_chat_log(world.hass, session) as log,
    ):
        said = [one.content for one in log.content[1:]]
    assert said == ["turn on the ceiling light", asked.speech, "the bedroom", answer.speech]


@pytest.mark.parametrize(("settings", "components"), [(PATIENT, ["assist_pipeline"])])
async def test_a_pipeline_streams_speech_before_the_turn_ends(hass, world, lamp):
    pipeline = assist_pipeline.async_get_pipeline(hass)
    await assist_pipeline.async_update_pipeline(hass, pipeline, conversation_engine=world.agent_id)
    lamp.reset({"deaf": True})
    async with logged_in(world, world.home.token) as socket:
        text = "turn on the hall light and turn off the coffee machine and turn on the desk lamp"
        stages = {"start_stage": "intent", "end_stage": "intent"}
        await socket.send_json({"id": 1, "type": "assist_pipeline/run", "input": {"text": text}, **stages})
        assert (await socket.receive_json())["success"]
        deltas = []
        while (event := (await socket.receive_json())["event"])["type"] != "intent-end":
            assert event["type"] != "error", event
            if event["type"] == "intent-progress":
                deltas.append(event["data"]["chat_log_delta"])
            if len(deltas) == 2:
                await eventually(lambda: lamp.commands)
                lamp.reset({"state": "on"})
    response = event["data"]["intent_output"]["response"]
    assert deltas[0] == {"role": "assistant"}
    assert "".join(delta["content"] for delta in deltas[1:]) == response["speech"]["plain"]["speech"]
    assert (len(response["data"]["success"]), response["data"]["failed"]) == (3, [])


async def test_each_failure_has_its_own_message_in_the_speakers_language(home, hub):
    world = World(home, hub, await add_integration(home.hass, hub.url))

    async def says(key):
        for language, expected in (("en-US", "en"), ("de-CH", "de"), ("nl", "nl"), ("FR_ca", "fr"), ("tlh", "en")):
            answer = await world.say("turn on the desk lamp", language=language)
            assert (answer.speech, answer.commanded) == (message(key, expected), {}), language
            assert answer.response.error_code.value == "unknown"

    hub.ha_url = None
    await hub.restart(wait_until_ready=False)
    await says("home_unreachable")
    hub.api_key = "rotated"
    await hub.restart(wait_until_ready=False)
    await says("wrong_key")
    await hub.stop()
    await says("hub_unreachable")


async def test_services_run_as_the_speaker(hass, world):
    ann = await hass.auth.async_create_user("Ann", group_ids=[GROUP_ID_USER])
    for context, room in ((Context(user_id=ann.id), None), (Context(), "study")):
        assert (await world.say("toggle the desk lamp", context=context, room=room)).commanded == {"light.desk": 1}
        changed_by = hass.states.get("light.desk").context
        assert (changed_by.id, changed_by.user_id) == (context.id, context.user_id)

    guest = await hass.auth.async_create_user("Guest", group_ids=[GROUP_ID_READ_ONLY])
    for text in ("toggle the desk lamp", "turn on guest mode", "run goodnight", "add tea to the shopping list"):
        before = hass.states.async_all(("light", "input_boolean", "script", "todo"))
        answer = await world.say(text, user=guest)
        assert ("allowed" in answer.speech, answer.commanded) == (True, {}), (text, answer.speech)
        assert hass.states.async_all(("light", "input_boolean", "script", "todo")) == before
    assert (await world.say("is the desk lamp on", user=guest)).response.response_type.value == "query_answer"

    async with voice_of(world.hub) as voice:
        for user_id, outcome in ((guest.id, "failed"), ("nobody", "failed"), (ann.id, "done")):
            assert (await voice.say("toggle the desk lamp", user_id=user_id))["outcome"] == outcome
    assert hass.states.get("light.desk").context.user_id == ann.id


async def test_the_bridge_serves_administrators_and_exposed_entities_only(hass, world):
    call = {"type": "ha_agenthub/call_service", "domain": "light", "service": "toggle", "service_data": {}}
    call |= {"return_response": False, "turn_id": "any", "user_id": None}
    for group, command in (
        (GROUP_ID_USER, {"type": "ha_agenthub/subscribe_exposure"}),
        (GROUP_ID_USER, call | {"entity_ids": ["light.desk"]}),
        (GROUP_ID_ADMIN, call | {"entity_ids": ["light.desk", "light.vivarium"]}),
    ):
        user = await hass.auth.async_create_user("Someone", group_ids=[group])
        async with logged_in(world, await token_for(hass, user)) as socket:
            await socket.send_json({"id": 1, **command})
            assert (await socket.receive_json())["error"]["code"] == "unauthorized"
    assert (world.state("light.desk"), world.state("light.vivarium")) == ("off", "on")


@pytest.mark.parametrize("settings", [PATIENT])
async def test_overlapping_turns_get_their_own_replies(world, lamp):
    lamp.reset({"deaf": True})
    slow = asyncio.create_task(world.say("turn on the desk lamp", room="study"))
    await eventually(lambda: lamp.commands)
    rooms = {"bedroom": "light.bedroom_ceiling", "living_room": "light.living_ceiling", "hall": "light.hall"}
    turns = [("turn on the hall light" if room == "hall" else "turn on the ceiling light", room) for room in rooms] * 4
    answers = await asyncio.gather(*(world.say(text, room=room) for text, room in turns))
    assert [answer.response.success_results[0].id for answer in answers] == [*rooms.values()] * 4
    assert not slow.done()
    lamp.reset({"state": "on"})
    assert [target.id for target in (await slow).response.success_results] == ["light.desk"]


@pytest.mark.parametrize("settings", [PATIENT])
async def test_a_cancelled_turn_leaves_nothing_for_the_next(world, lamp):
    lamp.reset({"deaf": True})
    cancelled = asyncio.create_task(world.say("turn on the desk lamp"))
    await eventually(lambda: lamp.commands)
    cancelled.cancel()
    await asyncio.wait([cancelled])
    lamp.reset({"state": "on"})
    for _ in range(2):
        answer = await world.say("toggle the hall light")
        assert ("Hall Light" in answer.speech, "Desk" in answer.speech) == (True, False)
    assert lamp.commands == 1
