"""The file store, as the management API spells it."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, Literal, Self, TypeVar

from fastapi import Depends, Form, Query, Request, Response, UploadFile
from pydantic import Field

from agenthub.api.admin.wire import View
from agenthub.api.catalogue import Route, credential_of
from agenthub.api.downloads import ANY_TYPE, download
from agenthub.api.manage.wire import manage
from agenthub.config.files import MIB
from agenthub.core.errors import InvalidInputError
from agenthub.core.principal import HOUSEHOLD, Permission, owner_of
from agenthub.files.index import Reading
from agenthub.files.kinds import SUFFIXES, Kind, kind_of, plain_name, type_by_name
from agenthub.files.library import Library
from agenthub.files.records import File, Upload
from agenthub.files.store import no_such_file
from agenthub.language.catalogue import FALLBACK, Languages
from agenthub.language.replies import Replies

LARGEST_DOCUMENT_BYTES = 32 * MIB
VISION = "vision"
Status = Literal["in_progress", "completed", "failed"]


class Named(View):
    id: str


V = TypeVar("V", bound=Named)


class Listed(View, Generic[V]):
    object: Literal["list"] = "list"
    data: list[V]
    first_id: str | None
    last_id: str | None
    has_more: bool


@dataclass
class _Paging:
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100
    order: Annotated[Literal["asc", "desc"], Query(description="By the time of creation")] = "desc"
    after: Annotated[str | None, Query(description="The last id of the page before")] = None
    before: Annotated[str | None, Query(description="The first id of the page after")] = None

    def page(self, oldest_first: Sequence[V]) -> dict[str, object]:
        items = [*(oldest_first if self.order == "asc" else reversed(oldest_first))]
        ids = [one.id for one in items]
        if unknown := [key for key in ("after", "before") if getattr(self, key) not in (None, *ids)]:
            raise InvalidInputError(f"{unknown[0]}: is not the id of anything in this list")
        rest = items[ids.index(self.after) + 1 if self.after else 0 : ids.index(self.before) if self.before else None]
        data = rest[-self.limit :] if self.before and not self.after else rest[: self.limit]
        first_id, last_id = (data[0].id, data[-1].id) if data else (None, None)
        return {"data": data, "first_id": first_id, "last_id": last_id, "has_more": len(rest) > self.limit}


Paging = Annotated[_Paging, Depends()]


class Fault(View):
    code: str
    message: str


class Progress(View):
    """How far a file has been read."""

    status: Status = Field(description="Once it is completed, all of it can be found by its words")
    progress: float = Field(description="From 0 to 1")
    passages: int
    embedded: int | None = Field(description="How many passages have a vector. Null without an embedding model")
    last_error: Fault | None


def status_of(reading: Reading) -> Status:
    return "in_progress" if not reading.is_done else "failed" if reading.problem else "completed"


@dataclass(frozen=True)
class Reporter:
    library: Library
    replies: Replies

    @classmethod
    async def of(cls, library: Library, languages: Languages) -> Self:
        return cls(library, (await languages.first_of(FALLBACK)).replies)

    def progress(self, file: File, reading: Reading) -> Progress:
        why = reading.problem
        return Progress(
            status=status_of(reading),
            progress=round(reading.progress, 3),
            passages=reading.passages,
            embedded=reading.embedded if self.library.embedding else None,
            last_error=Fault(code=why, message=self.replies.say(f"files.{why}", name=file.name)) if why else None,
        )


class FileView(Named):
    object: Literal["file"] = "file"
    filename: str
    mime_type: str
    bytes: int
    purpose: str = Field(description="It is `attachment` for what came through the chat API")
    status: Literal["uploaded", "processed", "error"]
    reading: Progress
    created_at: int
    expires_at: int | None


class Deleted(Named):
    object: str
    deleted: Literal[True] = True


@dataclass(frozen=True)
class FileRoutes:
    library: Library
    languages: Languages

    def routes(self) -> list[Route]:
        read, write, path = Permission.DATA_READ, Permission.DATA_WRITE, "/storage/files"
        return [
            manage("POST", path, write, self.upload_file, largest_body_bytes=LARGEST_DOCUMENT_BYTES + 64 * 1024),
            manage("GET", path, read, self.list_files),
            manage("GET", f"{path}/{{file_id}}", read, self.get_file),
            manage("DELETE", f"{path}/{{file_id}}", write, self.delete_file),
            manage("GET", f"{path}/{{file_id}}/content", read, self.download_file, gives=ANY_TYPE),
        ]

    async def upload_file(
        self, file: UploadFile, purpose: Annotated[Literal["assistants", "user_data", "vision"], Form()] = "assistants"
    ) -> FileView:
        """Upload a file: a document of at most 32 MiB, read in the background, or a picture for `vision`."""
        media_type = type_by_name(name := plain_name(file.filename or ""))
        if not media_type:
            raise InvalidInputError(f"file: its name must end in one of {', '.join(SUFFIXES)}")
        if (kind_of(media_type) is Kind.IMAGE) != (purpose == VISION):
            raise InvalidInputError(f"purpose: must be {VISION} for a picture, and for nothing else")
        upload = Upload(name=name, media_type=media_type, purpose=purpose)
        return (await self._views([await self.library.add(upload, _chunks(file), LARGEST_DOCUMENT_BYTES)]))[0]

    async def list_files(self, request: Request, paging: Paging, purpose: str | None = None) -> Listed[FileView]:
        """Every file of the hub, whichever API it came through."""
        files = await self.library.store.select("purpose = coalesce(?, purpose)", (purpose,))
        files = [one for one in files if _is_within_reach(one, request)]
        return Listed[FileView].model_validate(paging.page(await self._views(files)))

    async def get_file(self, file_id: str, request: Request) -> FileView:
        """What is known of a file, and how far it has been read."""
        return (await self._views([await self._file(file_id, request)]))[0]

    async def delete_file(self, file_id: str, request: Request) -> Deleted:
        """Delete a file, and take it out of every vector store and message."""
        await self.library.delete([(await self._file(file_id, request)).id])
        return Deleted(id=file_id, object="file")

    async def download_file(self, file_id: str, request: Request) -> Response:
        """The file's bytes, as they were uploaded."""
        file = await self._file(file_id, request)
        return await download(file, self.library.store.path_of(file))

    async def _file(self, file_id: str, request: Request) -> File:
        if not _is_within_reach(file := await self.library.store.get(file_id), request):
            raise no_such_file()
        return file

    async def _views(self, files: Sequence[File]) -> list[FileView]:
        readings, reporter = (
            await self.library.ingest.reading_of(files),
            await Reporter.of(self.library, self.languages),
        )
        return [
            FileView(
                id=file.id,
                filename=file.name,
                mime_type=file.media_type,
                bytes=file.size,
                purpose=file.purpose,
                status="uploaded" if not reading.is_done else "error" if reading.problem else "processed",
                reading=reporter.progress(file, reading),
                created_at=int(file.created_at),
                expires_at=int(expiry) if (expiry := self.library.store.expiry_of(file)) else None,
            )
            for file, reading in zip(files, readings.values(), strict=True)
        ]


def _is_within_reach(file: File, request: Request) -> bool:
    """A token that is bound to a user does not reach another user's attachments."""
    own = credential_of(request).user_id
    return own is None or file.owner in (None, HOUSEHOLD, owner_of(own))


async def _chunks(file: UploadFile) -> AsyncIterator[bytes]:
    while chunk := await file.read(MIB):
        yield chunk
