"""Keeps one server connected."""

import asyncio
import importlib
import logging
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import anyio
from pydantic import JsonValue

from agenthub.config.models import McpServerConfig
from agenthub.core.errors import SetupError
from agenthub.core.logs import REDACTED, Hide
from agenthub.mcp_client.tools import Ending, Output, Tool
from agenthub.store.secrets import Secrets

if TYPE_CHECKING:
    from agenthub.mcp_client.session import Session

_LOGGER = logging.getLogger(__name__)

FIRST_DELAY_S = 0.5
LONGEST_DELAY_S = 60
FIRST_ATTEMPT_WAIT_S = 20
LONGEST_OUTPUT_CHARS = 4000
SHORTEST_MASKED_CHARS = 8
"""A shorter secret would also be found in ordinary words and numbers."""
SHORTEST_UNLOGGED_CHARS = 5
"""Every variable is stored as a secret, and one such as DEBUG=1 must not blank each 1 in the log."""


class McpServer:
    def __init__(self, name: str, config: McpServerConfig, secrets: Secrets, hide: Hide) -> None:
        self.name = name
        self.config = config
        self.tools: tuple[Tool, ...] = ()
        """As it last listed them."""
        self.problem = ""
        """Why the last attempt to connect failed, if it did."""
        self._secrets = secrets
        self._hide = hide
        self._hidden: set[str] = set()
        self._session: Session | None = None
        self._life = anyio.CancelScope()
        self._tried = asyncio.Event()

    @property
    def is_connected(self) -> bool:
        return self._session is not None

    async def first_attempt(self) -> None:
        """Wait a little for it to connect or fail, if it has only just been started."""
        with anyio.move_on_after(FIRST_ATTEMPT_WAIT_S):
            await self._tried.wait()

    async def call(self, tool: str, arguments: Mapping[str, JsonValue]) -> Output:
        """Use a tool, at most once. Nothing waits for a server that is down."""
        if self._session is None:
            return Output(Ending.UNREACHABLE)
        output = await self._session.call(tool, arguments)
        text = self._masked(output.text)
        return Output(output.ending, text if len(text) <= LONGEST_OUTPUT_CHARS else f"{text[:LONGEST_OUTPUT_CHARS]}…")

    async def keep_connected(self, found: Callable[[tuple[Tool, ...]], None]) -> None:
        """Run until `stop`, and tell `found` of the tools on each connection and each change."""
        delay_s = FIRST_DELAY_S
        with self._life:
            while True:
                began = time.monotonic()
                try:
                    await self._serve(found)
                except Exception as error:  # noqa: BLE001
                    self._report(error)
                if time.monotonic() - began > LONGEST_DELAY_S:
                    delay_s = FIRST_DELAY_S
                await anyio.sleep(delay_s)
                delay_s = min(2 * delay_s, LONGEST_DELAY_S)

    def stop(self) -> None:
        """End `keep_connected`. Cancelling its task instead could interrupt the SDK while it ends the process."""
        self._life.cancel()

    async def _serve(self, found: Callable[[tuple[Tool, ...]], None]) -> None:
        variables, headers = await self._reveal(self.config.env_secrets), await self._reveal(self.config.header_secrets)
        # The SDK is slow to import, so only a home that has a server does it, and not on the event loop.
        await asyncio.to_thread(importlib.import_module, "agenthub.mcp_client.session")
        from agenthub.mcp_client.session import connect  # noqa: PLC0415

        async with connect(self.name, self.config, variables, headers) as session:

            def listed(tools: tuple[Tool, ...]) -> None:
                self._session, self.tools, self.problem = session, tools, ""
                _LOGGER.info("The MCP server %s offers: %s", self.name, ", ".join(tool.name for tool in tools))
                found(tools)
                self._tried.set()

            try:
                await session.follow(listed)
            finally:
                self._session = None

    async def _reveal(self, references: Mapping[str, str]) -> dict[str, str]:
        values = {}
        for key, name in references.items():
            if (value := await self._secrets.get(name)) is None:
                raise SetupError(f"the secret {name} is missing. Store it with `agenthub secret {name}`")
            values[key] = value
            self._hidden |= {value, value.removeprefix("Bearer ") or value}
            self._hide(one for one in self._hidden if len(one) >= SHORTEST_UNLOGGED_CHARS)
        return values

    def _masked(self, text: str) -> str:
        for secret in self._hidden:
            text = text.replace(secret, REDACTED) if len(secret) >= SHORTEST_MASKED_CHARS else text
        return text

    def _report(self, error: BaseException) -> None:
        """Log a problem once, however often the next attempts meet it."""
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        problem = "it does not answer" if isinstance(error, TimeoutError) else str(error) or type(error).__name__
        problem = self._masked(problem)
        if problem != self.problem:
            _LOGGER.warning("The MCP server %s is unavailable, and will be tried again: %s", self.name, problem)
        self.problem = problem
        self._tried.set()
