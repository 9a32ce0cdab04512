"""The shape of a language's words.toml."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, Field

from agenthub.core.plan import Model

_INNERMOST_GROUP = re.compile(r"\(([^][()]*)\)|\[([^][()]*)]")


def _wordings(phrase: str) -> Iterator[str]:
    """Spell out "(a|b)", which is either, and "[a|b]", which may also be nothing."""
    if group := _INNERMOST_GROUP.search(phrase):
        for choice in (f"|{group[2]}" if group[1] is None else group[1]).split("|"):
            yield from _wordings(phrase[: group.start()] + choice + phrase[group.end() :])
    elif set(phrase) & set("()[]|"):
        raise ValueError(f"the brackets do not match in {phrase!r}")
    else:
        yield " ".join(phrase.split())


def _spelled_out(phrases: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(wording for phrase in phrases for wording in _wordings(phrase)))


Texts: TypeAlias = Annotated[tuple[str, ...], AfterValidator(_spelled_out)]


class NameWords(Model):
    head: Literal["first", "last"]
    """Which end of a name says what the thing is."""
    compound_links: Texts = ()
    """In a language that writes "kitchenlight" as one word, the letters that may join the two; "" for none."""
    false_endings: Texts = ()
    """Ends of words that only seem to end in a kind: a "Monitor" is no "Tor"."""
    verb_endings: Texts = ()
    """Pronouns that are written on to the end of a verb."""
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
    accents: Texts = ()
    """Number words, or parts of them, that have an accent or an ß."""
    percentages: dict[str, float]
    degrees: dict[str, float] = Field(default_factory=dict)
    """Amounts with no number word in them: "a degree"."""


class Frame(Model):
    """A sentence with free text in it: `before`, one part, `between`, the other part, `after`. "" fits anywhere."""

    action: str
    before: Texts = ("",)
    between: Texts = ()
    after: Texts = ("",)
    args: dict[str, str | bool] = Field(default_factory=dict)
    """Arguments that this wording implies."""
    follows: bool = False
    """It continues a turn with the same action, and takes that turn's target: "and eggs as well"."""
    first: Literal["text", "target"] = "text"
    """Without `between`, this is the only part."""
    groceries: bool = False
    """The wording is about a list only if every item is a known grocery: "we need eggs"."""


class ListWords(Model):
    joiners: Texts
    single_items: Texts
    """Items with a joiner inside."""
    groceries: Texts
    """Things that are whole by themselves, so that the next word starts another item: "eggs bread and milk"."""
    ingredients: Texts
    """Things that are items too, but often only describe the next word: "chicken soup"."""
    quantifiers: Texts
    """Dropped from the start of an item."""
    asides: Texts = ()
    """Dropped from either end of an item: "um", "please"."""
    without: Texts = ()
    """The only negations that an item can hold: "bread without seeds"."""
    shopping: Texts = ()
    """Names of the list that groceries go on when none is named."""


class Day(Model):
    day: int | None = None
    """Days from today."""
    weekday: int | None = None
    """0 is Monday."""
    days: int = 1
    said: Texts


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


class RemarkWords(Model):
    harmless: Texts = ()
    """All that a remark can be made of when only a pause parts it from a command. None may retract or quote."""
    before_places: Texts = ()
    """After one of these, even a reason can hold only harmless words, since any other may be a room."""
    acknowledgements: Texts = ()
    """Whole sentences that only approve, though they look like commands: "spot on"."""


class MemoryWords(Model):
    common: Texts = ()
    """Words that do not tell what a sentence is about, besides `names.minor` and the question words."""
    secured: Texts = ()
    """Words for a code, or for what one opens, besides the kinds. A text with one and a number is not stored."""
    not_facts: Texts = ()
    """A text that starts with one of these is no fact: "remember *to* call Sam"."""
    for_everyone: Texts = ()
    """After a fact and a pause, these give it to the household."""
    whereabouts: Texts = ()
    """How a question starts that a memory may answer when no device does: "where is"."""


class ModelWords(Model):
    claims: Texts
    """How a model says that it has done, or is doing, something. Three dots stand for any words."""
    opening_claims: Texts
    """Those that count only at the start of a sentence or after a pause: "Done"."""
    then: Texts
    """Words with which a speaker puts the parts of a request in order."""


class FeedbackWords(Model):
    """How a sentence opens that judges the answer before it."""

    wrong_answer: Texts = ()
    want_different: Texts = ()
    need_clarification: Texts = ()
    satisfied: Texts = ()
    """These count only before a pause or the end."""


class WordsFile(Model):
    cues: dict[str, Texts]
    misheard: dict[str, Texts]
    """What recognisers write for a cue. These count only when the sentence makes no sense otherwise."""
    repairable_verbs: Texts
    """An unknown first word that is one slip from exactly one of these is taken for it."""
    past_verbs: Texts = ()
    """Forms that only an accent tells from a command: "apagué". Written with it, they forbid acting."""
    question_words: Texts = ()
    """Free text that starts with one of these is a question, and neither an item nor a fact."""
    contracted_verbs: Texts = ()
    """Endings, written with their apostrophe, that make a name the subject of a statement: "the light's off"."""
    no_negates_verbs: bool = True
    """False if a correction that is also a negation cannot negate a verb, as in "no turn it off"."""
    days: tuple[Day, ...]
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
    remarks: RemarkWords = RemarkWords()
    memory: MemoryWords = MemoryWords()
    models: ModelWords
    feedback: FeedbackWords = FeedbackWords()
