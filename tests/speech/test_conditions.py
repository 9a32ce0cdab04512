"""A command that depends on the present state."""

HEATING = "if it is below 19 in the study, set the thermostat to 21"
UNSURE = "I can't tell whether that condition is met. So I changed nothing."


async def test_a_condition_is_checked_now(world, subtests):
    sensor, window = "sensor.study_temperature", "binary_sensor.study_window"
    lamp = "if the study window is open, turn on the desk lamp"
    for sentence, setup, reply, commanded in [
        (HEATING, {sensor: {"state": 18.9}}, "Set Thermostat to 21 degrees.", ["climate.living_room"]),
        (HEATING, {sensor: {"state": 19}}, "Aqara 7 reads 19 degrees. So I changed nothing.", []),
        (HEATING, {sensor: {"state": None}}, f"Aqara 7 is in an unknown state. {UNSURE}", []),
        (HEATING, {sensor: {"available": False}}, f"Aqara 7 is unavailable. {UNSURE}", []),
        (lamp, {}, "Turned on Desk Lamp.", ["light.desk"]),
        (lamp, {window: {"state": "off"}}, "Study Window is closed. So I changed nothing.", []),
        (
            "turn on the desk lamp if the study window is closed",
            {window: {"available": False}},
            f"Study Window is unavailable. {UNSURE}",
            [],
        ),
        (
            "if the floor lamp is off, turn on the desk lamp and the hall light",
            {},
            "Floor Lamp is on. So I changed nothing.",
            [],
        ),
        (
            "if the floor lamp is on, turn it off and turn on the desk lamp",
            {},
            "Turned off Floor Lamp. Turned on Desk Lamp.",
            ["light.floor_lamp", "light.desk"],
        ),
        ("if the front door is open, turn on the hall light", {}, f"Front Door is locked. {UNSURE}", []),
        ("if the freezer is on, turn on the hall light", {}, None, []),
        ("if the sauna is off, unlock the front door", {}, None, []),
        ("when the study window is open, turn on the desk lamp", {}, None, []),
    ]:
        with subtests.test(sentence, setup=str(setup)):
            world.reset()
            for entity_id, values in setup.items():
                world.set(entity_id, **values)
            answer = await world.say(sentence)
            assert answer.commanded == dict.fromkeys(commanded, 1), answer.speech
            assert answer.speech == (reply or answer.speech)


async def test_a_condition_and_a_pause(world, subtests):
    async def ask(sentence):
        world.reset()
        asked = await world.say(sentence)
        assert asked.listens, asked.speech
        return asked

    bedside = "if the study window is open, turn on the bedside lamp"
    with subtests.test("it still holds, after a restart"):
        asked = await ask(bedside)
        await world.hub.restart()
        assert (await world.say("the left one", after=asked)).commanded == {"light.bedside_left": 1}

    with subtests.test("nothing is asked if it does not hold"):
        answer = await world.say("if the kitchen window is open, turn on the bedside lamp")
        assert (answer.listens, answer.commanded) == (False, {})

    with subtests.test("it stops holding while a code is asked for"):
        asked = await ask("if the study window is open, unlock the cellar hatch")
        world.set("binary_sensor.study_window", state="off")
        answer = await world.say("73914", after=asked)
        assert (answer.speech, answer.commanded) == ("Study Window is closed. So I changed nothing.", {})

    with subtests.test("it stops holding after a part was done"):
        asked = await ask("if the study window is open, turn on the hall light and turn on the bedside lamp")
        world.set("binary_sensor.study_window", state="off")
        answer = await world.say("the left one", after=asked)
        assert (answer.speech, answer.commanded) == ("Study Window is closed. So I skipped that part.", {})

    with subtests.test("the command itself changed what it is about"):
        asked = await ask("if the floor lamp is on, turn it off and turn on the bedside lamp")
        assert asked.commanded == {"light.floor_lamp": 1}
        assert (await world.say("the left one", after=asked)).commanded == {"light.bedside_left": 1}
