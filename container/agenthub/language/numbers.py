"""Numbers, as digits and as words."""

import re
from functools import lru_cache

from text_to_num import text2num  # type: ignore[import-untyped]

from agenthub.core.text import Words, fold
from agenthub.language.phrases import Phrases
from agenthub.language.schema import NumberWords

LONGEST_NUMBER_WORDS = 7


class Numbers:
    def __init__(self, code: str, data: NumberWords) -> None:
        self._code = code
        self._data = data
        self.halves = Phrases((phrase, 0.5) for phrase in data.and_a_half)
        self._digits = re.compile(rf"-?(\d{{1,3}}({re.escape(data.thousands_mark)}\d{{3}})+|\d*([.,]\d+)?)")
        self._accents = [(fold(word), word) for word in data.accents]
        self._twins = {fold(word): str(number) for number, word in enumerate(data.counting)}
        self._point, self._minus, self._zero = (set(map(fold, said)) for said in (data.point, data.minus, data.zero))
        self._twins |= {digits: word for word, digits in self._twins.items()}

    def twin(self, word: str) -> str | None:
        """Give "1" for "one", and "one" for "1": a name may hold either."""
        return self._twins.get(word)

    def is_number(self, word: str) -> bool:
        return word[-1].isdigit() or self._spelled(word) is not None

    def at(self, said: Words, start: int) -> tuple[int, float] | None:
        """Read the longest number that starts here, and give its end."""
        sign = -1 if said[start] in self._minus else 1
        if not (whole := self._whole(said, start + (sign < 0))):
            return None
        end, value = whole
        if half := next(self.halves.at(said, end), None):
            end, value = half[0], value + half[1]
        elif end + 1 < len(said) and said[end] in self._point:
            digit = self._twins.get(said[end + 1], "") if said[end + 1].isalpha() else said[end + 1]
            if digit.isdecimal() and len(digit) <= 2:
                end, value = end + 2, value + float(f"0.{digit}")
        return end, sign * value

    def wholes(self, said: Words, start: int) -> list[tuple[int, int]]:
        """Give every whole number that starts here, with its end: "twenty five" may also be 20, and then a 5."""
        if not (longest := self._whole(said, start)):
            return []
        found = (self._whole(said[:end], start) for end in range(longest[0], start, -1))
        return list(dict.fromkeys((one[0], int(one[1])) for one in found if one and one[1] >= 0 and one[1] % 1 == 0))

    def digits(self, said: Words) -> str | None:
        """Read a code, however it is grouped: "1234", "one two three four", "twelve thirty-four"."""
        code, at = "", 0
        while at < len(said):
            word, repeat = said[at], 1
            if word in self._data.repeats and at + 1 < len(said):
                word, repeat, at = said[at + 1], self._data.repeats[word], at + 1
            if re.fullmatch(r"[0-9][0-9.,]*", word):
                code, at = code + re.sub(r"\D", "", word) * repeat, at + 1
            elif word in self._zero:
                code, at = code + "0" * repeat, at + 1
            elif whole := self._whole(said, at):
                code, at = code + str(int(whole[1])) * repeat, whole[0]
            else:
                return None
        return code or None

    def say(self, value: float) -> str:
        return f"{round(value, 2) + 0:.2f}".rstrip("0").rstrip(".").replace(".", self._data.decimal_mark)

    def _spelled(self, phrase: str) -> int | None:
        for plain, accented in self._accents:
            phrase = phrase.replace(plain, accented)
        return _spelled(phrase, self._code)

    def _whole(self, said: Words, start: int) -> tuple[int, float] | None:
        if start >= len(said):
            return None
        word = said[start]
        if word[-1].isdigit():
            if len(word) > 12 or not (found := self._digits.fullmatch(word)):
                return None
            return start + 1, float(word.replace(self._data.thousands_mark, "") if found[2] else word.replace(",", "."))
        if self._spelled(word) is None:
            return None
        for end in range(min(start + LONGEST_NUMBER_WORDS, len(said)), start, -1):
            ends_well = self._spelled(said[end - 1]) is not None
            if ends_well and (value := self._spelled(" ".join(said[start:end]))) is not None:
                return end, value
        return None


@lru_cache(maxsize=4096)
def _spelled(phrase: str, code: str) -> int | None:
    try:
        return int(text2num(phrase, code)) if phrase[0].isalpha() else None
    except ValueError:
        return None
