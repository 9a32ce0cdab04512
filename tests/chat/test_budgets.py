"""A conversation's budget: counted from real usage, it pauses a turn, and a raise lets that go on."""

import asyncio

import pytest

from rig.scripted_model import call, calls, says
from tests.support.hub import ADMIN_TOKEN, eventually

PRICE = {"input": 1000, "output": 2000}
STOPPED = "This conversation's budget is used up, so I stopped here."
GLOW = call("device_turn", devices=["light.desk"], state="toggle")
BOTH = "toggle the desk lamp all glowy and tell me why otters float"


@pytest.fixture
def settings():
    return {"budget.prices": {"openai/scripted": PRICE}}


async def test_a_turn_pauses_at_the_limit_and_goes_on_after_a_raise_with_no_effect_twice(chat, hub, model, devices):
    boss, path = chat.acting_as("ada", ADMIN_TOKEN), await chat.create(budget={"maxCostUsd": 0.01})
    assert await chat.refusal("POST", f"{path}/continue") == (409, "nothing_to_continue")
    model.script(calls(GLOW))
    cut = await chat.say(path, BOTH)
    usage, budget = cut["usage"], {"maxCostUsd": 0.01, "onReach": "pause"}
    assert (cut["stopReason"], cut["status"], cut["budget"]) == ("budget_reached", "incomplete", budget)
    assert (
        cut["spentUsd"] == usage["costUsd"] == pytest.approx((usage["inputTokens"] + 2 * usage["outputTokens"]) / 1e3)
    )
    assert cut["response"]["content"].endswith(STOPPED)
    assert (len(model.requests), devices["light.desk"].commands) == (1, 1)

    await hub.restart()
    opened = await chat.get(path)
    assert (opened["conversation"]["runtime"]["status"], opened["conversation"]["continuable"]) == (
        "budget_paused",
        True,
    )
    asked, answered = (f"{path}/messages/{one['id']}" for one in opened["messages"])
    for route, body in (
        (f"{path}/messages", {"message": "turn on the hall light"}),
        (f"{answered}/regenerate", None),
        (f"{asked}/edit", {"content": "hello"}),
        (f"{path}/continue", None),
    ):
        error = (await chat.post(route, body, status=402))["error"]
        assert (error["code"], error["details"]) == ("budget_reached", budget | {"spentUsd": cut["spentUsd"]})
    assert await chat.get(path) == opened
    for wanted in ({"maxCostUsd": 50}, None):
        assert await chat.refusal("PATCH", path, {"budget": wanted}) == (403, "budget_forbidden")
    assert await boss.refusal("PATCH", path, {"budget": {"maxCostUsd": 0.02}}) == (400, "invalid_budget")
    raised = await boss.patch(path, {"budget": {"maxCostUsd": 50}})
    assert (raised["runtime"]["status"], raised["continuable"]) == ("budget_paused", True)
    assert await chat.acting_as("bo").refusal("POST", f"{path}/continue") == (403, "FORBIDDEN")

    model.script(says(calls=[GLOW], gate=(gate := asyncio.Event())), says("Their fur holds air."))
    async with chat.stream("POST", f"{path}/continue", {"stream": True}) as frames:
        await eventually(lambda: len(model.requests) == 2)
        assert await chat.refusal("POST", f"{path}/continue") == (409, "conversation_busy")
        gate.set()
        done = (await frames.until("stream.done"))[-1]
    assert [one["role"] for one in model.requests[1]["messages"]][-3:] == ["user", "assistant", "tool"]
    assert (done["stopReason"], done["content"]) == ("end_turn", "Their fur holds air.")
    assert done["spentUsd"] == pytest.approx(cut["spentUsd"] + done["usage"]["costUsd"])
    assert await chat.contents(path) == [BOTH, cut["response"]["content"], "Their fur holds air."]
    assert devices["light.desk"].commands == 1
    assert await chat.refusal("POST", f"{path}/continue") == (409, "nothing_to_continue")
    assert (await chat.patch(path, {"budget": {"maxCostUsd": 40}}))["runtime"]["status"] == "idle"


async def test_what_a_budget_may_be_and_what_else_it_binds(chat, world, admin, model, devices, subtests):
    chat = chat.acting_as((await world.hass.auth.async_create_user("Ada", group_ids=["system-users"])).id)
    boss, tiny = chat.acting_as(chat.user, ADMIN_TOKEN), {"maxCostUsd": 0.01}

    def creating(budget):
        return chat.refusal("POST", "conversations", {"agentId": "orchestrator", "budget": budget})

    for wrong in (2, {}, {"maxCostUsd": 0}, {"maxCostUsd": "2"}, {"maxCostUsd": True}, tiny | {"onReach": "x"}):
        with subtests.test(repr(wrong)):
            assert await creating(wrong) == (400, "invalid_budget")

    with subtests.test("an answer that was finished leaves nothing to carry on"):
        model.default, path = says("They float."), await chat.create(budget=tiny)
        assert (await chat.say(path, "tell me about otters"))["stopReason"] == "end_turn"
        assert (await chat.get(path))["conversation"]["runtime"]["status"] == "budget_paused"
        freed = await boss.patch(path, {"budget": None})
        assert (freed["runtime"]["status"], freed["continuable"], "budget" in freed) == ("idle", False, False)

    with subtests.test("stop keeps no turn"):
        model.script(calls(GLOW))
        path = await chat.create(budget=tiny | {"onReach": "stop"})
        assert (await chat.say(path, BOTH))["stopReason"] == "budget_reached"
        assert not (await boss.patch(path, {"budget": {"maxCostUsd": 50}}))["continuable"]

    with subtests.test("an approval waits for a raise"):
        model.script(calls(call("device_turn", devices=["switch.coffee"], state="on")))
        await admin.put("settings", {"risk.risky_entities": ["switch.coffee"]})
        asked = await chat.say(path := await chat.create(budget=tiny), "turn the coffee machine all bubbly")
        await chat.resolve(path, asked, decision="allow", status=402)
        assert await chat.refusal("POST", f"{path}/continue") == (409, "action_pending")
        await boss.patch(path, {"budget": {"maxCostUsd": 50}})
        done = await chat.resolve(path, asked, decision="allow")
        assert done["response"]["content"] == "Turned on Coffee Machine."
        assert devices["switch.coffee"].commands == 1

    with subtests.test("voice is counted, and bound"):
        spoken = await world.say("tell me about otters")
        household = chat.acting_as("household")
        [listed] = (await household.get("conversations"))["conversations"]
        await household.patch(f"conversations/{listed['id']}", {"budget": {"maxCostUsd": listed["spentUsd"] + 0.01}})
        assert (await world.say("tell me about seals", after=spoken)).speech == "They float."
        assert (await world.say("tell me about whales", after=spoken)).speech == STOPPED
        assert (await world.say("turn on the hall light", after=spoken)).commanded

    with subtests.test("the household's limits"):
        await admin.put("budget", {"conversation_usd": 5, "daily_usd": 0})
        assert await creating(None) == await creating({"maxCostUsd": 6}) == (403, "budget_forbidden")
        refused = await chat.say(await chat.create(), "tell me about otters")
        assert (refused["stopReason"], refused["budget"]["maxCostUsd"]) == ("budget_reached", 5)
        assert refused["response"]["content"].startswith("Today's budget")
        await admin.put("budget", {"prices": {}, "daily_usd": None})
        assert await creating(tiny) == (400, "budget_unavailable")
        await admin.put("settings", {"models.default": "openai/gpt-4o-mini"})
        assert 0 < (await chat.say(await chat.create(budget=tiny), "tell me about otters"))["spentUsd"] < 0.01
