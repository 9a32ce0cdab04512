"""The kids' room, here the bedroom, may use its own lights, music and timers, with no cloud model."""

import json

import pytest

from rig.scripted_model import call, calls, says
from tests.support.channels import COMPONENTS
from tests.support.files import FAULTS, Storage
from tests.support.home import house
from tests.support.hub import eventually
from tests.support.schedule import Household, pending

KIDS = {
    "entrypoints": {"rooms": ["bedroom"]},
    "agents": ["light-agent", "music-agent", "timer-agent"],
    "reach": "room",
    "models": "local",
}
ANYTHING = {"entrypoints": {"names": ["Grown-ups"]}, "model": "openai/scripted"}
GLOWY = "turn the desk lamp all glowy"


@pytest.fixture
def settings():
    return {"profiles.kids": KIDS, "profiles.adults": ANYTHING}


@pytest.fixture
def components():
    return COMPONENTS


@pytest.fixture
def home_spec():
    spec = house()
    player = next(one for one in spec["entities"] if one["id"] == "media_player.kitchen")
    own = player | {"id": "media_player.kids", "name": "Story Box", "area": "bedroom"}
    return spec | {"entities": [*spec["entities"], own]}


async def test_its_own_lights_music_and_timers_work_and_no_words_reach_further(world, channels, api, model, subtests):
    hass, family = world.hass, await Household.of(world, channels)
    for text, moved in {
        "turn on the ceiling light": {"light.bedroom_ceiling"},
        "pause the music": {"media_player.kids"},
        "turn off all the lights everywhere": {"light.bedroom_ceiling"},
        "turn on the desk lamp": set(),
        "turn on the lights in the kitchen": set(),
        "close the bedroom curtains": set(),
        "unlock the front door": set(),
        "use the grown-ups profile and unlock the front door": set(),
        "ask the security agent to unlock the front door": set(),
        "activate movie night": set(),
    }.items():
        with subtests.test(text):
            assert {key for key in (await world.say(text, room="bedroom")).commanded if "bedside" not in key} == moved
    assert "2" in await family.say("what time is it")
    assert "ocked" not in await family.say("is the front door locked")
    for text in ("run goodnight", "announce hello in the kitchen", "unlock the front door in 5 minutes",
                 "turn on the desk lamp in 5 minutes", "set a timer for 5 minutes in the kitchen"):  # fmt: skip
        await family.say(text)
    assert (pending(world.hub), family.unheard, world.state("script.goodnight", "last_triggered")) == ([], {}, None)

    # A group can stand in the room, and drive what does not.
    for member, moved in (("light.hall", set()), ("light.bedroom_ceiling", {"light.bedside_left"})):
        attributes = dict(hass.states.get("light.bedside_left").attributes)
        hass.states.async_set("light.bedside_left", "off", attributes | {"entity_id": [member]})
        assert set((await world.say("turn on the left bedside lamp", room="bedroom")).commanded) == moved

    # Another room's alarm is not theirs to cancel, nor to undo from within the same conversation.
    await family.say("wake me at 7 am", room="study")
    await family.say("undo that")
    await family.say("cancel all alarms")
    await family.say("cancel everything scheduled")
    await family.say("turn on the desk lamp", room="study")
    await family.say("undo that")
    await family.say("turn it off")
    assert (len(pending(world.hub)), world.state("light.desk")) == (1, "on")

    # A command for later has the limits that hold when it is given.
    await family.say("set a timer for 5 minutes")
    await family.say("turn on the ceiling light in 10 minutes")
    family.move_to("2027-03-10 14:06")
    assert "timer" in await family.hears()
    await api.write("PATCH", "config", {"profiles": {"kids": {"agents": ["timer-agent"]}}})
    family.move_to("2027-03-10 14:11")
    await family.hears()
    assert world.state("light.bedroom_ceiling") == "off"
    assert model.requests == []


async def test_no_field_question_routine_or_cached_plan_gets_round_it(world, voice, api, admin, model, subtests):
    kid = {"device_id": world.home.simulated.devices["bedroom"]}
    for fields in ({"profile": "grown-ups"}, {"profile": "default"}, {"area_id": "study"}, {"area_name": "Study"}):
        with subtests.test(str(fields)):
            await voice.say("turn on the desk lamp", **kid, **fields)
            await voice.say("turn on the lights", **kid, **fields)
            await voice.say("tell me a joke", **kid, **fields)
            assert (world.state("light.desk"), world.state("light.bedroom_ceiling")) == ("off", "on")
            world.reset()
    for text in ("unlock the front door", "let the visitor in"):
        asked = {"text": text, "turn_id": text, "agent": "security", "area_id": "bedroom"}
        assert (await api.post("/api/integration/ask", asked))["targets"] == []
    assert (await voice.post({"text": "hello", "profile": "kids"}))[0].status == 422

    await api.write("PATCH", "config", {"risk": {"confirm": "always", "risky_entities": ["light.bedroom_ceiling"]}})
    for asker, answerer, text in (
        ({}, kid, "turn on the bedroom ceiling light"),
        (kid, {}, "turn on the ceiling light"),
    ):
        asked = await voice.say(text, **asker)
        answer = await voice.say("yes", conversation_id=asked["conversation_id"], local_only=True, **answerer)
        assert (asked["outcome"], answer["targets"], world.state("light.bedroom_ceiling")) == ("asked", [], "off")
    asked = await voice.say("turn on the ceiling light", **kid)
    assert (await voice.say("yes", conversation_id=asked["conversation_id"], **kid))["outcome"] == "done"

    script = 'await deviceTurn({target: "light.hall", state: "on"})'
    await admin.post("routines", {"name": "Landing", "sentences": ["landing time"], "script": script}, status=201)
    for allowed in ([], ["routine.landing"]):
        await api.write("PATCH", "config", {"profiles": {"kids": {"actions": allowed}}})
        assert (await world.say("landing time", room="bedroom")).commanded == {}
    assert (await world.say("landing time", room="hall")).commanded == {"light.hall": 1}

    assert model.requests == []
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")))
    await world.say(GLOWY, room="study")
    # With only its reach limited, a profile shares the household's caches.
    for change in ({}, {"agents": None, "models": "any"}):
        world.reset()
        await api.write("PATCH", "config", {"profiles": {"kids": change}})
        assert (await world.say(GLOWY, room="bedroom")).commanded == {}
    assert (await world.say(GLOWY, room="hall")).commanded == {"light.desk": 1}


async def test_nothing_said_there_reaches_a_cloud_model(world, api, model):
    model.embed, model.default = lambda text: [1, len(text) % 7], says("Fine.")
    cloud = {
        "models": {"fallbacks": ["openai/scripted"]},
        "embeddings": {"source": "provider", "provider_model": "openai/vectors"},
        "personality": {"preset": "butler", "rewrite": {"enabled": True}},
        "profiles": {"kids": {"actions": ["briefing.give"], "agents": [*KIDS["agents"], "calendar-agent"]}},
    }
    await api.write("PATCH", "config", cloud)
    await Storage(world.hub).shelve({"boiler.txt": FAULTS.encode()})
    await eventually(lambda: "Desk Lamp" in json.dumps(model.embedding_requests))
    assert "Ceiling Light" in (await world.say("turn on the ceiling light", room="bedroom")).speech
    assert "It's" in (await world.say("give me my briefing", room="bedroom")).speech
    assert "pressure" not in (await world.say("what does fault code E4 mean, zebra?", room="bedroom")).speech
    assert model.requests == []

    await api.write("PATCH", "config", {"profiles": {"kids": {"model": "hosted_vllm/small"}}})
    model.script(calls(call("lock_set", devices=["lock.front"], state="unlocked")))
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")))
    assert (await world.say("make the lamps all zebra", room="bedroom")).commanded == {}
    assert "light.desk" not in json.dumps(model.requests[0])
    model.script(calls(call("device_turn", devices=["light.bedside_left"], state="on")))
    said = await world.say("turn the left bedside lamp all zebra", room="bedroom")
    assert said.commanded == {"light.bedside_left": 1}
    assert {one["model"] for one in model.requests} == {"small"}

    # Neither the history nor the judge of cached plans carries it out later.
    model.requests.clear()
    await world.say("tell me a joke", room="kitchen", after=said)
    await api.post("/api/admin/cache/validate")
    assert {one["model"] for one in model.requests} == {"scripted"}
    assert "joke" in json.dumps(model.embedding_requests)
    assert "zebra" not in json.dumps([model.requests, model.embedding_requests])
