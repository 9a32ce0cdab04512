"""A conversation's files, whose they are, and how a message comes to carry them."""

import sqlite3
from collections.abc import AsyncIterable, AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from agenthub.chat.conversations import Caller
from agenthub.chat.records import ORCHESTRATOR, Chat
from agenthub.config.files import MIB
from agenthub.core.errors import InvalidInputError, NotAllowedError, UnsupportedTypeError
from agenthub.core.principal import HOUSEHOLD, Permission
from agenthub.files.kinds import media_type_of, plain_name
from agenthub.files.library import UPLOAD_WAIT_S, Library
from agenthub.files.records import File, Upload, attach
from agenthub.files.store import empty, no_such_file, too_large

_DROP_UNCARRIED = """
    DELETE FROM files WHERE conversation = ? AND id IN (SELECT file FROM attachments) AND NOT EXISTS (
        SELECT 1 FROM attachments JOIN chat_messages USING (turn) WHERE file = files.id AND role = 'user')"""


@dataclass(frozen=True)
class Inline:
    name: str
    media_type: str | None
    content: bytes = field(repr=False)

    async def chunks(self) -> AsyncIterator[bytes]:
        for start in range(0, len(self.content), MIB):
            yield self.content[start : start + MIB]


@dataclass(frozen=True)
class Carried:
    """The files that a message is to have."""

    file_ids: Sequence[str] = ()
    inline: Sequence[Inline] = ()


@dataclass(frozen=True)
class Attachments:
    library: Library

    def admit(self, name: str, media_type: str | None, size: int | None) -> None:
        """Refuse what can be refused before any of it is read."""
        config, media_type = self.library.config(), media_type_of(plain_name(name), media_type)
        self._refuse_if_off()
        if config.allowed_types and not any(fnmatchcase(media_type, one) for one in config.allowed_types):
            message = f"Files of the type {media_type} are not taken. These are: {', '.join(config.allowed_types)}."
            raise UnsupportedTypeError(message, details={"allowedMimeTypes": [*config.allowed_types]})
        if size == 0:
            raise empty()
        if size and size > config.max_file_bytes:
            raise too_large(config.max_file_bytes)

    async def upload(self, caller: Caller, chat: Chat | None, upload: Upload, content: AsyncIterable[bytes]) -> File:
        upload = _into(chat, upload) if chat else replace(upload, owner=caller.owner or HOUSEHOLD)
        return await self.library.add(upload, content, self.library.config().max_file_bytes, UPLOAD_WAIT_S)

    async def open(self, caller: Caller, file_id: str, for_a_document: Permission) -> File:
        """Somebody else's file looks like none. The household's documents need the management API's permission."""
        file = await self.library.store.get(file_id)
        if caller.owner in (None, file.owner) if file.owner else for_a_document in caller.credential.permissions:
            return file
        raise no_such_file()

    async def of(self, chat: Chat) -> list[File]:
        return await self.library.store.select("files.owner = ? AND public_id = ?", chat.place)

    @asynccontextmanager
    async def staged(
        self, chat: Chat, carried: Carried | None, earlier: Sequence[str] = ()
    ) -> AsyncIterator[Callable[[sqlite3.Connection], None]]:
        """Store the inline files, and give the change that puts all on the newest message.

        `earlier` are those of the message that it replaces, which it keeps unless it names its own.
        If the block fails, the inline files go again.
        """
        file_ids, stored = await self._checked(chat, carried) if carried else earlier, list[str]()
        dropped = len(set(earlier).difference(file_ids))

        def enter(db: sqlite3.Connection) -> None:
            if file_ids or stored:
                query = "SELECT max(turn) FROM chat_turns WHERE conversation = ?"
                attach(db, db.execute(query, (chat.row,)).fetchone()[0], [*file_ids, *stored])
            db.execute(_DROP_UNCARRIED, (chat.row,))

        try:
            for one in carried.inline if carried else ():
                upload = _into(chat, Upload(name=one.name, media_type=one.media_type, replaces=dropped))
                stored.append((await self.library.add(upload, one.chunks(), self.library.config().max_file_bytes)).id)
            yield enter
        except Exception:
            if stored:
                await self.library.delete(stored)
            raise

    async def tidy(self) -> None:
        """Remove the bytes of the files that have gone with a conversation or a message."""
        if not self.library.is_empty:
            await self.library.tidy()

    async def _checked(self, chat: Chat, carried: Carried) -> list[str]:
        file_ids, most = [*dict.fromkeys(carried.file_ids)], self.library.config().max_files
        if not (file_ids or carried.inline):
            return []
        self._refuse_if_off()
        if len(file_ids) + len(carried.inline) > most:
            raise InvalidInputError(f"A message may carry {most} files.", details={"maxFiles": most})
        for one in carried.inline:
            self.admit(one.name, one.media_type, len(one.content))
        if not {one.id for one in await self.of(chat)}.issuperset(file_ids):
            raise no_such_file()
        return file_ids

    def _refuse_if_off(self) -> None:
        if not self.library.config().attachments:
            raise NotAllowedError("Files are switched off, by files.attachments.", case="attachments_disabled")


def _into(chat: Chat, upload: Upload) -> Upload:
    return replace(upload, owner=chat.owner, conversation_id=chat.id, agent=chat.agent or ORCHESTRATOR)
