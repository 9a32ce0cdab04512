"""The route catalogue. A route is added here with its permission, so none can be left open by oversight."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

from fastapi import FastAPI, Request
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette import routing
from starlette.types import Message, Receive, Scope, Send

from agenthub.api.access import Gate
from agenthub.core.errors import TooLargeError
from agenthub.core.principal import Credential, Permission

LARGEST_BODY_BYTES = 256 * 1024


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    permission: Permission | None
    """None makes it public."""
    endpoint: Callable[..., Awaitable[object]]
    status: int = 200
    largest_body_bytes: int = LARGEST_BODY_BYTES
    _: KW_ONLY
    action: str = ""
    """Its name in the audit log. Without one, that is its method and path."""
    only_reads: bool = False
    """It changes nothing, whatever its method, so it stays out of the audit log."""
    takes: tuple[str, ...] = ()
    """For OpenAPI: the media types of a body that the endpoint reads by itself."""
    gives: tuple[str, ...] = ()
    """For OpenAPI: the media types of replies other than the JSON of the endpoint's return type."""
    replies: Mapping[int, type[BaseModel] | None] = field(default_factory=dict, hash=False)
    """For OpenAPI: JSON replies that the return type does not tell of, and that are not errors, by status."""


def credential_of(request: Request) -> Credential:
    credential: Credential = request.state.credential
    return credential


def mount(app: FastAPI, route: Route, gate: Gate) -> None:
    app.router.routes.append(routing.Route(route.path, _Guarded(route, gate), methods=[route.method]))


@dataclass
class _Guarded:
    """Checks the credential and the size before FastAPI reads the body."""

    route: Route
    gate: Gate

    @cached_property
    def _inner(self) -> APIRoute:
        """Made on first use: FastAPI takes milliseconds for each route, and most are seldom called."""
        route = self.route
        return APIRoute(route.path, route.endpoint, methods=[route.method], status_code=route.status)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, limit = Request(scope), self.route.largest_body_bytes
        if self.route.permission:
            request.state.credential = await self.gate.admit(request, self.route.permission)
        too_large, received = TooLargeError(f"The body is larger than {limit} bytes."), 0
        if int(request.headers.get("content-length", 0)) > limit:
            raise too_large

        async def bounded() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > limit:
                raise too_large
            return message

        await self._inner.app(scope, bounded, send)
