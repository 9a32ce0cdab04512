"""A turn's answer, whole or as server-sent events."""

import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import cast

from fastapi.responses import StreamingResponse
from pydantic import JsonValue
from pydantic_core import to_json
from starlette.types import Receive, Scope, Send

from agenthub.api.catalogue import EVENT_STREAM, STREAM_HEADERS
from agenthub.api.chat.views import ExchangeView
from agenthub.chat import reading
from agenthub.chat.conversations import chat_of
from agenthub.chat.following import Delta, follow_turn
from agenthub.chat.records import Data, Event, run_id
from agenthub.chat.talk import Begun, Talk
from agenthub.core.errors import HubError

PING = ": ping\n\n"
_RELAYED = {
    "agent.tool_use": "stream.tool_call",
    "agent.tool_result": "stream.tool_result",
    "action.resolved": "stream.action_resolved",
}
_RENAMED = {"tool_call_id": "toolCallId", "name": "toolName", "action_id": "actionId", "action_type": "actionType"}


class EventStream(StreamingResponse):
    def __init__(self, frames: AsyncGenerator[str]) -> None:
        super().__init__(frames, media_type=EVENT_STREAM, headers=STREAM_HEADERS)
        self._frames = frames

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._frames):
            await super().__call__(scope, receive, send)


def frame(data: Mapping[str, JsonValue], *, event: str = "", seq: int | None = None) -> str:
    lines = ("" if seq is None else f"id: {seq}\n", f"event: {event}\n" if event else "")
    return f"{''.join(lines)}data: {to_json(data).decode()}\n\n"


async def answer(talk: Talk, begun: Begun, *, stream: bool) -> ExchangeView:
    # FastAPI passes a response on as it is, and takes the schema from the annotation.
    return cast("ExchangeView", EventStream(_frames(talk, begun))) if stream else await _ending(talk, begun)


async def _ending(talk: Talk, begun: Begun) -> ExchangeView:
    exchange = await talk.ending(begun)
    return ExchangeView.of(exchange, await talk.conversations.look(begun.chat, chat_of))


async def _frames(talk: Talk, begun: Begun) -> AsyncGenerator[str]:
    """`seq` is the last event of the log that a frame covers, so the event stream can take over from any of them."""
    chat, seq = begun.chat, None
    try:
        asked = await talk.conversations.look(chat, lambda db, row: reading.asked_in(db, row, begun.turn))
        async with aclosing(follow_turn(talk, begun)) as following:
            async for news in following:
                if isinstance(news, Event):
                    if seq is None:
                        start: Data = {"messageId": asked.id if asked else None, "runId": run_id(news.run)}
                        yield _frame("stream.start", news.seq, {"conversationId": chat.id, **start})
                    seq = news.seq
                    if kind := _RELAYED.get(news.type):
                        yield _frame(kind, seq, {_RENAMED.get(key, key): one for key, one in news.data.items()})
                elif isinstance(news, Delta):
                    yield _frame("stream.text", seq, {"text": news.text, "isFinal": False})
                else:
                    yield PING
        yield _last_frames(await _ending(talk, begun), chat.id, seq)
    except HubError as error:
        yield _frame("stream.error", seq, {"code": error.case or error.code, "error": str(error)})


def _last_frames(ended: ExchangeView, conversation_id: str, seq: int | None) -> str:
    rest = ended.model_dump(mode="json", by_alias=True, exclude={"message", "response", "error"})
    frames = [_frame("stream.action_required", seq, {"action": one}) for one in rest.get("pendingActions", ())]
    if ended.error:
        frames.append(_frame("stream.error", seq, {"code": ended.error.code, "error": ended.error.message}))
    said: Data = {"messageId": ended.response.id, "content": ended.response.content} if ended.response else {}
    return "".join((*frames, _frame("stream.done", seq, {"conversationId": conversation_id, **said, **rest})))


def _frame(kind: str, seq: int | None, fields: Mapping[str, JsonValue]) -> str:
    return frame({"type": kind, **fields, "timestamp": round(time.time() * 1000), "seq": seq})
