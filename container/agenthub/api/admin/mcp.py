"""MCP servers, and which agents have their tools."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue

from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.config.agents import McpTool, slug_of
from agenthub.config.document import Config
from agenthub.config.live import LiveConfig, Update
from agenthub.config.servers import removing_server, saving_server, server_named, shown_address
from agenthub.core.errors import ConflictError, InvalidInputError, NotFoundError
from agenthub.runs.direct.agents import AgentEditor
from agenthub.skills.mcp_tools import McpServers


def _transport(typed: object) -> object:
    return typed.strip().lower().removeprefix("streamable").lstrip("-_ ") if isinstance(typed, str) else typed


Transport = Annotated[Literal["stdio", "http", "sse"], BeforeValidator(_transport)]
_SLUG = re.compile(r"[a-z0-9_-]+")
Name: TypeAlias = Annotated[str, AfterValidator(lambda name: name if _SLUG.fullmatch(name) else slug_of(name))]
"""A server answers to the name that it was added with, as well as to its slug."""


class ServerFields(Body):
    echoed = ("connected", "status", "error", "tool_count", "env_names", "header_names")
    name: str | None = None
    transport: Transport | None = None
    command_or_url: str | None = None
    env_vars: dict[str, str] | None = None
    headers: dict[str, str] | None = None
    timeout: float | None = Field(default=None, gt=0, description="Seconds, for one use of a tool")
    enabled: bool | None = None
    safe_tools: list[str] | None = None

    def update(self, name: str, config: Config) -> Update:
        fields = self.model_dump(exclude={"name", "env_vars", "headers", "timeout"}, exclude_none=True)
        fields |= {"timeout_s": self.timeout} if self.timeout else {}
        return saving_server(name, fields, config, variables=self.env_vars, headers=self.headers)


class NewServer(ServerFields):
    name: str
    transport: Transport
    command_or_url: str


class Server(View):
    name: str
    transport: str
    command_or_url: str
    env_names: list[str]
    header_names: list[str]
    timeout: float
    enabled: bool
    safe_tools: tuple[str, ...]
    connected: bool
    status: Literal["connected", "connecting", "error", "disabled"]
    error: str | None
    tool_count: int


class ToolView(View):
    name: str
    description: str
    input_schema: dict[str, JsonValue]
    read_only: bool
    destructive: bool


class Assignment(Body):
    server_name: Name
    tool_name: str = Field(default="*", min_length=1, description="Or * for all of the server's")


def server_routes(live: LiveConfig, servers: McpServers) -> Iterator[Route]:
    async def settled(name: str) -> Server:
        if running := servers.get(name):
            await running.first_attempt()
        return _view(name, live.config, servers)

    async def list_servers() -> list[Server]:
        """Every server, and whether it is connected. Variables and headers are given by name only."""
        return [_view(name, live.config, servers) for name in live.config.mcp_servers]

    async def add_server(body: NewServer) -> Server:
        """Add a server, and tell how its first connection went."""
        name = slug_of(body.name)

        def edit(config: Config) -> Update:
            if name in config.mcp_servers:
                raise ConflictError(f"name: the server {name} exists already")
            return body.update(name, config)

        await live.change(edit)
        return await settled(name)

    async def put_server(name: Name, body: ServerFields) -> Server:
        """Change the fields that are sent, and connect again."""

        def edit(config: Config) -> Update:
            server_named(name, config)
            if body.name and slug_of(body.name) != name:
                raise InvalidInputError("name: cannot be changed. Add a server with the new name.")
            return body.update(name, config)

        await live.change(edit)
        return await settled(name)

    async def delete_server(name: Name) -> Done:
        """Stop a server, and forget its secrets and its assignments."""
        await live.change(lambda config: removing_server(name, config))
        return Done()

    async def list_tools(name: Name) -> list[ToolView]:
        """The tools that a server last offered."""
        await settled(name)
        running = servers.get(name)
        return [
            ToolView(
                name=tool.name,
                description=tool.description,
                input_schema=dict(tool.schema),
                read_only=tool.read_only,
                destructive=tool.destructive and not tool.read_only,
            )
            for tool in (running.tools if running else ())
        ]

    yield admin("GET", "/mcp-servers", list_servers)
    yield admin("POST", "/mcp-servers", add_server)
    yield admin("PUT", "/mcp-servers/{name}", put_server)
    yield admin("DELETE", "/mcp-servers/{name}", delete_server)
    yield admin("GET", "/mcp-servers/{name}/tools", list_tools)


def assignment_routes(editor: AgentEditor, servers: McpServers) -> Iterator[Route]:
    async def summary() -> dict[str, tuple[McpTool, ...]]:
        """The assignments of each agent that has some."""
        return {key: agent.mcp_tools for key, agent in editor.agents.items() if agent.mcp_tools}

    async def list_assigned(agent_id: str) -> tuple[McpTool, ...]:
        """One agent's assignments."""
        return editor.agent(agent_id).mcp_tools

    async def assign(agent_id: str, body: Assignment) -> Done:
        """Give an agent a tool."""
        tool, server = McpTool(**dict(body)), servers.get(body.server_name)
        if server and server.tools and tool.tool_name not in ("*", *(one.name for one in server.tools)):
            raise InvalidInputError(f"tool_name: {server.name} has no such tool")
        await editor.reassign(agent_id, lambda tools: [*tools, tool])
        return Done()

    async def unassign(agent_id: str, server_name: Name, tool_name: str) -> Done:
        """Take an assignment back."""

        def without(tools: Sequence[McpTool]) -> list[McpTool]:
            if (tool := McpTool(server_name=server_name, tool_name=tool_name)) not in tools:
                raise NotFoundError("The agent has no such assignment.")
            return [one for one in tools if one != tool]

        await editor.reassign(agent_id, without)
        return Done()

    for base in ("/mcp", "/mcp-servers"):
        yield admin("GET", f"{base}/agent-tools-summary", summary)
        yield admin("GET", f"{base}/agent-tools/{{agent_id}}", list_assigned)
        yield admin("POST", f"{base}/agent-tools/{{agent_id}}", assign)
        yield admin("DELETE", f"{base}/agent-tools/{{agent_id}}/{{server_name}}/{{tool_name:path}}", unassign)


def _view(name: str, config: Config, servers: McpServers) -> Server:
    stored, running = server_named(name, config), servers.get(name)
    connected, problem = bool(running and running.is_connected), running.problem if running else ""
    return Server(
        name=name,
        transport=stored.transport,
        command_or_url=shown_address(stored),
        env_names=[*stored.env_secrets],
        header_names=[*stored.header_secrets],
        timeout=stored.timeout_s,
        enabled=stored.enabled,
        safe_tools=stored.safe_tools,
        connected=connected,
        status="connected" if connected else "error" if problem else "connecting" if running else "disabled",
        error=problem.replace(stored.command_or_url, shown_address(stored)) or None,
        tool_count=len(running.tools) if running else 0,
    )
