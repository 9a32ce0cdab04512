"""Liveness and readiness."""

import logging
from typing import Literal

from fastapi import Request, Response
from pydantic import BaseModel

from agenthub import __version__
from agenthub.api.access import Keyring
from agenthub.api.catalogue import Route
from agenthub.config.pairing import Pairing
from agenthub.home.link import HomeLink


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str = __version__
    log_level: str


class Liveness(Health):
    probe: Literal["liveness"] = "liveness"


class Readiness(BaseModel):
    status: Literal["ready", "not_ready"]
    ready: bool
    detail: str | None


class ReadinessProbe(Readiness):
    probe: Literal["readiness"] = "readiness"
    setup_complete: bool
    """Whether the hub has Home Assistant's address and token, and a key for the integration."""


def probe_routes(link: HomeLink, keyring: Keyring, pairing: Pairing) -> list[Route]:
    async def health(request: Request) -> Health:
        """The process is up, whatever the state of Home Assistant. A key is optional, but a wrong one is refused."""
        keyring.identify(request)
        return Health(log_level=logging.getLevelName(logging.getLogger("agenthub").getEffectiveLevel()))

    async def ready(response: Response) -> Readiness:
        """200 while the home is mirrored, and otherwise 503 with the reason."""
        problem = link.problem
        response.status_code = 503 if problem else 200
        return Readiness(status="not_ready" if problem else "ready", ready=not problem, detail=problem)

    async def liveness(request: Request) -> Liveness:
        """As /api/health."""
        return Liveness(**dict(await health(request)))

    async def readiness(response: Response) -> ReadinessProbe:
        """As /ready, and whether the hub has been set up."""
        paired = await pairing.read()
        is_set_up = bool(paired.url and paired.token and paired.api_key)
        return ReadinessProbe(**dict(await ready(response)), setup_complete=is_set_up)

    return [
        Route("GET", "/api/health", None, health),
        Route("GET", "/healthz", None, liveness),
        Route("GET", "/ready", None, ready, replies={503: Readiness}),
        Route("GET", "/readyz", None, readiness, replies={503: ReadinessProbe}),
    ]
