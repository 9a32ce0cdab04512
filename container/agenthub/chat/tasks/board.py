"""Takes, finds, cancels and comments on tasks, for those whose they are."""

import json
import sqlite3
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from agenthub.chat import reading
from agenthub.chat.attachments import Inline
from agenthub.chat.budgets import default_budget
from agenthub.chat.conversations import Caller, Changes, Conversations
from agenthub.chat.talk import Draft
from agenthub.chat.tasks import records
from agenthub.chat.tasks.notices import allowed_url
from agenthub.chat.tasks.progress import enqueue
from agenthub.chat.tasks.records import Comment, Job, Task, TaskListing, TaskResult, TaskStatus
from agenthub.chat.tasks.worker import Worker
from agenthub.core.errors import ConflictError, HubError, NotAllowedError, RateLimitedError
from agenthub.core.principal import Origin
from agenthub.files.records import Upload
from agenthub.home.index import HomeIndex
from agenthub.understanding.codes import fit_for_a_model

MOST_OPEN = 200
RETRY_AFTER_S = 30


@dataclass(frozen=True, kw_only=True)
class TaskRequest:
    agent_id: str
    draft: Draft
    files: Sequence[Inline] = ()
    callback_url: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Board:
    worker: Worker

    @property
    def conversations(self) -> Conversations:
        return self.worker.talk.conversations

    async def create(self, caller: Caller, request: TaskRequest) -> Task:
        """Once this returns, the task outlives a crash. A refusal leaves nothing behind."""
        conversations, talk, url = self.conversations, self.worker.talk, request.callback_url
        conversations.agent(request.agent_id)
        if url is not None:
            url = str(allowed_url(url, conversations.turns.lineup.config.tasks.callback_hosts))
        for one in request.files:
            talk.attachments.admit(one.name, one.media_type, len(one.content))
        job, task_id = await self._job(request.draft), f"task_{uuid.uuid4().hex}"
        marks = Changes(metadata={"taskId": task_id, "source": "task"})
        chat = await conversations.create(caller, request.agent_id, marks, default_budget(conversations))

        def insert(job: Job, db: sqlite3.Connection, row: int) -> Task:
            db.execute(
                "INSERT INTO tasks (id, conversation, input, metadata, callback_url, job, status, created_at,"
                " updated_at) VALUES (?, ?, ?, ?, ?, ?, 'pending', ?7, ?7)",
                (task_id, row, job.text, json.dumps(request.draft.metadata), url, job.model_dump_json(), job.queued_at),
            )
            return records.task_of(db, row)

        try:
            uploads = [(Upload(name=one.name, media_type=one.media_type), one.chunks()) for one in request.files]
            file_ids = tuple([(await talk.attachments.upload(caller, chat, *upload)).id for upload in uploads])
            task = await conversations.write(chat, partial(insert, job.model_copy(update={"file_ids": file_ids})))
        except HubError:
            await talk.delete(chat)
            raise
        self.worker.follow(task, request.draft.text)
        return task

    async def open(self, caller: Caller, task_id: str) -> Task:
        """A caller who may name any user, and names none, opens anybody's."""
        task = await self.conversations.database.scan(partial(records.find, task_id))
        if caller.owner not in (None, task.chat.owner):
            raise NotAllowedError("This task is somebody else's.")
        return task if task.status.is_over else await self.worker.current(task)

    async def listed(self, caller: Caller, listing: TaskListing) -> tuple[list[Task], int]:
        return await self.conversations.database.scan(partial(records.page_of, caller.named_owner(), listing))

    async def result(self, task: Task) -> TaskResult | None:
        return await self.conversations.look(task.chat, lambda db, _: records.result_of(task, db))

    async def comments(self, task: Task) -> list[Comment]:
        return await self.conversations.look(task.chat, lambda db, _: records.comments_on(task, db))

    async def cancel(self, task: Task) -> Task:
        """It is still running afterwards if a call is under way. What has been done stays done."""
        worker = self.worker
        async with worker.lock(task):
            task = await worker.current(task)
            if task.status is TaskStatus.PENDING:
                return await worker.end(task, TaskStatus.CANCELLED)
            if not task.status.is_over:
                await worker.talk.cancel(task.chat)
                task = await worker.current(task)
        if task.status in (TaskStatus.COMPLETED, TaskStatus.FAILED):
            raise ConflictError(f"The task has {task.status} already.", case="task_finished")
        return task

    async def comment(self, task: Task, draft: Draft) -> tuple[Comment, Task]:
        """The comment is the next message in the task's conversation, and waits in line as a new task does."""
        conversations, worker = self.conversations, self.worker
        async with worker.lock(task):
            task = await worker.current(task)
            if task.status in (TaskStatus.PENDING, TaskStatus.RUNNING) or conversations.running_turn(task.chat):
                raise ConflictError("The task is not through yet. Wait for it, or cancel it.", case="task_busy")
            await worker.talk.free(task.chat)
            last = await conversations.look(task.chat, lambda db, row: reading.newest(db, row, "assistant"))
            focus = [one.entity_id for one in last.reply.targets] if last and last.reply else []
            job = await self._job(draft, task.job, focus)

            def add(db: sqlite3.Connection, _row: int) -> tuple[Comment, Task]:
                row = (task.id, job.text, json.dumps(draft.metadata), job.queued_at)
                db.execute("INSERT INTO task_comments VALUES (NULL, ?, ?, ?, ?)", row)
                return records.comments_on(task, db)[-1], enqueue(db, task, job, job.queued_at)

            comment, queued = await conversations.write(task.chat, add)
            worker.follow(queued, draft.text)
        conversations.turns.journal.watchers.tell(task.chat.place)
        return comment, queued

    async def _job(self, draft: Draft, before: Job | None = None, focus: Sequence[str] = ()) -> Job:
        """`focus` is what the last answer was about. After a lock, any four digits may be its code."""
        if self.worker.open_count >= MOST_OPEN:
            raise RateLimitedError(f"{MOST_OPEN} tasks are open. Wait for some to end, or cancel them.", RETRY_AFTER_S)
        turns, language = self.conversations.turns, draft.language or (before.language if before else None)
        situation = await turns.situation_of(Origin(language=language or ""), turns.link.index or HomeIndex())
        text = fit_for_a_model(draft.text, situation, focus)
        return Job(
            text=text,
            is_masked=text != draft.text,
            language=language,
            area_id=draft.area_id or (before.area_id if before else None),
            queued_at=turns.clock(),
        )
