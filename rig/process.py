"""This process's end, child processes, and the ports they listen on."""

import asyncio
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from subprocess import PIPE

from rig.errors import RigError

HOST = "127.0.0.1"
STOP_TIMEOUT_S = 5


def run_main(name: str, work: Coroutine[None, None, None]) -> int:
    """Run a command's work and return its exit status. A signal unwinds the work, which ends its children."""

    async def supervise() -> int:
        task = asyncio.create_task(work)
        received: list[int] = []

        def stop(number: int) -> None:
            # A second Ctrl-C must not cancel the clean-up that the first began.
            if not received:
                task.cancel()
            received.append(number)

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop, number)
        try:
            await task
        except (RigError, OSError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            return 2
        except asyncio.CancelledError:
            return 128 + received[0]
        return 0

    return asyncio.run(supervise())


@asynccontextmanager
async def child(
    command: Sequence[str | Path], log: Path, variables: Mapping[str, str] | None = None, *, reports: bool = False
) -> AsyncIterator[asyncio.subprocess.Process]:
    """Run a command in its log's folder, and end it afterwards. With `reports`, its stdout is a pipe.

    It gets a process group of its own, so that Ctrl-C reaches only us and the children stop in order.
    """
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=log.parent,
            env={**os.environ, **(variables or {})},
            stdin=PIPE,
            stdout=PIPE if reports else output,
            stderr=output,
            process_group=0,
            limit=2**24,
        )
    try:
        yield process
    finally:
        try:
            with suppress(ProcessLookupError, TimeoutError):
                os.killpg(process.pid, signal.SIGTERM)
                await asyncio.wait_for(process.wait(), STOP_TIMEOUT_S)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()


def free_port(wanted: int = 0) -> int:
    """Return the wanted port if it is free; for 0, any free port."""
    try:
        with socket.create_server((HOST, wanted)) as server:
            return int(server.getsockname()[1])
    except (OSError, OverflowError) as error:
        raise RigError(f"cannot use port {wanted}: {error}") from error


def tail(log: Path) -> str:
    return "\n".join(f"  | {line}" for line in log.read_text(errors="replace").splitlines()[-25:])
