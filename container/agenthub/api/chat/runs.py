"""Cancelling, the event log, and the event stream."""

from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing
from dataclasses import dataclass
from typing import Annotated

from fastapi import Header, Query, Request, Response
from pydantic import BaseModel, ConfigDict, JsonValue

from agenthub.api.access import Gate
from agenthub.api.catalogue import EVENT_STREAM, Route
from agenthub.api.chat.streams import PING, EventStream, frame
from agenthub.api.chat.views import AttachedView, Runtime
from agenthub.api.chat.wire import LARGEST_NUMBER, Count, Limit, View, Who, moment, omitted, route
from agenthub.chat import reading
from agenthub.chat.conversations import Conversations, chat_of
from agenthub.chat.following import Delta, Follower, Ping, Snapshot
from agenthub.chat.records import Data, Event, run_id
from agenthub.chat.talk import Talk
from agenthub.core.errors import ForbiddenError, UnauthenticatedError
from agenthub.core.principal import Permission
from agenthub.core.results import Stop

LARGEST_PAGE_OF_EVENTS = 1000
SNAPSHOT, DELTA = "agent.message.snapshot", "agent.message.delta"
Types = Annotated[str, Query(description="The event types to keep, separated by commas")]


class EventView(BaseModel):
    model_config = ConfigDict(defer_build=True)
    seq: int
    type: str
    data: Data
    run_id: str
    created_at: str


class EventList(View):
    events: list[EventView]
    has_more: bool
    last_seq: int


class Cancelled(View):
    cancelled: bool
    run_id: str | None = omitted()
    settled: bool
    cancelled_action_ids: list[str] | None = omitted()
    stop_reason: str | None = omitted()
    runtime: Runtime


@dataclass(frozen=True)
class RunRoutes:
    conversations: Conversations
    talk: Talk
    gate: Gate

    def routes(self) -> list[Route]:
        path = "/conversations/{conversation_id}"
        return [
            route("POST", f"{path}/cancel", self.cancel_turn, replies={202: Cancelled}),
            route("GET", f"{path}/events", self.list_events),
            route("GET", f"{path}/events/stream", self.follow_events, gives=(EVENT_STREAM,)),
        ]

    async def cancel_turn(self, conversation_id: str, who: Who, response: Response) -> Cancelled:
        """Stop the running turn, or take back the pending action. 202 means that a call is still under way."""
        chat = await self.conversations.open(who, conversation_id)
        done = await self.talk.cancel(chat)
        response.status_code = 200 if done.is_settled else 202
        return Cancelled(
            cancelled=done.has_stopped,
            run_id=run_id(done.run) if done.run else None,
            settled=done.is_settled,
            cancelled_action_ids=[*filter(None, [done.action_id])] if done.has_stopped else None,
            stop_reason=Stop.CANCELLED if done.has_stopped else None,
            runtime=Runtime.of(await self.conversations.look(chat, chat_of), self.conversations),
        )

    async def list_events(
        self, conversation_id: str, who: Who, after: Count = 0, types: Types = "", limit: Limit = 100
    ) -> EventList:
        """The event log, oldest first."""
        chat, limit = await self.conversations.open(who, conversation_id), min(limit, LARGEST_PAGE_OF_EVENTS)
        found = await self.conversations.look(
            chat, lambda db, row: reading.events_of(db, row, after, limit + 1, _listed(types))
        )
        events = [_view(one) for one in found[:limit]]
        return EventList(events=events, has_more=len(found) > limit, last_seq=events[-1].seq if events else after)

    async def follow_events(
        self,
        conversation_id: str,
        who: Who,
        request: Request,
        *,
        after: Count = 0,
        types: Types = "",
        last_event_id: Annotated[int | None, Header(ge=0, le=LARGEST_NUMBER)] = None,
    ) -> Response:
        """Replay the events after one, and then follow the conversation."""
        chat = await self.conversations.open(who, conversation_id)
        follower = Follower(self.talk, chat, after if last_event_id is None else last_event_id)
        return EventStream(self._frames(follower, _listed(types), request))

    async def _frames(self, follower: Follower, types: Collection[str], request: Request) -> AsyncGenerator[str]:
        yield ": open\n\n"
        async with aclosing(follower.follow()) as following:
            async for news in following:
                if isinstance(news, Ping):
                    try:
                        await self.gate.admit(request, Permission.CONVERSE)
                    except (UnauthenticatedError, ForbiddenError):
                        return
                    yield PING
                elif isinstance(news, Event):
                    if not types or news.type in types:
                        yield frame(_view(news).model_dump(), event=news.type, seq=news.seq)
                elif not types or DELTA in types or (isinstance(news, Snapshot) and SNAPSHOT in types):
                    yield _passing(news)


def _listed(types: str) -> list[str]:
    return [name for one in types.split(",") if (name := one.strip().lower())]


def _view(event: Event) -> EventView:
    return EventView(
        seq=event.seq, type=event.type, data={**event.data}, run_id=run_id(event.run), created_at=moment(event.at)
    )


def _passing(news: Snapshot | Delta) -> str:
    """A spoken turn has no run before its first commit."""
    kind, data = DELTA, dict[str, JsonValue](run_id=run_id(news.run) if news.run else None, text=news.text)
    if isinstance(news, Snapshot):
        kind, asked = SNAPSHOT, news.message
        files: JsonValue = [one.model_dump(by_alias=True) for one in AttachedView.listed(asked)] if asked else []
        data["user_message"] = {"id": asked.id, "content": asked.content, "files": files} if asked else None
    return frame({"type": kind, "data": data}, event=kind)
