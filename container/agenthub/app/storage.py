"""The management routes of knowledge bases, memories and the response cache."""

from collections.abc import Iterator

from agenthub.api.catalogue import Route
from agenthub.api.manage.knowledge_bases import KnowledgeRoutes
from agenthub.api.manage.memories import MemoryRoutes
from agenthub.api.manage.response_cache import ResponseCacheRoutes
from agenthub.app.parts import Parts
from agenthub.caches.entries import CacheEntries
from agenthub.caches.upkeep import Upkeep
from agenthub.insights.admin_view import AdminView
from agenthub.insights.knowledge import Knowledge
from agenthub.insights.lessons import KeptMemories


def storage_routes(parts: Parts) -> Iterator[Route]:
    database = parts.store.database
    yield from KnowledgeRoutes(parts.config_editor, Knowledge(parts.turns, lambda: parts.library.embedding)).routes()
    yield from MemoryRoutes(KeptMemories(AdminView(parts.turns, database), parts.memories)).routes()
    yield from ResponseCacheRoutes(Upkeep(CacheEntries(database, parts.turns)), parts.analytics).routes()
