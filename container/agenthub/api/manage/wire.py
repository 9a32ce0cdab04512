"""What the management routes share. Their bodies and replies are the admin API's `Body` and `View`."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TypedDict, Unpack

from fastapi import Request
from pydantic import BaseModel

from agenthub.api.catalogue import Route, credential_of
from agenthub.core.principal import Permission

ROOT = "/api/v1"


class Options(TypedDict, total=False):
    """See `Route`."""

    status: int
    largest_body_bytes: int
    action: str
    only_reads: bool
    takes: tuple[str, ...]
    gives: tuple[str, ...]
    replies: Mapping[int, type[BaseModel] | None]


def manage(
    method: str,
    path: str,
    permission: Permission,
    endpoint: Callable[..., Awaitable[object]],
    **options: Unpack[Options],
) -> Route:
    """Declare a route below /api/v1. All but GET are audited, unless they are marked `only_reads`."""
    return Route(method, ROOT + path, permission, endpoint, **options)


def may(request: Request, permission: Permission) -> bool:
    """For a reply that shows more to those with a further permission."""
    return permission in credential_of(request).permissions
