"""Finds the language for a turn, and loads each when it is first used."""

import asyncio
import re
import tomllib
from dataclasses import dataclass
from importlib.resources import files

from agenthub.language.replies import Replies
from agenthub.language.schema import WordsFile
from agenthub.language.vocabulary import Vocabulary

FALLBACK = "en"
_DATA = files("agenthub.language").joinpath("data")


@dataclass(frozen=True)
class Language:
    code: str
    vocabulary: Vocabulary
    replies: Replies


class Languages:
    def __init__(self) -> None:
        self._available = {folder.name for folder in _DATA.iterdir()}
        self._loaded: dict[str, Language] = {}

    async def first_of(self, *wishes: str | None) -> Language:
        """Take the first wish that names a language, such as "en-GB". One that has no data gets English."""
        codes = (re.split(r"[-_]", wish.strip().lower())[0] for wish in wishes if wish)
        code = next((code for code in codes if code not in ("", "auto", "*")), FALLBACK)
        code = code if code in self._available else FALLBACK
        if code not in self._loaded:
            self._loaded[code] = await asyncio.to_thread(_load, code)
        return self._loaded[code]


def _load(code: str) -> Language:
    words, replies = (
        tomllib.loads(_DATA.joinpath(code).joinpath(name).read_text(encoding="utf-8-sig"))
        for name in ("words.toml", "replies.toml")
    )
    return Language(code, Vocabulary(code, WordsFile.model_validate(words)), Replies(replies))
