"""Finds where a policy is bound, and sets up one agent of one profile as a turn would have it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

from agenthub.actions.grants import Fence, Grant
from agenthub.actions.profiles import Selection, profile_named, profiles_of
from agenthub.config.agents import GENERAL_AGENT, Agent
from agenthub.config.policies import NO_POLICIES, Policies, Policy, Rag, ToolSelection
from agenthub.config.profiles import ALL_AGENTS, DEFAULT_PROFILE
from agenthub.core.errors import InvalidInputError, NotFoundError
from agenthub.core.principal import Origin
from agenthub.files.vector_stores import VectorStores
from agenthub.home.index import HomeIndex
from agenthub.home.registry import area_of_device
from agenthub.runs.agents.orchestrator import Orchestrator
from agenthub.runs.profiles import narrowed, under
from agenthub.runs.turns import Lineup, Turns
from agenthub.understanding.routing.clues import Clues, gather
from agenthub.understanding.routing.routes import Hints, Route

POLICY_TYPES: dict[str, type[Policy]] = {
    name: get_args(field.annotation)[0] for name, field in Policies.model_fields.items()
}
_WITHOUT_A_MODEL = ("fast_response", "response_cache")


@dataclass(frozen=True, kw_only=True)
class Binding:
    recipe: str
    decision: str
    policy: Policy
    obstacle: str | None
    """Why no turn can come to it."""
    dependencies: dict[str, bool]
    """Whether each is configured. None is tried."""


@dataclass(frozen=True, kw_only=True)
class Seat:
    """One agent in one profile."""

    profiles: Selection
    orchestrator: Orchestrator
    agent: Agent
    is_for_all: bool
    """No agent was named, so one stands in for all."""
    policies: Policies


@dataclass(frozen=True)
class Bindings:
    turns: Turns
    stores: VectorStores

    async def of(self, kind: str, recipe: str | None = None, decision: str | None = None) -> list[Binding]:
        """With a `decision`, a binding for all agents is listed too, unless that agent has its own."""
        lineup, stores = self.turns.lineup, {one.id for one in await self.stores.all()} if kind == "rag" else set()
        wanted, found = _agent_id(decision, lineup) if decision else None, list[Binding]()
        for key in [profile_named(recipe, lineup.config).key] if recipe else profiles_of(lineup.config):
            profiles = profile_named(key, lineup.config)
            own = under(profiles, lineup.orchestrator, lineup.config)
            bound = {at: one for at, some in profiles.leading[0].policies.items() if (one := getattr(some, kind, None))}
            places = [wanted if wanted in bound else ALL_AGENTS] if wanted else [*bound]
            found += [
                Binding(
                    recipe=key,
                    decision=at,
                    policy=bound[at],
                    obstacle=_obstacle(profiles, own, wanted or at),
                    dependencies=dict(_dependencies(kind, bound[at], own, wanted or at, stores)),
                )
                for at in places
                if at in bound
            ]
        return found

    def seat(self, kind: str, recipe: str | None, decision: str | None, candidate: Policy | None) -> Seat:
        """A candidate is tried in place of what is bound there."""
        lineup = self.turns.lineup
        (chosen,), key = profile_named(recipe, lineup.config).chosen, _agent_id(decision or ALL_AGENTS, lineup)
        if candidate:
            bound = chosen.profile.policies.get(key, NO_POLICIES).model_copy(update={kind: candidate})
            profile = chosen.profile.model_copy(update={"policies": {**chosen.profile.policies, key: bound}})
            chosen = replace(chosen, profile=profile)
        profiles = Selection((chosen,))
        if not any(getattr(chosen.profile.policies.get(at), kind, None) for at in (key, ALL_AGENTS)):
            raise NotFoundError(f"{kind} is not bound to {key} in the profile {chosen.key}.")
        own = narrowed(profiles, lineup.orchestrator, lineup.config)
        agents = own.router.agents.by_id
        agent = agents.get(GENERAL_AGENT, next(iter(agents.values()), None)) if key == ALL_AGENTS else agents.get(key)
        if agent is None:
            raise NotFoundError(f"The profile {chosen.key} has no such agent, or it is switched off.")
        policies = profiles.policies([key])
        return Seat(profiles=profiles, orchestrator=own, agent=agent, is_for_all=key == ALL_AGENTS, policies=policies)

    async def routed(self, seat: Seat, text: str, language: str, index: HomeIndex) -> tuple[Route, Clues]:
        """Route what is said at the profile's first satellite or room. An agent that was named is handed it."""
        (chosen,), agents = seat.profiles.chosen, self.turns.lineup.agents
        entry = chosen.profile.entrypoints
        rooms = (*(area_of_device(index.devices, one) for one in entry.satellites), *entry.rooms)
        room = next(filter(None, rooms), None)
        situation = await self.turns.situation_of(Origin(area_id=room, language=language), index)
        grant = Grant((Fence(replace(chosen, room=room), agents, index),), agents.local, situation.grant.withheld)
        clues, router = gather(text, replace(situation, grant=grant)), seat.orchestrator.router
        route = router.route(clues, Hints())
        if not (route and (seat.is_for_all or seat.agent in route.agents)):
            route = router.route(clues, Hints(), lead=seat.agent)
        assert route
        return route, clues


def _agent_id(decision: str, lineup: Lineup) -> str:
    try:
        return decision if decision in (ALL_AGENTS, *lineup.agents.all) else lineup.agents.named(decision).id
    except InvalidInputError as error:
        raise NotFoundError(f"There is no such agent. There are: {', '.join(lineup.agents.all)}.") from error


def _obstacle(profiles: Selection, own: Orchestrator, decision: str) -> str | None:
    if profiles.key != DEFAULT_PROFILE and not any(profiles.leading[0].entrypoints.pairs()):
        return "Nothing chooses the profile."
    if decision != ALL_AGENTS and decision not in own.router.agents.by_id:
        return "The agent is not in the profile, or is switched off."
    return None


def _dependencies(
    kind: str, policy: Policy, own: Orchestrator, decision: str, stores: set[str]
) -> Iterator[tuple[str, bool]]:
    if kind not in _WITHOUT_A_MODEL:
        agent = own.router.agents.by_id.get(decision)
        yield "model", own.models.has(agent.model) if agent else own.is_available
    if isinstance(policy, Rag):
        yield from ((f"vector_store:{key}", key in stores) for key in policy.vector_store_ids)
    if isinstance(policy, ToolSelection) and policy.method == "meaning":
        yield "embeddings", bool(own.embedder and own.embedder.state == "ready")
