"""The routes for replays, outcomes and trials."""

from agenthub.api.catalogue import Route
from agenthub.api.manage.replays import ReplayRoutes
from agenthub.api.manage.trials import TrialRoutes
from agenthub.app.parts import Parts
from agenthub.insights.replays.datasets import Datasets
from agenthub.insights.replays.outcomes import Outcomes
from agenthub.insights.replays.reading import Replays


def replay_routes(parts: Parts) -> list[Route]:
    replays = Replays(parts.records, parts.link.zone, lambda: parts.live.config.diagnostics.redact_traces)
    outcomes = Outcomes(parts.records, parts.turns, parts.clock)
    return [
        *ReplayRoutes(replays, Datasets(replays, parts.turns), outcomes).routes(),
        *TrialRoutes(parts.trials).routes(),
    ]
