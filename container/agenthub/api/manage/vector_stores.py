"""Vector stores: sets of documents, and searching them."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from fastapi import Query
from pydantic import Field, StrictBool

from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route
from agenthub.api.manage.files import Deleted, Listed, Named, Paging, Progress, Reporter, Status, status_of
from agenthub.api.manage.wire import manage
from agenthub.core.principal import Permission
from agenthub.files.library import Library
from agenthub.files.vector_stores import Member, VectorStore, VectorStores
from agenthub.runs.turns import Turns

Name = Annotated[str, Field(min_length=1, max_length=255)]
Labels = Annotated[
    dict[Annotated[str, Field(max_length=64)], Annotated[str, Field(max_length=512)]], Field(max_length=16)
]
_ANSWERS = "Whether anybody's question, spoken or written, may be answered from it"


class Chunking(Body):
    type: Literal["auto"] = Field(description="Passages follow pages, headings and sentences. Their size is fixed")


class NewStore(Body):
    name: Name = "Documents"
    metadata: Labels | None = None
    answers_questions: StrictBool = Field(default=True, description=_ANSWERS)
    file_ids: list[Name] = Field(default=[], max_length=500)
    chunking_strategy: Chunking | None = None


class StoreChanges(Body):
    echoed = ("id", "object", "status", "usage_bytes", "file_counts", "created_at")

    name: Name | None = None
    metadata: Labels | None = None
    answers_questions: StrictBool | None = Field(default=None, description=_ANSWERS)


class NewMember(Body):
    file_id: Name
    chunking_strategy: Chunking | None = None


class Ranking(Body):
    score_threshold: float = Field(default=0, ge=0, le=1)


class Filter(Body):
    type: Literal["eq"]
    key: Literal["file_id", "filename"]
    value: Name


class Search(Body):
    query: str = Field(min_length=1, max_length=2000)
    max_num_results: int = Field(default=10, ge=1, le=50)
    ranking_options: Ranking = Ranking()
    filters: Filter | None = None
    language: Name | None = Field(default=None, description="Whose small words are ignored. By default the hub's")


class Counts(View):
    in_progress: int = 0
    completed: int = 0
    failed: int = 0
    total: int


class StoreView(Named):
    object: Literal["vector_store"] = "vector_store"
    name: str
    metadata: dict[str, str]
    answers_questions: bool = Field(description=_ANSWERS)
    status: Literal["in_progress", "completed"]
    usage_bytes: int
    file_counts: Counts
    created_at: int

    @classmethod
    def of(cls, store: VectorStore) -> Self:
        counts = Counter[str](status_of(one.reading) for one in store.members)
        return cls(
            id=store.id,
            name=store.name,
            metadata=dict(store.metadata),
            answers_questions=store.answers_questions,
            status="in_progress" if counts["in_progress"] else "completed",
            usage_bytes=sum(one.file.size for one in store.members),
            file_counts=Counts(**counts, total=len(store.members)),
            created_at=int(store.created_at),
        )


class MemberView(Progress, Named):
    id: str = Field(description="The file's")
    object: Literal["vector_store.file"] = "vector_store.file"
    vector_store_id: str
    file_id: str
    filename: str
    usage_bytes: int
    created_at: int

    @classmethod
    def of(cls, store_id: str, member: Member, reporter: Reporter) -> Self:
        return cls(
            **dict(reporter.progress(member.file, member.reading)),
            id=member.file.id,
            vector_store_id=store_id,
            file_id=member.file.id,
            filename=member.file.name,
            usage_bytes=member.file.size,
            created_at=int(member.created_at),
        )


class Text(View):
    type: Literal["text"] = "text"
    text: str


class Found(View):
    file_id: str
    filename: str
    page: int | None
    chunk_index: int
    score: float = Field(description="From 0 to 1: by the query's words that it holds, and by its meaning")
    content: list[Text]


class Results(View):
    object: Literal["vector_store.search_results.page"] = "vector_store.search_results.page"
    search_query: str
    data: list[Found]


@dataclass(frozen=True)
class VectorStoreRoutes:
    library: Library
    stores: VectorStores
    turns: Turns

    def routes(self) -> list[Route]:
        read, write, path = Permission.DATA_READ, Permission.DATA_WRITE, "/storage/vector-stores"
        one = f"{path}/{{store_id}}"
        return [
            manage("POST", path, write, self.create_vector_store),
            manage("GET", path, read, self.list_vector_stores),
            manage("GET", one, read, self.get_vector_store),
            manage("POST", one, write, self.update_vector_store),
            manage("DELETE", one, write, self.delete_vector_store),
            manage("POST", f"{one}/search", read, self.search_vector_store, only_reads=True),
            manage("POST", f"{one}/files", write, self.attach_file),
            manage("GET", f"{one}/files", read, self.list_attached_files),
            manage("DELETE", f"{one}/files/{{file_id}}", write, self.detach_file),
        ]

    async def create_vector_store(self, body: NewStore) -> StoreView:
        """Make a set of documents."""
        creating = self.stores.create(
            body.name, body.metadata or {}, body.file_ids, answers_questions=body.answers_questions
        )
        return StoreView.of(await creating)

    async def list_vector_stores(self, paging: Paging) -> Listed[StoreView]:
        """List the sets of documents."""
        return Listed[StoreView].model_validate(paging.page([StoreView.of(one) for one in await self.stores.all()]))

    async def get_vector_store(self, store_id: str) -> StoreView:
        """Give one set of documents."""
        return StoreView.of(await self.stores.get(store_id))

    async def update_vector_store(self, store_id: str, body: StoreChanges) -> StoreView:
        """Change a set of documents. What is not given stays."""
        updating = self.stores.update(store_id, body.name, body.metadata, answers_questions=body.answers_questions)
        return StoreView.of(await updating)

    async def delete_vector_store(self, store_id: str) -> Deleted:
        """Delete a set of documents. Its files stay."""
        await self.stores.delete(store_id)
        return Deleted(id=store_id, object="vector_store.deleted")

    async def search_vector_store(self, store_id: str, body: Search) -> Results:
        """Find passages as a turn does: by their words, and by their meaning if there is an embedding model."""
        files = [one.file for one in (await self.stores.get(store_id)).members]
        if only := body.filters:
            files = [one for one in files if only.value == (one.id if only.key == "file_id" else one.name)]
        home = self.turns.link.index
        wishes = body.language, self.turns.lineup.config.language, home.locale.language if home else None
        hits = await self.library.search(
            body.query,
            files,
            await self.turns.languages.first_of(*wishes),
            limit=body.max_num_results,
            least_score=body.ranking_options.score_threshold,
            usage=[],
        )
        found = [
            Found(
                file_id=hit.file.id,
                filename=hit.file.name,
                page=hit.page,
                chunk_index=hit.place,
                score=round(hit.score, 4),
                content=[Text(text=hit.text)],
            )
            for hit in hits
        ]
        return Results(search_query=body.query, data=found)

    async def attach_file(self, store_id: str, body: NewMember) -> MemberView:
        """Add a document to a set. What has been read of it can be found at once."""
        return MemberView.of(store_id, await self.stores.attach(store_id, body.file_id), await self._reporter())

    async def list_attached_files(
        self, store_id: str, paging: Paging, status: Annotated[Status | None, Query(alias="filter")] = None
    ) -> Listed[MemberView]:
        """List a set's documents, and how far each has been read."""
        store, reporter = await self.stores.get(store_id), await self._reporter()
        members = [one for one in store.members if status in (None, status_of(one.reading))]
        return Listed[MemberView].model_validate(
            paging.page([MemberView.of(store_id, one, reporter) for one in members])
        )

    async def detach_file(self, store_id: str, file_id: str) -> Deleted:
        """Take a document out of a set. The file stays."""
        await self.stores.detach(store_id, file_id)
        return Deleted(id=file_id, object="vector_store.file.deleted")

    async def _reporter(self) -> Reporter:
        return await Reporter.of(self.library, self.turns.languages)
