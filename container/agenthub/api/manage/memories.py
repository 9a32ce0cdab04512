"""What people have asked the hub to remember. A token that is bound to a user reaches what that user can hear."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from fastapi import Path, Query, Request
from pydantic import Field

from agenthub.api.admin.typed import LOWER
from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.manage.wire import manage
from agenthub.core.errors import InvalidInputError, NotAllowedError, NotFoundError
from agenthub.core.principal import HOUSEHOLD, Origin, Permission
from agenthub.insights.lessons import KeptMemories, Remembered

MEMORIES = "/storage/memories"

MemoryId: TypeAlias = Annotated[str, Path(alias="id", max_length=64)]


class Scope(Body):
    scope: Annotated[Literal["all", "household", "user"] | None, LOWER] = Field(
        default=None, description="With a `user_id` it is `user`. `all` is all that the token reaches"
    )
    user_id: str | None = Field(default=None, min_length=1, max_length=255, description="A Home Assistant user")

    def owners(self, request: Request) -> list[str] | None:
        """None is everybody."""
        own = credential_of(request).user_id
        if own and self.user_id not in (None, own):
            raise NotAllowedError("This token is bound to another user.")
        if self.user_id and self.scope not in (None, "user"):
            raise InvalidInputError("user_id: goes only with the scope `user`")
        if self.user_id or self.scope == "user":
            if not (user_id := self.user_id or own):
                raise InvalidInputError("user_id: the scope `user` needs it")
            return [Origin(user_id=user_id).owner]
        if self.scope == "household":
            return [HOUSEHOLD]
        return [Origin(user_id=own).owner, HOUSEHOLD] if own else None


class Listing(Scope):
    search: str = Field(default="", max_length=300, description="Words that it holds, in this order")
    limit: int = Field(default=100, ge=1, le=500)
    offset: int = Field(default=0, ge=0, le=1_000_000)


class MemoryView(View):
    id: str
    content: str
    scope: Literal["household", "user"]
    user_id: str | None
    person: str | None = Field(description="The user's name, if a person in Home Assistant has that user")
    created_at: datetime

    @classmethod
    def of(cls, memory: Remembered) -> "MemoryView":
        # The number of a deleted row is used again. With the time, a repeated DELETE cannot hit a newer memory.
        return cls(
            id=f"mem_{memory.id}_{memory.created_at:%Y%m%d%H%M%S%f}",
            content=memory.text,
            scope="user" if memory.user_id else "household",
            user_id=memory.user_id,
            person=memory.person,
            created_at=memory.created_at,
        )


class MemoryList(View):
    memories: list[MemoryView]
    total: int
    limit: int
    offset: int


class Forgotten(View):
    deleted: int


@dataclass(frozen=True)
class MemoryRoutes:
    kept: KeptMemories

    def routes(self) -> list[Route]:
        return [
            manage("GET", MEMORIES, Permission.DATA_READ, self.listed),
            manage("DELETE", MEMORIES, Permission.DATA_WRITE, self.clear, action="memory.delete_scope"),
            manage("GET", MEMORIES + "/{id}", Permission.DATA_READ, self.read),
            manage("DELETE", MEMORIES + "/{id}", Permission.DATA_WRITE, self.delete, action="memory.delete"),
        ]

    async def listed(self, query: Annotated[Listing, Query()], request: Request) -> MemoryList:
        """List memories, the newest first."""
        found, total = await self.kept.page(query.search, query.offset, query.limit, query.owners(request))
        return MemoryList(memories=[*map(MemoryView.of, found)], total=total, limit=query.limit, offset=query.offset)

    async def clear(self, query: Annotated[Scope, Query()], request: Request) -> Forgotten:
        """Delete all memories of a scope, which must be given."""
        if not (query.scope or query.user_id):
            raise InvalidInputError("scope: say whose memories to delete: all, household, or a user_id")
        return Forgotten(deleted=await self.kept.memories.clear(query.owners(request)))

    async def read(self, memory_id: MemoryId, request: Request) -> MemoryView:
        """Give one memory."""
        return MemoryView.of(await self._find(memory_id, request))

    async def delete(self, memory_id: MemoryId, request: Request) -> Forgotten:
        """Delete one memory."""
        await self.kept.remove((await self._find(memory_id, request)).id)
        return Forgotten(deleted=1)

    async def _find(self, memory_id: str, request: Request) -> Remembered:
        found = await self.kept.one(memory_id.removeprefix("mem_").partition("_")[0], Scope().owners(request))
        if found is None or MemoryView.of(found).id != memory_id:
            raise NotFoundError("There is no such memory.")
        return found
