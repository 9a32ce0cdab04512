"""The routes by which the hub is managed, and those that describe all the others."""

from collections.abc import Iterator, Sequence

from agenthub.api.admin.tokens import token_routes
from agenthub.api.catalogue import Route
from agenthub.api.chat.docs import chat_docs_routes
from agenthub.api.manage.audit import audit_routes
from agenthub.api.manage.config import ConfigRoutes
from agenthub.api.manage.docs import DocsRoutes
from agenthub.api.manage.openapi import OpenApi
from agenthub.api.manage.status import StatusRoutes
from agenthub.app.parts import Parts


def management_routes(parts: Parts) -> Iterator[Route]:
    yield from StatusRoutes(parts.link, parts.live, lambda: parts.embedder, parts.clock).routes()
    yield from ConfigRoutes(parts.config_editor).routes()
    yield from audit_routes(parts.gate.audit)
    yield from token_routes(parts.tokens, parts.link)


def documented(routes: Sequence[Route]) -> list[Route]:
    """Add the routes that describe these, and themselves."""
    catalogue = list(routes)
    openapi = OpenApi(catalogue)
    catalogue += [*DocsRoutes(openapi).routes(), *chat_docs_routes(openapi)]
    return catalogue
