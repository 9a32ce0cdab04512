"""The routes. The SDK is slow to import, so it is loaded when the first client comes, and not on the event loop."""

import asyncio
import importlib
from typing import TYPE_CHECKING

from fastapi import Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import EVENT_STREAM, Route
from agenthub.api.mcp.waits import Waits
from agenthub.core.principal import Permission
from agenthub.scripting.scripts import Scripts

if TYPE_CHECKING:
    from agenthub.api.mcp.server import McpServer

ROOT = "/api/mcp"
LARGEST_MESSAGE_BYTES = 1024 * 1024
_JSON = "application/json"


class _Relayed(Response):
    """Leaves the reading of the request, and the whole reply, to another application."""

    def __init__(self, app: ASGIApp) -> None:
        super().__init__()
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)


class McpEndpoint:
    def __init__(self, scripts: Scripts, rate: RateLimit) -> None:
        self._scripts, self._rate, self.waits = scripts, rate, Waits()
        self._server: McpServer | None = None

    def routes(self) -> list[Route]:
        """There is no GET: the hub sends nothing unasked, and the protocol's answer for that is 405."""
        allowed, gives = Permission.SCRIPT, (_JSON, EVENT_STREAM)
        return [
            Route("POST", ROOT, allowed, self.exchange, 200, LARGEST_MESSAGE_BYTES, takes=(_JSON,), gives=gives),
            Route("DELETE", ROOT, allowed, self.end_session),
        ]

    async def exchange(self, request: Request) -> Response:
        """Take one message of the Model Context Protocol, over streamable HTTP. Its errors are those of JSON-RPC."""
        if self._server is None:
            await asyncio.to_thread(importlib.import_module, "agenthub.api.mcp.server")
            from agenthub.api.mcp.server import McpServer  # noqa: PLC0415

            self._server = self._server or McpServer(self._scripts, self._rate, self.waits)
        return _Relayed(self._server)

    async def end_session(self, request: Request) -> Response:
        """End the MCP session that the header `Mcp-Session-Id` names."""
        return await self.exchange(request)

    async def aclose(self) -> None:
        if self._server:
            await self._server.aclose()
