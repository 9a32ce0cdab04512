"""Personality in the first prompt, and the rewrite agent."""

import asyncio
from typing import get_args

import pytest

from agenthub.config.models import PersonalityConfig
from agenthub.wording.personality import personality
from rig.scripted_model import fails, hangs, says
from tests.support.hub import eventually
from tests.support.voice import SSE, speech_of, voice_of

REWRITING = {"personality.preset": "butler", "personality.rewrite.enabled": True, "personality.rewrite.timeout_s": 60}
ON, DIM, ASK = "turn on the desk lamp", "set the desk lamp to 40 percent", "is the desk lamp on"
BROKEN, BOTH, MILK = "turn on the left bedside lamp", "turn on the bedside lamps", "add tea to the shopping list"
GOOD = "The Desk Lamp is on, sir."
KEPT = [
    (ON, "en", GOOD),
    (DIM, "en", "I've set the Desk Lamp to forty percent, sir."),
    (ASK, "en", "No, sir, the Desk Lamp is off."),
    (BOTH, "en", "The Right Bedside Lamp is on. I'm afraid the Left Bedside Lamp is unavailable."),
    (MILK, "en", "I have added tea to your Shopping List, sir."),
    ("schalte Desk Lamp ein", "de", "Sehr wohl, ich habe Desk Lamp eingeschaltet."),
]
REFUSED = [
    (ON, says()),
    (ON, says(GOOD, finish="length")),
    (ON, says(GOOD, '<tool_call>{"name": "light_set"}')),
    (ON, says(GOOD, " It is my very great pleasure and my privilege to serve." * 2)),
    (ON, says(GOOD, " Anything else?")),
    (ON, says("The Desk Lamp is off, sir.")),
    (ON, says("The Floor Lamp is on, sir.")),
    (ON, says("It is on, sir.")),
    (ON, says("The Desk Lamp and the fan are on, sir.")),
    (ON, says("The Desk Lamp is on at fifty, sir.")),
    (ON, says("I couldn't turn on the Desk Lamp.")),
    (ON, says("I tried to turn on the Desk Lamp.")),
    (DIM, says("Set Desk Lamp to 14 percent.")),
    (DIM, says("Set Desk Lamp to 40 degrees.")),
    (DIM, says("Set Desk Lamp as you wished.")),
    (ASK, says("Yes. Desk Lamp is off.")),
    (ASK, says("No. I have turned the Desk Lamp off.")),
    (BOTH, says("Turned on Right Bedside Lamp. Left Bedside Lamp is ready.")),
    (BOTH, says("Turned on Left Bedside Lamp. Right Bedside Lamp is unavailable.")),
    (BOTH, says("Turned on Right Bedside Lamp and Left Bedside Lamp.")),
    (MILK, says("Added biscuits to Shopping List.")),
    (MILK, says("Removed tea from Shopping List.")),
    ("close the kitchen blind", says("Opened Kitchen Blind.")),
    ("is the front door locked", says("Yes. Front Door is unlocked.")),
    (ON, says(GOOD, cut=True)),
    (ON, fails(429)),
]


@pytest.fixture
def settings():
    return REWRITING


@pytest.fixture
async def voice(thinking):
    async with voice_of(thinking.hub) as voice:
        yield voice


def reset(world):
    world.reset()
    world.set("light.bedside_left", available=False)


def test_every_preset_has_words_of_its_own():
    presets = get_args(PersonalityConfig.model_fields["preset"].annotation)
    prompts = [personality(PersonalityConfig(preset=preset)) for preset in presets]
    assert (prompts[0], len(set(prompts))) == ("", len(presets))


async def test_the_personality_shapes_an_answer_in_the_first_call(thinking, model, voice):
    for settings, expected in (
        ({}, personality(PersonalityConfig(preset="butler"))),
        ({"personality.prompt": "Speak in rhymes."}, "Speak in rhymes."),
    ):
        await thinking.hub.restart(settings)
        model.requests.clear()
        model.script(says("Herman Melville, sir."))
        assert (await voice.say("who wrote Moby Dick"))["speech"] == "Herman Melville, sir."
        (request,) = model.requests
        assert expected in request["messages"][0]["content"]
    assert "butler" not in str(request)


async def test_the_action_has_run_before_the_rewrite_is_asked_for(thinking, model, voice):
    gate = asyncio.Event()
    model.script(says("**The Desk Lamp** is on, sir. 🎩", gate=gate))
    turn = asyncio.create_task(voice.post({"text": ON}, SSE))
    await eventually(lambda: model.requests)
    assert (thinking.state("light.desk"), turn.done()) == ("on", False)
    gate.set()
    _, frames = await turn
    assert (speech_of(frames), frames[-1]["outcome"]) == (GOOD, "done")
    (request,) = model.requests
    system, user = request["messages"]
    assert ("butler" in system["content"], user["content"]) == (True, "Turned on Desk Lamp.")
    assert not request.get("tools")


async def test_a_rewrite_that_keeps_the_facts_is_spoken(thinking, model, voice):
    for text, language, rewrite in KEPT:
        reset(thinking)
        model.script(says(rewrite))
        assert (await voice.say(text, language=language))["speech"] == rewrite


@pytest.mark.parametrize("settings", [{**REWRITING, "models.cooldown_s": 0, "api.turns_per_minute": 1000}])
async def test_a_rewrite_that_fails_or_changes_a_fact_gives_way(thinking, model, voice):
    for text, answer in REFUSED:
        reset(thinking)
        model.requests.clear()
        model.script(answer)
        speech = (await voice.say(text))["speech"]
        assert [request["messages"][-1]["content"] for request in model.requests] == [speech], answer


@pytest.mark.parametrize("settings", [{**REWRITING, "personality.rewrite.timeout_s": 0.2}])
async def test_a_late_rewrite_gives_way(model, voice):
    model.script(hangs())
    assert (await voice.say(ON))["speech"] == "Turned on Desk Lamp."


async def test_what_is_never_rewritten(thinking, model, voice):
    assert (await voice.say("turn on the ceiling light"))["voice_followup"]
    reset(thinking)
    assert (await voice.say(BROKEN))["speech"] == "Left Bedside Lamp is unavailable."
    assert (await voice.say("spegni Desk Lamp", language="it"))["outcome"] == "done"
    await thinking.hub.restart({"personality.rewrite.enabled": False})
    assert (await voice.say(ON))["speech"] == "Turned on Desk Lamp."
    assert model.requests == []
