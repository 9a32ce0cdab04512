"""Reads sentences from the input without blocking the event loop."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

PROMPT = "> "


async def sentences() -> AsyncIterator[str]:
    """Prompt for sentences until the input ends."""
    lines: asyncio.Queue[bytes] = asyncio.Queue()
    # A daemon, because a read cannot be cancelled and must not delay the exit.
    threading.Thread(target=_read, args=(asyncio.get_running_loop(), lines), daemon=True).start()
    while True:
        print(PROMPT, end="", flush=True)
        if not (line := await lines.get()):
            print()
            return
        text = line.decode(errors="replace").strip()
        if not sys.stdin.isatty():
            print(text)
        if text:
            yield text


def _read(loop: asyncio.AbstractEventLoop, lines: asyncio.Queue[bytes]) -> None:
    # RuntimeError: the loop has closed. Unbuffered, because Python aborts if it exits while a buffer is locked.
    with suppress(RuntimeError):
        with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as source:
            for line in source:
                loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, b"")
