"""Wires the hub together, and serves it."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass

from agenthub.api.catalogue import Route
from agenthub.app.parts import Parts
from agenthub.app.routes import all_routes
from agenthub.app.server import listen, serving
from agenthub.config.environment import Environment
from agenthub.core.clock import Clock
from agenthub.core.logs import Hide
from agenthub.store.folder import claim, open_store


@dataclass(frozen=True)
class Hub:
    """A running hub."""

    url: str
    routes: Sequence[Route]


@asynccontextmanager
async def running(
    environment: Environment, *, clock: Clock = time.time, steady: Clock = time.monotonic, hide: Hide = lambda _: None
) -> AsyncIterator[Hub]:
    """Serve until the block is left. `steady` is a clock that nobody sets."""
    async with AsyncExitStack() as stack:
        stack.enter_context(claim(environment.data_dir))
        listener = stack.enter_context(listen(environment))
        store = await stack.enter_async_context(open_store(environment.data_dir))
        parts = await stack.enter_async_context(aclosing(Parts(environment, store, clock, steady, hide)))
        await parts.start()
        routes = all_routes(parts)
        await stack.enter_async_context(serving(listener, routes, parts.sockets, parts.gate))
        host, port = listener.getsockname()[:2]
        yield Hub(f"http://{f'[{host}]' if ':' in host else host}:{port}", routes)
