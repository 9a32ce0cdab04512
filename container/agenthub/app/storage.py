"""The management routes of knowledge bases, memories and the response cache."""

from collections.abc import Iterator

from agenthub.api.catalogue import Route
from agenthub.api.manage.knowledge_bases import KnowledgeRoutes
from agenthub.api.manage.memories import MemoryRoutes
from agenthub.api.manage.response_cache import ResponseCacheRoutes
from agenthub.app.parts import Parts
from agenthub.caches.shelf import Shelf
from agenthub.caches.upkeep import Upkeep
from agenthub.config.editor import ConfigEditor
from agenthub.insights.analytics import Analytics
from agenthub.insights.knowledge import Knowledge
from agenthub.insights.lessons import KeptMemories
from agenthub.insights.overseer import Overseer


def storage_routes(parts: Parts) -> Iterator[Route]:
    database, editor = parts.store.database, ConfigEditor(parts.live, parts.store, parts.environment)
    yield from KnowledgeRoutes(editor, Knowledge(parts.turns, lambda: parts.library.embedding)).routes()
    yield from MemoryRoutes(KeptMemories(Overseer(parts.turns, database), parts.memories)).routes()
    analytics = Analytics(parts.records, parts.clock, parts.link.zone)
    yield from ResponseCacheRoutes(Upkeep(Shelf(database, parts.turns)), analytics).routes()
