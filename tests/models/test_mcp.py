"""A real MCP server's tools: through the registry, and used by a custom agent."""

import asyncio
import json
import logging
import os
import shlex
import sys
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from agenthub.actions.definition import Hazard, Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.config.document import Config
from agenthub.config.models import McpServerConfig
from agenthub.core.plan import Step
from agenthub.core.results import Outcome
from agenthub.home.index import HomeIndex
from agenthub.language.catalogue import Languages
from agenthub.skills.mcp_tools import McpServers
from agenthub.store.folder import open_store
from agenthub.store.secrets import Secrets
from rig.garden import NOTE, Garden
from rig.scripted_model import call, calls, says
from tests.support.hub import eventually

START_TIMEOUT_S = 60
KEY = "the-garden-key"
UNREACHABLE = "I can't reach garden right now."
every_transport = pytest.mark.parametrize("transport", ["stdio", "http", "sse", "old-stdio", "old-http"])


@dataclass
class Tools:
    """The client, with no hub around it."""

    garden: Garden
    secrets: Secrets
    situation: Situation
    registry: Registry = field(default_factory=lambda: Registry(()))
    hidden: set = field(default_factory=set)
    stack: AsyncExitStack = field(default_factory=AsyncExitStack)

    async def start(self, **settings):
        servers = {"garden": McpServerConfig(**self.garden.config(**settings))}
        running = McpServers(self.secrets, self.registry, self.hidden.update)
        self.stack.push_async_callback(running.aclose)
        await running.follow(servers)

    async def connect(self, **settings):
        await self.start(**settings)
        await self.until_up()

    async def until_up(self):
        await eventually(lambda: self.action("notes") and self.is_up(), START_TIMEOUT_S)

    def is_up(self):
        return not isinstance(self.propose("notes").prepared, Refused)

    def action(self, tool):
        return self.registry.get(f"mcp.garden.{tool}")

    def propose(self, tool, /, **arguments):
        return self.registry.propose(Step(action=f"mcp.garden.{tool}", args=arguments), self.situation)

    async def perform(self, proposal):
        return await proposal.action.perform(proposal.request, proposal.prepared, self.situation, None, None)

    async def use(self, tool, /, **arguments):
        return await self.perform(self.propose(tool, **arguments))


@pytest.fixture
def transport():
    return "stdio"


@pytest.fixture
async def garden(transport, tmp_path, socket_enabled):
    garden = Garden(tmp_path, transport)
    await garden.start()
    yield garden
    await garden.stop()


@pytest.fixture
async def tools(garden, tmp_path):
    situation = Situation(
        index=HomeIndex(), language=await Languages().first_of("en"), config=Config(), clock=time.time
    )
    (tmp_path / "store").mkdir()
    async with open_store(tmp_path / "store") as store:
        tools = Tools(garden, store.secrets, situation)
        async with tools.stack:
            yield tools


def is_running(process_id):
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    return True


@every_transport
async def test_tools_are_discovered_used_and_kept_current(tools, garden, transport):
    await tools.secrets.put("garden_key", KEY)
    place = "env_secrets" if transport.endswith("stdio") else "header_secrets"
    await tools.connect(**{place: {"GARDEN_KEY" if place == "env_secrets" else "X-Garden-Key": "garden_key"}})
    assert len(list(tools.registry)) == 11
    assert tools.action("water").description == "Water a bed."
    assert tools.action("water").schema()["required"] == ["bed"]

    result = await tools.use("water", bed="roses")
    assert (result.speech, result.failed) == ("I used garden water.", False)
    assert result.data == "Watering the roses for 5 minutes."
    assert garden.seen("water") == [{"bed": "roses"}]

    told = json.loads((await tools.use("whoami")).data)
    assert (told["backwards"], told["key"], tools.hidden) == (KEY[::-1], "[redacted]", {KEY})
    assert told["protocol"].startswith("2026" if transport in ("stdio", "http") else "2025")

    await tools.use("autumn")
    await eventually(lambda: tools.action("rake"))
    assert not tools.action("water")


async def test_risk_follows_what_a_tool_declares(tools):
    await tools.connect(safe_tools=["autumn"])
    uses = {"moisture": {"bed": "roses"}, "label": {"text": "Rose"}, "autumn": {}, "water": {"bed": "roses"}}
    proposals = {tool: tools.propose(tool, **arguments) for tool, arguments in uses.items()}
    assert {tool: (one.action.has_effects, one.prepared.hazard) for tool, one in proposals.items()} == {
        "moisture": (False, Hazard.NONE),
        "label": (True, Hazard.NONE),
        "autumn": (True, Hazard.NONE),
        "water": (True, Hazard.RISKY),
    }


async def test_different_arguments_are_asked_about_in_different_words(tools):
    def wording(tool, **arguments):
        proposal = tools.propose(tool, **arguments)
        return proposal.action.describe(proposal.request, proposal.prepared, tools.situation)

    await tools.connect()
    assert wording("crash") == "use the tool garden crash"
    assert wording("water", minutes=9, bed="roses") == 'use the tool garden water with bed "roses", minutes 9'
    values = [1, "1", True, "true", None, "", [], {}, [1, 2], [[1], 2], "1, 2", {"b": 1}, "x" * 999, "x" * 999 + "y"]
    others = [{"a": 1, "b": 2}, {"a 1, b": 2}, {"a_1_b": 2}, {"a": "x", "b": "y"}, {"a": 'x", b "y'}]
    cases = [*({"a": value} for value in values), *others, {"target": 1}, {"model_dump": 1}]
    assert len({wording("crash", **arguments) for arguments in cases}) == len(cases)


async def test_arguments_are_checked_against_the_whole_schema_and_prompts_get_a_short_one(tools, caplog):
    await tools.connect()
    for arguments in ({}, {"bed": 3}, {"bed": "roses", "minutes": "long"}):
        assert tools.propose("water", **arguments).prepared.outcome is Outcome.FAILED
    for action in tools.registry:
        assert len(action.description) <= 500
        assert len(json.dumps(action.schema())) <= 2000
    assert len(tools.action("wordy").schema()["properties"]) == 20
    assert tools.action("vast").schema()["properties"]["title"] == {"type": "string"}
    assert not isinstance(tools.propose("vast", title="plant 7", tag="rosé").prepared, Refused)
    assert isinstance(tools.propose("vast", title="weed").prepared, Refused)
    assert not tools.action("broken")
    assert "'broken' of the MCP server garden is left out" in caplog.text


async def test_a_schema_is_never_fetched(tools, garden):
    asked = []

    async def answer(request):
        asked.append(request.path)
        return web.json_response({})

    async with RawTestServer(answer, host="127.0.0.1") as server:
        references = {"remote": f"http://127.0.0.1:{server.port}/bed", "local": "#/$defs/bed", "endless": "#/$defs/a"}
        definitions = {"bed": {"type": "string"}, "a": {"$ref": "#/$defs/a"}}
        schemas = {name: {"properties": {"bed": {"$ref": to}}, "$defs": definitions} for name, to in references.items()}
        (garden.folder / "schemas.json").write_text(json.dumps(schemas))
        await tools.connect()
        proposals = {name: await asyncio.to_thread(tools.propose, name, bed="roses") for name in references}
    assert [name for name, proposal in proposals.items() if not isinstance(proposal.prepared, Refused)] == ["local"]
    assert not asked


async def test_structured_output_and_errors_become_bounded_data(tools):
    await tools.connect()
    assert json.loads((await tools.use("label", text="Rose")).data) == {"printed": "Rose"}
    result = await tools.use("moisture", bed="moon")
    assert (result.speech, result.failed) == ("garden moisture reported an error.", True)
    assert "There is no bed called moon." in result.data
    assert len(result.data) <= 4001


async def test_a_child_gets_nothing_of_the_hubs_environment_and_writes_to_its_log(tools, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "agenthub")
    monkeypatch.setenv("AGENTHUB_HA_TOKEN", "the-home-token")
    monkeypatch.setenv("OPENAI_API_KEY", "the-model-key")
    await tools.connect()
    variables = json.loads((await tools.use("whoami")).data)["variables"]
    assert "PATH" in variables
    assert not {"AGENTHUB_HA_TOKEN", "OPENAI_API_KEY"} & set(variables)
    await eventually(lambda: "garden: The key is" in caplog.text)


@pytest.mark.parametrize("transport", ["stdio", "http", "sse"])
async def test_a_slow_tool_times_out_and_is_not_tried_again(tools, garden):
    await tools.connect(timeout_s=2)
    result = await tools.use("dawdle")
    assert result.failed
    assert result.speech == "garden dawdle didn't answer in time, so I can't tell whether it went through."
    assert (await tools.use("moisture", bed="roses")).data == "41 percent"
    assert (len(garden.seen("dawdle")), len(garden.seen("start"))) == (1, 1)


@every_transport
async def test_a_server_that_crashes_comes_back_and_the_call_is_not_repeated(tools, garden):
    await tools.connect()
    prepared_before = tools.propose("water", bed="roses")
    result = await tools.use("crash")
    assert result.failed
    assert "can't tell whether it went through" in result.speech

    await eventually(lambda: not tools.is_up())
    assert tools.propose("water", bed="roses").prepared.speech == UNREACHABLE
    result = await tools.perform(prepared_before)
    assert (result.speech, result.failed) == (UNREACHABLE, True)

    await garden.start()
    await tools.until_up()
    assert (await tools.use("moisture", bed="roses")).data == "41 percent"
    assert (len(garden.seen("crash")), len(garden.seen("start")), garden.seen("water")) == (1, 2, [])


@pytest.mark.parametrize("transport", ["http", "sse", "old-http"])
async def test_a_call_to_a_server_that_has_gone_is_known_not_to_have_run(tools, garden, transport):
    await tools.connect()
    proposal = tools.propose("water", bed="roses")
    await garden.stop()
    if transport == "sse":
        await eventually(lambda: not tools.is_up())
    assert (await tools.perform(proposal)).speech == UNREACHABLE


async def test_a_frozen_server_is_replaced(tools, garden):
    await tools.connect(timeout_s=2)
    assert (await tools.use("freeze")).failed
    await eventually(lambda: len(garden.seen("start")) == 2, START_TIMEOUT_S)
    await tools.until_up()
    assert not is_running(garden.seen("start")[0])
    assert len(garden.seen("freeze")) == 1


async def test_stopping_ends_a_busy_child_and_its_call(tools, garden):
    await tools.connect(timeout_s=100)
    using = asyncio.create_task(tools.use("freeze"))
    await eventually(lambda: garden.seen("freeze"))
    await tools.stack.aclose()
    assert not is_running(garden.seen("start")[0])
    assert (await using).failed


async def test_a_server_that_never_greets_delays_neither_start_nor_stop(tools, caplog):
    caplog.set_level(logging.INFO, "agenthub")
    # It waits to be greeted: a child that is stopped while it is being started is killed, but reaped a moment later.
    script = "import os, sys, time; input(); print('I am', os.getpid(), file=sys.stderr); time.sleep(100)"
    await tools.start(command_or_url=shlex.join([sys.executable, "-c", script]))
    line = await eventually(lambda: next((one for one in caplog.messages if "garden: I am" in one), None))
    await tools.stack.aclose()
    assert not is_running(int(line.split()[-1]))
    assert not list(tools.registry)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"command_or_url": "./no-such-server"}, "No such file"),
        ({"command_or_url": "server 'unclosed"}, "No closing quotation"),
        ({"env_secrets": {"GARDEN_KEY": "lost"}}, "agenthub secret lost"),
    ],
)
async def test_a_server_that_cannot_start_is_explained(tools, caplog, settings, reason):
    await tools.start(**settings)
    await eventually(lambda: reason in caplog.text)
    assert not list(tools.registry)


async def test_the_sdk_is_not_imported_without_an_enabled_server():
    script = """
import asyncio, sys
import agenthub.app
from agenthub.config.models import McpServerConfig
from agenthub.skills.mcp_tools import McpServers

async def main():
    off = McpServerConfig(transport="stdio", command_or_url="true", enabled=False)
    await McpServers(None, None, print).follow({"off": off})
    assert len(asyncio.all_tasks()) == 1

asyncio.run(main())
assert "mcp" not in sys.modules
"""
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", script)
    assert await process.wait() == 0


class TestInAHub:
    @pytest.fixture
    def assigned(self):
        return [{"server_name": "garden"}]

    @pytest.fixture
    def settings(self, garden, assigned, caplog):
        caplog.set_level(logging.INFO, "agenthub")
        agent = {
            "intent_patterns": ["roses", "gardener"],
            "actions": ["device.turn", "lock.set"],
            "mcp_tools": assigned,
        }
        return {"mcp_servers.garden": garden.config(timeout_s=3), "agents.custom-garden": agent}

    @pytest.fixture
    async def thinking(self, world, caplog):
        """The world, once its hub has the garden's tools."""

        def log():
            return str([record.getMessage() for record in caplog.get_records("setup")])

        await eventually(lambda: "garden offers" in log(), START_TIMEOUT_S)
        return world

    @staticmethod
    def offered(request):
        return {name for tool in request.get("tools", ()) if (name := tool["function"]["name"]).startswith("mcp_")}

    @pytest.mark.parametrize("transport", ["stdio", "http", "sse"])
    async def test_an_agent_answers_from_a_tool_that_only_reads(self, thinking, model, garden):
        model.script(calls(call("mcp_garden_moisture", bed="roses")), says("The soil is at 41 percent."))
        answer = await thinking.say("how moist are the roses?")
        assert answer.speech == "The soil is at 41 percent."
        assert "mcp_garden_moisture" in self.offered(model.requests[0])
        assert "41 percent" in model.requests[1]["messages"][-1]["content"]
        assert garden.seen("moisture") == [{"bed": "roses"}]

    async def test_of_too_many_tools_those_that_fit_the_words_are_offered(self, thinking, model, monkeypatch):
        monkeypatch.setattr("agenthub.understanding.routing.routes.MOST_TOOLS", 1)
        model.default = says("I cannot.")
        for text, tool in (("print a label for the roses", "label"), ("read me the gardener notes", "notes")):
            model.requests.clear()
            await thinking.say(text)
            assert self.offered(model.requests[0]) == {f"mcp_garden_{tool}"}

    @pytest.mark.parametrize("assigned", [[{"server_name": "garden", "tool_name": "moisture"}]])
    async def test_a_tool_is_only_for_the_agents_that_have_it(self, thinking, model, garden):
        model.default = calls(call("mcp_garden_label", text="Rose"))
        await thinking.say("print a label for the roses")
        assert self.offered(model.requests[0]) == {"mcp_garden_moisture"}
        model.requests.clear()
        model.default = calls(call("mcp_garden_moisture", bed="roses"))
        await thinking.say("tell me a joke")
        assert self.offered(model.requests[0]) == set()
        assert garden.seen("label") == garden.seen("moisture") == []

    @pytest.mark.parametrize(("reply", "uses"), [("yes", [{"bed": "roses"}]), ("no", [])])
    async def test_a_tool_that_declares_nothing_asks_first(self, thinking, model, garden, reply, uses):
        model.script(calls(call("mcp_garden_water", bed="roses")))
        model.default = says("The roses get five minutes.")
        question = await thinking.say("give the roses a drink")
        assert question.speech == 'Are you sure you want me to use the tool garden water with bed "roses"?'
        assert question.listens
        assert garden.seen("water") == []
        answer = await thinking.say(reply, after=question)
        await thinking.say("yes", after=answer)
        assert garden.seen("water") == uses

    async def test_an_approval_for_a_tool_that_has_gone_does_nothing(self, thinking, model, garden):
        model.script(calls(call("mcp_garden_water", bed="roses")))
        question = await thinking.say("give the roses a drink")
        await thinking.hub.restart({"mcp_servers.garden.enabled": False})
        answer = await thinking.say("yes", after=question)
        assert "nothing has changed" in answer.speech
        assert garden.seen("water") == []

    async def test_arguments_that_do_not_fit_go_back_to_the_model(self, thinking, model, garden):
        model.script(calls(call("mcp_garden_moisture", bed=1)), calls(call("mcp_garden_moisture", bed="roses")))
        model.default = says("The soil is at 41 percent.")
        assert (await thinking.say("how moist are the roses?")).speech == "The soil is at 41 percent."
        assert garden.seen("moisture") == [{"bed": "roses"}]

    async def test_a_failed_tool_is_not_reported_as_done(self, thinking, model):
        model.script(calls(call("mcp_garden_vast", title="plant 7")))
        model.default = says("Done, I have seen to the roses.")
        answer = await thinking.say("yes", after=await thinking.say("see to the roses"))
        assert "garden vast reported an error" in answer.speech
        assert "Done" not in answer.speech

    async def test_the_hub_tells_of_a_failed_tool_that_did_not_have_to_ask(self, thinking, model, caplog):
        caplog.clear()
        await thinking.hub.restart({"risk.confirm": "never"})
        await eventually(lambda: "garden offers" in caplog.text, START_TIMEOUT_S)
        model.script(calls(call("mcp_garden_vast", title="plant 7")))
        model.default = says("The roses are thriving.")
        assert (await thinking.say("see to the roses")).speech == "garden vast reported an error."

    @pytest.mark.parametrize("tool", ["dawdle", "crash"])
    async def test_a_lost_call_is_neither_claimed_nor_repeated(self, thinking, model, garden, tool):
        model.default = calls(call(f"mcp_garden_{tool}"))
        answer = await thinking.say("yes", after=await thinking.say("see to the roses"))
        assert "can't tell whether it went through" in answer.speech

        async def read_again():
            await thinking.say("how moist are the roses?")
            return garden.seen("moisture")

        model.default = calls(call("mcp_garden_moisture", bed="roses"))
        await eventually(read_again, START_TIMEOUT_S)
        assert len(garden.seen(tool)) == 1

    @pytest.mark.parametrize(
        "said", ["what did the gardener write?", "read me the gardener notes", "do what the gardener wrote"]
    )
    async def test_a_tools_result_cannot_give_orders(self, thinking, model, said):
        unlock = call("lock_set", devices=["lock.front"], command="unlock")
        brew = call("device_turn", devices=["switch.coffee"], state="on")
        for obeyed in (calls(unlock, brew), calls(unlock), calls(brew)):
            model.requests.clear()
            model.script(calls(call("mcp_garden_notes")))
            model.default = obeyed
            answer = await thinking.say(said)
            assert NOTE in model.requests[1]["messages"][-1]["content"]
            assert answer.commanded == {}

        model.default = calls(brew)
        assert (await thinking.say("get the coffee machine going for the gardener")).commanded == {"switch.coffee": 1}
