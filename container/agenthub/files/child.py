"""Heavy work on files, in a process that is small, gives way to turns, and can be ended."""

import asyncio
import os
import resource
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

LARGEST_MEMORY_BYTES = 512 * 1024 * 1024
LONGEST_CPU_S = 900
LONGEST_LINE_BYTES = 8 * 1024 * 1024
_AWAITED_NICENESS, _BACKGROUND_NICENESS = 2, 10


def confine(*, is_awaited: bool) -> None:
    """For the child to call first."""
    os.nice(_AWAITED_NICENESS if is_awaited else _BACKGROUND_NICENESS)
    for kind, most in ((resource.RLIMIT_DATA, LARGEST_MEMORY_BYTES), (resource.RLIMIT_CPU, LONGEST_CPU_S)):
        # A system that has set a lower limit, or has none of this kind, refuses.
        with suppress(ValueError):
            resource.setrlimit(kind, (most, most))


@asynccontextmanager
async def child(module: str, given: bytes) -> AsyncIterator[asyncio.StreamReader]:
    """Run a module on this input, with none of the hub's secrets in its variables, and give its output."""
    kept = {
        name: os.environ[name] for name in ("HOME", "LD_LIBRARY_PATH", "PYTHONPATH", "TMPDIR") if name in os.environ
    }
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", module),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=kept | {"PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"},
        limit=LONGEST_LINE_BYTES,
        # A Ctrl-C that reached it first would pass for a fault of the file.
        start_new_session=True,
    )
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(given)
        process.stdin.close()
        yield process.stdout
    finally:
        if not process.stdout.at_eof():
            with suppress(ProcessLookupError):
                process.kill()
        await process.stdout.read()
        await process.wait()
