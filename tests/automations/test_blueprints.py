"""Each blueprint, loaded from its file and run."""

from datetime import datetime, timedelta
from unittest.mock import patch

from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.util import dt as dt_util
from homeassistant.util.async_ import get_scheduled_timer_handles
from pytest_homeassistant_custom_component.common import async_capture_events, async_fire_time_changed

from tests.support.hub import eventually

NEXT_ALARM = "sensor.ha_agenthub_next_alarm"


def skip_to(hass, moment):
    """End the waits of triggers and scripts. The hub and the test share the loop, and their timeouts must stand."""
    waits = [
        handle
        for handle in get_scheduled_timer_handles(hass.loop)
        if getattr(handle._callback, "__module__", "")
        in ("homeassistant.helpers.event", "homeassistant.helpers.script")
    ]
    with patch("pytest_homeassistant_custom_component.common.get_scheduled_timer_handles", return_value=waits):
        async_fire_time_changed(hass, moment)


def runs(world):
    (automation,) = world.hass.states.async_all("automation")
    return automation.attributes["current"]


async def test_lights_blink_for_a_timer_and_go_back(automations, house):
    world, lights = house.world, ["light.floor_lamp", "light.hall"]
    await automations.from_blueprint("timer_lights", lights=lights, rooms=["kitchen"], blinks=2, pace=0)
    await automations.call("set_timer", duration=60, area_id="study")
    await automations.call("set_timer", duration=120, area_id="kitchen")
    changes = await automations.on_state("light.hall")

    house.move_to("2027-03-10 14:02:01")
    await house.hears("kitchen")
    await eventually(lambda: changes)
    await world.hass.async_block_till_done()
    assert (changes, world.state("light.floor_lamp")) == (["on", "off", "on", "off"], "on")
    assert world.hass.states.async_entity_ids("scene") == ["scene.movie"]


async def test_a_light_brightens_before_the_alarm_until_that_is_cancelled(automations, world):
    hass = world.hass
    await automations.from_blueprint("wake_up_light", next_alarm=NEXT_ALARM, lights=["light.desk"], rooms=["study"])
    alarm = await automations.call("set_alarm", duration={"minutes": 21}, area_id="study")
    await eventually(lambda: world.state(NEXT_ALARM) != "unknown")
    used = async_capture_events(hass, EVENT_CALL_SERVICE)

    def levels():
        return [one.data["service_data"]["brightness_pct"] for one in used if one.data["domain"] == "light"]

    def after_a_step(done):
        skip_to(hass, dt_util.utcnow() + timedelta(seconds=70))
        return done

    skip_to(hass, datetime.fromisoformat(alarm["due"]) - timedelta(minutes=20))
    await eventually(levels)
    await eventually(lambda: len(levels()) > 2 or after_a_step(False))
    await automations.call("cancel_scheduled", kind="alarm")
    await automations.until(NEXT_ALARM, "unknown")
    before = levels()
    await eventually(lambda: after_a_step(runs(world) == 0))
    assert (before[:3], levels(), world.state("light.desk")) == ([5, 10, 15], before, "on")


async def test_the_first_motion_of_the_day_brings_the_briefing(automations, house):
    hass, motion = house.world.hass, "binary_sensor.hall_motion"
    await automations.from_blueprint("morning_briefing", motion=motion, room="hall", after="00:00", before="00:00")
    for state in ("off", "on", "off", "on"):
        hass.states.async_set(motion, state)
        await hass.async_block_till_done()
    ((room, (briefing,)),) = house.unheard.items()
    assert (room, "Wednesday" in briefing) == ("hall", True)
