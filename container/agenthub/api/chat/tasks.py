"""Background tasks."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from fastapi import Query, Request, Response
from pydantic import Field

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import Route
from agenthub.api.chat.files import LARGEST_MESSAGE_BYTES, InlineFile
from agenthub.api.chat.messages import Text
from agenthub.api.chat.views import ActionView, UsageView
from agenthub.api.chat.wire import (
    LARGEST_PAGE,
    Body,
    Count,
    Limit,
    Metadata,
    View,
    Who,
    moment,
    named_in,
    omitted,
    route,
)
from agenthub.api.voice.wire import Short
from agenthub.chat.records import ORCHESTRATOR, Data, run_id
from agenthub.chat.talk import Draft
from agenthub.chat.tasks.board import Board, TaskRequest
from agenthub.chat.tasks.records import Comment, Task, TaskListing, TaskResult, TaskStatus
from agenthub.core.errors import NotFoundError


class _Written(Body):
    metadata: Metadata = Field(default_factory=dict)
    language: Short | None = Field(default=None, description="Otherwise the hub's own")
    area_id: Short | None = Field(default=None, description='The room that "here" means')

    def draft(self, text: str) -> Draft:
        return Draft(text=text, metadata=self.metadata, language=self.language, area_id=self.area_id)


class NewTask(_Written):
    agent_id: str = Field(min_length=1, max_length=255)
    input: Text
    files: list[InlineFile] | None = Field(default=None, max_length=1000)
    callback_url: str | None = Field(default=None, max_length=2000, description="Its host must be allowed in Settings")


class NewComment(_Written):
    content: Text


class _Progress(View):
    status: TaskStatus
    conversation_id: str
    created_at: str
    updated_at: str
    started_at: str | None = omitted()
    completed_at: str | None = omitted()
    error: str | None = omitted()


def _progress(task: Task) -> _Progress:
    return _Progress(
        status=task.status,
        conversation_id=task.chat.id,
        created_at=moment(task.created_at),
        updated_at=moment(task.updated_at),
        started_at=moment(task.started_at) if task.started_at else None,
        completed_at=moment(task.completed_at) if task.completed_at else None,
        error=task.error,
    )


class TaskProgress(_Progress):
    task_id: str


class CallbackView(View):
    status: Literal["pending", "delivered", "failed"]
    attempts: int
    error: str | None = omitted()


class TaskView(_Progress):
    id: str
    agent_id: str
    user_id: str | None = Field(description="Null for the household's")
    input: str
    metadata: Data
    callback_url: str | None = omitted()
    callback: CallbackView | None = omitted()

    @classmethod
    def of(cls, task: Task) -> Self:
        return cls(
            **dict(_progress(task)),
            id=task.id,
            agent_id=task.chat.agent or ORCHESTRATOR,
            user_id=task.chat.user_id,
            input=task.input,
            metadata=task.metadata,
            callback_url=task.callback_url,
            callback=CallbackView(**vars(task.callback)) if task.callback else None,
        )


class ResultView(View):
    task_id: str
    content: str
    run_id: str
    stop_reason: str
    usage: UsageView
    created_at: str

    @classmethod
    def of(cls, result: TaskResult, task: Task) -> Self:
        return cls(
            task_id=task.id,
            content=result.reply.speech,
            run_id=run_id(result.run),
            stop_reason=result.stop_reason,
            usage=UsageView.of(result.usage),
            created_at=moment(task.completed_at or task.updated_at),
        )


class CommentView(View):
    id: str
    task_id: str
    user_id: str | None
    content: str
    metadata: Data
    created_at: str

    @classmethod
    def of(cls, comment: Comment, task: Task) -> Self:
        return cls(
            id=f"comment_{comment.row}",
            task_id=task.id,
            user_id=task.chat.user_id,
            content=comment.content,
            metadata=comment.metadata,
            created_at=moment(comment.at),
        )


class OneTask(View):
    task: TaskView


class OpenedTask(OneTask):
    result: ResultView | None = omitted()
    pending_actions: list[ActionView] | None = omitted()


class Commented(OneTask):
    comment: CommentView


class OneResult(View):
    result: ResultView


class TaskList(View):
    tasks: list[TaskView]
    total: int
    limit: int
    offset: int
    has_more: bool


class CommentList(View):
    comments: list[CommentView]
    total: int


@dataclass(frozen=True)
class TaskRoutes:
    board: Board
    rate: RateLimit

    def routes(self) -> list[Route]:
        path = "/tasks/{task_id}"
        return [
            route("POST", "/tasks", self.create_task, status=201, largest_body_bytes=LARGEST_MESSAGE_BYTES),
            route("GET", "/tasks", self.list_tasks),
            route("GET", path, self.get_task),
            route("GET", f"{path}/status", self.get_task_status),
            route("GET", f"{path}/result", self.get_task_result),
            route("POST", f"{path}/cancel", self.cancel_task, replies={202: OneTask}),
            route("POST", f"{path}/comments", self.comment_on_task, status=201),
            route("GET", f"{path}/comments", self.list_task_comments),
        ]

    async def create_task(self, body: NewTask, who: Who, request: Request) -> OneTask:
        """Have something done in the background, in a conversation of its own."""
        self.rate.spend(request)
        files = [one.decoded() for one in body.files or ()]
        order = TaskRequest(
            agent_id=body.agent_id, draft=body.draft(body.input), files=files, callback_url=body.callback_url
        )
        return OneTask(task=TaskView.of(await self.board.create(named_in(body, who), order)))

    async def list_tasks(
        self,
        who: Who,
        *,
        agent_id: Annotated[str, Query(alias="agentId")] = "",
        status: TaskStatus | Literal[""] = "",
        conversation_id: Annotated[str, Query(alias="conversationId")] = "",
        limit: Limit = 20,
        offset: Count = 0,
    ) -> TaskList:
        """One user's tasks, newest first."""
        limit = min(limit, LARGEST_PAGE)
        listing = TaskListing(
            agent_id=agent_id.strip().lower(),
            status=status,
            conversation_id=conversation_id,
            limit=limit,
            offset=offset,
        )
        tasks, total = await self.board.listed(who, listing)
        views = [TaskView.of(one) for one in tasks]
        return TaskList(tasks=views, total=total, limit=limit, offset=offset, has_more=offset + limit < total)

    async def get_task(self, task_id: str, who: Who) -> OpenedTask:
        """The task, with its result or with what it waits for. Answer that on its conversation."""
        task = await self.board.open(who, task_id)
        result = await self.board.result(task)
        return OpenedTask(
            task=TaskView.of(task),
            result=ResultView.of(result, task) if result else None,
            pending_actions=ActionView.listed(task.chat.pending) if task.status is TaskStatus.WAITING else None,
        )

    async def get_task_status(self, task_id: str, who: Who) -> TaskProgress:
        """How far it has come."""
        task = await self.board.open(who, task_id)
        return TaskProgress(**dict(_progress(task)), task_id=task.id)

    async def get_task_result(self, task_id: str, who: Who) -> OneResult:
        """Only a completed task has one."""
        task = await self.board.open(who, task_id)
        if (result := await self.board.result(task)) is None:
            raise NotFoundError(f"The task has no result. Its status is {task.status}.")
        return OneResult(result=ResultView.of(result, task))

    async def cancel_task(self, task_id: str, who: Who, response: Response) -> OneTask:
        """Stop it. What it has done stays done, and 202 means that a call is still under way."""
        task = await self.board.cancel(await self.board.open(who, task_id))
        response.status_code = 200 if task.status.is_over else 202
        return OneTask(task=TaskView.of(task))

    async def comment_on_task(self, task_id: str, body: NewComment, who: Who, request: Request) -> Commented:
        """Run the task again, with the comment as the next message in its conversation."""
        self.rate.spend(request)
        task = await self.board.open(named_in(body, who), task_id)
        comment, task = await self.board.comment(task, body.draft(body.content))
        return Commented(comment=CommentView.of(comment, task), task=TaskView.of(task))

    async def list_task_comments(self, task_id: str, who: Who) -> CommentList:
        """Oldest first."""
        task = await self.board.open(who, task_id)
        comments = [CommentView.of(one, task) for one in await self.board.comments(task)]
        return CommentList(comments=comments, total=len(comments))
