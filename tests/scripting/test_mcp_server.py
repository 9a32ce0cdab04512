"""The hub as an MCP server, seen through the official client."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
import httpx2
import pytest
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

from agenthub.api.mcp.tools import ONLY_ADD, REACH_OUT
from tests.support.hub import ADMIN_TOKEN
from tests.support.scripts import commands

UNLOCK = {"target": "Front Door", "command": "unlock"}
YES = types.ElicitResult(action="accept", content={"approved": True})
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


@pytest.fixture(autouse=True)
async def sse_watcher_ended():
    """The SDK's event streams leave one task that watches for the end of the process, and would count as a leak."""
    yield
    for task in asyncio.all_tasks():
        if "sse_starlette" in repr(task):
            task.cancel()
            await asyncio.wait([task])


class Person:
    """Answers the client's dialogs in turn. An answer may be a function, for what happens meanwhile."""

    def __init__(self, *answers):
        self.answers, self.asked = [*answers], []

    async def __call__(self, context, params):
        self.asked.append(params.message)
        answer = self.answers.pop(0)
        return await answer() if callable(answer) else answer


@asynccontextmanager
async def connected(hub, token=ADMIN_TOKEN, person=None, mode="auto", path="/api/mcp"):
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http:
        transport = streamable_http_client(hub.url + path, http_client=http)
        async with Client(transport, mode=mode, elicitation_callback=person) as client:
            yield client


async def call(client, tool, arguments=None, *, status="completed"):
    """The client checks each result against its tool's output schema."""
    result = await client.call_tool(tool, arguments)
    told = result.structured_content
    assert (told["status"], result.is_error) == (status, status == "failed"), told
    assert json.loads(result.content[0].text) == told
    return told


async def token_for(admin, role):
    return (await admin.post("tokens", {"name": role, "role": role}, status=201))["token"]


async def decide(admin, **answer):
    (question,) = (await admin.get("approvals"))["approvals"]
    await admin.post(f"approvals/{question['id']}", answer)


async def test_a_client_lists_acts_and_runs_scripts_within_what_is_exposed(home, hub, api, admin):
    async with connected(hub, path="/api/mcp/") as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        actions = {one["functionName"] for one in await api.request("/actions")}
        assert set(tools) == actions | {"scriptRun", "scriptTypings", "runStatus", "runAnswer"}
        hints = {
            name: (one.annotations.read_only_hint, one.annotations.destructive_hint, one.annotations.open_world_hint)
            for name, one in tools.items()
        }
        assert [hints[name] for name in ("homeStates", "listAdd", "lockSet", "scriptRun")] == [
            (True, False, False), (False, False, False), (False, True, False), (False, True, True)
        ]  # fmt: skip
        known = {one["name"] for one in await admin.get("actions")}
        assert known >= ONLY_ADD | REACH_OUT

        done = await call(client, "deviceTurn", {"target": "Desk Lamp", "state": "on"})
        assert done["result"]["targets"][0]["state"] == home.hass.states.get("light.desk").state == "on"
        assert (await call(client, "listRead", {"target": "todo.shopping"}))["result"]["items"][0] == "oat milk"

        for tool in ("homeStates", "homeRooms"):
            seen = json.dumps(await call(client, tool)).lower()
            assert ("light.desk" in seen, "vivarium" in seen) == (True, False)
        hidden, absent = [
            await call(client, "deviceTurn", {"target": f"light.{name}", "state": "off"}, status="failed")
            for name in ("vivarium", "aquarium")
        ]
        assert hidden["message"].replace("vivarium", "aquarium") == absent["message"]
        for tool, arguments, reason in (
            ("deviceTurn", {"target": "Vivarium Lamp", "state": "off"}, "no_target"),
            ("deviceTurn", {"target": "light.desk", "state": "dim"}, "invalid_input"),
            ("deviceExplode", {}, "not_found"),
            ("scriptRun", {}, "invalid_input"),
            ("scriptRun", {"script": "let a: = 1"}, "syntax"),
            ("runStatus", {"runId": "made-up"}, "run_not_found"),
        ):
            assert (await call(client, tool, arguments, status="failed"))["reason"] == reason

        script = "data.ok = (await deviceTurn({ target: data.lamp, state: 'on' })).ok; console.log('lit')"
        run = await call(client, "scriptRun", {"script": script, "data": {"lamp": "light.hall"}})
        assert (run["data"]["ok"], run["console"][0]["message"], run["calls"][0]["ok"]) == (True, "lit", True)
        assert (await client.call_tool("scriptTypings")).structured_content["typings"] == await api.request("/typings")

        asked = await call(client, "deviceTurn", {"target": "Ceiling Light", "state": "on"}, status="interrupted")
        answer = {"questionId": asked["waitingFor"]["questionId"], "option": "light.living_ceiling"}
        await call(client, "runAnswer", answer)
        assert (await call(client, "runAnswer", answer, status="failed"))["reason"] == "resumption_used"
        assert commands(home) == {"light.desk": 1, "light.hall": 1, "light.living_ceiling": 1}

        await admin.put("agents/security-agent", {"enabled": False})
        assert "lockSet" not in {tool.name for tool in (await client.list_tools()).tools}
        await call(client, "lockSet", UNLOCK, status="failed")


async def test_a_model_cannot_approve_even_with_the_admin_token(home, hub, admin, subtests):
    async with connected(hub) as client:
        asked = await call(client, "lockSet", UNLOCK, status="interrupted")
        assert asked["waitingFor"]["question"] == "Are you sure you want me to unlock Front Door?"
        question = {"questionId": asked["waitingFor"]["questionId"]}
        for tool, arguments in (
            ("runAnswer", question | {"approved": True}),
            ("runAnswer", question | {"text": "yes"}),
            ("runAnswer", question | {"option": "lock.front"}),
            ("runAnswer", question | {"withdraw": False}),
            ("lockSet", UNLOCK | {"approved": True}),
            ("lockSet", UNLOCK | {"requestState": question["questionId"]}),
        ):
            with subtests.test(f"{tool} {arguments}"):
                await call(client, tool, arguments, status="failed")

        # Words that answer a question are no way to give a command as a person.
        timer = {"questionId": (await call(client, "timerStart", status="interrupted"))["waitingFor"]["questionId"]}
        await call(client, "runAnswer", timer | {"text": "unlock the front door"}, status="failed")
        await call(client, "runAnswer", timer | {"text": "ten minutes"})

        # A button is opaque, so it asks too, also from a script that has gone on after a question.
        script = """await lockSet({ target: "lock.back", command: "unlock" }).catch(() => {});
            await deviceActivate({ target: "button.feeder" });"""
        run = await call(client, "scriptRun", {"script": script}, status="interrupted")
        for status in ("interrupted", "failed"):
            withdrawal = {"questionId": run["waitingFor"]["questionId"], "withdraw": True}
            run = await call(client, "runAnswer", withdrawal, status=status)
        later = {"target": "lock.back", "action": "lock.set", "args": {"command": "unlock"}, "start": {"seconds": 1}}
        deferred = await call(client, "deviceDefer", later, status="interrupted")
        withdrawal = {"questionId": deferred["waitingFor"]["questionId"], "withdraw": True}
        await call(client, "runAnswer", withdrawal, status="failed")
        assert commands(home) == {}

        await call(client, "runStatus", {"runId": asked["runId"]}, status="interrupted")
        waiting = asyncio.create_task(call(client, "runStatus", {"runId": asked["runId"], "waitSeconds": 30}))
        await decide(admin, decision="approve")
        assert (await waiting)["result"]["targets"][0]["state"] == "unlocked"
        assert commands(home) == {"lock.front": 1}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_person_approves_in_the_clients_dialog(home, hub, admin, mode):
    async def declined_meanwhile():
        await decide(admin, decision="decline")
        return YES

    unticked = types.ElicitResult(action="accept", content={"approved": False})
    person = Person(types.ElicitResult(action="decline"), unticked, declined_meanwhile)
    async with connected(hub, await token_for(admin, "approving_script"), person, mode) as client:
        for _ in range(3):
            assert (await call(client, "lockSet", UNLOCK, status="failed"))["reason"] == "declined"
        person.answers = [types.ElicitResult(action="cancel")]
        await call(client, "lockSet", UNLOCK, status="interrupted")
        await decide(admin, decision="decline")
        assert (person.asked, commands(home)) == (["Are you sure you want me to unlock Front Door?"] * 4, {})

        person.answers = [YES, YES]
        script = """await deviceTurn({ target: "light.hall", state: "toggle" });
            await lockSet({ target: "lock.front", command: "unlock" });
            await lockSet({ target: "lock.safe", command: "unlock" });"""
        run = await call(client, "scriptRun", {"script": script}, status="interrupted")
        assert (run["waitingFor"]["kind"], len(person.asked)) == ("code", 6)
        await decide(admin, code="73914")
        assert len((await call(client, "runStatus", {"runId": run["runId"]}))["calls"]) == 3

    # This token may not approve, so its client's word that a person did is not asked for, and not taken.
    async with connected(hub, await token_for(admin, "script"), person, mode) as client:
        await call(client, "runStatus", {"runId": run["runId"]}, status="failed")
        asked = await call(client, "lockSet", back := UNLOCK | {"target": "lock.back"}, status="interrupted")
        if mode == "auto":
            state = asked["waitingFor"]["questionId"]
            sent = await client.call_tool("lockSet", back, input_responses={"approval": YES}, request_state=state)
            assert "lacks the permission approve" in sent.structured_content["message"]
    assert (len(person.asked), commands(home)) == (6, {"light.hall": 1, "lock.front": 1, "lock.safe": 1})


async def test_an_open_dialog_does_not_hold_the_hub_up_and_its_question_outlives_a_restart(home, hub, admin):
    is_asked = asyncio.Event()

    async def away():
        is_asked.set()
        await asyncio.Event().wait()

    async with connected(hub, person=Person(away), mode="legacy") as client:
        await client.list_tools()
        calling = asyncio.create_task(call(client, "lockSet", UNLOCK, status="interrupted"))
        await is_asked.wait()
        await hub.restart()
        asked = await calling
    await decide(admin, decision="approve")
    async with connected(hub) as client:
        await call(client, "runStatus", {"runId": asked["runId"]})
    assert commands(home) == {"lock.front": 1}


async def test_a_session_belongs_to_its_token_and_bad_messages_are_refused(hub, admin):
    async def send(token, body, session=None, method="POST"):
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
        headers |= {"Content-Type": "application/json", "Host": "hub.home.arpa"}
        headers |= {"Mcp-Session-Id": session} if session else {}
        data = body if isinstance(body, str) else json.dumps({"jsonrpc": "2.0", "id": 1, **body})
        async with aiohttp.request(method, f"{hub.url}/api/mcp", data=data, headers=headers) as response:
            await response.read()
            return response

    token, ping = await token_for(admin, "script"), {"method": "ping"}
    session = (await send(token, {"method": "initialize", "params": HELLO})).headers["Mcp-Session-Id"]
    assert [
        (await send(*request)).status
        for request in (
            (token, ping, session),
            (ADMIN_TOKEN, ping, session),
            (token, "{", session),
            (token, " " * 1_048_577, session),
            (token, "", session, "GET"),
            (token, "", session, "DELETE"),
            (token, ping, session),
        )
    ] == [200, 404, 400, 413, 405, 200, 404]
