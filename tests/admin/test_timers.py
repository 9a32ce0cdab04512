"""The schedule through the admin API, and what then rings."""

import pytest

from tests.support.channels import COMPONENTS
from tests.support.hub import eventually
from tests.support.schedule import Household, at, pending, stored


@pytest.fixture
def components():
    return COMPONENTS


@pytest.fixture
async def house(channels, world):
    return await Household.of(world, channels)


def epoch(text):
    return int(at(text).timestamp())


def pick(found, *keys):
    return [tuple(one[key] for key in keys) for one in found]


async def create(admin, **fields):
    return f"timers/{(await admin.post('timers', fields, status=201))['id']}"


async def test_a_timer_rings_at_its_patched_time_and_is_remembered(house, admin):
    kitchen = house.channels.satellites["kitchen"]
    kitchen.support_timers()
    satellites = (await admin.get("timers/satellites"))["satellites"]
    assert {one["area_id"]: one["device_id"] for one in satellites} == {
        room: one.device_id for room, one in house.channels.satellites.items()
    }

    pasta = await create(admin, logical_name=" pasta ", duration_seconds=600, origin_device_id=kitchen.device_id)
    await eventually(lambda: kitchen.timer_events)
    assert await house.say("how long is left on the pasta", "kitchen") == "The pasta timer has 10 minutes left."
    await admin.patch(pasta, {"duration_seconds": 1800})
    await eventually(lambda: kitchen.timer_events[-1][2] > 1700)
    await admin.patch(pasta, {"logical_name": "rice"})
    await eventually(lambda: kitchen.timer_events[-1][1] == "rice")
    await house.say("set an egg timer for five minutes")
    await house.say("pause the timer")
    rice, egg = (await admin.get("timers"))["timers"]
    assert pick([rice, egg], "logical_name", "kind", "state", "remaining_seconds", "fires_at", "origin_area") == [
        ("rice", "plain", "pending", 1800, epoch("2027-03-10 14:30"), "kitchen"),
        ("egg", "plain", "paused", 300, None, "bedroom"),
    ]

    await admin.patch(f"timers/{egg['id']}", {"fires_at": epoch("2027-03-10 14:20")})
    dropped = await create(admin, duration_seconds=60, origin_area="hall")
    assert await admin.delete(dropped) == {"status": "ok", "cancelled": 1}
    await admin.delete(dropped, status=404)
    await create(admin, kind="notification", logical_name="Call Jo", duration_seconds=1500, origin_area="Living Room")
    house.move_to("2027-03-10 14:20:01")
    assert (await house.hears(), kitchen.rung, house.unheard) == ("Your egg timer is done.", [], {})
    assert await house.say("stop") == "Stopped."
    house.move_to("2027-03-10 14:25:01")
    assert await house.hears("living_room") == "Reminder: Call Jo."
    house.move_to("2027-03-10 14:30:01")
    await house.settled()
    assert (kitchen.rung, house.unheard) == (["rice"], {})
    await admin.patch(pasta, {"duration_seconds": 60}, status=404)

    await house.hub.restart()
    assert (await admin.get("timers"))["timers"] == []
    rang = (await admin.get("timers/recently-expired"))["recently_expired"]
    assert pick(rang, "logical_name", "channel") == [("rice", "satellite"), ("Call Jo", "aloud"), ("egg", "aloud")]
    house.move_to("2027-03-11 16:00")
    assert await admin.get("timers/recently-expired") == {"recently_expired": []}


async def test_an_alarm_repeats_by_the_clock(house, admin):
    fields = {"kind": "alarm", "logical_name": "gym", "fires_at": epoch("2027-03-11 06:00"), "origin_area": "bedroom"}
    gym = await create(admin, **fields)
    assert await create(admin, **fields) == gym

    fortnightly = {"freq": "weekly", "interval": 2, "byweekday": ["MO"]}
    await admin.patch(gym, {"fires_at": "2027-03-11T06:30", "is_recurring": True, "recurrence": fortnightly})
    alarm, helper = (await admin.get("timers"))["alarms"]
    assert pick([alarm], "name", "state", "recurrence") == [("gym", "2027-03-15 06:30:00", fortnightly)]
    assert pick([helper], "entity_id", "state", "source") == [("input_datetime.wake", "00:00:00", "ha_legacy")]
    house.move_to("2027-03-15 06:30:01")
    assert await house.hears() == "This is your gym alarm. It's 6:30 AM."
    monitor = await admin.get("alarm-monitor")
    assert (monitor["active"], pick(monitor["fired_today"], "logical_name")) == (True, [("gym",)])

    ringing = (await admin.get("timers"))["alarms"][0]
    await admin.patch(f"timers/{ringing['id']}", {"logical_name": "run"}, status=409)
    await admin.delete(f"timers/{ringing['id']}")
    # The clocks go forward on the 28th.
    assert (ringing["ringing"], len(stored(house.hub)), house.dues()) == (True, 1, ["2027-03-29 06:30"])
    await admin.patch(gym, {"recurrence": {"freq": "Daily", "interval": 13}, "briefing": True})
    house.move_to("2027-03-16 06:29")
    assert (house.dues(), (await admin.get("alarm-monitor"))["fired_today"]) == (["2027-03-16 06:30"], [])
    house.move_to("2027-03-16 06:30:01")
    assert "It's Tuesday, 16 March 2027." in await house.hears()
    await admin.patch(gym, {"is_recurring": False})
    assert (house.dues(), pending(house.hub)[0].repeat) == (["2027-03-29 06:30"], None)


async def test_an_edit_does_not_bring_back_a_day_that_was_skipped(house, admin):
    await house.say("set an alarm for 7 am every week")
    await house.say("skip the next alarm")
    read = (await admin.get("timers"))["alarms"][0]
    path = f"timers/{read['id']}"
    await admin.patch(path, {key: read[key] for key in ("fires_at", "recurrence")} | {"logical_name": "gym"})
    assert house.dues() == ["2027-03-18 07:00"]

    await admin.patch(path, {"recurrence": {"freq": "daily"}})
    await house.say("skip the alarm on Saturday")
    await admin.patch(path, {"recurrence": {"freq": "weekly", "byweekday": ["SA", "SU"]}})
    assert house.dues() == ["2027-03-14 07:00"]
    await admin.patch(path, {"fires_at": "2027-03-13T08:00"})
    assert house.dues() == ["2027-03-13 08:00"]


async def test_bad_values_are_named_and_change_nothing(house, admin, subtests):
    timer = await create(admin, duration_seconds=600)
    before, soon = stored(house.hub), {"duration_seconds": 600}
    alarm = {"kind": "alarm", **soon}
    for body, named in [
        ({}, "duration_seconds"),
        ({"duration_seconds": 0}, "duration_seconds"),
        ({"duration_seconds": True}, "duration_seconds"),
        ({"kind": "alarm", "fires_at": "2027-03-12"}, "time of day"),
        ({"duration_seconds": 8 * 86_400}, "7 days"),
        ({"duration_seconds": 10**30}, "7 days"),
        ({**soon, "fires_at": epoch("2027-03-11 06:00")}, "either"),
        ({**soon, "logical_name": "x" * 129}, "logical_name"),
        ({**soon, "kind": "delayed_action"}, "kind"),
        ({**soon, "origin_area": "attic"}, "origin_area"),
        ({**soon, "origin_device_id": "gone"}, "origin_device_id"),
        ({**soon, "briefing": True}, "briefing"),
        ({**soon, "recurrence": {"freq": "daily"}}, "recurrence"),
        ({**soon, "kind": "notification"}, "logical_name"),
        ({**soon, "kind": "notification", "logical_name": "The door code is 4711"}, "code"),
        ({"kind": "alarm", "fires_at": epoch("2027-03-10 13:00")}, "future"),
        ({"kind": "alarm", "fires_at": "2027-03-28T02:30"}, "clocks go forward"),
        ({"kind": "alarm", "fires_at": "9999-12-31T23:59Z"}, "fires_at"),
        ({**alarm, "is_recurring": True}, "recurrence"),
        ({**alarm, "recurrence": {"freq": "weekly"}}, "byweekday"),
        ({**alarm, "recurrence": {"freq": "daily", "byweekday": ["MO"]}}, "weekdays"),
        ({**alarm, "recurrence": {"freq": "daily", "interval": 9999}}, "interval"),
        ({**alarm, "recurrence": {"freq": "minutely"}}, "interval"),
    ]:
        with subtests.test(str(body)):
            assert named in str((await admin.post("timers", body, status=422))["detail"])
    await admin.patch(timer, {}, status=422)
    await admin.patch(timer, {"logical_name": "tea", "fires_at": 1}, status=422)
    assert stored(house.hub) == before

    house.hub.ha_url = None
    await house.hub.restart(wait_until_ready=False)
    await admin.post("timers", soon, status=503)
    assert (len((await admin.get("timers"))["timers"]), (await admin.get("alarm-monitor"))["active"]) == (1, False)
    await admin.delete(timer)
    assert stored(house.hub) == []


async def test_a_change_never_widens_what_was_approved(house, admin):
    async def scheduled(*sentences):
        known = {item.id for item in stored(house.hub)}
        for sentence in sentences:
            await house.say(sentence, "hall")
        (new,) = (one for one in (await admin.get("timers"))["timers"] if one["id"] not in known)
        return f"timers/{new['id']}"

    relock = await scheduled("unlock the front door for ten minutes", "yes")
    unlock = await scheduled("unlock the front door at 6 pm", "yes")
    span = await scheduled("coffee machine on from 6 pm to 9 pm")
    watch = await scheduled("tell me when the study temperature goes above 25")
    coffee = await scheduled("turn on the coffee machine in 5 minutes")
    before = stored(house.hub)
    for path in (relock, unlock, span):
        await admin.patch(path, {"fires_at": epoch("2027-03-10 22:00")}, status=409)
    await admin.patch(watch, {"duration_seconds": 60}, status=422)
    await admin.patch(unlock, {"recurrence": {"freq": "daily"}}, status=422)
    await admin.patch(unlock, {"logical_name": "water the plants"}, status=422)
    assert "lock.front" in (await admin.delete(relock, status=409))["detail"]
    assert stored(house.hub) == before

    for path in (unlock, span, watch):
        await admin.delete(path)
    await admin.patch(coffee, {"duration_seconds": 1200})
    house.move_to("2027-03-10 14:10:01")
    await house.settled()
    assert (house.world.state("lock.front"), house.world.state("switch.coffee")) == ("locked", "off")
    house.move_to("2027-03-10 14:20:01")
    await eventually(lambda: not stored(house.hub))
    assert house.world.state("switch.coffee") == "on"

    relock = await scheduled("unlock the front door for ten minutes", "yes")
    await admin.delete(f"{relock}?leave_as_is=true")
    assert (stored(house.hub), house.world.state("lock.front")) == ([], "unlocked")


async def test_a_sentence_can_only_schedule(house, admin):
    async def say(text, **more):
        return await admin.post("timers/sentence", {"text": text, **more})

    asked = await say("open the garage door in an hour")
    for text, more in (
        ("turn on the coffee machine", {"conversation_id": asked["conversation_id"]}),
        ("schalte die Coffee Machine ein", {"language": "de"}),
    ):
        assert (await say(text, **more))["outcome"] == "cancelled"
    assert (house.world.state("switch.coffee"), stored(house.hub)) == ("off", [])

    await say("turn on the coffee machine in ten minutes")
    await say("tell me when the garage door opens", area_id="hall")
    assert pick((await admin.get("timers"))["timers"], "item_kind", "entity_names", "origin_area") == [
        ("command", ["Coffee Machine"], None),
        ("watch", ["Garage Door"], "hall"),
    ]
