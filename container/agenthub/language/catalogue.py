"""Finds the language for a turn, and loads each when it is first used."""

import asyncio
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING

from home_assistant_intents import get_languages

from agenthub.language.borrowed import BorrowedReplies, with_entrances
from agenthub.language.codes import subtags, templates_code
from agenthub.language.replies import Replies
from agenthub.language.schema import WordsFile
from agenthub.language.times import Family, TimesFile, TimeWords
from agenthub.language.vocabulary import Vocabulary

if TYPE_CHECKING:
    from agenthub.language.templates import Templates

FALLBACK = "en"
MOST_TEMPLATES_KEPT = 3
"""Each language's templates take 5 to 40 MB. The one that was used longest ago makes room."""
_DATA = files("agenthub.language").joinpath("data")
_FILES = ("words.toml", "times.toml", "replies.toml")


@dataclass(frozen=True)
class Language:
    code: str
    vocabulary: Vocabulary
    replies: Replies
    templates: "Templates | None" = None
    """Home Assistant's sentences: all that a language without a grammar has, and the last resort of one with."""
    has_grammar: bool = True


class Languages:
    def __init__(self) -> None:
        self._available = {one.name for one in _DATA.iterdir() if all(one.joinpath(name).is_file() for name in _FILES)}
        self._grammars: dict[str, Language] = {}
        self._with_templates: dict[str, Language] = {}
        self._loading = asyncio.Lock()

    def offered(self) -> dict[str, bool]:
        """Give each language's code, and whether it has a grammar of its own."""
        return {code: self.has_grammar(code) for code in sorted({*self._available, *get_languages()})}

    def has_grammar(self, tag: str) -> bool:
        return subtags(tag)[0] in self._available

    async def first_of(self, *wishes: str | None) -> Language:
        """Take the first wish that names a language, such as "en-GB". One that is unknown gets English."""
        tag = next((wish for wish in wishes if wish and subtags(wish)[0] not in ("", "auto", "*")), FALLBACK)
        code = templates_code(tag)
        base = subtags(code or tag)[0]
        if code is None or base == FALLBACK:
            return await self._grammar(base if base in self._available else FALLBACK)
        if code not in self._with_templates:
            grammar = await self._grammar(base) if base in self._available else None
            async with self._loading:
                if code not in self._with_templates:
                    self._with_templates[code] = await asyncio.to_thread(_load_templates, code, grammar)
        language = self._with_templates[code] = self._with_templates.pop(code)
        for stale in list(self._with_templates)[:-MOST_TEMPLATES_KEPT]:
            del self._with_templates[stale]
        return language

    async def _grammar(self, code: str) -> Language:
        if code not in self._grammars:
            self._grammars[code] = await asyncio.to_thread(_load, code)
        return self._grammars[code]


def _read(code: str) -> tuple[WordsFile, TimeWords, dict[str, object]]:
    """Each family of sentences has a file of its own in `sentences`, with its tagged phrases and its replies."""
    folder = _DATA.joinpath(code)
    words, times, replies = (_toml(folder.joinpath(name)) for name in _FILES)
    families = {
        file.name.removesuffix(".toml"): Family.model_validate(_toml(file))
        for file in folder.joinpath("sentences").iterdir()
        if file.name.endswith(".toml")
    }
    replies |= {key: value for family in families.values() for key, value in family.replies.items()}
    return WordsFile.model_validate(words), TimeWords(TimesFile.model_validate(times), families), replies


def _toml(file: Traversable) -> dict[str, object]:
    return tomllib.loads(file.read_text(encoding="utf-8-sig"))


@cache
def _load(code: str) -> Language:
    words, times, replies = _read(code)
    return Language(code, Vocabulary(code, words, times), Replies(replies))


def _load_templates(code: str, grammar: Language | None) -> Language:
    # A home that speaks English never pays for hassil and Jinja.
    from agenthub.language.templates import Templates  # noqa: PLC0415

    templates = Templates(code)
    if grammar:
        return replace(grammar, templates=templates)
    words, times, replies = _read(FALLBACK)
    vocabulary = Vocabulary(FALLBACK, with_entrances(words, templates), times)
    return Language(code, vocabulary, BorrowedReplies(replies, templates), templates, has_grammar=False)
