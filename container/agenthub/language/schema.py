"""The shape of a language's words.toml."""

from typing import Literal, TypeAlias

from agenthub.core.plan import Model

Texts: TypeAlias = tuple[str, ...]


class NameWords(Model):
    head: Literal["first", "last"]
    """Which end of a name says what the thing is."""
    plural_endings: tuple[tuple[str, str], ...]
    """Pairs of a singular ending and its plural."""
    minor: Texts
    """Words that a name is still whole without."""
    minor_in_places: Texts
    drives: Texts
    """Words for what moves a door: "Garage Opener" is one, and "Garage Freezer" is not."""
    rooms: Texts
    """Rooms that homes have. One that this home lacks is never taken for a mishearing of another name."""
    synonyms: tuple[Texts, ...]


class KindWords(Model):
    one: Texts = ()
    many: Texts = ()


class NumberWords(Model):
    decimal_mark: str
    thousands_mark: str
    counting: Texts
    """From zero upwards."""
    point: Texts
    minus: Texts
    and_a_half: Texts
    zero: Texts
    repeats: dict[str, int]
    percentages: dict[str, float]


class Frame(Model):
    """A sentence with free text in it: `before`, one part, `between`, the other part."""

    action: str
    before: Texts
    between: Texts = ()
    flags: Texts = ()
    """Arguments that this wording sets to true."""
    first: Literal["text", "target"] = "text"
    """Without `between`, this is the only part."""


class ListWords(Model):
    joiners: Texts
    single_items: Texts
    """Items with a joiner inside."""
    quantifiers: Texts
    """Dropped from the start of an item."""


class AnswerWords(Model):
    yes: Texts
    no: Texts
    cancel: Texts
    every: Texts
    ordinals: tuple[Texts, ...]
    last: Texts
    padding: Texts
    """Words around an answer that add nothing to it."""
    before_code: Texts


class WordsFile(Model):
    cues: dict[str, Texts]
    kinds: dict[str, KindWords]
    names: NameWords
    numbers: NumberWords
    colors: dict[str, Texts]
    whites: dict[str, int]
    options: dict[str, Texts]
    option_padding: Texts
    frames: tuple[Frame, ...]
    lists: ListWords
    answers: AnswerWords
