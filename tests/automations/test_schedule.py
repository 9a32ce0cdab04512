"""Timers, alarms and reminders: their services, events and sensors."""

from datetime import datetime

from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import CoreState

from tests.support.automations import CONNECTION
from tests.support.hub import eventually
from tests.support.schedule import at, pending

NEXT_ALARM, TIMERS = "sensor.ha_agenthub_next_alarm", "sensor.ha_agenthub_running_timers"
BAD_CALLS = [
    ("ask", {}, "missing_field"),
    ("ask", {"text": " "}, "invalid_field"),
    ("ask", {"text": "x" * 10_001}, "invalid_value"),
    ("ask", {"text": "turn on the lights", "area_id": "attic"}, "unknown_area"),
    ("ask", {"text": "turn on the lights", "room": "study"}, "unknown_field"),
    ("ask", {"text": "turn on the desk lamp", "config_entry_id": "gone"}, "no_hub"),
    ("set_timer", {"duration": "soon"}, "invalid_field"),
    ("set_timer", {"duration": -5}, "invalid_field"),
    ("set_timer", {"duration": 1e300}, "invalid_field"),
    ("set_timer", {"duration": 0}, "invalid_value"),
    ("set_timer", {"duration": {"days": 8}}, "invalid_value"),
    ("set_timer", {"duration": 60, "name": "x" * 129}, "invalid_value"),
    ("set_timer", {"duration": 60, "satellite": "light.desk"}, "unknown_satellite"),
    ("set_timer", {"duration": 60, "satellite": "assist_satellite.loose"}, "satellite_without_device"),
    ("set_timer", {"duration": 60, "satellite": "assist_satellite.hall", "area_id": "hall"}, "area_or_satellite"),
    ("set_alarm", {}, "time_or_duration"),
    ("set_alarm", {"time": "07:00", "duration": 60}, "time_or_duration"),
    ("set_alarm", {"time": "25:00"}, "invalid_field"),
    ("set_alarm", {"time": "07:00", "date": "2020-01-01"}, "invalid_value"),
    ("set_alarm", {"duration": 60, "date": "2027-04-01"}, "date_needs_time"),
    ("set_alarm", {"time": "07:00", "weekdays": ["someday"]}, "invalid_field"),
    ("set_reminder", {"message": "the door code is 73914", "time": "18:00"}, "invalid_value"),
    ("list_scheduled", {"kind": "egg"}, "invalid_field"),
    ("cancel_scheduled", {}, "nothing_chosen"),
    ("cancel_scheduled", {"kind": "timer", "name": ""}, "invalid_field"),
    ("cancel_scheduled", {"id": "gone"}, "not_scheduled"),
    ("announce", {"message": "Hello", "area_id": []}, "invalid_field"),
    ("announce", {"message": "Hello", "area_id": ["kitchen", "garage"]}, "invalid_value"),
    ("announce", {"message": "The front door code is 73914"}, "invalid_value"),
    ("announce", {"message": "x" * 1501}, "invalid_value"),
    ("give_briefing", {"respond": False}, "nobody_listens"),
]


async def test_what_a_service_sets_rings_where_it_was_told_to(automations, house):
    world, hall = house.world, house.world.home.simulated.devices["hall"]
    timers, alarms, reminders = [await automations.on_event(f"{kind}_fired") for kind in ("timer", "alarm", "reminder")]
    counts, next_alarms = await automations.on_state(TIMERS), await automations.on_state(NEXT_ALARM)

    tea = await automations.run("set_timer", duration="00:05:00", name="Tea", area_id="Kitchen")
    await automations.run("set_timer", duration={"minutes": 10}, satellite="assist_satellite.hall")
    await automations.run("set_timer", duration=900, name="Laundry", area_id="study")
    await automations.run("set_alarm", time="6:30", weekdays=["Monday", "THU"], name="School", area_id="bedroom")
    await automations.run("set_reminder", message="Buy the ring", time="07:15:00", area_id="study")
    await automations.call("set_reminder", message="Bins", time="2027-03-12 19:00")
    await automations.call("set_alarm", time="09:00", date="2027-03-13")
    listed = (await automations.run("list_scheduled"))["items"]
    assert [datetime.fromisoformat(one["due"]) for one in listed] == [
        at(f"2027-03-{one}")
        for one in ("10 14:05", "10 14:10", "10 14:15", "11 06:30", "11 07:15", "12 19:00", "13 09:00")
    ]
    assert (await automations.run("cancel_scheduled", name=" laundry"))["items"] == [listed[2]]
    assert await automations.call("cancel_scheduled", name="laundry") == {"items": []}
    await automations.until(TIMERS, "2")
    assert [one["name"] for one in world.state(TIMERS, "timers")] == ["Tea", ""]

    house.move_to("2027-03-10 14:05:01")
    assert "Tea" in await house.hears("kitchen")
    house.move_to("2027-03-10 14:10:01")
    await house.hears("hall")
    house.move_to("2027-03-11 06:30:01")
    assert "School" in await house.hears("bedroom")
    (ringing,) = [one for one in (await automations.call("list_scheduled"))["items"] if one["state"] == "ringing"]
    await automations.call("cancel_scheduled", id=ringing["id"], respond=False)
    house.move_to("2027-03-11 07:15:01")
    assert await house.hears("study") == "Reminder: Buy the ring."
    await eventually(lambda: reminders)

    assert house.unheard == {}
    assert timers[0] == {
        "config_entry_id": world.entry.entry_id,
        **{key: tea[key] for key in ("id", "name", "due")},
        "area_id": "kitchen",
        "device_id": None,
        "user_id": None,
    }
    assert [(one["area_id"], one["device_id"]) for one in timers[1:]] == [("hall", hall)]
    assert ([one["name"] for one in alarms], [one["name"] for one in reminders]) == (["School"], [None])
    assert counts == [1, 2, 3, 2, 1, 0]
    assert list(map(datetime.fromisoformat, next_alarms)) == [at("2027-03-11 06:30"), at("2027-03-13 09:00")]


async def test_a_bad_call_is_refused_in_translated_words_and_changes_nothing(automations, house, subtests):
    house.world.hass.states.async_set("assist_satellite.loose", "idle")
    await automations.call("set_timer", duration=600)
    before = pending(house.hub)
    for service, data, key in BAD_CALLS:
        with subtests.test(f"{service} {data}"[:100]):
            assert (await automations.refused(service, **data))[0] == key
    assert (pending(house.hub), house.unheard, house.channels.notifications) == (before, {}, [])
    assert not any(device.commands for device in house.world.home.simulated.entities.values())


async def test_a_user_has_the_rights_of_their_voice(automations, house, reconfigure, ann, hass):
    kid = await hass.auth.async_create_user("Kid", group_ids=["system-users"])
    await reconfigure({f"grants.users.{kid.id}": {"actions": ["timer.start", "schedule.list"]}})
    own = await automations.call("set_reminder", message="Pills", time="20:00", user=ann)
    assert (await automations.call("list_scheduled", user=ann))["items"] == [own]
    assert await automations.call("list_scheduled") == await automations.call("list_scheduled", user=kid)
    assert (await automations.refused("cancel_scheduled", id=own["id"]))[0] == "not_scheduled"
    for service, data in (
        ("set_alarm", {"time": "03:00"}),
        ("set_timer", {"duration": 60, "area_id": "bedroom"}),
        ("cancel_scheduled", {"kind": "timer"}),
        ("announce", {"message": "Boo"}),
        ("give_briefing", {}),
    ):
        assert (await automations.refused(service, user=kid, **data))[0] == "not_allowed", service
    assert ([item.name for item in pending(house.hub)], house.unheard) == (["Pills"], {})
    assert not hass.config_entries.flow.async_progress()


async def test_an_event_outlasts_a_break_and_is_fired_once(automations, house, proxy, hass, reconfigure):
    fired, entry_id = await automations.on_event("timer_fired"), house.world.entry.entry_id
    for minutes, name in enumerate(("Cut", "Unloaded", "Restarted"), 1):
        await automations.call("set_timer", duration={"minutes": minutes}, name=name, area_id="hall")

    proxy.mute()
    house.move_to("2027-03-10 14:01:01")
    await eventually(lambda: b"timer_fired" in proxy.lost)
    proxy.cut()
    await eventually(lambda: fired)
    await house.hears("hall")

    await hass.config_entries.async_unload(entry_id)
    assert (await automations.refused("set_timer", duration=60))[0] == "no_hub"
    house.move_to("2027-03-10 14:02:01")
    await house.hears("hall")
    # As in a restart: until Home Assistant has started, no automation would hear of it.
    hass.set_state(CoreState.starting)
    await hass.config_entries.async_setup(entry_id)
    await automations.call("list_scheduled")
    assert (len(fired), house.world.state(CONNECTION)) == (1, "unknown")
    hass.set_state(CoreState.running)
    hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
    await eventually(lambda: len(fired) > 1)
    await hass.config_entries.async_reload(entry_id)
    await automations.until(CONNECTION, "on")

    await house.hub.stop()
    house.move_to("2027-03-10 14:03:01")
    await reconfigure({})
    await eventually(lambda: len(fired) > 2)
    assert [one["name"] for one in fired] == ["Cut", "Unloaded", "Restarted"]
