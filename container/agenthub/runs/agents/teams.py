"""Divides a sentence among teams of agents that have different models, and has the teams work."""

import asyncio
from collections.abc import Iterator, Sequence

from agenthub.core.results import Outcome
from agenthub.runs.agents.loop import Loop
from agenthub.understanding.routing.candidates import KIND
from agenthub.understanding.routing.clues import Clues, gather
from agenthub.understanding.routing.moods import Mood
from agenthub.understanding.routing.routes import Hints, Route, Router

MOST_TEAMS = 3
MOST_STRETCHES = 8


def divided(clues: Clues, hints: Hints, router: Router) -> list[tuple[list[int], Route]]:
    """Give each team's stretches and its route, or nothing if one team can take the whole sentence."""
    if len({agent.model for agent in router.agents.by_id.values()}) == 1 or len(clues.stretches) > MOST_STRETCHES:
        return []

    def route(part: list[int]) -> Route | None:
        return router.route(gather(text_of(part, clues), clues.situation), Hints(focus=hints.focus))

    groups: list[tuple[str | None, list[int]]] = []
    for at, stretch in enumerate(clues.stretches):
        own = route([at])
        model = own.agents[0].model if own else None
        stands_alone = (
            stretch.outright
            or stretch.mood is Mood.ASKS
            or bool(own and own.candidates and own.candidates[0].score >= KIND)
        )
        if groups and (model == groups[-1][0] or not stands_alone or own is None):
            groups[-1][1].append(at)
        else:
            groups.append((model, [at]))
    routes = [(part, found) for _, part in groups if (found := route(part))]
    return routes if 1 < len(routes) == len(groups) <= MOST_TEAMS else []


async def work_together(loops: Sequence[Loop], clues: Clues, instead_of_failure: str | None) -> None:
    """Independent teams think at the same time. Their deeds and words still come in the sentence's order."""
    independent = len(loops) > 1 and not (clues.is_ordered or clues.leans_on_context)
    independent &= not loops[0].run.entry.is_over_budget
    # Items and titles may come from what an earlier team finds out.
    asking = (loop for loop in loops if independent and not loop.shaper.fixed_reply(loop.route))
    early = [loop.start_early() for loop in asking if loop is loops[0] or not _takes_text(loop.route)]
    transcript, say = loops[0].transcript, clues.situation.language.replies.say
    try:
        for at, loop in enumerate(loops):
            if at and transcript.speech:
                loop.learn(f"The part before it was answered: {transcript.speech}")
            await loop.work(instead_of_failure)
            if loop is not loops[-1] and (loop.paused or not (loop.faultless or independent)):
                transcript.say(say("rest_skipped"), Outcome.FAILED)
                loop.faultless = False
                return
    finally:
        for task in early:
            task.cancel()
        await asyncio.gather(*early, return_exceptions=True)


def served_by(loops: Sequence[Loop]) -> Iterator[str]:
    """Give the agents whose steps were taken, or else each team's lead."""
    for loop in loops:
        yield from [one.step.agent for one in loop.performed if one.step.agent] or [loop.route.agents[0].id]


def text_of(part: Sequence[int], clues: Clues) -> str:
    return clues.sentence.quote(clues.stretches[part[0]].span.start, clues.stretches[part[-1]].span.stop)


def _takes_text(route: Route) -> bool:
    return any(
        action.has_effects and (action.domains is None or "items" in action.request_type.model_fields)
        for action in route.actions
    )
