"""The OpenAPI document, made from the route catalogue when it is first asked for."""

import asyncio
import json
import re
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any, TypeAlias

from fastapi.openapi.utils import get_openapi

from agenthub import __version__
from agenthub.api.browser import SESSION_COOKIE
from agenthub.api.catalogue import Route
from agenthub.api.envelope import MANAGEMENT, envelope_at
from agenthub.api.manage.schemas import needed

Json: TypeAlias = dict[str, Any]

TITLE = "HA-AgentHub"
_SCHEMAS = "#/components/schemas/"
_TEXT = {"type": "string"}
_ERRORS: Json = {
    "ErrorEnvelope": {
        "type": "object",
        "required": ["error"],
        "properties": {
            "error": {
                "type": "object",
                "required": ["code", "message", "details"],
                "properties": {"code": _TEXT, "message": _TEXT, "details": {"type": "object"}},
            }
        },
    },
    "ErrorDetail": {
        "type": "object",
        "required": ["detail"],
        "properties": {
            "detail": {
                "description": "A message, or the faults of a request that does not fit its schema",
                "anyOf": [_TEXT, {"type": "array", "items": {"type": "object", "required": ["type", "loc", "msg"]}}],
            },
            "code": _TEXT,
        },
    },
}
_SECURITY = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "A token, the API key or the admin token"},
    "header": {"type": "apiKey", "in": "header", "name": "X-Container-API-Key", "description": "The same"},
    "session": {"type": "apiKey", "in": "cookie", "name": SESSION_COOKIE, "description": "The dashboard's session"},
}
_GROUPS = {
    "/api/conversation": "voice",
    "/api/integration": "integration",
    "/api/admin": "admin",
    "/api/agents": "chat",
    "/api/eval": "scripts",
    "/api/mcp": "scripts",
    "/v1/": "inventory",
    **dict.fromkeys(("/api/health", "/healthz", "/readyz"), "system"),
}


def group_of(route: Route) -> str:
    """A management route's group is its capability."""
    if group := next((group for root, group in _GROUPS.items() if route.path.startswith(root)), None):
        return group
    if envelope_at(route.path) is not MANAGEMENT:
        return "pages"
    found = re.match(r"/api/v1/(?!status$)([^/]+)", route.path)
    return found[1] if found else "system"


def template_of(route: Route) -> str:
    return re.sub(r":\w+}", "}", route.path)


class OpenApi:
    def __init__(self, routes: Sequence[Route]) -> None:
        self.routes = routes
        self._building = asyncio.Lock()
        self._operations: dict[tuple[str, str], Json] = {}
        self._schemas: Json = dict(_ERRORS)
        self._names: dict[tuple[str, str], str] = {}

    async def document(self, routes: Sequence[Route], server: str) -> Json:
        """Give a document of these routes, with only the schemas that they need."""
        paths: Json = {}
        for route in routes:
            paths.setdefault(template_of(route), {})[route.method.lower()] = await self._operation(route)
        whole = len(routes) == len(self.routes)
        schemas = dict(sorted(self._schemas.items())) if whole else needed(paths, self._schemas)
        return {
            "openapi": "3.1.0",
            "info": {"title": TITLE, "version": __version__},
            "servers": [{"url": server}],
            "tags": [{"name": name} for name in sorted({group_of(route) for route in routes})],
            "paths": paths,
            "components": {"schemas": schemas, "securitySchemes": _SECURITY},
        }

    async def _operation(self, route: Route) -> Json:
        async with self._building:
            if (key := (route.method, route.path)) not in self._operations:
                self._operations[key] = self._describe(route, *await asyncio.to_thread(_as_fastapi_sees, route))
        return self._operations[key]

    def _describe(self, route: Route, operation: Json, definitions: Json) -> Json:
        operation = self._adopt(operation, definitions)
        _add_parameters(operation, route)
        _add_errors(operation, route)
        description = operation.pop("description", "").partition("\n")[2].strip()
        needs = f"Needs the permission `{route.permission}`." if route.permission else ""
        return operation | {
            "operationId": re.sub(r"[\W_]+", "_", f"{route.method.lower()} {template_of(route).replace('/', ' ')}")
            + ("index" if route.path.endswith("/") else ""),
            "summary": route.summary or operation["summary"],
            "description": f"{description}\n\n{needs}".strip(),
            "tags": [group_of(route)],
            "security": [{name: []} for name in _SECURITY] if route.permission else [],
            "x-permission": route.permission,
            "x-audit-action": route.audited_as,
        }

    def _adopt(self, operation: Json, definitions: Json) -> Json:
        """Add its schemas to the shared ones. One that only shares its name with another is given a number."""
        used, names = needed(operation, definitions), {}
        for name, schema in used.items():
            key = name, json.dumps([schema, needed(schema, used)], sort_keys=True)
            if key not in self._names:
                free = (f"{name}{number if number > 1 else ''}" for number in range(1, len(self._schemas) + 2))
                self._names[key] = next(one for one in free if one not in self._schemas)
                self._schemas[self._names[key]] = schema
            names[name] = self._names[key]
        text = re.sub(
            f'(?<="{_SCHEMAS})[^"]+',
            lambda found: names.get(found[0], found[0]),
            json.dumps([operation, [*used.values()]]),
        )
        renamed, schemas = json.loads(text)
        self._schemas.update(zip(names.values(), schemas, strict=True))
        return dict(renamed)


def _as_fastapi_sees(route: Route) -> tuple[Json, Json]:
    """Give its operation and its schemas. This takes up to a tenth of a second, and shares nothing with requests."""
    compiled = route.compile()
    alone = get_openapi(title=TITLE, version=__version__, routes=[compiled])
    operation = alone["paths"][compiled.path_format][route.method.lower()]
    if HTTPStatus.UNPROCESSABLE_ENTITY not in route.replies:
        operation["responses"].pop("422", None)
    _add_media(operation, route, is_typed=compiled.response_field is not None or route.status in route.replies)
    return operation, alone.get("components", {}).get("schemas", {})


def _add_parameters(operation: Json, route: Route) -> None:
    """An endpoint may read a part of its path from the request, without declaring it."""
    declared = {one["name"] for one in operation.get("parameters", ()) if one["in"] == "path"}
    for name in re.findall(r"{(\w+)", route.path):
        if name not in declared:
            operation.setdefault("parameters", []).append(
                {"name": name, "in": "path", "required": True, "schema": _TEXT}
            )


def _add_media(operation: Json, route: Route, *, is_typed: bool) -> None:
    for media in route.takes:
        operation.setdefault("requestBody", {"required": True, "content": {}})["content"].setdefault(media, {})
    success = operation["responses"][str(route.status)]
    if not is_typed and "content" in success:
        success["content"] = {} if route.gives else {"*/*": {}}
    for media in route.gives:
        success.setdefault("content", {}).setdefault(media, {})


def _add_errors(operation: Json, route: Route) -> None:
    responses, is_enveloped = operation["responses"], envelope_at(route.path) is not None
    if group_of(route) == "pages":
        responses["default"] = {"description": "A redirect, or a page that tells of a refusal"}
        return
    error = {"$ref": _SCHEMAS + ("ErrorEnvelope" if is_enveloped else "ErrorDetail")}
    meanings = {"4XX": "Refused. The message names the cause", "5XX": "The hub, or something that it needs, failed"}
    if "requestBody" in operation or "parameters" in operation:
        meanings["400" if is_enveloped else "422"] = "The request is not valid"
    if "requestBody" in operation:
        meanings["413"] = f"The body is larger than {route.largest_body_bytes} bytes"
    if route.permission and is_enveloped:
        meanings |= {"401": "No key, or a wrong one", "403": "The key may not do this"}
    elif route.permission:
        meanings |= {"401": "No key", "403": "A wrong key, or one that may not do this"}
    if any(one["name"].lower() == "if-match" for one in operation.get("parameters", ())):
        meanings |= {"412": "The ETag is no longer the latest", "428": "If-Match is missing"}
    for status in route.replies:
        if status >= HTTPStatus.BAD_REQUEST and (
            own := responses[str(status)].get("content", {}).get("application/json")
        ):
            own["schema"] = {"anyOf": [own["schema"], error]}
    for code, meaning in meanings.items():
        responses.setdefault(code, {"description": meaning, "content": {"application/json": {"schema": error}}})
    operation["responses"] = dict(sorted(responses.items()))
