"""Carrying on a turn that the budget stopped."""

from fastapi import Request
from pydantic import StrictBool

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import EVENT_STREAM, Route
from agenthub.api.chat.streams import answer
from agenthub.api.chat.views import ExchangeView
from agenthub.api.chat.wire import Body, Who, named_in, route
from agenthub.chat.redoing import carry_on
from agenthub.chat.talk import Talk


class Continuing(Body):
    stream: StrictBool = False


def continue_routes(talk: Talk, rate: RateLimit) -> list[Route]:
    async def continue_turn(
        conversation_id: str, who: Who, request: Request, body: Continuing | None = None
    ) -> ExchangeView:
        """Carry on a turn that the conversation's budget stopped. Nothing that it has done is done again."""
        rate.spend(request)
        chat = await talk.conversations.open(named_in(body, who), conversation_id)
        return await answer(talk, await carry_on(talk, chat, who.credential), stream=bool(body and body.stream))

    return [route("POST", "/conversations/{conversation_id}/continue", continue_turn, gives=(EVENT_STREAM,))]
