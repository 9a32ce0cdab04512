"""Uploading, listing and downloading a conversation's files."""

import binascii
import re
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import Field, ValidationError

from agenthub.api.browser import media_type
from agenthub.api.catalogue import Route
from agenthub.api.chat.wire import (
    LARGEST_PAGE,
    Body,
    Count,
    Limit,
    Metadata,
    View,
    Who,
    moment,
    named_in,
    omitted,
    route,
)
from agenthub.api.downloads import ANY_TYPE, Disposition, download
from agenthub.chat.attachments import Attachments, Carried, Inline
from agenthub.chat.conversations import Conversations
from agenthub.chat.records import Data
from agenthub.config.document import explain
from agenthub.config.files import MIB
from agenthub.core.errors import InvalidInputError
from agenthub.core.principal import Permission, user_of
from agenthub.files.records import File, Upload
from agenthub.files.store import too_large
from agenthub.language.catalogue import FALLBACK

LARGEST_UPLOAD_BYTES = 32 * MIB
LARGEST_MESSAGE_BYTES = 16 * MIB
"""A message is parsed whole, in memory. One file of 10 MiB fits in it."""
BASE64_GROWTH = 1.4
"""With a line break after every 76 characters."""
_Id = Annotated[str, Field(max_length=255)]


class InlineFile(Body):
    name: str = Field(max_length=4096)
    content: str = Field(description="In base64, or as a data URL", repr=False)
    mime_type: _Id | None = None
    size: int | None = Field(default=None, description="If it is given, the content must have this many bytes")

    def decoded(self) -> Inline:
        head = re.match(r"data:([^,]{0,255});base64,", self.content)
        try:
            text = self.content[head.end() if head else 0 :].encode("ascii")
            text = text.translate(bytes.maketrans(b"-_", b"+/"), b" \t\r\n")
            content = binascii.a2b_base64(text + b"=" * (-len(text) % 4), strict_mode=True)
        except ValueError:
            raise InvalidInputError("content: is not base64") from None
        if self.size not in (None, len(content)):
            raise InvalidInputError(f"size: the content has {len(content)} bytes")
        return Inline(self.name, self.mime_type or (head[1] if head else None), content)


class WithFiles(Body):
    file_ids: list[_Id] | None = Field(default=None, max_length=1000, description="Uploaded into this conversation")
    files: list[InlineFile] | None = Field(default=None, max_length=1000, description="These are stored first")

    def carried(self) -> Carried | None:
        """None if it says nothing of files."""
        if self.file_ids is None and self.files is None:
            return None
        return Carried(self.file_ids or (), [one.decoded() for one in self.files or ()])


class NewFile(Body):
    file: InlineFile
    conversation_id: _Id | None = None
    metadata: Metadata = Field(default_factory=dict)


class Readability(View):
    status: Literal["reading", "ready", "unreadable"]
    reason: str | None = omitted()
    message: str | None = omitted()


class FileView(View):
    id: str
    name: str
    mime_type: str
    size: int
    storage_key: str
    conversation_id: str | None = omitted()
    user_id: str | None = Field(description="Null for the household's")
    agent_id: str | None = omitted()
    expires_at: str | None = omitted()
    metadata: Data
    reading: Readability = Field(description="Whether an agent can be given its content")
    created_at: str


class Uploaded(View):
    file: FileView


class FileList(View):
    files: list[FileView]
    total: int
    limit: int
    offset: int
    has_more: bool
    max_files: int


@dataclass(frozen=True)
class FileRoutes:
    conversations: Conversations
    attachments: Attachments

    def routes(self) -> list[Route]:
        takes = (*ANY_TYPE, "application/json")
        return [
            route("POST", "/files", self.upload_file, status=201, largest_body_bytes=LARGEST_UPLOAD_BYTES, takes=takes),
            route("GET", "/conversations/{conversation_id}/files", self.list_files),
            route("GET", "/files/{file_id}", self.get_file),
            route("DELETE", "/files/{file_id}", self.delete_file, status=204),
            route("GET", "/files/{file_id}/content", self.download_file, gives=ANY_TYPE),
        ]

    async def upload_file(
        self,
        request: Request,
        who: Who,
        name: Annotated[str | None, Query(description="With it, the body is the file itself")] = None,
        conversation_id: Annotated[_Id | None, Query(alias="conversationId")] = None,
        mime_type: Annotated[_Id | None, Query(alias="mimeType")] = None,
    ) -> Uploaded:
        """Send the file's bytes, or the JSON `{file: {name, content, mimeType}, conversationId, metadata}`."""
        stated, size = media_type(request), int(request.headers.get("content-length", 0)) or None
        if not stated or (stated == "application/json" and name is None):
            body = await self._parsed(request, size or 0)
            inline, who = body.file.decoded(), named_in(body, who)
            conversation_id = body.conversation_id or conversation_id
            upload = Upload(name=inline.name, media_type=inline.media_type, metadata=body.metadata)
            content, size = inline.chunks(), len(inline.content)
        elif name is None or stated == "multipart/form-data":
            raise InvalidInputError("Send the file's own bytes as the body, and its name as ?name=.")
        else:
            upload, content = Upload(name=name, media_type=mime_type or stated), request.stream()
        chat = await self.conversations.open(who, conversation_id) if conversation_id else None
        self.attachments.admit(upload.name, upload.media_type, size)
        return Uploaded(file=await self._view(await self.attachments.upload(who, chat, upload, content)))

    async def list_files(self, conversation_id: str, who: Who, limit: Limit = 100, offset: Count = 0) -> FileList:
        """A conversation's files, oldest first."""
        files = await self.attachments.of(await self.conversations.open(who, conversation_id))
        limit = min(limit, LARGEST_PAGE)
        return FileList(
            files=[await self._view(one) for one in files[offset : offset + limit]],
            total=len(files),
            limit=limit,
            offset=offset,
            has_more=offset + limit < len(files),
            max_files=self.attachments.library.config().max_files,
        )

    async def get_file(self, file_id: str, who: Who) -> FileView:
        """What is known of a file."""
        return await self._view(await self.attachments.open(who, file_id, Permission.DATA_READ))

    async def delete_file(self, file_id: str, who: Who) -> None:
        """Delete a file. The messages that carried it stay."""
        await self.attachments.library.delete([(await self.attachments.open(who, file_id, Permission.DATA_WRITE)).id])

    async def download_file(self, file_id: str, who: Who, disposition: Disposition = "attachment") -> Response:
        """Its bytes. Only a picture, a PDF or plain text is shown in place."""
        file = await self.attachments.open(who, file_id, Permission.DATA_READ)
        return await download(file, self.attachments.library.store.path_of(file), disposition)

    async def _parsed(self, request: Request, size: int) -> NewFile:
        largest = self.attachments.library.config().max_file_bytes
        if size > largest * BASE64_GROWTH + MIB:
            raise too_large(largest)
        try:
            return NewFile.model_validate_json((await request.body()).removeprefix(b"\xef\xbb\xbf"))
        except ValidationError as error:
            advice = "To send a file as itself, give its Content-Type, and its name as ?name=."
            raise InvalidInputError(f"{explain(error)[:1000]}. {advice}") from None

    async def _view(self, file: File) -> FileView:
        library = self.attachments.library
        reading, expiry = await library.reading_of(file), library.store.expiry_of(file)
        replies = (await self.conversations.turns.languages.first_of(FALLBACK)).replies
        return FileView(
            id=file.id,
            name=file.name,
            mime_type=file.media_type,
            size=file.size,
            storage_key=file.id,
            conversation_id=file.conversation_id,
            user_id=user_of(file.owner) if file.owner else None,
            agent_id=file.agent,
            expires_at=moment(expiry) if expiry else None,
            metadata=dict(file.metadata),
            reading=Readability(
                status="unreadable" if reading.problem else "ready" if reading.is_done else "reading",
                reason=reading.problem,
                message=replies.say(f"files.{reading.problem}", name=file.name) if reading.problem else None,
            ),
            created_at=moment(file.created_at),
        )
