"""Reads the answer to an open question, in a language that has no grammar of its own."""

from dataclasses import replace
from typing import TYPE_CHECKING

from agenthub.actions.definition import Registry
from agenthub.actions.lookup import Grade
from agenthub.actions.situation import Situation
from agenthub.core.plan import Pause, Step
from agenthub.core.text import words
from agenthub.understanding.answers import chosen

if TYPE_CHECKING:
    from agenthub.language.templates import Templates


def choice(text: str, pause: Pause, templates: "Templates", registry: Registry, situation: Situation) -> Step | None:
    """Take a name or a room. A sound-alike is not tried, since the index knows only how English sounds."""
    options = list(filter(situation.grant.allows, situation.index.entities(pause.entity_ids)))
    if len(options) < len(pause.entity_ids):
        return None
    strict = replace(situation, ceiling=Grade.PARTIAL)
    steps = (chosen(words(core), pause.step, options, registry, strict) for core in templates.answers.cores(text))
    return next(filter(None, steps), None)
