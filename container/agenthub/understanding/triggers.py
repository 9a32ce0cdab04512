"""Sentences that an action has claimed word for word, as a plugin's can."""

from agenthub.actions.definition import Registry
from agenthub.core.plan import Step
from agenthub.core.text import words

_QUESTION_MARKS = frozenset("?¿\N{FULLWIDTH QUESTION MARK}؟")


def triggered(text: str, registry: Registry) -> Step | None:
    """Put as a question, one that has effects is asked about first."""
    claiming = [action for action in registry if action.sentences]
    said = words(text) if claiming else ()
    for action in sorted(claiming, key=lambda action: action.name):
        if step := action.sentences.get(said):
            return step.model_copy(update={"unsure": action.has_effects and not _QUESTION_MARKS.isdisjoint(text)})
    return None
