"""Commands for later and for a while, and watches."""

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity

from tests.support.hub import eventually
from tests.support.schedule import cancel_everything, pending, stored
from tests.support.voice import sql


async def test_a_command_runs_at_its_time_and_once(house):
    world = house.world
    assert await house.say("turn off the floor lamp in 20 minutes") == "I'll turn off Floor Lamp in 20 minutes."
    assert (await house.say("no, turn it on"), house.last.commanded)[1] == {}
    assert await house.say("at 11 lock the back door") == "I'll lock Back Door Lock today at 11:00 PM."
    await house.say("turn on the coffee machine every weekday at 6:30 am for 30 minutes")
    assert await house.say("set a sleep timer for half an hour", "kitchen") == "I'll pause Sonos One in 30 minutes."
    assert "turn off Floor Lamp in 20 minutes" in await house.say("what commands are scheduled")
    world.set("lock.back", state="unlocked")

    for time, entity_id, before, after in (
        ("10 14:20:30", "light.floor_lamp", "on", "off"),
        ("10 14:30:30", "media_player.kitchen", "playing", "paused"),
        ("10 23:00", "lock.back", "unlocked", "locked"),
        ("11 06:30", "switch.coffee", "off", "on"),
        ("11 07:00:30", "switch.coffee", "on", "off"),
    ):
        assert world.state(entity_id) == before
        house.move_to(f"2027-03-{time}")
        await eventually(lambda entity_id=entity_id, after=after: world.state(entity_id) == after)
        await eventually(lambda: all(item.kind != "notice" for item in stored(house.hub)))
        await house.settled()
    assert (house.dues(), house.unheard) == (["2027-03-12 06:30"], {})
    assert world.home.simulated.entities["light.floor_lamp"].commands == 1
    assert sql(house.hub.data_dir, "SELECT count(*) FROM turns WHERE principal = 'schedule'") == [(5,)]


async def test_what_is_waited_for_is_not_done_now(house, subtests):
    for language, text, due in (
        ("en", "wait ten minutes then turn on the desk lamp", "14:10"),
        ("en", "wait until 11 pm and turn on the desk lamp", "23:00"),
        ("en", "ten more minutes and then turn on the desk lamp", "14:10"),
        ("de", "warte zehn Minuten und schalte dann Desk Lamp an", "14:10"),
        ("fr", "attends dix minutes puis allume Desk Lamp", "14:10"),
        ("es", "espera diez minutos y enciende Desk Lamp", "14:10"),
        ("nl", "nog tien minuten en dan Desk Lamp aan", "14:10"),
    ):
        with subtests.test(text):
            await cancel_everything(house.world)
            house.move_to("2027-03-10 14:00")
            await house.say(text, language=language)
            assert (house.dues(), house.last.commanded) == ([f"2027-03-10 {due}"], {}), house.last.speech


async def test_risky_commands_are_confirmed_when_asked(house):
    question = await house.say("unlock the front door at 6 pm")
    assert question == "Are you sure you want me to unlock Front Door today at 6:00 PM?"
    assert stored(house.hub) == []
    await house.say("yes")
    question = await house.say("move the front door command to every day at 3 am")
    assert question == "Are you sure you want me to change the command to unlock Front Door every day at 3:00 AM?"
    await house.say("no")
    house.world.set("lock.back", state="unlocked")
    # Its end would unlock the door.
    assert (await house.say("lock the back door for an hour")).startswith("Are you sure")
    await house.say("no")
    assert (
        await house.say("unlock the cellar hatch at 6 pm")
        == "Sorry, that needs a code, and I never keep codes for later."
    )
    assert (await house.say("run goodnight for an hour")).startswith("Sorry, I can't change Goodnight back")
    assert house.world.state("lock.front") == "locked"
    house.move_to("2027-03-10 18:00")
    await eventually(lambda: house.world.state("lock.front") == "unlocked")


async def test_a_door_stays_unlocked_for_longer_only_if_that_is_confirmed(house):
    await house.say("unlock the front door for ten minutes")
    await house.say("yes")
    assert (await house.say("postpone the front door command by 5 hours")).startswith("Are you sure")
    assert house.dues() == ["2027-03-10 14:10"]
    await house.say("yes")
    assert house.dues() == ["2027-03-10 19:10"]


async def test_targets_are_checked_when_asked_and_again_when_due(house, hass):
    assert "can't find" in await house.say("turn off the freezer in an hour")
    assert (await house.say("turn on the lamp in five minutes")).startswith("Which one?")
    assert await house.say("the left one") == "I'll turn on Left Bedside Lamp in 5 minutes."
    await house.say("turn on the desk lamp in ten minutes", "study")
    await house.say("turn on the hall light in fifteen minutes", "hall")
    async_expose_entity(hass, "conversation", "light.bedside_left", False)
    house.world.set("light.desk", available=False)
    await house.hub.restart({"risk.risky_entities": ["light.hall"]})
    for minute, room, told in (
        ("05", "bedroom", "can't find"),
        ("10", "study", "is unavailable"),
        ("15", "hall", "confirmation"),
    ):
        house.move_to(f"2027-03-10 14:{minute}:30")
        assert told in await house.hears(room)
    assert [key for key, device in house.world.home.simulated.entities.items() if device.commands] == []


async def test_a_temporary_change_ends_unless_somebody_changed_it(house, subtests):
    world = house.world
    fan, lamp, daikin = ("switch.bedroom_fan", "state"), "light.floor_lamp", ("climate.bedroom", "temperature")
    for sentences, meanwhile, (entity_id, attribute), at_the_end in (
        (["turn on the box fan for an hour"], [], fan, "off"),
        (["turn on the box fan for an hour"], [{}, {"state": "on"}], fan, "on"),
        (["turn on the box fan until 3 pm"], [{"available": False}, {"state": "on"}], fan, "off"),
        (["leave the floor lamp on for an hour"], [], (lamp, "state"), "off"),
        (["turn off the floor lamp for an hour"], [], (lamp, "brightness"), 128),
        (["turn off the desk lamp for an hour"], [], ("light.desk", "state"), "off"),
        (["set the daikin to 25 for an hour"], [], daikin, 22),
        (["set the daikin to 25 for an hour"], [{"temperature": 19}], daikin, 19),
        (["set the daikin to 25 for 30 minutes", "set the daikin to 27 for an hour"], [], daikin, 22),
        (["turn on the box fan for 30 minutes", "turn off the box fan for an hour"], [], fan, "off"),
        (["turn on the box fan for an hour", "cancel the box fan timer"], [], fan, "on"),
        (["turn on the box fan for an hour", "cancel the timer"], [], fan, "off"),
        (["turn on the box fan for an hour", "undo"], [{"state": "on"}], fan, "on"),
    ):
        with subtests.test(f"{sentences} {meanwhile}"):
            await cancel_everything(world)
            world.reset()
            house.move_to("2027-03-10 14:00")
            for text in sentences:
                await house.say(text)
            house.move_to("2027-03-10 14:20")
            for values in meanwhile:
                world.set(entity_id, **values)
                await house.say("what time is it")
            house.move_to("2027-03-10 15:00:30")
            await eventually(lambda: not stored(house.hub))
            assert (world.state(entity_id, attribute), house.unheard) == (at_the_end, {})


async def test_the_end_of_a_temporary_change_waits_for_its_device(house):
    await house.say("turn on the box fan for an hour")
    house.world.set("switch.bedroom_fan", available=False)
    house.move_to("2027-03-10 15:00:30")
    assert await house.hears() == "I couldn't change Box Fan back yet, and will keep trying."
    house.move_to("2027-03-10 16:00")
    await house.settled()
    house.world.set("switch.bedroom_fan", state="on")
    house.move_to("2027-03-10 18:00")
    assert await house.hears() == "Turned off Box Fan. That is late: it was due today at 3:00 PM."
    assert (stored(house.hub), house.unheard) == ([], {})


async def test_a_watch_tells_once(house, hass):
    world = house.world
    world.set("vacuum.robbie", state="cleaning")
    assert await house.say("tell me when Robbie finishes") == "I'll tell you when Robbie has finished."
    await house.say("notify me when the study temperature goes above 25 degrees", "study")
    reply = await house.say("when the study window opens, let me know", "hall")
    assert reply == "Study Window is open. I'll tell you the next time that Study Window is open."
    await house.say("tell me when the garage door opens", "kitchen")
    assert await house.say("cancel the garage door alert") == "Cancelled the alert for when Garage Door is open."
    assert await house.say("tell me if the study window is open") == "Yes. Study Window is open."
    assert len(pending(house.hub)) == 3

    world.set("vacuum.robbie", available=False)
    world.set("sensor.study_temperature", state=24)
    world.set("binary_sensor.study_window", state="off")
    world.set("binary_sensor.study_window", state="on")
    world.set("binary_sensor.study_window", state="off")
    assert await house.hears("hall") == "Study Window is open."
    await house.hub.stop()
    world.set("vacuum.robbie", state="docked")
    await house.hub.start()
    assert await house.hears() == "Robbie has finished."
    async_expose_entity(hass, "conversation", "sensor.study_temperature", False)
    await house.say("what time is it")
    world.set("sensor.study_temperature", state=26)
    assert await house.hears("study") == "I've stopped watching a device that I may no longer see."
    assert (stored(house.hub), house.unheard) == ([], {})
