"""Dry runs, answering a question by its id, undoing one turn, and why a turn went as it did."""

import asyncio
import re

import aiohttp
import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity

from rig.scripted_model import call, calls
from tests.support.admin import ADMIN
from tests.support.voice import sql

CODE = "73914"


def commands(world):
    return {key: device.commands for key, device in world.home.simulated.entities.items() if device.commands}


def stored(hub):
    """Every row, once the history has caught up."""
    tables = sql(hub.data_dir, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    return repr([sql(hub.data_dir, f"SELECT * FROM {name}") for (name,) in tables])


@pytest.fixture
def say(admin):
    async def say(text, conversation_id="talk", **fields):
        reply = await admin.post("chat", {"text": text, "conversation_id": conversation_id, **fields})
        return reply | {"trace": (await admin.get("traces"))["traces"][0]}

    return say


@pytest.fixture
def dry(admin):
    return lambda text, **fields: admin.post("chat/dry-run", {"text": text, **fields})


async def question(admin, conversation_id="talk"):
    (found,) = [one for one in (await admin.get("approvals"))["approvals"] if one["conversation_id"] == conversation_id]
    return found


async def test_a_dry_run_changes_nothing_and_agrees_with_the_turn(world, admin, say, dry):
    await say("turn on the hall light")
    await say("unlock the frunt door", "asked")
    sentences = {
        "turn on the lights": ({"area_id": "kitchen"}, "done", ["light.spots", "light.worktop"]),
        "schalte Desk Lamp ein": ({"language": "de"}, "done", ["light.desk"]),
        "set a pasta timer for ten minutes": ({}, "done", []),
        "remember that the key is under the mat": ({}, "done", []),
        "is the study window open": ({}, "answered", ["binary_sensor.study_window"]),
        "turn on the bedside lamp": ({}, "asked", ["light.bedside_left", "light.bedside_right"]),
        "unlock the frunt door": ({}, "asked", ["lock.front"]),
        f"unlock the cellar hatch with code {CODE}": ({}, "done", ["lock.safe"]),
        "if the kitchen window is open, turn on the coffee machine": ({}, "answered", []),
        "turn on the vivarium lamp": ({}, "no_target", []),
        "flibber the jabber": ({}, "not_understood", []),
        "undo that": ({"conversation_id": "talk"}, "done", ["light.hall"]),
        "yes": ({"conversation_id": "asked"}, "done", ["lock.front"]),
    }
    before, foreseen = (stored(world.hub), commands(world)), {}
    for text, (fields, outcome, entity_ids) in sentences.items():
        found = foreseen[text] = await dry(text, **fields)
        targets = sorted(one["entity_id"] for step in found["steps"] for one in step["targets"])
        assert (found["outcome"], targets, found["asks_first"]) == (outcome, entity_ids, outcome == "asked"), text
        assert CODE not in repr(found)
    await admin.get("analytics/overview")
    assert (stored(world.hub), commands(world)) == before
    assert foreseen["turn on the lights"]["steps"][0]["todo"].startswith("turn on ")
    for text, (fields, outcome, _) in sentences.items():
        real = await say(text, **{"conversation_id": text, **fields})
        assert (real["outcome"], real["trace"]["path"]) == (outcome, foreseen[text]["path"]), text
        assert foreseen[text]["speech"] in (None, real["speech"])
    await admin.post("chat/dry-run", {"text": " "}, status=422)
    speakers = await admin.get("chat/speakers")
    assert {"id": "living_room", "name": "Living Room"} in speakers["rooms"]
    assert {"code": "de", "has_grammar": True} in speakers["languages"]
    assert {"code": "it", "has_grammar": False} in speakers["languages"]


async def test_a_dry_run_names_the_agents_or_the_cached_plan_and_asks_no_model(world, model, admin, say, dry):
    await world.hub.restart(model.settings)
    glowy = "turn the desk lamp all glowy"
    found = await dry(glowy)
    assert (found["path"], found["outcome"], model.requests) == ("model", None, [])
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")))
    trace = (await say(glowy))["trace"]
    why = await admin.get(f"traces/{trace['trace_id']}/why")
    assert why["candidates"] == {one["entity_id"]: one["score"] for one in found["candidates"]}
    assert (why["agents"][0], why["names"]["light.desk"]) == (found["agents"][0], "Desk Lamp (Study)")
    assert [one["text"] for one in why["words"] if one["role"] == "unknown"] == ["glowy"]
    await say("what time is it")
    before, found = stored(world.hub), await dry(glowy)
    assert (found["path"], found["steps"][0]["todo"], len(model.requests)) == ("cache", "turn on Desk Lamp", 1)
    await admin.get("analytics/overview")
    assert stored(world.hub) == before
    await admin.post(f"traces/{trace['trace_id']}/undo")
    assert (await dry(glowy))["path"] == "model"


async def test_a_button_answers_its_own_question_once(world, admin, say):
    await say("unlock the frunt door")
    stale = await question(admin)
    assert (stale["kind"], stale["todo"]) == ("approval", "unlock Front Door")
    await say("unlock the frunt door")
    await admin.post(f"approvals/{stale['id']}", {"decision": "approve"}, status=409)
    path = f"approvals/{(await question(admin))['id']}"
    for wrong in ({}, {"option": "lock.front"}, {"text": "open the garage"}, {"decision": "approve", "code": "1"}):
        await admin.post(path, wrong, status=422)
    assert commands(world) == {}

    async def approve():
        url = f"{world.hub.url}/api/admin/{path}"
        async with aiohttp.request("POST", url, json={"decision": "approve"}, headers=ADMIN) as response:
            return response.status

    assert sorted(await asyncio.gather(approve(), approve(), approve())) == [200, 409, 409]
    assert commands(world) == {"lock.front": 1}
    assert "conflict" not in (await admin.get("analytics/errors"))["by_type"]

    # The next question of the same sentence is another question.
    spoken = await world.say("turn on the bedside lamp and unlock the cellar hatch", room="hall")
    choice = await question(admin, spoken.conversation_id)
    await admin.post(f"approvals/{choice['id']}", {"option": "light.desk"}, status=422)
    await admin.post(f"approvals/{choice['id']}", {"option": choice["targets"][1]["entity_id"]})
    await admin.post(f"approvals/{choice['id']}", {"decision": "decline"}, status=409)
    await world.hub.restart()
    code = await question(admin, spoken.conversation_id)
    assert (code["kind"], code["area_id"]) == ("code", "hall")
    await admin.post(f"approvals/{code['id']}", {"decision": "approve"}, status=422)
    await admin.post(f"approvals/{code['id']}", {"code": CODE})
    assert (world.state("light.bedside_right"), world.state("lock.safe")) == ("on", "unlocked")

    await say("set a timer")
    assert (await admin.post(f"approvals/{(await question(admin))['id']}", {"text": "5 minutes"}))["outcome"] == "done"
    await say("unlock the back")
    declined = await admin.post(f"approvals/{(await question(admin))['id']}", {"decision": "decline"})
    assert declined["outcome"] == "cancelled"
    await say("unlock the back")
    late = await question(admin)
    world.hub.clock_offset_s = 3600
    await admin.post(f"approvals/{late['id']}", {"decision": "approve"}, status=409)
    assert ("lock.back" not in commands(world), await admin.get("approvals")) == (True, {"approvals": []})
    assert not re.search(rf"(?<![\w.]){CODE}\b", stored(world.hub))


async def test_undo_takes_back_the_given_turn_and_no_other(world, admin, say):
    async def undo(reply, **options):
        return await admin.post(f"traces/{reply['trace']['trace_id']}/undo", **options)

    hall, desk = await say("turn on the hall light"), await say("turn on the desk lamp")
    await undo(hall, body={"created_at": "2020-01-01T00:00:00Z"}, status=404)
    await undo(hall, body={"created_at": hall["trace"]["created_at"]})
    assert (world.state("light.hall"), world.state("light.desk")) == ("off", "on")
    # Neither a second press nor the spoken words go on to another turn, or redo this one.
    world.set("light.hall", state="on")
    before = commands(world)
    assert (await undo(hall))["speech"] == (await say("undo that"))["speech"]
    assert commands(world) == before
    await say("dim the desk lamp to 10 percent", "another")
    assert (await undo(desk))["outcome"] == "failed"
    assert world.state("light.desk") == "on"
    await undo(await say("what time is it"), status=409)
    await admin.post("traces/999/undo", status=404)

    milk = await say("add eggs to the shopping list")
    await say("undo that")
    await say("add eggs to the shopping list")
    await undo(milk)
    assert "eggs" in (await say("what is on the shopping list"))["speech"].lower()

    # What is risky asks first, and the approval still means that turn.
    world.set("lock.back", state="unlocked")
    locked = await say("lock the back door")
    await say("turn on the patio lights")
    assert ((await undo(locked))["outcome"], world.state("lock.back")) == ("asked", "locked")
    await admin.post(f"approvals/{(await question(admin))['id']}", {"decision": "approve"})
    assert (world.state("lock.back"), world.state("light.patio")) == ("unlocked", "on")

    coffee = await say("turn on the coffee machine")
    async_expose_entity(world.hass, "conversation", "switch.coffee", False)
    await undo(coffee)
    assert world.state("switch.coffee") == "on"


async def test_why_tells_how_each_word_was_read(world, admin, say):
    async def why(text):
        return await admin.get(f"traces/{(await say(text, text[:20]))['trace']['trace_id']}/why")

    def roles(found):
        return " ".join(f"{one['text']}/{one['role']}" for one in found["words"])

    dim = await why("Please set the lights in the Kitchen to 40%")
    assert roles(dim) == (
        "Please/filler set/command the/link lights/kind in/link the/link Kitchen/place to/link 40%/value"
    )
    assert dim["readings"][0] | {"cost": 0} == {
        "action": "light.set", "entity_ids": ["light.spots", "light.worktop"], "count": 2, "cost": 0, "taken": True
    }  # fmt: skip
    assert [span["name"] for span in dim["spans"]] == ["understanding", "call"]
    assert dim["calls"][0]["reversible"]
    later = roles(await why("in ten minutes turn off Robbie"))
    assert later.startswith("in/time ten/time minutes/time turn")
    assert roles(await why("turn on Robbie and wake me at seven")).endswith("me/pattern at/pattern seven/value")
    assert "oat milk/text" in roles(await why("add oat milk to the chores"))
    assert (await why("set a pasta timer for ten minutes"))["reader"] == "pattern"
    secret = await why(f"unlock the cellar hatch with code {CODE}")
    assert (secret["reader"], secret["readings"], secret["words"][-1]["text"]) == ("grammar", [], "code")
    missed = await why(f"set the cellar hatch to {CODE}")
    assert CODE not in repr([(one["words"], one["readings"], one["plan"], one["text"]) for one in (secret, missed)])
    sql(world.hub.data_dir, "UPDATE traces SET spans = '[]'")
    old = await admin.get(f"traces/{dim['trace_id']}/why")
    assert (old["reader"], old["words"]) == (None, [])
