"""The three ways to reach a server."""

import asyncio
import logging
import os
import shlex
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, closing
from typing import TYPE_CHECKING, TextIO

import anyio
import httpx2
from mcp.client import Transport
from mcp.client.sse import sse_client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage

from agenthub.config.models import McpServerConfig

if TYPE_CHECKING:
    from mcp.client._transport import TransportStreams

_LOGGER = logging.getLogger(__name__)

CONNECT_TIMEOUT_S = 5
LONGEST_LOG_LINE_BYTES = 65_536


@asynccontextmanager
async def transport(
    name: str, config: McpServerConfig, variables: Mapping[str, str], headers: Mapping[str, str]
) -> AsyncIterator["TransportStreams"]:
    """Start or reach the server. When it goes away, the block is interrupted with a ConnectionError."""
    address = config.command_or_url
    async with AsyncExitStack() as stack:
        inner: Transport
        if config.transport == "stdio":
            command, *arguments = shlex.split(address)
            # Of the hub's own environment, the SDK adds only HOME, LOGNAME, PATH, SHELL, TERM and USER.
            process = StdioServerParameters(command=command, args=arguments, env=dict(variables))
            inner = stdio_client(process, await stack.enter_async_context(_logged(name)))
        elif config.transport == "sse":
            inner = sse_client(address, dict(headers), CONNECT_TIMEOUT_S)
        else:
            http = httpx2.AsyncClient(headers=dict(headers), timeout=httpx2.Timeout(CONNECT_TIMEOUT_S, read=None))
            await stack.enter_async_context(http)
            inner = streamable_http_client(address, http_client=http, keep_open_on_network_error=True)
        yield await stack.enter_async_context(_watched(inner))


@asynccontextmanager
async def _watched(inner: Transport) -> AsyncIterator["TransportStreams"]:
    """By itself the SDK reports a closed connection only to the next call."""
    sender, receiver = anyio.create_memory_object_stream[SessionMessage | Exception]()
    with sender, receiver:
        async with inner as (incoming, outgoing), anyio.create_task_group() as tasks:

            async def relay() -> None:
                async for message in incoming:
                    await sender.send(message)
                raise ConnectionError("it closed the connection")

            tasks.start_soon(relay)
            yield receiver, outgoing
            tasks.cancel_scope.cancel()


@asynccontextmanager
async def _logged(name: str) -> AsyncIterator[TextIO]:
    """Give a file for a server's error output that leads to the log, where secrets are hidden."""
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, os.fdopen(writing, "w") as sink:
        pipe, _ = await asyncio.get_running_loop().connect_read_pipe(lambda: _Lines(name), source)
        with closing(pipe):
            yield sink


class _Lines(asyncio.Protocol):
    def __init__(self, name: str) -> None:
        self._name = name
        self._unfinished = b""

    def data_received(self, data: bytes) -> None:
        *lines, rest = (self._unfinished + data).split(b"\n")
        self._unfinished = rest[:LONGEST_LOG_LINE_BYTES]
        for line in filter(bytes.strip, lines):
            _LOGGER.info("%s: %s", self._name, line.decode(errors="replace").rstrip())
