"""Chooses the agents, entities and actions that a model is shown. No model is asked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from agenthub.actions.definition import Action, Registry
from agenthub.actions.grants import Agents
from agenthub.actions.places import here
from agenthub.config.agents import GENERAL_AGENT, OUTSIDE_ACTIONS, Agent
from agenthub.core.plan import DEFER, SCRIPT, UNDO, WATCH
from agenthub.core.text import words
from agenthub.home.model import Entity
from agenthub.language.cues import meaning
from agenthub.understanding.routing import timing
from agenthub.understanding.routing.candidates import BYSTANDER, KIND, Candidate, candidates
from agenthub.understanding.routing.clues import Clues
from agenthub.understanding.routing.examples import Examples
from agenthub.understanding.routing.moods import Mood
from agenthub.understanding.routing.sending import SEND_AGENT, may_be_a_message
from agenthub.understanding.routing.topics import Topic, topics

MOST_AGENTS = 4
MOST_ACTIONS = 10
MOST_TOOLS = 12
"""Of MCP servers and plugins. After a hand-over, three times as many are offered."""
MOST_PER_AGENT = 8
PATTERN_SCORE, REMEMBERED_SCORE, MEANT_SCORE, GENERAL_SCORE = 20, 30, 5.8, 2.8
TIMER_SCORE = 12
OPTION_LISTS = ("options", "hvac_modes", "preset_modes", "source_list", "operation_list", "effect_list", "fan_modes")
# These are offered only with one of the cues, for one of the domains, to their own wording, or after a hand-over.
_SELDOM = {
    name: (meaning(cues), domains.split())
    for name, cues, domains in (
        ("device.operate", "start stop pause resume", "media_player vacuum lawn_mower timer"),
        ("history.why", "why", ""),
        (UNDO, "undo", ""),
        ("name.learn", "names", ""),
        ("name.forget", "names", ""),
        ("name.list", "names", ""),
        ("clock.read", "time date", ""),
        ("calendar.read", "", "calendar"),
        ("calendar.find", "", "calendar"),
        ("people.read", "", "person"),
        ("weather.read", "", "weather"),
        ("humidity.set", "humidity", "humidifier"),
        ("media.skip", "next previous track", ""),
    )
}
# These are offered to their own wording, or if the sentence may be about something other than the home.
_FOR_TALK = ("memory.", "web.")
_STEM = 5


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


@dataclass(frozen=True, slots=True)
class Weighing:
    scores: Mapping[str, float]
    """Of the agents that anything speaks for. They are points that rules give, and no probabilities."""
    floor: float
    candidates: Sequence[Candidate]

    @property
    def ranked(self) -> list[str]:
        """The agents that reach the floor, the best first."""
        return [key for key in sorted(self.scores, key=lambda key: -self.scores[key]) if self.scores[key] >= self.floor]


@dataclass(frozen=True)
class Router:
    agents: Agents
    registry: Registry

    def route(self, clues: Clues, hints: Hints, *, lead: Agent | None = None) -> Route | None:
        """With a `lead`, that agent takes over alone. There is no route if no enabled agent could be meant."""
        about = topics(clues)
        found = candidates(clues, hints.focus, hints.meant_entities, about)
        ranked = (
            [lead] if lead else [self.agents.by_id[key] for key in self._weighed(clues, about, found, hints).ranked]
        )
        if not ranked:
            return None
        team = tuple(agent for agent in ranked if agent.model == ranked[0].model)[:MOST_AGENTS]
        seen = [one for one in found if any(self.sees(agent, one.entity) for agent in team)]
        for agent in team:
            if not any(self.sees(agent, one.entity) for one in seen):
                seen += self._samples(agent, clues)
        offered = {
            action.name: action
            for agent in team
            for action in self._offered(agent, seen, clues, None if lead else about)
        }
        own = [action for action in offered.values() if not action.name.startswith(OUTSIDE_ACTIONS)]
        own.sort(key=lambda action: action.name != SCRIPT)
        served = [action for action in offered.values() if action.name.startswith(OUTSIDE_ACTIONS)]
        kept = own[: None if lead else MOST_ACTIONS] + likeliest(served, clues, MOST_TOOLS * (3 if lead else 1))
        if not any(one.mood is Mood.ASKS for one in clues.stretches):
            changeable = {domain for action in kept for domain in action.domains or ()}
            seen = [one for one in seen if not one.stands_by or one.entity.domain in changeable]
        return Route(team, tuple(seen), tuple(sorted(kept, key=lambda action: action.name)))

    def widened(self, route: Route, clues: Clues, found: Sequence[Candidate]) -> Route:
        """Add entities that the model has looked for, with the agents and actions that they need."""
        model = route.agents[0].model
        owners = (agent for one in found for agent in self.owners(one.entity) if agent.model == model)
        team = tuple(dict.fromkeys((*route.agents, *owners)))
        about = topics(clues)
        actions = (action for agent in team for action in self._offered(agent, found, clues, about))
        by_name = {action.name: action for action in (*route.actions, *actions)}
        return replace(route, agents=team, actions=tuple(by_name.values()))

    def sees(self, agent: Agent, entity: Entity) -> bool:
        return self.agents.scopes[agent.id].sees(entity)

    def has(self, agent: Agent, action: str) -> bool:
        return self.agents.scopes[agent.id].has(action)

    def owners(self, entity: Entity) -> list[Agent]:
        return [agent for agent in self.agents.by_id.values() if not agent.is_custom and self.sees(agent, entity)]

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self.agents.by_id.values())

    def weigh(self, clues: Clues, hints: Hints) -> Weighing:
        """Give the scores by which `route` chooses."""
        about = topics(clues)
        return self._weighed(clues, about, candidates(clues, hints.focus, hints.meant_entities, about), hints)

    def _weighed(self, clues: Clues, about: Sequence[Topic], found: Sequence[Candidate], hints: Hints) -> Weighing:
        scores = dict[str, float]()
        for key, score in self._scores(clues, about, found, hints):
            if key in self.agents.by_id:
                scores[key] = max(score, scores.get(key, 0))
        # Beside a clear favourite, what merely stands in the room brings no agent in.
        targeted = any(one.score >= KIND for one in found) and all(
            one.says_its_target or not one.strange for one in about
        )
        chosen = hints.meant_agents or max(scores.values(), default=0) >= PATTERN_SCORE
        return Weighing(scores, GENERAL_SCORE if targeted or chosen else 0, found)

    def _scores(
        self, clues: Clues, about: Sequence[Topic], found: Sequence[Candidate], hints: Hints
    ) -> Iterator[tuple[str, float]]:
        yield from ((key, REMEMBERED_SCORE) for key in hints.remembered_agents)
        yield from ((key, MEANT_SCORE) for key in hints.meant_agents)
        yield from [(SEND_AGENT, PATTERN_SCORE)] if may_be_a_message(clues) else []
        forms, said = clues.situation.language.vocabulary.forms, clues.sentence.words
        yield from ((key, PATTERN_SCORE) for key in self._examples.nearest(said, clues.situation.language.vocabulary))
        for agent in self.agents.by_id.values():
            for pattern in filter(None, map(words, agent.intent_patterns)):
                runs = (said[start : start + len(pattern)] for start in range(len(said) - len(pattern) + 1))
                if any(all(word in forms(one) for word, one in zip(run, pattern, strict=True)) for run in runs):
                    yield agent.id, PATTERN_SCORE + len(pattern)
        for one in found:
            yield from ((agent.id, one.score) for agent in self.owners(one.entity))
        if timing.names_the_schedule(clues):
            yield timing.TIMER_AGENT, TIMER_SCORE
        elif timing.is_for_later(clues) and not any(one.score >= KIND for one in found):
            yield timing.TIMER_AGENT, GENERAL_SCORE
        if not found or any(one.is_talk or any(name.startswith(_FOR_TALK) for name in one.worded) for one in about):
            yield GENERAL_AGENT, GENERAL_SCORE

    def _samples(self, agent: Agent, clues: Clues) -> list[Candidate]:
        """Give some entities of an agent that was chosen for another reason than its entities: the room's, if any."""
        situation, index = clues.situation, clues.situation.index
        domains = agent.domains or [rule.rule_value for rule in agent.visibility if rule.rule_type == "domain_include"]
        ids = [rule.rule_value for rule in agent.visibility if rule.rule_type == "entity_include"]
        room = here(situation)
        for members in map(index.in_domain, domains):
            near = members & room.entity_ids if room else None
            ids += sorted(islice(near or members, MOST_PER_AGENT))
        new = index.entities(dict.fromkeys(ids))
        allowed = [one for one in new if situation.grant.allows(one) and self.sees(agent, one)]
        return [Candidate(entity, 0) for entity in allowed[:MOST_PER_AGENT]]

    def _offered(
        self, agent: Agent, found: Sequence[Candidate], clues: Clues, about: Sequence[Topic] | None
    ) -> Iterator[Action[Any]]:
        """With no topics to choose by, give all that the agent has."""
        own = [one for one in found if self.sees(agent, one.entity)]
        situation = clues.situation
        for action in self.registry:
            # A device's own tool takes the time, so no model is shown the action that wraps it.
            if action.name == DEFER or not (self.has(agent, action.name) and action.is_offered(situation)):
                continue
            changes_the_home = action.has_effects and "target" in action.request_type.model_fields
            changes_the_home &= action.name != WATCH
            if (changes_the_home and clues.only_asks) or not all(
                one.has(action.name) for one in situation.grant.limits
            ):
                continue
            if about is None or _suits(action, own, clues, about):
                yield action


def likeliest(tools: Sequence[Action[Any]], clues: Clues, most: int) -> list[Action[Any]]:
    """Prefer the tools that share words with the sentence. One in the name counts double."""
    if len(tools) <= most:
        return list(tools)
    said = {word[:_STEM] for word in clues.sentence.words if word not in clues.situation.language.vocabulary.minor}

    def shared(text: str) -> int:
        return len(said.intersection(word[:_STEM] for word in words(text.replace("_", " ").replace(".", " "))))

    return sorted(tools, key=lambda tool: -2 * shared(tool.name) - shared(tool.description))[:most]


def _suits(action: Action[Any], found: Sequence[Candidate], clues: Clues, about: Sequence[Topic]) -> bool:
    if action.name in timing.ON_THE_SCHEDULE:
        return timing.suits(action.name, clues)
    domains = {one.entity.domain for one in found}
    worded = any(action.name in one.worded for one in about)
    if action.name.startswith(_FOR_TALK):
        talks = any(one.is_talk for one in about) or not any(one.points for one in about)
        return worded or (talks and not (action.has_effects and clues.only_asks))
    if action.name in _SELDOM and not worded:
        cues, usual = _SELDOM[action.name]
        suggested = {one.entity.domain for one in found if not one.stands_by or not action.has_effects}
        if cues.isdisjoint(clues.cues) and suggested.isdisjoint(usual):
            return False
    if action.name == "state.read":
        # Beside a plain command it only tempts a weak model to look instead of acting.
        plain = (one.mood is Mood.WISHES and one.outright and clues.is_plain(one) for one in clues.stretches)
        return not (clues.stretches and all(plain))
    if action.name == "mode.set":
        return any(one.entity.texts(name) for one in found if one.score > BYSTANDER + 1 for name in OPTION_LISTS)
    if action.name == "media.play":
        return worded or any(one.strange for one in about)
    return action.domains is None or not domains.isdisjoint(action.domains)
