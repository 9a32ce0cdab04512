"""The weather, calendars, people, batteries and what is playing."""

import time
from datetime import datetime, timedelta
from datetime import time as time_of_day

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.util import dt as dt_util

from tests.support.home import house

DAILY = [
    {"at": "0d 12:00", "condition": "cloudy", "temperature": 11, "templow": 4, "precipitation_probability": 10},
    {"at": "1d 12:00", "condition": "rainy", "temperature": 8, "templow": 5, "precipitation_probability": 90},
    {"at": "2d 12:00", "condition": "sunny", "temperature": 14.4, "wind_speed": 31},
]
# In the home's zone the late hours fall on the next day in UTC.
HOURLY = [
    {"at": "1d 02:00", "condition": "clear-night", "temperature": 2},
    {"at": "1d 10:00", "condition": "sunny", "temperature": 9},
    {"at": "1d 14:00", "condition": "sunny", "temperature": 12},
    {"at": "1d 23:00", "condition": "pouring", "temperature": 6},
    {"at": "2d 01:00", "condition": "snowy", "temperature": -3},
]
FAMILY = [
    {"summary": "Dentist", "start": "0d 09:00", "end": "0d 09:30"},
    {"summary": "Choir", "start": "0d 19:30", "end": "0d 21:00"},
    {"summary": "Bin Day", "start": "1d", "end": "2d"},
    {"summary": "Night Train", "start": "3d 22:00", "end": "4d 07:00"},
]
WORK = [{"summary": "Review", "start": "1d 14:00", "end": "1d 15:00"}]
EXPOSE = (
    "Sorry, no {} is exposed to Assist. You can expose one in Home Assistant under Settings, Voice assistants, Expose."
)


@pytest.fixture
def home_spec():
    weather = {"state": "partlycloudy", "temperature": 9, "wind_speed": 12, "forecasts": {"daily": DAILY}}
    battery = {"device_class": "battery", "unit_of_measurement": "%", "state": 12}
    added = [
        {"id": "weather.home", "name": "Met Office", "values": weather},
        {"id": "calendar.family", "name": "Family", "values": {"events": FAMILY}},
        {"id": "calendar.work", "name": "Work", "values": {"events": WORK}},
        {"id": "calendar.private", "name": "Private", "exposed": False, "values": {"events": WORK + FAMILY[:1]}},
        {"id": "sensor.remote_battery", "name": "Remote Battery", "values": battery},
        {"id": "sensor.tag_battery", "name": "Tag Battery", "exposed": False, "values": battery},
        {"id": "binary_sensor.smoke", "name": "Smoke Alarm Battery", "values": {"device_class": "battery"}},
    ]
    return house() | {"entities": [one for one in house()["entities"] if one["id"] != "weather.home"] + added}


@pytest.fixture
def hear(world, subtests):
    """Check answers, at noon in the home, and that none of them commanded anything."""
    noon = datetime.combine(dt_util.now().date(), time_of_day(12), dt_util.get_default_time_zone())
    world.hub.clock_offset_s = noon.timestamp() - time.time()

    async def check(*cases):
        for sentence, reply in cases:
            with subtests.test(sentence):
                answer = await world.say(sentence)
                assert (answer.speech, answer.commanded) == (reply, {})

    return check


def weekday(days_ahead):
    return f"{dt_util.now() + timedelta(days=days_ahead):%A}"


def expose(world, *entity_ids, exposed=True):
    for entity_id in entity_ids:
        async_expose_entity(world.hass, "conversation", entity_id, exposed)


def put_person(world, name, state):
    world.hass.states.async_set(f"person.{name.lower()}", state, {"friendly_name": name})


async def test_weather(world, hear):
    chance = "The chance of precipitation is {} percent."
    await hear(
        ("what's the weather", "It's partly cloudy, at 9 degrees."),
        ("is it raining", "No. It's partly cloudy."),
        ("how cold is it outside", "It's 9 degrees outside."),
        ("is it windy", "The wind is at 12 kilometres an hour."),
        ("what's the weather today", f"Today it will be cloudy, at 4 to 11 degrees. {chance.format(10)}"),
        ("will it rain today", f"No. Today it will be cloudy. {chance.format(10)}"),
        ("do I need an umbrella tomorrow", f"Yes. Tomorrow it will be rainy. {chance.format(90)}"),
        (f"what's the forecast for {weekday(2)}", f"On {weekday(2)} it will be sunny, at 14 degrees."),
        (f"will it be windy on {weekday(2)}", f"On {weekday(2)} the wind will reach 31 kilometres an hour."),
        ("will it be windy tomorrow", "Met Office doesn't report that."),
        (f"will it rain on {weekday(5)}", "Met Office has no forecast for that day."),
    )
    world.set("weather.home", forecasts={"hourly": HOURLY})
    await hear(
        ("what's the weather tomorrow", "Tomorrow it will be sunny, at 2 to 12 degrees."),
        ("will it rain tomorrow", "Yes. Tomorrow it will be pouring."),
        ("will it snow tomorrow", "No. Tomorrow it will be sunny."),
    )
    world.set("weather.home", forecasts={})
    await hear(("will it rain today", "Met Office has no forecast for that day. It's partly cloudy."))
    world.set("weather.home", available=False)
    await hear(*((f"what's the weather {when}", "Met Office is unavailable.") for when in ("now", "tomorrow")))
    expose(world, "weather.home", exposed=False)
    await hear(("what's the weather", EXPOSE.format("weather")), ("will it rain tomorrow", EXPOSE.format("weather")))


async def test_calendars(world, hear):
    today = "Today you have Dentist at 9:00 AM and Choir at 7:30 PM."
    await hear(
        ("what's on my calendar", today),
        ("what's on the calendar today", today),
        ("what's happening tomorrow", "Tomorrow you have Bin Day all day and Review at 2:00 PM."),
        ("what's on the work calendar tomorrow", "Tomorrow you have Review at 2:00 PM."),
        (f"what's on my calendar on {weekday(2)}", f"On {weekday(2)} there is nothing on the calendar."),
        (f"what's on my calendar on {weekday(3)}", f"On {weekday(3)} you have Night Train at 10:00 PM."),
        (f"what's on my calendar on {weekday(4)}", f"On {weekday(4)} you have Night Train."),
        ("what's my next appointment", "Today you have Choir at 7:30 PM."),
        (
            "what's on the family calendar this week",
            f"{today} Tomorrow you have Bin Day all day. On {weekday(3)} you have Night Train at 10:00 PM.",
        ),
    )
    world.set("calendar.family", available=False)
    await hear(("what's happening tomorrow", "Tomorrow you have Review at 2:00 PM. Family is unavailable."))
    expose(world, "calendar.family", exposed=False)
    world.set("calendar.work", events=[])
    await hear(("what's my next appointment", "There is nothing coming up on the calendar."))
    expose(world, "calendar.work", exposed=False)
    await hear(("what's on my calendar", EXPOSE.format("calendar")))


async def test_people(world, hear):
    for name, state in (("Anna", "home"), ("Ben", "not_home"), ("Cleo", "School")):
        put_person(world, name, state)
    await hear(("who is home", EXPOSE.format("person")), ("is Anna home", EXPOSE.format("person")))
    expose(world, "person.ben", "person.cleo")
    await hear(("who is home", "Ben is away. Cleo is at School."))
    expose(world, "person.anna")
    await hear(
        ("who is home", "Anna is home."),
        ("who's away", "Ben is away. Cleo is at School."),
        ("is Anna home", "Yes. Anna is home."),
        ("is Cleo at home", "No. Cleo is at School."),
        ("where is Ben", "Ben is away."),
    )
    assert (await world.say("if Ben is home turn on the hall light")).commanded == {}
    assert (await world.say("if Anna is home turn on the hall light")).commanded == {"light.hall": 1}
    put_person(world, "Anna", "not_home")
    await hear(("is anyone home", "Nobody is home."))
    put_person(world, "Anna", "unknown")
    await hear(
        ("is Anna home", "I don't know where Anna is."),
        ("is anyone home", "I don't know where Anna is. Ben is away. Cleo is at School."),
    )


async def test_batteries_and_players(world, hear):
    await hear(
        ("which batteries are low", "Remote Battery is 12 percent."),
        ("are any batteries low", "Yes. Remote Battery is 12 percent."),
        ("is the front door battery low", "No. Front Door Battery is 81 percent."),
    )
    world.set("binary_sensor.smoke", state="on")
    world.set("sensor.remote_battery", available=False)
    await hear(("which batteries are low", "Smoke Alarm Battery is low. Remote Battery is unavailable."))
    world.reset()
    world.set("sensor.remote_battery", state=90)
    world.set("media_player.kitchen", media_artist="Miles Davis")
    await hear(
        ("are any batteries low", "No. None is low."),
        ("what's playing", "Sonos One is playing Blue in Green by Miles Davis."),
        ("what is playing in the kitchen", "Sonos One is playing Blue in Green by Miles Davis."),
        ("is the TV playing", "No. OLED55C1 is off."),
    )
    world.set("media_player.kitchen", state="paused")
    await hear(("what's playing", "None is playing."))
    expose(world, "lock.front", "lock.back", "lock.safe", exposed=False)
    await hear(("lock the front door", EXPOSE.format("lock")))
