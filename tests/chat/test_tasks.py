"""Tasks: runs that nobody waits for."""

import asyncio
import base64
import json

import pytest
from aiohttp import web

from rig.scripted_model import call, calls, fails, hangs, says, serve_posts
from tests.support.admin import Admin
from tests.support.channels import WITH_PHONES
from tests.support.chat import ChatClient
from tests.support.command import agenthub, serving
from tests.support.hub import ADMIN_TOKEN, API_KEY, Hub, eventually

OTTERS = "tell me about otters"
WAITING = "A background task is waiting for your answer."


@pytest.fixture
def components():
    return WITH_PHONES


@pytest.fixture
def settings():
    return {"tasks.at_once": 1, "models.cooldown_s": 0, "home.confirm_timeout_s": 20}


async def start(chat, text, **fields):
    task = (await chat.post("tasks", {"agentId": "orchestrator", "input": text, **fields}, status=201))["task"]
    assert task["status"] == "pending"
    return f"tasks/{task['id']}"


async def until(chat, path, status):
    async def look():
        found = await chat.get(path)
        assert found["task"]["status"] in (status, "pending", "running"), found
        return found["task"]["status"] == status and found

    return await eventually(look)


def place_of(found):
    return f"conversations/{found['task']['conversationId']}"


def attached(text, **fields):
    return [{"name": "report.txt", "content": base64.b64encode(text.encode()).decode(), **fields}]


async def test_tasks_take_turns_and_can_be_read_cancelled_and_commented_on(
    chat, world, admin, model, devices, subtests, monkeypatch
):
    chat = chat.acting_as((await world.hass.auth.async_create_user("Ada", group_ids=["system-users"])).id)
    model.script(says("They float.", gate=(gate := asyncio.Event())))
    first = await start(chat, OTTERS, metadata={"job": 7}, files=attached("Otters hold hands."))
    second, third = await start(chat, "turn on the desk lamp"), await start(chat, "turn on the hall light")
    await until(chat, first, "running")
    assert (await world.say("turn on the coffee machine")).commanded == {"switch.coffee": 1}
    assert [one["status"] for one in (await chat.get("tasks"))["tasks"]] == ["pending", "pending", "running"]
    assert await chat.refusal("GET", f"{first}/result") == (404, "NOT_FOUND")
    assert await chat.refusal("POST", f"{first}/comments", {"content": "hurry"}) == (409, "task_busy")
    with monkeypatch.context() as patch:
        patch.setattr("agenthub.chat.tasks.board.MOST_OPEN", 3)
        assert await chat.refusal("POST", "tasks", {"agentId": "orchestrator", "input": "hi"}) == (429, "rate_limited")
    assert (await chat.post(f"{second}/cancel"))["task"]["status"] == "cancelled"
    gate.set()
    await until(chat, third, "completed")
    assert devices["light.desk"].commands == 0
    assert "Otters hold hands." in json.dumps(model.requests[0])

    found, status = await chat.get(first), await chat.get(f"{first}/status")
    assert (found["task"]["metadata"], found["result"]["content"]) == ({"job": 7}, "They float.")
    assert await chat.get(f"{first}/result") == {"result": found["result"]}
    assert status["createdAt"] <= status["startedAt"] <= status["completedAt"]
    assert (await chat.get(place_of(found)))["conversation"]["metadata"] == {
        "taskId": status["taskId"],
        "source": "task",
    }
    assert await chat.refusal("POST", f"{first}/cancel") == (409, "task_finished")
    page = await chat.get("tasks?status=completed&agentId=orchestrator&limit=1&offset=1")
    assert (page["tasks"], page["total"], page["hasMore"]) == ([found["task"]], 2, False)
    assert (await chat.get(f"tasks?conversationId={status['conversationId']}"))["tasks"] == [found["task"]]

    model.script(says("Seals too."), hangs(), fails(400))
    made = await chat.post(f"{first}/comments", {"content": "tell me about seals"}, status=201)
    assert (await until(chat, first, "completed"))["result"]["content"] == "Seals too."
    assert "They float." in json.dumps(model.requests[1])
    assert await chat.get(f"{first}/comments") == {"comments": [made["comment"]], "total": 1}
    stuck, doomed = await start(chat, OTTERS), await start(chat, OTTERS)
    await eventually(lambda: len(model.requests) == 3)
    assert (await chat.post(f"{stuck}/cancel"))["task"]["status"] == "cancelled"
    assert (await until(chat, doomed, "failed"))["task"]["error"] == "The language model couldn't handle that."

    with subtests.test("a call that is under way is seen through"):
        devices["light.desk"].reset({"hangs_s": 3})
        slow = await start(chat, "turn on the desk lamp")
        await eventually(lambda: devices["light.desk"].commands)
        assert (await chat.post(f"{slow}/cancel", status=202))["task"]["status"] == "running"

    with subtests.test("refusals"):
        before, good = (await chat.get("conversations"))["total"], {"agentId": "orchestrator", "input": OTTERS}
        await admin.put("settings", {"files.allowed_types": ["text/*"], "files.max_files": 1})
        for body, refusal in (
            ({"input": OTTERS}, (400, "VALIDATION_ERROR")),
            (good | {"input": " "}, (400, "VALIDATION_ERROR")),
            (good | {"agentId": "nobody"}, (404, "NOT_FOUND")),
            (good | {"files": attached("")}, (400, "VALIDATION_ERROR")),
            (good | {"files": attached("a") * 2}, (409, "too_many_files")),
            (good | {"files": attached("a", name="a.zip", mimeType="application/zip")}, (415, "unsupported_file_type")),
        ):
            assert await chat.refusal("POST", "tasks", body) == refusal
        await admin.put("settings", {"files.attachments": False})
        assert await chat.refusal("POST", "tasks", good | {"files": attached("a")}) == (403, "attachments_disabled")
        assert (await chat.get("conversations"))["total"] == before
        assert await chat.refusal("GET", "tasks?status=lost") == (400, "VALIDATION_ERROR")
        assert await chat.acting_as(None).refusal("GET", "tasks") == (401, "identity_required")
        assert (await chat.acting_as("bo").get("tasks"))["total"] == 0
        for method, tail in map(
            str.split, ["GET ?", "GET /status", "GET /result", "GET /comments", "POST /cancel", "POST /comments"]
        ):
            body = {"content": "hello"} if method == "POST" else None
            assert await chat.acting_as("bo").refusal(method, first + tail, body) == (403, "FORBIDDEN")
            assert await chat.refusal(method, f"tasks/task_0{tail}", body) == (404, "NOT_FOUND")
        await chat.delete(place_of(found), status=204)
        assert await chat.refusal("GET", first) == (404, "NOT_FOUND")


async def test_a_task_that_waits_tells_its_owner_and_goes_on_with_the_answer(
    chat, hub, admin, channels, model, devices
):
    phone = await channels.add_phone("Ada")
    ada, household = chat.acting_as(phone.user.id), chat.acting_as("household")
    own = await start(ada, "unlock the front door")
    asked = await until(ada, own, "waiting_for_input")
    await eventually(lambda: phone.messages)
    assert phone.messages[0].startswith(WAITING)
    assert "unlock Front Door" in phone.messages[0]
    assert (channels.notifications, devices["lock.front"].commands) == ([], 0)
    assert await ada.refusal("POST", f"{own}/comments", {"content": "yes"}) == (409, "action_pending")
    shared, dropped = await start(household, "open the garage door"), await start(household, "open the garage door")
    await eventually(lambda: len(channels.notifications) == 2)
    assert "Garage Door" in channels.notifications[0]
    assert (await household.post(f"{dropped}/cancel"))["task"]["status"] == "cancelled"

    await hub.restart()
    await ada.resolve(place_of(asked), asked, decision="allow")
    assert (await ada.get(own))["result"]["content"] == "Unlocked Front Door."
    assert devices["lock.front"].commands == 1
    by_button = await start(ada, "unlock the back door lock")
    place = (await until(ada, by_button, "waiting_for_input"))["task"]["conversationId"]
    [question] = [one for one in (await admin.get("approvals"))["approvals"] if one["conversation_id"] == place]
    await admin.post(f"approvals/{question['id']}", {"decision": "approve"})

    async def completed():
        return (await ada.get("tasks?status=completed"))["total"] == 2

    await eventually(completed)
    model.script(says("I see."))
    made = await ada.post(f"{by_button}/comments", {"content": "perhaps 73914 works"}, status=201)
    await until(ada, by_button, "completed")
    assert made["comment"]["content"] == (await ada.contents(f"conversations/{place}"))[-2] == "perhaps ****"

    devices["lock.front"].reset({})
    asked = await until(ada, await start(ada, "unlock the front door"), "waiting_for_input")
    denied = (await ada.resolve(place_of(asked), asked, decision="deny"))["response"]
    again = await ada.post(f"{place_of(asked)}/messages/{denied['id']}/regenerate")
    assert (again["stopReason"], devices["lock.front"].commands) == ("requires_action", 1)

    hub.clock_offset_s = 86_401
    assert (await household.get(f"{shared}/status"))["error"].startswith("Nobody answered")

    await admin.put("budget", {"conversation_usd": 0.01, "prices": {"openai/scripted": {"input": 1000, "output": 0}}})
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")), says("Their fur holds air."))
    costly = await start(chat, "turn the desk lamp all glowy and tell me why otters float")
    place = place_of(await until(chat, costly, "waiting_for_input"))
    await chat.acting_as("ada", ADMIN_TOKEN).patch(place, {"budget": None})
    await chat.post(f"{place}/continue")
    assert (await chat.get(costly))["result"]["content"] == "Their fur holds air."


async def test_callbacks_go_to_allowed_hosts_follow_no_redirect_and_outlast_a_restart(chat, hub, admin):
    got, answers = [], [web.Response(status=307, headers={"Location": "/elsewhere"}), web.Response(status=503)]

    async def receive(request):
        got.append((request.path, await request.json()))
        return answers.pop(0) if answers else web.Response()

    async def callback_of(path, **wanted):
        async def look():
            callback = (await chat.get(path))["task"].get("callback", {})
            return wanted.items() <= callback.items() and callback

        return await eventually(look)

    async with serve_posts({"/hook": receive, "/elsewhere": receive}) as url, serve_posts({"/hook": receive}) as other:
        body = {"agentId": "orchestrator", "input": "turn on the desk lamp"}
        assert await chat.refusal("POST", "tasks", body | {"callbackUrl": f"{url}/hook"}) == (400, "VALIDATION_ERROR")
        await admin.put("settings", {"tasks.callback_hosts": ["*"]}, status=400)
        await admin.put("settings", {"tasks.callback_hosts": [f" {url.upper()}/hook "]})
        for wrong in (f"{other}/hook", url.replace("http", "ftp"), url.replace("//", "//ada:secret@"), "hook", ""):
            assert await chat.refusal("POST", "tasks", body | {"callbackUrl": wrong}) == (400, "VALIDATION_ERROR")
        hub.pace = 0
        path = await start(chat, body["input"], callbackUrl=f"{url}/hook", metadata={"job": 7})
        assert "redirects are not followed" in (await callback_of(path, attempts=1))["error"]
        for attempts, hosts, error in ((2, [], "no longer allowed"), (3, [url], "503"), (4, [url], "")):
            await hub.stop()
            hub.clock_offset_s += 100
            await hub.restart({"tasks.callback_hosts": hosts})
            assert error in (callback := await callback_of(path, attempts=attempts)).get("error", "")
    assert callback["status"] == "delivered"
    assert got == [("/hook", told := got[0][1])] * 3
    assert (told["event"], told["metadata"], f"tasks/{told['taskId']}") == ("task.completed", {"job": 7}, path)
    assert told["result"] == {"content": "Turned on Desk Lamp."}


async def test_after_kill_9_a_task_resumes_or_says_why_not_and_repeats_nothing(home, model, devices, tmp_path):
    variables = {"ha_url": home.url, "ha_token": home.token, "api_key": API_KEY, "admin_token": ADMIN_TOKEN}
    await agenthub(
        tmp_path, "config", "home.confirm_timeout_s=20", *(f"{key}={one}" for key, one in model.settings.items())
    )
    (lamp := devices["light.desk"]).reset({"deaf": True})
    model.script(says("Hello."), hangs(), hangs(), says("They float."), hangs(), hangs())
    async with serving(tmp_path, **variables) as process:
        await process.says("Mirrored")
        chat = ChatClient(process)
        await Admin(process).put("budget", {"daily_usd": 9, "prices": {"openai/scripted": {"input": 1, "output": 1}}})
        cost = (await chat.say(await chat.create(), "say hello"))["usage"]["costUsd"]
        thinking = await start(chat, OTTERS)
        await eventually(lambda: len(model.requests) == 2)
        texts = ("toggle the desk lamp", "turn on the coffee machine", "unlock the front door with code 4711")
        acting, waiting, coded = [await start(chat, text) for text in texts]
        await eventually(lambda: lamp.commands)
        process.process.kill()
    assert not any(b"code 4711" in file.read_bytes() for file in (tmp_path / "hub").glob("*.db*"))

    chat = ChatClient(hub := Hub(tmp_path / "hub", home.url, home.token))
    await hub.start()
    try:
        assert (await Admin(hub).get("budget"))["spent_usd"] == cost > 0
        error = (await until(chat, acting, "failed"))["task"]["error"]
        assert error.startswith("The hub stopped while the task ran.")
        assert "light.desk" in error
        await until(chat, waiting, "completed")
        assert "Send it again" in (await until(chat, coded, "failed"))["task"]["error"]
        await eventually(lambda: len(model.requests) == 3)
        await hub.restart({"tasks.at_once": 1})
        found = await until(chat, thinking, "completed")
        assert await chat.contents(place_of(found)) == [OTTERS, "They float."]

        await start(chat, OTTERS)
        late = await start(chat, "turn off the coffee machine")
        await hub.stop()
        hub.clock_offset_s = 7200
        await hub.start()
        assert "within an hour" in (await until(chat, late, "failed"))["task"]["error"]
    finally:
        await hub.stop()
    assert (lamp.commands, devices["switch.coffee"].commands, devices["lock.front"].commands) == (1, 1, 0)
