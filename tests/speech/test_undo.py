"""Taking back the last command."""

import random

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity

from rig.changes import BOOKKEEPING
from tests.speech.test_commands import COMMANDS
from tests.support.home import house

UNDO = "undo that"
NOTHING = "There is nothing to undo."
FINAL = ("next track", "previous song on sonos 1", "find Robbie", "stop the kitchen blind")
"""Commands that cannot be taken back."""
ECO = "set the thermostat to eco mode"
"""This thermostat starts with no preset, and offers no way back to none."""


@pytest.fixture
def home_spec():
    groups = [
        {"platform": "group", "name": "Reading Lights", "entities": ["light.floor_lamp", "light.desk"]},
        {"platform": "group", "name": "Work Lights", "entities": ["light.vivarium", "light.desk"]},
    ]
    scenes = [{"name": "Leaving", "entities": {"light.floor_lamp": "off", "lock.back": "locked"}}]
    return house() | {"config": house()["config"] | {"light": groups, "scene": scenes}}


def snapshot(world):
    """A robot that is on its way home counts as docked."""
    return {
        state.entity_id: (state.state.replace("returning", "docked"), dict(state.attributes))
        for state in world.hass.states.async_all()
        if not BOOKKEEPING.match(state.entity_id)
    }


def changed(before, after):
    return {key: (before[key], after[key]) for key in before if before[key] != after[key]}


async def say_and_undo(world, sentence):
    return await world.say(UNDO, after=await world.say(sentence))


async def test_undo_restores_the_state_after_any_command(world, subtests):
    """Each command is undone from the usual state, or after another on the same device, chosen by chance."""
    chance = random.Random(3)
    commands = [(sentence, entity_id) for group in COMMANDS.values() for sentence, entity_id, *_ in group]
    for sentence, entity_id in commands:
        earlier = chance.choice([other for other, key in commands if key == entity_id])
        for first in (None, earlier):
            with subtests.test(sentence, first=first):
                world.reset()
                if first:
                    await world.say(first)
                await world.hass.async_block_till_done()
                before, done = snapshot(world), await world.say(sentence)
                undone = await world.say(UNDO, after=done)
                for answer in ("yes", "86205"):
                    undone = await world.say(answer, after=undone) if undone.listens else undone
                await world.hass.async_block_till_done()
                assert set(undone.commanded) <= {entity_id}
                if "can't undo" in undone.speech:
                    assert sentence in (*FINAL, ECO)
                else:
                    assert not changed(before, snapshot(world)), undone.speech


async def test_what_is_undone(world, subtests):
    for sentence, reply in [
        ("turn on the desk lamp", "Turned off Desk Lamp."),
        ("make the floor lamp blue", "Changed Floor Lamp back."),
        ("turn on the hall light and open the kitchen blind", "Turned off Hall Light. Closed Kitchen Blind."),
        ("turn off the reading lights", "Turned on Floor Lamp."),
        ("turn on the reading lights", "Turned off Desk Lamp."),
        ("unlock the front door", "Locked Front Door."),
        ("open the garage door", "Closed Garage Door."),
        ("set the pool target to 30", "Changed Pool Target back."),
        ("set the house status to away", "Changed House Status back."),
        ("increase the cup counter by 3", "Changed Cup Counter back."),
        ("set the wake up time to 6:30", "Changed Wake Up Time back."),
        ("turn on guest mode", "Turned off Guest Mode."),
        ("add eggs to the shopping list", "Removed eggs from Shopping List."),
        ("remove oat milk from the shopping list", "Added oat milk to Shopping List."),
        ("tick apples off the shopping list", "Added Apples to Shopping List."),
        ("turn on the floor lamp", NOTHING),
        ("is the floor lamp on", NOTHING),
    ]:
        with subtests.test(sentence):
            world.reset()
            await world.hass.async_block_till_done()
            before = snapshot(world)
            assert (await say_and_undo(world, sentence)).speech == reply
            await world.hass.async_block_till_done()
            assert not changed(before, snapshot(world))

    for sentence, reply, commanded in [
        ("press the cat feeder", "I can't undo what I did with Cat Feeder.", {}),
        ("run the goodnight script", "I can't undo what I did with Goodnight.", {}),
        ("activate movie night", "I can't undo what I did with Movie Night.", {}),
        ("next track", "I can't undo what I did with Sonos One.", {}),
        ("activate the leaving scene", "Turned on Floor Lamp.", {"light.floor_lamp": 1}),
        ("turn off the work lights", "I can't undo what I did with Work Lights.", {}),
        (
            "turn on the hall light and press the cat feeder",
            "Turned off Hall Light. I can't undo what I did with Cat Feeder.",
            {"light.hall": 1},
        ),
    ]:
        with subtests.test(sentence):
            world.reset()
            await world.hass.async_block_till_done()
            undone = await say_and_undo(world, sentence)
            assert (undone.speech, undone.commanded) == (reply, commanded)


async def test_undoing_into_a_risky_state_asks_first(world, subtests):
    for entity_id, state, sentence, deed in [
        ("lock.front", "unlocked", "lock the front door", "unlock Front Door"),
        ("lock.back", "unlocked", "activate the leaving scene", "turn on Floor Lamp and unlock Back Door Lock"),
        ("cover.garage", "open", "close the garage door", "open Garage Door"),
        ("cover.gate", "open", "close the side gate", "open Side Gate Motor"),
    ]:
        for answer in ("no", "yes"):
            with subtests.test(sentence, answer=answer):
                world.reset()
                world.set(entity_id, state=state)
                asked = await say_and_undo(world, sentence)
                assert asked.commanded == {}
                assert asked.speech.startswith("Are you sure")
                assert all(part in asked.speech for part in deed.split(" and "))
                await world.say(answer, after=asked)
                assert (world.state(entity_id) == state) == (answer == "yes")

    with subtests.test("a code is still needed"):
        asked = await say_and_undo(world, "arm the alarm")
        assert asked.speech == "Are you sure you want me to disarm House Alarm?"
        asked = await world.say("yes", after=asked)
        assert (asked.speech, asked.commanded) == ("What is the code?", {})
        assert (await world.say("86205", after=asked)).speech == "Disarmed House Alarm."

    with subtests.test("it is unexposed while the question waits"):
        world.set("lock.front", state="unlocked")
        asked = await say_and_undo(world, "lock the front door")
        async_expose_entity(world.hass, "conversation", "lock.front", False)
        assert (await world.say("yes", after=asked)).commanded == {}


async def test_how_far_undo_reaches(world, subtests):
    with subtests.test("across a restart and a question, and only once"):
        done = await world.say("turn on the desk lamp", after=await world.say("turn on the hall light"))
        await world.hub.restart()
        await world.say("what time is it", after=done)
        assert (await world.say(UNDO, after=done)).commanded == {"light.desk": 1}
        again = await world.say(UNDO, after=done)
        assert (again.speech, again.commanded) == ("I've already undone that.", {})

    with subtests.test("a satellite remembers its own command for a while"):
        await world.say("turn on the coffee machine", room="kitchen")
        assert (await world.say(UNDO, room="study")).speech == NOTHING
        assert (await world.say(UNDO, room="kitchen")).speech == "Turned off Coffee Machine."
        await world.say("turn on the coffee machine", room="kitchen")
        world.hub.clock_offset_s = 3600
        assert (await world.say(UNDO, room="kitchen")).speech == NOTHING

    for sentence in ("turn on the bedside lamp", "if the kitchen window is open, turn on the spots"):
        with subtests.test("not past a command that was held back", sentence=sentence):
            world.reset()
            held = await world.say(sentence, after=await world.say("turn on the hall light"))
            undone = await world.say(UNDO, after=held)
            assert (undone.speech, undone.commanded) == (NOTHING, {})

    with subtests.test("an undo that was declined or failed can be tried again"):
        world.set("lock.front", state="unlocked")
        declined = await world.say("no", after=await say_and_undo(world, "lock the front door"))
        assert (await world.say(UNDO, after=declined)).speech == "Are you sure you want me to unlock Front Door?"
        done = await world.say("turn on the coffee machine")
        world.set("switch.coffee", state="on", fails=True)
        assert (await world.say(UNDO, after=done)).speech == "I couldn't turn off Coffee Machine."
        world.set("switch.coffee", state="on")
        assert (await world.say(UNDO, after=done)).speech == "Turned off Coffee Machine."

    with subtests.test("a correction takes back the first"):
        done = await world.say("turn on the left bedside lamp")
        await world.say("no, I meant the right bedside lamp", after=done)
        assert [world.state(f"light.bedside_{side}") for side in ("left", "right")] == ["off", "on"]

    with subtests.test("a cover that is still moving"):
        world.set("cover.kitchen_blind", delay_s=600)
        assert (await say_and_undo(world, "open the kitchen blind")).speech == "Kitchen Blind is closing."

    for values, reply in [
        ({"state": "on", "brightness": 255}, "Desk Lamp has changed since, so I left it."),
        ({"state": "off"}, "Desk Lamp is already as it was."),
        ({"available": False}, "Desk Lamp is unavailable."),
    ]:
        with subtests.test(reply):
            world.reset()
            done = await world.say("set the desk lamp to 40%")
            world.set("light.desk", **values)
            undone = await world.say(UNDO, after=done)
            assert (undone.speech, undone.commanded) == (reply, {})

    with subtests.test("what has been unexposed is neither touched nor named"):
        world.reset()
        done = await world.say("turn on the hall light and the desk lamp")
        async_expose_entity(world.hass, "conversation", "light.desk", False)
        undone = await world.say(UNDO, after=done)
        assert undone.speech == "Turned off Hall Light. I left a device that I may no longer control."
        assert undone.commanded == {"light.hall": 1}
