import re
from datetime import date, timedelta

import pytest

from tests.dashboard.walks import add_an_alarm_and_move_it
from tests.support import calendar
from tests.support.channels import COMPONENTS
from tests.support.schedule import Household, at, pending

SENTENCE = "What should happen, and when"


@pytest.fixture
def components():
    return (*COMPONENTS, *calendar.COMPONENTS)


@pytest.fixture
async def house(channels, world):
    """The hub's clock is months from the browser's."""
    return await Household.of(world, channels)


async def test_an_edited_alarm_rings_at_its_new_time_in_the_homes_zone(house, screen):
    await screen.open("/schedule")
    await screen.check("schedule-empty")
    await add_an_alarm_and_move_it(screen)
    await screen.shows("Tomorrow · Weekdays")
    assert house.dues() == ["2027-03-11 06:15"]

    await screen.press("Add a reminder")
    await screen.fill({"Remind of": "<i>Bins</i> out", "Time": "20:00", "Date": "2027-03-01"})
    with screen.refused(422):
        await screen.press("Save")
        await screen.shows("Must be in the future.")
    await screen.check("schedule-refused")
    await screen.fill({"Date": "2027-03-12"})
    await screen.press("Save")
    await screen.shows("<i>Bins</i> out")

    await screen.press("Add a command or a watch")
    await screen.fill({SENTENCE: "turn on the coffee machine"})
    await screen.press("Add")
    await screen.shows("I changed nothing.")
    await screen.fill({SENTENCE: "open the garage door on Friday at 8 am"})
    await screen.press("Add")
    await screen.shows("Are you sure")
    await screen.check("schedule-sentence")
    await screen.scope.get_by_role("button", name="Yes").click()
    await screen.shows("Fri 12 Mar, 08:00")
    assert house.world.state("switch.coffee") == "off"

    house.move_to("2027-03-11 06:15:01")
    assert "gym" in await house.hears()
    for sentence in (
        "set a pasta timer for ten minutes",
        "set a timer for an hour",
        "turn on the coffee machine for an hour",
        "tell me when the garage door opens",
    ):
        await house.say(sentence, "kitchen")
    await screen.open("/schedule")
    await screen.shows("10:00")
    await screen.shows("9:59")
    await screen.check("schedule-full")
    await screen.press("Stop the 06:15 alarm")
    await screen.lacks(re.compile("^Ringing"))
    await screen.press("Edit “Pasta”")
    await screen.fill({"Minutes": 20, "Seconds": 0})
    await screen.press("Save")
    await screen.shows("20:00 ")
    await screen.press("Edit “Tell when Garage Door is open”")
    await screen.fill({SENTENCE: "tell me when the front door is unlocked"})
    await screen.check("schedule-watch")
    await screen.press("Save")
    await screen.shows("Tell when Front Door is unlocked")
    (watch,) = (one for one in pending(house.hub) if one.kind == "watch")
    assert (watch.entity_ids, watch.origin.area_id) == (("lock.front",), "kitchen")
    await screen.press("Cancel “Change Coffee Machine back”")
    await screen.press("Leave it")
    await screen.lacks("Change Coffee Machine back")
    assert [one.kind for one in pending(house.hub)] == ["watch", "timer", "timer", "alarm", "command", "reminder"]
    assert house.dues()[0] == "2027-03-11 06:35"


async def test_events_people_and_the_briefing(house, screen, admin):
    await screen.open("/schedule/events")
    await screen.shows("No calendar to show")
    family = await calendar.local_calendar(house.world.hass)
    await calendar.local_calendar(house.world.hass, "Work")
    await calendar.local_calendar(house.world.hass, "Birthdays", exposed=False)
    await family.add("Skiing", date(2027, 3, 13), date(2027, 3, 16))
    await family.add("Choir", at("2027-03-10 19:00"), rrule="FREQ=WEEKLY")

    await screen.open("/schedule/events")
    await screen.press("Add an event")
    await screen.fill({"Title": "Dentist", "Starts": "2027-03-11T09:00", "Place (optional)": "High Street"})
    await screen.check("schedule-event")
    await screen.press("Save")
    await screen.shows("09:00 – 10:00 · High Street")
    await screen.check("schedule-events")
    await screen.press("Edit Skiing")
    await screen.fill({"Last day": "2027-03-14"})
    await screen.press("Save")
    await screen.shows("Until Sun 14 Mar")
    await screen.press("Delete Choir")
    await screen.fill({"It repeats": "Delete the whole series"})
    await screen.press("Delete")
    await screen.lacks("Choir")
    assert [(one.start, one.end - one.start) for one in await family.events(at("2027-03-10 00:00"))] == [
        (at("2027-03-11 09:00"), timedelta(hours=1)),
        (date(2027, 3, 13), timedelta(days=2)),
    ]

    await screen.open("/schedule/calendars")
    await screen.press("Add a person")
    await screen.fill({"Name": "Ann", "Their calendars": ["Work"], "Their satellites": ["Study"]})
    await screen.press("Save")
    await screen.shows("Private to Ann")
    await screen.press("Make it everybody’s: Family")
    await screen.shows("Everybody’s, and reminds everybody")
    await screen.check("schedule-calendars")
    assert "you have Dentist" in await house.say("turn on the coffee machine")

    await screen.open("/schedule/briefing")
    await screen.fill({"The weather": False})
    await screen.press("Preview")
    await screen.shows("Wednesday, 10 March 2027")
    assert (await admin.get("settings/wake-briefing"))["sources"]["weather"]
    await screen.check("schedule-briefing")
    await screen.fill({"The date": False})
    await screen.press("Save")
    await screen.shows("Saved")
    assert "March" not in await house.say("give me my briefing")
