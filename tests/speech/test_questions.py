"""Reading the home, and lists."""

import time
from datetime import UTC, datetime


async def test_questions(world, subtests):
    world.set("light.hall", available=False)
    for sentence, room, reply in [
        ("is the floor lamp on", None, "Yes. Floor Lamp is on."),
        ("Is the desk lamp on?", None, "No. Desk Lamp is off."),
        ("is the hall light on", None, "Hall Light is unavailable."),
        ("is the front door locked", None, "Yes. Front Door is locked."),
        ("is the front door open", None, "Front Door is locked."),
        ("is the garage door open", None, "No. Garage Door is closed."),
        ("are the lights off", "living_room", "No. Floor Lamp is on. Ceiling Light in Living Room is off."),
        ("which window is open", None, "Study Window is open."),
        ("which lights are on", "kitchen", "Floor Lamp is on at 50 percent. Hall Light is unavailable."),
        ("how many windows are open", None, "1. Study Window is open."),
        ("are any doors unlocked", None, "No. None is unlocked."),
        ("what's the temperature in the study", None, "Aqara 7 reads 21.4 degrees."),
        ("how warm is it", "living_room", "Thermostat reads 19.5 degrees."),
        ("what is the thermostat set to", "living_room", "Thermostat is set to 20 degrees."),
        ("how bright is the floor lamp", None, "Floor Lamp is at 50 percent brightness."),
        ("what's the battery level of the front door", None, "Front Door Battery is 81 percent."),
        ("what's playing", None, "Sonos One is playing Blue in Green."),
        ("what is the vacuum doing", None, "Robbie is docked."),
        ("what is the pool target", None, "Pool Target is 25 degrees."),
        ("what's on the shopping list", None, "Shopping List has oat milk and Apples."),
        ("read my chores", None, "Chores is empty."),
        ("is the freezer on", None, "Sorry, I can't find freezer among the devices that are exposed to Assist."),
        ("what is the capital of France", None, "Sorry, I didn't understand that."),
    ]:
        with subtests.test(sentence):
            answer = await world.say(sentence, room=room)
            assert (answer.speech, answer.commanded) == (reply, {})


async def test_the_clock_is_read_in_the_homes_zone(world):
    await world.hass.config.async_update(time_zone="Asia/Tokyo")
    world.hub.clock_offset_s = datetime(2030, 3, 4, 22, 5, 1, tzinfo=UTC).timestamp() - time.time()
    assert (await world.say("what time is it")).speech == "It's 7:05 AM."
    assert (await world.say("what's the date")).speech == "It's Tuesday, 5 March 2030."


def open_items(world, entity_id):
    return [
        item.summary for item in world.home.simulated.entities[entity_id].todo_items if item.status == "needs_action"
    ]


async def test_adding_to_a_list(world, subtests):
    for sentence, items in [
        ("add Earl Grey to the shopping list", ["Earl Grey"]),
        ("Please put eggs, bin bags and some rice on my grocery list.", ["eggs", "bin bags", "rice"]),
        ("add mac and cheese to the shopping list", ["mac and cheese"]),
        ("put light bulbs on the shopping list", ["light bulbs"]),
        ("add wash and dry the car to the shopping list", ["wash and dry the car"]),
        ("add go to the bank to the shopping list", ["go to the bank"]),
        ("add 2% milk to the shopping list and turn off the floor lamp", ["2% milk"]),
    ]:
        with subtests.test(sentence):
            world.reset()
            answer = await world.say(sentence)
            assert open_items(world, "todo.shopping")[2:] == items, answer.speech


async def test_with_two_lists_the_hub_asks_which(world):
    asked = await world.say("add dusting to the list")
    assert asked.speech == "Which one? Chores or Shopping List?"
    assert (await world.say("chores", after=asked)).speech == "Added dusting to Chores."


async def test_completing_and_removing_match_whole_items(world):
    answer = await world.say("remove milk and the apple from the shopping list")
    assert answer.speech == "Removed Apples from Shopping List. I can't find milk on Shopping List."
    assert (await world.say("tick oat milk off the shopping list")).speech == "Checked off oat milk on Shopping List."
    assert open_items(world, "todo.shopping") == []
