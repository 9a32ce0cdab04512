"""How far each way of matching a name is trusted."""

from enum import Enum, auto
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from agenthub.core.plan import Model

Signal: TypeAlias = Literal["levenshtein", "jaro_winkler", "phonetic", "embedding", "alias"]
_Weight: TypeAlias = Annotated[float, Field(ge=0, le=1)]


class Trust(Enum):
    OFF = auto()
    ASK = auto()
    ACT = auto()


class Weights(Model):
    levenshtein: _Weight = Field(default=0.2, description="Names that are one letter off")
    jaro_winkler: _Weight = Field(default=0.2, description="Loosely similar spellings, where little else fits")
    phonetic: _Weight = Field(default=0.15, description="Names that sound alike")
    embedding: _Weight = Field(default=0.3, description="Names that mean the same, as suggestions to a model")
    alias: _Weight = Field(default=0.15, description="Aliases and learned names")

    def trust(self, signal: Signal) -> Trust:
        """No weight makes the hub bolder than it is by default, as a wrong action is worse than a question."""
        weight: float = getattr(self, signal)
        if weight >= getattr(USUAL_WEIGHTS, signal) / 2:
            return Trust.ACT
        return Trust.ASK if weight else Trust.OFF


USUAL_WEIGHTS = Weights()
