"""Why a device changed, and when."""

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from tests.support.home import house

DEVICE = "Home Assistant shows no cause, so it was probably the device itself, or its own switch or app."
HIDDEN = "An automation, script or scene did that. Expose it to Assist, and I can tell you its name."


@pytest.fixture
def home_spec():
    def turn_on(entity_id):
        return [{"action": "light.turn_on", "target": {"entity_id": entity_id}}]

    opened = [{"trigger": "state", "entity_id": "binary_sensor.kitchen_window", "to": "on"}]
    config = {
        "automation": [{"id": "welcome", "alias": "Welcome", "triggers": opened, "actions": turn_on("light.hall")}],
        "script": {
            "party": {"alias": "Party", "sequence": turn_on("light.patio")},
            "goodnight": {"alias": "Goodnight", "sequence": []},
        },
        "light": [{"platform": "group", "name": "Cooking Lights", "entities": ["light.spots", "light.worktop"]}],
    }
    return house() | {"config": config}


def changed_at(world, entity_id):
    at = dt_util.as_local(world.hass.states.get(entity_id).last_changed)
    return f"{'Today' if at.date() == dt_util.now().date() else 'Yesterday'} at {at:%-I:%M %p}"


async def check_causes(world, subtests, settle):
    hass = world.hass

    async def check(entity_id, name, cause):
        await settle(hass)
        with subtests.test(name, cause=cause):
            answer = await world.say(f"why did the {name} turn on")
            assert answer.speech == f"{changed_at(world, entity_id)}, {name} changed to on. {cause}"
            assert answer.commanded == {}

    world.set("binary_sensor.kitchen_window", state="on")
    await check("light.hall", "Hall Light", "The automation Welcome did that.")
    async_expose_entity(hass, "conversation", "automation.welcome", False)
    await check("light.hall", "Hall Light", HIDDEN)

    await hass.services.async_call("script", "party", blocking=True)
    await check("light.patio", "Patio Lights", "The script Party did that.")

    anna = await hass.auth.async_create_user("Anna", group_ids=["system-users"])
    hass.states.async_set("person.anna", "home", {"friendly_name": "Anna", "user_id": anna.id})
    await hass.services.async_call(
        "switch", "turn_on", {"entity_id": "switch.coffee"}, blocking=True, context=Context(user_id=anna.id)
    )
    await check("switch.coffee", "Coffee Machine", "Someone did that through Home Assistant.")
    async_expose_entity(hass, "conversation", "person.anna", True)
    await check("switch.coffee", "Coffee Machine", "Anna did that.")

    await world.say("run the goodnight script and turn on the desk lamp", room="bedroom")
    await check("light.desk", "Desk Lamp", "That was a voice command in Bedroom.")
    await world.say("turn on the cooking lights")
    await check("light.spots", "Spots", "That was a voice command.")

    world.set("switch.bedroom_fan", state="on")
    await check("switch.bedroom_fan", "Box Fan", DEVICE)

    with subtests.test("what has not happened, and what is hidden"):
        answer = await world.say("why did the tower fan turn on")
        assert answer.speech == "I have no record of Tower Fan changing to on."
        assert "can't find" in (await world.say("why did the freezer turn on")).speech


async def test_without_a_logbook(world, subtests):
    await check_causes(world, subtests, lambda hass: hass.async_block_till_done())
    world.set("light.hall", state="off")
    assert (
        await world.say("why did the hall light turn on")
    ).speech == "I have no record of Hall Light changing to on."


@pytest.mark.parametrize("components", [("logbook",)])
async def test_with_a_logbook(recorder_mock, world, subtests):
    await check_causes(world, subtests, async_wait_recording_done)

    with subtests.test("a change that is over"):
        at = changed_at(world, "switch.coffee")
        await world.say("turn off the coffee machine")
        await async_wait_recording_done(world.hass)
        answer = await world.say("why did the coffee machine turn on")
        assert answer.speech == f"{at}, Coffee Machine changed to on. Anna did that."

    with subtests.test("a door"):
        await world.say("unlock the front door", room="hall")
        answer = await world.say("who unlocked the front door")
        assert answer.speech.endswith("Front Door changed to unlocked. That was a voice command in Hall.")

    with subtests.test("a state that dates from the start is no change"):
        world.hub.clock_offset_s = 600
        answer = await world.say("why is the floor lamp on")
        assert answer.speech == "I have no record of Floor Lamp changing to on."
