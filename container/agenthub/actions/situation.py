"""Everything that a sentence is understood, and a call is prepared, against."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from agenthub.actions.grants import Grant
from agenthub.actions.kinds import Kinds
from agenthub.actions.profiles import Selection, select
from agenthub.config.document import Config
from agenthub.core.clock import Clock
from agenthub.core.principal import Origin
from agenthub.core.results import Result
from agenthub.home.index import HomeIndex
from agenthub.language.catalogue import Language


@dataclass(frozen=True, slots=True, kw_only=True)
class PastCall:
    """A call that had effects."""

    turn: int
    action: str
    result: Result | None
    """None if it was interrupted."""
    started_at: float
    ended_at: float
    area_id: str | None
    """Where it was asked for."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Past:
    runs: tuple[tuple[PastCall, ...], ...] = ()
    """The speaker's latest runs that had effects, newest first."""
    commands: tuple[PastCall, ...] = ()
    """Anyone's latest calls on the targets, newest first."""


@dataclass(frozen=True, kw_only=True)
class Situation:
    index: HomeIndex
    language: Language
    config: Config
    clock: Clock
    grant: Grant = field(default_factory=Grant)
    origin: Origin = field(default_factory=Origin)
    ceiling: float = float("inf")
    """Matches that cost more than this are not looked for. The parser tries the cheap ones first."""
    past: Past | None = None
    """Read only for an action that looks back, and only when it is about to be performed."""

    @property
    def owner(self) -> str:
        return self.origin.owner

    @property
    def area_id(self) -> str | None:
        """The speaker's room."""
        return self.origin.area_id

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.index.locale.time_zone)

    def now(self) -> datetime:
        """Give the time on the home's clock."""
        return datetime.fromtimestamp(self.clock(), self.zone)

    def not_found(self, name: str) -> str:
        """Under limits, exposing it would not help. What is withheld still sounds the same as what is not there."""
        reason = "out_of_reach" if self.grant.limits else "unknown_name"
        return self.language.replies.say(f"refusals.{reason}", name=name)

    @cached_property
    def profiles(self) -> Selection:
        return select(self.origin, self.config, self.index)

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.index, self.language.vocabulary)
