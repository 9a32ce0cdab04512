"""The schedule through crashes, outages and clocks that change."""

import asyncio
import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from agenthub.core.when import Habit, Repeat, Trouble, When, moment_of
from tests.support.channels import COMPONENTS, channels_in
from tests.support.command import serving
from tests.support.home import booted
from tests.support.home import house as the_house
from tests.support.hub import API_KEY, Hub, eventually
from tests.support.schedule import ZONE, Household, at, pending, stored
from tests.support.voice import PATIENT, break_database, mend_database, voice_of
from tests.support.world import World, add_integration

YEAR_S = 365 * 86_400


async def test_a_killed_hub_rings_its_timer_and_turns_the_heater_off(home, channels, tmp_path):
    variables = {"ha_url": home.url, "ha_token": home.token, "api_key": API_KEY}
    hub, kitchen = Hub(tmp_path / "hub", home.url, home.token), home.simulated.devices["kitchen"]
    async with serving(tmp_path, **variables) as process, voice_of(process) as voice:
        await process.says("Mirrored")
        for text in ("set a pasta timer for 10 minutes", "turn on the box fan for 20 minutes"):
            await voice.say(text, device_id=kitchen)
        process.process.kill()
    assert home.hass.states.get("switch.bedroom_fan").state == "on"

    hub.clock_offset_s = 3 * 86_400
    await hub.start()
    try:
        await eventually(lambda: len(channels.satellites["kitchen"].said) == 2)
    finally:
        await hub.stop()
    turned, rang = sorted(channels.satellites["kitchen"].said)
    assert rang.startswith("Your pasta timer is done. That is late: it was due on ")
    assert turned.startswith("Turned off Box Fan. That is late")
    assert home.hass.states.get("switch.bedroom_fan").state == "off"


async def test_what_came_due_while_the_hub_was_down(house):
    await house.say("wake me at seven every day")
    await house.say("turn on the desk lamp tomorrow at 8 am", "study")
    await house.say("turn on the hall light on Saturday at 8:58 am", "hall")
    await house.hub.stop()
    house.move_to("2027-03-13 09:00")
    await house.hub.start()
    assert await house.hears() == (
        "This is your alarm. It's 9:00 AM. That is late: it was due on Thursday, 11 March, at 7:00 AM."
    )
    assert (await house.hears("study")).endswith("but the system was down. It is too late now, so I didn't.")
    assert await house.hears("hall") == "I was to turn on Hall Light today at 8:58 AM, and could only do it now."
    assert (house.world.state("light.desk"), house.world.state("light.hall")) == ("off", "on")
    assert (house.dues(), house.unheard) == (["2027-03-14 07:00"], {})


async def test_a_command_that_was_interrupted_is_not_given_again(house):
    await house.hub.restart(PATIENT)
    house.world.set("light.desk", deaf=True)
    await house.say("toggle the desk lamp in five minutes")
    house.move_to("2027-03-10 14:05:30")
    device = house.world.home.simulated.entities["light.desk"]
    await eventually(lambda: device.commands)
    await house.hub.restart()
    house.move_to("2027-03-10 14:07")
    assert "can't tell whether it went through" in await house.hears()
    assert device.commands == 1


async def test_a_timer_outlives_a_restart_of_home_assistant(hass_config_dir, hass_storage, socket_enabled, tmp_path):
    hub = Hub(tmp_path)
    try:
        async with booted(hass_config_dir, the_house(), components=COMPONENTS) as home, channels_in(home) as channels:
            hub.ha_url, hub.ha_token = home.url, home.token
            await hub.start()
            house = await Household.of(World(home, hub, await add_integration(home.hass, hub.url)), channels)
            await house.say("set a pasta timer for 10 minutes", "kitchen")
            devices = home.simulated.devices
        house.move_to("2027-03-10 14:30")
        await eventually(lambda: _is_waiting(hub))
        assert len(pending(hub)) == 1
        again = {"floors": [], "areas": [], "devices": [], "entities": []}
        async with booted(hass_config_dir, again, int(home.url.rpartition(":")[2]), COMPONENTS) as home:
            home.simulated.devices = devices
            async with channels_in(home, []) as channels:
                await eventually(lambda: channels.notifications)
                assert channels.notifications[0].startswith("Your pasta timer is done. That is late")
    finally:
        await hub.stop()


async def _is_waiting(hub):
    return not await hub.is_ready()


async def test_with_a_full_disk_nothing_is_promised_and_nothing_is_lost(house):
    await house.say("set a pasta timer for 10 minutes")
    break_database(house.hub.data_dir, "INSERT ON scheduled")
    assert "set for" not in await house.say("set a tea timer for 5 minutes")
    house.move_to("2027-03-10 14:10:30")
    await asyncio.sleep(0.5)
    mend_database(house.hub.data_dir)
    await house.hub.restart()
    assert await house.hears() == "Your pasta timer is done."


async def test_both_changes_of_the_clocks(house):
    house.move_to("2027-03-27 22:00")
    await house.say("wake me at seven every day")
    await house.say("remind me every night at 2:30 am to feed the baby", "study")
    await house.say("set a timer for 10 hours", "kitchen")
    assert house.dues() == ["2027-03-28 03:30", "2027-03-28 07:00", "2027-03-28 09:00"]
    house.move_to("2027-03-28 03:30")
    await house.hears("study")
    assert house.dues()[-1] == "2027-03-29 02:30"

    await house.say("cancel everything scheduled", None)
    house.move_to("2027-10-30 22:00")
    await house.say("wake me at seven")
    await house.say("remind me every night at 2:30 am to feed the baby", "study")
    await house.say("set a timer for 10 hours and 30 minutes", "kitchen")
    assert house.dues() == ["2027-10-31 02:30", "2027-10-31 07:00", "2027-10-31 07:30"]
    house.move_to("2027-10-31 02:30")
    await house.hears("study")
    assert house.dues()[-1] == "2027-11-01 02:30"


async def test_after_a_change_of_zone_alarms_follow_the_clock_and_timers_do_not(house, hass):
    await house.say("wake me at seven")
    await house.say("set a timer for 2 hours")
    await hass.config.async_update(time_zone="Europe/London")
    await eventually(lambda: house.dues() == ["2027-03-10 16:00", "2027-03-11 08:00"])


async def test_a_clock_that_is_put_right_after_the_start(house):
    await house.say("wake me at seven")
    await house.say("set a timer for 3 hours")
    await house.hub.stop()
    house.hub.clock_error_s = -40 * YEAR_S
    await house.hub.start()
    await house.say("set a timer for 10 minutes")
    await house.say("remind me in 5 hours to rest")
    await house.say("remind me tomorrow at 9 am to call Sam")
    house.hub.clock_error_s = 0
    expected = ["2027-03-10 14:10", "2027-03-10 17:00", "2027-03-10 19:00", "2027-03-11 07:00", "2027-03-11 09:00"]
    await eventually(lambda: house.dues() == expected)
    assert (len(stored(house.hub)), house.unheard) == (5, {})


def test_a_moment_is_ahead_and_shows_the_time_that_was_said():
    draw = random.Random(5)
    for _ in range(3000):
        zone = ZoneInfo(draw.choice(["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Asia/Kolkata"]))
        now = datetime.fromtimestamp(at("2027-01-01").timestamp() + draw.uniform(0, YEAR_S), zone)
        hour, minute = draw.randrange(24), draw.choice([0, 30])
        days = draw.choice([{}, {"day": draw.randrange(3)}, {"weekday": draw.randrange(7)}])
        moment = moment_of(When(time=f"{hour}:{minute:02}", **days), now, Habit.ERRAND)
        if isinstance(moment, Trouble):
            assert moment is Trouble.SKIPPED or (moment is Trouble.PAST and days == {"day": 0})
        else:
            assert 0 < moment.timestamp() - now.timestamp() <= 7 * 86_400 + 3600
            assert (moment.hour, moment.minute, moment.weekday()) == (
                hour,
                minute,
                days.get("weekday", moment.weekday()),
            )


def test_a_repeat_keeps_its_time_its_days_and_its_rhythm():
    draw = random.Random(7)
    for _ in range(300):
        repeat = Repeat(
            every="week", interval=draw.randint(1, 3), weekdays=sorted(draw.sample(range(7), draw.randint(1, 3)))
        )
        first = datetime(2027, 3, 1, 6, 30, tzinfo=ZONE) + timedelta(days=repeat.weekdays[0])
        moment = first
        for _ in range(len(repeat.weekdays) * 4):
            moment = repeat.after(moment, moment)
            assert (moment.time(), moment.weekday() in repeat.weekdays) == (first.time(), True)
        assert moment.date() - first.date() == timedelta(weeks=4 * repeat.interval)
