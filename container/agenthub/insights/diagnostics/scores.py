"""The points that routing gives to agents and to entities."""

from collections.abc import Sequence

from agenthub.core.text import words
from agenthub.insights.diagnostics.trials import Finding
from agenthub.runs.hearing import Hearing


class Share(Finding):
    label: str
    points: float
    share: float
    """Of all points that were given. It is no probability."""


class Points(Finding):
    label: str
    points: float
    reaches_threshold: bool


class Relevance(Finding):
    index: int
    score: float
    """Its points, or 0 if routing would not pick it."""
    entity_id: str | None
    """None for what the query does not suggest, which is all that is hidden from the speaker, or is no entity."""


async def agent_points(hearing: Hearing) -> tuple[list[Points], float]:
    """Give every agent of the speaker's profiles, the best first, and the points that one needs to join a team."""
    weighing = await hearing.orchestrator.weigh(hearing.request)
    ranked = weighing.ranked
    keys = dict.fromkeys((*ranked, *weighing.scores, *hearing.orchestrator.router.agents.by_id))
    points = [Points(label=key, points=weighing.scores.get(key, 0), reaches_threshold=key in ranked) for key in keys]
    return sorted(points, key=lambda one: -one.points), weighing.floor


def as_shares(points: Sequence[Points]) -> list[Share]:
    total = sum(one.points for one in points) or 1
    return [Share(label=one.label, points=one.points, share=round(one.points / total, 6)) for one in points]


async def relevances(documents: Sequence[str], hearing: Hearing) -> list[Relevance]:
    """A document is an entity's id, name or alias. Of namesakes, the best counts."""
    weighing = await hearing.orchestrator.weigh(hearing.request)
    names, found = hearing.request.run.situation.index.names, []
    for at, document in enumerate(documents):
        meant = {document.strip().lower(), *names.exactly(words(document))}
        best = next((one for one in weighing.candidates if one.entity.id in meant), None)
        found.append(Relevance(index=at, score=best.score if best else 0, entity_id=best.entity.id if best else None))
    return found
