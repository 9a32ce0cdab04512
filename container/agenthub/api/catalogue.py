"""The route catalogue. A route is added here with its permission, so none can be left open by oversight."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.types import Message

from agenthub.api.access import Keyring
from agenthub.core.errors import InvalidInputError, TooLargeError
from agenthub.core.principal import Credential, Permission

LARGEST_BODY_BYTES = 256 * 1024


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    permission: Permission | None
    """None makes it public."""
    endpoint: Callable[..., Awaitable[object]]


def credential_of(request: Request) -> Credential:
    credential: Credential = request.state.credential
    return credential


def mount(app: FastAPI, route: Route, keyring: Keyring) -> None:
    class Guarded(APIRoute):
        """Checks the key and the size before FastAPI reads the body."""

        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def guard(request: Request) -> Response:
                if route.permission:
                    request.state.credential = keyring.admit(request, route.permission)
                try:
                    return await handle(await _with_bounded_body(request))
                except HTTPException as error:
                    # FastAPI answers 400 for a body that its JSON reader gives up on, and 422 for one that it rejects.
                    if isinstance(error.__cause__, ValueError | RecursionError):
                        raise InvalidInputError("The body cannot be read. Send a JSON object, in UTF-8.") from error
                    raise

            return guard

    app.router.add_api_route(route.path, route.endpoint, methods=[route.method], route_class_override=Guarded)


async def _with_bounded_body(request: Request) -> Request:
    too_large = TooLargeError(f"The body is larger than {LARGEST_BODY_BYTES} bytes.")
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY_BYTES:
            raise too_large
    unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    return Request(request.scope, receive)
