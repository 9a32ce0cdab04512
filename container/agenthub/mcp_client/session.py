"""One connection to a server, from its handshake until it is lost."""

import asyncio
import json
import logging
import re
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, suppress

import anyio
import httpx2
from mcp import Client, MCPError, types
from mcp.client import Transport
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from pydantic import JsonValue, ValidationError

from agenthub import __version__
from agenthub.config.models import McpServerConfig
from agenthub.mcp_client.schemas import checker, shortened
from agenthub.mcp_client.tools import Ending, Output, Tool
from agenthub.mcp_client.transports import transport

_LOGGER = logging.getLogger(__name__)

START_TIMEOUT_S = 120
"""A command such as npx or uvx may have to install the server first."""
CHECK_INTERVAL_S = 60
SHORTEST_CHECK_TIMEOUT_S = 5
CHECK_PAUSE_S = 0.2
"""A server that keeps announcing changes must not keep the hub busy."""
LISTEN_PAUSE_S = 10
MOST_PAGES = 100
MOST_TOOLS = 200
LONGEST_DESCRIPTION_CHARS = 500
_TOOL_NAME = re.compile(r"[\w./: -]{1,128}")


class Session:
    def __init__(self, name: str, client: Client, timeout_s: float, doubt: asyncio.Event) -> None:
        self._name = name
        self._client = client
        self._timeout_s = timeout_s
        self._doubt = doubt
        """Set when the tools may have changed, or the server may be gone."""

    async def call(self, tool: str, arguments: Mapping[str, JsonValue]) -> Output:
        """Send the call once. `Client.call_tool` is not used, because it repeats some."""
        try:
            async with asyncio.timeout(self._timeout_s):
                result = await self._client.session.call_tool(tool, dict(arguments), allow_input_required=True)
        except (MCPError, TimeoutError, ValidationError) as error:
            self._doubt.set()
            return _failure(error)
        if not isinstance(result, types.CallToolResult):
            return Output(Ending.FAILED, "The tool asks for more input, which cannot be given here.")
        return Output(Ending.FAILED if result.is_error else Ending.DONE, _text(result))

    async def follow(self, found: Callable[[tuple[Tool, ...]], None]) -> None:
        """Report the tools whenever they differ, until the server stops answering. Listing them is the health check."""
        known = None
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._listen)
            while True:
                self._doubt.clear()
                with anyio.fail_after(max(self._timeout_s, SHORTEST_CHECK_TIMEOUT_S)):
                    listed = await self._list()
                if listed != known:
                    known = listed
                    found(await asyncio.to_thread(self._usable, listed))
                await anyio.sleep(CHECK_PAUSE_S)
                with anyio.move_on_after(CHECK_INTERVAL_S):
                    await self._doubt.wait()

    async def _listen(self) -> None:
        """Since the protocol of 2026, changes are announced only to those who subscribe."""
        tools = self._client.server_capabilities.tools
        with suppress(ListenNotSupportedError):
            while tools and tools.list_changed:
                with suppress(MCPError, SubscriptionLost):
                    async with self._client.listen(tools_list_changed=True) as changes:
                        self._doubt.set()
                        async for _ in changes:
                            self._doubt.set()
                self._doubt.set()
                await anyio.sleep(LISTEN_PAUSE_S)

    async def _list(self) -> list[types.Tool]:
        listed: list[types.Tool] = []
        cursor = None
        for _ in range(MOST_PAGES):
            page = await self._client.list_tools(cursor=cursor)
            listed += page.tools
            if not (cursor := page.next_cursor) or len(listed) > MOST_TOOLS:
                break
        return listed

    def _usable(self, listed: list[types.Tool]) -> tuple[Tool, ...]:
        if len(listed) > MOST_TOOLS:
            _LOGGER.warning("Only the first %d tools of the MCP server %s are used", MOST_TOOLS, self._name)
        tools = []
        for tool in listed[:MOST_TOOLS]:
            try:
                tools.append(_tool(tool))
            except ValueError as error:
                _LOGGER.warning("The tool %.140r of the MCP server %s is left out: %s", tool.name, self._name, error)
        return tuple(tools)


@asynccontextmanager
async def connect(
    name: str, config: McpServerConfig, variables: Mapping[str, str], headers: Mapping[str, str]
) -> AsyncIterator[Session]:
    doubt = asyncio.Event()

    async def notice(message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            doubt.set()

    way: Transport = transport(name, config, variables, headers)
    client = Client(
        way,
        # SSE is older than the probe for newer protocols, and some of its servers drop a client that sends one.
        mode="legacy" if config.transport == "sse" else "auto",
        client_info=types.Implementation(name="HA-AgentHub", version=__version__),
        message_handler=notice,
        cache=None,
        validate_tool_results=False,
    )
    with anyio.fail_after(START_TIMEOUT_S) as starting:
        async with client:
            starting.deadline = float("inf")
            yield Session(name, client, config.timeout_s, doubt)


def _tool(tool: types.Tool) -> Tool:
    if not _TOOL_NAME.fullmatch(tool.name):
        raise ValueError("its name is too long, or has unusual characters")
    hints = tool.annotations or types.ToolAnnotations()
    return Tool(
        name=tool.name,
        description=" ".join((tool.description or tool.title or tool.name).split())[:LONGEST_DESCRIPTION_CHARS],
        accepts=checker(tool.input_schema),
        schema=shortened(tool.input_schema),
        read_only=hints.read_only_hint is True,
        destructive=hints.destructive_hint is not False,
    )


def _failure(error: Exception) -> Output:
    if isinstance(error, SessionNotFoundError) or isinstance(
        error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout
    ):
        return Output(Ending.UNREACHABLE)
    if isinstance(error, MCPError) and not isinstance(error, ConnectionClosedError):
        return Output(Ending.FAILED, error.message)
    return Output(Ending.UNKNOWN)


def _text(result: types.CallToolResult) -> str:
    if texts := [text for block in result.content if (text := _block_text(block))]:
        return "\n".join(texts)
    if result.structured_content is not None:
        return json.dumps(result.structured_content, ensure_ascii=False)
    return _unreadable(result.content)


def _block_text(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink(name=name, uri=uri):
            return f"{name}: {uri}"
    return ""


def _unreadable(blocks: Iterable[types.ContentBlock]) -> str:
    return " ".join(f"[{block.type}]" for block in blocks if block.type != "text")
