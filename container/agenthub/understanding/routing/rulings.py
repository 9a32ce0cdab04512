"""What can be said of a model's call, once it has been held against the sentence."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias


class Verdict(Enum):
    GO = auto()
    ASK = auto()
    """It may be right, and only the speaker can say."""


@dataclass(frozen=True, slots=True)
class Mistake:
    """The model misread the sentence, and may try once more."""

    advice: str
    reply: str = "models.not_done"


@dataclass(frozen=True, slots=True)
class Veto:
    """Nothing that a model could do would be right."""

    speech: str


Ruling: TypeAlias = Verdict | Mistake | Veto

QUESTION = Mistake("The user only asked. Change nothing, and answer the question.", "models.only_asked")
