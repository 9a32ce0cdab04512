import pytest
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er

from tests.dashboard.walks import HTML, teach_the_gooseneck_lamp
from tests.support.channels import WITH_PHONES


async def test_a_miss_is_fixed_with_one_click_and_its_retry_switches_nothing(screen, world):
    await screen.open("/teach")
    await screen.check("teach-missed-empty")
    dr.async_get(world.hass).async_update_device(world.home.simulated.devices["hall"], area_id=None)
    for text, room in (
        ("turn on the gooseneck lamp", "study"),
        ("turn on the gooseneck lamp", "study"),
        ("what's the weather", "kitchen"),
        ("turn on the lights in here", "hall"),
        (HTML, "kitchen"),
    ):
        await world.say(text, room=room)
    await screen.open("/teach")
    await screen.shows(HTML)
    await screen.check("teach-missed")

    await teach_the_gooseneck_lamp(screen)
    await screen.press("Choose its room")
    await screen.fill({"Room": "Hall · Ground Floor"})
    await screen.press("Save")
    await screen.shows("It works now. It would turn on Hall Light.")
    await screen.check("teach-missed-fixed")
    assert not any(one.commands for one in world.home.simulated.entities.values())
    await screen.press(f"Dismiss “{HTML}”")
    await screen.lacks("gooseneck")
    assert (await world.say("turn on the gooseneck lamp")).commanded == {"light.desk": 1}

    er.async_get(world.hass).async_update_entity("light.living_ceiling", area_id="bedroom")
    er.async_get(world.hass).async_update_entity("light.patio", area_id=None)
    await screen.open("/teach/checkup")
    await screen.check("teach-checkup")
    await screen.press("Expose Forecast")
    await screen.lacks("what's the weather")
    assert "9" in (await world.say("what's the weather")).speech
    await screen.press("Add a name for KP115 Plug 5")
    await screen.fill({"Name": "kitchen"})
    with screen.refused(422):
        await screen.press("Teach")
        await screen.shows("already answers to this")
    await screen.fill({"Name": "pond pump"})
    await screen.press("Teach")
    await screen.lacks("KP115")

    await screen.press("Names")
    await screen.check("teach-names")
    await screen.press("Forget pond pump")
    await screen.press("Forget")
    await screen.lacks("pond pump")
    assert not (await world.say("turn on the pond pump")).commanded

    await screen.press("Memories")
    await screen.press("Add a memory")
    await screen.fill({"Fact": "The spare key is with the neighbour"})
    await screen.press("Remember")
    await screen.shows("Household · Today")
    await screen.check("teach-memories")
    assert "neighbour" in (await world.say("where is the spare key")).speech


@pytest.mark.parametrize("components", [WITH_PHONES])
async def test_a_lock_named_with_html_is_exposed_only_after_a_question(channels, screen, world, admin):
    er.async_get(world.hass).async_update_entity("lock.back", name=HTML)
    await admin.patch("devices/lock.back", {"exposed": False})
    await screen.open("/devices")
    await screen.check("devices-rooms")
    switch = screen.page.get_by_role("switch", name=f"Expose {HTML}")
    for answer, exposed in (("Cancel", False), ("Expose", True)):
        await switch.click()
        await screen.shows(f"Expose {HTML}?")
        await screen.press(answer)
        await screen.lacks(f"Expose {HTML}?")
        await screen.settled()
        assert await switch.is_checked() == (await admin.get("devices/lock.back"))["exposed"] == exposed
    assert not await screen.page.locator("main img, main b").count()

    await screen.press("Coffee Machine")
    await screen.fill({"Risk": "Risky, whatever is done to it", "Room": "Study · First Floor"})
    await screen.press("Save")
    await screen.shows("It counts as risky.")
    await screen.check("devices-details")
    assert er.async_get(world.hass).async_get("switch.coffee").area_id == "study"
    assert (await world.say("turn on the coffee")).listens

    ann = await channels.add_phone("Ann")
    await screen.open("/devices/satellites")
    await screen.press("Study Satellite")
    await screen.fill({"Belongs to": "Ann"})
    await screen.press("Save")
    await screen.shows("Speaks as Ann")
    await screen.check("devices-satellites")
    await world.say("turn on the hall light", room="study")
    assert world.hass.states.get("light.hall").context.user_id == ann.user.id

    await screen.press("Visibility")
    await screen.check("devices-visibility")
    await screen.press("Light")
    await screen.fill({"Never these rooms": ["Study"]})
    await screen.check("devices-rules")
    await screen.press("Save")
    await screen.shows("not in Study")
    assert not (await world.say("turn on the desk lamp")).commanded

    await screen.press("Matching")
    await screen.fill({"A name, as it is said": "flor lamp"})
    await screen.shows("It picks Floor Lamp.")
    await screen.check("devices-matching")
    await screen.fill({"One letter off": 0, "Sounds alike": 0, "Loosely similar spelling": 0})
    await screen.press("Save")
    await screen.shows("It picks nothing.")
