"""Tells what may give a lock's or an alarm's code or a password away, and so must not be stored."""

from agenthub.actions.kinds import SECURED_KINDS, SECURING_DOMAINS
from agenthub.actions.lookup import LONGEST_NAME_WORDS
from agenthub.actions.situation import Situation
from agenthub.core.text import words
from agenthub.home.model import Entity

SHORTEST_CODE_DIGITS = 3
SHORTEST_ENDING = 4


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
        or not SECURED_KINDS.isdisjoint(vocabulary.kinds_within(said))
        or any(entity.domain in SECURING_DOMAINS for ids in named for entity in index.entities(ids))
    )


def is_unfit_to_send(text: str, situation: Situation) -> bool:
    """As `may_hold_code`, and in a language with no grammar any three digits in a row are enough."""
    language = situation.language
    has_digits = language.templates and not language.has_grammar and language.templates.answers.may_hold_code(text)
    return bool(has_digits) or may_hold_code(text, situation)


def holds_a_password(entity: Entity) -> bool:
    """Its state must not reach a reply, the journal, a script or a model."""
    return entity.text("mode") == "password"
