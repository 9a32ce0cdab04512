"""Finds lock and alarm codes in speech, so that they can be passed on and kept out of everything else."""

import re
from collections.abc import Sequence

from agenthub.actions.kinds import SECURED_KINDS, SECURING_DOMAINS
from agenthub.actions.secrecy import may_hold_code
from agenthub.actions.situation import Situation
from agenthub.core.text import Token
from agenthub.core.text import tokens as tokens_of
from agenthub.language.cues import Cue, meaning
from agenthub.language.vocabulary import Vocabulary

MASK = "****"
SHORTEST_CODE = 3
USUAL_CODE = 4
"""Fewer digits beside such a word as "safe" are more likely an oven's temperature."""
LONGEST_CODE_WORDS = 16
ACTIONS_WITH_CODES = ("lock.set", "alarm.set")
_SECURING = meaning("lock unlock unlatch arm disarm")
_SECURED_IDS = tuple(f"{domain}." for domain in SECURING_DOMAINS)


def split_code(tokens: Sequence[Token], vocabulary: Vocabulary) -> tuple[int, str] | None:
    """Find "with code 1234" at the end of a sentence: where it starts, and the code."""
    said = tuple(token.word for token in tokens)
    for start in range(max(0, len(said) - LONGEST_CODE_WORDS), len(said)):
        for end, role in vocabulary.answers.at(said, start):
            rest = tuple(word for word in said[end:] if {Cue.FILLER} not in vocabulary.cues[(word,)])
            if role == "before_code" and (code := vocabulary.numbers.digits(rest)):
                return start, code
    return None


def masked(text: str, tokens: Sequence[Token], vocabulary: Vocabulary) -> str:
    """Cut a sentence off where a code may begin: after a word such as "pin", or at its first number."""
    said = tuple(token.word for token in tokens)
    numbers = [token for token in tokens if vocabulary.numbers.is_number(token.word)]
    digits = sum(len(token.word) if token.word[-1].isdigit() else 2 for token in numbers)
    cuts = [numbers[0].start] if digits >= SHORTEST_CODE else []
    cuts += [
        tokens[end].start
        for start in range(len(said))
        for end, role in vocabulary.answers.at(said, start)
        if role == "before_code" and end < len(said)
    ]
    return text[: min(cuts)] + MASK if cuts else text


def fit_for_a_model(text: str, situation: Situation, focus: Sequence[str]) -> str:
    """A model needs its numbers, so they are masked only where something else suggests a code."""
    found, vocabulary = tokens_of(text), situation.language.vocabulary
    said = tuple(token.word for token in found)
    starts = range(len(said))
    secures = any(cues & _SECURING for at in starts for _, cues in vocabulary.cues.at(said, at))
    secures |= any(word.kind in SECURED_KINDS for at in starts for _, word in vocabulary.kinds.at(said, at))
    introduced = any(role == "before_code" for at in starts for _, role in vocabulary.answers.at(said, at))
    others = [word for word in said if not (vocabulary.numbers.is_number(word) or vocabulary.cues[(word,)])]
    has_number = any(map(vocabulary.numbers.is_number, said))
    asks = any(Cue.ASK in cues for _, cues in vocabulary.cues.at(said, 0)) or re.search(r"\d\s*[+*/x×]", text)
    if sum(sum(map(str.isdigit, word)) or vocabulary.numbers.is_number(word) for word in said) >= USUAL_CODE:
        secures |= may_hold_code(text, situation) or any(key.startswith(_SECURED_IDS) for key in focus)
    if secures or (has_number and (introduced or not (others or asks))):
        return masked(text, found, vocabulary)
    return text
