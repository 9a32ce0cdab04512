"""Wires the hub together, and serves it."""

import logging
import socket
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.middleware import Middleware

from agenthub.access.newer import refuse_newer
from agenthub.access.snapshots import Snapshots
from agenthub.api.catalogue import Route
from agenthub.app.parts import Parts
from agenthub.app.routes import all_routes
from agenthub.app.server import listen, serving
from agenthub.config.environment import Environment
from agenthub.core.clock import Clock
from agenthub.core.logs import Hide
from agenthub.insights.logs import open_log
from agenthub.store.folder import claim, open_store
from agenthub.web.ingress import Ingress

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hub:
    """A running hub."""

    url: str
    routes: Sequence[Route]


@asynccontextmanager
async def running(
    environment: Environment,
    *,
    clock: Clock = time.time,
    steady: Clock = time.monotonic,
    hide: Hide = lambda _: None,
    mirrored: Callable[[], None] = lambda: None,
) -> AsyncIterator[Hub]:
    """Serve until the block is left. `steady` is a clock that nobody sets."""
    async with AsyncExitStack() as stack:
        log = stack.enter_context(open_log(environment.log_level, hide))
        if environment.supervisor_url:
            await Snapshots.of(environment).settle(clock)
        refuse_newer(environment.data_dir)
        stack.enter_context(claim(environment.data_dir))
        listener = stack.enter_context(listen(environment))
        host, port = listener.getsockname()[:2]
        environment = environment.model_copy(update={"port": port})
        store = await stack.enter_async_context(open_store(environment.data_dir))
        parts = await stack.enter_async_context(aclosing(Parts(environment, store, clock, steady, log)))
        parts.link.mirrored = mirrored
        await parts.start()
        routes = all_routes(parts)
        await stack.enter_async_context(serving(listener, routes, parts.sockets, parts.gate, _middleware(parts)))
        # The server would wait for the open feeds to end.
        stack.callback(parts.feed.close)
        stack.callback(parts.talk.close)
        stack.callback(parts.scripting.mcp.waits.end)
        if not environment.supervisor_url and not await parts.setup.is_finished():
            _invite(host, port, parts.setup.code)
        yield Hub(_url(host, port), routes)


def _middleware(parts: Parts) -> list[Middleware]:
    given = parts.environment
    return [Middleware(Ingress, parts.link, str(given.ingress_peer))] if given.supervisor_url else []


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _invite(host: str, port: int, code: str) -> None:
    url = _url(socket.gethostname() if ip_address(host).is_unspecified else host, port)
    # Nobody gets in without this line, so no log level hides it.
    level = max(logging.WARNING, _LOGGER.getEffectiveLevel())
    _LOGGER.log(level, "To set the hub up, open %s/setup/?code=%s or enter the set-up code %s", url, code, code)
