"""Stored turns as replays, and the outcomes that rate them."""

import re
import sqlite3
from contextlib import closing

import pytest

from agenthub.store.database import migration_scripts
from rig.scripted_model import call, calls
from tests.manage.test_trials import TRIALS, ended
from tests.support.hub import Hub
from tests.support.voice import sql, voice_of

REPLAYS, OUTCOMES = "observability/replays", "observability/outcomes"
CAVE = "it's like a cave in here"
LAMP_ON = calls(call("device_turn", devices=["light.desk"], state="on"))
NEEDS = {
    "replay.read": [
        *(f"GET {REPLAYS}{rest}" for rest in ("", "/aggregate", "/trajectory", "/dataset", "/{id}")),
        *(f"GET observability/trials{rest}" for rest in ("", "/{id}", "/{id}/changes")),
    ],
    "learning.ingest": [f"POST {OUTCOMES}"],
    "config.write": [f"POST observability/trials{rest}" for rest in ("", "/{id}/cancel", "/{id}/apply")],
}


@pytest.fixture
async def hub(home, model, tmp_path):
    hub = Hub(tmp_path / "hub", home.url, home.token)
    own = {
        "budget.prices": {"openai/scripted": {"input": 1, "output": 2}},
        "profiles.kids": {"entrypoints": {"rooms": ["bedroom"]}, "models": "none"},
    }
    await hub.restart(model.settings | own)
    yield hub
    await hub.stop()


@pytest.fixture
async def say(hub):
    async with voice_of(hub) as voice:
        yield voice.say


async def test_each_route_has_its_permission_and_the_plugins_link_to_them(lone):
    roles = {one["id"]: one["permissions"] for one in (await lone.get("/api/admin/tokens"))["roles"]}
    for role in "monitor", "viewer", "operator":
        client = await lone.with_role(role)
        for permission, routes in NEEDS.items():
            for route in routes:
                reply = await client.request(*re.sub(r"{.*}", "0", route).split(), status=None)
                assert (f"lacks the permission {permission}" in str(reply)) == (permission not in roles[role]), route
    linked = set()
    for kind in "router_replay", "shadow_dispatch":
        plugin = await lone.get(f"plugins/{kind}")
        assert (await lone.get(plugin["resource_url"]))["data"] == []
        linked |= {(one["permission"], f"{one['method']} {one['path']}") for one in plugin["operations"][1:]}
    assert linked == {(key, one.replace(" ", " /api/v1/")) for key, routes in NEEDS.items() for one in routes}


async def test_turns_are_listed_summed_up_followed_and_exported(api, say, model, home):
    ada = await home.hass.auth.async_create_user("Ada")
    model.script(LAMP_ON)
    await say(CAVE, area_id="study", conversation_id="evening")
    await say("turn it off", area_id="study", conversation_id="evening")
    await say("turn on the box fan", area_id="bedroom", conversation_id="evening")
    await say("add marzipan to the shopping list", user_id=ada.id, conversation_id="evening")
    await say("unlock the cellar hatch with code 73914")

    page = await api.get(f"{REPLAYS}?limit=2&offset=3")
    assert ([one["text"] for one in page["data"]], page["total"], page["next_offset"]) == (
        ["turn it off", CAVE],
        5,
        None,
    )
    assert (await api.get(f"{REPLAYS}?limit=2"))["next_offset"] == 2
    cave = page["data"][1]
    assert (cave["path"], cave["model"], cave["entity_ids"]) == ("model", "openai/scripted", ["light.desk"])
    assert cave["cost_usd"] == pytest.approx((cave["prompt_tokens"] + 2 * cave["completion_tokens"]) / 1e6)
    for query in "model=OpenAI/Scripted", "recipe=Kids!", f"user_id={ada.id}", "search=MARZIPAN", "path=Model":
        assert (await api.get(f"{REPLAYS}?{query}"))["total"] == 1, query
    for query in "limit=501", "start_date=soon", "rating=meh":
        assert query.partition("=")[0] in (await api.get(f"{REPLAYS}?{query}", status=400))["error"]["message"]
    whole = await api.get(f"{REPLAYS}/{cave['id']}")
    assert (whole["calls"][0]["entity_ids"], len(whole["usage"])) == (["light.desk"], 1)
    assert await api.get(f"{REPLAYS}/{cave['trace_id']}") == whole
    await api.get(f"{REPLAYS}/replay_{cave['trace_id']}_1", status=404)

    sums = await api.get(f"{REPLAYS}/aggregate")
    assert {key: one["turns"] for key, one in sums["by_recipe"].items()} == {"default": 4, "kids": 1}
    assert (sums["turns"], sums["by_path"]["local"]["model_calls"], sums["by_agent"]["light-agent"]["turns"]) == (
        5,
        0,
        3,
    )
    assert sums["cost_usd"] == sums["by_model"]["openai/scripted"]["cost_usd"] == cave["cost_usd"] > 0
    assert (await api.get(f"{REPLAYS}/aggregate?start_date=2100-01-01"))["turns"] == 0

    followed = await api.get(f"{REPLAYS}/trajectory?session_id=evening&recipe=kids")
    assert (followed["total"], followed["recipes"]) == (1, ["default", "kids"])
    followed = await api.get(f"{REPLAYS}/trajectory?session_id=evening&agent_id=light-agent&recipe=default")
    assert [one["path"] for one in followed["steps"]] == ["model", "local"]
    await api.get(f"{REPLAYS}/trajectory?session_id=morning", status=404)
    await api.get(f"{REPLAYS}/trajectory", status=400)

    dataset = await api.get(f"{REPLAYS}/dataset")
    assert [one["allowed_models"] for one in dataset["examples"]] == ["any", "none", "any", "any"]
    assert dataset["left_out"] == {"masked_code": 1}
    assert dataset["digest"] != (await api.get(f"{REPLAYS}/dataset?limit=2"))["digest"]

    viewer, own = await api.with_role("viewer"), await api.with_role("operator", ada.id)
    views = ["", "/dataset", "/trajectory?session_id=evening", *(f"/{at}" for at in range(1, 6))]
    plain, hidden = [str([await one.get(REPLAYS + view) for view in views]).lower() for one in (api, viewer)]
    for word in "marzipan", "cave", "box fan":
        assert (word in plain, word in hidden) == (True, False), word
    assert "73914" not in plain
    await viewer.get(f"{REPLAYS}?search=marzipan", status=403)
    assert [one["user_id"] for one in (await own.get(f"{REPLAYS}?user_id=other"))["data"]] == [ada.id]
    for view, count in ("aggregate", "turns"), ("dataset", "total"), ("trajectory?session_id=evening", "total"):
        assert (await own.get(f"{REPLAYS}/{view}"))[count] == 1
    await own.get(f"{REPLAYS}/{cave['id']}", status=404)
    await own.post(OUTCOMES, {"replay_id": cave["id"], "target": "model", "verdict": "failed"}, status=404)

    # A database from before these figures were kept.
    await api.hub.stop()
    columns = "recipe", "model", "requests", "tokens_in", "tokens_out", "spent_usd", "unpriced"
    for statement in (
        *(f"ALTER TABLE digests DROP COLUMN {one}" for one in columns),
        *("DROP TABLE distrusted", "DROP TABLE outcome_keys", "ALTER TABLE feedback DROP COLUMN evidence"),
    ):
        sql(api.hub.data_dir, statement)
    script = next(one for one in migration_scripts().values() if one.name.endswith("_replays.sql"))
    with closing(sqlite3.connect(api.hub.data_dir / "hub.db")) as db:
        db.executescript(script.read_text())
    await api.hub.start()
    assert await api.get(f"{REPLAYS}/aggregate") == sums


async def test_personal_data_is_masked_as_in_traces(api, say, model):
    model.default = calls(call("list_add", items=["write to jo@example.org"]))
    for text in "add ring 020 7946 0958 to the shopping list", "my shopping list lacks a note to jo@example.org":
        await say(text, conversation_id="notes")
    await api.post(OUTCOMES, {"replay_id": "1", "target": "plan", "verdict": "failed", "reason": "020 7946 0959"})
    trial = await api.post(TRIALS, {"config": {"local_parser": False, "models": {"default": "openai/b"}}}, status=202)
    await ended(api, trial)
    views = [REPLAYS + one for one in ("", "/dataset", "/trajectory?session_id=notes", "/1")]
    views.append(f"{TRIALS}/{trial['id']}/changes")

    async def shown():
        return [str(await api.get(view)) for view in views]

    assert all("ring *************" in one and "7946" not in one and "jo@" not in one for one in await shown())
    assert "jo@" not in str(await api.get(f"{REPLAYS}/2"))
    await api.write("PATCH", "config", {"diagnostics": {"redact_traces": False}})
    assert all("ring 020 7946 0958" in one and "**" not in one for one in await shown())


async def test_a_bad_outcome_keeps_a_sentence_out_of_the_cache_until_a_good_one(api, say, model):
    async def path():
        await say(CAVE, area_id="study")
        return (await api.get(REPLAYS))["data"][0]["path"]

    model.default = LAMP_ON
    assert [await path(), await path()] == ["model", "cache"]
    operator, key = await api.with_role("operator"), {"Idempotency-Key": "feedback-123"}
    cached, first = (one["id"] for one in (await api.get(REPLAYS))["data"])
    good = {"replay_id": first, "target": "model", "verdict": "good_fit", "score": 0.9}
    bad = good | {"replay_id": cached, "verdict": "failed", "source": "the landlord", "reason": "too bright"}
    receipt = await operator.post(OUTCOMES, bad, headers=key)
    assert (receipt["rating"], receipt["duplicate"]) == ("down", False)
    (rated,) = (await api.get(f"{REPLAYS}?rating=down"))["data"]
    assert (rated["feedback"]["principal_name"], rated["feedback"]["score"]) == ("operator", 0.9)
    assert "landlord" not in str(rated)
    assert "too bright" not in str(await (await api.with_role("viewer")).get(REPLAYS))
    # Another sender's keys are its own, and an earlier turn that went well lifts nothing.
    assert (await api.post(OUTCOMES, good, headers=key))["rating"] == "up"
    assert (await api.get(f"{REPLAYS}/aggregate"))["ratings"] == {"up": 1, "down": 1}
    await api.hub.restart()
    assert [await path(), await path()] == ["model", "model"]

    await api.post(OUTCOMES, good | {"replay_id": (await api.get(REPLAYS))["data"][0]["id"]})
    assert await operator.post(OUTCOMES, bad, headers=key) == receipt | {"duplicate": True}
    assert (await operator.post(OUTCOMES, good, headers=key, status=409))["error"]["code"] == "CONFLICT"
    assert [await path(), await path()] == ["model", "cache"]
    for fault in {"verdict": "meh"}, {"score": 2}, {"target": None}, {"entity_id": "light.none"}:
        assert next(iter(fault)) in (await api.post(OUTCOMES, good | fault, status=400))["error"]["message"]


async def test_an_outcome_is_the_chats_rating_and_suggests_a_name(api, say):
    agent = (await api.get("/api/agents/agents"))["agents"][0]["id"]
    chat = (await api.post("/api/agents/conversations", {"agentId": agent}, status=None))["conversation"]["id"]
    messages = f"/api/agents/conversations/{chat}/messages"
    answer = (await api.post(messages, {"message": "turn on the desk lamp"}, status=None))["response"]["id"]
    await api.post(OUTCOMES, {"replay_id": "1", "target": "reply", "verdict": "bad_fit", "reason": "curt"})
    assert (await api.get(messages))["messages"][-1]["feedback"]["comment"] == "curt"
    await api.post(f"{messages}/{answer}/feedback", {"rating": "up"})
    feedback = (await api.get(f"{REPLAYS}/1"))["feedback"]
    assert (feedback["rating"], feedback["verdict"]) == ("up", None)

    await say("turn on the gizmo", local_only=True)
    meant = {"replay_id": "2", "target": "entity", "verdict": "failed", "entity_id": "switch.coffee"}
    fix = (await api.post(OUTCOMES, meant))["suggestion"]
    assert (fix["kind"], fix["name"], fix["options"][0]["entity_id"]) == ("name", "gizmo", "switch.coffee")
    assert [one["fix"] for one in (await api.get("/api/admin/misses"))["items"]] == [fix]
