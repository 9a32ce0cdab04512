"""A run outlives its connection, and its log has no gap."""

import asyncio

import pytest

from rig.scripted_model import hangs, says
from tests.support.chat import ChatClient
from tests.support.command import agenthub, serving
from tests.support.hub import API_KEY, Hub, eventually
from tests.support.voice import PATIENT, voice_of

STORY = {"message": "tell me a story", "stream": True}
IDLE, DELTA = "session.status_idle", "agent.message.delta"


async def test_a_client_that_leaves_mid_turn_reattaches_with_no_gap_or_duplicate(chat, hub, model, monkeypatch):
    path, gate = await chat.create(), asyncio.Event()
    first = await chat.say(path, "what time is it")
    model.script(says("Once there was a fox. ", "It ", gate, "slept.\n\nThe end."))
    async with chat.stream("POST", f"{path}/messages", STORY) as frames:
        start, text = await frames.until("stream.text")

    runtime = (await chat.get(path))["conversation"]["runtime"]
    assert (runtime["status"], runtime["activeRunId"]) == ("running", start["runId"])
    asked = f"{path}/messages/{first['message']['id']}"
    for where, body in (
        (f"{path}/messages", STORY),
        (f"{asked}/regenerate", None),
        (f"{asked}/edit", {"content": "no"}),
        (f"{path}/actions/any", {"resolution": {"type": "tool_approval", "decision": "deny"}}),
    ):
        error = (await chat.post(where, body, status=409))["error"]
        assert (error["code"], error["details"]) == ("conversation_busy", {"activeRunId": start["runId"]})
    await chat.post(f"{path}/messages/{first['response']['id']}/feedback", {"rating": "up"})

    async with (
        chat.stream("GET", f"{path}/events/stream?after=1", headers={"Last-Event-ID": str(start["seq"])}) as frames,
        chat.stream("GET", f"{path}/events/stream?types=agent.message") as filtered,
    ):
        opened, snapshot = await frames.until("agent.message.snapshot")
        assert (opened["type"], snapshot["data"]["text"]) == (": open", text["text"])
        assert snapshot["data"]["user_message"]["id"] == start["messageId"]
        gate.set()
        rest = await frames.until(IDLE)
        whole = text["text"] + "".join(one["data"]["text"] for one in rest if one["type"] == DELTA)
        assert whole == rest[-2]["data"]["content"] == "Once there was a fox. It slept.\n\nThe end."

        async with voice_of(hub) as voice:
            await voice.say("turn on the desk lamp", conversation_id=path.partition("/")[2], user_id="ada")
        rest += await frames.until(IDLE)
        log = await chat.get(f"{path}/events?after={start['seq']}")
        assert [one for one in rest if "id" in one] == [one | {"id": one["seq"]} for one in log["events"]]
        assert [one["seq"] for one in log["events"]] == [*range(start["seq"] + 1, log["lastSeq"] + 1)]
        assert log["events"][-4]["data"]["args"] == {"devices": ["light.desk"], "state": "on"}
        assert [(await filtered.next())["type"] for _ in range(4)] == [": open", *["agent.message"] * 3]

        page = await chat.get(f"{path}/events?types=user.message, agent.message&limit=5")
        assert (len(page["events"]), page["hasMore"]) == (5, True)
        assert await chat.get(f"{path}/events?after=99") == {"events": [], "hasMore": False, "lastSeq": 99}
        assert await chat.refusal("GET", f"{path}/events?after=1.5") == (400, "VALIDATION_ERROR")
        monkeypatch.setattr("agenthub.chat.following.PING_INTERVAL_S", 0.01)
        async with chat.stream("GET", f"{path}/events/stream?after=99") as idle:
            assert [await idle.content.readuntil(b"\n\n") for _ in range(3)] == [b": open\n\n", *[b": ping\n\n"] * 2]
        await chat.delete(path, status=204)
        assert (await frames.next(), await filtered.next()) == (None, None)


@pytest.mark.parametrize("settings", [PATIENT])
async def test_cancelling_stops_a_model_at_once_and_never_breaks_into_a_call(chat, hub, model, devices):
    path = await chat.create()
    assert (await chat.post(f"{path}/cancel")).keys() == {"cancelled", "settled", "runtime"}
    model.script(says("Once there was a fox. ", "It ", asyncio.Event()))
    async with chat.stream("POST", f"{path}/messages", STORY) as frames:
        start, _ = await frames.until("stream.text")
        cancelled = await chat.post(f"{path}/cancel")
        done = await frames.next()
    assert (cancelled["cancelled"], cancelled["runId"], cancelled["settled"]) == (True, start["runId"], True)
    assert (done["content"], done["stopReason"]) == ("Once there was a fox.", cancelled["runtime"]["stopReason"])

    (lamp := devices["light.desk"]).reset({"deaf": True})
    turn = asyncio.create_task(chat.say(path, "turn on the desk lamp and then open the garage door"))
    await eventually(lambda: lamp.commands)
    assert not (await chat.post(f"{path}/cancel", status=202))["settled"]
    lamp.reset({"state": "on"})
    said = await turn
    assert (said["status"], said["response"]["content"]) == ("cancelled", "Turned on Desk Lamp.")
    assert devices["cover.garage"].commands == 0

    model.script(hangs(), hangs())
    async with chat.stream("POST", f"{path}/messages", STORY):
        await eventually(lambda: len(model.requests) == 2)
        await chat.delete(path, status=204)
    async with chat.stream("POST", f"{(path := await chat.create())}/messages", STORY) as frames:
        await eventually(lambda: len(model.requests) == 3)
        await hub.restart()
        assert (await frames.until("stream.done"))[-1]["stopReason"] == "error"


async def test_a_killed_hub_keeps_its_approval_and_repeats_nothing(home, devices, tmp_path):
    variables = {"ha_url": home.url, "ha_token": home.token, "api_key": API_KEY}
    await agenthub(tmp_path, "config", "risk.confirm=always", "home.confirm_timeout_s=20")
    (lamp := devices["light.desk"]).reset({"deaf": True})
    async with serving(tmp_path, **variables) as process:
        await process.says("Mirrored")
        chat = ChatClient(process)
        waiting, running = await chat.create(), await chat.create()
        asked = await chat.say(waiting, "unlock the front door")
        async with chat.stream("POST", f"{running}/messages", {"message": "toggle the desk lamp", "stream": True}):
            await eventually(lambda: lamp.commands)
            process.process.kill()

    chat = ChatClient(hub := Hub(tmp_path / "hub", home.url, home.token, clock_offset_s=1800))
    await hub.start()
    try:
        assert (await chat.get(waiting))["pendingActions"] == asked["pendingActions"]
        assert (await chat.resolve(waiting, asked, decision="allow"))["response"]["content"] == "Unlocked Front Door."
        await chat.resolve(waiting, asked, decision="allow", status=409)

        found = await chat.get(running)
        [message] = found["messages"]
        assert found["conversation"]["runtime"]["stopReason"] == "error"
        again = await chat.post(f"{running}/messages/{message['id']}/regenerate")
        assert "can't tell whether that went through" in again["response"]["content"]
    finally:
        await hub.stop()
    assert (devices["lock.front"].commands, lamp.commands) == (1, 1)
