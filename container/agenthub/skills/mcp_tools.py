"""The tools of MCP servers, as actions."""

import asyncio
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from pydantic import ConfigDict, Field, JsonValue

from agenthub.actions.definition import BAD_VALUE_COST, Action, Hazard, Prepared, Ready, Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.config.agents import tool_action
from agenthub.config.models import McpServerConfig
from agenthub.core.logs import Hide
from agenthub.core.plan import Model
from agenthub.core.results import Outcome, Result
from agenthub.home.link import Home
from agenthub.mcp_client.server import McpServer
from agenthub.mcp_client.tools import Ending, Tool
from agenthub.store.secrets import Secrets


class Arguments(Model):
    """Whatever fields a tool takes. Its own schema judges them."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, JsonValue] = Field(init=False)


class ToolAction(Action[Arguments]):
    request_type = Arguments

    def __init__(self, server: McpServer, tool: Tool) -> None:
        self.name, self.has_effects = tool_action(server.name, tool.name), not tool.read_only
        self._server, self._tool, self.only_adds = server, tool, not tool.destructive
        self._server_name = spoken_name(server.name)
        self._tool_name = f"{self._server_name} {spoken_name(tool.name)}"

    @property
    def description(self) -> str:
        return self._tool.description

    def schema(self) -> dict[str, JsonValue]:
        return deepcopy(dict(self._tool.schema))

    def prepare(self, request: Arguments, situation: Situation) -> Prepared:
        tool, say = self._tool, situation.language.replies.say
        if not tool.accepts(request.model_extra or {}):
            return Refused(say("refusals.invalid"), BAD_VALUE_COST, Outcome.FAILED)
        if not self._server.is_connected:
            return Refused(say("tools.unreachable", name=self._server_name), outcome=Outcome.FAILED)
        risky = self.has_effects and tool.destructive and tool.name not in self._server.config.safe_tools
        return Ready(hazard=Hazard.RISKY if risky else Hazard.NONE)

    def describe(self, request: Arguments, ready: Ready, situation: Situation) -> str:
        return describe_use(self._tool_name, request, situation)

    async def perform(
        self, request: Arguments, ready: Ready, situation: Situation, home: Home, code: str | None
    ) -> Result:
        output = await self._server.call(self._tool.name, request.model_extra or {})
        say = situation.language.replies.say
        match output.ending:
            case Ending.DONE:
                speech = say("tools.done", name=self._tool_name)
            case Ending.FAILED:
                speech = say("tools.failed", name=self._tool_name)
            case Ending.UNKNOWN if self.has_effects:
                speech = say("tools.unknown", name=self._tool_name)
            case _:
                speech = say("tools.unreachable", name=self._server_name)
        return Result(speech=speech, data=output.text, failed=output.ending is not Ending.DONE)


def describe_use(name: str, request: Arguments, situation: Situation) -> str:
    replies = situation.language.replies
    if not request.model_extra:
        return replies.say("tools.todo", name=name)
    return replies.say("tools.todo_with", name=name, value=_pairs(request.model_extra))


def spoken_name(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name).strip()


def _pairs(arguments: Mapping[str, JsonValue]) -> str:
    """An approval binds to this wording, so nothing is left out. Commas, quotes and brackets keep it unambiguous."""
    return ", ".join(
        f"{key.replace('_', ' ') if key.isidentifier() else _spoken(key)} {_spoken(arguments[key])}"
        for key in sorted(arguments)
    )


def _spoken(value: JsonValue) -> str:
    if isinstance(value, dict):
        return f"[{_pairs(value)}]"
    if isinstance(value, list):
        return f"({', '.join(map(_spoken, value))})"
    return json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True, slots=True)
class _Running:
    server: McpServer
    inputs: object
    task: asyncio.Task[None]


class McpServers:
    """Keeps the enabled servers connected, and their tools in the registry."""

    def __init__(self, secrets: Secrets, registry: Registry, hide: Hide) -> None:
        self._secrets, self._registry, self._hide = secrets, registry, hide
        self._running: dict[str, _Running] = {}

    def get(self, name: str) -> McpServer | None:
        return running.server if (running := self._running.get(name)) else None

    async def follow(self, servers: Mapping[str, McpServerConfig]) -> None:
        """Start and stop what differs. This waits for no server to connect."""
        enabled = {name: config for name, config in servers.items() if config.enabled}
        seals = await self._secrets.seals() if enabled else {}
        wanted = {name: (one, [seals.get(key) for key in one.secret_names]) for name, one in enabled.items()}
        await self._stop([name for name, running in self._running.items() if running.inputs != wanted.get(name)])
        for name in enabled.keys() - self._running.keys():
            server = McpServer(name, enabled[name], self._secrets, self._hide)
            task = asyncio.create_task(server.keep_connected(partial(self._register, server)))
            self._running[name] = _Running(server, wanted[name], task)

    async def aclose(self) -> None:
        await self._stop([*self._running])

    async def _stop(self, names: Sequence[str]) -> None:
        ending = [self._running.pop(name) for name in names]
        for running in ending:
            running.server.stop()
        for running in ending:
            await asyncio.wait([running.task])
            self._register(running.server, ())

    def _register(self, server: McpServer, tools: Iterable[Tool]) -> None:
        self._registry.replace_all(tool_action(server.name, ""), [ToolAction(server, tool) for tool in tools])
