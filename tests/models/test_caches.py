"""The action cache stores plans, and the routing cache agents."""

import pytest
from homeassistant.helpers import entity_registry as er

from rig.scripted_model import call, calls, fails, says
from tests.support.hub import eventually
from tests.support.voice import sql

CAVE = "it's like a cave in here"
GLOWY = "turn the desk lamp all glowy"
LAMP_ON = calls(call("device_turn", devices=["light.desk"], state="on"))


async def cost(thinking, model, text, **options):
    """Give the number of model calls that a sentence takes, and what it moved."""
    before = len(model.requests)
    answer = await thinking.say(text, **options)
    return len(model.requests) - before, set(answer.commanded)


async def test_a_repeat_costs_nothing_and_the_same_words_act_in_the_speakers_room(thinking, model, admin):
    model.script(LAMP_ON)
    first = await thinking.say(CAVE, room="study")
    thinking.reset()
    assert (await thinking.say(CAVE, room="study", after=first)).speech == "Turned on Desk Lamp."
    await thinking.hub.restart()
    assert await cost(thinking, model, "It's like a CAVE in here!", room="hall") == (0, {"light.hall"})
    assert [one["path"] for one in (await admin.get("traces"))["traces"]] == ["cache", "cache", "model"]
    assert len(model.requests) == 1


async def test_retention_removes_a_sentence_from_the_caches_too(thinking, model):
    model.script(LAMP_ON)
    await thinking.say(GLOWY, room="study")
    assert sql(thinking.hub.data_dir, "SELECT DISTINCT text FROM cache_entries") == [(GLOWY,)]
    thinking.hub.clock_offset_s = 31 * 86_400
    await thinking.hub.restart()
    await eventually(lambda: not sql(thinking.hub.data_dir, "SELECT text FROM cache_entries"))


async def test_what_the_model_picked_for_one_room_is_not_replayed_in_another(thinking, model):
    model.script(LAMP_ON, calls(call("device_turn", devices=["light.bedside_left"], state="on")))
    assert await cost(thinking, model, "set the mood for a story", room="study") == (1, {"light.desk"})
    assert await cost(thinking, model, "set the mood for a story", room="bedroom") == (1, {"light.bedside_left"})
    assert await cost(thinking, model, "set the mood for a story", room="study") == (0, {"light.desk"})
    assert await cost(thinking, model, "set the mood for a story", room="bedroom") == (0, {"light.bedside_left"})


async def test_a_named_device_is_cached_for_every_room_and_the_speech_is_not(thinking, model):
    model.script(LAMP_ON)
    await thinking.say(GLOWY, room="study")
    assert (await thinking.say(GLOWY, room="kitchen")).speech == "Desk Lamp is already on."


async def test_a_change_to_the_home_or_an_agent_invalidates(hass, thinking, model):
    model.default = LAMP_ON
    await thinking.say(GLOWY)
    er.async_get(hass).async_update_entity("light.hall", name="Landing Light")
    assert [(await cost(thinking, model, GLOWY))[0] for _ in range(2)] == [1, 0]
    await thinking.hub.restart({"agents.light-agent.prompt": "Glowy means dim."})
    assert [(await cost(thinking, model, GLOWY))[0] for _ in range(2)] == [1, 0]


async def test_what_is_never_cached(thinking, model, subtests):
    with subtests.test("a failed request"):
        model.script(says("Well", cut=True), LAMP_ON)
        await thinking.say(GLOWY + " now")
        await thinking.hub.restart()
        assert await cost(thinking, model, GLOWY + " now") == (1, {"light.desk"})
    with subtests.test("a device that failed"):
        model.default = LAMP_ON
        thinking.set("light.desk", available=False)
        await thinking.say(GLOWY)
        thinking.reset()
        assert (await cost(thinking, model, GLOWY))[0] == 1
    with subtests.test("a pronoun"):
        await thinking.say("get it all glowy", after=await thinking.say("is the desk lamp on"))
        assert (await cost(thinking, model, "get it all glowy"))[0] == 1
    with subtests.test("a plan that followed from a reading"):
        model.script(calls(call("state_read", devices=["light.desk"])))
        assert (await cost(thinking, model, "flip the desk lamp contrariwise"))[0] == 2
        assert (await cost(thinking, model, "flip the desk lamp contrariwise"))[0] == 1
    with subtests.test("a risky plan"):
        await thinking.hub.restart({"risk.confirm": "never"})
        model.default = calls(call("cover_move", devices=["cover.garage"], direction="open"))
        for _ in range(2):
            assert await cost(thinking, model, "garage door sesame") == (1, {"cover.garage"})
    with subtests.test("speech"):
        model.default = says("Knock knock.")
        assert [(await cost(thinking, model, "tell me a joke"))[0] for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("settings", [{}, {"models.history_turns": 0}])
async def test_a_plan_is_not_replayed_where_the_words_may_mean_something_else(thinking, model):
    model.default = LAMP_ON
    assert [(await cost(thinking, model, "make things moodier", room="study"))[0] for _ in range(2)] == [1, 0]
    model.default = calls(call("light_set", devices=["light.floor_lamp"], brightness=10))
    before = await thinking.say("turn on the floor lamp", room="study")
    assert (await cost(thinking, model, "make things moodier", room="study", after=before))[0] == 1
    await thinking.say("remember that moodier means candles")
    assert (await cost(thinking, model, "make things moodier", room="study"))[0] == 1


async def test_undoing_a_plan_forgets_it(thinking, model):
    model.default = LAMP_ON
    await thinking.say("undo that", after=await thinking.say(GLOWY))
    assert thinking.state("light.desk") == "off"
    assert await cost(thinking, model, GLOWY) == (1, {"light.desk"})


@pytest.mark.parametrize("settings", [{"cache.action.max_entries": 2}])
async def test_the_least_recently_used_plan_makes_room(thinking, model):
    model.default = LAMP_ON
    said = ["glowy", "shiny", "glowy", "sparkly", "glowy", "shiny"]
    assert [(await cost(thinking, model, f"turn the desk lamp all {one}"))[0] for one in said] == [1, 1, 0, 1, 0, 1]


@pytest.mark.parametrize(("settings", "offered"), [({}, True), ({"cache.routing.enabled": False}, False)])
async def test_routing_remembers_a_hand_over(thinking, model, offered):
    model.script(calls(call("hand_over", agent="vacuum-agent")))
    model.default = says("He is resting.")
    for _ in range(2):
        await thinking.say("what is our little helper up to")
    assert ["vacuum.robbie" in str(request) for request in model.requests] == [False, True, offered]


async def test_the_validator_drops_what_the_model_judges_wrong(thinking, model, admin):
    model.default = LAMP_ON
    await thinking.say(GLOWY)
    await thinking.say("make the desk lamp vanish")
    model.script(fails(400), says("1. right\n2. **Wrong**"))
    assert (await admin.post("cache/validate"))["failure"] == "rejected"
    await thinking.hub.restart({"cache.validator.interval_minutes": 0.001})

    async def reports():
        history = (await admin.get("cache/validate/history"))["history"]
        return history if len(history) == 2 else None

    newest, _ = await eventually(reports)
    assert (newest["checked"], newest["kept"], newest["removed"]) == (2, 1, ["make the desk lamp vanish"])
    await thinking.hub.restart({"cache.validator.enabled": False})
    assert [(await cost(thinking, model, text))[0] for text in (GLOWY, "make the desk lamp vanish")] == [0, 1]


@pytest.mark.parametrize("settings", [{"cache.enabled": False}])
async def test_caches_that_are_off_count_no_miss(thinking, model):
    model.script(LAMP_ON)
    await thinking.say(GLOWY)
    assert sql(thinking.hub.data_dir, "SELECT path, action_hit, routing_hit FROM traces") == [("model", None, None)]
