"""The words in lexicon.toml, which explains them."""

import tomllib
from importlib.resources import files
from typing import Annotated

from pydantic import BeforeValidator

from agenthub.core.plan import Model
from agenthub.core.text import words

AsWritten = Annotated[frozenset[str], BeforeValidator(str.split)]
Folded = Annotated[frozenset[str], BeforeValidator(words)]


class RewriteWords(Model):
    troubles: Folded
    regrets: Folded
    dispensable: Folded
    doer: str = ""


class SpokenAddresses(Model):
    at: AsWritten
    dot: AsWritten
    endings: AsWritten


class Lexicon(Model):
    abbreviations: AsWritten
    closing_abbreviations: AsWritten
    before_ordinals: AsWritten
    months: AsWritten
    denials: Folded
    late_denials: Folded
    selves: Folded
    courtesies: tuple[str, ...]
    spoken_addresses: SpokenAddresses
    rewriting: dict[str, RewriteWords]


LEXICON = Lexicon.model_validate(tomllib.loads(files("agenthub.wording").joinpath("lexicon.toml").read_text("utf-8")))
