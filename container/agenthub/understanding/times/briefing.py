"""Reads a request for the briefing."""

from agenthub.core.plan import Step
from agenthub.understanding.parser import Parsed
from agenthub.understanding.times.speech import Speech

_TABLE = "briefing"


def read_briefing(speech: Speech) -> Parsed | None:
    """`briefing` tags the words for it, and `glue` all that may stand around them."""
    if speech.find(_TABLE, "briefing") and all(one.tags for one in speech.tagged(_TABLE)):
        return (Step(action="briefing.give"),)
    return None
