"""Turns a model's streamed text into whole sentences that can be spoken."""

import html
import re
import unicodedata

from agenthub.llm.messages import ToolCall
from agenthub.wording.lexicon import LEXICON
from agenthub.wording.markup import RETRACT, Prose

_STOPS = ".!?…"
_SURE_STOPS = "。！？｡।॥؟۔։።။។"
"""These end a sentence even with no space after them."""
_QUOTES = "\"'”’“»«)」』）】"
_MARKS = "*_`~[]"
_CLOSERS = _QUOTES + _MARKS
_SILENT = re.compile(
    "[\x01-\x08\x0e-\x1f\x7f\u200b\u203c\u2049\u20e3\u2139\u2190-\u21ff\u2300-\u23ff\u24c2\u2500-\u27bf\u2934\u2935"
    "\u2b00-\u2bff\u3030\u303d\u3297\u3299\ud800-\udfff\ufe0e\ufe0f\ufeff\ufffd\U0001f000-\U0001faff"
    "\U000e0020-\U000e007f]"
)
"""Emoji, arrows, box drawing and control characters."""
_BULLET = re.compile(r"[-*+•‣–—]|#{1,6}|>+")
_ITEM_NUMBER = re.compile(r"[*_]{0,2}(\d{1,2})[.)][*_]{0,2}")
_IN_URL = r"[^\s<>\"\u3000-\u9fff\uff00-\uffef]"
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\[(?:\^?\d{1,3}|[ xX])]|【[^【】]{0,40}】|!(?=\[)|(?<!\S):[a-z_]{2,30}:(?!\w)", ""),
        (rf"(?i)(?:[a-z]{{2,8}}://|www\.|mailto:){_IN_URL}*(?<![.,;:!?)])", ""),
        (rf"(?<![\w.-])[a-z0-9.-]{{1,80}}\.(?:com|org|net|io|gov|edu|de|fr|es|nl|uk)/{_IN_URL}*(?<![.,;:!?)])", ""),
        (r"\\[()[\]]|\\(?=[^\w\s])|\$\$|~~|[][{}`]", ""),
        (r"(?<![\d ])\*|(?<=\d)\*(?!\d)|(?<= )\*(?! )", ""),
        (r"(?<!\w)_+|(?<!_)_++(?!\w)|(?<!\w)(?<![\u0900-\u0dff])\u200d|(?<!\S)#+(?!\S)", ""),
        (r"\( *\)|(?<![-=:])[-=:]{3,}", ""),
        (r"\s+", " "),
        (r"^[ |,;:]+|(?<![ |])[ |]++$", ""),
        (r" ?\|[ |]*", ", "),
        (r"[:,]? (?=[.,](?: |$))", ""),
    )
]


class Sentences:
    """However the text is cut into chunks, the same sentences come out."""

    def __init__(self) -> None:
        self._prose = Prose()
        self._ready: list[str] = []
        self._words: list[str] = []
        self._word: list[str] = []
        self._stopped = False
        """The word holds a sure stop, and only closing marks may still join it."""
        self._doubtful = False
        """The next word decides whether the last one ended the sentence."""
        self._line_started = False
        self._is_item = False
        self._number: int | None = None
        """The line's only word so far is what the next item of a numbered list would start with."""
        self._next_numbers = {1}

    @property
    def wrote_a_call(self) -> bool:
        """Whether the text held a tool call, or data that looks like one."""
        return self._prose.wrote_a_call

    @property
    def written_calls(self) -> list[ToolCall]:
        """The calls that were well-formed JSON, with a name and arguments."""
        return self._prose.written_calls

    def feed(self, chunk: str) -> list[str]:
        return self._split(self._prose.feed(chunk))

    def end(self) -> list[str]:
        ready = self._split(self._prose.feed("", last=True) + " ")
        self._release(with_stop=self._is_item)
        return ready + self._split("")

    def whole(self, text: str) -> list[str]:
        """Read a text that is not streamed."""
        return self.feed(text) + self.end()

    def _split(self, prose: str) -> list[str]:
        for char in _SILENT.sub(" ", prose):
            is_gap = char.isspace() or char == RETRACT
            if is_gap or (self._stopped and char not in _CLOSERS + _SURE_STOPS):
                self._end_word()
            if char == RETRACT and not self._doubtful:
                self._words = []
            if char in ("\n", RETRACT):
                self._release(with_stop=True)
                self._line_started = self._is_item = False
            elif not is_gap:
                self._word.append(char)
                self._stopped |= char in _SURE_STOPS
        ready, self._ready = self._ready, []
        return ready

    def _end_word(self) -> None:
        word, stopped = "".join(self._word), self._stopped
        self._word, self._stopped = [], False
        if not word:
            return
        if not self._line_started and _BULLET.fullmatch(word):
            self._is_item = True
            return
        self._settle(word)
        if not self._line_started and (item := _ITEM_NUMBER.fullmatch(word)) and int(item[1]) in self._next_numbers:
            self._number = int(item[1])
        self._is_item |= not self._line_started and word.startswith("|")
        self._line_started = True
        ends = stopped or _ends_sentence(word, self._words[-1] if self._words else "")
        self._words.append(word)
        self._doubtful = ends is None or self._number is not None
        if ends and not self._doubtful:
            self._release()

    def _settle(self, word: str) -> None:
        """Decide what the word before this one was."""
        is_date = word.strip(_CLOSERS + _STOPS + ",") in LEXICON.months
        if self._number is not None and not is_date:
            self._next_numbers.add(self._number + 1)
            self._words, self._is_item = [], True
        elif self._doubtful and not is_date and not word.lstrip(_CLOSERS + "(")[:1].islower():
            self._release()
        self._number = None

    def _release(self, *, with_stop: bool = False) -> None:
        sentence = _tidied(" ".join(self._words))
        self._words, self._doubtful, self._number = [], False, None
        if not any(char.isalnum() for char in sentence):
            return
        if with_stop and (last := sentence.rstrip(_QUOTES)[-1]) not in f"{_STOPS}{_SURE_STOPS}:;,：":
            sentence += "。" if unicodedata.name(last, "").startswith(("CJK", "HIRAGANA", "KATAKANA")) else "."
        self._ready.append(sentence)


def clean(text: str) -> str:
    return " ".join(Sentences().whole(text))


def _ends_sentence(word: str, before: str) -> bool | None:
    """Give None if only the next word can tell."""
    bare = word.rstrip(_CLOSERS)
    if not bare or bare[-1] not in _STOPS:
        return False
    if bare.endswith(("..", "…")) or word.rstrip(_MARKS) != bare:
        return None
    if bare[-1] != ".":
        return True
    stem = bare[:-1].lstrip(_CLOSERS + "(¿¡")
    if stem.isdecimal() and len(stem) <= 2:
        return False if before.lower() in LEXICON.before_ordinals else None
    is_letter = len(stem) == 1 and stem.lower() != stem.upper()
    if stem.lower() in LEXICON.closing_abbreviations or (is_letter and before[-1:].isdigit()):
        return None
    return not (is_letter or stem.lower() in LEXICON.abbreviations or re.fullmatch(r"(?:[^\W\d]\.)+[^\W\d]", stem))


def _tidied(sentence: str) -> str:
    sentence = _SILENT.sub(" ", re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), sentence))
    for pattern, replacement in _TIDYING:
        sentence = pattern.sub(replacement, sentence)
    return sentence.strip()
