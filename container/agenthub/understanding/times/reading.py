"""Reads a sentence that may be about time, and decides between that reading and the plain parser's."""

from collections.abc import Callable
from typing import TypeAlias

from agenthub.understanding.parser import Parsed
from agenthub.understanding.times.speech import Speech

Family: TypeAlias = Callable[[Speech], Parsed | None]
"""Reads one family of sentences. It gives None unless it accounts for every word."""

_FAMILIES: tuple[Family, ...] = ()


def parse_with_times(speech: Speech) -> Parsed:
    return next(filter(None, (family(speech) for family in _FAMILIES)), None) or speech.plainly
