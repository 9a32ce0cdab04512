"""The hub's end of a plugin's process."""

import asyncio
import logging
import os
import signal
import socket
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TypeAlias

from pydantic import TypeAdapter

from agenthub.actions.grants import Grant
from agenthub.plugin import Caller, State
from agenthub.plugin_host.protocol import LONGEST_LINE_BYTES, Ending, Order, Reading, Report, Verb, line

GRACE_S = 1
"""A plugin cancels what takes too long, and says so. One that is still silent after this is blocked."""
OUTPUT_BYTES, OUTPUT_PAUSE_S = 8192, 0.05
"""A plugin that prints more than this waits, so that it cannot keep the hub busy."""
_MESSAGE = TypeAdapter[Report | Reading](Report | Reading)

Read: TypeAlias = Callable[[str, Grant], list[State] | None]


class Process:
    def __init__(self, child: asyncio.subprocess.Process, writer: asyncio.StreamWriter, read: Read) -> None:
        self.ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        """Gives the cause."""
        self._child, self._writer, self._read = child, writer, read
        self._ids = count(1)
        self._open: dict[int, asyncio.Future[Report]] = {}
        self._grants: dict[int, Grant] = {}

    async def ask(
        self,
        verb: Verb,
        name: str,
        timeout_s: float,
        payload: object = None,
        on_behalf: tuple[Caller, Grant] | None = None,
    ) -> Report:
        """Nothing is sent twice, and nothing that is given up on is left to run later."""
        if self.ended.done():
            return Report(ending=Ending.UNREACHABLE, text=self.ended.result())
        caller, grant = on_behalf or (Caller(), Grant())
        order = Order(id=next(self._ids), verb=verb, name=name, payload=payload, caller=caller, timeout_s=timeout_s)
        report = asyncio.Future[Report]()
        self._open[order.id], self._grants[order.id] = report, grant
        self._writer.write(line(order))
        try:
            either: list[asyncio.Future[Report] | asyncio.Future[str]] = [report, self.ended]
            await asyncio.wait(either, timeout=timeout_s + min(timeout_s, GRACE_S), return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._open[order.id], self._grants[order.id]
        if report.done():
            return report.result()
        self.end(f"it blocked for longer than {timeout_s:g} s, so its process was ended")
        return Report(ending=Ending.UNKNOWN, text=self.ended.result())

    def end(self, cause: str) -> None:
        """End the process, and those that it started."""
        if not self.ended.done():
            self.ended.set_result(cause)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)

    async def listen(self, reader: asyncio.StreamReader) -> None:
        try:
            with suppress(ConnectionError):
                async for text in reader:
                    await self._take(_MESSAGE.validate_json(text))
            self.end(f"its process ended with status {await self._child.wait()}")
        except ValueError:
            self.end("it sent what the hub cannot read")

    async def _take(self, message: Report | Reading) -> None:
        if isinstance(message, Report):
            if waiting := self._open.get(message.order):
                waiting.set_result(message)
            return
        states = self._read(message.domain, self._grants.get(message.action_order or 0, Grant()))
        self._writer.write(line(Order(id=message.id, verb=Verb.STATES, payload=states)))
        await self._writer.drain()


@asynccontextmanager
async def spawned(folder: Path, read: Read, log: logging.Logger) -> AsyncIterator[Process]:
    """`folder` is its working directory. Sockets stand in for pipes, whose end asyncio would wait for."""
    async with AsyncExitStack() as stack:
        with ExitStack() as theirs:
            reader, writer, channel = await _connected(stack, theirs)
            output, _, printed = await _connected(stack, theirs)
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-Pu", "-m", "agenthub.plugin_host.worker", str(channel), folder),
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                pass_fds=[channel],
                env={
                    name: value
                    for name, value in os.environ.items()
                    if not name.startswith(("AGENTHUB_", "SUPERVISOR_", "HASSIO_"))
                },
                process_group=0,
            )
        process = Process(child, writer, read)
        listening, relaying = asyncio.create_task(process.listen(reader)), asyncio.create_task(_relay(output, log))
        try:
            yield process
        finally:
            process.end("it was stopped")
            listening.cancel()
            await child.wait()
            await asyncio.wait([relaying], timeout=GRACE_S / 2)
            relaying.cancel()
            await asyncio.wait([listening, relaying])


async def _connected(own: AsyncExitStack, theirs: ExitStack) -> tuple[asyncio.StreamReader, asyncio.StreamWriter, int]:
    near, far = socket.socketpair()
    theirs.enter_context(far)
    reader, writer = await asyncio.open_connection(sock=near, limit=LONGEST_LINE_BYTES)
    own.callback(writer.transport.abort)
    return reader, writer, far.fileno()


async def _relay(output: asyncio.StreamReader, log: logging.Logger) -> None:
    with suppress(ConnectionError):
        while printed := await output.read(OUTPUT_BYTES):
            if text := printed.decode(errors="replace").strip():
                log.info("%s", text)
            await asyncio.sleep(OUTPUT_PAUSE_S)
