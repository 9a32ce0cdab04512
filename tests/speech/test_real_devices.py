"""Devices are slow and flaky, and the reply says what is true."""

import asyncio

import pytest

from tests.support.hub import eventually


@pytest.fixture
async def impatient(world):
    await world.hub.restart({"home.confirm_timeout_s": 0.3})
    return world


async def test_a_slow_bulb_is_waited_for(world):
    world.set("light.desk", delay_s=0.5)
    assert (await world.say("turn on the desk lamp")).speech == "Turned on Desk Lamp."
    assert world.state("light.desk") == "on"


async def test_targets_are_driven_together(world):
    """Each call blocks for longer than the test waits, so all three have arrived before any returned."""
    lights = [
        world.home.simulated.entities[f"light.{key}"] for key in ("bedroom_ceiling", "bedside_left", "bedside_right")
    ]
    for light in lights:
        world.set(light.entity_id, hangs_s=1.5)
    turn = asyncio.create_task(world.say("turn on the bedroom lights"))
    await eventually(lambda: all(light.commands for light in lights))
    assert [light.state for light in lights] == ["off"] * 3
    await turn
    await eventually(lambda: all(light.state == "on" for light in lights))


async def test_one_lamp_of_four_is_unavailable(world):
    world.set("light.desk", available=False)
    answer = await world.say("turn on the lights upstairs")
    assert answer.speech == (
        "Turned on Ceiling Light in Bedroom, Left Bedside Lamp and Right Bedside Lamp. Desk Lamp is unavailable."
    )
    assert [target.id for target in answer.response.failed_results] == ["light.desk"]


async def test_one_lamps_error_is_not_taken_for_anothers(world):
    world.set("light.spots", fails=True)
    world.set("light.worktop", delay_s=0.2)
    assert (await world.say("kitchen lights on")).speech == "Turned on GL-C-008P. I couldn't turn on Spots."


async def test_many_are_counted_and_those_that_cannot_are_named(world):
    answer = await world.say("set all the lights to 30%")
    assert answer.speech == "Set 8 lights to 30 percent. Hall Light and Patio Lights can't do that."


async def test_a_blind_is_opening(world):
    world.set("cover.kitchen_blind", delay_s=60)
    assert (await world.say("open the kitchen blind")).speech == "Kitchen Blind is opening."
    assert (await world.say("stop the blind")).speech == "Stopped Kitchen Blind."


async def test_a_lock_jams(world):
    world.set("lock.front", state="unlocked", jams=True, delay_s=0.2)
    answer = await world.say("lock the front door")
    assert (answer.speech, answer.response.error_code) == ("Front Door is jammed.", "failed_to_handle")


async def test_nothing_is_claimed_for_a_device_that_does_not_report(impatient, subtests):
    for entity_id, habit, sentence, reply in [
        (
            "light.desk",
            {"deaf": True},
            "desk lamp on",
            "I tried to turn on Desk Lamp, but it hasn't reported the change.",
        ),
        (
            "light.floor_lamp",
            {"deaf": True},
            "floor lamp red",
            "I tried to set Floor Lamp to red, but it hasn't reported the change.",
        ),
        (
            "switch.coffee",
            {"hangs_s": 1},
            "coffee on",
            "I tried to turn on Coffee Machine, but it hasn't reported the change.",
        ),
        ("lock.front", {"delay_s": 60}, "unlock the front door", "Front Door is still unlocking."),
        ("alarm_control_panel.house", {"delay_s": 60}, "arm the alarm", "House Alarm is arming."),
        ("light.patio", {"available": False}, "patio lights on", "Patio Lights are unavailable."),
        ("light.hall", {"assumed_state": True}, "hall light on", "I sent the command to turn on Hall Light."),
        ("button.feeder", {"fails": True}, "press the cat feeder", "I couldn't press Cat Feeder."),
        ("scene.movie", {"fails": True}, "activate movie night", "I couldn't activate Movie Night."),
        (
            "todo.chores",
            {"deaf": True},
            "add dusting to chores",
            "I tried to add dusting to Chores, but it hasn't reported the change.",
        ),
    ]:
        with subtests.test(sentence):
            impatient.set(entity_id, **habit)
            assert (await impatient.say(sentence)).speech == reply
    await eventually(lambda: impatient.state("switch.coffee") == "on")
