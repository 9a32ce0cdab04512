"""Yes, no and codes, in languages that have no grammar of their own."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from importlib.resources import files

from agenthub.core.plan import Model

SHORTEST_CODE = 3
LONGEST_ANSWER_CHARS = 60


class AnswersEntry(Model):
    """One language's table in short_answers.toml, which explains the fields."""

    yes: tuple[str, ...] = ()
    no: tuple[str, ...] = ()
    around: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    negations: tuple[str, ...] = ()


class ShortAnswers:
    def __init__(self, code: str, politeness: Iterable[str], digits: Mapping[str, int]) -> None:
        tables = tomllib.loads(files("agenthub.language").joinpath("short_answers.toml").read_text(encoding="utf-8"))
        own = AnswersEntry.model_validate(tables.get(code) or tables.get(code.partition("-")[0], {}))
        shared = AnswersEntry.model_validate(tables["all"])
        self._around = own.around
        self._doubts = own.doubts
        self._negations = own.negations
        self._polite = {_letters(phrase) for phrase in politeness if phrase not in own.doubts} - {""}
        self._yes = set(map(_letters, (*own.yes, *shared.yes)))
        self._no = set(map(_letters, (*own.no, *shared.no)))
        self._digits = {_letters(word): str(digit) for word, digit in digits.items() if _letters(word)}
        self._digit = "|".join([*map(re.escape, sorted(self._digits, key=len, reverse=True)), r"\d"])

    def is_yes(self, text: str) -> bool:
        return self._is_only(text, self._yes)

    def is_no(self, text: str) -> bool:
        return self._is_only(text, self._no)

    def is_polite(self, text: str) -> bool:
        """Tell whether the sentence holds a "please" or a "can you", which makes a request of a question."""
        return any(_holds(text, phrase) for phrase in self._polite)

    def has_doubts(self, text: str) -> bool:
        return any(_holds(text, _letters(phrase)) for phrase in self._doubts)

    def has_negation(self, text: str) -> bool:
        return any(_holds(text, _letters(word)) for word in self._negations)

    def cores(self, text: str) -> list[str]:
        """Give an answer as it is, then without the "in" or "the" at either end."""
        core = text.casefold().strip(" .!。！")
        found = [text]
        for word in self._around:
            gap = "" if _is_unspaced(word) else " "
            found += [core.removeprefix(word + gap), core.removesuffix(gap + word)]
        return [one for one in dict.fromkeys(found) if one is text or one != core]

    def code(self, text: str) -> str | None:
        """Read a code that is digits and nothing else, as figures of any script or as words."""
        letters = _letters(text)
        found = re.findall(self._digit, letters)
        if not found or "".join(found) != letters:
            return None
        return "".join(self._digits.get(one) or str(int(one)) for one in found)

    def may_hold_code(self, text: str) -> bool:
        return re.search(f"(?:{self._digit}){{{SHORTEST_CODE}}}", _letters(text)) is not None

    def _is_only(self, text: str, wanted: set[str]) -> bool:
        """Tell whether the text is made of those words, and politeness."""
        letters = _letters(text)
        if len(letters) > LONGEST_ANSWER_CHARS:
            return False
        reached = {(0, False)}
        for at in range(len(letters)):
            for seen in [seen for seen in (False, True) if (at, seen) in reached]:
                fitting = (word for word in wanted | self._polite if letters.startswith(word, at))
                reached |= {(at + len(word), seen or word in wanted) for word in fitting}
        return (len(letters), True) in reached


def _letters(text: str) -> str:
    """Drop spaces and punctuation. Marks stay: in many scripts they are the vowels."""
    return "".join(
        one for one in unicodedata.normalize("NFKC", text).casefold() if unicodedata.category(one)[0] in "LMN"
    )


def _is_unspaced(word: str) -> bool:
    return unicodedata.east_asian_width(word[0]) == "W" or unicodedata.name(word[0], "").startswith("THAI")


def _holds(text: str, letters: str) -> bool:
    """Find a phrase as whole words, or anywhere in a script that has no spaces."""
    if _is_unspaced(letters):
        return letters in _letters(text)
    said = [_letters(word) for word in text.split()]
    return re.search(f" {' ?'.join(map(re.escape, letters))} ", f" {' '.join(said)} ") is not None
