"""Renders the exception tree as HTTP replies: with a `detail`, or in the envelope of the path's API."""

import math
from collections.abc import Mapping
from http import HTTPStatus
from json import JSONDecodeError

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from agenthub.api.envelope import ErrorReply, envelope_for
from agenthub.config.document import plain_fault
from agenthub.core import errors
from agenthub.llm.messages import ModelError

MOST_FAULTS = 20
_STATUSES: Mapping[type[errors.HubError], int] = {
    errors.RejectedError: 400,
    errors.UnauthenticatedError: 401,
    errors.BudgetError: 402,
    errors.ForbiddenError: 403,
    errors.WrongKeyError: 403,
    errors.NotAllowedError: 403,
    errors.NotFoundError: 404,
    errors.NoModelError: 409,
    errors.LocalOnlyError: 409,
    errors.ConflictError: 409,
    errors.ExpiredError: 410,
    errors.StaleError: 412,
    errors.TooLargeError: 413,
    errors.UnsupportedTypeError: 415,
    errors.InvalidInputError: 422,
    errors.ScriptError: 422,
    errors.UnguardedError: 428,
    errors.RateLimitedError: 429,
    errors.HomeRefusedError: 502,
    ModelError: 502,
    errors.HomeUnreachableError: 503,
    errors.UnavailableError: 503,
    errors.DeadlineError: 504,
}


def is_server_fault(error: errors.HubError) -> bool:
    return type(error) not in _STATUSES


def status_of(error: errors.HubError) -> int:
    return _STATUSES.get(type(error), 500)


def headers_of(error: errors.HubError) -> dict[str, str]:
    if isinstance(error, errors.RateLimitedError):
        return {"Retry-After": str(math.ceil(error.retry_after_s))}
    return {"WWW-Authenticate": "Bearer"} if isinstance(error, errors.UnauthenticatedError) else {}


def install_renderers(app: FastAPI) -> None:
    app.exception_handler(errors.HubError)(hub_error_reply)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(HTTPException)(_unreadable)
    app.exception_handler(ClientDisconnect)(_gone)
    app.exception_handler(Exception)(_unexpected)


async def hub_error_reply(request: Request, error: errors.HubError) -> Response:
    if envelope := envelope_for(request):
        return envelope.reply(error, status_of(error), headers_of(error))
    return ErrorReply({"detail": str(error), "code": error.code}, status_of(error), headers_of(error))


async def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    """List the faults as FastAPI does, but without the input, which can be long or hold a code."""
    hint = "Send a JSON object, with the header `Content-Type: application/json`"
    faults = [
        {"type": fault["type"], "loc": fault["loc"], "msg": hint if isinstance(error.body, bytes) else fault["msg"]}
        for fault in error.errors()
    ]
    if envelope_for(request):
        if isinstance(cause := error.__cause__, JSONDecodeError):
            faults = [{"loc": ("body",), "msg": f"is not JSON at line {cause.lineno}, column {cause.colno}"}]
        named = [(".".join(keys[1:]) or keys[0], message) for keys, message in map(plain_fault, faults)]
        refusal = errors.InvalidInputError(
            "; ".join(f"{path}: {message}" for path, message in named[:MOST_FAULTS]),
            details={"faults": [{"path": path, "message": message} for path, message in named[:MOST_FAULTS]]},
        )
        return await hub_error_reply(request, refusal)
    return ErrorReply({"detail": faults, "code": errors.InvalidInputError.code}, 422)


async def _unreadable(request: Request, error: HTTPException) -> Response:
    """FastAPI wraps whatever goes wrong while it reads a body."""
    if isinstance(error.__cause__, errors.HubError):
        return await hub_error_reply(request, error.__cause__)
    if isinstance(error.__cause__, ValueError | RecursionError):
        unreadable = errors.InvalidInputError("The body cannot be read. Send a JSON object, in UTF-8.")
        return await hub_error_reply(request, unreadable)
    if envelope := envelope_for(request):
        return envelope.reply(
            errors.HubError(error.detail, case=HTTPStatus(error.status_code).name), error.status_code, error.headers
        )
    return await http_exception_handler(request, error)


async def _unexpected(request: Request, _error: Exception) -> Response:
    """The server logs the exception after this reply."""
    return await hub_error_reply(request, errors.HubError("The hub failed. Its log has the details."))


async def _gone(_request: Request, _error: ClientDisconnect) -> Response:
    return Response(status_code=400)
