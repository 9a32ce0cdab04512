"""A model sets timers and commands for later, at the time that the speaker said and no other."""

import json

import pytest

from rig.scripted_model import call, calls
from tests.support.schedule import ZONE, at, pending


@pytest.fixture
def settings():
    return {"local_parser": False}


def lamp(**timing):
    return call("device_turn", devices=["light.desk"], state="on", **timing)


@pytest.fixture(autouse=True)
async def _afternoon(hass, hub):
    await hass.config.async_update(time_zone=ZONE.key)
    hub.move_to(at("2027-03-10 14:00"))


async def test_one_call_is_enough_and_none_is_cached(thinking, model, subtests):
    watch = call("watch_start", devices=["cover.garage"], state="open")
    for text, made, speech in (
        ("the eggs need seven minutes", call("timer_start", seconds=420, name=None), "Timer set for 7 minutes."),
        (
            "I have to be up at six tomorrow",
            call("alarm_clock_set", time="06:00", day=1),
            "Your alarm will ring tomorrow at 6:00 AM.",
        ),
        (
            "nag me at 5 pm about the rent",
            call("reminder_set", time="17:00", text="rent"),
            "I'll remind you today at 5:00 PM: rent.",
        ),
        ("switch the desk lamp on in ten minutes", lamp(start_in_seconds=600), "I'll turn on Desk Lamp in 10 minutes."),
        ("turn on the desk lamp at 7 pm", lamp(start_time="19:00"), "I'll turn on Desk Lamp today at 7:00 PM."),
        ("tell me when the garage door opens", watch, "I'll tell you when Garage Door is open."),
    ):
        for attempt in ("first", "again"):
            with subtests.test(f"{text}, {attempt}"):
                model.requests.clear()
                model.default = calls(made)
                answer = await thinking.say(text, room="study")
                assert (answer.speech, answer.commanded, len(model.requests)) == (speech, {}, 1)
                offered = {
                    tool["function"]["name"]: tool["function"]["parameters"] for tool in model.requests[0]["tools"]
                }
                assert json.loads(made.arguments).keys() <= offered[made.name]["properties"].keys()
                assert len(json.dumps(model.requests[0])) < 8000


async def test_a_time_that_was_not_said_is_asked_about(thinking, model, subtests):
    model.default = calls(call("timer_start", seconds=600))
    await thinking.say("timer for ten minutes", room="study")
    for text, made in (
        ("the eggs need seven minutes", call("timer_start", seconds=7)),
        ("wake me at six", call("alarm_clock_set", time="07:00")),
        ("wake me at six", call("alarm_clock_set", time="06:00", every="day")),
        ("don't wake me at six", call("alarm_clock_set", time="06:00")),
        ("turn on the desk lamp in ten minutes", lamp(start_in_seconds=10)),
        ("turn on the desk lamp in ten minutes", lamp(for_seconds=600)),
        ("turn on the desk lamp", lamp(start_time="19:00")),
        ("that timer is a fine thing", call("schedule_cancel", kind="timer")),
    ):
        with subtests.test(f"{text}: {made}"):
            model.default = calls(made)
            answer = await thinking.say(text, room="study")
            assert answer.speech.startswith("Are you sure")
            assert (answer.commanded, len(pending(thinking.hub))) == ({}, 1)
    model.default = calls(call("schedule_cancel", kind="timer"))
    assert (await thinking.say("get rid of the timer", room="study")).speech.startswith("Cancelled")


async def test_a_model_that_forgets_the_time_is_told_and_may_try_again(thinking, model):
    model.script(calls(lamp()), calls(lamp(for_seconds=3600)))
    answer = await thinking.say("turn on the desk lamp for an hour", room="study")
    assert answer.speech == "Turned on Desk Lamp. I'll change that back in 1 hour."
