"""An agent's settings bind its model, and its limits bind the local parser too."""

import pytest

from agenthub.core.errors import InvalidInputError
from rig.scripted_model import call, calls, says
from tests.support.command import agenthub

NO_STUDY = [{"rule_type": "area_exclude", "rule_value": "study"}]
OWN = {
    "model": "openai/own",
    "temperature": 0.7,
    "max_tokens": 99,
    "prompt": "Prefer candlelight.",
    "max_iterations": 2,
}
GARDENER = {
    "description": "looks after the garden",
    "prompt": "You are a gardener.",
    "intent_patterns": ["Tomato", "green fingers"],
    "actions": ["device.turn"],
    "visibility": [
        {"rule_type": "entity_include", "rule_value": "switch.plug_5"},
        {"rule_type": "domain_include", "rule_value": "valve"},
    ],
}


@pytest.mark.parametrize("settings", [{"agents.light-agent": OWN}])
async def test_an_agents_settings_shape_its_requests(thinking, model):
    model.default = calls(call("find_devices", words="lamp"))
    assert (await thinking.say("turn the desk lamp all glowy")).speech == "Sorry, I couldn't finish that."
    request, _ = model.requests
    assert (request["model"], request["temperature"], request["max_tokens"]) == ("own", 0.7, 99)
    assert request["messages"][0]["content"].endswith("Prefer candlelight.")


async def test_the_switch_the_actions_and_the_visibility_bind_both_paths(thinking, model, subtests):
    model.default = calls(call("light_set", devices=["light.desk"], brightness=20))
    for limit in ({"enabled": False}, {"visibility": NO_STUDY}, {"actions": ["device.turn"]}):
        with subtests.test(str(limit)):
            await thinking.hub.restart({"agents.light-agent": limit})
            for text in ("set the desk lamp to 20 percent", "turn the desk lamp all glowy"):
                assert (await thinking.say(text, room="study")).commanded == {}
            assert (await thinking.say("turn on the tower fan")).commanded == {"fan.study": 1}
            assert bool((await thinking.say("turn on the hall light")).commanded) == ("enabled" not in limit)
            if "actions" not in limit:
                assert 'light.desk \\"' not in str(model.requests).replace('"', '\\"')


@pytest.mark.parametrize("settings", [{"agents.custom-gardener": GARDENER}])
async def test_a_custom_agent_is_chosen_by_its_patterns_and_kept_to_its_limits(thinking, model, admin):
    model.script(calls(call("device_turn", devices=["valve.sprinkler"], state="on")))
    answer = await thinking.say("start the sprinkler for my tomato plants")
    assert answer.commanded == {"valve.sprinkler": 1}
    assert "You are a gardener." in model.requests[0]["messages"][0]["content"]
    assert (await admin.get("traces"))["traces"][0]["agents"] == ["custom-gardener"]
    model.default = calls(call("device_turn", devices=["switch.coffee"], state="on"))
    answer = await thinking.say("tomato season")
    assert (answer.commanded, answer.listens) == ({}, False)


async def test_a_satellites_limits_bind_its_models(thinking, model):
    await thinking.hub.restart({"grants.devices": {thinking.home.simulated.devices["hall"]: {"visibility": NO_STUDY}}})
    model.default = calls(call("device_turn", devices=["light.desk"], state="on"))
    assert (await thinking.say("turn the desk lamp all glowy", room="kitchen")).commanded == {"light.desk": 1}
    assert (await thinking.say("turn the desk lamp all glowy", room="hall")).commanded == {}


async def test_what_a_started_conversation_was_about_is_kept(thinking, model):
    model.default = says("Good.")
    first = await thinking.say("splendid, thanks for asking", extra_system_prompt="You asked how the exam went.")
    await thinking.say("it was about volcanoes", after=first)
    assert ["how the exam went" in request["messages"][0]["content"] for request in model.requests] == [True, True]


async def test_an_agent_that_does_not_exist_is_refused(hub):
    with pytest.raises(InvalidInputError, match="must be custom-<name>"):
        await hub.restart({"agents.lights.enabled": False})


async def test_a_key_that_the_command_stored_reaches_the_provider(thinking, model, tmp_path):
    await thinking.hub.stop()
    status, output = await agenthub(tmp_path, "secret", "provider_key", typed=" sk-typed-in \r\n")
    assert (status, "sk-typed-in" in output) == (0, False)
    await thinking.hub.restart({"models.providers.openai.key_secret": "provider_key"})
    model.script(says("Paris."))
    await thinking.say("what is the capital of France")
    assert model.headers[0]["Authorization"] == "Bearer sk-typed-in"
