"""Tells which profiles bind a speaker. It follows from where they are and who they are, and never from their words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from agenthub.config.document import Config
from agenthub.config.policies import NO_POLICIES, Policies
from agenthub.config.profiles import ALL_AGENTS, DEFAULT_PROFILE, ModelUse, Profile, as_name
from agenthub.core.errors import InvalidInputError, NotFoundError
from agenthub.core.principal import Origin
from agenthub.home.index import HomeIndex
from agenthub.home.registry import area_of_device

_UNLIMITED = Profile()
_STRICTEST_FIRST: tuple[ModelUse, ...] = ("none", "local", "any")


@dataclass(frozen=True, slots=True)
class Chosen:
    key: str
    profile: Profile
    room: str | None = None
    """What "the speaker's room" is to it."""
    only_limits: bool = False
    """It was asked for where another is in force, so its model and policies do not count."""

    @property
    def rooms(self) -> set[str] | None:
        """Those within its reach. None is the whole home."""
        if self.profile.reach == "home":
            return None
        return {*self.profile.rooms, *([self.room] if self.room and self.profile.reach == "room" else [])}


@dataclass(frozen=True, slots=True)
class Selection:
    """The profiles of one turn. The limits of all bind. Where their model or policies differ, the first wins."""

    chosen: tuple[Chosen, ...] = (Chosen(DEFAULT_PROFILE, _UNLIMITED),)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(one.key for one in self.chosen)

    @property
    def key(self) -> str:
        """The turn's recipe."""
        return self.chosen[0].key

    @property
    def models(self) -> ModelUse:
        return strictest(one.profile.models for one in self.chosen)

    @property
    def model(self) -> str | None:
        return next((one.model for one in self.leading if one.model), None)

    @property
    def leading(self) -> list[Profile]:
        return [one.profile for one in self.chosen if not one.only_limits]

    @property
    def uses_caches(self) -> bool:
        """The caches are the household's: made by its usual agents and models, and judged by any model."""
        if self.model or self.models != "any" or any(one.profile.agents is not None for one in self.chosen):
            return False
        return not any(bound.steers for one in self.leading for bound in one.policies.values())

    def has_agent(self, agent_id: str) -> bool:
        return all(one.profile.agents is None or agent_id in one.profile.agents for one in self.chosen)

    def policies(self, team: Sequence[str]) -> Policies:
        """Give those in force for agents that share one request. An agent's own come before those for all."""
        bound = (one.policies.get(key) for one in self.leading for key in (*team, ALL_AGENTS))
        return reduce(Policies.over, filter(None, bound), NO_POLICIES).in_force


_USUAL = Selection()


def strictest(uses: Iterable[ModelUse]) -> ModelUse:
    return min(uses, key=_STRICTEST_FIRST.index)


def profiles_of(config: Config) -> dict[str, Profile]:
    return {DEFAULT_PROFILE: _UNLIMITED, **config.profiles}


def profile_named(name: str | None, config: Config) -> Selection:
    """For the management API: one profile by itself, by its key or one of its names. None is the default."""
    profiles, wanted = profiles_of(config), as_name(name or DEFAULT_PROFILE)
    by_key = (key for key in profiles if as_name(key) == wanted)
    if key := name if name in profiles else next(by_key, None) or _key_for(wanted, config):
        return Selection((Chosen(key, profiles[key]),))
    raise NotFoundError(f"There is no such profile. There are: {', '.join(profiles)}.")


def check_name(name: str | None, config: Config) -> None:
    """A turn may ask only for a profile that has been given a name."""
    if name and as_name(name) != DEFAULT_PROFILE and not _key_for(as_name(name), config):
        names = (one for profile in config.profiles.values() for one in profile.entrypoints.names)
        raise InvalidInputError(f"profile: must be one of {', '.join((DEFAULT_PROFILE, *names))}")


def select(origin: Origin, config: Config, index: HomeIndex) -> Selection:
    """Give the profiles of the satellite, the room and the user. One that is asked for by name can only narrow them."""
    if not config.profiles:
        return _USUAL
    rooms = _rooms_of(origin, index)
    own, chosen = next(iter(rooms), None), dict[str, Chosen]()
    for key, room in _bound(origin, rooms, config, index):
        chosen.setdefault(key, Chosen(key, config.profiles[key], room or own))
    if named := _key_for(as_name(origin.profile or ""), config):
        chosen.setdefault(named, Chosen(named, config.profiles[named], own, only_limits=bool(chosen)))
    return Selection(tuple(chosen.values()) or (Chosen(DEFAULT_PROFILE, profiles_of(config)[DEFAULT_PROFILE], own),))


def grounded(origin: Origin, config: Config, index: HomeIndex) -> Origin:
    """A satellite that is kept to some rooms is in its own, whichever room the request states."""
    if config.profiles and (own := _rooms_of(origin, index)[:1]) and own != [origin.area_id]:
        at_home = origin.model_copy(update={"area_id": own[0]})
        reaches = (one.rooms for one in select(at_home, config, index).chosen)
        if any(rooms is not None and origin.area_id not in rooms for rooms in reaches):
            return at_home
    return origin


def _bound(origin: Origin, rooms: Sequence[str], config: Config, index: HomeIndex) -> Iterator[tuple[str, str | None]]:
    satellite = index.entity(origin.satellite_id or "")
    devices = {origin.device_id, satellite.device_id if satellite else None}
    entrypoints = [(key, one.entrypoints) for key, one in config.profiles.items()]
    yield from ((key, None) for key, one in entrypoints if not devices.isdisjoint(one.satellites))
    yield from ((key, room) for room in rooms for key, one in entrypoints if room in one.rooms)
    yield from ((key, None) for key, one in entrypoints if origin.user_id in one.users)


def _rooms_of(origin: Origin, index: HomeIndex) -> list[str]:
    """Give every room that the speaker may be in. Where the satellite stands comes before what was stated."""
    satellite = index.entity(origin.satellite_id or "")
    rooms = satellite.area_id if satellite else None, area_of_device(index.devices, origin.device_id), origin.area_id
    return list(dict.fromkeys(filter(None, rooms)))


def _key_for(name: str, config: Config) -> str | None:
    return next((key for key, one in config.profiles.items() if name in one.entrypoints.names), None)
