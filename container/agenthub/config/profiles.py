"""Profiles: what may be done, and with which models, for some satellites, rooms, users or names."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from agenthub.config.agents import AgentId
from agenthub.config.limits import EntityId
from agenthub.config.models import ModelName, Slug
from agenthub.config.policies import ActionName, Policies
from agenthub.core.plan import Model
from agenthub.core.text import fold

DEFAULT_PROFILE = "default"
"""For the turns that no other is chosen for. It exists, with no limits, even if the config does not have it."""
ALL_AGENTS = "*"

ModelUse: TypeAlias = Literal["any", "local", "none"]
_Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=255)]


def as_name(text: str) -> str:
    """Give a name as it is compared: "Kids' Room" is `kids-room`."""
    return re.sub(r"[\W_]+", "-", fold(text)).strip("-")


def _name(text: str) -> str:
    if (name := as_name(text)) in ("", DEFAULT_PROFILE):
        raise ValueError(f"must have a letter or a digit, and not be {DEFAULT_PROFILE}")
    return name


class Entrypoints(Model):
    """What chooses a profile."""

    satellites: tuple[_Id, ...] = Field(default=(), description="Their device ids")
    rooms: tuple[_Id, ...] = Field(default=(), description="Area ids")
    users: tuple[_Id, ...] = Field(default=(), description="Home Assistant user ids")
    names: tuple[Annotated[_Id, AfterValidator(_name)], ...] = Field(
        default=(), description="What a request may give as its `profile`. With none, it cannot be asked for"
    )

    def pairs(self) -> Iterator[tuple[str, str]]:
        return ((kind, value) for kind, values in self for value in values)


class Profile(Model):
    title: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)] = ""
    entrypoints: Entrypoints = Entrypoints()
    agents: tuple[AgentId, ...] | None = Field(default=None, description="Only what these may do. Null is all")
    actions: tuple[ActionName, ...] = Field(default=(), description="Allowed besides, such as one routine")
    reach: Literal["home", "room", "listed"] = Field(
        default="home", description="The whole home; the speaker's room and what is listed; or only what is listed"
    )
    rooms: tuple[_Id, ...] = Field(default=(), description="Area ids within reach")
    entities: tuple[EntityId, ...] = Field(default=(), description="Within reach, wherever they are")
    custom_sentences: bool = Field(
        default=False, description="Despite `agents` and `reach`, let Home Assistant run its custom sentences"
    )
    models: ModelUse = Field(default="any", description="Any model, only those in the house, or none")
    model: ModelName | None = Field(default=None, description="In place of the default model and each agent's own")
    policies: dict[Literal["*"] | AgentId, Policies] = Field(
        default_factory=dict, description="By agent. Those under * are for each agent that has none of that type"
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.reach == "home" and (self.rooms or self.entities):
            raise ValueError("rooms and entities limit nothing while reach is home")
        if self.models == "none" and self.model:
            raise ValueError("model cannot be used while models is none")
        return self

    @property
    def has_limits(self) -> bool:
        return self.agents is not None or self.reach != "home" or bool(self.silenced)

    @property
    def bars_custom_sentences(self) -> bool:
        return (self.agents is not None or self.reach != "home") and not self.custom_sentences

    @property
    def silenced(self) -> set[str]:
        """The agents that have a fixed reply of their own, and so do nothing."""
        return {
            key
            for key, one in self.policies.items()
            if key != ALL_AGENTS and one.fast_response and one.fast_response.enabled
        }


def _chosen_once(profiles: dict[str, Profile]) -> dict[str, Profile]:
    owners: dict[tuple[str, str], str] = {}
    for key, profile in profiles.items():
        for kind, value in profile.entrypoints.pairs():
            if key == DEFAULT_PROFILE:
                raise ValueError("the default profile takes whatever no other does, so it has no entrypoints")
            if (other := owners.setdefault((kind, value), key)) != key:
                raise ValueError(f"{value} is among the {kind} of both {other} and {key}")
    return profiles


Profiles: TypeAlias = Annotated[dict[Slug, Profile], AfterValidator(_chosen_once)]
