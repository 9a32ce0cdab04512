"""A sentence from the integration's webhook."""

import uuid
from typing import Annotated

from fastapi import Request
from pydantic import Field, StringConstraints

from agenthub.api.access import RateLimit
from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.integration.wire import Id, integration
from agenthub.api.voice.wire import LONGEST_TEXT
from agenthub.core.principal import Principal
from agenthub.core.results import Outcome
from agenthub.runs.hearing import REMOTE, Turn
from agenthub.runs.turns import Turns


class RemoteSentence(Body):
    """It names no user, device or room, because its sender could claim any."""

    turn_id: Id = Field(description="Makes a retry safe: it gets the first try's answer")
    text: Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_TEXT)]
    conversation_id: Id | None = None
    language: Id | None = None


class RemoteReply(View):
    speech: str
    outcome: Outcome
    conversation_id: str


def remote_routes(turns: Turns, rate: RateLimit) -> list[Route]:
    async def ask_remotely(body: RemoteSentence, request: Request) -> RemoteReply:
        """Take a sentence that can do nothing risky, and reach no conversation but those of this route."""
        rate.spend(request)
        # A retry must name the same conversation as the first try.
        conversation_id = body.conversation_id or uuid.uuid5(uuid.NAMESPACE_OID, body.turn_id).hex
        turn = Turn(
            text=body.text,
            principal=Principal(credential=credential_of(request)),
            turn_id=body.turn_id,
            conversation_id=REMOTE + conversation_id,
            language=body.language,
            device_name="Webhook",
        )
        reply = await turns.take(turn).reply()
        return RemoteReply(speech=reply.speech, outcome=reply.outcome, conversation_id=conversation_id)

    return [integration("POST", "/remote", ask_remotely)]
