"""Saved scripts."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from agenthub.core.plan import Model
from agenthub.core.text import words

LONGEST_SCRIPT_CHARS = 100_000
MOST_SENTENCES = 20


def _has_words(text: str) -> str:
    if not words(text):
        raise ValueError("must have a word in it")
    return text


Wording = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200), AfterValidator(_has_words)]


class Routine(Model):
    name: Wording
    sentences: tuple[Wording, ...] = Field(default=(), max_length=MOST_SENTENCES, description="Each of them runs it")
    script: str = Field(min_length=1, max_length=LONGEST_SCRIPT_CHARS)
    enabled: bool = True
