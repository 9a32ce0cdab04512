"""Holds profiles and limits against the home and the hub. A misspelt room would otherwise be left with no limits."""

from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from agenthub.actions.profiles import Chosen, Selection
from agenthub.config.document import Config
from agenthub.config.drafts import Fault, Strays
from agenthub.config.profiles import ALL_AGENTS, DEFAULT_PROFILE, Profile
from agenthub.core.errors import HomeRefusedError
from agenthub.core.text import words
from agenthub.files.vector_stores import VectorStores
from agenthub.home.index import HomeIndex
from agenthub.runs.profiles import narrowed
from agenthub.runs.turns import Turns

_WITH_ACTIONS = ("routines", "mcp_servers", "plugins")


@dataclass(frozen=True)
class ProfileChecks:
    turns: Turns
    stores: VectorStores
    users: Callable[[], Awaitable[Mapping[str, str]]]
    """Their names by their ids."""

    @property
    def models(self) -> dict[str, bool]:
        """Give each model that the config names, and whether it is in the house."""
        config, models = self.turns.lineup.config, self.turns.lineup.orchestrator.models
        own = [one.model for one in self.turns.lineup.agents.all.values()]
        own += [one.model for one in config.profiles.values()]
        return {name: models.is_local(name) for name in (models.default, *config.models.fallbacks, *own) if name}

    async def tidied(self, profile: Profile) -> Profile:
        """Take the names of rooms, satellites and users for their ids."""
        if (index := self.turns.link.index) is None:
            return profile
        entry, rooms = profile.entrypoints, {one.id: (one.name, *one.aliases) for one in index.areas()}
        devices = {key: (one.name or "",) for key, one in index.devices.items()}
        satellites = (_device_of(one, index) or _id_of(one, devices) for one in entry.satellites)
        users = {key: (name,) for key, name in (await self._users(entry.users) or {}).items()}
        entrypoints = {
            "satellites": tuple(dict.fromkeys(satellites)),
            "rooms": tuple(dict.fromkeys(_id_of(one, rooms) for one in entry.rooms)),
            "users": tuple(dict.fromkeys(_id_of(one, users) for one in entry.users)),
        }
        reached = tuple(dict.fromkeys(_id_of(one, rooms) for one in profile.rooms))
        return profile.model_copy(update={"entrypoints": entry.model_copy(update=entrypoints), "rooms": reached})

    async def strays(self, before: Config, after: Config) -> Strays:
        """Judge only what is new. A wrong entrypoint is a fault, because the profile would then limit nobody."""
        found: list[Fault] = []
        # The actions of these exist only once the config is active.
        brings_actions = any(getattr(before, one) != getattr(after, one) for one in _WITH_ACTIONS)
        for key, profile in after.profiles.items():
            if profile != (old := before.profiles.get(key, Profile())):
                known = await self.unknown(old, after.agents)
                found += [
                    (("profiles", key, *keys), message)
                    for keys, message in await self.unknown(profile, after.agents)
                    if (keys, message) not in known and not (brings_actions and keys[-1] in ("actions", "tools"))
                ]
        faults = [(keys, f"{message}. Give its id") for keys, message in found if keys[2] == "entrypoints"]
        warnings = [(keys, message) for keys, message in found if keys[2] != "entrypoints"]
        return Strays(faults, [*warnings, *await self._stray_limits(before, after)])

    async def _stray_limits(self, before: Config, after: Config) -> list[Fault]:
        if (index := self.turns.link.index) is None:
            return []
        risky = [one for one in after.risk.risky_entities if one not in before.risk.risky_entities]
        devices = [one for one in after.grants.devices if one not in before.grants.devices]
        users = [one for one in after.grants.users if one not in before.grants.users]
        return [
            *_missing(("risk", "risky_entities"), "entity", risky, [one.id for one in index.entities(risky)]),
            *_missing(("grants", "devices"), "device", devices, index.devices),
            *_missing(("grants", "users"), "user", users, await self._users(users) or users),
        ]

    async def unknown(self, profile: Profile, coming_agents: Collection[str] = ()) -> list[Fault]:
        """Name what it refers to and does not exist. While Home Assistant is away, the home is not judged."""
        index, agents = self.turns.link.index, {*self.turns.lineup.agents.all, *coming_agents}
        faults = [
            *_missing(("agents",), "agent", profile.agents or (), agents),
            *_missing(("policies",), "agent", profile.policies, (ALL_AGENTS, *agents)),
            *_missing(("actions",), "action", self.turns.registry.unknown(profile.actions), ()),
        ]
        for key, bound in profile.policies.items():
            if tools := bound.tools:
                strange = self.turns.registry.unknown((*(tools.allow or ()), *tools.block))
                faults += _missing(("policies", key, "tools"), "action", strange, ())
            if rag := bound.rag:
                stores = [one.id for one in await self.stores.all()]
                faults += _missing(("policies", key, "rag"), "vector store", rag.vector_store_ids, stores)
        if index:
            entry, rooms = profile.entrypoints, [one.id for one in index.areas()]
            faults += _missing(("entrypoints", "satellites"), "device", entry.satellites, index.devices)
            faults += _missing(("entrypoints", "rooms"), "room", entry.rooms, rooms)
            users = await self._users(entry.users) or entry.users
            faults += _missing(("entrypoints", "users"), "user", entry.users, users)
            faults += _missing(("rooms",), "room", profile.rooms, rooms)
            known = [one.id for one in index.entities(profile.entities)]
            faults += _missing(("entities",), "entity", profile.entities, known)
        return faults

    def remarks(self, key: str, profile: Profile) -> Iterator[Fault]:
        """Tell of what is valid, and may not be what was meant."""
        lineup = self.turns.lineup
        if key != DEFAULT_PROFILE and not any(profile.entrypoints.pairs()):
            yield ("entrypoints",), "nothing chooses this profile"
        own = narrowed(Selection((Chosen(key, profile),)), lineup.orchestrator, lineup.config)
        if profile.models == "local" and not own.is_available:
            yield ("models",), "it has no model in the house, so only everyday commands work"

    async def _users(self, wanted: Collection[str]) -> Mapping[str, str] | None:
        """None if they are not needed, or cannot be known."""
        try:
            return await self.users() if wanted else None
        except HomeRefusedError:
            return None


def _missing(keys: tuple[str, ...], kind: str, given: Collection[str], known: Collection[str]) -> list[Fault]:
    return [(keys, f"there is no {kind} {one}") for one in given if one not in known]


def _id_of(given: str, names: Mapping[str, Collection[str]]) -> str:
    found = [key for key, own in names.items() if words(given) in map(words, own)]
    return found[0] if given not in names and len(found) == 1 else given


def _device_of(entity_id: str, index: HomeIndex) -> str | None:
    return entity.device_id if (entity := index.entity(entity_id)) else None
