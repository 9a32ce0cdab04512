"""The routing preview: a dry run, with the model that it would come to and all that the rules say of its words."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal

from agenthub.config.agents import Agent, agent_for
from agenthub.core.plan import Plan
from agenthub.core.results import Outcome
from agenthub.core.traces import Path
from agenthub.insights.diagnostics import signals
from agenthub.insights.diagnostics.trials import Finding, Omitted, Trial
from agenthub.llm.messages import ModelError
from agenthub.llm.models import Models
from agenthub.runs.agents.orchestrator import Foresight
from agenthub.runs.hearing import Hearing
from agenthub.runs.profiles import FixedReply
from agenthub.runs.rehearsal import Rehearsal, play_through
from agenthub.understanding.feedback import Feedback
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.routing.routes import Weighing
from agenthub.understanding.turn import HandedOver


class ModelChoice(Finding):
    selection_status: Literal["selected", "not_required", "unavailable"]
    selection_method: Literal["fast_response", "local_parser", "open_question", "cached_plan", "agent_routing"]
    selected_model: Omitted[str] = None
    """The first that would be asked. It is left out unless one is selected."""


class Team(ModelChoice):
    """Agents that share one request. A sentence has several if its parts are for agents with different models."""

    agents: list[str]


class Provenance(Finding):
    sampled: Literal[False] = False
    state_dependent: bool
    """It leans on a conversation, the caches, or which models are up, so a later turn may go otherwise."""


class Signals(Finding):
    """Those in `signal_errors` are null."""

    pii: list[str] | None
    security: list[str] | None
    fact_check: bool
    user_feedback: Feedback | None


class Preview(Rehearsal, ModelChoice, defer_build=True):
    recipe: str
    decision: str | None
    """The agent that it is for."""
    plan: Plan
    """Empty if a model would make it."""
    teams: list[Team]
    agent_scores: dict[str, float]
    """Empty unless routing has chosen the teams."""
    selection_provenance: Provenance
    signals: Signals
    signal_errors: dict[str, Literal["input_limit"]]


class Intent(signals.ByRules):
    recipe: str
    category: str | None
    """The agent that it is for, or that routing puts first if nothing would take it."""
    path: Path
    actions: list[str]
    agent_scores: dict[str, float]


async def preview(text: str, trial: Trial) -> Preview:
    hearing = await trial.hear(text)
    rehearsal, seen = await play_through(hearing)
    is_routed = isinstance(hearing.understood.sense, HandedOver)
    profiles, teams = hearing.request.run.situation.profiles, [_team(one, hearing) for one in seen.teams]
    choice = teams[0] if teams else _without_a_model(hearing, rehearsal.path)
    fixed = profiles.policies(teams[0].agents[:1]).fast_response if teams else None
    is_read = len(text) <= trial.config.diagnostics.max_input_chars
    return Preview(
        **dict(rehearsal) | ({"speech": fixed.message, "outcome": Outcome.ANSWERED} if fixed else {}),
        **choice.model_dump(include=set(ModelChoice.model_fields)),
        recipe=profiles.key,
        decision=next(_deciders(hearing, rehearsal, seen), None),
        plan=tuple(hearing.request.run.plan),
        teams=teams,
        agent_scores=_best_first(await hearing.orchestrator.weigh(hearing.request)) if teams else {},
        selection_provenance=Provenance(state_dependent=bool(trial.turn.conversation_id) or is_routed),
        signals=Signals(
            pii=signals.labels_of(signals.personal(text, hearing).entities) if is_read else None,
            security=signals.security(text).detection_types if is_read else None,
            fact_check=signals.fact_check(hearing).needs_fact_check,
            user_feedback=hearing.feedback,
        ),
        signal_errors={} if is_read else {"pii": "input_limit", "security": "input_limit"},
    )


async def intent(hearing: Hearing) -> Intent:
    rehearsal, seen = await play_through(hearing)
    weighing = await hearing.orchestrator.weigh(hearing.request)
    return Intent(
        recipe=hearing.request.run.situation.profiles.key,
        category=next(iter((*_deciders(hearing, rehearsal, seen), *weighing.ranked)), None),
        path=rehearsal.path,
        actions=[one.step.action for one in rehearsal.steps],
        agent_scores=_best_first(weighing),
    )


def _best_first(weighing: Weighing) -> dict[str, float]:
    return dict(sorted(weighing.scores.items(), key=lambda pair: -pair[1]))


def _deciders(hearing: Hearing, rehearsal: Rehearsal, seen: Foresight) -> Iterator[str]:
    """What no model takes belongs to the agents that look after its targets, or else to those that have its action."""
    if isinstance(sense := hearing.understood.sense, FixedReply) and sense.agent:
        yield sense.agent
    yield from seen.agents
    yield from (agent_for(one.entity_id.partition(".")[0]) for step in rehearsal.steps for one in step.targets)
    router = hearing.orchestrator.router
    for one in (one for one in rehearsal.steps if one.verdict != "refused"):
        yield from (key for key, agent in router.agents.by_id.items() if router.has(agent, one.step.action))


def _without_a_model(hearing: Hearing, path: Path) -> ModelChoice:
    sense = hearing.understood.sense
    if isinstance(sense, FixedReply):
        return ModelChoice(selection_status="not_required", selection_method="fast_response")
    if path is Path.CACHE:
        return ModelChoice(selection_status="not_required", selection_method="cached_plan")
    if isinstance(sense, HandedOver) or (isinstance(sense, NotUnderstood) and sense.outcome is Outcome.NOT_UNDERSTOOD):
        return ModelChoice(selection_status="unavailable", selection_method="agent_routing")
    return ModelChoice(
        selection_status="not_required", selection_method="open_question" if path is Path.ANSWER else "local_parser"
    )


def _team(agents: Sequence[Agent], hearing: Hearing) -> Team:
    ids = [one.id for one in agents]
    if hearing.request.run.situation.profiles.policies(ids[:1]).fast_response:
        return Team(agents=ids, selection_status="not_required", selection_method="fast_response")
    model = next(_askable(hearing.orchestrator.models, agents[0].model), None)
    status: Literal["selected", "unavailable"] = "selected" if model else "unavailable"
    return Team(agents=ids, selection_status=status, selection_method="agent_routing", selected_model=model)


def _askable(models: Models, wanted: str | None) -> Iterator[str]:
    """A turn passes over those that are down, and those that the day's budget no longer pays for."""
    for model in models.in_turn(wanted):
        with suppress(ModelError):
            models.purse.admit(model)
            yield from () if model in models.down else (model,)
