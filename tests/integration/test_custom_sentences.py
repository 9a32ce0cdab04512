"""The household's own sentences, intent scripts and sentence triggers, with our agent as the Assist agent."""

import asyncio
from pathlib import Path

import pytest
import yaml
from homeassistant.components import assist_pipeline
from homeassistant.core import Context
from homeassistant.helpers import chat_session, intent
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_capture_events

from tests.support.manage import Client
from tests.support.messages import message

SENTENCES = """
language: en
intents:
  Party: {data: [{sentences: ["let the party begin", "turn on the hall light", "bedroom"]}]}
  Water: {data: [{sentences: ["water the {plant}"]}]}
  Where: {data: [{sentences: ["where am i"], requires_context: {area: {slot: true}}}]}
  HassTurnOn: {data: [{sentences: ["engage [the] {name}"]}]}
  Broken: {data: [{sentences: ["turn on the patio lights"]}]}
  Forward: {data: [{sentences: ["turn on the coffee machine"]}]}
  Nowhere: {data: [{sentences: ["look for nothing"]}]}
lists:
  plant: {values: [ferns, roses]}
"""
FORWARD = {"action": "conversation.process", "data": {"agent_id": "conversation.ha_agenthub"}}


def ran(**data):
    return {"event": "ran", "event_data": data}


def forward(text):
    return {**FORWARD, "data": {**FORWARD["data"], "text": text}}


SCRIPTS = {
    "Party": {"action": [ran()], "speech": {"text": "Party on"}},
    "Water": {"action": [ran(plant="{{ plant }}")], "speech": {"text": "Watering the {{ plant }}"}},
    "Where": {"speech": {"text": "In the {{ area }}"}},
    "Broken": {"action": [ran(), {"action": "no.such_action"}]},
    "Forward": {"action": [ran(), forward("turn on the coffee machine")], "mode": "parallel"},
}
AUTOMATIONS = [
    {
        "triggers": [{"trigger": "conversation", "command": "feed the {pet}"}],
        "actions": [
            ran(device="{{ trigger.device_id }}"),
            {"set_conversation_response": "Fed {{ trigger.slots.pet }}"},
        ],
    },
    {
        "triggers": [{"trigger": "conversation", "command": "switch on the desk lamp"}],
        "actions": [ran(), forward("{{ trigger.sentence }}")],
        "mode": "parallel",
    },
]


@pytest.fixture
def hass_config_dir(hass_config_dir):
    Path(hass_config_dir, "configuration.yaml").touch()
    return hass_config_dir


@pytest.fixture
def home_spec(home_spec):
    return {**home_spec, "config": {"automation": AUTOMATIONS}}


@pytest.fixture
def components():
    return ["assist_pipeline"]


@pytest.fixture
async def runs(hass, world):
    """The runs of the household's scripts. It has no sentence files yet."""
    assert await async_setup_component(hass, "intent_script", {"intent_script": SCRIPTS})
    return async_capture_events(hass, "ran")


async def write(hass, text, path="custom_sentences/en/own.yaml"):
    file = Path(hass.config.path(path))
    await hass.async_add_executor_job(lambda: (file.parent.mkdir(parents=True, exist_ok=True), file.write_text(text)))
    await hass.services.async_call("conversation", "reload", blocking=True)


async def through_pipeline(world, text, *, prefer_local):
    hass, events = world.hass, []
    await assist_pipeline.async_update_pipeline(
        hass,
        assist_pipeline.async_get_pipeline(hass),
        conversation_engine=world.agent_id,
        prefer_local_intents=prefer_local,
    )
    stage = assist_pipeline.PipelineStage.INTENT
    run = assist_pipeline.PipelineRun(
        hass, Context(), assist_pipeline.async_get_pipeline(hass), stage, stage, events.append
    )
    with chat_session.async_get_chat_session(hass) as session:
        await assist_pipeline.PipelineInput(run=run, session=session, intent_input=text).execute(validate=True)
    (end,) = (event for event in events if event.type == "intent-end")
    return end.data["intent_output"]["response"]["speech"].get("plain", {}).get("speech")


async def test_own_sentences_run_once_as_the_speaker(hass, world, runs, hass_admin_user):
    await write(hass, SENTENCES)
    answer = await world.say("Water the ferns!", user=hass_admin_user)
    assert (answer.speech, answer.listens) == ("Watering the ferns", False)
    assert [(run.data, run.context.user_id) for run in runs] == [({"plant": "ferns"}, hass_admin_user.id)]
    assert (await world.say("where am I", room="study", after=answer)).conversation_id == answer.conversation_id
    for language in ("en", "en-GB", "auto", "*"):
        assert (await world.say("where am I", room="study", language=language)).speech == "In the Study"
    assert (await world.say("engage the desk lamp")).commanded == {"light.desk": 1}
    assert (await world.say("engage the vivarium lamp")).commanded == {}


async def test_an_own_sentence_never_reaches_the_hub_even_if_it_fails(hass, world, runs):
    await write(hass, SENTENCES)
    answer = await world.say("turn on the hall light")
    assert (answer.speech, answer.commanded, len(runs)) == ("Party on", {}, 1)
    answer = await world.say("turn on the patio lights")
    assert (answer.response.response_type.value, answer.commanded, len(runs)) == ("error", {}, 2)


async def test_built_in_sentences_stay_with_the_hub_and_own_ones_do_without_it(hass, world, runs):
    await write(hass, SENTENCES)
    assert (await world.say("turn on the desk lamp")).speech == "Turned on Desk Lamp."
    await world.hub.stop()
    assert (await world.say("let the party begin")).speech == "Party on"
    assert (await world.say("feed the cat")).speech == "Fed cat"
    answer = await world.say("turn off the desk lamp")
    # The proxy still takes the connection, so the turn may have arrived.
    assert (answer.speech, answer.commanded) == (message("no_answer", "en"), {})


async def test_they_are_no_way_round_a_profile_unless_it_allows_them(hass, world, runs):
    await write(hass, SENTENCES)
    api, kids = Client(world.hub), {"entrypoints": {"rooms": ["bedroom"]}, "reach": "room"}
    await api.write("PUT", "config/recipes/kids", kids | {"custom_sentences": True})
    assert (await world.say("let the party begin", room="bedroom")).speech == "Party on"
    await api.write("PUT", "config/recipes/kids", kids)
    for text in ("engage the desk lamp", "let the party begin", "feed the cat"):
        assert ((await world.say(text, room="bedroom")).commanded, len(runs)) == ({}, 1)
    assert (await world.say("engage the desk lamp", room="study")).commanded == {"light.desk": 1}

    await world.hub.stop()
    rooms = ("study", "bedroom", "kitchen")
    said = await asyncio.gather(*(world.say("let the party begin", room=room) for room in rooms))
    assert ([one.speech == "Party on" for one in said], len(runs)) == ([True, False, False], 2)


async def test_the_hub_has_first_claim_on_an_answer(hass, world, runs):
    await write(hass, SENTENCES)
    asked = await world.say("turn on the ceiling light")
    assert (await world.say("bedroom")).speech == "Party on"
    answered = await world.say("bedroom", after=asked)
    assert (answered.commanded, len(runs)) == ({"light.bedroom_ceiling": 1}, 1)
    assert (await world.say("bedroom", after=answered)).speech == "Party on"
    for text, speech in (("let the party begin", "Party on"), ("feed the cat", "Fed cat")):
        world.reset()
        asked = await world.say("turn on the ceiling light")
        assert asked.listens
        assert (await world.say(text, after=asked)).speech == speech
    assert len(runs) == 4


async def test_nothing_is_loaded_until_there_are_sentences_in_the_language(hass, world, runs, caplog):
    await write(hass, SENTENCES.replace("language: en", "language: de"), "custom_sentences/de/own.yaml")
    caplog.set_level("DEBUG", "homeassistant.components.conversation.default_agent")
    assert (await world.say("turn on the hall light")).commanded == {"light.hall": 1}
    assert "Loaded built-in intents" not in caplog.text
    await write(hass, yaml.dump({"conversation": {"intents": {"Party": ["hit it"]}}}), "configuration.yaml")
    assert (await world.say("hit it")).speech == "Party on"
    assert "Loaded built-in intents" in caplog.text


@pytest.mark.parametrize("text", ["intents: [", SENTENCES.replace("{plant}", "{no_such_list}")], ids=["yaml", "list"])
async def test_a_faulty_file_does_not_silence_the_hub(hass, world, runs, text, caplog):
    await write(hass, text)
    for _ in range(2):
        assert (await world.say("water the ferns")).response.response_type.value == "error"
    assert (await world.say("turn on the desk lamp")).commanded == {"light.desk": 1}
    assert caplog.text.count("Custom sentences are skipped") == 1


@pytest.mark.parametrize("prefer_local", [False, True])
async def test_a_pipeline_runs_nothing_twice(hass, world, runs, prefer_local):
    class Nowhere(intent.IntentHandler):
        intent_type = "Nowhere"

        async def async_handle(self, intent_obj):
            hass.bus.async_fire("ran")
            response = intent_obj.create_response()
            response.async_set_error(intent.IntentResponseErrorCode.NO_VALID_TARGETS, "Not here")
            return response

    intent.async_register(hass, Nowhere())
    await write(hass, SENTENCES)
    assert await through_pipeline(world, "let the party begin", prefer_local=prefer_local) == "Party on"
    assert await through_pipeline(world, "feed the cat", prefer_local=prefer_local) == "Fed cat"
    await through_pipeline(world, "look for nothing", prefer_local=prefer_local)
    assert len(runs) == 3
    # This script has no speech of its own.
    assert await through_pipeline(world, "turn on the coffee machine", prefer_local=prefer_local) is None
    await through_pipeline(world, "switch on the desk lamp", prefer_local=prefer_local)
    assert (world.state("switch.coffee"), world.state("light.desk"), len(runs)) == ("on", "on", 5)


async def test_a_sentence_trigger_fires_without_a_pipeline(world, runs):
    assert (await world.say("feed the cat", room="kitchen")).speech == "Fed cat"
    assert [run.data for run in runs] == [{"device": world.home.simulated.devices["kitchen"]}]
