"""Tells what a sentence says of the answer before it: wrong, not the one wanted, unclear, or right."""

from typing import Literal, TypeAlias

from agenthub.core.plan import UNDO, Plan
from agenthub.core.text import Words, tokens
from agenthub.language.catalogue import Language
from agenthub.language.cues import Cue, meaning
from agenthub.language.vocabulary import Vocabulary
from agenthub.understanding.answers import is_only

Feedback: TypeAlias = Literal["wrong_answer", "want_different", "need_clarification", "satisfied"]

COMPLAINTS: tuple[Feedback, ...] = ("wrong_answer", "want_different")
STRONGEST_FIRST: tuple[Feedback, ...] = (*COMPLAINTS, "need_clarification", "satisfied")
OPENING_CHARS = 200
_IDLE = meaning("filler opener correction")


def feedback_in(text: str, plan: Plan, language: Language) -> Feedback | None:
    """`plan` is what the parser made of it. Only the opening counts: "tell Sam that's wrong" is no complaint."""
    found = _in_words(text[:OPENING_CHARS], language.vocabulary) if language.has_grammar else set()
    if plan and plan[0].action == UNDO:
        found.add("want_different" if plan[1:] else "wrong_answer")
    return next((kind for kind in STRONGEST_FIRST if kind in found), None)


def _in_words(text: str, vocabulary: Vocabulary) -> set[str]:
    found = tokens(text)
    said = tuple(token.word for token in found)

    def pauses_at(end: int) -> bool:
        return end == len(said) or bool(text[found[end - 1].end : found[end].start].strip())

    starts = _starts(said, vocabulary)
    # "Great room lights on" praises nothing.
    kinds = {
        kind for at in starts for end, kind in vocabulary.feedback.at(said, at) if kind != "satisfied" or pauses_at(end)
    }
    says_no = {Cue.NEGATION} in (cues := vocabulary.cues[said[:1]]) or "no" in vocabulary.answers[said[:1]]
    if says_no and is_only(said, ("no", "cancel"), vocabulary):
        return kinds.intersection(COMPLAINTS)
    # Without the pause, "no lights" is no correction.
    if says_no and not kinds and any(Cue.CORRECTION in one for one in cues) and pauses_at(1):
        return {"want_different"}
    return kinds


def _starts(said: Words, vocabulary: Vocabulary) -> list[int]:
    """Give the places before which there is only "oh", "no" and the like."""
    starts = [0]
    for at in starts:
        starts += {end for end, cues in vocabulary.cues.at(said, at) if cues & _IDLE}.difference(starts)
    return starts
