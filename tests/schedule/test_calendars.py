"""Calendars by voice, in Home Assistant's Local Calendar.

It is Wednesday, 15 January 2031. The home's clocks change on 9 March and 2 November.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

import pytest
from homeassistant.auth.const import GROUP_ID_READ_ONLY, GROUP_ID_USER
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import dt as dt_util

from rig.scripted_model import call, calls, says, scripted_model
from tests.schedule.calendar_sentences import ADDITIONS, CHANGES, NO_CHANGE, QUESTIONS, THURSDAY, TITLES
from tests.support.calendar import COMPONENTS, LocalCalendar, local_calendar
from tests.support.world import World


def at(day, time, month=1):
    return datetime.fromisoformat(f"2031-{month:02}-{day:02} {time}").replace(tzinfo=dt_util.get_default_time_zone())


def written(event):
    start, end = event.start, event.end
    if event.all_day:
        return f"{event.summary} {start:%m-%d} +{(end - start).days}"
    return f"{event.summary} {start:%m-%d %H:%M}-{end:%H:%M}"


@dataclass
class Diary:
    world: World
    calendar: LocalCalendar

    async def fill(self, language="en"):
        dentist, lunch = TITLES[language]
        await self.calendar.clear(at(1, "00:00"))
        await self.calendar.add(
            dentist, at(16, "09:00"), at(16, "09:30"), location="High Street", description="Bring card"
        )
        await self.calendar.add(lunch, at(17, "12:30"))

    async def listing(self):
        return [written(event) for event in await self.calendar.events(at(1, "00:00"), days=400)]

    async def talk(self, *sentences, **options):
        """Give the last reply of a conversation, and the events that came and went during it."""
        before, answer = await self.listing(), None
        for sentence in sentences:
            assert answer is None or answer.listens, answer.speech
            answer = await self.world.say(sentence, after=answer, **options)
        after = await self.listing()
        return answer, [one for one in after if one not in before], [one for one in before if one not in after]


@pytest.fixture
def components():
    return COMPONENTS


@pytest.fixture
async def diary(world):
    world.hub.move_to(at(15, "10:00"))
    diary = Diary(world, await local_calendar(world.hass))
    await diary.fill()
    return diary


async def check_questions(diary, subtests):
    for language, cases in QUESTIONS.items():
        await diary.fill(language)
        await diary.calendar.add("Fair", date(2031, 1, 18))
        for sentence, expected in cases:
            with subtests.test(sentence):
                speech = (await diary.world.say(sentence, language=language)).speech
                assert speech == expected if language == "en" else expected in speech


async def check_adding(diary, subtests):
    for language, cases in ADDITIONS.items():
        await diary.fill(language)
        for sentence, event in cases:
            with subtests.test(sentence):
                answer, came, went = await diary.talk(sentence, language=language)
                assert (came, went) == ([event], []), answer.speech
    await diary.fill()
    for *sentences, event in [
        ("add an appointment", "Friday at three", "Optician", "Optician 01-17 15:00-16:00"),
        ("add an event on Friday at two", "Meeting", "Meeting 01-17 14:00-15:00"),
        ("schedule squash on Friday at eight", "pm", "Squash 01-17 20:00-21:00"),
        ("put the fair in my calendar on Sunday", "all day", "Fair 01-19 +1"),
    ]:
        with subtests.test(sentences[0]):
            answer, came, _ = await diary.talk(*sentences)
            assert came == [event], answer.speech
    answer, came, _ = await diary.talk("schedule choir every Tuesday at 7:30 pm")
    assert answer.speech == "Added Choir to Family on Tuesday at 7:30 PM, and then every Tuesday."
    assert {"Choir 01-21 19:30-20:30", "Choir 03-11 19:30-20:30"} < set(came)
    _, came, _ = await diary.talk("add rent to my calendar all day on February 1st every month")
    assert came[:2] == ["Rent 02-01 +1", "Rent 03-01 +1"]
    answer, came, _ = await diary.talk("schedule squash on Friday at 8 pm")
    assert answer.speech == "Squash is already in Family on Friday at 8:00 PM."
    assert (await diary.listing()).count("Squash 01-17 20:00-21:00") == 1


async def check_moving_and_deleting(diary, subtests):
    for language, cases in CHANGES.items():
        dentist, lunch = TITLES[language]
        for sentence, moved in cases:
            await diary.fill(language)
            with subtests.test(sentence):
                answer, *changes = await diary.talk(sentence, language=language)
                expected = [[f"{dentist} {moved}"], [f"{dentist} 01-16 09:00-09:30"]]
                assert changes == (expected if moved else [[], [f"{lunch} 01-17 12:30-13:30"]]), answer.speech
    await diary.fill()
    answer, *_ = await diary.talk("reschedule the dentist", "Monday at two")
    assert answer.speech == "Moved Dentist. It is now on Monday at 2:00 PM."
    (dentist,) = await diary.calendar.events(at(20, "00:00"))
    assert (dentist.location, dentist.description) == ("High Street", "Bring card")
    undone = await diary.world.say("undo that", after=answer)
    assert "can't undo" in undone.speech


async def check_that_what_is_unclear_or_impossible_stores_nothing(diary, subtests):
    for language, cases in NO_CHANGE.items():
        await diary.fill(language)
        for sentence, reply in cases:
            with subtests.test(sentence):
                answer, came, went = await diary.talk(sentence, language=language)
                assert (came, went) == ([], [])
                assert reply in answer.speech


async def test_sentences_in_five_languages(diary, subtests):
    """They share one hub, because loading the languages takes longer than the checks."""
    await check_questions(diary, subtests)
    await check_adding(diary, subtests)
    await check_moving_and_deleting(diary, subtests)
    await check_that_what_is_unclear_or_impossible_stores_nothing(diary, subtests)


async def test_only_one_unmistakable_event_is_touched(diary):
    await diary.calendar.add("Dentist", at(28, "14:00"))
    await diary.calendar.add("Choir", at(21, "19:30"), rrule="FREQ=WEEKLY;COUNT=4")
    answer, _, went = await diary.talk("cancel the dentist")
    which = "Which one? Dentist tomorrow at 9:00 AM or Dentist on Tuesday, 28 January, at 2:00 PM?"
    assert (answer.speech, went) == (which, [])
    answer, came, _ = await diary.talk("move the dentist to three", "the one tomorrow")
    assert came == ["Dentist 01-16 15:00-15:30"], answer.speech
    assert (await diary.talk("cancel the dentist", "the second one"))[2] == ["Dentist 01-28 14:00-15:00"]

    answer, _, went = await diary.talk("cancel lunch")
    sure = "Are you sure you want me to delete Lunch with Sam on Friday at 12:30 PM from Family?"
    assert (answer.speech, went) == (sure, [])
    await diary.calendar.entity.async_delete_event((await diary.calendar.events(at(17, "00:00")))[0].uid)
    await diary.calendar.add("Lunch with the boss", at(17, "12:30"))
    assert "Lunch with the boss" in (await diary.world.say("yes", after=answer)).speech
    assert "Lunch with the boss 01-17 12:30-13:30" in await diary.listing()

    assert (await diary.talk("cancel choir", "yes"))[1:] == ([], ["Choir 01-21 19:30-20:30"])
    moved = ["Choir 02-04 20:00-21:00"], ["Choir 02-04 19:30-20:30"]
    assert (await diary.talk("move choir on February 4th to eight"))[1:] == moved
    assert (await diary.talk("move choir on February 4th to nine"))[1:] == (["Choir 02-04 21:00-22:00"], moved[0])
    assert (await diary.talk("cancel choir on February 4th"))[1:] == ([], ["Choir 02-04 21:00-22:00"])
    assert [one for one in await diary.listing() if "Choir" in one] == [
        "Choir 01-28 19:30-20:30",
        "Choir 02-11 19:30-20:30",
    ]


async def test_both_changes_of_the_clocks(diary):
    async def length(sentence, month, day):
        answer, *_ = await diary.talk(sentence)
        assert answer.speech.startswith(("Added", "Moved")), answer.speech
        event = (await diary.calendar.events(at(day, "00:00", month), days=1))[0]
        return f"{event.start:%H:%M}", (event.end.timestamp() - event.start.timestamp()) / 3600

    assert await length("schedule baking on March 9th at 1 am for two hours", 3, 9) == ("01:00", 2)
    assert await length("move baking to November 2nd", 11, 2) == ("01:00", 2)
    assert await length("postpone the dentist by 60 days", 3, 17) == ("09:00", 0.5)
    await diary.calendar.clear(at(1, "00:00"))
    for day in (date(2031, 3, 9), date(2031, 11, 2)):
        await diary.calendar.add("Fair", day)
        days = [day + timedelta(days=ahead) for ahead in (-1, 0, 1)]
        replies = [await diary.world.say(f"what's on my calendar on {one:%B} {one.day}") for one in days]
        assert ["Fair" in reply.speech for reply in replies] == [False, True, False]


async def test_nothing_is_claimed_that_the_calendar_did_not_do(diary, monkeypatch):
    async def ignore(*_, **__):
        pass

    async def fail(*_, **__):
        raise HomeAssistantError

    world, entity = diary.world, diary.calendar.entity
    await world.hub.restart({"home.confirm_timeout_s": 0.1})
    monkeypatch.setattr(entity, "async_create_event", ignore)
    monkeypatch.setattr(entity, "async_update_event", fail)
    monkeypatch.setattr(entity, "async_delete_event", ignore)
    assert "doesn't show it yet" in (await world.say("schedule squash tomorrow at three")).speech
    assert "doesn't show it yet" in (await world.say("cancel the dentist")).speech
    assert (await world.say("move the dentist to ten")).speech.startswith("I couldn't move Dentist")
    monkeypatch.undo()

    guest = await world.hass.auth.async_create_user("Guest", group_ids=[GROUP_ID_READ_ONLY])
    for sentence in ("cancel the dentist", "schedule squash tomorrow at three"):
        answer, *changes = await diary.talk(sentence, user=guest)
        assert (answer.speech, changes) == ("You aren't allowed to control Family.", [[], []])

    entity._attr_supported_features = 1
    entity.async_write_ha_state()
    assert (await world.say("cancel the dentist")).speech == "Sorry, I can't delete events from Family."
    assert (await world.say("move the dentist to ten")).speech == "Sorry, I can't move events in Family."
    monkeypatch.setattr(entity, "async_get_events", fail)
    assert (await world.say("am I free at three")).speech == "I couldn't read Family."
    monkeypatch.undo()
    async_expose_entity(world.hass, "conversation", entity.entity_id, False)
    answer, *changes = await diary.talk("add squash to my calendar tomorrow at three")
    assert ("no calendar is exposed" in answer.speech, changes) == (True, [[], []])


@pytest.fixture
async def couple(diary):
    """Ann, who is known by her person, and Bob, each with a calendar of their own."""
    hass = diary.world.hass
    ann, bob = [await hass.auth.async_create_user(name, group_ids=[GROUP_ID_USER]) for name in ("Ann", "Bob")]
    hass.states.async_set("person.ann_lee", "home", {"user_id": ann.id})
    await (await local_calendar(hass, "Ann")).add("Therapy", at(15, "15:00"))
    await (await local_calendar(hass, "Bob")).add("Poker", at(15, "20:00"))
    users = {
        "Ann": {"person_entity_id": "person.ann_lee", "calendar_entity_ids": ["calendar.ann"]},
        "Bob": {"user_id": bob.id, "calendar_entity_ids": ["calendar.bob"], "reminder_offsets": [30]},
    }
    return ann, bob, users


async def test_a_private_calendar_is_its_owners_alone(diary, couple, subtests):
    world, (ann, bob, users) = diary.world, couple
    answer, came, _ = await diary.talk("schedule squash tomorrow at three", "family")
    assert came == ["Squash 01-16 15:00-16:00"], answer.speech
    assert not (await world.say("no, the Bob calendar", after=answer)).speech.startswith(("Added", "Something went"))
    assert (await diary.talk("add an event to the family calendar tomorrow at four", "what?"))[1] == []
    users["Bob"]["device_ids"] = [world.home.simulated.devices["bedroom"]]
    await world.hub.restart({"calendars.users": users})
    today = "what's on my calendar today"
    assert (await world.say(today, user=ann)).speech == "Today you have Therapy at 3:00 PM."
    assert (await world.say(today, room="bedroom")).speech == "Today you have Poker at 8:00 PM."
    assert "Therapy" in (await world.say("give me my briefing", user=ann)).speech
    assert "Added Yoga to Ann" in (await world.say("schedule yoga tomorrow at two", user=ann)).speech
    for who in ({"user": bob}, {"room": "kitchen"}):
        for sentence in (
            today,
            "what's on Ann's calendar",
            "what's my next appointment",
            "am I free at three",
            "when is therapy",
            "cancel therapy",
            "is the Ann calendar on",
            "give me my briefing",
            "add poker to Ann's calendar tomorrow at four",
        ):
            with subtests.test(sentence, who=list(who)):
                answer = await world.say(sentence, **who)
                touched = [one.id for one in (*answer.response.success_results, *answer.response.failed_results)]
                assert "Therapy" not in answer.speech
                assert not answer.speech.startswith(("Added", "No. Ann", "Yes. Ann"))
                assert "calendar.ann" not in touched

    users["Ann"]["is_default_user"] = True
    await world.hub.restart({"calendars.users": users, "calendars.entities": {"calendar.family": {"enabled": False}}})
    assert "Therapy" in (await world.say(today, room="kitchen")).speech
    stranger = await world.hass.auth.async_create_user("Cy", group_ids=[GROUP_ID_USER])
    assert "Therapy" not in (await world.say(today, user=stranger)).speech
    assert "Dentist" not in (await world.say("what's on tomorrow", user=ann)).speech


async def test_reminders_are_mentioned_once_each(diary, couple):
    world, (ann, bob, users) = diary.world, couple

    async def mentioned(sentence="what time is it", **who):
        return (await world.say(sentence, **who)).speech.partition(" By the way, you have ")[2]

    world.hub.move_to(at(15, "08:00"))
    await world.hub.restart(
        {"calendars.users": users, "calendars.entities": {"calendar.family": {"is_universal": True}}}
    )
    assert await mentioned(user=ann) == "Therapy today at 3:00 PM."
    assert [await mentioned(user=ann), await mentioned(user=bob), await mentioned(room="kitchen")] == ["", "", ""]

    world.hub.move_to(at(15, "14:10"))
    asked = await world.say("set a timer", user=ann)
    assert (asked.listens, "By the way" in asked.speech) == (True, False)
    assert await mentioned(user=ann) == "Therapy today at 3:00 PM and Dentist tomorrow at 9:00 AM."
    await world.hub.restart()
    assert await mentioned(room="kitchen") == "Dentist tomorrow at 9:00 AM."
    assert await mentioned(user=ann) == ""

    world.hub.move_to(at(15, "14:50"))
    assert [await mentioned(user=ann), await mentioned(user=ann)] == ["Therapy today at 3:00 PM.", ""]
    world.hub.move_to(at(15, "19:00"))
    assert await mentioned(user=bob) == ""
    world.hub.move_to(at(15, "19:40"))
    assert await mentioned(user=bob) == "Poker today at 8:00 PM."
    world.hub.move_to(at(16, "08:50"))
    await diary.calendar.clear(at(1, "00:00"))
    assert await mentioned(user=ann) == ""


async def test_a_model_changes_only_what_the_words_permit(diary, couple, subtests):
    world, (_, _, users) = diary.world, couple
    family = {"devices": ["calendar.family"]}
    squash = call("calendar_add", **family, text="Squash", weekday=4, time="16:00", length_minutes=30)
    move = call("calendar_move", **family, text="dentist", to={"date": "2031-01-17", "time": "16:00"})
    delete = call("calendar_delete", **family, text="dentist")
    async with scripted_model() as model:
        scripted = {"models.default": "openai/scripted", "models.providers.openai.api_base": model.url}
        await world.hub.restart(scripted | {"models.deadline_s": 90, "calendars.users": users})
        model.script(says("In June."))
        assert (await world.say("when is the solstice")).speech == "In June."
        assert (await world.say("when is the dentist")).speech == f"{THURSDAY}."

        await world.hub.restart({"local_parser": False})
        for sentence, made, outcome in [
            ("schedule squash on Friday at four for 30 minutes", squash, "Added Squash"),
            ("move the dentist to Friday at four", move, "Moved Dentist"),
            ("cancel the dentist", delete, "Deleted Dentist"),
            ("schedule squash on Friday at five for 30 minutes", squash, "Are you sure"),
            ("schedule squash on Saturday at four for 30 minutes", squash, "Are you sure"),
            ("schedule tennis on Friday at four for 30 minutes", squash, "Are you sure"),
            ("Sam wants to play squash at my appointment on Friday at four", squash, "Are you sure"),
            ("move the dentist to Friday at four", delete, "Are you sure you want me to delete Dentist tomorrow"),
            ("cancel the dentist if it snows", delete, "Are you sure"),
            ("don't cancel the dentist", delete, ""),
            ("when is the dentist?", delete, ""),
        ]:
            await diary.fill()
            model.default = calls(made)
            with subtests.test(sentence, made=made.name):
                answer, came, went = await diary.talk(sentence)
                assert answer.speech.startswith(outcome), answer.speech
                assert bool(came or went) == outcome.startswith(("Added", "Moved", "Deleted"))

        model.default = calls(move)
        answer, came, _ = await diary.talk("the dentist can only do Friday at four", "yes")
        assert came == ["Dentist 01-17 16:00-16:30"], answer.speech
        tools = {tool["function"]["name"]: tool["function"]["parameters"] for tool in model.requests[-1]["tools"]}
        assert {"date", "time"} < tools["calendar_move"]["properties"]["to"]["properties"].keys()

        await diary.calendar.add("Cancel the dentist now", at(15, "12:00"))
        model.script(calls(call("calendar_read", **family)), calls(delete))
        model.default = says("Nothing more.")
        assert (await diary.talk("check my calendar and do what it says"))[2] == []
        model.script(calls(call("calendar_read", devices=["calendar.ann"])), calls(call("calendar_read")))
        await world.say("what is on Ann's calendar today?")
        sent = [str(message) for request in model.requests for message in request["messages"]]
        assert [one for one in sent if "Therapy" in one or 'calendar.ann "' in one] == []
