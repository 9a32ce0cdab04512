"""Cuts a model's written answer into sentences and lines, with its Markdown left as it is."""

import re

from agenthub.llm.messages import ToolCall
from agenthub.wording.cleaning import Sentences, clean
from agenthub.wording.markup import NOT_PROSE, THOUGHT_START

_LINE = re.compile(r"\s*\S[^\n]*(?=\n)")
_SENTENCE = re.compile(r"\s*\S[^\n]*?(?:(?<=[^\d\s][.!?…])(?= )|(?=\n))")
_FENCE = re.compile(r"\s*(?:```[^`]*|~~~.*)")
_INLINE_CODE = re.compile(r"`[^`]*`")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Passages:
    """Each brings the white space before it. From a tool call written as text on, the answer is read as speech is."""

    def __init__(self) -> None:
        self._text = ""
        self._started = self._in_code = False
        self._code: set[str] = set()
        self._rest: Sentences | None = None

    @property
    def wrote_a_call(self) -> bool:
        return bool(self._rest and self._rest.wrote_a_call)

    @property
    def written_calls(self) -> list[ToolCall]:
        return self._rest.written_calls if self._rest else []

    def plain(self, passage: str) -> str:
        """Give what a passage says. Code says nothing."""
        return "" if passage in self._code else clean(passage)

    def feed(self, chunk: str) -> list[str]:
        if self._rest:
            return self._rest.feed(chunk)
        self._text += _UNSTORABLE.sub("", chunk)
        ready = []
        while not self._rest and (found := (_LINE if self._in_code else _SENTENCE).match(self._text)):
            if not self._in_code and (thought := THOUGHT_START.match(self._text)):
                _, closed, after = self._text.partition(f"</{thought[1]}>")
                if not closed:
                    break
                self._text = after
            else:
                ready += self._take(found[0])
        return ready

    def end(self) -> list[str]:
        ready = self.feed("\n")
        return ready + self._rest.end() if self._rest else ready

    def _take(self, passage: str) -> list[str]:
        if not self._in_code and NOT_PROSE.search(_INLINE_CODE.sub("", passage)):
            self._rest = Sentences()
            return self._rest.feed(self._text)
        self._text = self._text[len(passage) :]
        is_fence = bool(_FENCE.fullmatch(passage))
        if not self._started:
            self._started, passage = True, f"\n\n{passage.lstrip()}"
        if self._in_code or is_fence:
            self._code.add(passage)
        self._in_code ^= is_fence
        return [passage]
