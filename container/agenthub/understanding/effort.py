"""Bounds the parser's work on one sentence. A recogniser that repeats a phrase gives it very many readings."""

import re
from dataclasses import dataclass

from agenthub.core.text import Words

MOST_STEPS = 20_000
"""Counted, not timed, so that a sentence means the same on every machine."""
MOST_STEPS_IF_STUCK = 1000
_STUCK = re.compile(r" ((?:\S+ ){2,}?)\1{3}")


class TooInvolvedError(Exception):
    """The whole sentence is to be given up, because the readings so far may not hold the right one."""


@dataclass
class Effort:
    steps: int = 0
    most: int = MOST_STEPS

    def allow_for(self, said: Words) -> None:
        """Four times the same phrase in a row is a recogniser that got stuck. No other turn is to wait for it."""
        if _STUCK.search(f" {' '.join(said)} "):
            self.most = MOST_STEPS_IF_STUCK

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.most:
            raise TooInvolvedError
