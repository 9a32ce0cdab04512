"""The `error` envelope, and the codes and statuses in which each API that uses it differs from the hub's own."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from agenthub.api.browser import own_path
from agenthub.core import errors


class ErrorReply(JSONResponse):
    def render(self, content: object) -> bytes:
        """A message can quote the request, and JSON can hold half of a surrogate pair, which UTF-8 cannot."""
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


@dataclass(frozen=True)
class Envelope:
    roots: tuple[str, ...]
    codes: Mapping[type[errors.HubError], tuple[int, str]]

    def reply(self, error: errors.HubError, status: int, headers: Mapping[str, str] | None) -> Response:
        status, code = self.codes.get(
            type(error), (status, "INTERNAL_ERROR" if status == HTTPStatus.INTERNAL_SERVER_ERROR else error.code)
        )
        body = {"code": error.case or code, "message": str(error), "details": error.details}
        challenge = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
        return ErrorReply({"error": body}, status, {**challenge, **(headers or {})})


_SHARED: Mapping[type[errors.HubError], tuple[int, str]] = {
    errors.UnauthenticatedError: (401, "AUTHENTICATION_ERROR"),
    errors.WrongKeyError: (401, "AUTHENTICATION_ERROR"),
    errors.ForbiddenError: (403, "FORBIDDEN"),
    errors.NotAllowedError: (403, "FORBIDDEN"),
    errors.NotFoundError: (404, "NOT_FOUND"),
    errors.TooLargeError: (413, "PAYLOAD_TOO_LARGE"),
}
_INVALID = (errors.InvalidInputError, errors.RejectedError)
CHAT = Envelope(
    ("/api/agents", "/api/eval", "/api/mcp"), {**_SHARED, **dict.fromkeys(_INVALID, (400, "VALIDATION_ERROR"))}
)
MANAGEMENT = Envelope(
    ("/api/v1", "/v1", "/health", "/ready", "/startup-status", "/openapi.json", "/docs"),
    {
        **_SHARED,
        **dict.fromkeys(_INVALID, (400, "INVALID_INPUT")),
        errors.ConflictError: (409, "CONFLICT"),
        errors.StaleError: (412, "PRECONDITION_FAILED"),
        errors.UnguardedError: (428, "PRECONDITION_REQUIRED"),
        errors.DeadlineError: (504, "DEADLINE_EXCEEDED"),
    },
)


def envelope_at(path: str) -> Envelope | None:
    return next((one for one in (CHAT, MANAGEMENT) if any(f"{path}/".startswith(f"{at}/") for at in one.roots)), None)


def envelope_for(request: Request) -> Envelope | None:
    return envelope_at(own_path(request))
