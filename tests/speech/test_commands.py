"""Each kind of device obeys, within what it supports, and the reply says what happened."""

import pytest
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM

# sentence, entity, attribute, its value afterwards, reply
COMMANDS = {
    "lights": [
        ("turn on the desk lamp", "light.desk", "state", "on", "Turned on Desk Lamp."),
        ("toggle the floor lamp", "light.floor_lamp", "state", "off", "Turned off Floor Lamp."),
        ("turn on the floor lamp", "light.floor_lamp", "state", "on", "Floor Lamp is already on."),
        ("set the desk lamp to 40%", "light.desk", "brightness", 102, "Set Desk Lamp to 40 percent."),
        ("desk lamp to half", "light.desk", "brightness", 128, "Set Desk Lamp to 50 percent."),
        (
            "turn on the desk lamp at twenty five per cent",
            "light.desk",
            "brightness",
            64,
            "Set Desk Lamp to 25 percent.",
        ),
        ("desk lamp to minimum brightness", "light.desk", "brightness", 3, "Set Desk Lamp to 1 percent."),
        ("set the floor lamp to 0%", "light.floor_lamp", "state", "off", "Turned off Floor Lamp."),
        ("make the floor lamp a bit brighter", "light.floor_lamp", "brightness", 153, "Set Floor Lamp to 60 percent."),
        ("dim the floor lamp by 80 percent", "light.floor_lamp", "brightness", 3, "Set Floor Lamp to 1 percent."),
        ("turn the floor lamp all the way up", "light.floor_lamp", "brightness", 255, "Set Floor Lamp to 100 percent."),
        ("make the floor lamp blue", "light.floor_lamp", "hs_color", (240, 100), "Set Floor Lamp to blue."),
        (
            "set the floor lamp to warm white",
            "light.floor_lamp",
            "color_temp_kelvin",
            2700,
            "Set Floor Lamp to 2700 kelvin.",
        ),
        (
            "set the floor lamp to 9,000 K",
            "light.floor_lamp",
            "color_temp_kelvin",
            6500,
            "Set Floor Lamp to 6500 kelvin.",
        ),
        ("make the floor lamp warmer", "light.floor_lamp", "color_temp_kelvin", 2400, "Set Floor Lamp to 2400 kelvin."),
    ],
    "switches and fans": [
        ("coffee machine on", "switch.coffee", "state", "on", "Turned on Coffee Machine."),
        ("start the coffee maker", "switch.coffee", "state", "on", "Turned on Coffee Machine."),
        ("turn on the tower fan", "fan.study", "percentage", 100, "Turned on Tower Fan."),
        ("set the tower fan to 50%", "fan.study", "percentage", 66, "Set Tower Fan to 66 percent."),
        ("tower fan faster", "fan.study", "percentage", 33, "Set Tower Fan to 33 percent."),
        ("make the tower fan oscillate", "fan.study", "oscillating", True, "Tower Fan is oscillating."),
        ("reverse the tower fan", "fan.study", "direction", "reverse", "Set Tower Fan to reverse."),
        ("set the tower fan to breeze", "fan.study", "preset_mode", "breeze", "Set Tower Fan to breeze."),
    ],
    "covers, valves and locks": [
        ("open the kitchen blind", "cover.kitchen_blind", "current_position", 100, "Opened Kitchen Blind."),
        ("kitchen blind up", "cover.kitchen_blind", "current_position", 100, "Opened Kitchen Blind."),
        (
            "open the kitchen blind halfway",
            "cover.kitchen_blind",
            "current_position",
            50,
            "Set Kitchen Blind to 50 percent.",
        ),
        (
            "open the kitchen blind a bit",
            "cover.kitchen_blind",
            "current_position",
            10,
            "Set Kitchen Blind to 10 percent.",
        ),
        (
            "tilt the kitchen blind to 30%",
            "cover.kitchen_blind",
            "current_tilt_position",
            30,
            "Tilted Kitchen Blind to 30 percent.",
        ),
        (
            "stop the kitchen blind",
            "cover.kitchen_blind",
            "state",
            "closed",
            "I sent the command to stop Kitchen Blind.",
        ),
        ("shut the bedroom curtains", "cover.curtains", "state", "closed", "Closed Bedroom Curtains."),
        ("turn on the sprinkler", "valve.sprinkler", "state", "open", "Opened Sprinkler."),
        ("set the sprinkler to 30%", "valve.sprinkler", "current_position", 30, "Set Sprinkler to 30 percent."),
        ("unlock the front door", "lock.front", "state", "unlocked", "Unlocked Front Door."),
        ("unlatch the front door", "lock.front", "state", "open", "Opened Front Door."),
        ("arm the alarm", "alarm_control_panel.house", "state", "armed_away", "Armed House Alarm in away mode."),
        (
            "arm the house alarm in night mode",
            "alarm_control_panel.house",
            "state",
            "armed_night",
            "Armed House Alarm in night mode.",
        ),
    ],
    "climate": [
        (
            "set the living room to 21.5 degrees",
            "climate.living_room",
            "temperature",
            21.5,
            "Set Thermostat to 21.5 degrees.",
        ),
        ("set the thermostat to 68°F", "climate.living_room", "temperature", 20, "Set Thermostat to 20 degrees."),
        ("turn the thermostat up by two", "climate.living_room", "temperature", 22, "Set Thermostat to 22 degrees."),
        (
            "make the living room a bit cooler",
            "climate.living_room",
            "temperature",
            19.5,
            "Set Thermostat to 19.5 degrees.",
        ),
        ("set the thermostat to eco mode", "climate.living_room", "preset_mode", "eco", "Set Thermostat to eco."),
        ("turn off the heating in the living room", "climate.living_room", "state", "off", "Turned off Thermostat."),
        ("turn on the AC", "climate.bedroom", "state", "cool", "Turned on Daikin."),
        ("turn on the bedroom heating", "climate.bedroom", "state", "heat", "Turned on Daikin."),
        ("switch the Daikin to cooling", "climate.bedroom", "state", "cool", "Set Daikin to cool."),
        ("set the Daikin fan to high", "climate.bedroom", "fan_mode", "high", "Set Daikin to high."),
        ("set the Daikin to 23.4", "climate.bedroom", "temperature", 23, "Set Daikin to 23 degrees, but it is off."),
        ("set the water heater to 55 degrees", "water_heater.tank", "temperature", 55, "Set Tank to 55 degrees."),
        ("turn off the hot water", "water_heater.tank", "state", "off", "Turned off Tank."),
        ("put the tank in performance mode", "water_heater.tank", "state", "performance", "Set Tank to performance."),
        ("set the humidifier to 55%", "humidifier.bedroom", "humidity", 55, "Set Levoit to 55 percent."),
        ("set the Levoit to sleep", "humidifier.bedroom", "mode", "sleep", "Set Levoit to sleep."),
        ("humidifier off", "humidifier.bedroom", "state", "off", "Turned off Levoit."),
    ],
    "media and robots": [
        ("pause", "media_player.kitchen", "state", "paused", "Paused Sonos One."),
        ("turn off the music", "media_player.kitchen", "state", "paused", "Paused Sonos One."),
        ("next track", "media_player.kitchen", "media_track", 4, "Skipped to the next track on Sonos One."),
        ("previous song on sonos 1", "media_player.kitchen", "media_track", 2, "Went back a track on Sonos One."),
        ("louder", "media_player.kitchen", "volume_level", 0.5, "Set the volume of Sonos One to 50 percent."),
        (
            "set the kitchen volume to 15",
            "media_player.kitchen",
            "volume_level",
            0.15,
            "Set the volume of Sonos One to 15 percent.",
        ),
        ("mute the speaker", "media_player.kitchen", "is_volume_muted", True, "Muted Sonos One."),
        ("turn on the telly", "media_player.tv", "state", "idle", "Turned on OLED55C1."),
        ("start the vacuum", "vacuum.robbie", "state", "cleaning", "Started Robbie."),
        ("find Robbie", "vacuum.robbie", "state", "docked", "I sent the command to make Robbie play a sound."),
        ("mow the lawn", "lawn_mower.shaun", "state", "mowing", "Started Shaun."),
    ],
}


@pytest.mark.parametrize("group", COMMANDS)
async def test_a_command_changes_its_one_target(world, subtests, group):
    for sentence, entity_id, attribute, value, reply in COMMANDS[group]:
        with subtests.test(sentence):
            world.reset()
            answer = await world.say(sentence)
            assert (answer.speech, answer.commanded) == (reply, {entity_id: 1})
            assert world.state(entity_id, attribute) == value


async def test_helpers_scripts_and_automations(world, subtests):
    for sentence, entity_id, state, reply in [
        ("turn on guest mode", "input_boolean.guests", "on", "Turned on Guest Mode."),
        ("turn on do not disturb", "input_boolean.quiet", "on", "Turned on Do Not Disturb."),
        ("set the pool target to 27.5", "input_number.pool", "27.5", "Set Pool Target to 27.5 degrees."),
        ("lower the pool target", "input_number.pool", "27.0", "Set Pool Target to 27 degrees."),
        ("set the pool target to 40", "input_number.pool", "27.0", "Pool Target only goes from 10 to 32."),
        ("set the house status to party time", "input_select.house", "Party Time", "Set House Status to Party Time."),
        ("set the house status to away", "input_select.house", "Away", "Set House Status to Away."),
        (
            "Set the fridge note to Buy {more} Milk",
            "input_text.note",
            "Buy {more} Milk",
            "Set Fridge Note to Buy {more} Milk.",
        ),
        ("set the wake up time to 6:30", "input_datetime.wake", "06:30:00", "Set Wake Up Time to 6:30."),
        ("increase the cup counter by 3", "counter.cups", "3", "Set Cup Counter to 3."),
        ("reset the cup counter", "counter.cups", "0", "Reset Cup Counter."),
        ("start the laundry timer", "timer.laundry", "active", "Started Laundry Timer."),
        ("pause the laundry timer", "timer.laundry", "paused", "Paused Laundry Timer."),
        ("cancel the laundry timer", "timer.laundry", "idle", "Stopped Laundry Timer."),
        ("disable the holiday simulation", "automation.holiday_simulation", "off", "Turned off Holiday Simulation."),
    ]:
        with subtests.test(sentence):
            assert ((await world.say(sentence)).speech, world.state(entity_id)) == (reply, state)


async def test_things_that_are_triggered(world, subtests):
    for sentence, entity_id, attribute, reply in [
        ("activate movie night", "scene.movie", "state", "Activated Movie Night."),
        ("turn on the movie night scene", "scene.movie", "state", "Activated Movie Night."),
        ("run the goodnight script", "script.goodnight", "last_triggered", "Started Goodnight."),
        (
            "trigger the holiday simulation",
            "automation.holiday_simulation",
            "last_triggered",
            "Started Holiday Simulation.",
        ),
        ("press the cat feeder", "button.feeder", "state", "Pressed Cat Feeder."),
        ("push the dinner bell button", "input_button.bell", "state", "Pressed Dinner Bell."),
    ]:
        with subtests.test(sentence):
            before = world.state(entity_id, attribute)
            assert (await world.say(sentence)).speech == reply
            assert world.state(entity_id, attribute) != before


async def test_each_language_can_start_a_scene(world, subtests):
    for language, sentences in {
        "en": ("start Movie Night", "run Movie Night"),
        "de": ("starte die Szene Movie Night", "Movie Night starten", "führe Movie Night aus"),
        "fr": ("démarre Movie Night", "lance Movie Night"),
        "es": ("inicia Movie Night", "ejecuta Movie Night"),
        "nl": ("start Movie Night", "Movie Night starten", "voer Movie Night uit"),
    }.items():
        for sentence in sentences:
            with subtests.test(sentence):
                assert (await world.say(sentence, language=language)).commanded == {"scene.movie": 1}


async def test_what_a_device_cannot_do_is_not_sent(world, subtests):
    for sentence, reply in [
        ("set the hall light to 50%", "Sorry, Hall Light can't do that."),
        ("make the desk lamp red", "Sorry, Desk Lamp can't do that."),
        ("set the bedroom curtains to 40%", "Sorry, Bedroom Curtains can't do that."),
        ("turn off the front door", "Sorry, Front Door can't do that."),
        ("set the thermostat to cool", "Sorry, Thermostat can't do that."),
        ("set the thermostat to 70", "Thermostat only goes from 7 to 35 degrees."),
        ("set the humidifier to 95%", "Levoit only goes from 30 to 80 percent."),
        ("set the desk lamp to 150%", "Sorry, that value is out of range."),
        ("set the desk lamp to -5%", "Sorry, that value is out of range."),
        ("dim the desk lamp", "Desk Lamp is off."),
        ("vacuum the kitchen", "Sorry, I can't find a device that can do that."),
    ]:
        with subtests.test(sentence):
            answer = await world.say(sentence)
            assert (answer.speech, answer.commanded) == (reply, {})


async def test_robots_that_are_out(world):
    world.set("vacuum.robbie", state="cleaning")
    assert (await world.say("send the vacuum home")).speech == "Robbie is returning to base."
    assert (await world.say("stop the hoover")).speech == "Stopped Robbie."
    world.set("lawn_mower.shaun", state="mowing")
    assert (await world.say("stop the mower")).speech == "Paused Shaun."
    assert (await world.say("return Shaun to its dock")).speech == "Shaun is returning to base."


async def test_a_vacuum_goes_to_a_mapped_room(world):
    kitchen = ar.async_get(world.hass).async_get_area_by_name("Kitchen")
    er.async_get(world.hass).async_update_entity_options(
        "vacuum.robbie", "vacuum", {"area_mapping": {kitchen.id: ["7"]}}
    )
    assert (await world.say("vacuum the study")).commanded == {}
    assert (await world.say("vacuum the kitchen")).speech == "Robbie is cleaning Kitchen."
    assert world.state("vacuum.robbie", "segments") == ["7"]


async def test_a_source_is_chosen_as_it_is_spoken(world):
    world.set("media_player.tv", state="idle")
    assert (await world.say("switch the TV to HDMI one")).speech == "Set OLED55C1 to HDMI1."
    assert world.state("media_player.tv", "source") == "HDMI1"


async def test_a_thermostat_with_a_band_keeps_its_width(world):
    world.set("climate.bedroom", state="auto", temperature=None, target_temp_low=19, target_temp_high=23)
    assert (await world.say("set the Daikin to 23 degrees")).speech == "Set Daikin to 21 to 25 degrees."
    assert [world.state("climate.bedroom", f"target_temp_{end}") for end in ("low", "high")] == [21, 25]


async def test_temperatures_follow_the_homes_unit(world):
    await world.hass.config.async_update(unit_system="us_customary")
    assert world.hass.config.units is US_CUSTOMARY_SYSTEM
    world.set("climate.living_room", temperature=19)
    assert (await world.say("set the thermostat to 70")).speech == "Set Thermostat to 70 degrees."
    assert (await world.say("set the thermostat to 25 celsius")).speech == "Set Thermostat to 77 degrees."
    assert world.state("climate.living_room", "temperature") == 77
