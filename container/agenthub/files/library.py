"""Files, kept and read. This is what the APIs and the turns use."""

import asyncio
import logging
from collections.abc import AsyncIterable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from agenthub.config.files import FilesConfig
from agenthub.core.clock import Clock
from agenthub.core.errors import HubError
from agenthub.core.traces import Usage
from agenthub.core.waiting import wait_at_most
from agenthub.files import index
from agenthub.files.index import PLACE_BITS, Reading
from agenthub.files.ingest import Ingest
from agenthub.files.ranking import packed, rank, wording_of
from agenthub.files.records import File, Upload
from agenthub.files.store import FileStore
from agenthub.language.catalogue import Language
from agenthub.search.embeddings import RETRY_S, Embedder
from agenthub.store.database import Database

_LOGGER = logging.getLogger(__name__)

SWEEP_EVERY_S = 3600
UPLOAD_WAIT_S = 3
"""Most files are read in this time, so the reply to an upload can tell of a problem."""
EMBEDDED_AT_ONCE = 16


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    file: File
    place: int
    """Which of the file's passages it is, from 0."""
    page: int | None
    text: str
    score: float = 0


class Library:
    def __init__(self, database: Database, data_dir: Path, config: Callable[[], FilesConfig], clock: Clock) -> None:
        self.database, self.config, self.clock = database, config, clock
        self.store = FileStore(database, data_dir, config, clock)
        self.ingest = Ingest(data_dir, self.store.path_of, config)
        self.is_empty = False
        """While this holds, a turn need not look."""
        self.embedding: tuple[str, Embedder] | None = None
        self._tidying, self._untidy = asyncio.Lock(), asyncio.Event()
        self._added = 0

    async def add(self, upload: Upload, content: AsyncIterable[bytes], largest_bytes: int, wait_s: float = 0) -> File:
        file = await self.store.save(upload, content, largest_bytes)
        self.is_empty, self._added = False, self._added + 1
        await self.reading_of(file, wait_s)
        return file

    async def reading_of(self, file: File, wait_s: float = 0) -> Reading:
        return (await self.ingest.reading_of([file], wait_s))[file.id]

    async def delete(self, file_ids: Sequence[str]) -> None:
        await self.store.delete(file_ids)
        await self.tidy()

    async def tidy(self) -> None:
        """Have the disk and the index follow the rows. Call it after deleting a conversation, too."""
        async with self._tidying:
            added, known = self._added, await self.ingest.known()
            left = await self.store.sweep()
            self.is_empty = not left and added == self._added
            await self.ingest.forget([*known.difference(one.id for one in left), *self.ingest.outdated(left)])
            await self.ingest.reading_of(left)
        self._untidy.set()

    async def keep_tidy(self) -> None:
        while True:
            try:
                if not self._untidy.is_set():
                    await self.tidy()
                self._untidy.clear()
                await self.ingest.erase_leftovers()
            except HubError as error:
                self._untidy.clear()
                _LOGGER.warning("Old files could not be removed: %s", error)
            await wait_at_most(self._untidy, SWEEP_EVERY_S)

    async def documents(self, store_ids: Sequence[str] | None = None) -> list[File]:
        """Give the files of these vector stores, or else of those that answer questions."""
        chosen = "answers_questions" if store_ids is None else f"id IN ({', '.join('?' * len(store_ids))})"
        members = f"SELECT file FROM vector_store_files JOIN vector_stores ON id = store WHERE {chosen}"
        return [] if self.is_empty else await self.store.select(f"files.id IN ({members})", store_ids or ())

    async def search(
        self,
        question: str,
        files: Sequence[File],
        language: Language,
        *,
        limit: int,
        least_score: float = 0,
        usage: list[Usage] | None = None,
    ) -> list[Hit]:
        """Give the passages of these files that fit best, as far as they have been read. Their text is not trusted.

        `usage` is told of a request to a provider's embedding model. Without it, only words are matched.
        """
        readings = await self.ingest.reading_of(files)
        scope = [one for one in readings.values() if one.passages and not one.problem]
        if not scope:
            return []
        meaning, database = None, await self.ingest.index()
        if usage is not None and self.embedding and any(one.embedded for one in scope):
            model, embedder = self.embedding
            vectors = await embedder.embed([question], usage)
            meaning = None if vectors is None else (model, vectors[0])
        wording = wording_of(question, language)
        ranked = await database.scan(lambda db: rank(db, scope, wording, meaning))
        scores = {row: score for row, score in ranked[:limit] if score > 0 and score >= least_score}
        return await self._hits(scores, {readings[one.id].number: one for one in files})

    async def passages(self, file: File, places: Sequence[int]) -> list[Hit]:
        reading = await self.reading_of(file)
        rows = [reading.first + place for place in places if 0 <= place < reading.passages]
        return await self._hits(dict.fromkeys(rows, 0), {reading.number: file})

    async def picture(self, file: File) -> str | None:
        """Give it as a data URL, at a size that is fit for a model."""
        number = (await self.reading_of(file)).number
        return await (await self.ingest.index()).scan(lambda db: index.read_picture(db, number))

    async def keep_embedded(self, model: str, embedder: Embedder) -> None:
        """Give a vector to each passage that a search can reach."""
        self.embedding = model, embedder
        try:
            await embedder.ready()
            while True:
                self.ingest.changed.clear()
                if await self._embed_some(model, embedder):
                    await self.ingest.changed.wait()
                elif not self.ingest.changed.is_set():
                    await asyncio.sleep(RETRY_S)
        finally:
            self.embedding = None
            for reading in self.ingest.readings.values():
                reading.embedded = 0

    async def _embed_some(self, model: str, embedder: Embedder) -> bool:
        """Tell whether all is done. The shortest files come first, and a new one starts the round again."""
        clock = asyncio.get_running_loop().time
        try:
            files = await self.store.select(
                "conversation NOT NULL OR files.id IN (SELECT file FROM vector_store_files)"
            )
            readings = await self.ingest.reading_of(files)
            ready = [one for one in files if readings[one.id].is_done and not readings[one.id].problem]
            for reading in (readings[one.id] for one in ready if not readings[one.id].embedded):
                counting = partial(index.embedded_count, number=reading.number, model=model)
                reading.embedded = await (await self.ingest.index()).write(counting)
            for file in sorted(ready, key=lambda one: readings[one.id].passages):
                reading = readings[file.id]
                while reading.embedded < reading.passages and self.ingest.readings.get(file.id) is reading:
                    began = clock()
                    if self.ingest.changed.is_set() or not await self._embed_block(reading, model, embedder):
                        return False
                    # Half of the time is left to turns, and to Home Assistant.
                    await asyncio.sleep(clock() - began)
        except HubError as error:
            _LOGGER.warning("Passages could not be embedded: %s", error)
            return False
        return True

    async def _embed_block(self, reading: Reading, model: str, embedder: Embedder) -> bool:
        database, first = await self.ingest.index(), reading.first + reading.embedded
        found = await database.read(lambda db: index.read_passages(db, range(first, first + EMBEDDED_AT_ONCE)))
        if not found or (vectors := await embedder.embed([one.text for one in found], [])) is None:
            return False
        await database.write(lambda db: index.add_vectors(db, first, model, *packed(vectors)))
        reading.embedded += len(found)
        return True

    async def _hits(self, scores: dict[int, float], by_number: dict[int, File]) -> list[Hit]:
        found = await (await self.ingest.index()).scan(lambda db: index.read_passages(db, [*scores]))
        return [
            Hit(
                file=by_number[one.row >> PLACE_BITS],
                place=one.row % (1 << PLACE_BITS),
                page=one.page,
                text=one.text,
                score=scores[one.row],
            )
            for one in found
        ]
