"""Starts tasks in their order, a few at a time, and follows each until it is over."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

from agenthub.chat.attachments import Carried
from agenthub.chat.redoing import answer_again
from agenthub.chat.talk import Begun, Draft, Talk
from agenthub.chat.tasks.notices import Notices
from agenthub.chat.tasks.progress import Progress, news_of, record, recover, settle
from agenthub.chat.tasks.records import Task, TaskStatus, task_of
from agenthub.core.errors import HomeUnreachableError, HubError, NotFoundError, StorageError
from agenthub.core.plan import Chooser
from agenthub.core.principal import Credential
from agenthub.runs.stream import Watch

_LOGGER = logging.getLogger(__name__)

STALE_AFTER_S = 3600
"""What was asked for now must not happen hours later, as after a power cut."""
RETRY_S = 0.25
STORAGE_RETRY_S = 5
REST_S = 0.2
LONGEST_SLEEP_S = 60
TOO_LATE = "It could not be started within an hour, so it was not run."
CODE_LOST = "Its text may hold a code, which is never stored, and the hub stopped before it ran. Send it again."
_CREDENTIAL = Credential(name="task", permissions=frozenset())
"""A task has the grant of its conversation's owner, and can approve nothing."""


@dataclass
class Worker:
    talk: Talk
    notices: Notices
    _followers: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    _unstored: dict[str, str] = field(default_factory=dict, repr=False)
    """The true text of each waiting job that is stored masked, by its task."""
    _line: list[str] = field(default_factory=list)
    _moved: asyncio.Event = field(default_factory=asyncio.Event)
    _locks: WeakValueDictionary[str, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    @property
    def open_count(self) -> int:
        return len(self._followers)

    async def start(self) -> None:
        conversations = self.talk.conversations
        for task in await conversations.database.write(partial(recover, conversations.turns.clock())):
            self.follow(task)

    async def aclose(self) -> None:
        for follower in (followers := [*self._followers.values()]):
            follower.cancel()
        await asyncio.gather(*followers, return_exceptions=True)

    def follow(self, task: Task, text: str | None = None) -> None:
        if text and task.job.is_masked:
            self._unstored[task.id] = text
        if task.id not in self._followers:
            self._followers[task.id] = asyncio.create_task(self._see_through(task), name=task.id)

    def wake(self) -> None:
        """Have those in line look whether it is their turn."""
        self._moved.set()
        self._moved.clear()

    def lock(self, task: Task) -> asyncio.Lock:
        """Held to start, cancel or comment on it."""
        return self._locks.setdefault(task.id, asyncio.Lock())

    async def current(self, task: Task) -> Task:
        """Bring its status up to date. A turn that a stopping hub broke off is left for the next start to judge."""
        conversations = self.talk.conversations
        task, news = await conversations.look(task.chat, lambda db, row: (now := task_of(db, row), news_of(db, now)))
        if news and not self.talk.is_closing:
            task = await conversations.write(task.chat, partial(settle, conversations.turns.clock()))
            self.notices.wake()
        return task

    async def end(self, task: Task, status: TaskStatus, error: str | None = None) -> Task:
        """End one that has not begun."""
        conversations = self.talk.conversations

        def change(db: sqlite3.Connection, row: int) -> Task:
            return record(db, task_of(db, row), Progress(status, error=error), conversations.turns.clock())

        task = await conversations.write(task.chat, change)
        self.notices.wake()
        return task

    async def _see_through(self, task: Task) -> None:
        try:
            with self.talk.conversations.turns.journal.watchers.watch(task.chat.place) as watch:
                while not self.talk.is_closing:
                    try:
                        if not await self._step(task, watch):
                            return
                    except StorageError as error:
                        _LOGGER.warning("%s has to wait: %s", task.id, error)
                        await asyncio.sleep(STORAGE_RETRY_S)
        except NotFoundError:
            _LOGGER.debug("%s went with its conversation", task.id)
        except Exception:
            _LOGGER.exception("%s failed", task.id)
        finally:
            del self._followers[task.id]
            self._unstored.pop(task.id, None)

    async def _step(self, task: Task, watch: Watch) -> bool:
        """Tell whether there is more to do. Nothing is awaited after a no, so a comment cannot come in between."""
        async with self.lock(task):
            watch.is_behind = False
            task = await self.current(task)
        if task.status is TaskStatus.PENDING:
            await self._run(task)
        elif not task.status.is_over:
            await self._wait(task, watch)
        return not task.status.is_over

    async def _run(self, task: Task) -> None:
        turns = self.talk.conversations.turns
        async with self._in_line(task):
            # It keeps its place while the home is away.
            while turns.link.index is None and not self._is_stale(task):  # noqa: ASYNC110 - The link has no signal.
                await asyncio.sleep(RETRY_S)
            async with self.lock(task):
                task = await self.current(task)
                is_due = task.status is TaskStatus.PENDING and not self.talk.is_closing
                begun = await self._begin(task) if is_due else None
            if begun and begun.live:
                await self.current(task)
                await asyncio.wait([begun.live.task])
                await self.current(task)
                await self._rest()
        if is_due and not begun:
            await asyncio.sleep(RETRY_S)

    async def _begin(self, task: Task) -> Begun | None:
        """Give None if it has ended without a turn, or has to wait for the home or for its conversation."""
        turns, job = self.talk.conversations.turns, task.job
        text = self._unstored.get(task.id) if job.is_masked else job.text
        if text is None or self._is_stale(task):
            await self.end(task, TaskStatus.FAILED, TOO_LATE if text else CODE_LOST)
            return None
        # Nobody is there to see a door open, so whatever is risky asks first.
        draft = Draft(
            text=text,
            files=Carried(job.file_ids) if job.file_ids and not job.resumes else None,
            language=job.language,
            area_id=job.area_id,
            key=job.key,
            pause_life_s=turns.lineup.config.tasks.pause_timeout_s,
            chooser=Chooser.SCRIPT,
        )
        try:
            if job.resumes:
                return await answer_again(self.talk, task.chat, _CREDENTIAL, job.resumes, draft)
            return await self.talk.send(task.chat, _CREDENTIAL, draft)
        except (HomeUnreachableError, StorageError):
            return None
        except HubError as error:
            if error.case not in ("conversation_busy", "action_pending"):
                await self.end(task, TaskStatus.FAILED, str(error))
            return None

    async def _rest(self) -> None:
        """Quick tasks, one after another, would keep the loop and the database from spoken turns."""
        if len(self._line) > 1:
            await asyncio.sleep(REST_S)

    def _is_stale(self, task: Task) -> bool:
        return self.talk.conversations.turns.clock() - task.job.queued_at > STALE_AFTER_S

    async def _wait(self, task: Task, watch: Watch) -> None:
        """Until its conversation changes, or its question's time may have run out."""
        pending, now = task.chat.pending, self.talk.conversations.turns.clock()
        with suppress(TimeoutError):
            async with asyncio.timeout(min(pending.expires_at - now, LONGEST_SLEEP_S) if pending else None):
                while not watch.is_behind:
                    watch.news.clear()
                    await watch.news.wait()

    @asynccontextmanager
    async def _in_line(self, task: Task) -> AsyncIterator[None]:
        self._line.append(task.id)
        try:
            while self._line.index(task.id) >= self.talk.conversations.turns.lineup.config.tasks.at_once:
                await self._moved.wait()
            yield
        finally:
            self._line.remove(task.id)
            self.wake()
