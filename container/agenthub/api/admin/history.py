"""Conversations, and the query that they share with traces."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, field_validator

from agenthub.api.admin.wire import View, admin
from agenthub.api.catalogue import Route
from agenthub.core.results import Outcome
from agenthub.core.traces import Path
from agenthub.insights.conversations import Conversations, ConversationSummary, Thread
from agenthub.insights.filters import Filter

Text = Annotated[str, Field(max_length=500)]


class Filtering(BaseModel):
    """A blank value, as a form sends for an empty field, filters nothing."""

    model_config = ConfigDict(str_strip_whitespace=True)

    search: Text = ""
    agent_id: Text = ""
    path: Path | None = None
    outcome: Outcome | None = None
    label: Text = ""
    start_date: Text = ""
    end_date: Text = ""

    @field_validator("path", "outcome", mode="before")
    @classmethod
    def _as_typed(cls, given: str | None) -> str | None:
        return (given or "").strip().lower() or None

    @property
    def chosen(self) -> Filter:
        return Filter(**{name: getattr(self, name) for name in Filtering.model_fields})


class Paging(BaseModel):
    page: int = Field(default=1, ge=1, le=1_000_000)
    per_page: int = Field(default=50, ge=1, le=200)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.per_page


class Listing(Filtering, Paging):
    pass


class ThreadQuery(Paging):
    owner: Text = ""
    per_page: int = Field(default=200, ge=1, le=200)


class ConversationPage(View):
    conversations: list[ConversationSummary]
    total: int
    page: int
    per_page: int


def history_routes(conversations: Conversations) -> list[Route]:
    async def list_conversations(query: Annotated[Listing, Query()]) -> ConversationPage:
        """Those with a turn that fits every filter, the latest first."""
        found, total = await conversations.page(query.chosen, query.offset, query.per_page)
        return ConversationPage(conversations=found, total=total, page=query.page, per_page=query.per_page)

    async def get_conversation(conversation_id: str, query: Annotated[ThreadQuery, Query()]) -> Thread:
        """Its turns, oldest first. `owner` is needed if several have a conversation of this id."""
        return await conversations.thread(conversation_id, query.owner.strip(), query.offset, query.per_page)

    return [
        admin("GET", "/conversations", list_conversations),
        # Callers choose the id, so it may hold a slash.
        admin("GET", "/conversations/{conversation_id:path}", get_conversation),
    ]
