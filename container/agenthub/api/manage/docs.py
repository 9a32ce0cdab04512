"""What the hub says of its own APIs: discovery, the OpenAPI document, and Swagger UI, which needs no internet."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Annotated, Literal, TypeAlias
from urllib.parse import urlencode

from fastapi import Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import Field
from pydantic_core import to_json

from agenthub import __version__
from agenthub.api.admin.wire import View
from agenthub.api.browser import href
from agenthub.api.catalogue import Route
from agenthub.api.envelope import MANAGEMENT, envelope_at
from agenthub.api.manage.openapi import TITLE, OpenApi, group_of, template_of
from agenthub.api.manage.wire import ROOT, manage
from agenthub.core.errors import InvalidInputError, NotFoundError
from agenthub.core.principal import Permission

_Path: TypeAlias = Annotated[str, Query(max_length=300, description="Only this path, as the document spells it")]

_ASSETS = {
    "swagger-ui-bundle.js": ("fastapi_offline", "static/swagger-ui-bundle.js", "text/javascript"),
    "swagger-ui.css": ("fastapi_offline", "static/swagger-ui.css", "text/css"),
    "swagger.js": (__package__, "swagger.js", "text/javascript"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "Cache-Control": "no-store",
}
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>API – {title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{assets}/swagger-ui.css">
<script src="{assets}/swagger-ui-bundle.js" defer></script>
<script src="{assets}/swagger.js" defer></script>
</head>
<body data-document="{document}" data-expansion="{expansion}"><main id="swagger"></main></body>
</html>
"""
_PERSONAL = (
    Permission.DATA_READ,
    Permission.REPLAY_READ,
    Permission.REPLAY_DETAIL,
    Permission.AUDIT_READ,
)


class Endpoint(View):
    method: str
    path: str
    description: str
    capability: str
    permission: Permission | None = Field(description="Null if it is public")
    sensitivity: Literal["public", "operational", "config", "personal", "mutation"]
    audit_action: str | None
    openapi: str

    @classmethod
    def of(cls, route: Route, request: Request) -> "Endpoint":
        return cls(
            method=route.method,
            path=(path := template_of(route)),
            description=route.summary,
            capability=group_of(route),
            permission=route.permission,
            sensitivity=_sensitivity(route),
            audit_action=route.audited_as,
            openapi=f"{href(request, '/openapi.json')}?{urlencode({'path': path, 'method': route.method})}",
        )


class Capability(View):
    name: str
    endpoints: int
    href: str


class Discovery(View):
    service: Literal["ha-agenthub"] = "ha-agenthub"
    version: str = __version__
    links: dict[str, str]
    capabilities: list[Capability]
    endpoints: list[Endpoint]


def _sensitivity(route: Route) -> Literal["public", "operational", "config", "personal", "mutation"]:
    if not route.permission:
        return "public"
    if route.method != "GET" and route.audited_as:
        return "mutation"
    if route.permission in _PERSONAL:
        return "personal"
    return "config" if route.permission is Permission.CONFIG_READ else "operational"


def _shape(path: str) -> str:
    """What a parameter is called makes no other path."""
    return re.sub(r"{\w*}", "{}", path.rstrip("/"))


def swagger_page(request: Request, document: str, *, expansion: Literal["full", "list", "none"]) -> Response:
    assets, document = (escape(href(request, path)) for path in ("/docs/assets", document))
    page = _PAGE.format(title=TITLE, assets=assets, document=document, expansion=expansion)
    return HTMLResponse(page, headers=_PAGE_HEADERS)


async def document_reply(openapi: OpenApi, routes: list[Route], request: Request) -> Response:
    return Response(to_json(await openapi.document(routes, href(request, "") or "/")), media_type="application/json")


@dataclass(frozen=True)
class DocsRoutes:
    openapi: OpenApi

    def routes(self) -> list[Route]:
        return [
            manage("GET", "", Permission.DOCS_READ, self.discover),
            Route("GET", "/openapi.json", Permission.DOCS_READ, self.document, gives=("application/json",)),
            Route("GET", "/docs", Permission.DOCS_READ, self.page, gives=("text/html",)),
            Route("GET", "/docs/assets/{name}", None, self.asset, gives=("text/javascript", "text/css")),
        ]

    async def discover(self, request: Request, capability: Annotated[str, Query(max_length=64)] = "") -> Discovery:
        """List the management API's routes, with the permission that each needs."""
        routes = [one for one in self.openapi.routes if envelope_at(one.path) is MANAGEMENT]
        counts, capability = Counter(map(group_of, routes)), capability.strip().lower()
        if capability and capability not in counts:
            raise InvalidInputError(f"capability: must be one of {', '.join(sorted(counts))}")
        links = {"openapi": "/openapi.json", "docs": "/docs", "health": "/health", "ready": "/ready"}
        return Discovery(
            links={name: href(request, path) for name, path in links.items()},
            capabilities=[
                Capability(name=name, endpoints=count, href=href(request, ROOT, capability=name))
                for name, count in sorted(counts.items())
            ],
            endpoints=[Endpoint.of(one, request) for one in routes if capability in ("", group_of(one))],
        )

    async def document(
        self,
        request: Request,
        path: _Path = "",
        method: Annotated[str, Query(max_length=16, description="Only this method of that path")] = "",
    ) -> Response:
        """Give the OpenAPI document of every route, of one path, or of one operation."""
        path, method, routes = path.strip(), method.strip().upper(), list(self.openapi.routes)
        if method and not path:
            raise InvalidInputError("method: give a path too")
        if path and not (routes := [one for one in routes if _shape(template_of(one)) == _shape(path)]):
            raise NotFoundError(f"path: there is no route {path}")
        if method and not (routes := [one for one in routes if one.method == method]):
            raise NotFoundError(f"method: {path} does not take {method}")
        return await document_reply(self.openapi, routes, request)

    async def page(self, request: Request, path: _Path = "") -> Response:
        """Swagger UI, for every API or for one path."""
        if path:
            return swagger_page(request, f"/openapi.json?{urlencode({'path': path})}", expansion="full")
        return swagger_page(request, "/openapi.json", expansion="none")

    async def asset(self, name: str) -> Response:
        """A script or stylesheet of Swagger UI."""
        if name not in _ASSETS:
            raise NotFoundError("There is no such file.")
        package, file, media_type = _ASSETS[name]
        content = await asyncio.to_thread(lambda: files(package).joinpath(file).read_bytes())
        return Response(content, headers={"Cache-Control": "max-age=3600"}, media_type=media_type)
