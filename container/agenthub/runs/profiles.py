"""What a turn's profiles make of its agents, its models, an open question and a refusal."""

import sqlite3
from dataclasses import dataclass, replace

from agenthub.actions.definition import Ready, Refused
from agenthub.actions.grants import Agents, Grant, Scope
from agenthub.actions.profiles import Selection
from agenthub.actions.situation import Situation
from agenthub.config.document import Config
from agenthub.core.plan import Step
from agenthub.core.results import Outcome
from agenthub.runs.agents.orchestrator import Orchestrator
from agenthub.runs.history import PROFILES, mark_of
from agenthub.runs.policies.requests import WithTools
from agenthub.runs.preparing import Preparer
from agenthub.runs.recall import PausedRun
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.routing.clues import gather
from agenthub.understanding.routing.routes import Hints, Router
from agenthub.understanding.times.speech import Speech
from agenthub.understanding.turn import HandedOver, Understanding, understand

_ASKED_UNDER = f"SELECT {PROFILES} FROM turns JOIN traces ON turn = turns.id WHERE run = ? ORDER BY turns.id DESC"


@dataclass(frozen=True, slots=True)
class FixedReply(NotUnderstood):
    """It is said word for word."""

    agent: str | None = None
    """Whose sentence it was."""


def under(profiles: Selection, usual: Orchestrator, config: Config) -> Orchestrator:
    """Give an orchestrator that has only these profiles' agents and models."""
    if not config.profiles:
        return usual
    key = tuple((one.key, one.only_limits) for one in profiles.chosen)
    if key not in usual.narrowed:
        usual.narrowed[key] = narrowed(profiles, usual, config)
    return usual.narrowed[key]


def narrowed(profiles: Selection, usual: Orchestrator, config: Config) -> Orchestrator:
    """As `under`, but also for a profile that is not the config's."""
    models, embeddings = usual.models.within(profiles.models, profiles.model), config.embeddings
    embeds = embeddings.source != "provider" or models.allows(embeddings.provider_model or "")
    router = Router(_agents_of(profiles, usual.router.agents), usual.router.registry)
    return replace(usual, models=models, router=router, meanings=usual.meanings if embeds else None, embeds=embeds)


def _agents_of(profiles: Selection, usual: Agents) -> Agents:
    own = (one for one in usual.by_id.values() if profiles.has_agent(one.id))
    # With no model of their own they take the default, which the profile has replaced.
    agents = Agents(one.model_copy(update={"model": None}) if profiles.model else one for one in own)
    for key, agent in agents.by_id.items():
        if policy := profiles.policies([key]).tools:
            agents.scopes[key] = WithTools(agent, policy)
    return agents


async def if_theirs(waiting: PausedRun | None, situation: Situation, orchestrator: Orchestrator) -> PausedRun | None:
    """A question that was asked under other profiles is not this speaker's to answer, whoever has the wider limits."""
    if waiting is None or not situation.config.profiles:
        return waiting

    def asked_under(db: sqlite3.Connection) -> str | None:
        return next((str(mark) for (mark,) in db.execute(_ASKED_UNDER, (waiting.id,))), None)

    return waiting if await orchestrator.database.read(asked_under) == mark_of(situation.profiles) else None


def with_fixed_reply(understood: Understanding, speech: Speech, agents: Agents, router: Router) -> Understanding:
    """Put a fixed reply in place of what would be refused, or go to a model. What can be done is still done."""
    situation, registry = speech.situation, speech.registry
    sense, profiles = understood.sense, situation.profiles
    if not any(bound.fast_response for one in profiles.leading for bound in one.policies.values()):
        return understood
    if isinstance(sense, tuple):
        prepared = list(map(Preparer(registry=registry, situation=situation, agents=agents).prepare, sense))
        is_open = bool(prepared) and all(isinstance(one, Refused) and not one.wants for one in prepared)
    else:
        is_open = isinstance(sense, NotUnderstood | HandedOver)
    if not is_open:
        return understood
    # The agent's devices are hidden from this speaker, and still tell whose sentence it is. Nothing of them is said.
    unlimited = Speech(understood.safe_text, speech.recent, registry, replace(situation, grant=Grant()))
    if not (agent := _silenced_in(unlimited, agents)):
        route = router.route(gather(unlimited.text, unlimited.situation), Hints())
        agent = route.agents[0].id if route else None
    policy = profiles.policies([agent] if agent else []).fast_response
    return replace(understood, sense=FixedReply(policy.message, Outcome.ANSWERED, agent)) if policy else understood


def _silenced_in(speech: Speech, agents: Agents) -> str | None:
    """Give the agent with a fixed reply to which all of a command belongs. The parser tells better than routing."""
    silenced = sorted({key for one in speech.situation.profiles.leading for key in one.silenced} & {*agents.scopes})
    if not silenced or not isinstance(plan := understand(speech, None, has_model=False).sense, tuple) or not plan:
        return None

    def owns(scope: Scope, step: Step) -> bool:
        ready = speech.prepared(step)
        targets = ready.targets if isinstance(ready, Ready) else ()
        return bool(targets) and scope.has(step.action) and all(map(scope.sees, targets))

    return next((key for key in silenced if all(owns(agents.scopes[key], step) for step in plan)), None)
