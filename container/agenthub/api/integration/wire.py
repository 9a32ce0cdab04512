"""What the integration's routes share."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import Request
from pydantic import StringConstraints

from agenthub.api.admin.wire import Body
from agenthub.api.catalogue import Route, credential_of
from agenthub.core.principal import Origin, Permission

Id = Annotated[str, StringConstraints(min_length=1, max_length=255)]


def integration(method: str, path: str, endpoint: Callable[..., Awaitable[object]]) -> Route:
    return Route(method, f"/api/integration{path}", Permission.INTEGRATION, endpoint)


class Asked(Body):
    """It names no device of its own, because a satellite can stand for a person."""

    user_id: Id | None = None
    language: Id | None = None

    def origin(self, request: Request) -> Origin:
        return Origin(user_id=credential_of(request).user(self.user_id), language=self.language or "")
