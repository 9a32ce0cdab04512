"""Creating, listing, reading, changing and deleting conversations."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import AfterValidator, Field, JsonValue, StrictBool, StringConstraints

from agenthub.api.catalogue import Route
from agenthub.api.chat.views import ActionView, ConversationView, MessageView
from agenthub.api.chat.wire import (
    LARGEST_PAGE,
    Body,
    Count,
    Limit,
    Metadata,
    Order,
    View,
    Who,
    named_in,
    omitted,
    route,
)
from agenthub.chat import reading
from agenthub.chat.budgets import default_budget, first_budget, next_budget
from agenthub.chat.conversations import Changes, Conversations, Listing, chat_of
from agenthub.chat.records import ClientTool, Data
from agenthub.chat.talk import Talk
from agenthub.core.errors import HubError, InvalidInputError, NotAllowedError, NotFoundError

MOST_DELETED = 100
MOST_CLIENT_TOOLS = 32
_SERVERS_OWN = ("taskId", "pinned", "pinnedAt", "titleGenerated")


def _clients_own(metadata: Data) -> Data:
    return {key: one for key, one in metadata.items() if key not in _SERVERS_OWN and (key, one) != ("source", "task")}


def _usable(tools: list[ClientTool]) -> list[ClientTool]:
    if len({one.name for one in tools}) < len(tools):
        raise ValueError("two tools have the same name")
    if any(one.parameters.get("type") != "object" for one in tools):
        raise ValueError('parameters must be a JSON schema with "type": "object"')
    return tools


class Settings(Body):
    title: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] | None = None
    pinned: StrictBool | None = None
    metadata: Annotated[Metadata, AfterValidator(_clients_own)] | None = None
    client_tools: Annotated[list[ClientTool], Field(max_length=MOST_CLIENT_TOOLS), AfterValidator(_usable)] | None = (
        None
    )
    budget: JsonValue = Field(default=None, description="maxCostUsd, and onReach (pause or stop); null for no limit")
    """It is checked later, because a fault in it has a code of its own."""

    def changes(self) -> Changes:
        return Changes(title=self.title, pinned=self.pinned, metadata=self.metadata, client_tools=self.client_tools)


class NewConversation(Settings):
    agent_id: str = Field(min_length=1, max_length=255)


class Ids(Body):
    ids: list[Annotated[str, Field(min_length=1, max_length=255)]] = Field(min_length=1)


class Created(View):
    conversation: ConversationView


class ConversationList(View):
    conversations: list[ConversationView]
    total: int
    limit: int
    offset: int
    has_more: bool


class MessagesPage(View):
    limit: int
    order: Order
    has_more_before: bool
    has_more_after: bool


class Opened(View):
    conversation: ConversationView
    messages: list[MessageView]
    messages_page: MessagesPage
    pending_actions: list[ActionView] | None = omitted()


class Deletion(View):
    id: str
    status: Literal["deleted", "not_found", "error"]
    message: str | None = omitted()


class Deletions(View):
    results: list[Deletion]
    deleted: int


@dataclass(frozen=True)
class ConversationRoutes:
    conversations: Conversations
    talk: Talk

    def routes(self) -> list[Route]:
        return [
            route("GET", "/conversations", self.list_conversations),
            route("POST", "/conversations", self.create_conversation, status=201),
            route("POST", "/conversations/bulk-delete", self.delete_conversations),
            route("GET", "/conversations/{conversation_id}", self.get_conversation),
            route("PATCH", "/conversations/{conversation_id}", self.update_conversation),
            route("DELETE", "/conversations/{conversation_id}", self.delete_conversation, status=204),
        ]

    async def list_conversations(
        self,
        who: Who,
        *,
        agent_id: Annotated[str, Query(alias="agentId")] = "",
        limit: Limit = 20,
        offset: Count = 0,
        order_by: Annotated[Literal["createdAt", "updatedAt"], Query(alias="orderBy")] = "createdAt",
        order: Order = "desc",
        pinned: Literal["first", "none"] = "first",
    ) -> ConversationList:
        """One user's conversations, those that began by voice among them."""
        listing = Listing(
            agent_id=agent_id.strip().lower(),
            order_by=order_by,
            order=order,
            pinned_first=pinned == "first",
            limit=min(limit, LARGEST_PAGE),
            offset=offset,
        )
        chats, total = await self.conversations.listed(who, listing)
        return ConversationList(
            conversations=[ConversationView.of(one, self.conversations) for one in chats],
            total=total,
            limit=listing.limit,
            offset=offset,
            has_more=offset + listing.limit < total,
        )

    async def create_conversation(self, body: NewConversation, who: Who) -> Created:
        """It is the household's if the request names no user."""
        budget = default_budget(self.conversations)
        if "budget" in body.model_fields_set:
            budget = await first_budget(self.conversations, who.credential, body.agent_id, body.budget)
        chat = await self.conversations.create(named_in(body, who), body.agent_id, body.changes(), budget)
        return Created(conversation=ConversationView.of(chat, self.conversations))

    async def get_conversation(
        self,
        conversation_id: str,
        who: Who,
        *,
        limit: Limit = 100,
        before: str | None = None,
        after: str | None = None,
        order: Order = "asc",
    ) -> Opened:
        """The conversation, and its newest messages or those next to one that is named."""
        if before and after:
            raise InvalidInputError("Send before or after, not both.")
        limit = min(limit, LARGEST_PAGE)
        # Read together, so that following from `lastEventSeq` misses and repeats nothing.
        chat, page = await self.conversations.look(
            await self.conversations.open(who, conversation_id),
            lambda db, row: (chat_of(db, row), reading.page_of(db, row, limit, before, after)),
        )
        return Opened(
            conversation=ConversationView.of(chat, self.conversations),
            messages=[MessageView.of(one, chat) for one in page.messages[:: 1 if order == "asc" else -1]],
            messages_page=MessagesPage(
                limit=limit, order=order, has_more_before=page.has_more_before, has_more_after=page.has_more_after
            ),
            pending_actions=ActionView.listed(chat.pending),
        )

    async def update_conversation(self, conversation_id: str, body: Settings, who: Who) -> ConversationView:
        """Rename it, pin it, or replace its budget, metadata or client tools. An empty title clears the title."""
        chat = await self.conversations.open(named_in(body, who), conversation_id)
        budget = None
        if "budget" in body.model_fields_set:
            budget = await next_budget(self.conversations, who.credential, chat, body.budget)
        return ConversationView.of(await self.conversations.change(chat, body.changes(), budget), self.conversations)

    async def delete_conversation(self, conversation_id: str, who: Who) -> Response:
        """A running turn is cancelled first."""
        await self.talk.delete(await self.conversations.open(who, conversation_id))
        return Response(status_code=204)

    async def delete_conversations(self, body: Ids, who: Who) -> Deletions:
        """Each is judged by itself. Somebody else's looks like one that does not exist."""
        ids, results = dict.fromkeys(body.ids), []
        if len(ids) > MOST_DELETED:
            raise InvalidInputError(f"ids: must be 1 to {MOST_DELETED} conversations")
        for key in ids:
            try:
                chat = await self.conversations.open(named_in(body, who), key)
                self.conversations.require("bulk_delete")
                await self.talk.delete(chat)
                results.append(Deletion(id=key, status="deleted"))
            except HubError as error:
                if isinstance(error, NotFoundError | NotAllowedError) and not error.case:
                    results.append(Deletion(id=key, status="not_found"))
                else:
                    results.append(Deletion(id=key, status="error", message=str(error)))
        return Deletions(results=results, deleted=sum(one.status == "deleted" for one in results))
