"""The HTTP server."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from fastapi import FastAPI
from starlette.middleware import Middleware

from agenthub import __version__
from agenthub.api.access import Gate
from agenthub.api.catalogue import Route, mount
from agenthub.api.errors import install_renderers
from agenthub.api.voice.socket import ConversationSockets
from agenthub.config.environment import Environment
from agenthub.core.errors import SetupError

LARGEST_FRAME_BYTES = 4 * 1024 * 1024
PING_INTERVAL_S = 30
PING_TIMEOUT_S = 10
STOP_TIMEOUT_S = 5


def listen(environment: Environment) -> socket.socket:
    address = environment.host, environment.port
    try:
        listener = socket.create_server(address, family=socket.AF_INET6 if ":" in environment.host else socket.AF_INET)
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {environment.host}:{environment.port}: {error.strerror}. "
            "Set AGENTHUB_HOST or AGENTHUB_PORT to another."
        ) from error
    # Connections inherit this. Without it, a reply's second frame waits 40 ms for the first to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the caller, so that sockets are closed with 1000 before uvicorn closes them its way."""
        yield


@asynccontextmanager
async def serving(
    listener: socket.socket,
    routes: Iterable[Route],
    sockets: ConversationSockets,
    gate: Gate,
    middleware: Sequence[Middleware],
) -> AsyncIterator[None]:
    app = FastAPI(
        title="HA-AgentHub",
        version=__version__,
        openapi_url=None,
        middleware=middleware,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    install_renderers(app)
    app.add_api_websocket_route("/ws/conversation", sockets.serve)
    for route in routes:
        mount(app, route, gate)
    server = _Server(_server_config(app))
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        await sockets.close_all(STOP_TIMEOUT_S)
        server.should_exit = True
        await task


def _server_config(app: FastAPI) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws_max_size=LARGEST_FRAME_BYTES,
        ws_ping_interval=PING_INTERVAL_S,
        ws_ping_timeout=PING_TIMEOUT_S,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=STOP_TIMEOUT_S,
    )
