"""Which entities the words mean."""

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import entity_registry as er

from tests.support.home import house

KITCHEN = "light.spots light.worktop"
BEDSIDE = "light.bedside_left light.bedside_right"
BEDROOM = f"light.bedroom_ceiling {BEDSIDE}"

# sentence, the speaker's room, the entities that get a command
TARGETS = {
    "names": [
        ("turn on the worktop light", None, "light.worktop"),
        ("turn on the work top lights", None, "light.worktop"),
        ("turn on the coffee", None, "switch.coffee"),
        ("turn on the left lamp", None, "light.bedside_left"),
        ("turn on the bedside lamps", "kitchen", BEDSIDE),
        ("turn on the lamp on the desk", None, "light.desk"),
        ("turn on the haul light", None, "light.hall"),
        ("turn on the cofee machine", None, "switch.coffee"),
        ("TURN ON THE DESK LAMP!!", None, "light.desk"),
        ("Um, could you, uh, turn the the desk-lamp on, please? Thanks.", None, "light.desk"),
    ],
    "places and kinds": [
        ("turn on the kitchen lights", None, KITCHEN),
        ("turn on the kitchen light", None, KITCHEN),
        ("kitchen on", None, KITCHEN),
        ("kitchen 30%", None, KITCHEN),
        ("lights on", "kitchen", KITCHEN),
        ("turn on the lights in here", "bedroom", BEDROOM),
        ("turn on the lights in the den", None, "light.desk"),
        ("turn on the office light", None, "light.desk"),
        ("turn on the lights upstairs", "kitchen", f"{BEDROOM} light.desk"),
        ("turn on the garden plug", None, "switch.plug_5"),
        ("turn on the fan in the bedroom", None, "switch.bedroom_fan"),
        ("turn on the fan", "study", "fan.study"),
        ("turn off the lamp", "living_room", "light.floor_lamp"),
        ("turn on the ceiling light", "bedroom", "light.bedroom_ceiling"),
        ("turn on the lounge ceiling light", "bedroom", "light.living_ceiling"),
        ("close the blinds in the bedroom", None, "cover.curtains"),
        ("open all the covers", None, "cover.kitchen_blind cover.curtains"),
        ("open all the blinds", "bedroom", "cover.kitchen_blind"),
        ("pause", "study", "media_player.kitchen"),
    ],
    "several things": [
        ("turn on the desk lamp and the coffee machine", None, "light.desk switch.coffee"),
        ("turn on the hall and kitchen lights", None, f"light.hall {KITCHEN}"),
        ("turn the hall light, the desk lamp and the box fan on", None, "light.hall light.desk switch.bedroom_fan"),
        ("open the kitchen blind and turn off the floor lamp", None, "cover.kitchen_blind light.floor_lamp"),
        ("turn on the lights and the fan in the study", "kitchen", "light.desk fan.study"),
        ("turn on the bedroom lights except the ceiling light", None, BEDSIDE),
        ("turn on the upstairs lights except the desk lamp and the bedside lamps", None, "light.bedroom_ceiling"),
        ("turn on the lights downstairs apart from the kitchen and the living room", None, "light.hall"),
    ],
}


@pytest.mark.parametrize("group", TARGETS)
async def test_targets(world, subtests, group):
    for sentence, room, entity_ids in TARGETS[group]:
        with subtests.test(sentence):
            world.reset()
            answer = await world.say(sentence, room=room)
            assert answer.commanded == dict.fromkeys(entity_ids.split(), 1), answer.speech


async def test_a_shared_value_reaches_every_target(world):
    await world.say("dim the desk lamp and the floor lamp to 20%")
    assert [world.state(key, "brightness") for key in ("light.desk", "light.floor_lamp")] == [51, 51]


async def test_namesakes_are_told_apart_by_their_state(world):
    world.set("light.bedroom_ceiling", state="on")
    answer = await world.say("turn off the ceiling light")
    assert (answer.speech, answer.commanded) == ("Turned off Ceiling Light in Bedroom.", {"light.bedroom_ceiling": 1})


async def test_it_means_what_the_last_turn_was_about(world):
    first = await world.say("turn on the desk lamp")
    second = await world.say("set it to 10%", after=first)
    assert (second.commanded, world.state("light.desk", "brightness")) == ({"light.desk": 1}, 26)
    missed = await world.say("turn on the chandelier", after=second)
    assert (await world.say("turn it off", after=missed)).commanded == {}


async def test_the_reply_says_how_to_expose_a_hidden_kind(world):
    for entity_id in world.hass.states.async_entity_ids("lock"):
        async_expose_entity(world.hass, "conversation", entity_id, False)
    for sentence, kind in [("unlock the front door", "lock"), ("what's the weather", "weather")]:
        answer = await world.say(sentence)
        assert answer.speech.startswith(f"Sorry, no {kind} is exposed to Assist. You can expose one"), sentence
        assert answer.commanded == {}


async def test_a_name_that_the_user_took_away_is_not_a_voice_name(world):
    er.async_get(world.hass).async_update_entity("switch.coffee", aliases=["Espresso"])
    assert (await world.say("turn on the coffee machine")).commanded == {}
    assert (await world.say("turn on the espresso")).speech == "Turned on Espresso."


async def test_limits_narrow_a_satellites_grant(world):
    limits = {"actions": ["device.turn"], "visibility": [{"rule_type": "area_include", "rule_value": "bedroom"}]}
    await world.hub.restart({f"grants.devices.{world.home.simulated.devices['bedroom']}": limits})
    assert set((await world.say("turn on all the lights", room="bedroom")).commanded) == set(BEDROOM.split())
    assert (await world.say("turn on the desk lamp", room="bedroom")).commanded == {}
    refused = await world.say("close the curtains", room="bedroom")
    assert (refused.speech, refused.commanded) == ("Sorry, that isn't allowed from here.", {})
    assert (await world.say("turn on the desk lamp", room="kitchen")).commanded == {"light.desk": 1}


class TestGroups:
    @pytest.fixture
    def home_spec(self):
        lights = {"platform": "group", "name": "Bedside Pair", "entities": BEDSIDE.split()}
        covers = {"platform": "group", "name": "South Side", "entities": ["cover.kitchen_blind", "cover.garage"]}
        return house() | {"config": {"light": [lights], "cover": [covers]}}

    async def test_a_group_does_not_drive_an_excepted_member(self, world):
        answer = await world.say("turn on all the lights except the left bedside lamp")
        assert "light.bedside_left" not in answer.commanded
        assert answer.commanded["light.bedside_right"] == 1

    async def test_a_group_names_the_member_that_cannot_follow(self, world):
        world.set("light.bedside_left", available=False)
        answer = await world.say("turn on the bedside pair")
        assert answer.speech == "Turned on Bedside Pair. Left Bedside Lamp is unavailable."

    async def test_a_group_with_a_garage_door_is_risky_and_is_no_blind(self, world):
        assert "cover.garage" not in (await world.say("open all the blinds")).commanded
        asked = await world.say("open the south")
        assert (asked.speech, asked.commanded) == ("Are you sure you want me to open South Side?", {})
