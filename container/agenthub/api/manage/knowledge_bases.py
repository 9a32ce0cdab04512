"""Knowledge bases, which are part of the config, and their maps."""

import json
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Annotated, ClassVar, Literal, TypeAlias

from fastapi import Header, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field, JsonValue

from agenthub.api.admin.wire import Body, View
from agenthub.api.catalogue import Route
from agenthub.api.manage.wire import ROOT, manage
from agenthub.api.manage.writing import Remark, Writer, Written, config_write, etag_of, tag
from agenthub.config.editor import ConfigEditor, Document, Proposal
from agenthub.config.knowledge import BUILT_IN_BASE, KnowledgeBase, Sentences
from agenthub.config.profiles import as_name
from agenthub.core.errors import ConflictError, InvalidInputError, NotFoundError, StaleError
from agenthub.core.principal import Permission
from agenthub.insights.knowledge import Knowledge, bases_of

BASES = "/storage/knowledge-bases"
NDJSON = "application/x-ndjson"
LINES_PER_CHUNK = 100
_SECTION = "knowledge_bases"

IfMatch: TypeAlias = Annotated[str | None, Header(description="The ETag of the config. Optional: a stale one is 412")]


class SentBase(Body):
    echoed: ClassVar[tuple[str, ...]] = ("editable", "sentence_count", "warnings")
    description: str = Field(default="", max_length=300)
    enabled: bool = True
    labels: dict[str, Sentences] = Field(
        description="Sentences, by the id or name of the agent that they are for",
        examples=[{"climate-agent": ["my toes are like ice"]}],
    )


class NewBase(SentBase):
    name: str = Field(min_length=1, max_length=63)


class ChangedBase(SentBase):
    name: str | None = Field(default=None, max_length=63, description="If it is given, that in the path")


class BaseView(View):
    name: str
    description: str
    enabled: bool
    editable: bool
    labels: dict[str, list[str]]
    sentence_count: int
    warnings: list[Remark]


class BaseList(View):
    items: list[BaseView]


class BaseWritten(Written):
    name: str = Field(description="As it is stored")


class Cluster(View):
    name: str
    count: int
    x: float = Field(description="The mean of its points")
    y: float


class MapMetadata(View):
    name: str
    revision: str = Field(description="Changes with the sentences and the model. In quotes, it is the data's ETag")
    projection: Literal["pca"] = "pca"
    basis: Literal["words", "embeddings"]
    model: str | None
    point_count: int
    explained_variance: tuple[float, float] = Field(description="The share of the differences that x and y show")
    labels: list[Cluster]
    data_url: str


@dataclass(frozen=True)
class KnowledgeRoutes:
    editor: ConfigEditor
    knowledge: Knowledge

    def routes(self) -> list[Route]:
        reading, one = Permission.CONFIG_READ, BASES + "/{name}"
        return [
            manage("GET", BASES, reading, self.listed),
            replace(config_write("POST", BASES, self.create, "knowledge_base.create"), status=201),
            manage("GET", one, reading, self.read),
            config_write("PUT", one, self.update, "knowledge_base.update"),
            config_write("DELETE", one, self.delete, "knowledge_base.delete"),
            manage("GET", f"{one}/map/metadata", reading, self.map_metadata),
            manage("GET", f"{one}/map/data.ndjson", reading, self.map_data, gives=(NDJSON,)),
        ]

    async def listed(self, response: Response) -> BaseList:
        """List the knowledge bases, the built-in one first."""
        tag(response, stored := await self.editor.stored())
        return BaseList(items=[self._view(key, one) for key, one in bases_of(stored.config).items()])

    async def read(self, name: str, response: Response) -> BaseView:
        """Give one knowledge base."""
        tag(response, stored := await self.editor.stored())
        bases = bases_of(stored.config)
        return self._view(key := _key_in(bases, name), bases[key])

    async def create(
        self, base: NewBase, request: Request, response: Response, if_match: IfMatch = None
    ) -> BaseWritten:
        """Create a knowledge base."""

        def add(bases: Document) -> str:
            if not ((key := as_name(base.name)) and key.isascii()):
                raise InvalidInputError("name: must be written in Latin letters or digits")
            if key in (BUILT_IN_BASE, *bases):
                raise ConflictError(f"name: the knowledge base {key} exists already")
            bases[key] = self._stored(base)
            return key

        return await self._write(add, if_match, request, response)

    async def update(
        self, name: str, base: ChangedBase, request: Request, response: Response, if_match: IfMatch = None
    ) -> BaseWritten:
        """Replace a knowledge base."""

        def put(bases: Document) -> str:
            key = _editable_in(bases, name)
            if base.name and key not in (base.name, as_name(base.name)):
                raise InvalidInputError("name: a knowledge base cannot be renamed. Create another, and delete this.")
            bases[key] = self._stored(base)
            return key

        return await self._write(put, if_match, request, response)

    async def delete(self, name: str, request: Request, response: Response, if_match: IfMatch = None) -> BaseWritten:
        """Delete a knowledge base. Earlier versions of the config keep it."""

        def remove(bases: Document) -> str:
            del bases[key := _editable_in(bases, name)]
            return key

        return await self._write(remove, if_match, request, response)

    async def map_metadata(self, name: str) -> MapMetadata:
        """Tell how a knowledge base's map was made, and where its labels lie."""
        bases = bases_of((await self.editor.stored()).config)
        drawn = await self.knowledge.map_of(bases[key := _key_in(bases, name)])
        clusters: dict[str, list[tuple[float, float]]] = {}
        for (label, _), point in zip(drawn.examples, drawn.projection.points, strict=True):
            clusters.setdefault(label, []).append(point)
        return MapMetadata(
            name=key,
            revision=drawn.revision,
            basis="embeddings" if drawn.model else "words",
            model=drawn.model,
            point_count=len(drawn.examples),
            explained_variance=drawn.projection.explained_variance,
            labels=[
                Cluster(name=label, count=len(own), x=fmean(x for x, _ in own), y=fmean(y for _, y in own))
                for label, own in clusters.items()
            ],
            data_url=f"{ROOT}{BASES}/{key}/map/data.ndjson",
        )

    async def map_data(self, name: str) -> StreamingResponse:
        """Stream a knowledge base's map: a line with `x`, `y`, `label` and `text` for each sentence."""
        bases = bases_of((await self.editor.stored()).config)
        drawn = await self.knowledge.map_of(bases[_key_in(bases, name)])
        rows = list(zip(drawn.projection.points, drawn.examples, strict=True))

        async def chunks() -> AsyncIterator[str]:
            for start in range(0, len(rows), LINES_PER_CHUNK):
                yield "".join(
                    json.dumps({"x": x, "y": y, "label": label, "text": text}) + "\n"
                    for (x, y), (label, text) in rows[start : start + LINES_PER_CHUNK]
                )

        return StreamingResponse(chunks(), media_type=NDJSON, headers={"ETag": f'"{drawn.revision}"'})

    async def _write(
        self, change: Callable[[Document], str], if_match: str | None, request: Request, response: Response
    ) -> BaseWritten:
        """`change` edits the section, and gives the name of the base."""
        if (attempt := self.editor.live.attempt) and attempt.finished_at is None:
            raise _pending()
        keys = []

        def rewrite(stored: Document) -> JsonValue:
            keys.append(change(stored[_SECTION]))
            return stored

        based_on = etag_of(await self.editor.stored()) if if_match is None else if_match
        try:
            written = await Writer(self.editor).write(Proposal(rewrite), based_on, request, response)
        except StaleError as error:
            if if_match is None:
                raise _pending() from error
            raise
        if base := self.editor.live.config.knowledge_bases.get(keys[0]):
            written.warnings += self._view(keys[0], base).warnings
        return BaseWritten(**dict(written), name=keys[0])

    def _stored(self, sent: SentBase) -> Document:
        labels: dict[str, list[str]] = {}
        for typed, sentences in sent.labels.items():
            labels.setdefault(self.knowledge.label_for(typed), []).extend(sentences)
        return {"description": sent.description, "enabled": sent.enabled, "labels": labels}

    def _view(self, key: str, base: KnowledgeBase) -> BaseView:
        idle = self.knowledge.idle_labels(base)
        return BaseView(
            **dict(base),
            name=key,
            editable=key != BUILT_IN_BASE,
            sentence_count=len(base.examples),
            warnings=[Remark(path=f"{_SECTION}.{key}.labels.{label}", message=why) for label, why in idle],
        )


def _pending() -> ConflictError:
    message = "Another change came first, so nothing was written. Follow it at /api/v1/config/hash, and try again."
    return ConflictError(message, case="CONFIG_ACTIVATION_PENDING")


def _key_in(bases: Document, name: str) -> str:
    if (key := name if name in bases else as_name(name)) not in bases:
        raise NotFoundError("There is no such knowledge base.")
    return key


def _editable_in(bases: Document, name: str) -> str:
    if as_name(name) == BUILT_IN_BASE:
        raise ConflictError("The built-in knowledge base is read-only. It shows each agent's own `examples`.")
    return _key_in(bases, name)
