"""Liveness and readiness."""

import logging
from typing import Literal

from fastapi import Request, Response
from pydantic import BaseModel

from agenthub import __version__
from agenthub.api.access import Keyring
from agenthub.api.catalogue import Route
from agenthub.home.link import HomeLink


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str = __version__
    log_level: str


class Readiness(BaseModel):
    status: Literal["ready", "not_ready"]
    ready: bool
    detail: str | None


def probe_routes(link: HomeLink, keyring: Keyring) -> list[Route]:
    async def health(request: Request) -> Health:
        """The process is up, whatever the state of Home Assistant. A key is optional, but a wrong one is refused."""
        keyring.identify(request)
        return Health(log_level=logging.getLevelName(logging.getLogger("agenthub").getEffectiveLevel()))

    async def ready(response: Response) -> Readiness:
        """200 while the home is mirrored, and otherwise 503 with the reason."""
        problem = link.problem
        response.status_code = 503 if problem else 200
        return Readiness(status="not_ready" if problem else "ready", ready=not problem, detail=problem)

    return [
        *(Route("GET", path, None, health) for path in ("/api/health", "/healthz")),
        *(Route("GET", path, None, ready) for path in ("/ready", "/readyz")),
    ]
