"""Pending actions are the journal's pauses."""

import asyncio
from dataclasses import replace

import pytest

from agenthub.access.roles import ROLES, Role
from agenthub.core.principal import Permission
from rig.garden import Garden
from rig.scripted_model import call, calls, says
from tests.support.hub import eventually
from tests.support.voice import voice_of

INVALID = "VALIDATION_ERROR"
ALWAYS = pytest.mark.parametrize("settings", [{"risk.confirm": "always"}])
ALLOW = {"resolution": {"type": "tool_approval", "decision": "allow"}}


def content(reply):
    return reply["response"]["content"]


async def code_of(chat, path, asked, status=400, **resolution):
    return (await chat.resolve(path, asked, status=status, **resolution))["error"]["code"]


@ALWAYS
async def test_an_approval_is_answered_once_or_lapses(chat, hub, admin, devices, monkeypatch):
    path, door = await chat.create(), devices["lock.front"]
    asked = await chat.say(path, "unlock the front door")
    [action] = asked["pendingActions"]
    assert (asked["status"], asked["stopReason"]) == ("requires_action", "requires_action")
    assert (action["toolName"], action["args"]["devices"], action["rememberable"]) == (
        "lock.set",
        ["lock.front"],
        False,
    )
    for where, body in (
        ("messages", {"message": "yes"}),
        (f"messages/{asked['response']['id']}/regenerate", None),
        (f"messages/{asked['message']['id']}/edit", {"content": "yes"}),
    ):
        error = (await chat.post(f"{path}/{where}", body, status=409))["error"]
        assert (error["code"], error["details"]) == ("action_pending", {"pendingActionIds": [action["id"]]})
    assert await code_of(chat, path, asked, decision="maybe") == INVALID
    assert await code_of(chat, path, asked, type="client_tool", output=1) == INVALID
    assert await chat.refusal("POST", f"{await chat.create()}/actions/{action['id']}", ALLOW) == (
        409,
        "action_not_pending",
    )

    # Every role that can chat may approve, so one is made that may not.
    monkeypatch.setitem(ROLES, Role.MEMBER, replace(ROLES[Role.MEMBER], permissions=frozenset({Permission.CONVERSE})))
    guest = chat.acting_as("ada", (await admin.post("tokens", {"name": "Hall", "role": "member"}, status=201))["token"])
    assert await code_of(guest, path, asked, 403, decision="allow") == "action_forbidden"

    async def allow():
        body = {"resolution": ALLOW["resolution"] | {"rememberForSession": True}}
        async with chat.open("POST", f"{path}/actions/{action['id']}", body) as response:
            return response.status, (await response.json()).get("error", {}).get("code")

    assert set(await asyncio.gather(allow(), allow())) == {(200, None), (409, "action_not_pending")}
    assert (door.commands, await chat.get(f"{path}/remembered-tools")) == (1, {"tools": []})

    door.reset({})
    asked = await chat.say(path, "unlock the front door")
    body = {"resolution": {"type": "tool_approval", "decision": "deny"}, "stream": True}
    async with chat.stream("POST", f"{path}/actions/{asked['pendingActions'][0]['id']}", body) as frames:
        kinds = [one["type"] for one in await frames.until("stream.done")]
    assert kinds == ["stream.start", "stream.action_resolved", "stream.text", "stream.done"]

    asked = await chat.say(path, "unlock the front door")
    assert (await chat.post(f"{path}/cancel"))["cancelledActionIds"] == [asked["pendingActions"][0]["id"]]
    assert await code_of(chat, path, asked, 409, decision="allow") == "action_not_pending"

    asked = await chat.say(path, "unlock the front door")
    hub.clock_offset_s = 3599.5
    async with chat.stream("GET", f"{path}/events/stream?types=action.resolved") as frames:
        endings = [await frames.next() for _ in range(5)][1:]
    assert [one["data"]["status"] for one in endings] == ["allowed", "denied", "cancelled", "expired"]
    assert await code_of(chat, path, asked, 410, decision="allow") == "action_expired"
    found = await chat.get(path)
    assert ("pendingActions" in found, found["messages"][-1]["metadata"]["pendingActions"][0]["status"]) == (
        False,
        "expired",
    )
    await chat.say(path, "what time is it")
    assert door.commands == 1


@ALWAYS
async def test_edited_arguments_are_judged_anew_and_a_remembered_approval_binds(chat, devices):
    path = await chat.create()
    asked = await chat.say(path, "unlock the front door")
    shown = asked["pendingActions"][0]["args"]
    for wrong in ({"colour": "red"}, shown | {"devices": ["switch.freezer"]}, shown | {"start_in_seconds": 60}):
        assert await code_of(chat, path, asked, decision="allow", approvedArgs=wrong) == "invalid_approved_args"
    asked = await chat.resolve(path, asked, decision="allow", approvedArgs=shown | {"devices": ["lock.back"]})
    assert asked["pendingActions"][0]["targets"] == [{"label": "Back Door Lock", "value": "lock.back"}]
    assert devices["lock.back"].commands == 0
    await chat.resolve(path, asked, decision="allow", approvedArgs=asked["pendingActions"][0]["args"])
    assert (devices["lock.front"].commands, devices["lock.back"].commands) == (0, 1)

    await chat.resolve(path, await chat.say(path, "open the garage door"), decision="allow", rememberForSession=True)
    await chat.say(path, "close the garage door")
    assert content(await chat.say(path, "open the garage door")) == "Opened Garage Door."
    await chat.say(path, "close the garage door")
    assert "pendingActions" in await chat.say(await chat.create(), "open the garage door")
    [tool] = (await chat.get(f"{path}/remembered-tools"))["tools"]
    assert await chat.delete(f"{path}/remembered-tools/{tool}") == {"tools": []}
    assert await chat.refusal("DELETE", f"{path}/remembered-tools/a/b") == (404, "NOT_FOUND")
    assert "pendingActions" in await chat.say(path, "open the garage door")


async def test_questions_are_answered_and_a_code_is_stored_nowhere(chat, hub, devices):
    path = await chat.create()
    asked = await chat.say(path, "turn on the bedside lamp")
    [question] = asked["pendingActions"][0]["questions"]
    key, option = question["question"], question["options"][1]
    for wrong in ({}, {"Which?": option["label"]}, {key: " "}, {key: "unlock the front door"}):
        assert await code_of(chat, path, asked, answers=wrong) == INVALID
    assert "pendingActions" not in await chat.resolve(path, asked, answers={key: option["label"].upper()})
    assert devices[option["value"]].commands == 1

    async with voice_of(hub) as voice:
        for text in ("set a timer", "no"):
            await voice.say(text, conversation_id=path.partition("/")[2], user_id="ada")
    answer = (await chat.get(path))["messages"][-1]
    for _ in range(2):
        answer = (await chat.post(f"{path}/messages/{answer['id']}/regenerate"))["response"]
        assert answer["content"] == "Okay, I'll leave it."

    asked = await chat.say(path, "set a timer")
    assert "5 minutes" in content(await chat.resolve(path, asked, answers={content(asked): "five minutes"}))

    asked = await chat.say(path, "unlock the cellar hatch")
    assert asked["pendingActions"][0]["questions"] == [{"question": "What is the code?", "options": [], "secret": True}]
    assert content(await chat.resolve(path, asked, answers={"What is the code?": "73914"})) == "Unlocked Cellar Hatch."
    said = await chat.say(path, "disarm the house alarm with code 86205")
    assert said["message"]["content"] == "disarm the house alarm with code ****"
    await chat.post(f"{path}/messages/{said['message']['id']}/edit", {"content": "arm the house alarm with code 86205"})
    stored = b"".join(file.read_bytes() for file in hub.data_dir.glob("hub.db*"))
    assert not [code for code in (b'"73914', b" 86205", b'"86205') if code in stored]


async def test_the_page_performs_its_own_tools(chat, admin, model):
    tool = {"name": "read_page", "parameters": {"type": "object", "properties": {"part": {"type": "string"}}}}
    await chat.post("conversations", {"agentId": "orchestrator", "clientTools": [tool, tool]}, status=400)
    path = await chat.create(clientTools=[tool])
    model.script(*(calls(call("client_read_page", part=part)) for part in ("title", "body")), says("It is **Report**."))
    asked = await chat.say(path, "what is this page about?")
    [action] = asked["pendingActions"]
    assert (action["type"], action["toolName"], action["args"]) == ("client_tool", "read_page", {"part": "title"})
    assert (await admin.get("approvals"))["approvals"] == []
    assert await code_of(chat, path, asked) == INVALID
    assert await code_of(chat, path, asked, output="x" * 65_536) == "invalid_client_tool_result"
    asked = await chat.resolve(path, asked, output={"title": "Report"})
    assert content(await chat.resolve(path, asked, error="No body")) == "It is **Report**."
    assert all(one in model.requests[-1]["messages"][-1]["content"] for one in ('{"title":"Report"}', "No body"))


class TestWithAToolServer:
    @pytest.fixture
    def garden(self, tmp_path):
        return Garden(tmp_path)

    @pytest.fixture
    def settings(self, garden):
        return {
            "mcp_servers.garden": garden.config(),
            "agents.custom-garden": {"mcp_tools": [{"server_name": "garden"}]},
        }

    async def test_a_tool_runs_with_the_values_that_were_approved(self, chat, admin, model, garden):
        async def is_connected():
            return "water" in str(await admin.get("mcp-servers/garden/tools"))

        await eventually(is_connected, 60)
        path = await chat.create("custom-garden")
        model.script(*[calls(call("mcp_garden_water", bed="roses", minutes=50)), says("They are being watered.")] * 2)
        asked = await chat.say(path, "water the roses")
        assert await code_of(chat, path, asked, decision="allow", approvedArgs={"bed": 1}) == "invalid_approved_args"
        edited = {"bed": "roses", "minutes": 5}
        await chat.resolve(path, asked, decision="allow", approvedArgs=edited, rememberForSession=True)
        assert "pendingActions" not in await chat.say(path, "water the roses")
        assert garden.seen("water") == [edited, {"bed": "roses", "minutes": 50}]

        model.script(calls(call("mcp_garden_water", bed="roses")))
        asked = await chat.say(path := await chat.create("custom-garden"), "water the roses")
        await admin.put("agents/custom-garden", {"enabled": False})
        assert await code_of(chat, path, asked, 404, decision="allow") == "NOT_FOUND"
