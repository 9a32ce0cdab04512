"""The route catalogue. A route is added here with its permission, so none is left open or unaudited by oversight."""

import inspect
import logging
import warnings
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from http import HTTPStatus
from typing import Any

from anyio import CancelScope
from fastapi import FastAPI, Request
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette import routing
from starlette.types import Message, Receive, Scope, Send

from agenthub.access.audit import AuditedRequest
from agenthub.api.access import Gate, address_of
from agenthub.api.browser import href, own_path, visitor_of
from agenthub.api.errors import status_of
from agenthub.core.errors import HubError, StorageError, TooLargeError, UnauthenticatedError, WrongKeyError
from agenthub.core.principal import Credential, Permission

_LOGGER = logging.getLogger(__name__)

# FastAPI causes this warning and hides it, but not for a model whose schema is built on first use.
warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)

EVENT_STREAM = "text/event-stream"
STREAM_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
"""Without the second, nginx would hold the events back."""
LARGEST_BODY_BYTES = 256 * 1024
LONGEST_AUDITED_PATH = 300
_WRITES_AUDITED_BELOW = ("/api/admin/", "/api/v1/", "/api/integration/local-only", "/setup/step/", "/dashboard/login")
_READS_AUDITED = ("/api/admin/fernet-key-backup",)
_IN_THE_JOURNAL = "/api/admin/chat"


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

    @property
    def summary(self) -> str:
        """The first line of its endpoint's docstring."""
        return (inspect.getdoc(self.endpoint) or "").partition("\n")[0]

    @property
    def audited_as(self) -> str | None:
        if self.only_reads or self.path.startswith(_IN_THE_JOURNAL):
            return None
        counts = self.path in _READS_AUDITED if self.method == "GET" else self.path.startswith(_WRITES_AUDITED_BELOW)
        return self.action or (f"{self.method} {self.path}" if counts else None)

    @cached_property
    def compiled(self) -> APIRoute:
        """Made on first use: FastAPI takes milliseconds for each route, and most are seldom called."""
        return self.compile()

    def compile(self) -> APIRoute:
        responses: dict[int | str, dict[str, Any]] = {
            status: {"model": model} if model else {} for status, model in self.replies.items()
        }
        return APIRoute(self.path, self.endpoint, methods=[self.method], status_code=self.status, responses=responses)


def credential_of(request: Request) -> Credential:
    credential: Credential = request.state.credential
    return credential


def mount(app: FastAPI, route: Route, gate: Gate) -> None:
    app.router.routes.append(routing.Route(route.path, _Guarded(route, gate), methods=[route.method]))


@dataclass(frozen=True)
class _Guarded:
    route: Route
    gate: Gate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route, request = self.route, Request(scope)
        try:
            credential = await self.gate.identify(request) if route.permission else None
        except UnauthenticatedError:
            if route.method != "GET" or "text/html" not in route.gives or not _is_navigation(request):
                raise
            await RedirectResponse(href(request, "/dashboard/login", next=own_path(request)), 303)(scope, receive, send)
        else:
            await _Exchange(route, self.gate, request, credential, receive, send, route.audited_as).run()


def _is_navigation(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


@dataclass(eq=False)
class _Exchange:
    """One request. Its permission and size are checked before FastAPI reads the body."""

    route: Route
    gate: Gate
    request: Request
    credential: Credential | None
    receive: Receive
    send: Send
    unaudited_action: str | None
    _received_bytes: int = 0
    _is_withdrawn: bool = False
    _is_streaming: bool = False
    _stream: CancelScope = field(default_factory=CancelScope)

    async def run(self) -> None:
        try:
            if self.credential and self.route.permission:
                self.credential.require(self.route.permission)
                self.request.state.credential = self.credential
            self._check_size(int(self.request.headers.get("content-length", 0)))
            with self.gate.keyring.watching(self.request, self._withdraw), self._stream:
                await self.route.compiled.app(self.request.scope, self._receive, self._send)
        except Exception as error:
            await self._audit(status_of(error) if isinstance(error, HubError) else 500)
            raise
        if self._stream.cancelled_caught and self._is_streaming:
            await self.send({"type": "http.response.body"})

    def _withdraw(self) -> None:
        """Only a stream is cut off. Other work that has begun is finished, so that none is left half done."""
        self._is_withdrawn = True
        if self._is_streaming:
            self._stream.cancel()

    def _check_size(self, size: int) -> None:
        if size > (limit := self.route.largest_body_bytes):
            raise TooLargeError(f"The body is larger than {limit} bytes.", details={"limit": limit})

    async def _receive(self) -> Message:
        message = await self.receive()
        if body := message.get("body"):
            if self._is_withdrawn:
                raise WrongKeyError("The key was withdrawn while the request came in.")
            self._received_bytes += len(body)
            self._check_size(self._received_bytes)
        return message

    async def _send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            # Whoever has the reply finds its entry.
            await self._audit(message["status"])
            self._is_streaming = any(
                name == b"content-type" and value.startswith(EVENT_STREAM.encode())
                for name, value in message["headers"]
            )
        elif not message.get("more_body"):
            self._is_streaming = False
        await self.send(message)
        if self._is_withdrawn:
            self._withdraw()

    async def _audit(self, status: int) -> None:
        action, self.unaudited_action, credential = self.unaudited_action, None, self.credential
        if not action or (not credential and status >= HTTPStatus.BAD_REQUEST):
            return
        audit, audited = self.gate.audit, self._audited(action, status)
        is_refusal = credential and self.route.permission not in credential.permissions
        try:
            await (audit.record_refusal if is_refusal else audit.record)(audited)
        except StorageError as error:
            # The request has had its effect, so its reply must still tell of that.
            _LOGGER.error("%s by %s could not be audited: %s", action, audited.principal, error)

    def _audited(self, action: str, status: int) -> AuditedRequest:
        credential = self.credential or Credential(name="visitor", permissions=frozenset(), label="Browser")
        visitor = visitor_of(self.request)
        return AuditedRequest(
            action=action,
            description=self.route.summary,
            method=self.route.method,
            path=own_path(self.request)[:LONGEST_AUDITED_PATH],
            permission=self.route.permission,
            status=status,
            principal=credential.name,
            principal_name=visitor.name if visitor and visitor.name else credential.label,
            role=credential.role or None,
            user_id=visitor.id if visitor else credential.user_id,
            address=address_of(self.request),
        )
