"""The routes of files, on both APIs."""

from collections.abc import Iterator

from agenthub.api.catalogue import Route
from agenthub.api.chat import files as of_chat
from agenthub.api.chat.export import ExportRoutes
from agenthub.api.manage.files import FileRoutes
from agenthub.api.manage.vector_stores import VectorStoreRoutes
from agenthub.app.parts import Parts
from agenthub.files.export.pdf import Printer
from agenthub.files.vector_stores import VectorStores


def file_routes(parts: Parts) -> Iterator[Route]:
    library, conversations = parts.library, parts.talk.conversations
    yield from of_chat.FileRoutes(conversations, parts.talk.attachments).routes()
    yield from ExportRoutes(conversations, Printer(), parts.rate).routes()
    yield from FileRoutes(library, parts.turns.languages).routes()
    yield from VectorStoreRoutes(library, VectorStores(library), parts.turns).routes()
