"""The words and replies of a language that has only Home Assistant's templates: English, with what those can add."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from agenthub.core.text import words
from agenthub.language.replies import Replies
from agenthub.language.schema import WordsFile

if TYPE_CHECKING:
    from agenthub.language.templates import Templates

_ENTRANCES = ("garage", "gate", "door")
# Each of our replies that one of Home Assistant's errors can stand for, and that error's names for our values.
_ERRORS: Mapping[str, tuple[str, Mapping[str, str]]] = {
    "not_understood": ("no_intent", {}),
    "refusals.unknown_name": ("no_entity", {"entity": "name"}),
    "refusals.unknown_place": ("no_area", {"area": "place"}),
    "refusals.unsupported": ("feature_not_supported", {}),
    "schedule.none.timer": ("timer_not_found", {}),
    "schedule.no_such.timer": ("timer_not_found", {}),
    "schedule.which": ("multiple_timers_matched", {}),
    "questions.which": ("duplicate_targets", {}),
    "questions.which_of_many": ("duplicate_targets", {}),
}
# Replies that can do without English.
_NEUTRAL = {
    "cancelled": "OK.",
    "join.or": "{head}, {last}",
    "names.in_area": "{name} ({area})",
    "schedule.rings.timer": "Timer.",
    "schedule.rings.named_timer": "Timer: {name}.",
}


class BorrowedReplies(Replies):
    def __init__(self, english: Mapping[str, object], templates: "Templates") -> None:
        super().__init__({**english, **_NEUTRAL})
        self._responses = templates.responses

    def say(self, key: str, /, *, many: bool = False, **values: object) -> str:
        english = super().say(key, many=many, **values)
        if key not in _ERRORS:
            return english
        error, names = _ERRORS[key]
        own = self._responses.error(error, **{theirs: values[ours] for theirs, ours in names.items()})
        if own and key.startswith("questions."):
            # The error only says that several fit. What follows it asks.
            return f"{own.rstrip('.。')}. " + (f"{values['options']}?" if "options" in values else english)
        return own or english


def with_entrances(english: WordsFile, templates: "Templates") -> WordsFile:
    """Add the language's words for a way into the house, so that a gate without a class is known by its name."""
    kinds = dict(english.kinds)
    for kind in _ENTRANCES:
        own = filter(words, templates.words_for(kind))
        kinds[kind] = kinds[kind].model_copy(update={"one": (*kinds[kind].one, *own)})
    return english.model_copy(update={"kinds": kinds})
