"""The real hub, in this process, on a real socket and a real database."""

import asyncio
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp

from agenthub.app import running
from agenthub.config.environment import Environment
from agenthub.config.versions import edited, load_config, save_config
from agenthub.store.folder import open_store

API_KEY = "the-conversation-key"
ADMIN_TOKEN = "the-admin-token"


async def eventually(check, timeout_s=20):
    """Wait until a function, plain or async, returns something true."""
    async with asyncio.timeout(timeout_s):
        while not (result := await value if asyncio.iscoroutine(value := check()) else value):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return result


@dataclass
class Hub:
    data_dir: Path
    ha_url: str | None = None
    ha_token: str | None = None
    api_key: str | None = API_KEY
    port: int = 0
    """Kept once the hub has started, so that it comes back at the same address."""
    clock_offset_s: float = 0
    """Time that has passed for the hub alone."""
    clock_error_s: float = 0
    """How wrong the hub's clock is."""
    pace: float = 1
    """How fast its clock runs. A slow one keeps the time that a test takes out of the replies."""
    routes: tuple = ()
    """The catalogue, once the hub has started."""
    _moved_at: float = field(default_factory=time.time)
    _stack: AsyncExitStack = field(default_factory=AsyncExitStack)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def now(self):
        lag_s = (time.time() - self._moved_at) * (1 - self.pace)
        return time.time() - lag_s + self.clock_offset_s + self.clock_error_s

    def move_to(self, moment):
        """Let time pass, for the hub alone, until a datetime that has a zone."""
        self._moved_at = time.time()
        self.clock_offset_s = moment.timestamp() - self._moved_at

    async def start(self, *, wait_until_ready=True):
        environment = Environment(
            port=self.port,
            data_dir=self.data_dir,
            ha_url=self.ha_url,
            ha_token=self.ha_token,
            api_key=self.api_key,
            admin_token=ADMIN_TOKEN,
        )
        hub = await self._stack.enter_async_context(
            running(environment, clock=self.now, steady=lambda: self.now() - self.clock_error_s)
        )
        self.port = int(hub.url.rpartition(":")[2])
        self.routes = tuple(hub.routes)
        if wait_until_ready:
            await eventually(self.is_ready)

    async def stop(self):
        await self._stack.aclose()

    async def restart(self, settings=None, *, wait_until_ready=True):
        """Start again, with config values changed at dotted paths."""
        await self.stop()
        if settings:
            async with open_store(self.data_dir) as store:
                version = await load_config(store.database)
                await save_config(store.database, version, edited(version.config, settings), time.time)
        await self.start(wait_until_ready=wait_until_ready)

    async def is_ready(self):
        async with aiohttp.ClientSession() as session, session.get(f"{self.url}/ready") as response:
            return response.status == 200
