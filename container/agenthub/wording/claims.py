"""Tells whether a model says that it did something, so that the journal can be asked whether it did."""

import re
from dataclasses import dataclass
from functools import lru_cache

from agenthub.core.text import Words, words
from agenthub.language.cues import Cue
from agenthub.language.phrases import Phrases, listed
from agenthub.language.vocabulary import GAP, Vocabulary
from agenthub.wording.lexicon import LEXICON

_PAUSE = re.compile(r"[,;:.!…](?!\d)|[()—–]|\s-\s")


@dataclass(frozen=True, slots=True)
class _Claim:
    opening: bool
    rest: Phrases[str] | None
    """What must follow, after any words."""


def claims(sentence: str, vocabulary: Vocabulary) -> bool:
    """Tell whether the sentence says that the assistant did, or is doing, something."""
    clauses = _statements(sentence, vocabulary)
    for number, clause in enumerate(clauses):
        for start in range(len(clause)):
            for end, claim in _index(vocabulary).at(clause, start):
                if (claim.opening and start) or _denied(clause[:start], vocabulary):
                    continue
                if claim.rest is None:
                    if LEXICON.late_denials.isdisjoint(_parts(clause[end:], vocabulary)[0]):
                        return True
                elif any(_holds(later, claim.rest, vocabulary) for later in (clause[end:], *clauses[number + 1 :])):
                    return True
    return False


def _statements(sentence: str, vocabulary: Vocabulary) -> list[Words]:
    """Cut at the pauses, and leave out what asks. "Done, anything else?" still states something."""
    clauses = _PAUSE.split(sentence.partition("¿")[0])
    if "¿" in sentence or not clauses[-1].rstrip("\"'”»“ ").endswith("?"):
        return list(map(words, clauses))
    stated = map(words, clauses[:-1])
    return [said for said in stated if not any(Cue.CONDITION in means for _, means in vocabulary.cues.at(said, 0))]


def _parts(said: Words, vocabulary: Vocabulary) -> list[Words]:
    """Cut at "and" and "but", beyond which a denial does not reach."""
    cuts = [at for at, word in enumerate(said) if any(Cue.AND in means for means in vocabulary.cues[(word,)])]
    return [said[start:end] for start, end in zip((0, *cuts), (*cuts, len(said)), strict=True)]


def _denied(before: Words, vocabulary: Vocabulary) -> bool:
    return not LEXICON.denials.isdisjoint(_parts(before, vocabulary)[-1])


def _holds(said: Words, phrases: Phrases[str], vocabulary: Vocabulary) -> bool:
    return any(any(phrases.at(said, at)) and not _denied(said[:at], vocabulary) for at in range(len(said)))


@lru_cache(maxsize=16)
def _index(vocabulary: Vocabulary) -> Phrases[_Claim]:
    rests: dict[tuple[str, bool, bool], list[str]] = {}
    for opening, phrases in ((False, vocabulary.data.models.claims), (True, vocabulary.data.models.opening_claims)):
        for head, gap, rest in (phrase.partition(GAP) for phrase in phrases):
            rests.setdefault((head, opening, bool(gap)), []).append(rest)
    return Phrases(
        (head, _Claim(opening, listed(rest) if gap else None)) for (head, opening, gap), rest in rests.items()
    )
