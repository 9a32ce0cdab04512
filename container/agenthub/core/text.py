"""Cuts sentences and names into comparable words."""

import re
import unicodedata
from dataclasses import dataclass
from typing import TypeAlias

Words: TypeAlias = tuple[str, ...]

_APOSTROPHES = "'’‘`´ʼ"
_TOKEN = re.compile(
    rf"""
      (?:(?<![\w.,-])[-−])? (?: \d+(?:[.,:/]\d+)* | (?<![\w.])\.\d+ )
    | (?i:[ldnscjmt]|qu|jusqu) [{_APOSTROPHES}] (?=[^\W\d_])
    | [^\W\d_][^\W\d_]* (?: [\u0300-\u036f{_APOSTROPHES}]+ [^\W\d_]* )*
    | [%°&+]
    """,
    re.VERBOSE,
)
_DROPPED = dict.fromkeys([*map(ord, _APOSTROPHES), *range(0x300, 0x370)])


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    start: int
    end: int


def fold(text: str) -> str:
    """Remove what speech does not carry: letter case, accents and apostrophes."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return unicodedata.normalize("NFKD", text.translate(_DROPPED)).casefold().translate(_DROPPED).replace("−", "-")


def plain_apostrophes(text: str) -> str:
    return re.sub(f"[{_APOSTROPHES}]", "'", text)


def tokens(text: str) -> list[Token]:
    """Find the words and numbers. "S7" is two of them, as it is when spoken, and so is "l'étage"."""
    return [Token(word, *found.span()) for found in _TOKEN.finditer(text) if (word := fold(found[0]))]


def words(text: str) -> Words:
    return tuple(word for found in _TOKEN.findall(text) if (word := fold(found)))


def searchable(text: str) -> str:
    """Remove letter case, and differences that cannot be seen. Turkish pairs its four i's in its own way."""
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold())
    return " ".join(plain_apostrophes(folded.replace("i\u0307", "i").replace("ı", "i").replace("\0", " ")).split())
