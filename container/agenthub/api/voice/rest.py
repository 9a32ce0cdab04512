"""A turn over HTTP, whole or as server-sent events."""

from collections.abc import AsyncIterator

from fastapi import Request
from fastapi.responses import StreamingResponse

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import EVENT_STREAM, Route, credential_of
from agenthub.api.voice.wire import Frame, TurnRequest, TurnResponse, frames
from agenthub.core.errors import HubError
from agenthub.core.principal import Permission
from agenthub.runs.stream import TurnStream
from agenthub.runs.turns import Turns


def conversation_routes(
    turns: Turns, rate: RateLimit, path: str = "/api/conversation", permission: Permission = Permission.CONVERSE
) -> list[Route]:
    def take(body: TurnRequest, request: Request) -> TurnStream:
        rate.spend(request)
        return turns.take(body.as_turn(credential_of(request)))

    async def converse(body: TurnRequest, request: Request) -> TurnResponse:
        """Say a sentence, and get the whole reply."""
        return TurnResponse.of(await take(body, request).reply())

    async def converse_streaming(body: TurnRequest, request: Request) -> StreamingResponse:
        """Say a sentence, and get the reply as frames."""
        rest = frames(take(body, request))
        # Until the first frame, a failure can still be an HTTP status.
        events = _events(await anext(rest), rest)
        return StreamingResponse(events, media_type=EVENT_STREAM, headers={"Cache-Control": "no-store"})

    return [
        Route("POST", path, permission, converse),
        Route("POST", f"{path}/stream", permission, converse_streaming, gives=(EVENT_STREAM,)),
    ]


async def _events(first: Frame, rest: AsyncIterator[Frame]) -> AsyncIterator[str]:
    yield _event(first)
    try:
        async for frame in rest:
            yield _event(frame)
    except HubError as error:
        yield _event(Frame.of_error(error))


def _event(frame: Frame) -> str:
    return f"data: {frame.model_dump_json()}\n\n"
