"""Announcements and the briefing."""

from rig.scripted_model import says
from tests.support.calendar import local_calendar
from tests.support.channels import ROOMS
from tests.support.schedule import at

PLAIN, BUTLER = "The washing is finished.", "The washing is finished, sir."


async def test_an_announcement_is_in_the_personalitys_words(automations, house, model, with_model, reconfigure):
    told = await automations.run("announce", message=PLAIN)
    assert (house.unheard, len(told["targets"])) == ({room: [PLAIN] for room in ROOMS}, len(ROOMS))
    for satellite in house.channels.satellites.values():
        satellite.announcements.clear()

    await reconfigure(with_model | {"personality.preset": "butler"})
    model.script(says(BUTLER), says("The washing is not finished, sir."))
    told = await automations.run("announce", message=PLAIN, area_id=["hall", "den"], satellite="assist_satellite.hall")
    assert (told["text"], house.unheard) == (BUTLER, {"hall": [BUTLER], "study": [BUTLER]})
    assert (await automations.call("announce", message=PLAIN, area_id="bedroom"))["text"] == PLAIN
    await automations.call("announce", message=PLAIN, area_id="bedroom", verbatim=True)
    assert (house.unheard["bedroom"], len(model.requests)) == ([PLAIN, PLAIN], 2)

    house.channels.satellites["hall"].set_available(False)
    refusal = await automations.refused("announce", message=PLAIN, area_id="hall", verbatim=True, invalid=False)
    assert refusal[0] == "not_heard"


async def test_a_briefing_that_is_said_aloud_holds_nothing_private(automations, house, reconfigure, ann, hass):
    family, own = await local_calendar(hass), await local_calendar(hass, "Ann")
    await family.add("Football", at("2027-03-10 17:00"))
    await own.add("Therapy", at("2027-03-10 18:00"))
    await reconfigure({"calendars.users": {"Ann": {"user_id": ann.id, "calendar_entity_ids": [own.entity_id]}}})

    written = (await automations.run("give_briefing"))["text"]
    assert ("Football" in written, "Therapy" in written, house.unheard) == (True, False, {})
    assert "Therapy" in (await automations.call("give_briefing", user=ann))["text"]
    await automations.call("give_briefing", area_id="hall", user=ann, respond=False)
    assert (house.unheard, house.channels.notifications) == ({"hall": [written]}, [])

    await reconfigure({"briefing.enabled": False})
    assert (await automations.refused("give_briefing", area_id="hall", invalid=False))[0] == "not_done"
