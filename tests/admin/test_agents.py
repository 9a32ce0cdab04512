"""Providers, agents, MCP servers and the personality, set up while the hub runs."""

import asyncio

import pytest

from agenthub.skills import builtin_actions
from rig.garden import Garden
from rig.scripted_model import call, calls, fails, says, scripted_model
from tests.support.hub import eventually
from tests.support.voice import sql

KEY = "sk-a-key-that-stays-inside"
QUESTION = "who wrote the odyssey"


@pytest.fixture
async def model(socket_enabled):
    async with scripted_model() as model:
        model.default = says("Homer.")
        yield model


@pytest.fixture
async def thinking(world, admin, model):
    await admin.put("llm-providers/custom-openai", {"base_url": model.url, "model": "first"})
    await admin.put("settings", {"models.deadline_s": 90, "filler.enabled": False})
    return world


def system_prompt(model):
    return model.requests[-1]["messages"][0]["content"]


def tools_offered(model):
    return {tool["function"]["name"] for tool in model.requests[-1].get("tools", ())}


async def test_a_provider_is_tried_saved_changed_and_removed(world, hub, admin, model):
    typed = {
        "name": "Cellar",
        "base_url": f" {model.url}/ ",
        "api_key": f"{KEY}\n",
        "extra_headers": {"X-Pass": "open-up"},
    }
    trial = typed | {"provider": "custom_openai", "model": "first"}
    assert (await admin.post("llm-providers/test", trial))["model"] == "custom_openai/first"
    model.script(fails(401), fails(404))
    for change, cause in (
        ({}, "refused the API key"),
        ({}, "Unknown model"),
        ({"base_url": model.url.replace("http:", "https:")}, "TLS failed"),
        ({"model": ""}, "lists no models"),
        ({"provider": "groq", "base_url": None, "api_key": ""}, "api_key"),
    ):
        found = await admin.post("llm-providers/test", trial | change)
        assert (found["status"], cause in found["detail"], KEY in found["detail"]) == ("error", True, False), found
    assert (await admin.get("llm-providers/configured"))["configured"] == []
    assert (await world.say(QUESTION)).speech != "Homer."

    await admin.put("llm-providers", trial)
    assert (await world.say(QUESTION)).speech == "Homer."
    assert (model.headers[-1]["Authorization"], model.headers[-1]["X-Pass"]) == (f"Bearer {KEY}", "open-up")
    shown = await admin.get("llm-providers/custom_openai")
    assert (shown["configured"], shown["name"], shown["url"]) == (True, "Cellar", model.url)
    stored = [shown, await admin.get("llm-providers"), sql(hub.data_dir, "SELECT * FROM config_versions")]
    assert KEY not in str(stored)
    assert "open-up" not in str(stored)

    await admin.put("llm-providers/ollama", {"url": "127.0.0.1:99999"}, status=422)
    await admin.put("llm-providers/nobody", {"api_key": KEY}, status=400)
    await admin.put("llm-providers/custom_openai", {"url": "http://127.0.0.1:1/v1"}, status=422)
    await admin.put("llm-providers/custom_openai", shown | {"api_key": "sk-the-second-key"})
    await admin.put("llm-providers/ollama", {"url": model.url})
    assert (await admin.get("llm-providers/ollama"))["url"] == model.url.removesuffix("/v1")
    await admin.put("agents/general-agent", {"model": "custom_openai/second"})
    await world.say(QUESTION)
    assert (model.headers[-1]["Authorization"], model.requests[-1]["model"]) == ("Bearer sk-the-second-key", "second")

    await admin.delete("llm-providers/custom_openai")
    await admin.delete("llm-providers/custom_openai", status=404)
    assert (await admin.get("agents/general-agent"))["effective_model"] is None
    assert (await world.say(QUESTION)).speech != "Homer."
    assert not sql(hub.data_dir, "SELECT name FROM secrets")


async def test_agents_prompts_and_the_personality_reach_the_model(thinking, admin, model):
    await admin.put("agents/general-agent", {"temperature": 0.1, "max_tokens": 99, "timeout": 60})
    refusal = await admin.put("agents/general-agent", {"max_tokens": 50, "timeout": -1}, status=422)
    assert refusal["detail"].startswith("timeout:")
    await admin.put("agents/general-agent", {"actions": ["light.explode"]}, status=422)
    await admin.put("agents/general-agent", {"temperature": True}, status=422)
    await admin.put("settings", {"a2a.default_timeout": "40", "a2a.max_iterations": "2"})
    own, other = await admin.get("agents/general-agent"), await admin.put("agents/cover-agent", {"max_tokens": 64})
    assert [(one["timeout"], one["max_iterations"]) for one in (own, other)] == [(60, 2), (40, 2)]
    assert (await admin.put("agents/cover-agent", {"reasoning_effort": "Low"}))["reasoning_effort"] == "low"
    whole = (await admin.get("agents/general-agent/prompt"))["content"]
    await admin.put("agents/general-agent/prompt", {"content": f"{whole}\nName the poet.".replace("\n", "\r\n")})
    await admin.put("personality/config", await admin.get("personality/config") | {"prompt": "You are a parrot."})
    await thinking.say(QUESTION)
    assert (model.requests[-1]["temperature"], model.requests[-1]["max_tokens"]) == (0.1, 99)
    prompt = await admin.get("agents/general-agent/prompt")
    assert (prompt["content"], prompt["compiled"]) == ("Name the poet.", system_prompt(model))
    assert "You are a parrot.\nName the poet." in system_prompt(model)

    refusal = await admin.put("personality/config", {"prompt": "", "filler_threshold_ms": -1}, status=422)
    assert refusal["detail"].startswith("filler_threshold_ms:")
    await admin.put("rewrite/config", {"enabled": True, "model": "custom_openai/bird", "timeout_s": 60})
    model.script(says("Squawk, turned on Desk Lamp."))
    assert (await thinking.say("turn on the desk lamp")).speech == "Squawk, turned on Desk Lamp."
    assert (model.requests[-1]["model"], "parrot" in system_prompt(model)) == ("bird", True)
    await admin.put("rewrite/config", {"enabled": False, "model": ""})
    assert (await admin.get("rewrite/config"))["model"] is None

    # A turn that is under way keeps the config that it began with.
    gate, asked = asyncio.Event(), len(model.requests)
    model.script(says("Homer.", gate=gate))
    turn = asyncio.create_task(thinking.say(QUESTION))
    await eventually(lambda: len(model.requests) > asked)
    await admin.delete("llm-providers/custom_openai")
    gate.set()
    assert (await turn).speech == "Homer."


async def test_a_custom_agent_with_an_mcp_server_from_start_to_end(thinking, hub, admin, model, tmp_path):
    garden = Garden(tmp_path)
    server = garden.config() | {"name": "My Garden", "env_vars": {"GARDEN_KEY": KEY}, "timeout": 30}
    added = await admin.post("mcp-servers", server)
    assert (added["name"], added["status"], added["env_names"]) == ("my-garden", "connected", ["GARDEN_KEY"])
    await admin.post("mcp-servers", server, status=409)
    await admin.post("mcp-servers", server | {"name": "x", "command_or_url": "run 'this"}, status=422)
    broken = await admin.post(
        "mcp-servers", {"name": "far", "transport": "sse", "command_or_url": f"{model.url}?key={KEY}"}
    )
    assert (broken["status"], bool(broken["error"])) == ("error", True)
    assert KEY not in str(await admin.get("mcp-servers"))
    assert (await admin.put("mcp-servers/far", broken | {"enabled": False}))["status"] == "disabled"
    tools = {tool["name"]: tool for tool in await admin.get("mcp-servers/my-garden/tools")}
    assert (tools["moisture"]["read_only"], tools["water"]["destructive"]) == (True, True)

    search = {"server_name": "duckduckgo-search", "tool_name": "web_search"}
    agent = {
        "name": " Gärtner Bot ",
        "system_prompt": "You know plants.",
        "intent_patterns": ["roses"],
        "mcp_tools": [search],
        "entity_visibility": [{"rule_type": "area_include", "rule_value": "Garden"}],
    }
    await admin.post("custom-agents", agent | {"mcp_tools": [{"server_name": "nowhere"}]}, status=422)
    await admin.post("custom-agents", agent | {"name": "!!"}, status=422)
    made = await admin.post("custom-agents", agent)
    await admin.post("custom-agents", agent, status=409)
    assert made["agent_id"] == "custom-gartner-bot"
    assert [await admin.get("custom-agents/gartner-bot")] == await admin.get("custom-agents") == [made]

    path, moisture = "agent-tools/custom-gartner-bot", {"server_name": "my-garden", "tool_name": "moisture"}
    await admin.post(f"mcp/{path}", moisture | {"tool_name": "dig"}, status=422)
    await admin.post(f"mcp/{path}", moisture)
    await admin.post(f"mcp-servers/{path}", moisture | {"tool_name": "notes"})
    await admin.delete(f"mcp/{path}/my-garden/notes")
    await admin.delete(f"mcp/{path}/my-garden/notes", status=404)
    assert await admin.get("mcp/agent-tools-summary") == {"custom-gartner-bot": [search, moisture]}
    await admin.put("settings", {"web.search": "true", "web.search_url": model.url})
    model.script(calls(call("mcp_my-garden_moisture", bed="roses")), says("It is at 41 percent."))
    assert (await thinking.say("how moist are the roses?")).speech == "It is at 41 percent."
    assert garden.seen("moisture") == [{"bed": "roses"}]
    assert {name for name in tools_offered(model) if name.startswith("mcp")} == {"mcp_my-garden_moisture"}

    await admin.delete("mcp-servers/My Garden")
    await admin.get("mcp-servers/my-garden/tools", status=404)
    assert await admin.get(f"mcp/{path}") == [search]
    assert not sql(hub.data_dir, "SELECT name FROM secrets")
    await admin.put(
        "custom-agents/gartner-bot", {"system_prompt": "You love plants.", "model_override": "custom_openai/b"}
    )
    await thinking.say("tell me about roses")
    assert system_prompt(model).endswith("You love plants.")
    assert {name for name in tools_offered(model) if name.startswith(("mcp", "web"))} == {"web_search"}

    await admin.delete("custom-agents/custom-gartner-bot")
    await admin.get("custom-agents/gartner-bot", status=404)
    await thinking.say("tell me about roses")
    assert "plants" not in system_prompt(model)


async def test_every_action_of_a_built_in_agent_has_words_and_a_preview_needs_a_model(admin):
    titled = {one["name"] for one in await admin.get("actions")}
    built_in = {action.name for action in builtin_actions(None, None)}
    given = {name for agent in (await admin.get("agents"))["agents"] for name in agent["actions"]}
    assert {name for name in built_in | given if not name.endswith(".*")} <= titled
    assert "needs a model" in (await admin.post("personality/preview", {}, status=400))["detail"]


async def test_a_removed_provider_is_no_profiles_model_either(thinking, hub, admin):
    await hub.restart({"profiles": {"default": {"model": "custom_openai/own"}}})
    await admin.delete("llm-providers/custom_openai")
    ((stored,),) = sql(hub.data_dir, "SELECT document FROM config_versions ORDER BY rowid DESC LIMIT 1")
    assert "custom_openai" not in stored
