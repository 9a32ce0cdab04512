"""Bounds the parser's work on one sentence. A recogniser that repeats a phrase gives it very many readings."""

from dataclasses import dataclass

MOST_STEPS = 20_000
"""Counted, not timed, so that a sentence means the same on every machine."""


class TooInvolvedError(Exception):
    """The whole sentence is to be given up, because the readings so far may not hold the right one."""


@dataclass
class Effort:
    steps: int = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            raise TooInvolvedError
