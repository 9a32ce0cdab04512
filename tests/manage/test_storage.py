"""Knowledge bases, memories and the response cache: what each route does to the next turn, and who may call it."""

import asyncio
import json
import math
import re

import pytest

from agenthub.language.catalogue import Languages
from rig.scripted_model import call, calls, says
from tests.support.hub import Hub, eventually
from tests.support.voice import break_database, mend_database

BASES, MEMORIES, CACHE = "storage/knowledge-bases", "storage/memories", "storage/response-cache"
NEEDS = {
    "config.read": [
        f"GET {BASES}{rest}" for rest in ("", "/{name}", "/{name}/map/metadata", "/{name}/map/data.ndjson")
    ],
    "config.write": [f"POST {BASES}", f"PUT {BASES}/{{name}}", f"DELETE {BASES}/{{name}}"],
    "data.read": [f"GET {MEMORIES}", f"GET {MEMORIES}/{{id}}"],
    "data.write": [f"DELETE {MEMORIES}", f"DELETE {MEMORIES}/{{id}}"],
    "cache.read": [f"GET {CACHE}/{rest}" for rest in ("capabilities", "health", "stats")],
    "cache.invalidate": [f"POST {CACHE}/invalidate"],
    "cache.manage": [f"POST {CACHE}/test", f"POST {CACHE}/flush"],
}
GARDEN = {
    "custom-gardener": ["the tomatoes look thirsty", "the roses look thirsty", "turn on the sprinkler"],
    "climate-agent": ["my toes are like ice", "my fingers are like ice"],
}
GLOWY, MOOD = "turn the desk lamp all glowy", "set the mood for a story"
LAMP_ON = calls(call("device_turn", devices=["light.desk"], state="on"))


@pytest.fixture
async def hub(home, model, tmp_path):
    hub = Hub(tmp_path / "hub", home.url, home.token)
    await hub.restart(model.settings | {"agents.custom-gardener": {"prompt": "You know plants."}})
    yield hub
    await hub.stop()


async def say(api, text, **fields):
    return (await api.post("/api/conversation", {"text": text, **fields}))["speech"]


async def points_of(api, name):
    return [json.loads(line) for line in (await api.get(f"{BASES}/{name}/map/data.ndjson")).splitlines()]


def nearest(points, text):
    (own,) = (one for one in points if one["text"] == text)
    others = (one for one in points if one is not own)
    return min(others, key=lambda one: math.dist((one["x"], one["y"]), (own["x"], own["y"])))["text"]


async def test_each_route_needs_its_permission_and_the_descriptors_link_to_them(lone):
    declared = {f"{one.method} {one.path.removeprefix('/api/v1/')}": one.permission for one in lone.hub.routes}
    roles = {one["id"]: one["permissions"] for one in (await lone.get("/api/admin/tokens"))["roles"]}
    for role in "member", "viewer", "operator":
        client = await lone.with_role(role)
        for permission, routes in NEEDS.items():
            for route in routes:
                reply = await client.request(*re.sub(r"{\w+}", "0", route).split(), status=None)
                assert declared[route] == permission
                assert (f"lacks the permission {permission}" in str(reply)) == (permission not in roles[role]), route
    for kind, root in ("memory", MEMORIES), ("response_cache", CACHE):
        described = await lone.get(f"plugins/{kind}")
        for link in "schema_url", "bindings_url", "resource_url":
            await lone.get(described[link])
        linked = {f"{one['method']} {one['path'][8:]}": one["permission"] for one in described["operations"][1:]}
        assert linked == {route: needed for route, needed in declared.items() if root in route}


async def test_a_knowledge_base_changes_who_takes_a_turn_until_it_is_gone(api, model):
    async def gardener_takes(text):
        await say(api, text)
        return "You know plants." in str(model.requests[-1]["messages"])

    model.default = says("Indeed.")
    assert not await gardener_takes("the tomatoes look thirsty")
    typed = {
        "Gardener": ["\ufeffthe tomatoes look thirsty\r\n", "", "The tomatoes look thirsty!", "turn on the sprinkler"]
    }
    made = await api.write("POST", BASES, {"name": "My Garden", "labels": typed}, status=201)
    assert (made["name"], made["activation_status"]) == ("my-garden", "active")
    assert made["generated_runtime_hash"] == (await api.get("config/hash"))["active_runtime_hash"]
    base = await api.get(f"{BASES}/My Garden")
    assert base["labels"] == {"custom-gardener": ["the tomatoes look thirsty", "turn on the sprinkler"]}
    assert await gardener_takes("the tomatoes look thirsty")
    assert await gardener_takes("My tomato looks so thirsty")
    assert not await gardener_takes("turn on the gizmo")
    assert not await gardener_takes("who first brought tomatoes to Europe")

    await api.write("PUT", f"{BASES}/my-garden", base | {"enabled": False})
    assert not await gardener_takes("the tomatoes look thirsty")
    await api.write("DELETE", f"{BASES}/my-garden")
    await api.get(f"{BASES}/my-garden", status=404)
    candidate = {"knowledge_bases": {"rome": {"labels": {"custom-gardener": ["who first brought tomatoes to Europe"]}}}}
    trial = await api.post("observability/trials", {"config": candidate}, status=202)

    async def trial_tells():
        return "Europe" in str(await api.get(f"observability/trials/{trial['id']}/changes"))

    assert not await gardener_takes("the tomatoes look thirsty")
    await eventually(trial_tells)
    await api.write("POST", "config/rollback", {"version": made["version"]})
    assert await gardener_takes("the tomatoes look thirsty")
    await api.delete("/api/admin/custom-agents/gardener")
    assert "no such agent" in (await api.get(f"{BASES}/my-garden"))["warnings"][0]["message"]
    assert not await gardener_takes("the tomatoes look thirsty")
    audited = [one["action"] for one in (await api.get("observability/audit"))["entries"]]
    assert audited[:3] == [f"knowledge_base.{verb}" for verb in ("create", "update", "delete")]


async def test_a_write_to_a_knowledge_base_is_guarded_and_a_refused_one_changes_nothing(lone, monkeypatch):
    body = {"name": "cold", "labels": {"climate": ["brr"]}}
    await lone.post(BASES, body, headers={"If-Match": ""}, status=428)
    stale = await lone.if_match()
    await lone.post(BASES, body, headers=stale, status=201)
    await lone.delete(f"{BASES}/cold", headers=stale, status=412)
    before = await lone.get(BASES)
    assert [(one["name"], one["editable"]) for one in before["items"]] == [("built-in", False), ("cold", True)]
    assert "I'm shivering" in before["items"][0]["labels"]["climate-agent"]
    for method, path, change, status, cause in (
        ("POST", "", {"name": "Cold"}, 409, "exists already"),
        ("POST", "", {"name": "Built in"}, 409, "exists already"),
        ("POST", "", {"name": "???"}, 400, "Latin letters"),
        ("POST", "", {"name": "厨房"}, 400, "Latin letters"),
        ("PUT", "/cold", {"name": "warm"}, 400, "cannot be renamed"),
        ("PUT", "/built-in", {}, 409, "read-only"),
        ("DELETE", "/built-in", {}, 409, "read-only"),
        ("PUT", "/warm", {}, 404, "no such knowledge base"),
        ("PUT", "/cold", {"labels": {"plumber": ["drip"]}}, 400, "labels.plumber"),
        ("PUT", "/cold", {"labels": {"custom-plumber": ["drip"]}}, 400, "no such agent"),
        ("PUT", "/cold", {"labels": {"light": ["dark", "?!"]}}, 400, "sentence 2 holds no word"),
        ("POST", "", {"name": "big", "labels": {"light": [f"lamp {n}" for n in range(1000)]}}, 400, "at most 1000"),
    ):
        assert cause in (await lone.write(method, BASES + path, body | change, status=status))["error"]["message"]
    assert await lone.get(BASES) == before

    loaded, load = asyncio.Event(), Languages.first_of

    async def slowly(*arguments):
        await loaded.wait()
        return await load(*arguments)

    async def is_pending():
        return (await lone.get("config/hash"))["activation_status"] == "pending"

    monkeypatch.setattr(Languages, "first_of", slowly)
    first = asyncio.create_task(lone.write("PUT", f"{BASES}/cold", {"labels": {"climate": ["chilly"]}}))
    await eventually(is_pending)
    assert (await lone.write("DELETE", f"{BASES}/cold", status=409))["error"]["code"] == "CONFIG_ACTIVATION_PENDING"
    loaded.set()
    assert (await first)["activation_status"] == "active"

    await lone.put("/api/admin/llm-providers", {"provider": "openai", "api_key": "sk-not-a-real-key"})
    (lone.hub.data_dir / "secrets.key").unlink()
    failed = await lone.write("DELETE", f"{BASES}/cold", status=503)
    assert (failed["activation_status"], failed["activation"]["stage"]) == ("failed", "failed")


async def test_a_write_needs_no_etag_and_then_overwrites_no_other_change(lone):
    labels = {"labels": {"climate": ["brr"]}}
    names = [f"base-{number}" for number in range(6)]
    patch = lone.patch("config", {"retention_days": 9}, headers=await lone.if_match(), status=None)
    patched, *made = await asyncio.gather(
        patch, *(lone.post(BASES, labels | {"name": one}, status=None) for one in names)
    )
    config = await lone.get("config")
    assert (config["retention_days"] == 9) == ("error" not in patched)
    assert {*config["knowledge_bases"]} == {one["name"] for one in made if "error" not in one}
    assert {one["error"]["code"] for one in made if "error" in one} == {"CONFIG_ACTIVATION_PENDING"}

    await lone.post(BASES, labels | {"name": "cold"}, status=201)
    await lone.put(f"{BASES}/cold", {"labels": {"climate": ["chilly"]}})
    assert (await lone.get(f"{BASES}/cold"))["labels"] == {"climate-agent": ["chilly"]}
    await lone.delete(f"{BASES}/cold")
    assert await lone.get("config") == config


async def test_the_map_is_drawn_by_words_and_with_a_model_by_meaning_which_routes_too(api, model):
    await api.write("POST", BASES, {"name": "garden", "labels": GARDEN}, status=201)
    about, points = await api.get(f"{BASES}/garden/map/metadata"), await points_of(api, "garden")
    assert (api.reply_headers["Content-Type"], api.reply_headers["ETag"]) == (
        "application/x-ndjson",
        f'"{about["revision"]}"',
    )
    assert (about["basis"], about["model"], about["point_count"]) == ("words", None, 5)
    assert [(one["name"], one["count"]) for one in about["labels"]] == [("custom-gardener", 3), ("climate-agent", 2)]
    assert nearest(points, "my toes are like ice") == "my fingers are like ice"
    assert nearest(points, "the roses look thirsty") == "the tomatoes look thirsty"
    assert len(await points_of(api, "built-in")) == (await api.get(f"{BASES}/built-in"))["sentence_count"]
    for few in [], ["brr"]:
        await api.write("POST", BASES, {"name": f"of {len(few)}", "labels": {"climate": few}}, status=201)
        assert [(one["x"], one["y"]) for one in await points_of(api, f"of-{len(few)}")] == [(0, 0)] * len(few)

    # These lie in a plane, so the map must keep every distance.
    meanings = {"roses": [1, 0, 0], "wilting": [1, 0, 0], "toes": [0, 1, 0]}
    model.embed = lambda text: next((one for word, one in meanings.items() if word in text.split()), [0, 0, 1])
    model.default = says("Indeed.")
    await api.write("PATCH", "config", {"embeddings": {"source": "provider", "provider_model": "openai/small"}})

    async def is_by_meaning():
        return (await api.get(f"{BASES}/garden/map/metadata"))["basis"] == "embeddings"

    async def is_routed_by_meaning():
        await say(api, f"everything is wilting {len(model.requests)}")
        return "You know plants." in str(model.requests[-1]["messages"])

    await eventually(is_by_meaning, 60)
    tomatoes, roses, sprinkler, toes, _ = ((one["x"], one["y"]) for one in await points_of(api, "garden"))
    distances = [math.dist(tomatoes, sprinkler), math.dist(tomatoes, roses), math.dist(roses, toes)]
    assert distances == pytest.approx([0, 2**0.5, 2**0.5], abs=1e-4)
    assert sum((await api.get(f"{BASES}/garden/map/metadata"))["explained_variance"]) == pytest.approx(1, abs=1e-4)
    await eventually(is_routed_by_meaning)


async def test_memories_are_reached_by_scope_and_id_and_a_users_token_reaches_only_theirs(api, home):
    async def texts(client, query=""):
        return [one["content"] for one in (await client.get(MEMORIES + query))["memories"]]

    ada, bob = [(await home.hass.auth.async_create_user(name)).id for name in ("Ada", "Bob")]
    bins, bike, kite = facts = "the bins go out on Tuesday", "my bike is green", "my kite is red"
    for fact, user in zip(facts, (None, ada, bob), strict=True):
        await say(api, f"remember that {fact}", user_id=user)
    as_ada, bobs = await api.with_role("operator", ada), (await api.get(MEMORIES))["memories"][0]
    assert await api.get(f"{MEMORIES}/{bobs['id']}") == bobs | {"content": kite, "scope": "user", "user_id": bob}
    assert (await texts(api), await texts(as_ada)) == ([kite, bike, bins], [bike, bins])
    for query, found in {
        f"user_id={bob}": kite,
        "scope=Household": bins,
        "search=BIKE": bike,
        "offset=2": bins,
    }.items():
        assert await texts(api, f"?{query}") == [found]
    for method in "GET", "DELETE":
        await as_ada.request(method, f"{MEMORIES}/{bobs['id']}", status=404)
        await as_ada.request(method, f"{MEMORIES}?user_id={bob}", status=403)
    for query in "", "scope=user", "user_id=", f"scope=all&user={ada}", f"scope=all&user_id={ada}":
        await api.delete(f"{MEMORIES}?{query}", status=400)

    assert kite in await say(api, "what do you remember", user_id=bob)
    assert await api.delete(f"{MEMORIES}/{bobs['id']}") == {"deleted": 1}
    assert kite not in await say(api, "what do you remember", user_id=bob)
    await say(api, "remember that my hat is blue", user_id=bob)
    await api.delete(f"{MEMORIES}/{bobs['id']}", status=404)
    assert await as_ada.delete(f"{MEMORIES}?scope=user") == {"deleted": 1}
    heard = await say(api, "what do you remember", user_id=ada)
    assert (bike in heard, bins in heard) == (False, True)
    assert await as_ada.delete(f"{MEMORIES}?scope=all") == {"deleted": 1}
    assert await texts(api) == ["my hat is blue"]
    await api.delete(f"{MEMORIES}?scope=all")
    assert "hat" not in await say(api, "what do you remember", user_id=bob)


async def test_what_is_invalidated_or_flushed_goes_to_the_model_again(api, model):
    async def costs():
        counts = []
        for text in GLOWY, MOOD:
            before = len(model.requests)
            await say(api, text, area_id="study")
            counts.append(len(model.requests) - before)
        return counts

    model.default = LAMP_ON
    assert (await costs(), await costs()) == ([1, 1], [0, 0])
    stats = await api.get(f"{CACHE}/stats")
    assert [stats[key] for key in ("entries", "hits", "misses", "hit_rate", "epoch")] == [2, 2, 2, 50, 0]
    assert "glowy" not in str(stats)
    selectors = (
        ({"text": " Turn the desk lamp all GLOWY! "}, 1),
        ({"language": "en-GB"}, 2),
        ({"language": "de", "text": GLOWY}, 0),
        ({"agent": "Light"}, 2),
        ({"agent": "climate-agent"}, 0),
        ({"room": "Study"}, 2),
        ({"room": "kitchen"}, 1),
        ({"room": "Den"}, 2),
        ({"stale": True}, 0),
    )
    assert {key for one, _ in selectors for key in one} == {*(await api.get(f"{CACHE}/capabilities"))["selectors"]}
    for selector, matched in selectors:
        counted = await api.post(f"{CACHE}/invalidate", {"selector": selector})
        assert counted == {"dry_run": True, "matched": matched, "deleted": 0, "epoch": 0}, selector
    for selector in {}, {"stale": False}, {"text": " "}, {"room": "moon"}, {"agent": "nobody"}, {"user": "ada"}:
        await api.post(f"{CACHE}/invalidate", {"selector": selector, "dry_run": False}, status=400)

    tried = await api.post(f"{CACHE}/test", {"configuration": {"action": {"max_entries": 2}}})
    assert (tried["round_trip"], tried["would_evict"], tried["warnings"]) == (True, 1, [])
    assert not (await api.post(f"{CACHE}/test", {"configuration": {"enabled": False}}))["round_trip"]
    refused = await api.post(f"{CACHE}/test", {"configuration": {"action": {"max_entries": 0}}}, status=400)
    assert "action.max_entries" in refused["error"]["message"]
    assert (await api.get(f"{CACHE}/stats"), await costs()) == (stats, [0, 0])

    assert (await api.post(f"{CACHE}/invalidate", {"selector": {"text": MOOD}, "dry_run": False}))["deleted"] == 1
    assert await costs() == [0, 1]
    await api.post(f"{CACHE}/flush?room=kitchen", status=400)
    assert (await api.post(f"{CACHE}/flush", {"selector": {"room": "kitchen"}}))["epoch"] == 1
    assert await costs() == [1, 0]
    assert await api.post(f"{CACHE}/flush") == {"dry_run": False, "matched": 2, "deleted": 2, "epoch": 2}

    model.script(says(calls=LAMP_ON.calls, gate=(gate := asyncio.Event())))
    asked, in_flight = len(model.requests), asyncio.create_task(say(api, GLOWY))
    await eventually(lambda: len(model.requests) > asked)
    await api.post(f"{CACHE}/flush")
    gate.set()
    await in_flight
    assert (await costs(), await costs()) == ([1, 1], [0, 0])
    audited = {one["action"] for one in (await api.get("observability/audit"))["entries"]}
    assert audited == {"cache.invalidate", "cache.flush"}

    assert await api.get(f"{CACHE}/health") == {"status": "healthy", "reason": None, "epoch": 3}
    break_database(api.hub.data_dir, "INSERT ON audit")
    await api.post(f"{CACHE}/invalidate", {"selector": {"stale": True}})
    assert (await api.get(f"{CACHE}/health"))["status"] == "degraded"
    assert not (await api.post(f"{CACHE}/test", {"configuration": {}}))["healthy"]
    mend_database(api.hub.data_dir)
    await api.write("PATCH", "config", {"cache": {"action": {"enabled": False}}, "models": {"default": "openai/other"}})
    assert (await api.get(f"{CACHE}/health"))["status"] == "disabled"
    assert (await api.post(f"{CACHE}/invalidate", {"selector": {"stale": True}}))["matched"] == 2
