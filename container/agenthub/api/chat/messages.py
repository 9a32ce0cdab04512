"""Reading and sending messages."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from fastapi import Header, Request
from pydantic import AfterValidator, AliasChoices, Field, JsonValue, StrictBool

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import EVENT_STREAM, Route
from agenthub.api.chat.files import LARGEST_MESSAGE_BYTES, WithFiles
from agenthub.api.chat.streams import answer
from agenthub.api.chat.views import ExchangeView, FeedbackView, MessageView
from agenthub.api.chat.wire import LARGEST_PAGE, Body, Count, Limit, Metadata, Order, View, Who, named_in, route
from agenthub.api.voice.wire import LONGEST_TEXT, Short, not_blank
from agenthub.chat import reading
from agenthub.chat.conversations import Conversations
from agenthub.chat.feedback import REASONS, Rating, rate_message
from agenthub.chat.records import Data
from agenthub.chat.redoing import edit, regenerate
from agenthub.chat.talk import Draft, Talk

_SERVERS_OWN = ("edited", "editedFrom", "previousContent", "regeneratedFrom", "feedback", "pendingActions", "targets")


def _clients_own(metadata: Data) -> Data:
    return {key: one for key, one in metadata.items() if key not in _SERVERS_OWN}


Text = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(not_blank)]


class Asking(Body):
    stream: StrictBool = Field(default=False, description="Answer with server-sent events")
    metadata: Annotated[Metadata, AfterValidator(_clients_own)] = Field(default_factory=dict)
    language: Short | None = Field(default=None, description="Otherwise the hub's own")
    area_id: Short | None = Field(default=None, description='The room that "here" means')

    def draft(self, text: str, key: str | None = None) -> Draft:
        return Draft(text=text, metadata=self.metadata, language=self.language, area_id=self.area_id, key=key)


class NewMessage(Asking, WithFiles):
    message: Text


class EditedMessage(Asking, WithFiles):
    content: Text = Field(validation_alias=AliasChoices("content", "message"))


class NewRating(Body):
    """The values are checked later, because a fault in them has a code of its own."""

    rating: JsonValue = Field(default="", description="up, down, or null to withdraw it")
    reasons: JsonValue = Field(default=None, description=f"With down, a list of {', '.join(REASONS)}")
    comment: JsonValue = Field(default=None, description="A text")


class Rated(View):
    feedback: FeedbackView | None
    message_id: str


class MessageList(View):
    messages: list[MessageView]
    total: int
    limit: int
    offset: int
    has_more: bool


@dataclass(frozen=True)
class MessageRoutes:
    conversations: Conversations
    talk: Talk
    rate: RateLimit

    def routes(self) -> list[Route]:
        path = "/conversations/{conversation_id}/messages"
        with_files = {"gives": (EVENT_STREAM,), "largest_body_bytes": LARGEST_MESSAGE_BYTES}
        return [
            route("GET", path, self.list_messages),
            route("POST", path, self.send_message, **with_files),
            route("POST", f"{path}/{{message_id}}/regenerate", self.regenerate_answer, gives=(EVENT_STREAM,)),
            route("POST", f"{path}/{{message_id}}/edit", self.edit_message, **with_files),
            route("POST", f"{path}/{{message_id}}/feedback", self.rate_answer),
        ]

    async def list_messages(
        self, conversation_id: str, who: Who, limit: Limit = 100, offset: Count = 0, order: Order = "asc"
    ) -> MessageList:
        """A slice of a conversation's messages."""
        chat, limit = await self.conversations.open(who, conversation_id), min(limit, LARGEST_PAGE)
        messages, total = await self.conversations.look(
            chat,
            lambda db, row: (
                reading.slice_of(db, row, offset, limit, newest_first=order == "desc"),
                reading.count_of(db, row),
            ),
        )
        views = [MessageView.of(one, chat) for one in messages]
        return MessageList(messages=views, total=total, limit=limit, offset=offset, has_more=offset + limit < total)

    async def send_message(
        self,
        conversation_id: str,
        body: NewMessage,
        who: Who,
        request: Request,
        idempotency_key: Annotated[Short | None, Header(description="A retry with it gets the first answer")] = None,
    ) -> ExchangeView:
        """Send a message. Its turn goes on if the connection closes."""
        self.rate.spend(request)
        chat = await self.conversations.open(named_in(body, who), conversation_id)
        draft = replace(body.draft(body.message, idempotency_key), files=body.carried())
        return await answer(self.talk, await self.talk.send(chat, who.credential, draft), stream=body.stream)

    async def regenerate_answer(
        self, conversation_id: str, message_id: str, who: Who, request: Request, body: Asking | None = None
    ) -> ExchangeView:
        """Ask for the newest answer again. No effect is repeated, and a try that fails keeps the old answer."""
        self.rate.spend(request)
        chat, body = await self.conversations.open(named_in(body, who), conversation_id), body or Asking()
        begun = await regenerate(self.talk, chat, who.credential, message_id, body.draft(""))
        return await answer(self.talk, begun, stream=body.stream)

    async def edit_message(
        self, conversation_id: str, message_id: str, body: EditedMessage, who: Who, request: Request
    ) -> ExchangeView:
        """Replace a user's message, remove all after it, and answer the new one."""
        self.rate.spend(request)
        chat = await self.conversations.open(named_in(body, who), conversation_id)
        draft = replace(body.draft(body.content), files=body.carried())
        begun = await edit(self.talk, chat, who.credential, message_id, draft)
        return await answer(self.talk, begun, stream=body.stream)

    async def rate_answer(
        self, conversation_id: str, message_id: str, body: NewRating, who: Who, request: Request
    ) -> Rated:
        """A bad rating takes the sentence out of the caches, and lists it in Teach."""
        self.rate.spend(request)
        chat = await self.conversations.open(named_in(body, who), conversation_id)
        self.conversations.require("feedback")
        rating = Rating.checked(body.rating, body.reasons, body.comment)
        now = self.conversations.turns.clock()
        stored = await self.conversations.write(chat, partial(rate_message, rating, message_id, now))
        return Rated(feedback=FeedbackView.of(stored, chat) if stored else None, message_id=message_id)
