"""Tells text that may give a lock's or an alarm's code away, and so must not be stored."""

from agenthub.actions.lookup import LONGEST_NAME_WORDS
from agenthub.actions.situation import Situation
from agenthub.core.text import words

SHORTEST_CODE_DIGITS = 3
SHORTEST_ENDING = 4
_SECURED_KINDS = frozenset({"lock", "alarm", "door", "garage", "gate"})
_SECURED_DOMAINS = ("lock", "alarm_control_panel")


def may_hold_code(text: str, situation: Situation) -> bool:
    """Tell whether it speaks of a code or a password, or has a few digits beside something that a code opens."""
    vocabulary, index, said = situation.language.vocabulary, situation.index, words(text)
    if any(role == "before_code" for at in range(len(said)) for _, role in vocabulary.answers.at(said, at)):
        return True
    digits = sum(sum(map(str.isdigit, word)) or vocabulary.numbers.is_number(word) * 2 for word in said)
    if digits < SHORTEST_CODE_DIGITS:
        return False
    endings = tuple(word for word in vocabulary.secured if len(word) >= SHORTEST_ENDING)
    named = (
        names.exactly(said[start:end])
        for names in (index.names, index.hidden_names)
        for start in range(len(said))
        for end in range(start + 1, min(start + LONGEST_NAME_WORDS, len(said)) + 1)
    )
    return (
        any(form in vocabulary.secured or form.endswith(endings) for word in said for form in vocabulary.forms(word))
        or not _SECURED_KINDS.isdisjoint(vocabulary.kinds_within(said))
        or any(entity.domain in _SECURED_DOMAINS for ids in named for entity in index.entities(ids))
    )
