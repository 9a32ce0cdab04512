"""Names that are taught by voice."""

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import entity_registry as er

LIST = "what names have you learned"
NONE = "I haven't learned any names."


async def test_a_name_is_learned_used_listed_and_forgotten(world):
    assert (await world.say(LIST)).speech == NONE
    learned = await world.say("call the floor lamp the disco light")
    assert (learned.speech, learned.commanded) == ("Floor Lamp now also answers to disco light.", {})
    assert (await world.say("turn off the disco light")).commanded == {"light.floor_lamp": 1}
    again = await world.say("call the floor lamp the disco light")
    assert again.speech == "Floor Lamp already answers to disco light."

    await world.hub.restart()
    assert (await world.say("turn on the disco light")).commanded == {"light.floor_lamp": 1}
    assert (await world.say(LIST)).speech == "Disco light means Floor Lamp."
    forgotten = await world.say("forget the name disco light")
    assert forgotten.speech == "I've forgotten the name disco light."
    assert (await world.say("turn off the disco light")).commanded == {}
    assert (await world.say("forget the name floor lamp")).speech == "I haven't learned the name floor lamp."

    assert (await world.say("undo that", after=forgotten)).speech == "Floor Lamp now also answers to disco light."
    learned = await world.say("call the desk lamp the anglepoise")
    assert (await world.say("undo that", after=learned)).speech == "I've forgotten the name anglepoise."
    assert (await world.say(LIST)).speech == "Disco light means Floor Lamp."


async def test_a_name_takes_no_words_from_anything_else(world, subtests):
    for name in (
        "hall light",
        "hall lights",
        "worktop light",
        "freezer",
        "kitchen",
        "den",
        "back door",
        "kitchen light",
        "study lamp",
        "lamp",
        "off",
        "all lights",
        "kitchen spots",
        "spots in the kitchen",
        "spots and desk lamp",
        "yes",
        "7",
    ):
        with subtests.test(name):
            answer = await world.say(f"call the side gate motor the {name}")
            assert answer.commanded == {}
            assert (await world.say(LIST)).speech == NONE, answer.speech
        await world.say(f"forget the name {name}")

    with subtests.test("a real name that comes later wins"):
        await world.say("call the floor lamp the disco light")
        assert "already the name" in (await world.say("call the spots the disco light")).speech
        er.async_get(world.hass).async_update_entity("light.desk", name="Disco Light")
        assert (await world.say("turn off the disco light")).commanded == {"light.desk": 1}
        assert (await world.say(LIST)).speech == NONE

    with subtests.test("what is not exposed"):
        assert "can't find" in (await world.say("call the freezer the icebox")).speech
        await world.say("call the coffee machine the barista")
        async_expose_entity(world.hass, "conversation", "switch.coffee", False)
        assert (await world.say("turn on the barista")).commanded == {}
        assert (await world.say(LIST)).speech == NONE
        assert (await world.say("forget the name barista")).speech == "I've forgotten the name barista."

    with subtests.test("a lock gets no name by a guess"):
        asked = await world.say("call the cellar the dungeon")
        assert asked.speech == "Are you sure you want me to remember dungeon as a name for Cellar Hatch?"
        await world.say("no", after=asked)
        assert (await world.say(LIST)).speech == NONE


async def test_a_name_is_offered_once_after_a_clarification(world):
    async def clarify(sentence, answer):
        world.reset()
        asked = await world.say(sentence)
        assert (asked.listens, asked.commanded) == (True, {}), asked.speech
        return await world.say(answer, after=asked)

    offer = await clarify("turn on the sports", "yes")
    assert offer.speech == "Turned on Spots. Shall I remember sports as a name for Spots?"
    declined = await world.say("no", after=offer)
    assert (declined.commanded, (await world.say(LIST)).speech) == ({}, NONE)
    assert (await clarify("turn on the sports", "yes")).speech == "Turned on Spots."

    offer = await clarify("turn on the fax fan", "the box fan")
    await world.hub.restart()
    accepted = await world.say("yes", after=offer)
    assert (accepted.speech, accepted.commanded) == ("Box Fan now also answers to fax fan.", {})
    assert (await world.say("turn off the fax fan")).speech == "Turned off Box Fan."

    # Those words belong to both lamps.
    assert (await clarify("turn on the bedside lamp", "the left one")).speech == "Turned on Left Bedside Lamp."
