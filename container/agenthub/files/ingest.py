"""Reads files into the index in the background, and knows how far each has come."""

import asyncio
import json
import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from agenthub.config.files import FilesConfig
from agenthub.core.errors import HubError
from agenthub.files import index
from agenthub.files.child import child
from agenthub.files.index import Reading
from agenthub.files.kinds import Kind
from agenthub.files.problems import Problem
from agenthub.files.records import File
from agenthub.store.database import Database, open_database

_LOGGER = logging.getLogger(__name__)

LONGEST_SILENCE_S = 300


class Ingest:
    def __init__(self, data_dir: Path, path_of: Callable[[File], Path], config: Callable[[], FilesConfig]) -> None:
        self._path, self._path_of, self._config = index.path_in(data_dir), path_of, config
        self.readings: dict[str, Reading] = {}
        self.changed = asyncio.Event()
        """Is set when there may be more to embed."""
        self._tasks: dict[str, asyncio.Task[None]] = {}
        # A thick manual does not hold up the file that somebody has just put on a message.
        self._documents, self._attachments = asyncio.Lock(), asyncio.Lock()
        self._stack, self._opening = AsyncExitStack(), asyncio.Lock()
        self._index: Database | None = None

    async def index(self) -> Database:
        """Opened on first use, so that a hub with no files pays nothing for it."""
        async with self._opening:
            if self._index is None:
                opened = await self._stack.enter_async_context(open_database(self._path, index.connect))
                self.readings |= await opened.scan(index.read_readings)
                self._index = opened
        return self._index

    async def reading_of(self, files: Sequence[File], wait_s: float = 0) -> Mapping[str, Reading]:
        """Start on those that have not been begun, and wait this long for all to be done."""
        await self._renew_if_damaged()
        if files:
            await self.index()
        for file in files:
            if file.id not in self.readings:
                reading = self.readings[file.id] = Reading(code_page=self._config().code_page)
                self._tasks[file.id] = asyncio.create_task(self._read(file, reading), name="ingest")
                self._tasks[file.id].add_done_callback(partial(self._tasks.pop, file.id))
        found = {file.id: self.readings[file.id] for file in files}
        if wait_s and (tasks := [self._tasks[key] for key in found if key in self._tasks]):
            await asyncio.wait(tasks, timeout=wait_s)
        return found

    async def _renew_if_damaged(self) -> None:
        async with self._opening:
            if self._index and self._index.is_damaged:
                await self.aclose()
                self._index, self.readings = None, {}
                await asyncio.to_thread(index.set_aside, self._path)

    async def known(self) -> set[str]:
        await self._renew_if_damaged()
        if self._index is None and await asyncio.to_thread(self._path.exists):
            await self.index()
        return set(self.readings)

    def outdated(self, files: Iterable[File]) -> list[str]:
        """Give those that were read with another code page, or that there was no room for."""
        return [
            file.id
            for file in files
            if (reading := self.readings.get(file.id))
            and (
                reading.problem is Problem.NO_ROOM
                or (reading.code_page != self._config().code_page and file.kind not in (Kind.PDF, Kind.IMAGE))
            )
        ]

    async def forget(self, file_ids: Iterable[str]) -> None:
        for key in file_ids:
            if task := self._tasks.get(key):
                task.cancel()
                await asyncio.wait([task])
            if reading := self.readings.get(key):
                await (await self.index()).write(partial(index.disown, number=reading.number))
                self.readings.pop(key, None)

    async def erase_leftovers(self) -> None:
        """Remove the passages of what was forgotten, and of what a crash left half read."""
        if self._index is None:
            return
        numbers = await self._index.read(index.unowned)
        # A document that was begun a moment ago has its number by the time that this read has come back.
        for number in set(numbers).difference(one.number for one in self.readings.values()):
            while await self._index.write(partial(index.erase_some, number=number)):
                pass

    async def aclose(self) -> None:
        tasks = [*self._tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._stack.aclose()

    async def _read(self, file: File, reading: Reading) -> None:
        try:
            async with self._attachments if file.owner else self._documents:
                database = await self.index()
                reading.number = await database.write(index.begin)
                picture = await self._take_in(file, reading, database)
                if reading.problem and reading.passages:
                    # What was read before it failed is left behind, for `erase_leftovers`.
                    reading.number, reading.passages, reading.chars = await database.write(index.begin), 0, 0
                await database.write(lambda db: index.finish(db, file.id, reading, picture))
        except (HubError, OSError) as error:
            _LOGGER.warning("A file could not be indexed: %s", error)
            reading.problem = Problem.NO_ROOM
        reading.is_done, reading.progress = True, 1
        self.changed.set()

    async def _take_in(self, file: File, reading: Reading, database: Database) -> str | None:
        """Give its picture, if it is one."""
        if file.kind is Kind.OTHER:
            reading.problem = Problem.UNSUPPORTED
            return None
        picture, order = (
            None,
            json.dumps([str(self._path_of(file)), file.name, file.kind, reading.code_page, bool(file.owner)]),
        )
        async with child("agenthub.files.reader", order.encode()) as output:
            while line := await _next_line(output):
                word, share, rest = line.split(" ", 2)
                if word == "end":
                    reading.problem = Problem(rest) if rest else None
                    return picture
                if word == "picture":
                    picture = rest
                else:
                    first = reading.first + reading.passages
                    count, chars = await database.write(partial(index.add, first=first, batch=rest))
                    reading.passages, reading.chars = reading.passages + count, reading.chars + chars
                reading.progress = min(float(share), 0.99)
        reading.problem = Problem.TOO_COMPLEX
        return None


async def _next_line(output: asyncio.StreamReader) -> str:
    """Give nothing if the process has died or is stuck."""
    try:
        async with asyncio.timeout(LONGEST_SILENCE_S):
            return (await output.readuntil())[:-1].decode()
    except (TimeoutError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
        return ""
