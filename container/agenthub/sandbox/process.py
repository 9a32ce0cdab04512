"""The hub's end of the sandbox."""

import asyncio
import json
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal, TypeAlias

from pydantic import JsonValue, TypeAdapter, ValidationError

from agenthub.core.plan import Model
from agenthub.sandbox import limits

SILENCE_S = 30
"""The process counts its own computing time. This is for one that gets no turn on the processor, or has hung."""
LONGEST_LINE_BYTES = 8 * (limits.DATA_CHARS + limits.CONSOLE_CHARS)
_START = "import sys; sys.path[:] = sys.argv[1:]; from agenthub.sandbox.worker import serve; serve()"
_VALUE = TypeAdapter[JsonValue](JsonValue)


class Printed(Model):
    level: Literal["log", "info", "warn", "error", "debug"]
    message: str


class Failure(Model):
    kind: Literal["syntax", "runtime", "action", "limit"]
    message: str
    line: int | None = None
    """In the script as it was written."""
    code: str | None = None
    """Which limit, or why the action failed."""

    @classmethod
    def exceeded(cls, limit: str, line: int | None = None) -> "Failure":
        return cls(kind="limit", code=limit, message=limits.EXCEEDED[limit], line=line)

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


@dataclass(frozen=True, kw_only=True)
class Job:
    source: str
    data: JsonValue = None
    functions: Sequence[str] = ()
    now_ms: int = 0
    seed: int = 0
    zone: str = "UTC"
    only_check: bool = False


@dataclass(frozen=True, slots=True)
class WantedCall:
    """A call that the script wants."""

    name: str
    input: JsonValue
    line: int | None = None


@dataclass(frozen=True)
class CallReply:
    now_ms: int
    result: JsonValue
    error: JsonValue


@dataclass(frozen=True, kw_only=True)
class Ending:
    data: JsonValue
    console: Sequence[Printed] = ()
    failure: Failure | None = None


Answer: TypeAlias = Callable[[WantedCall], Awaitable[CallReply | None]]
"""None stops the script where it is."""


class _Call(Model):
    name: str
    input: str
    line: int | None


class _End(Model):
    data: str | None
    failure: Failure | None


class _Message(Model):
    console: tuple[Printed, ...] = ()
    call: _Call | None = None
    end: _End | None = None
    lost: Failure | None = None


_BROKEN = Failure(kind="runtime", message="The script's process ended unexpectedly.")
_UNREADABLE = Failure(kind="runtime", message="The script gave a value that is nested too deeply, or is not text.")


@dataclass
class _Worker:
    child: asyncio.subprocess.Process
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    is_free: bool = True

    async def run(self, job: Job, answer: Answer) -> Ending:
        self.is_free, console = False, list[Printed]()
        zone = files("tzdata").joinpath("zoneinfo", job.zone)
        order = json.dumps(vars(job) | {"zone": f":{zone}"})
        while True:
            try:
                message = await self._exchange(order)
                console += message.console
                if message.end:
                    data = job.data if message.end.data is None else _VALUE.validate_json(message.end.data)
                    self.is_free = True
                    return Ending(data=data, console=console, failure=message.end.failure)
                if message.call is None:
                    return Ending(data=job.data, console=console, failure=message.lost or _BROKEN)
                wanted = WantedCall(message.call.name, _VALUE.validate_json(message.call.input), message.call.line)
            except (ValueError, OSError) as error:
                causes = {ValidationError: _UNREADABLE, TimeoutError: Failure.exceeded("time")}
                return Ending(data=job.data, console=console, failure=causes.get(type(error), _BROKEN))
            reply = await answer(wanted)
            order = json.dumps(vars(reply)) if reply else ""

    async def _exchange(self, order: str) -> _Message:
        self.writer.write(f"{order}\n".encode())
        async with asyncio.timeout(SILENCE_S):
            return _Message.model_validate_json(await self.reader.readline() or "{}")

    async def end(self) -> None:
        if self.child.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.child.pid, signal.SIGKILL)
        self.writer.transport.abort()
        await self.child.wait()


class Sandbox:
    """Starts nothing until the first script. After that it keeps one worker ready."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(limits.MOST_PROCESSES)
        self._spare: _Worker | None = None
        self._closed = False

    async def run(self, job: Job, answer: Answer) -> Ending:
        async with self._places, self._worker() as worker:
            return await worker.run(job, answer)

    async def check(self, source: str) -> Failure | None:
        """Find a syntax error, and run nothing."""

        async def never(_: WantedCall) -> None:
            pass

        return (await self.run(Job(source=source, only_check=True), never)).failure

    async def aclose(self) -> None:
        self._closed = True
        if spare := self._spare:
            self._spare = None
            await spare.end()

    @asynccontextmanager
    async def _worker(self) -> AsyncIterator[_Worker]:
        worker, self._spare = self._spare, None
        if worker and (worker.child.returncode is not None or worker.reader.at_eof()):
            await worker.end()
            worker = None
        worker = worker or await _spawn()
        try:
            yield worker
        finally:
            if worker.is_free and self._spare is None and not self._closed:
                self._spare = worker
            else:
                await worker.end()


async def _spawn() -> _Worker:
    near, far = socket.socketpair()
    with far:
        reader, writer = await asyncio.open_connection(sock=near, limit=LONGEST_LINE_BYTES)
        try:
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-I", "-S", "-c", _START, *map(os.path.abspath, sys.path)),
                stdin=far.fileno(),
                stdout=far.fileno(),
                env={},
                cwd="/",
                process_group=0,
            )
        except BaseException:
            writer.transport.abort()
            raise
    return _Worker(child, reader, writer)
