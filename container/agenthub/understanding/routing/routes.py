"""Chooses the agents, entities and actions that a model is shown. No model is asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from agenthub.actions.definition import Action, Registry
from agenthub.actions.grants import Agents
from agenthub.config.agents import GENERAL_AGENT, Agent
from agenthub.core.text import words
from agenthub.home.model import Entity
from agenthub.language.cues import meaning
from agenthub.understanding.routing.candidates import BYSTANDER, NAMED, Candidate, candidates
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.moods import VERBS, Mood

MOST_AGENTS = 4
MOST_ACTIONS = 10
MOST_PER_AGENT = 8
PATTERN_SCORE, REMEMBERED_SCORE, MEANT_SCORE, GENERAL_SCORE = 20, 30, 5.8, 2.8
OPTION_LISTS = ("options", "hvac_modes", "preset_modes", "source_list", "operation_list", "effect_list", "fan_modes")
# These are offered only with one of the cues, or for one of the domains. After a hand-over, all are.
_SELDOM = {
    name: (meaning(cues), domains.split())
    for name, cues, domains in (
        ("device.operate", "start stop pause resume", "media_player vacuum lawn_mower timer"),
        ("history.why", "why", ""),
        ("turn.undo", "undo", ""),
        ("name.learn", "names", ""),
        ("name.forget", "names", ""),
        ("name.list", "names", ""),
        ("clock.read", "time date", ""),
        ("calendar.read", "", "calendar"),
        ("people.read", "", "person"),
        ("weather.read", "", "weather"),
        ("humidity.set", "humidity", "humidifier"),
        ("media.skip", "next previous track", ""),
    )
}


@dataclass(frozen=True, slots=True)
class Hints:
    """What is known beside a sentence's words."""

    focus: Sequence[str] = ()
    remembered_agents: Sequence[str] = ()
    meant_agents: Sequence[str] = ()
    meant_entities: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Route:
    agents: tuple[Agent, ...]
    """The first leads: its model and its limits are used. All of them have that model."""
    candidates: tuple[Candidate, ...]
    actions: tuple[Action[Any], ...]


@dataclass(frozen=True)
class Router:
    agents: Agents
    registry: Registry

    def route(self, clues: Clues, hints: Hints, *, lead: Agent | None = None) -> Route | None:
        """With a `lead`, that agent takes over alone. There is no route if no enabled agent could be meant."""
        found = candidates(clues, hints.focus, hints.meant_entities)
        ranked = [lead] if lead else self._ranked(clues, found, hints)
        if not ranked:
            return None
        team = tuple(agent for agent in ranked if agent.model == ranked[0].model)[:MOST_AGENTS]
        seen = [one for one in found if any(self.sees(agent, one.entity) for agent in team)]
        for agent in team:
            seen += self._samples(agent, seen, clues)
        offered = {
            action.name: action for agent in team for action in self._offered(agent, seen, clues, every=bool(lead))
        }
        kept = list(offered.values())[: None if lead else MOST_ACTIONS]
        return Route(team, tuple(seen), tuple(sorted(kept, key=lambda action: action.name)))

    def widened(self, route: Route, clues: Clues, found: Sequence[Candidate]) -> Route:
        """Add entities that the model has looked for, with the agents and actions that they need."""
        model = route.agents[0].model
        owners = (agent for one in found for agent in self.owners(one.entity) if agent.model == model)
        team = tuple(dict.fromkeys((*route.agents, *owners)))
        actions = (action for agent in team for action in self._offered(agent, found, clues, every=False))
        by_name = {action.name: action for action in (*route.actions, *actions)}
        return replace(route, agents=team, actions=tuple(by_name.values()))

    def sees(self, agent: Agent, entity: Entity) -> bool:
        return self.agents.scopes[agent.id].sees(entity)

    def has(self, agent: Agent, action: str) -> bool:
        return self.agents.scopes[agent.id].has(action)

    def owners(self, entity: Entity) -> list[Agent]:
        return [agent for agent in self.agents.by_id.values() if not agent.is_custom and self.sees(agent, entity)]

    def _ranked(self, clues: Clues, found: Sequence[Candidate], hints: Hints) -> list[Agent]:
        scores = dict[str, float]()
        for key, score in self._scores(clues, found, hints):
            if key in self.agents.by_id:
                scores[key] = max(score, scores.get(key, 0))
        # Beside a clear favourite, what merely stands in the room brings no agent in.
        floor = BYSTANDER + 1 if max(scores.values(), default=0) >= NAMED else 0
        return [self.agents.by_id[key] for key in sorted(scores, key=lambda key: -scores[key]) if scores[key] > floor]

    def _scores(self, clues: Clues, found: Sequence[Candidate], hints: Hints) -> Iterator[tuple[str, float]]:
        yield from ((key, REMEMBERED_SCORE) for key in hints.remembered_agents)
        yield from ((key, MEANT_SCORE) for key in hints.meant_agents)
        forms, said = clues.situation.language.vocabulary.forms, clues.sentence.words
        for agent in self.agents.by_id.values():
            for pattern in filter(None, map(words, agent.intent_patterns)):
                runs = (said[start : start + len(pattern)] for start in range(len(said) - len(pattern) + 1))
                if any(all(word in forms(one) for word, one in zip(run, pattern, strict=True)) for run in runs):
                    yield agent.id, PATTERN_SCORE + len(pattern)
        for one in found:
            yield from ((agent.id, one.score) for agent in self.owners(one.entity))
        pointed = {at for span in (*clues.kinds, *clues.places) for at in span}
        pointed |= {at for naming in clues.named.values() for at in naming.positions}
        free = [one for one in clues.stretches if pointed.isdisjoint(one.span)]
        # A stretch that points at nothing in the home may be about anything.
        if not found or any(one.mood is Mood.ASKS or one.cues.isdisjoint(VERBS) for one in free):
            yield GENERAL_AGENT, GENERAL_SCORE

    def _samples(self, agent: Agent, seen: Sequence[Candidate], clues: Clues) -> list[Candidate]:
        """Give some entities of an agent that was chosen for another reason than its entities."""
        index = clues.situation.index
        if any(self.sees(agent, one.entity) for one in seen):
            return []
        domains = agent.domains or [rule.rule_value for rule in agent.visibility if rule.rule_type == "domain_include"]
        ids = [rule.rule_value for rule in agent.visibility if rule.rule_type == "entity_include"]
        ids += [
            key for domain in domains for _, key in zip(range(MOST_PER_AGENT), index.in_domain(domain), strict=False)
        ]
        allowed = (one for one in index.entities(ids) if clues.situation.grant.allows(one) and self.sees(agent, one))
        return [Candidate(entity, 0) for entity in sorted(allowed, key=lambda one: one.id)[:MOST_PER_AGENT]]

    def _offered(self, agent: Agent, found: Sequence[Candidate], clues: Clues, *, every: bool) -> Iterator[Action[Any]]:
        own = [one for one in found if self.sees(agent, one.entity)]
        situation = clues.situation
        for action in self.registry:
            if not (self.has(agent, action.name) and action.is_offered(situation)):
                continue
            changes_the_home = action.has_effects and "target" in action.request_type.model_fields
            if (changes_the_home and clues.only_asks) or not all(
                one.has(action.name) for one in situation.grant.limits
            ):
                continue
            if every or _suits(action, own, clues):
                yield action


def _suits(action: Action[Any], found: Sequence[Candidate], clues: Clues) -> bool:
    domains = {one.entity.domain for one in found}
    if action.name in _SELDOM:
        cues, usual = _SELDOM[action.name]
        if cues.isdisjoint(clues.cues) and domains.isdisjoint(usual):
            return False
    if action.name == "mode.set":
        return any(one.entity.texts(name) for one in found if one.score > BYSTANDER + 1 for name in OPTION_LISTS)
    return action.domains is None or not domains.isdisjoint(action.domains)
