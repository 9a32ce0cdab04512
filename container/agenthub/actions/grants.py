"""A grant: what is left of the home once exposure and every limit have had their say."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace

from agenthub.actions.owners import withheld_calendars
from agenthub.actions.profiles import Chosen, select
from agenthub.config.agents import OUTSIDE_ACTIONS, Agent, built_in
from agenthub.config.document import Config
from agenthub.config.limits import Limits
from agenthub.core.errors import InvalidInputError
from agenthub.core.principal import Origin
from agenthub.home.index import HomeIndex
from agenthub.home.model import OPAQUE_DOMAINS, Entity

BOUND_BY_CLASS_INCLUDES = ("sensor", "binary_sensor", "cover", "number")
_IN_EVERY_PROFILE = ("clock.read",)


class Scope:
    """One set of limits, ready to be asked."""

    def __init__(self, limits: Limits) -> None:
        self._actions = limits.actions
        self._values: dict[str, set[str]] = {}
        for rule in limits.visibility:
            self._values.setdefault(rule.rule_type, set()).add(rule.rule_value)

    def has(self, action: str) -> bool:
        """A name that ends in `.*` stands for all that start with it."""
        return self._actions is None or any(
            action.startswith(name[:-1]) if name.endswith(".*") else action == name for name in self._actions
        )

    def sees(self, entity: Entity) -> bool:
        """An entity must pass each type of rule that is present, unless it is included by id."""
        values = self._values
        if entity.id in values.get("entity_include", ()):
            return True
        if entity.device_class in values.get("device_class_exclude", ()):
            return False
        if entity.domain in BOUND_BY_CLASS_INCLUDES and not self.passes("device_class", entity.device_class):
            return False
        return self.passes("domain", entity.domain) and self.passes("area", entity.area_id)

    def passes(self, facet: str, value: str | None) -> bool:
        values = self._values
        return value in values.get(f"{facet}_include", (value,)) and value not in values.get(f"{facet}_exclude", ())

    def for_action(self, action: str) -> "Scope":
        return self

    def reaches(self, area_id: str | None) -> bool:
        """Tell whether what was set in this room, such as a timer, is within it."""
        return True


class Fence(Scope):
    """A profile's limits: what one of its agents may do, to what is within its reach."""

    def __init__(self, chosen: Chosen, agents: "Agents", index: HomeIndex) -> None:
        self._profile, self._rooms, self._index = chosen.profile, chosen.rooms, index
        super().__init__(Limits(actions=(*self._profile.actions, *_IN_EVERY_PROFILE)))
        listed, silenced = self._profile.agents, self._profile.silenced
        self._silenced = [agents.scopes[key] for key in silenced if key in agents.scopes]
        self._agents = [
            scope for key, scope in agents.scopes.items() if key not in silenced and (listed is None or key in listed)
        ]

    def has(self, action: str) -> bool:
        if super().has(action):
            return True
        by_an_agent = any(agent.has(action) for agent in self._agents)
        if self._profile.agents is not None:
            return by_an_agent
        # Nobody can tell which rooms an outside tool touches.
        if self._rooms is not None and action.startswith(OUTSIDE_ACTIONS):
            return False
        return by_an_agent or not any(agent.has(action) for agent in self._silenced)

    def sees(self, entity: Entity) -> bool:
        is_any = self._profile.agents is None and not self._silenced
        if not (is_any or any(agent.sees(entity) for agent in self._agents)):
            return False
        if self._rooms is None or entity.id in self._profile.entities:
            return True
        # A group, a scene or a script in the room can drive what is outside it.
        return all(
            one.id in self._profile.entities
            or (one.members and one is not entity)
            or (one.area_id in self._rooms and one.domain not in OPAQUE_DOMAINS)
            for one in self._index.expand(entity)
        )

    def for_action(self, action: str) -> "Fence":
        narrowed = copy(self)
        narrowed._agents = [agent for agent in self._agents if agent.has(action)] or self._agents
        return narrowed

    def reaches(self, area_id: str | None) -> bool:
        return self._rooms is None or area_id in self._rooms


@dataclass(frozen=True)
class Grant:
    limits: tuple[Scope, ...] = ()
    """The principal's. All of them bind."""
    agents: tuple[Scope, ...] | None = None
    """One of these must allow a call. None while the agents, between them, allow everything."""
    withheld: frozenset[str] = frozenset()
    """Calendars that are somebody else's, or switched off."""

    @property
    def narrows(self) -> bool:
        return bool(self.limits or self.withheld) or self.agents is not None

    def allows_action(self, action: str) -> bool:
        by_an_agent = self.agents is None or any(agent.has(action) for agent in self.agents)
        return by_an_agent and all(limit.has(action) for limit in self.limits)

    def allows(self, entity: Entity) -> bool:
        return (
            entity.exposed
            and entity.id not in self.withheld
            and all(limit.sees(entity) for limit in self.limits)
            and (self.agents is None or any(agent.sees(entity) for agent in self.agents))
        )

    def for_action(self, action: str) -> "Grant":
        """The same agent must have the action and see its targets."""
        grant = replace(self, limits=tuple(one.for_action(action) for one in self.limits)) if self.limits else self
        return grant if self.agents is None else grant.through(agent for agent in self.agents if agent.has(action))

    def within(self, scope: Scope) -> "Grant":
        return replace(self, limits=(*self.limits, scope))

    def through(self, agents: Iterable[Scope]) -> "Grant":
        return replace(self, agents=tuple(agents))


class Agents:
    """The enabled agents of one config."""

    def __init__(self, agents: Iterable[Agent]) -> None:
        self.all = {agent.id: agent for agent in agents}
        """The disabled ones too."""
        self.by_id = {key: agent for key, agent in self.all.items() if agent.enabled}
        self.scopes = {key: Scope(agent.limits) for key, agent in self.by_id.items()}
        own = {key: agent.limits for key, agent in self.by_id.items() if not agent.is_custom}
        unchanged = own == {key: agent.limits for key, agent in built_in().items()}
        self.local = None if unchanged else tuple(self.scopes[key] for key in own)
        """What binds the local parser. A custom agent sees the whole home by default, so it adds nothing there."""

    def named(self, name: str) -> Agent:
        """Find an enabled agent as people type it: "Light" is `light-agent`."""
        key = "-".join(name.lower().split())
        if agent := self.by_id.get(key) or self.by_id.get(f"{key}-agent"):
            return agent
        raise InvalidInputError(f"agent: must be one of {', '.join(sorted(self.by_id))}")


def grant_for(origin: Origin, config: Config, agents: Agents, index: HomeIndex) -> Grant:
    limits = config.grants.users.get(origin.user_id or ""), config.grants.devices.get(origin.device_id or "")
    withheld = withheld_calendars(origin, config.calendars, index)
    fences = (Fence(one, agents, index) for one in select(origin, config, index).chosen if one.profile.has_limits)
    return Grant((*(Scope(one) for one in limits if one), *fences), agents.local, withheld)
