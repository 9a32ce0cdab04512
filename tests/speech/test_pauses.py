"""Risk, and the three spoken questions."""

import asyncio

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.helpers import entity_registry as er

from agenthub.actions.definition import Certainty, Hazard, Ready
from agenthub.actions.risk import needs_approval
from agenthub.config.document import RiskConfig
from agenthub.core.plan import Chooser


async def test_which_one(world, subtests):
    for sentence, reply, entity_ids in [
        ("turn on the bedside lamp", "the left one", ["light.bedside_left"]),
        ("turn on the bedside lamp", "Right.", ["light.bedside_right"]),
        ("turn on the bedside lamp", "the second one please", ["light.bedside_right"]),
        ("turn on the bedside lamp", "both", ["light.bedside_left", "light.bedside_right"]),
        ("turn on the ceiling light", "the one in the lounge", ["light.living_ceiling"]),
        ("turn on the lights", "in the kitchen", ["light.spots", "light.worktop"]),
        ("turn on the light", "the desk lamp", ["light.desk"]),
        ("turn on the bedside lamp", "never mind", []),
        ("turn on the bedside lamp", "not the left one", []),
        ("turn on the bedside lamp", "turn on the hall light", ["light.hall"]),
    ]:
        with subtests.test(reply):
            world.reset()
            asked = await world.say(sentence)
            assert asked.speech.startswith("Which one?")
            assert (asked.listens, asked.commanded) == (True, {})
            answered = await world.say(reply, after=asked)
            assert (answered.commanded, answered.listens) == (dict.fromkeys(entity_ids, 1), False), answered.speech


async def test_the_rest_of_a_sentence_waits_for_the_answer(world):
    asked = await world.say("turn on the hall light, turn on the ceiling light and open the kitchen blind")
    assert asked.speech == "Turned on Hall Light. Which one? Ceiling Light in Bedroom or Ceiling Light in Living Room?"
    answered = await world.say("bedroom", after=asked)
    assert answered.commanded == {"light.bedroom_ceiling": 1, "cover.kitchen_blind": 1}


async def test_an_unmistakable_risky_command_runs_at_once(world, subtests):
    for sentence, room, entity_id in [
        ("open the garage door", None, "cover.garage"),
        ("open the garage", None, "cover.garage"),
        ("open the gate", None, "cover.gate"),
        ("unlock the back door", None, "lock.back"),
        ("unlock the door", "hall", "lock.front"),
        ("unlock the kitchen lock", None, "lock.back"),
    ]:
        with subtests.test(sentence):
            assert (await world.say(sentence, room=room)).commanded == {entity_id: 1}


async def test_a_guessed_risky_target_is_confirmed(world, subtests):
    for sentence, deed, entity_id in [
        ("unlock the frunt door", "unlock Front Door", "lock.front"),
        ("unlock the front", "unlock Front Door", "lock.front"),
        ("open the front door", "open Front Door", "lock.front"),
        ("open the side motor", "open Side Gate Motor", "cover.gate"),
        ("garage door open", "open Garage Door", "cover.garage"),
    ]:
        with subtests.test(sentence):
            world.reset()
            asked = await world.say(sentence)
            assert (asked.speech, asked.listens, asked.commanded) == (f"Are you sure you want me to {deed}?", True, {})
            assert (await world.say("Yes, please.", after=asked)).commanded == {entity_id: 1}


async def test_a_pronoun_or_a_state_is_a_guess_and_closing_is_not_risky(world):
    closed = await world.say("close the garage door")
    assert (await world.say("open it", after=closed)).speech == "Are you sure you want me to open Garage Door?"
    world.set("lock.back", state="unlocked")
    world.set("lock.safe", state="unlocked")
    assert (await world.say("unlock the door")).speech == "Are you sure you want me to unlock Front Door?"
    assert (await world.say("lock the frunt door")).commanded == {"lock.front": 1}


async def test_only_a_plain_yes_in_time_from_the_same_speaker_approves(world, hass_admin_user):
    for reply in ("no", "yes but not now", "yes?", "what", "the garage door"):
        asked = await world.say("garage door open")
        declined = await world.say(reply, after=asked)
        assert (declined.commanded, (await world.say("yes", after=asked)).commanded) == ({}, {}), reply
    asked = await world.say("garage door open")
    assert (await world.say("yes")).commanded == {}
    assert (await world.say("yes", after=asked, user=hass_admin_user)).commanded == {}
    world.hub.clock_offset_s = 121
    assert (await world.say("yes", after=asked)).commanded == {}


async def test_two_answers_at_once_give_one_effect(world):
    asked = await world.say("garage door open")
    await asyncio.gather(world.say("yes", after=asked), world.say("yes", after=asked))
    assert world.home.simulated.entities["cover.garage"].commands == 1


async def test_an_approval_binds_to_its_targets(world):
    asked = await world.say("unlock the frunt door")
    er.async_get(world.hass).async_update_entity("lock.front", name="Porch")
    er.async_get(world.hass).async_update_entity("lock.back", name="Front Door")
    again = await world.say("yes", after=asked)
    assert (again.listens, again.commanded) == (True, {})
    async_expose_entity(world.hass, "conversation", "lock.back", False)
    assert (await world.say("yes", after=again)).commanded == {}


async def test_a_loose_match_is_offered_and_not_acted_on(world):
    asked = await world.say("turn on the disk lamp in the study and the holly light")
    assert (asked.speech.endswith("Did you mean Hall Light?"), asked.commanded) == (True, {"light.desk": 1})
    assert (await world.say("yes", after=asked)).commanded == {"light.hall": 1}


async def test_the_risk_settings(world):
    await world.hub.restart({"risk.confirm": "always", "risk.risky_entities": ["switch.coffee"]})
    for sentence in ("open the garage door", "turn off the coffee machine"):
        assert (await world.say(sentence)).speech.startswith("Are you sure")
    assert (await world.say("open the kitchen blind")).commanded == {"cover.kitchen_blind": 1}
    await world.hub.restart({"risk.confirm": "never"})
    assert (await world.say("unlock the frunt door")).commanded == {"lock.front": 1}


@pytest.mark.parametrize(
    ("hazard", "asked_of"),
    [
        (Hazard.NONE, set()),
        (Hazard.OPAQUE, {Chooser.MODEL, Chooser.MCP}),
        (Hazard.RISKY, {Chooser.MODEL, Chooser.MCP, Chooser.SCRIPT}),
    ],
)
def test_who_must_ask_about_an_unmistakable_target(hazard, asked_of):
    ready = Ready(hazard=hazard, certainty=Certainty.UNMISTAKABLE)
    assert {chooser for chooser in Chooser if needs_approval(ready, chooser, RiskConfig())} == asked_of


async def test_a_code_is_asked_for_passed_on_and_never_kept(world, caplog, subtests):
    for sentence, code, entity_id, state in [
        ("unlock the cellar hatch", "73914", "lock.safe", "unlocked"),
        ("unlock the cellar hatch", "It's seven three nine one four.", "lock.safe", "unlocked"),
        ("disarm the alarm", "the code is eighty-six two oh five", "alarm_control_panel.house", "disarmed"),
        ("disarm the alarm", "86-205", "alarm_control_panel.house", "disarmed"),
        ("disarm the alarm with code 86205, please", None, "alarm_control_panel.house", "disarmed"),
    ]:
        with subtests.test(code or sentence):
            world.reset()
            world.set("alarm_control_panel.house", state="armed_away")
            answer = await world.say(sentence)
            if code:
                assert (answer.speech, answer.listens) == ("What is the code?", True)
                await world.say(code, after=answer)
            assert world.state(entity_id) == state
    wrong = await world.say("73915", after=await world.say("unlock the cellar hatch"))
    assert wrong.speech == "I couldn't unlock Cellar Hatch. The code may be wrong."
    for stray in ("73914", "unlock the seller 73914", "unlock the shed with pin 73914", "um 73914 I think"):
        await world.say(stray, after=wrong)
    await world.hub.stop()
    kept = b"".join(file.read_bytes() for file in world.hub.data_dir.iterdir()).decode("latin-1")
    logged = " ".join(record.getMessage() for record in caplog.records if record.name.startswith("agenthub"))
    assert "unlock the cellar hatch" in kept
    for secret in ("73914", "73915", "86205", "86-205", "three nine", "two oh five"):
        assert secret not in kept + logged


async def test_a_default_code_needs_no_question(world):
    er.async_get(world.hass).async_update_entity_options("lock.safe", "lock", {"default_code": "73914"})
    assert (await world.say("unlock the cellar hatch")).speech == "Unlocked Cellar Hatch."
