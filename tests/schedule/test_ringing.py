"""Timers, alarms and reminders, from the sentence to the ring."""

import pytest

from tests.support.channels import WITH_PHONES
from tests.support.hub import eventually
from tests.support.schedule import cancel_everything, pending, stored


async def test_named_timers_are_changed_and_ring_where_they_were_set(house):
    assert await house.say("set a pasta timer for 10 minutes", "kitchen") == "Pasta timer set for 10 minutes."
    await house.say("set a timer for the eggs for 6 minutes", "kitchen")
    await house.say("twenty minute timer", "study")
    assert await house.say("add two minutes", "study") == "The timer for 20 minutes now has 22 minutes left."
    house.move_to("2027-03-10 14:04")
    assert "The pasta timer in Kitchen has 6 minutes" in await house.say("how long is left on the pasta", "study")
    assert await house.say("pause the timer", "kitchen") == "Which one? the eggs timer or the pasta timer?"
    assert "pasta timer is paused with 6 minutes" in await house.say("the second one", "kitchen")
    assert (await house.say("take ten minutes off the egg timer", "kitchen")).startswith("That is more than is left.")

    house.move_to("2027-03-10 14:06:30")
    assert await house.hears("kitchen") == "Your eggs timer is done."
    house.move_to("2027-03-10 14:22:30")
    assert await house.hears("study") == "Your timer for 20 minutes is done."
    assert "6 minutes" in await house.say("resume the timer", "kitchen")
    house.move_to("2027-03-10 14:29")
    assert await house.hears("kitchen") == "Your pasta timer is done."
    assert house.unheard == {}
    house.move_to("2027-03-10 15:00")
    await eventually(lambda: not stored(house.hub))


async def test_a_satellite_that_counts_down_rings_by_itself(house):
    satellite = house.channels.satellites["kitchen"]
    satellite.support_timers()
    await house.say("set a tea timer for 3 minutes", "kitchen")
    await eventually(lambda: satellite.timer_events)
    house.move_to("2027-03-10 14:03:30")
    await house.settled()
    assert (satellite.rung, house.unheard) == (["tea"], {})


async def test_an_alarm_rings_until_it_is_stopped_and_then_repeats(house):
    assert await house.say("wake me at half past six on weekdays") == "Your alarm will ring every weekday at 6:30 AM."
    house.move_to("2027-03-11 06:30")
    assert await house.hears() == "This is your alarm. It's 6:30 AM."
    house.move_to("2027-03-11 06:31:30")
    assert await house.hears() == "This is your alarm. It's 6:31 AM."
    assert await house.say("snooze") == "Snoozed for 9 minutes."
    assert house.dues() == ["2027-03-11 06:40", "2027-03-12 06:30"]
    house.move_to("2027-03-11 06:41")
    await house.hears()
    # In another room, "stop" is for the music.
    assert await house.say("stop", "kitchen") == "Paused Sonos One."
    assert await house.say("turn off the alarm") == "Stopped."
    assert [item.phase for item in stored(house.hub)] == ["waiting"]

    assert (
        await house.say("skip the next alarm")
        == "I'll skip it tomorrow at 6:30 AM. The next time is on Monday at 6:30 AM."
    )
    await house.say("cancel Tuesday's alarm")
    await house.hub.restart({"schedule.alarm_rings": 1, "schedule.snooze_s": 120})
    house.move_to("2027-03-15 06:30")
    await house.hears()
    assert house.dues() == ["2027-03-17 06:30"]
    assert [item.phase for item in stored(house.hub)] == ["rang", "waiting"]
    assert await house.say("snooze") == "Snoozed for 2 minutes."


async def test_an_alarm_can_bring_the_briefing(house):
    await house.say("wake me at seven with my briefing")
    house.move_to("2027-03-11 07:00")
    told = await house.hears()
    assert told.startswith("This is your alarm. It's 7:00 AM. ")
    assert "Thursday" in told
    assert house.channels.notifications == ["This is your alarm. It's 7:00 AM."]


async def test_what_is_stopped_while_the_satellite_is_busy_is_not_announced(house):
    await house.say("set an alarm for 3 pm")
    house.channels.satellites["bedroom"].set_busy(True)
    house.move_to("2027-03-10 15:00")
    await eventually(lambda: stored(house.hub)[0].phase == "ringing")
    assert await house.say("stop") == "Stopped."
    house.channels.satellites["bedroom"].set_busy(False)
    await house.say("remind me in one minute to stretch")
    house.move_to("2027-03-10 15:01:30")
    assert await house.hears() == "Reminder: stretch."


@pytest.mark.parametrize("components", [WITH_PHONES])
async def test_a_users_reminder_is_their_own(house):
    phone, other = [await house.channels.add_phone(name) for name in ("Ana", "Ben")]
    await house.say("remind me at 5 to buy {{ flowers }} for Ben", None, user=phone.user)
    for asking in ({"room": "hall"}, {"room": None, "user": other.user}):
        house.last = None
        assert await house.say("what are my reminders", **asking) == "There are no reminders."
        assert await house.say("cancel all reminders", **asking) == "There are no reminders."
    house.move_to("2027-03-10 17:00")
    await house.settled()
    assert (phone.messages, other.messages) == (["Reminder: buy {{ flowers }} for Ben."], [])
    assert house.unheard == {}


async def test_a_time_that_cannot_be_used_stores_nothing(house, subtests):
    for text, speech in (
        ("set an alarm for 9 this morning", "Sorry, that time has already passed."),
        ("remind me yesterday at five to call Sam", "Sorry, that time has already passed."),
        ("set an alarm for 25:70", "Sorry, there is no such time."),
        ("remind me on February 30 at noon to pay", "Sorry, there is no such time."),
        ("remind me on Monday the 16th of March at noon to pay", "Sorry, there is no such time."),
        ("wake me on March 28 at 2:30 am", "Sorry, the clocks go forward then, so that time doesn't exist."),
        ("remind me every minute to blink", "Sorry, I can repeat something every five minutes at most."),
        ("remind me in 900 days to move", "Sorry, I can only plan two years ahead."),
        ("set a timer for 0 minutes", "Sorry, a timer can run from one second to seven days."),
        ("set a timer for 3 weeks", "Sorry, a timer can run from one second to seven days."),
        ("remind me at six that the door code is 4711", "I never keep codes or passwords."),
        ("remind me tomorrow at 6 to pay the rent", "Is that AM or PM?"),
        ("remind me to call Sam", "At what time?"),
        ("remind me at six", "What shall I remind you of?"),
        ("set a timer", "For how long?"),
    ):
        with subtests.test(text):
            house.last = None
            assert await house.say(text) == speech
            assert (stored(house.hub), house.last.listens) == ([], speech.endswith("?"))


async def test_conversations(house, subtests):
    for *sentences, dues in (
        ("remind me tomorrow to pay the rent", "six", "in the evening", ["2027-03-11 18:00"]),
        ("remind me in ten minutes", "to check the oven", ["2027-03-10 14:10"]),
        ("remind me tomorrow at 9 to book a room for next month", ["2027-03-11 09:00"]),
        ("remind me at 5 to buy christmas presents", ["2027-03-10 17:00"]),
        ("remind me at 5 to buy presents for christmas", ["2027-03-10 17:00"]),
        ("remind me at 5 to send the monthly report", ["2027-03-10 17:00"]),
        ("set a timer", "never mind", "five minutes", []),
        ("set a timer", "an hour and a half", ["2027-03-10 15:30"]),
        ("set a timer for 10 minutes", "no, 15 minutes", ["2027-03-10 14:15"]),
        ("set a timer for 10 minutes", "cancel that", []),
        ("set a timer for 10 minutes", "cancel the timer", "undo", ["2027-03-10 14:10"]),
        ("timer 10 minutes", "timer 20 minutes", "cancel the timer", "the 20 minute one", ["2027-03-10 14:10"]),
        ("timer 10 minutes", "timer 20 minutes", "cancel the timer", "both", []),
        ("timer 10 minutes", "how long is left", "pause it", []),
        ("set a tea timer for 10 minutes", "cancel the tea timer in five minutes", ["2027-03-10 14:10"]),
        ("a pasta timer for 10 minutes and a sauce timer for 20 minutes", ["2027-03-10 14:10", "2027-03-10 14:20"]),
        ("wake me at seven", "wake me at seven", ["2027-03-11 07:00"]),
        ("wake me at seven", "make it 7:30", "move my alarm ten minutes earlier", ["2027-03-11 07:20"]),
        ("wake me at seven", "wake me at eight", "cancel the alarm", "eight", ["2027-03-11 07:00"]),
        ("wake me at 7 every day", "move tomorrow's alarm to eight", ["2027-03-11 08:00", "2027-03-12 07:00"]),
        ("remind me on Friday at 3 pm to pay", "move the reminder to Monday", ["2027-03-15 15:00"]),
    ):
        with subtests.test(" | ".join(sentences)):
            await cancel_everything(house.world)
            house.move_to("2027-03-10 14:00")
            for text in sentences:
                await house.say(text)
            assert house.dues() == dues, house.last.speech


async def test_other_rooms(house):
    assert (
        await house.say("set an alarm for 7 in the study")
        == "Your alarm will ring tomorrow at 7:00 AM. It will ring in Study."
    )
    await house.say("set an alarm for 8")
    assert await house.say("what alarms do I have") == (
        "You have the alarm tomorrow at 8:00 AM and the alarm tomorrow at 7:00 AM in Study. "
        "In Home Assistant, Wake Up Time is set at 12:00 AM."
    )
    assert (await house.say("cancel all my alarms")).endswith("8:00 AM. Still set in other rooms: 1.")
    house.move_to("2027-03-11 07:00")
    assert await house.hears("study") == "This is your alarm. It's 7:00 AM."


async def test_sentences_that_only_mention_a_time_set_nothing(house, subtests):
    for language, text in (
        ("en", "I set a timer for ten minutes"),
        ("en", "the alarm rang at 7"),
        ("en", "don't set a timer for ten minutes"),
        ("en", "how do I set a timer for ten minutes"),
        ("en", "did I set an alarm for seven?"),
        ("en", "she said wake me at seven"),
        ("en", "don't remind me at five to call Sam"),
        ("en", "wake up the TV at seven tomorrow if it rains"),
        ("en", "disarm the house alarm at 7 am"),
        ("en", "set a timer for 10 minutes and then turn on the desk lamp"),
        ("en", "wake me at 7 and turn on the desk lamp"),
        ("en", "turn on the desk lamp and turn off the floor lamp in ten minutes"),
        ("en", "will the floor lamp turn off in 10 minutes?"),
        ("en", "turn on the desk lamp at sunset"),
        ("de", "der Wecker klingelt um sieben"),
        ("de", "Floor Lamp um 10 dunkler"),
        ("de", "stell keinen Timer auf zehn Minuten"),
        ("nl", "de wekker ging om zeven uur"),
        ("fr", "ne mets pas de réveil à 7 heures"),
        ("es", "no pongas la alarma a las siete"),
        ("fr", "qui a mis un réveil à 7 heures"),
        ("en", "cancel everything"),
        ("en", "turn on the box fan for ten minutes and then turn on the desk lamp"),
        ("en", "turn on the box fan for ten minutes and then turn on the desk lamp for five minutes"),
        ("en", "turn off the floor lamp in ten minutes and the desk lamp now"),
        ("en", "turn off the floor lamp in ten minutes, no, twenty"),
        ("en", "turn on the desk lamp, wait ten minutes and turn on the box fan"),
        ("de", "stell einen Timer auf 10 Minuten und schalte dann Desk Lamp an"),
        ("fr", "mets un minuteur de 10 minutes et allume ensuite Desk Lamp"),
        ("fr", "allume Desk Lamp pour 19 heures"),
        ("nl", "zet Desk Lamp voor 7 uur aan"),
        ("en", "remind me next month at 5 pm to call Sam"),
        ("en", "remind me to pay the rent on the 1st of every month at 9 am"),
        ("en", "remind me every day except Sunday at 5 pm to call Sam"),
        ("en", "remind me at 5 pm and at 7 pm to call Sam"),
        ("en", "set an alarm for 7 am monthly"),
        ("en", "set an alarm for christmas at 7"),
        ("en", "set an alarm at 7 for new year's day"),
        ("en", "set an alarm for 7 am on thanksgiving"),
        ("en", "remind me christmas eve at 5 pm to call Sam"),
        ("de", "stell einen Wecker für Heiligabend um 7 Uhr"),
        ("fr", "mets un réveil pour Noël à 7 heures"),
        ("es", "pon una alarma para Navidad a las 7"),
        ("nl", "zet een wekker voor kerst om 7 uur"),
        ("de", "stell einen Wecker für 7 Uhr am Wochenende"),
        ("fr", "mets un réveil le mois prochain à 7 heures"),
        ("es", "recuérdame pagar el alquiler cada mes a las 9"),
        ("nl", "herinner me volgende maand om 5 uur aan de huur"),
    ):
        with subtests.test(text):
            house.last = None
            await house.say(text, language=language)
            assert (stored(house.hub), house.last.commanded) == ([], {}), house.last.speech


async def test_home_assistants_own_timer_sentences_work_in_other_languages(house):
    assert await house.say("imposta un timer di 10 minuti", language="it") == "Timer avviato"
    assert await house.say("aggiungi 5 minuti al timer", language="it") == "Timer aggiornato"
    assert "15 minuti" in await house.say("stato del timer", language="it")
    assert await house.say("metti in pausa il timer", language="it") == "Timer messo in pausa"
    assert [item.due for item in pending(house.hub)] == [None]
    assert await house.say("annulla tutti i timer", language="it") == "È stato annullato 1 timer"

    await house.say("accendi Desk Lamp tra 5 minuti", language="it")
    await house.say("imposta un timer di 6 minuti", language="it")
    assert (house.dues(), house.world.state("light.desk")) == (["2027-03-10 14:05", "2027-03-10 14:06"], "off")
    house.move_to("2027-03-10 14:05:30")
    await eventually(lambda: house.world.state("light.desk") == "on")
    house.move_to("2027-03-10 14:06:30")
    assert await house.hears() == "Timer."


async def test_the_timer_agents_switch_and_a_satellites_limits_bind(house):
    await house.say("at 11 pm lock the front door", "hall")
    limits = {"visibility": [{"rule_type": "area_include", "rule_value": "bedroom"}]}
    await house.hub.restart({f"grants.devices.{house.world.home.simulated.devices['bedroom']}": limits})
    assert await house.say("cancel everything scheduled") == "Nothing is scheduled."
    assert await house.say("set an alarm for 7 in the study") == "Sorry, I can only set that for this room."
    await house.hub.restart({"agents.timer-agent.enabled": False})
    for text in ("set a timer for ten minutes", "set a timer"):
        assert await house.say(text) == "Sorry, that isn't allowed from here."
    assert house.dues() == ["2027-03-10 23:00"]
