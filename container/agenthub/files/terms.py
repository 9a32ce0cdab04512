"""The forms in which words are indexed and looked for. They are the same for every language."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from agenthub.core.text import words

STEM_LETTERS = 7
SHORTEST_STEM = 3
LONGEST_CODE_LETTERS = 2
_ENDING = re.compile(r"(?:ations?|ungen|ung|ings?|ments?|ies|ied|ed|en|er|ers|es|[aeoy]|(?<!s)s)$")
_UNSPACED = re.compile("([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+)")


def terms(text: str) -> list[str]:
    said = words(text)
    return [*(term for word in said for term in forms(word)), *codes(said)]


def codes(said: Sequence[str]) -> Iterator[str]:
    """Join "E" and "4", which are one code whether they are written E4, E-04 or E 4."""
    for letters, number in pairwise(said):
        if len(letters) <= LONGEST_CODE_LETTERS and letters.isalpha() and (digits := number.lstrip("-")).isdigit():
            yield letters + (digits.lstrip("0") or "0")


@lru_cache(maxsize=20_000)
def forms(word: str) -> tuple[str, ...]:
    if word[-1].isdigit():
        return (re.sub(r"\D", "x", word.lstrip("-")),)
    if not word[0].isalpha():
        return ()
    # Scripts that have no spaces are found by their pairs of letters.
    if len(runs := _UNSPACED.split(word)) > 1:
        pairs = (run[at : at + 2] for run in runs[1::2] for at in range(max(len(run) - 1, 1)))
        return (*pairs, *map(_stem, filter(None, runs[::2])))
    return (_stem(word),)


def _stem(word: str) -> str:
    stem = _ENDING.sub("", word := word.replace("ı", "i"))
    return re.sub(r"(.)\1$", r"\1", stem if len(stem) >= SHORTEST_STEM else word)[:STEM_LETTERS]
