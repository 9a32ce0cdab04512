"""What the first page is made of: sentences to try, and figures by the home's days."""

from datetime import datetime
from zoneinfo import ZoneInfo

from homeassistant.helpers import entity_registry as er


async def test_each_example_works_in_the_homes_language_and_none_is_risky(world, admin, subtests):
    await admin.put("settings", {"risk.risky_entities": ["light.desk"]})
    er.async_get(world.hass).async_update_entity("light.hall", name="Ceiling Light")
    for language, spoken in (("en", "en"), ("de", "de"), ("fr", "fr"), ("es", "es"), ("nl", "nl"), ("pl", "en")):
        with subtests.test(language):
            world.reset()
            await admin.put("settings", {"language": language})
            found = await admin.get("examples")
            assert (found["language"], len(found["sentences"])) == (spoken, 8), found
            commanded = set()
            for text in found["sentences"]:
                commanded |= set((await world.say(text, language=spoken)).commanded)
            assert {one.partition(".")[0] for one in commanded} == {"light", "cover"}
            assert not commanded & {"light.desk", "light.vivarium", "light.hall", "cover.garage", "cover.gate"}
    assert {one["outcome"] for one in (await admin.get("traces"))["traces"]} == {"done", "answered"}


async def test_days_start_at_the_homes_midnight(world, hub, admin):
    zone = ZoneInfo(world.hass.config.time_zone)
    for day, hour in ((7, 23), (8, 0), (8, 4)):
        hub.move_to(datetime(2037, 3, day, hour, 30, tzinfo=zone))
        await world.say("which lights are on")
    spans = ("hours=24", "days=1", "days=2")
    assert [(await admin.get(f"analytics/overview?{span}"))["total_requests"] for span in spans] == [3, 2, 3]
    every, _, model = (await admin.get("analytics/speed?days=7&bucket_minutes=1440"))["datasets"]
    assert ([ms is not None for ms in every["data"]], model["data"]) == ([False] * 5 + [True] * 2, [None] * 7)
    await admin.get("analytics/speed?days=31", status=422)
