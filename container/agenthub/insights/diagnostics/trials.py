"""A trial: one speaker and one recipe, under the config that was in force when it began."""

import uuid
from collections.abc import Sized
from copy import copy
from dataclasses import dataclass, replace
from typing import Annotated, TypeAlias, TypeVar

from pydantic import Field

from agenthub.actions.profiles import Chosen, Selection, profile_named
from agenthub.config.document import Config
from agenthub.config.profiles import DEFAULT_PROFILE
from agenthub.core.errors import InvalidInputError
from agenthub.core.plan import Model
from agenthub.runs.agents.orchestrator import Orchestrator
from agenthub.runs.hearing import Hearing, Turn
from agenthub.runs.profiles import under
from agenthub.runs.rehearsal import hear_dry
from agenthub.runs.turns import Turns

T = TypeVar("T")
Omitted: TypeAlias = Annotated[T | None, Field(exclude_if=lambda value: value is None)]
"""A value that is left out where it is unknown, or does not apply."""


class Finding(Model, defer_build=True):
    """Its schema is built on first use, which keeps the start quick."""


@dataclass(frozen=True)
class Trial:
    turns: Turns
    turn: Turn
    recipe: Selection

    @classmethod
    def of(cls, turn: Turn, recipe: str | None, turns: Turns) -> "Trial":
        """A recipe is asked for as a turn asks for a profile, so it cannot lift the speaker's own limits."""
        turns, config = copy(turns), turns.lineup.config
        (chosen,) = (selection := profile_named(recipe, config)).chosen
        if chosen.key != DEFAULT_PROFILE:
            name = uuid.uuid4().hex
            turns.lineup = replace(turns.lineup, config=_with_name(name, chosen, config))
            turn = replace(_placed(turn, chosen), profile=name)
        return cls(turns, turn, selection)

    @property
    def config(self) -> Config:
        return self.turns.lineup.config

    @property
    def orchestrator(self) -> Orchestrator:
        """The recipe's own, whoever speaks."""
        return under(self.recipe, self.turns.lineup.orchestrator, self.config)

    async def hear(self, text: str) -> Hearing:
        return await hear_dry(replace(self.turn, text=text), self.turns)

    def check_texts(self, field: str, *texts: str) -> None:
        limit = self.config.diagnostics.max_input_chars
        if any(len(text) > limit for text in texts):
            raise past_the_limit(field, limit, "characters")

    def check_batch(self, field: str, items: Sized) -> None:
        if len(items) > (limit := self.config.diagnostics.max_batch_size):
            raise past_the_limit(field, limit, "items")


def past_the_limit(field: str, limit: int, unit: str) -> InvalidInputError:
    details = {"reason": "input_limit", "field": field, "unit": unit}
    return InvalidInputError(f"{field}: is past the limit of {limit} {unit}", details={**details, "limit": limit})


def _with_name(name: str, chosen: Chosen, config: Config) -> Config:
    """A turn can ask only for a profile that has a name, so the trial's copy of the config lends it one."""
    entrypoints = chosen.profile.entrypoints
    named = entrypoints.model_copy(update={"names": (*entrypoints.names, name)})
    profile = chosen.profile.model_copy(update={"entrypoints": named})
    return config.model_copy(update={"profiles": {**config.profiles, chosen.key: profile}})


def _placed(turn: Turn, chosen: Chosen) -> Turn:
    """If no place is given, it is said at the profile's first satellite, or else in its first room."""
    who, entrypoints = turn.principal, chosen.profile.entrypoints
    if who.device_id or who.satellite_id or who.area_id or who.area_name:
        return turn
    if entrypoints.satellites:
        return replace(turn, principal=replace(who, device_id=entrypoints.satellites[0]))
    return replace(turn, principal=replace(who, area_id=next(iter(entrypoints.rooms), None)))
