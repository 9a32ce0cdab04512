"""Conversations are the journal's own, and only their owner's."""

import re

from rig.scripted_model import says
from tests.support.voice import sql, voice_of

DAY_S = 86_400
INVALID = (400, "VALIDATION_ERROR")
BODIES = {
    "messages": {"message": "turn on the desk lamp"},
    "edit": {"content": "turn on the desk lamp"},
    "feedback": {"rating": "up"},
    "{action_id}": {"resolution": {"type": "tool_approval", "decision": "allow"}},
}


async def listed(chat, query=""):
    return [one["title"] for one in (await chat.get(f"conversations?{query}"))["conversations"]]


async def test_agents_and_conversations_are_listed_changed_and_deleted(chat, admin, subtests):
    await admin.put("agents/music-agent", {"enabled": False})
    agents = (await chat.get("agents"))["agents"]
    assert (agents[0]["id"], agents[0]["capabilities"]["clientTools"]) == ("orchestrator", True)
    assert {"light-agent", "music-agent"} & {one["id"] for one in agents} == {"light-agent"}
    assert (await chat.get("agents/Light-Agent"))["name"] == "Light Agent"

    first = await chat.create(title="  <b>Öl</b> ", metadata={"a": 1, "taskId": "t", "source": "task", "pinned": True})
    second, third = await chat.create("light-agent", title="two"), await chat.create(title="three")
    made = (await chat.get(first))["conversation"]
    assert (made["title"], made["metadata"], made["userId"], made["pinned"]) == ("<b>Öl</b>", {"a": 1}, "ada", False)
    assert made["runtime"] == {"status": "idle", "lastEventSeq": 0, "pendingActionIds": []}
    await chat.patch(first, {"title": "one", "pinned": True})
    changed = await chat.patch(first, {"metadata": {"favorite": True, "pinned": False}})
    assert (changed["pinned"], [*changed["metadata"]]) == (True, ["favorite", "pinned", "pinnedAt"])
    await chat.say(second, "turn on the desk lamp")
    for query, titles in {
        "": ["one", "three", "two"],
        "limit=1&offset=1": ["three"],
        "pinned=none": ["three", "two", "one"],
        "pinned=none&orderBy=updatedAt&order=asc": ["three", "one", "two"],
        "agentId=light-agent": ["two"],
    }.items():
        assert await listed(chat, query) == titles, query
    page = await chat.get("conversations?limit=2")
    assert (page["total"], page["hasMore"], page["limit"], page["offset"]) == (3, True, 2, 0)
    assert (await chat.patch(third, {"title": ""}))["title"] is None

    for *request, refusal in (
        ("GET", "agents/music-agent", None, (404, "NOT_FOUND")),
        ("POST", "conversations", {"agentId": "nobody"}, (404, "NOT_FOUND")),
        ("POST", "conversations", {}, INVALID),
        ("PATCH", first, {"title": "x" * 201}, INVALID),
        ("PATCH", first, {"title": "\ud800"}, INVALID),
        ("PATCH", first, {"metadata": {"a": "\ud800"}}, INVALID),
        ("PATCH", first, {"metadata": {"a": "x" * 20_000}}, INVALID),
        ("PATCH", first, {"pinned": "yes"}, INVALID),
        ("PATCH", first, {"title": "x" * 300_000}, (413, "PAYLOAD_TOO_LARGE")),
        ("GET", "conversations?limit=0", None, INVALID),
        ("GET", f"conversations?offset={10**30}", None, INVALID),
        ("POST", "conversations/bulk-delete", {"ids": []}, INVALID),
        ("POST", "conversations/bulk-delete", {"ids": [*map(str, range(101))]}, INVALID),
    ):
        with subtests.test(str(request)[:80]):
            assert await chat.refusal(*request) == refusal

    ids = [path.partition("/")[2] for path in (first, first, await chat.acting_as("bob").create(), "/none")]
    deleted = await chat.post("conversations/bulk-delete", {"ids": ids})
    assert ([one["status"] for one in deleted["results"]], deleted["deleted"]) == (["deleted", *["not_found"] * 2], 1)
    await chat.delete(third, status=204)
    assert await listed(chat) == ["two"]


async def test_every_route_refuses_what_is_somebody_elses_or_unknown(chat, hub, admin, home, devices):
    path, bob = await chat.create(), chat.acting_as("bob")
    routes = [one for one in hub.routes if one.path.startswith("/api/agents/conversations/{")]
    assert len(routes) >= 14
    for route in routes:
        rest = re.sub(r"^/api/agents/conversations/{\w+}", "", route.path)
        body = None if route.method in ("GET", "DELETE") else BODIES.get(rest.rpartition("/")[2], {})
        rest = re.sub("{.*?}", "1", rest)
        assert await bob.refusal(route.method, path + rest, body) == (403, "FORBIDDEN"), route
        assert await chat.refusal(route.method, f"conversations/none{rest}", body) == (404, "NOT_FOUND"), route
    assert (await listed(bob), devices["light.desk"].commands) == ([], 0)

    # The key may name any user, so it need name none. Only a list must be somebody's.
    nobody = chat.acting_as(None)
    assert (await nobody.get(path))["conversation"]["userId"] == "ada"
    assert await nobody.refusal("GET", "conversations") == (401, "identity_required")
    await nobody.create(title="ours")
    await nobody.create(title="Cy's", userId="cy")
    assert (await listed(nobody, "userId=household"), await listed(nobody, "userId=cy")) == (["ours"], ["Cy's"])
    assert await chat.acting_as("ada", "wrong").refusal("GET", path) == (401, "AUTHENTICATION_ERROR")

    dee = await home.hass.auth.async_create_user("Dee")
    made = await admin.post("tokens", {"name": "Phone", "role": "member", "user_id": dee.id}, status=201)
    posing = chat.acting_as("ada", made["token"])
    assert (await posing.refusal("GET", path), await listed(posing)) == ((403, "FORBIDDEN"), [])
    assert (await posing.get(await posing.create(userId="ada")))["conversation"]["userId"] == dee.id


async def test_a_spoken_conversation_goes_on_in_writing_and_a_deleted_one_repeats_nothing(chat, hub, model, devices):
    spoken, path = {"conversation_id": "kitchen", "user_id": "ada"}, "conversations/kitchen"
    async with voice_of(hub) as voice:
        await voice.say("toggle the desk lamp", turn_id="once", **spoken)
        await voice.say("what time is it", conversation_id="kitchen", user_id="bob")
        assert sql(hub.data_dir, "SELECT count(*) FROM chats") == [(0,)]
        [found] = (await chat.get("conversations"))["conversations"]
        assert (found["id"], found["preview"]) == ("kitchen", "toggle the desk lamp")
        assert await chat.acting_as(None).refusal("GET", path) == (401, "identity_required")

        assert (await chat.say(path, "turn it off"))["response"]["content"] == "Turned off Desk Lamp."
        await voice.say("turn on the bedside lamp", **spoken)
        asked = await chat.get(path)
        assert asked["conversation"]["runtime"]["status"] == "requires_action"
        await voice.say("the left one", **spoken)
        messages = (await chat.get(path))["messages"]
        assert [one["role"] for one in messages] == ["user", "assistant"] * 4
        assert messages[5]["metadata"]["pendingActions"][0]["status"] == "answered"

        model.script(says("Paris."))
        await chat.say(path, "what is the capital of France")
        assert "toggle the desk lamp" in str(model.requests[0])

        await chat.delete(path, status=204)
        response, _ = await voice.post({"text": "toggle the desk lamp", "turn_id": "once", **spoken})
    assert (response.status, devices["light.desk"].commands) == (409, 2)
    assert sql(hub.data_dir, "SELECT text FROM turns") == [("what time is it",)]
    assert sql(hub.data_dir, "SELECT count(*) FROM chat_events JOIN turns ON id != turn") == [(0,)]


async def test_retention_takes_a_written_conversation_whole_and_a_pinned_one_never(chat, hub):
    paths = {name: await chat.create(title=name, pinned=name == "pinned") for name in ("idle", "used", "pinned")}
    for path in paths.values():
        await chat.say(path, "what time is it")
    hub.clock_offset_s = 20 * DAY_S
    await chat.say(paths["used"], "what time is it")
    hub.clock_offset_s = 40 * DAY_S
    await hub.restart()
    assert await listed(chat) == ["pinned", "used"]
    assert [len(await chat.contents(paths[name])) for name in ("used", "pinned")] == [4, 2]
