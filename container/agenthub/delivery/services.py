"""Calls the services that deliver, with the hub's own rights."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from pydantic import JsonValue

from agenthub.home.connection import CommandError
from agenthub.home.link import Home

_LOGGER = logging.getLogger(__name__)

CALL_TIMEOUT_S = 15
RETRY_DELAYS_S = (0.2, 1)


async def call(home: Home, service: str, data: dict[str, JsonValue], timeout_s: float = CALL_TIMEOUT_S) -> bool:
    """Tell whether Home Assistant took it. Raise TimeoutError or HomeUnreachableError if that is not known."""
    domain, _, name = service.partition(".")
    try:
        async with asyncio.timeout(timeout_s):
            await home.send("call_service", domain=domain, service=name, service_data=data)
    except CommandError as error:
        _LOGGER.warning("%s failed for %s: %s", service, data.get("entity_id", "its target"), error)
        return False
    return True


async def with_retries(attempt: Callable[[], Awaitable[bool]]) -> bool:
    """Try until it works. What has hung once is given up, so that the next channel gets its turn."""
    try:
        for delay_s in RETRY_DELAYS_S:
            if await attempt():
                return True
            await asyncio.sleep(delay_s)
        return await attempt()
    except TimeoutError:
        return False


def without_markup(text: str) -> str:
    """Voices read tags as SSML, and phones as HTML."""
    return text.replace("<", "‹").replace(">", "›")
