"""The `agenthub` command, as a process of its own."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import PIPE, STDOUT

from tests.support.hub import eventually

EXECUTABLE = Path(sys.executable).with_name("agenthub")


class Command:
    def __init__(self, process):
        self.process = process
        self.output = ""
        self.url = None
        self._reading = asyncio.create_task(self._read())

    async def _read(self):
        async for line in self.process.stdout:
            self.output += line.decode()

    async def says(self, pattern):
        await eventually(lambda: re.search(pattern, self.output) or self._reading.done(), 60)
        found = re.search(pattern, self.output)
        assert found, self.output
        return found

    async def status(self):
        await self._reading
        return await self.process.wait()


@asynccontextmanager
async def _started(folder, arguments, typed, variables):
    """`folder` is the home folder too, so that no default leads outside it."""
    given = {"port": 0, "data_dir": folder / "hub", **variables}
    named = {f"AGENTHUB_{name.upper()}": str(value) for name, value in given.items() if value is not None}
    process = await asyncio.create_subprocess_exec(
        EXECUTABLE, *arguments, env={"HOME": str(folder), **named}, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=STDOUT
    )
    process.stdin.write(typed.encode())
    process.stdin.close()
    command = Command(process)
    try:
        yield command
    finally:
        if process.returncode is None:
            process.kill()
        await command.status()


async def agenthub(folder, *arguments, typed="", **variables):
    """Run to the end, and return the status and the output."""
    async with _started(folder, arguments, typed, variables) as command:
        status = await asyncio.wait_for(command.status(), 60)
    assert "Traceback" not in command.output, command.output
    return status, command.output


@asynccontextmanager
async def serving(folder, **variables):
    async with _started(folder, ["serve"], "", variables) as command:
        command.url = (await command.says(r"listens on (\S+),"))[1]
        yield command
