"""Everything that a sentence is understood, and a call is prepared, against."""

from dataclasses import dataclass, field
from functools import cached_property

from agenthub.actions.grants import Grant
from agenthub.actions.kinds import Kinds
from agenthub.config.document import Config
from agenthub.core.clock import Clock
from agenthub.home.index import HomeIndex
from agenthub.language.catalogue import Language


@dataclass(frozen=True, kw_only=True)
class Situation:
    index: HomeIndex
    language: Language
    config: Config
    clock: Clock
    grant: Grant = field(default_factory=Grant)
    area_id: str | None = None
    """The speaker's room."""
    ceiling: float = float("inf")
    """Matches that cost more than this are not looked for. The parser tries the cheap ones first."""

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.index, self.language.vocabulary)
