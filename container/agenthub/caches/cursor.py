"""Walks through a JSON file without holding all of it. `json.load` takes ten times its size, and stops every turn."""

import json
import re
from codecs import getreader
from collections.abc import Iterator
from typing import BinaryIO

_DECODER = json.JSONDecoder()
_NO_SPACE = re.compile(r"[^ \t\r\n]")


class Cursor:
    """Whatever is not JSON raises ValueError. So may a value that is longer than `ahead_chars`."""

    def __init__(self, file: BinaryIO, ahead_chars: int) -> None:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        self._file, self._ahead_chars = getreader(encoding)(file), ahead_chars
        self._text, self._at, self._has_more = "", 0, True

    def peek(self) -> str:
        """Move past white space, and give the next character. At the end there is none."""
        while True:
            self._at = found.start() if (found := _NO_SPACE.search(self._text, self._at)) else len(self._text)
            if not self._has_more or len(self._text) - self._at >= self._ahead_chars:
                return self._text[self._at : self._at + 1]
            more = self._file.read(self._ahead_chars)
            self._text, self._at, self._has_more = self._text[self._at :] + more, 0, bool(more)

    def value(self) -> tuple[object, str]:
        """Take a whole value. Give it with its JSON."""
        self.peek()
        start = self._at
        value, self._at = _DECODER.raw_decode(self._text, start)
        return value, self._text[start : self._at]

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stop before each member, which the caller must take."""
        self._take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._take(",")
                yield
        self._take(closing)

    def fields(self) -> Iterator[str]:
        """Give an object's keys. The caller must take each one's value."""
        for _ in self.members("{", "}"):
            if not isinstance(key := self.value()[0], str):
                raise ValueError("a key must be text")
            self._take(":")
            yield key

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            raise ValueError(f"expected {mark}")
        self._at += 1
