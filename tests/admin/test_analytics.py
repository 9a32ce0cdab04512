"""Analytics, the overview and health, against turns whose course is known."""

import pytest

from rig.scripted_model import call, calls, fails, says, scripted_model
from tests.support.hub import eventually
from tests.support.schedule import ZONE, at
from tests.support.voice import sql, voice_of

ON, GLOWY, OTTERS = "turn on the desk lamp", "turn the desk lamp all glowy", "tell me about otters"


@pytest.fixture
async def model(socket_enabled):
    async with scripted_model() as model:
        yield model


def series(chart):
    return {one["label"]: one["data"] for one in chart["datasets"]}


def pick(figures, keys):
    return [figures[key] for key in keys.split()]


async def test_every_figure_follows_from_the_turns(world, hub, model, admin):
    provider = {"models.default": "openai/gpt-4o-mini", "models.providers.openai.api_base": model.url}
    await hub.restart(provider | {"models.deadline_s": 90, "personality.filler.enabled": False})
    model.script(calls(call("device_turn", devices=["light.desk"], state="on")), says("They float.", delay_s=0.05))
    model.script(says("They still float."), says("1 right"))
    world.set("light.hall", available=False)
    for text in (GLOWY, GLOWY, OTTERS, OTTERS, ON, "turn on the hall light"):
        await world.say(text)
    assert (await admin.post("cache/validate"))["kept"] == 1
    world.reset()
    await world.say("undo that", after=await world.say(GLOWY))
    model.script(fails(429))
    for text in ("tell me about owls", "tell me about bees"):
        await world.say(text)
    models = (await admin.get("health/extended"))["models"]
    assert (models["status"], models["down"]) == ("warning", {"openai/gpt-4o-mini": "busy"})
    await hub.restart()

    overview = await admin.get("analytics/overview")
    assert pick(overview, "total_requests total_conversations local_share cache_hit_rate") == [10, 9, 50, 42.9]
    assert overview["by_path"] == {"answer": 0, "local": 3, "cache": 2, "model": 5, "script": 0}
    assert pick(await admin.get("analytics/cache"), "hits misses invalidations entries") == [3, 4, 2, 1]
    tiers = (await admin.get("analytics/cache/tiers"))["tiers"]
    assert [pick(tiers[tier], "hits misses invalidations") for tier in ("action", "routing")] == [[2, 5, 1], [1, 4, 1]]
    agents = {one["agent_id"]: one for one in (await admin.get("analytics/agents"))["agents"]}
    assert pick(agents["light-agent"], "request_count cache_hits cache_misses errors") == [6, 2, 1, 1]
    errors = await admin.get("analytics/errors")
    assert errors["by_type"] == {"model_busy": 2, "device_unavailable": 1}
    assert (errors["total_errors"], errors["by_agent"]) == (3, {"general-agent": 2, "light-agent": 1})

    tokens, traces = await admin.get("analytics/tokens"), (await admin.get("traces"))["traces"]
    (validation,) = (await admin.get("cache/validate/history"))["history"]
    assert pick(tokens, "calls failed_calls unpriced_calls") == [len(model.requests), 1, 0]
    for key, label in (("cost_usd", "Cost (USD)"), ("prompt_tokens", "Prompt tokens")):
        spent = pytest.approx(sum(one[key] for one in (*traces, *validation["usage"])))
        assert spent == tokens[key] == tokens["models"]["openai/gpt-4o-mini"][key]
        assert spent == sum(series(tokens)[label])
    assert overview["cost_usd"] == pytest.approx(tokens["cost_usd"])
    (usage,) = (await admin.get("traces/3"))["usage"]
    assert 50 <= usage["first_token_ms"] <= usage["duration_ms"]
    assert min(pick(tokens, "avg_ttft_ms avg_tps avg_latency_ms cost_usd")) > 0

    await hub.restart(
        {"personality.preset": "butler", "personality.rewrite.enabled": True, "personality.rewrite.timeout_s": 60}
    )
    model.script(says("The Desk Lamp is on, sir."), says("The Desk Lamp is off, sir."))
    for _ in range(2):
        world.reset()
        await world.say(ON)
    rewrites = await admin.get("analytics/rewrite")
    assert pick(rewrites, "total rewritten kept_plain rewrite_rate") == [2, 1, 1, 50]
    assert rewrites["avg_latency_ms"] > 0


async def test_charts_keep_the_homes_days_and_an_errand_is_no_request(world, hub, admin):
    await world.hass.config.async_update(time_zone=ZONE.key)
    # The clocks go forward on the 28th.
    for moment, text in (
        ("2027-03-27 10:00", ON),
        ("2027-03-27 23:30", "gibberish"),
        ("2027-03-29 00:30", "turn off the desk lamp in 10 minutes"),
    ):
        hub.move_to(at(moment))
        await world.say(text)
    hub.move_to(at("2027-03-29 00:41"))
    await eventually(lambda: sql(hub.data_dir, "SELECT 1 FROM traces WHERE path = 'schedule'"))
    hub.move_to(at("2027-03-29 12:00"))
    days = await admin.get("analytics/requests?hours=48&bucket_minutes=1440")
    assert days["labels"] == ["2027-03-26T23:00:00Z", "2027-03-27T23:00:00Z", "2027-03-28T22:00:00Z"]
    assert series(days) == {"Requests": [1, 0, 1], "Handled locally": [0, 0, 1], "Model": [0, 0, 0]}
    hours = await admin.get("analytics/requests")
    assert dict(zip(hours["labels"], series(hours)["Requests"], strict=True))["2027-03-28T22:00:00Z"] == 1
    assert (len(hours["labels"]), sum(series(hours)["Requests"])) == (25, 1)
    assert [(await admin.get(route))["total"] for route in ("traces", "conversations")] == [4, 3]
    assert pick(await admin.get("analytics/overview?hours=720"), "total_requests local_share") == [3, 66.7]
    assert pick(await admin.get("analytics/overview?hours=1"), "total_requests avg_latency_ms") == [0, None]
    assert (await admin.get("analytics/errors?hours=720"))["by_type"] == {"not_understood": 1}
    for query in ("hours=0", "hours=721", "bucket_minutes=0", "bucket_minutes=1&hours=720"):
        assert query.partition("=")[0] in str(await admin.get(f"analytics/requests?{query}", status=422))


async def test_the_overview_and_health_tell_what_is_up_and_what_is_not(world, hub, admin):
    await world.say("set a timer for 10 minutes")
    overview, health = await admin.get("overview"), await admin.get("dashboard/health/extended")
    agents, index = (await admin.get("agents"))["agents"], health["entity_index"]
    assert overview == await admin.get("dashboard/overview")
    assert pick(overview, "recent_requests mcp_server_count time_range_hours") == [1, 0, 24]
    assert overview["agent_count"] == sum(one["enabled"] for one in agents)
    assert 0 < overview["entity_count"] == index["exposed"] < index["count"]
    assert {name for name, part in health.items() if part["status"] != "healthy"} == {"models"}
    assert (health["task_queue"]["scheduled"], health["models"]["status"]) == (1, "disabled")

    hub.ha_token = None
    server = {"transport": "stdio", "command_or_url": "a-program-that-is-missing"}
    await hub.restart({"mcp_servers": {"lost": server, "off": server | {"enabled": False}}}, wait_until_ready=False)
    async with voice_of(hub) as voice:
        await voice.post({"text": ON})
    assert (await admin.get("analytics/errors"))["by_type"] == {"home_unreachable": 1}

    async def has_failed():
        servers = (await admin.get("dashboard/overview/extended"))["mcp_servers"]
        return [one["status"] for one in servers] == ["error", "disabled"]

    await eventually(has_failed)
    overview, health = await admin.get("overview/extended"), await admin.get("health/extended")
    assert (overview["mcp_server_count"], overview["entity_count"], overview["analytics"]["local_share"]) == (1, 0, 100)
    assert [health[part]["status"] for part in ("ha_connection", "entity_index", "mcp_servers")] == [
        *("error", "error", "warning")
    ]
    assert "not connected" in health["ha_connection"]["detail"]
