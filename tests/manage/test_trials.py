"""Trying a config or a model on the household's own history."""

import asyncio

import pytest
from homeassistant.const import EVENT_CALL_SERVICE
from pytest_homeassistant_custom_component.common import async_capture_events

from rig.scripted_model import call, calls, fails, hangs, says
from tests.support.files import FAULTS, Storage
from tests.support.hub import Hub, eventually
from tests.support.voice import sql, voice_of

TRIALS = "observability/trials"
CAVE = "it's like a cave in here"
OTHER = {"model": "openai/other"}
PRICES = {"openai/scripted": {"input": 1, "output": 1}, "openai/other": {"input": 10, "output": 10}}


def switching(entity_id):
    return calls(call("device_turn", devices=[entity_id], state="on"))


@pytest.fixture
async def hub(home, model, tmp_path):
    """The `openai` models count as a cloud's, and the bedroom may use only the one in the house."""
    hub = Hub(tmp_path / "hub", home.url, home.token)
    own = {
        "budget.prices": PRICES,
        "models.in_the_cloud": [*PRICES],
        "models.providers.hosted_vllm.api_base": model.url,
        "profiles.kids": {"entrypoints": {"rooms": ["bedroom"]}, "models": "local", "model": "hosted_vllm/own"},
    }
    await hub.restart(model.settings | own)
    yield hub
    await hub.stop()


@pytest.fixture
async def say(hub):
    async with voice_of(hub) as voice:
        yield voice.say


async def ended(api, trial):
    async def result():
        return (state := await api.get(f"{TRIALS}/{trial['id']}"))["status"] != "running" and state

    return await eventually(result, 90)


async def tried(api, body):
    """Give the finished trial, and its changes by their words."""
    trial = await ended(api, await api.post(TRIALS, body, status=202))
    assert (trial["status"], trial["done"]) == ("completed", trial["total"])
    return trial, {one["text"]: one for one in (await api.get(f"{TRIALS}/{trial['id']}/changes"))["data"]}


def stored(hub):
    """All but the records of requests: the audit log, and what models have cost."""
    tables = [name for (name,) in sql(hub.data_dir, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    others = ("audit", "model_calls", "sqlite_", "tokens")
    return {name: sql(hub.data_dir, f"SELECT * FROM {name}") for name in tables if not name.startswith(others)}


def targets(fate):
    return [one["entity_id"] for step in fate["steps"] for one in step["targets"]]


async def test_a_candidate_shows_what_it_would_change_and_nothing_else_and_is_applied(api, say, model, home):
    model.script(switching("light.desk"))
    for text in CAVE, "turn on the coffee machine", "turn it off", "Turn on the coffee machine", "what time is it":
        await say(text, area_id="study", conversation_id="day")
    for text in "set a timer for 5 minutes", "remember that the key is blue", "toggle the hall light", "undo that":
        await say(text, conversation_id="chores")
    await say("if the study window is open, turn on the tower fan")
    await say("unlock the cellar hatch with code 73914")
    for text in "turn on the ceiling light", "the bedroom":
        await say(text, conversation_id="asked")
    await api.get("observability/replays")
    # The home has moved on.
    home.hass.states.async_set("light.hall", "unavailable", home.hass.states.get("light.hall").attributes)
    before, services = stored(api.hub), async_capture_events(home.hass, EVENT_CALL_SERVICE)

    same, changes = await tried(api, {"config": {}})
    assert (same["compared"], same["left_out"], changes) == (11, {"masked_code": 1, "answer": 1}, {})
    assert same["before"]["paths"] == {"local": 10, "cache": 1}

    risky = {"risk": {"confirm": "always", "risky_entities": ["switch.coffee"]}, "retention_days": 9}
    trial, changes = await tried(api, {"config": risky})
    assert {text: one["count"] for text, one in changes.items()} == {"Turn on the coffee machine": 2, "turn it off": 1}
    it = changes["turn it off"]
    assert (it["before"]["outcome"], it["after"]["outcome"], targets(it["after"])) == (
        "done",
        "asked",
        ["switch.coffee"],
    )
    assert (trial["changed"], trial["untried"], trial["after"]["own_ms"] > 0) == (3, ["retention_days"], True)

    routine = {
        "name": "Brew",
        "sentences": ["what time is it"],
        "script": "await deviceTurn({target: 'x', state: 'on'})",
    }
    _, changes = await tried(api, {"config": {"routines": {"brew": routine}}})
    assert [one["action"] for one in changes["what time is it"]["after"]["steps"]] == ["routine.brew"]
    for defaults in {"version": 0}, {"config": {}, "mode": "replace"}:
        _, changes = await tried(api, defaults)
        assert [(text, one["before"]["path"], one["after"]["outcome"]) for text, one in changes.items()] == [
            (CAVE, "model", "not_understood")
        ]
    assert (stored(api.hub), services, len(model.requests)) == (before, [], 1)
    assert len((await api.get(TRIALS))["data"]) == 5
    assert (await say("what time is it"))["outcome"] == "answered"

    viewer = await api.with_role("viewer")
    hidden = await viewer.get(f"{TRIALS}/{trial['id']}/changes?limit=1")
    assert (hidden["total"], hidden["next_offset"], "turn on" in str(hidden).lower()) == (2, 1, False)
    apply = f"{TRIALS}/{trial['id']}/apply"
    await api.post(apply, status=428)
    await api.post(apply, headers={"If-Match": trial["candidate"]["current_etag"]})
    await api.post(apply, headers={"If-Match": trial["candidate"]["current_etag"]}, status=412)
    assert (await say("turn on the coffee machine"))["outcome"] == "asked"
    await api.delete("/api/agents/conversations/day", status=None)
    assert (await api.get(f"{TRIALS}/{trial['id']}/changes"))["data"] == []


async def test_a_model_is_asked_only_on_request_and_within_the_budget(api, say, model, home):
    model.default = lambda body: switching("light.floor_lamp" if body["model"] == "other" else "light.desk")
    for text in CAVE, CAVE, "turn on the hall light":
        await say(text, area_id="study")
    model.script(says("A raven."))
    await say("what is the cleverest bird")
    await api.get("observability/replays")
    before, services = stored(api.hub), async_capture_events(home.hass, EVENT_CALL_SERVICE)
    spent = (await api.get("/api/admin/budget"))["spent_usd"]
    model.requests.clear()

    trial, changes = await tried(api, OTHER)
    assert (model.requests, trial["unasked"], trial["uses_caches"]) == ([], {"not_wanted": 3}, False)
    assert (changes[CAVE]["aspects"], changes[CAVE]["after"]["models"]) == (["model"], ["openai/other"])

    lights = {"ask_models": True, "filters": {"search": "cave"}}
    trial, changes = await tried(api, OTHER | lights)
    assert [one["model"] for one in model.requests] == ["scripted", "other"]
    assert (targets(changes[CAVE]["before"]), targets(changes[CAVE]["after"])) == (["light.desk"], ["light.floor_lamp"])
    assert trial["after"]["cost_usd"] == pytest.approx(10 * trial["before"]["cost_usd"], rel=0.05)
    assert (trial["after"]["model_calls"], trial["spent"]["model_calls"], trial["after"]["model_ms"] > 0) == (
        2,
        2,
        True,
    )
    assert (await api.get("/api/admin/budget"))["spent_usd"] == pytest.approx(spent + trial["spent"]["cost_usd"])

    # One answer serves both sides, so a model's fault or whim is no change.
    model.script(fails(400))
    trial, changes = await tried(api, {"config": {}, "ask_models": True, "limit": 1})
    assert (trial["spent"]["model_calls"], trial["after"]["model_failures"], changes) == (1, 1, {})
    model.script(says("A crow."), says("A parrot."))
    trial, changes = await tried(api, {"config": {"risk": {"confirm": "always"}}, "ask_models": True, "limit": 1})
    assert (trial["spent"]["model_calls"], trial["after"]["understood"], changes) == (1, 1, {})
    model.script(says("A rook."))
    trial, _ = await tried(api, OTHER | {"ask_models": True, "max_model_calls": 1})
    assert trial["unasked"] == {"most_calls": 2}
    assert (stored(api.hub), services) == (before, [])

    await api.write("PATCH", "config", {"budget": {"daily_usd": spent}})
    model.requests.clear()
    trial, _ = await tried(
        api, {"config": {"budget": {"daily_usd": 100}}, "model": None, "ask_models": True, "limit": 1}
    )
    assert (model.requests, trial["unasked"]) == ([], {"budget": 1})


async def test_no_candidate_sends_a_turn_further_than_it_was_allowed_to_go(api, say, model):
    model.default = says("Hello.")
    await say("tell me about dragons", area_id="bedroom", conversation_id="shared")
    await say("tell me about unicorns", area_id="study", conversation_id="shared")
    await say("turn on the coffee machine", local_only=True, conversation_id="quiet")
    await say("tell me about griffins", conversation_id="quiet")
    await say("unlock the cellar hatch with code 73914")
    await say("turn on the hall light")
    sql(api.hub.data_dir, "UPDATE traces SET spans = json_remove(spans, '$[0].details.models') WHERE turn = 6")
    await say("tell me about whales", conversation_id="open")
    await say("tell me about the future", conversation_id="open", local_only=True)
    await api.write("PATCH", "config", {"profiles": {"kids": None}})
    model.requests.clear()

    loose = {"local_parser": False, "models": {"default": "openai/other", "in_the_cloud": []}}
    trial, _ = await tried(api, {"config": loose, "ask_models": True})
    assert (trial["unasked"], len(model.requests)) == ({"private": 4}, 2)
    assert all("whales" in str(one) and "future" not in str(one) for one in model.requests)

    await api.write("PATCH", "config", {"models": {"default": "hosted_vllm/own", "fallbacks": ["openai/other"]}})
    model.requests.clear()
    model.default = lambda body: says("Hello.") if body["model"] == "own" else fails(400)
    trial, _ = await tried(api, {"model": "hosted_vllm/new", "ask_models": True, "filters": {"session_id": "shared"}})
    assert ({one["model"] for one in model.requests}, trial["after"]["model_failures"]) == ({"own", "new"}, 2)

    await api.write("PATCH", "config", {"models": {"local_only": True}})
    await api.post(TRIALS, {"config": {"models": {"local_only": False}}, "ask_models": True}, status=409)


async def test_a_providers_embeddings_are_counted_and_get_no_private_turn(api, say, model):
    def embedded():
        return str(model.embedding_requests)

    async def is_embedded():
        await say("tell me about whales")
        return "whales" in embedded()

    model.default, model.embed = says("Hello."), lambda text: [1, len(text)]
    embeddings = {"source": "provider", "provider_model": "openai/small"}
    await api.write("PATCH", "config", {"embeddings": embeddings, "models": {"in_the_cloud": ["openai/small"]}})
    await eventually(is_embedded, 60)
    await say("tell me about dragons", area_id="bedroom")
    await api.write("PATCH", "config", {"profiles": {"kids": None}, "models": {"default": "hosted_vllm/own"}})
    await say("tell me about otters")
    model.requests.clear()
    model.embedding_requests.clear()

    trial, changes = await tried(api, {"config": {}, "ask_models": True, "limit": 2})
    assert ("otters" in embedded(), "dragons" in embedded(), len(model.requests), changes) == (True, False, 2, {})
    assert trial["spent"]["model_calls"] == 2 + embedded().count("otters")


async def test_with_no_model_a_document_answers_as_in_a_turn(api, say, model):
    await Storage(api.hub).shelve({"boiler.md": FAULTS.encode()})
    model.default = says("The water pressure is low.")
    await say("what does E4 mean")
    _, changes = await tried(api, {"config": {"models": {"local_only": True}}})
    after = changes["what does E4 mean"]["after"]
    await api.write("PATCH", "config", {"models": {"local_only": True}})
    reply, preview = await say("what does E4 mean"), await api.post("routing/preview", {"text": "what does E4 mean"})
    assert (after["outcome"], after["speech"]) == ("answered", reply["speech"])
    assert reply["speech"] in str(preview)


async def test_a_trial_is_bounded_guarded_and_can_be_cancelled(api, say, model, home):
    ada = await home.hass.auth.async_create_user("Ada")
    model.default = says("Hello.")
    await say("tell me about dragons")
    await say("turn on the hall light", user_id=ada.id)
    own = await api.with_role("operator", ada.id)
    provider = {"config": {"models": {"providers": {"openai": {"api_base": f"{model.url}/other"}}}}}
    assert (await own.post(TRIALS, provider, status=403))["error"]["details"] == {"permission": "admin"}
    for body, cause in (
        ({}, "exactly one"),
        (OTHER | {"version": 1}, "exactly one"),
        (OTHER | {"limit": 20_001}, "20000"),
        ({"model": f"huggingface/{model.url}"}, "api_base"),
        ({"config": {"agents": {"light-agent": {"model": f"oobabooga/{model.url}"}}}}, "light-agent.model"),
        (OTHER | {"filters": {"colour": "red"}}, "colour"),
        ({"config": {"risk": {"confirm": "maybe"}}}, "risk.confirm"),
    ):
        assert cause in (await api.post(TRIALS, body, status=400))["error"]["message"]
    await api.post(TRIALS, {"version": 99}, status=404)
    assert (await tried(own, OTHER))[0]["total"] == 1
    theirs, _ = await tried(api, provider)
    assert len((await own.get(TRIALS))["data"]) == 1
    await own.get(f"{TRIALS}/{theirs['id']}/changes", status=404)
    await (await api.with_role("operator")).write("POST", f"{TRIALS}/{theirs['id']}/apply", status=403)

    model.default = hangs()
    trial = await api.post(TRIALS, OTHER | {"ask_models": True}, status=202)
    await eventually(lambda: len(model.requests) == 2)
    await api.post(TRIALS, OTHER, status=409)
    assert (await say("turn off the hall light"))["outcome"] == "done"
    trial = await api.post(f"{TRIALS}/{trial['id']}/cancel")
    assert (trial["status"], trial["done"], trial["total"]) == ("cancelled", 1, 2)
    await api.post(TRIALS, OTHER | {"ask_models": True}, status=202)
    await eventually(lambda: len(model.requests) == 3)
    async with asyncio.timeout(10):
        await api.hub.stop()
