"""What the routes of diagnostics share: their declaration, their workers and their counters."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import TypeVar

from fastapi import Request

from agenthub.api.catalogue import Route, credential_of
from agenthub.api.manage.diagnostic_shapes import InRecipe
from agenthub.api.manage.wire import ROOT, manage
from agenthub.core.principal import Permission
from agenthub.insights.diagnostics.trials import Trial
from agenthub.insights.diagnostics.workers import Tally, Workers
from agenthub.runs.turns import Turns

T = TypeVar("T")

DEADLINE_S = 120
LARGEST_BODY_BYTES = 2 * 1024 * 1024
"""Room for a whole batch of the longest texts, by default."""


def invocation(path: str, endpoint: Callable[..., Awaitable[object]]) -> Route:
    permission = Permission.CLASSIFY_INVOKE
    return manage("POST", path, permission, endpoint, only_reads=True, largest_body_bytes=LARGEST_BODY_BYTES)


@dataclass(frozen=True)
class Diagnosing:
    turns: Turns
    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    """By route, since the hub started."""
    _previews: Workers = field(default_factory=Workers)
    _others: Workers = field(default_factory=Workers)

    def trial(self, body: InRecipe, request: Request) -> Trial:
        return Trial.of(body.as_turn(credential_of(request)), body.recipe, self.turns)

    async def run(
        self,
        body: InRecipe,
        request: Request,
        work: Callable[[Trial], Coroutine[None, None, T]],
        *,
        is_preview: bool = False,
    ) -> T:
        with self.tallies[request.url.path.rpartition(f"{ROOT}/")[2]].counting():
            settings = (trial := self.trial(body, request)).config.diagnostics
            workers, timeout_s = (
                (self._previews, settings.preview_timeout_s) if is_preview else (self._others, DEADLINE_S)
            )
            return await workers.run(lambda: work(trial), settings.workers, timeout_s)
