import copy
from datetime import date

import pytest
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError

from rig.scripted_model import call, calls, says
from tests.scripting.test_evaluation import DOCUMENTED
from tests.support.home import house
from tests.support.scripts import commands

GOOD_NIGHT, IDLE_ROOMS, _ = DOCUMENTED
WELCOME = """
await deviceTurn({ target: { kind: "light", scope: "here" }, state: "on" });
await lockSet({ target: "lock.safe", command: "unlock" });
await deviceTurn({ target: "switch.coffee", state: "on" });
"""


@pytest.fixture
def home_spec():
    home = copy.deepcopy(house())
    for room, state in (("living_room", "off"), ("study", "off"), ("hall", "on")):
        values = {"device_class": "motion", "state": state}
        home["entities"].append(
            {"id": f"binary_sensor.{room}", "name": f"{room} motion", "area": room, "values": values}
        )
    home["entities"].append({"id": "button.hall_feeder", "name": "Cat Feeder", "area": "hall"})
    return home


async def test_routines_are_saved_and_run_by_voice_with_no_model(world, hub, admin):
    night = {"name": "Good night", "sentences": [" Good night! ", "bedtime"], "script": GOOD_NIGHT}
    assert (await admin.post("routines", night, status=201))["id"] == "good-night"
    await admin.post("routines", {"name": "Welcome", "sentences": ["I'm home"], "script": WELCOME}, status=201)
    for status, words, changed in (
        (409, "name: ", {"name": "good NIGHT"}),
        (409, "already runs Good night", {"name": "Other"}),
        (422, "Line 2", {"name": "Other", "sentences": [], "script": "1;\nconst = 2"}),
        (422, "must have a word", {"name": "Other", "sentences": ["?!"]}),
    ):
        assert words in str(await admin.post("routines", night | changed, status=status))

    answer = await world.say("Good night.")
    assert answer.speech == "Good night. Still open: Study Window."
    assert world.state("light.floor_lamp") == "off"
    await world.say("undo that", after=answer)
    assert world.state("light.floor_lamp") == "on"
    assert not (await world.say("bedtime\N{FULLWIDTH QUESTION MARK}")).commanded
    for sentence in ("no bedtime", "bedtime in ten minutes", "is it bedtime"):
        assert not (await world.say(sentence)).commanded
    asked = await world.say("bedtime?")
    assert (asked.speech, asked.commanded) == ("Are you sure you want me to run the routine Good night?", {})
    world.set("light.hall", available=False)
    answer = await world.say("yes", after=asked)
    assert "Hall Light is unavailable" in answer.speech
    assert answer.speech.endswith("Good night. Still open: Study Window.")

    asked = await world.say("i'm home", room="study")
    assert (asked.commanded, asked.listens) == ({"light.desk": 1}, True)
    assert asked.speech.endswith("Are you sure you want me to unlock Cellar Hatch?")
    declined = await world.say("no", room="study", after=asked)
    assert (declined.speech, declined.commanded) == (
        "Okay, I'll leave it. The routine Welcome stopped before its end.",
        {},
    )

    asked = await world.say("I'm home", room="study")
    await admin.delete("routines/welcome")
    await hub.restart()
    asked = await world.say("yes", room="study", after=asked)
    done = await world.say("7 3 9 1 4", room="study", after=asked)
    assert (done.commanded, done.listens) == ({"lock.safe": 1, "switch.coffee": 1}, False)

    await admin.put("routines/good-night", night | {"enabled": False})
    world.reset()
    assert not (await world.say("bedtime")).commanded


async def test_an_automation_runs_a_routine_and_approves_only_if_it_says_so(world, admin):
    def service(name, *, respond=True, **fields):
        return world.hass.services.async_call("ha_agenthub", name, fields, blocking=True, return_response=respond)

    script = f"""{WELCOME}const here = (await homeRooms()).rooms.find((room) => room.is_here);
        data.speech = `Hello, ${{data.guest}} of ${{data.day}}, in the ${{here?.name}}.`"""
    await admin.post("routines", {"name": "Welcome home", "script": script}, status=201)
    ran = await service(
        "run_routine", routine="welcome HOME", area_id="den", data={"guest": "Ann", "day": date(2030, 1, 2)}
    )
    assert (ran["status"], commands(world.home)) == ("interrupted", {"light.desk": 1})
    answering = {"conversation_id": ran["conversation_id"]}
    with pytest.raises(ServiceValidationError, match="may_approve"):
        await service("ask", text="yes", **answering)
    await service("ask", text="yes", may_approve=True, **answering)
    done = await service("ask", text="73914", may_approve=True, **answering)
    assert done["speech"] == "Hello, Ann of 2030-01-02, in the Study."
    assert commands(world.home) == {"light.desk": 1, "lock.safe": 1, "switch.coffee": 1}

    with pytest.raises(HomeAssistantError, match="Line 2"):
        await service("run_routine", routine="welcome-home", respond=False)
    with pytest.raises(ServiceValidationError, match="There are: Welcome home"):
        await service("run_routine", routine="Goodbye")


async def test_a_run_keeps_its_chooser_and_its_language_after_an_answer(home, api):
    def answer(run, given):
        return api.request("/resume", {"position": 0, "state": run["interrupt"]["state"], "data": given})

    run = await api.request("/actions/deviceActivate?chosenByModel=true", {"target": "Cat Feeder"})
    run = await answer(run, {"option": "button.feeder"})
    assert (run["status"], commands(home)) == ("interrupted", {})

    run = await api.request(
        body={"script": "await lockSet({target: 'lock.front', command: 'unlock'})", "language": "de"}
    )
    assert (await answer(run, {"approved": True}))["status"] == "completed"


async def test_a_model_may_be_given_scripts_and_its_changes_are_asked_about(world, hub, model, admin):
    agent = {"actions": ["script.run", "state.read", "device.turn"], "intent_patterns": ["nobody has moved"]}
    await hub.restart(model.settings | {"agents.custom-keeper": agent})
    hub.clock_offset_s = 3700
    world.set("light.desk", state="on")
    world.set("light.hall", state="on")
    # Somebody has just left the study, as the hub's clock has it.
    moved = world.hass.states.get("binary_sensor.study")
    for state in ("on", "off"):
        world.hass.states.async_set(moved.entity_id, state, moved.attributes, timestamp=hub.now())

    wrong = "await lockSet({ target: 'lock.front', command: 'unlock' })"
    model.script(calls(call("script_run", script=wrong)), calls(call("script_run", script=IDLE_ROOMS)))
    asked = await world.say("turn off the lights in every room where nobody has moved for an hour")
    assert (asked.speech, asked.commanded) == ("Are you sure you want me to turn off Floor Lamp?", {})
    assert "script_run" in [tool["function"]["name"] for tool in model.requests[0]["tools"]]
    assert "lockSet is not defined" in model.requests[1]["messages"][-1]["content"]
    done = await world.say("yes", after=asked)
    assert (done.commanded, len(model.requests)) == ({"light.floor_lamp": 1}, 2)

    counting = "data.count = (await homeStates({ device_class: 'motion', state: 'off' })).entities.length"
    model.script(calls(call("script_run", script=counting)), says("Two rooms."))
    assert (await world.say("how many rooms are there where nobody has moved?")).speech == "Two rooms."
    assert '"count": 2' in model.requests[-1]["messages"][-1]["content"]

    model.script(calls(call("script_run", script=IDLE_ROOMS)), says("I can't."))
    await world.say("make it cosy in here", room="living_room")
    assert "no such tool" in model.requests[-1]["messages"][-1]["content"]
    assert commands(world.home) == {"light.floor_lamp": 1}
