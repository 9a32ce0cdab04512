"""What the hub missed, what it has been taught, and the home check-up."""

from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Path, Query
from pydantic import ConfigDict, Field

from agenthub.api.admin.history import Paging, Text
from agenthub.api.admin.typed import BLANK_IS_NULL, LOWER
from agenthub.api.admin.wire import Body, Done, View, admin
from agenthub.api.catalogue import Route
from agenthub.insights.checkup import Checkup, Kind, Report
from agenthub.insights.lessons import KeptMemories, LearnedNames, Remembered, Taught
from agenthub.insights.misses import SOURCES, Miss, Misses
from agenthub.skills.memories import LONGEST_MEMORY_CHARS
from agenthub.skills.names import Name

T = TypeVar("T")
RowId = Annotated[int, Path(ge=1, lt=2**63)]
EntityId = Annotated[str, Field(max_length=300), LOWER]


class Searching(Paging):
    model_config = ConfigDict(str_strip_whitespace=True)

    search: Text = ""

    def page_of(self, found: tuple[list[T], int]) -> "Page[T]":
        return Page(items=found[0], total=found[1], page=self.page, per_page=self.per_page)


class Page(View, Generic[T]):
    items: list[T]
    total: int
    page: int
    per_page: int


class MissQuery(Searching):
    per_page: int = Field(default=10, ge=1, le=50)
    reason: Annotated[str, Field(pattern=f"^({'|'.join(SOURCES)})?$"), LOWER] = ""


class CheckupQuery(Paging):
    kind: Annotated[Kind | None, LOWER, BLANK_IS_NULL] = None


class CheckupPage(Report):
    page: int
    per_page: int


class NewName(Body):
    name: Name
    entity_id: EntityId
    language: Text = Field(default="", description="Whose words it must not clash with; blank is the home's")


class NewMemory(Body):
    text: str = Field(min_length=1, max_length=LONGEST_MEMORY_CHARS)
    user_id: Annotated[str | None, BLANK_IS_NULL] = Field(default=None, description="Null is the household")


class Ignored(Body):
    id: str = Field(pattern=r"^\w+:[\w.]+$", max_length=320)


@dataclass(frozen=True)
class Teaching:
    misses: Misses
    names: LearnedNames
    memories: KeptMemories
    checkup: Checkup

    async def list_misses(self, query: Annotated[MissQuery, Query()]) -> Page[Miss]:
        """Sentences that went wrong and still would, the commonest first."""
        return query.page_of(await self.misses.page(query.search, query.reason, query.offset, query.per_page))

    async def dismiss(self, miss_id: RowId) -> Done:
        """Leave a sentence out until it goes wrong again."""
        await self.misses.dismiss(miss_id)
        return Done()

    async def list_names(self, query: Annotated[Searching, Query()]) -> Page[Taught]:
        """The names that the hub has learned."""
        return query.page_of(await self.names.page(query.search, query.offset, query.per_page))

    async def add_name(self, body: NewName) -> Done:
        """Teach a name, under the same rules as by voice."""
        await self.names.add(body.name, body.entity_id, body.language)
        return Done()

    async def remove_name(self, entity_id: EntityId, name: Text) -> Done:
        """Forget a learned name."""
        await self.names.remove(name, entity_id)
        return Done()

    async def list_memories(self, query: Annotated[Searching, Query()]) -> Page[Remembered]:
        """Everybody's memories, the newest first."""
        return query.page_of(await self.memories.page(query.search, query.offset, query.per_page))

    async def add_memory(self, body: NewMemory) -> Done:
        """Remember a fact, under the same rules as by voice."""
        await self.memories.add(body.text, body.user_id)
        return Done()

    async def remove_memory(self, memory_id: RowId) -> Done:
        """Forget a fact."""
        await self.memories.remove(memory_id)
        return Done()

    async def check_up(self, query: Annotated[CheckupQuery, Query()]) -> CheckupPage:
        """What in the home makes voice control fail."""
        report = await self.checkup.report(query.kind, query.offset, query.per_page)
        return CheckupPage(**dict(report), page=query.page, per_page=query.per_page)

    async def ignore(self, body: Ignored) -> Done:
        """Leave a finding out from now on."""
        await self.checkup.ignore(body.id)
        return Done()

    async def heed_all(self) -> Done:
        """Show the ignored findings again."""
        await self.checkup.heed_all()
        return Done()

    def routes(self) -> list[Route]:
        return [
            admin("GET", "/misses", self.list_misses),
            admin("DELETE", "/misses/{miss_id}", self.dismiss),
            admin("GET", "/learned-names", self.list_names),
            admin("POST", "/learned-names", self.add_name, status=201),
            admin("DELETE", "/learned-names", self.remove_name),
            admin("GET", "/memories", self.list_memories),
            admin("POST", "/memories", self.add_memory, status=201),
            admin("DELETE", "/memories/{memory_id}", self.remove_memory),
            admin("GET", "/checkup", self.check_up),
            admin("POST", "/checkup/ignored", self.ignore),
            admin("DELETE", "/checkup/ignored", self.heed_all),
        ]
