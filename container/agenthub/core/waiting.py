"""A sleep that an event cuts short."""

import asyncio
from contextlib import suppress


async def wait_at_most(event: asyncio.Event, seconds: float | None) -> None:
    """On Python 3.11 `wait_for` can swallow a cancellation, and the hub would then never stop."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
