"""How the start has gone, and whether the hub follows its config."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal, TypeAlias

from fastapi import Response
from pydantic import Field

from agenthub import __version__
from agenthub.api.admin.wire import View
from agenthub.api.catalogue import Route
from agenthub.api.manage.wire import manage
from agenthub.config.live import LiveConfig
from agenthub.core.clock import Clock
from agenthub.core.principal import Permission
from agenthub.home.link import CONNECTING, SETUP_NEEDED, HomeLink
from agenthub.search.embeddings import Embedder

Phase: TypeAlias = Literal["setup_needed", "connecting", "error", "ready"]
Reason: TypeAlias = Literal[
    "ProcessRunning",
    "StartupIncomplete",
    "StartupFailed",
    "StartupComplete",
    "NoActiveConfig",
    "ActiveConfigAvailable",
    "ConfigIdentityUnobserved",
    "ConfigHashesMatch",
    "ConfigActivationPending",
    "ConfigActivationFailed",
    "RequiredDependenciesUnobserved",
]
_Finding: TypeAlias = tuple[Literal["True", "False", "Unknown"], Reason]

_PHASES: dict[str | None, Phase] = {None: "ready", SETUP_NEEDED: "setup_needed", CONNECTING: "connecting"}


class Alive(View):
    status: Literal["healthy"] = "healthy"
    service: Literal["ha-agenthub"] = "ha-agenthub"
    version: str = __version__


class ModelProgress(View):
    name: str
    state: Literal["loading", "failed", "ready"] = Field(description="Loading includes the download")


class Startup(View):
    phase: Phase
    ready: bool
    message: str
    mirrored_entities: int
    models: list[ModelProgress] = Field(description="Those that the hub runs itself. Readiness waits for none")


class Condition(View):
    type: str
    status: Literal["True", "False", "Unknown"]
    reason: Reason


class ConfigIdentity(View):
    active_hash: str | None
    observed_hash: str | None = Field(description="Of the latest version that the hub tried to activate")


class HubStatus(View):
    schema_version: Literal["v1"] = "v1"
    instance_id: str = Field(description="Changes with each start")
    observed_at: datetime
    conditions: list[Condition]
    config: ConfigIdentity


@dataclass(frozen=True)
class StatusRoutes:
    link: HomeLink
    live: LiveConfig
    embedder: Callable[[], Embedder | None]
    clock: Clock
    instance_id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def routes(self) -> list[Route]:
        return [
            Route("GET", "/health", None, self.health),
            Route("GET", "/startup-status", Permission.READY_READ, self.startup, replies={503: Startup}),
            manage("GET", "/status", Permission.READY_READ, self.status),
        ]

    async def health(self) -> Alive:
        """The process is up, whatever the state of Home Assistant."""
        return Alive()

    async def startup(self, response: Response) -> Startup:
        """Tell how far the start has come. It is 503 until the home is mirrored."""
        problem, index, embedder = self.link.problem, self.link.index, self.embedder()
        embeddings = self.live.config.embeddings
        is_local = embeddings.source == "local"
        response.status_code = 503 if problem else 200
        return Startup(
            phase=self._phase,
            ready=not problem,
            message=problem or "The home is mirrored.",
            mirrored_entities=len(index) if index else 0,
            models=[ModelProgress(name=embeddings.local_model, state=embedder.state)] if embedder and is_local else [],
        )

    async def status(self) -> HubStatus:
        """Give the hub's conditions. 200 means only that they could be read; /ready is the probe."""
        active, attempt = self.live.active, self.live.attempt
        started: _Finding = ("True", "StartupComplete")
        if self._phase != "ready":
            started = "False", "StartupFailed" if self._phase == "error" else "StartupIncomplete"
        available: _Finding = ("True", "ActiveConfigAvailable") if active else ("False", "NoActiveConfig")
        # Models and MCP servers are not asked here.
        unobserved: _Finding = ("Unknown", "RequiredDependenciesUnobserved")
        findings: dict[str, _Finding] = {
            "Live": ("True", "ProcessRunning"),
            "StartupComplete": started,
            "ActiveConfigAvailable": available,
            "ConfigConverged": self._convergence(),
            "Ready": next((one for one in (started, available) if one[0] == "False"), unobserved),
        }
        return HubStatus(
            instance_id=self.instance_id,
            observed_at=datetime.fromtimestamp(self.clock(), UTC),
            conditions=[Condition(type=name, status=holds, reason=why) for name, (holds, why) in findings.items()],
            config=ConfigIdentity(
                active_hash=active.runtime_hash if active else None,
                observed_hash=attempt.version.runtime_hash if attempt else None,
            ),
        )

    @property
    def _phase(self) -> Phase:
        return _PHASES.get(self.link.problem, "error")

    def _convergence(self) -> _Finding:
        active, attempt = self.live.active, self.live.attempt
        if not active or not attempt:
            return "Unknown", "ConfigIdentityUnobserved"
        if attempt.error:
            return "False", "ConfigActivationFailed"
        if active.runtime_hash == attempt.version.runtime_hash:
            return "True", "ConfigHashesMatch"
        return "False", "ConfigActivationPending"
