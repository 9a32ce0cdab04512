"""Calendars through the admin API: what Home Assistant then holds, and what speakers then hear."""

from datetime import date

import pytest
from homeassistant.auth.const import GROUP_ID_USER
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.exceptions import HomeAssistantError

from tests.support.calendar import COMPONENTS, local_calendar
from tests.support.schedule import ZONE, at
from tests.support.voice import sql

EVENTS = "calendar/events"
DENTIST = {
    "calendar_id": "calendar.family",
    "summary": "Dentist",
    "start_date_time": "2027-03-11 09:00:00",
    "end_date_time": "2027-03-11T08:30:00Z",
    "location": "High Street",
}


@pytest.fixture
def components():
    return COMPONENTS


@pytest.fixture
async def family(world):
    await world.hass.config.async_update(time_zone=ZONE.key)
    world.hub.move_to(at("2027-03-10 14:00"))
    return await local_calendar(world.hass)


async def held(calendar, days=60):
    events = await calendar.events(at("2027-03-01 00:00"), days)
    return [(one.summary, f"{one.start:%m-%d %H:%M}", f"{one.end:%m-%d %H:%M}") for one in events]


async def test_events_are_written_to_home_assistant_and_the_journal(world, family, admin):
    created = await admin.post(EVENTS, DENTIST)
    assert await admin.post(EVENTS, DENTIST) == created
    assert await held(family) == [("Dentist", "03-11 09:00", "03-11 09:30")]
    assert "Dentist" in (await world.say("what have I got on tomorrow")).speech

    path = f"{EVENTS}/{created['id']}"
    await admin.put(path, {"start_date_time": "2027-03-29T00:00", "description": "Bring the {{ card }}"})
    (event,) = (await admin.get(f"{EVENTS}?calendar_id=calendar.family&start=2027-03-29&end=2027-03-30"))["events"]
    assert event == await admin.get(path) == await admin.get(f"{EVENTS}/{created['uid']}")
    assert [event[key] for key in ("start", "end", "all_day", "location", "description")] == [
        *("2027-03-29T00:00:00+02:00", "2027-03-29T00:30:00+02:00", False, "High Street", "Bring the {{ card }}")
    ]
    await admin.put(path, event | {"location": ""})
    assert not (await family.events(at("2027-03-01 00:00")))[0].location
    await admin.put(path, {"summary": "Day off", "start_date_time": "2029-05-01", "end_date_time": "2029-05-02"})
    assert await held(family, 900) == [("Day off", "05-01 00:00", "05-02 00:00")]
    assert await admin.delete(path) == {"ok": True}
    await admin.get(path, status=404)
    assert await held(family, 900) == []
    journal = sql(world.hub.data_dir, "SELECT status FROM calls WHERE action = 'calendar.write'")
    assert [status for (status,) in journal] == ["finished"] * 5

    series = await admin.post(EVENTS, DENTIST | {"summary": "Gym", "rrule": "rrule:freq=weekly;byday=mo;count=3"})
    first, second, _ = (f"{EVENTS}/{one['id']}" for one in (await admin.get(EVENTS))["events"])
    await admin.put(f"{EVENTS}/{series['uid']}", {"summary": "Swim"}, status=400)
    await admin.put(second, {"summary": "Swim", "start_date_time": "2027-03-23T18:00"})
    await admin.delete(first)
    assert await held(family) == [("Swim", "03-23 18:00", "03-23 18:30"), ("Gym", "03-29 09:00", "03-29 09:30")]
    await admin.delete(EVENTS, {"calendar_id": "calendar.family", "uid": series["uid"]})
    assert await held(family) == []


async def test_a_write_that_cannot_be_made_says_why(world, family, admin, subtests, monkeypatch):
    path = f"{EVENTS}/{(await admin.post(EVENTS, DENTIST))['id']}"
    await family.add("Picnic", date(2027, 3, 13))
    before = await held(family)
    for fields, status, named in [
        ({"summary": " "}, 422, "summary"),
        ({"end_date_time": "2027-03-11T08:00"}, 422, "after start_date_time"),
        ({"end_date_time": "2027-03-12"}, 422, "both ends"),
        ({"start_date_time": "tomorrow"}, 422, "ISO 8601"),
        ({"start_date_time": "0001-01-01T00:00Z"}, 422, "years"),
        ({"start_date_time": "2027-03-28T02:30"}, 422, "clocks go forward"),
        ({"rrule": "every day"}, 422, "rrule"),
    ]:
        with subtests.test(str(fields)):
            assert named in str(await admin.post(EVENTS, DENTIST | fields, status=status))
            assert named in str(await admin.put(path, fields, status=status))
    await admin.post(EVENTS, DENTIST | {"calendar_id": "calendar.nobody"}, status=404)
    await admin.put(path, {"calendar_id": "calendar.other"}, status=422)
    await admin.put(path, {"rrule": "FREQ=DAILY"}, status=422)
    await admin.get(f"{EVENTS}?start=2027-03-01T08:00:00+01:00")
    assert await admin.get(f"{EVENTS}?calendar_id=&start=&end=") == await admin.get(EVENTS)
    await admin.get(f"{EVENTS}?start=2027-03-02&end=2027-03-01", status=422)
    await admin.delete(f"{EVENTS}/ev_nonsense", status=404)

    async def fail(*_, **__):
        raise HomeAssistantError("The server is away")

    monkeypatch.setattr(family.entity, "async_delete_event", fail)
    assert "refused" in (await admin.delete(path, status=502))["detail"]
    monkeypatch.undo()

    await admin.put("calendar/entity-settings/calendar.family", {"enabled": False})
    assert "switched off" in (await admin.get(path, status=400))["detail"]
    await admin.put("calendar/entity-settings/calendar.family", {"enabled": True})
    async_expose_entity(world.hass, "conversation", family.entity_id, False)
    for refused in (
        await admin.get(f"{EVENTS}?calendar_id=calendar.family", status=400),
        await admin.post(EVENTS, DENTIST | {"summary": "Vet"}, status=400),
        await admin.put(path, {"summary": "Vet"}, status=400),
        await admin.delete(path, status=400),
    ):
        assert "Settings, Voice assistants, Expose" in refused["detail"]
    assert (await admin.get(EVENTS), await held(family)) == ({"events": []}, before)


async def test_users_and_settings_change_the_next_turn(world, family, admin):
    async def hears(word, sentence="what time is it", **who):
        return word in (await world.say(sentence, **who)).speech

    ann = await world.hass.auth.async_create_user("Ann", group_ids=[GROUP_ID_USER])
    world.hass.states.async_set("person.ann", "home", {"user_id": ann.id})
    await (await local_calendar(world.hass, "Ann")).add("Therapy", at("2027-03-10 16:00"))
    await family.add("Picnic", at("2027-03-10 17:00"))
    await world.hub.restart({"calendars.users": {"Dr. B/ob": {"reminder_offsets": [30]}}})
    today = "what have I got on today"

    fields = {"display_name": " Ann ", "calendar_entity_ids": ["Calendar.Ann"], "reminder_offsets": [180]}
    assert await admin.post("calendar/users", fields | {"person_entity_id": "person.ann"}) == {"id": 1}
    assert (await hears("Therapy", today), await hears("Therapy", today, user=ann)) == (False, True)
    assert [await hears("Therapy", user=ann), await hears("Therapy", user=ann)] == [True, False]
    await admin.put("calendar/users/1", await admin.get("calendar/users/1") | {"display_name": "Annie"})
    assert not await hears("Therapy", user=ann)
    assert await admin.delete("calendar/reminder-state") == {"cleared": 1}
    assert await hears("Therapy", user=ann)

    bob, annie = await admin.get("calendar/users")
    assert (bob["display_name"], annie["display_name"], annie["id"]) == ("Dr. B/ob", "Annie", 1)
    assert annie["created_at"] < annie["updated_at"]
    await admin.patch(f"calendar/users/{bob['id']}", {"display_name": "Bob", "is_default_user": True})
    assert (await admin.get(f"calendar/users/{bob['id']}"))["reminder_offsets"] == [30]
    await admin.patch("calendar/users/1", {"display_name": "BOB"}, status=409)
    for bad in ({"is_default_user": True}, {"calendar_entity_ids": ["light.hall"]}, {"reminder_offsets": [0]}):
        assert next(iter(bad)) in str(await admin.patch("calendar/users/1", bad, status=422))
    assert await admin.get("calendar/users/1") == annie
    for user in (bob, annie):
        await admin.delete(f"calendar/users/{user['id']}")
    assert await hears("Therapy", today)
    assert await admin.post("calendar/users", {"display_name": "Annie"}) == {"id": 2}
    await admin.get("calendar/users/1", status=404)

    calendars = await admin.get("calendar/calendars")
    assert await admin.get("calendar/entity-settings") == []
    assert await admin.post("calendar/entity-settings/sync") == {"synced": len(calendars)}
    assert await admin.get("calendar/entity-settings") == calendars
    await admin.put("calendar/entity-settings/calendar.nobody", {"enabled": False}, status=404)
    await admin.put("calendar/entity-settings/calendar.ann", {"enabled": False})
    await admin.post("calendar/settings", {"offsets": [15]})
    await admin.put("calendar/entity-settings/calendar.family", {"enabled": True, "is_universal": True})
    await admin.post("calendar/entity-settings/sync")
    assert (await hears("Therapy", today), await hears("Picnic")) == (False, False)
    await admin.put("calendar/settings", {"offsets": [240], "lookahead_hours": 0}, status=422)
    assert await admin.get("calendar/settings") == {"enabled": True, "offsets": [15], "lookahead_hours": 24}
    await admin.put("calendar/settings", {"offsets": [240]})
    assert await hears("Picnic")


async def test_a_briefing_is_previewed_without_being_saved(world, family, admin):
    await family.add("Picnic", at("2027-03-10 17:00"))
    path, today = "settings/wake-briefing", "It's Wednesday, 10 March 2027."
    stored = await admin.get(path)
    only_date = stored | {"sources": {"weather": False, "calendar": False}}
    assert (await admin.post(f"{path}/test", only_date | {"enabled": False}))["preview"] == today
    assert "Picnic" in (await admin.post(f"{path}/test"))["preview"]
    assert (await admin.get(path), sql(world.hub.data_dir, "SELECT 1 FROM turns")) == (stored, [])

    for bad in ({"composer_prompt": " "}, {"news_count": 11}, {"sensor_entities": ["kitchen"]}, {"news": True}):
        assert next(iter(bad)) in str(await admin.put(path, only_date | bad, status=422))
    saved = await admin.put(path, only_date | {"news_tool": "mcp.paper.headlines", "news_count": 5})
    assert (saved["settings"], (await world.say("give me my briefing")).speech) == (await admin.get(path), today)
    reset = await admin.put(path, {"composer_prompt": stored["composer_prompt"]})
    assert reset["settings"] == stored | {"news_tool": "mcp.paper.headlines"}
