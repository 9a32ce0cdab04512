"""What the rules that turns use make of a text. A rule holds or does not, so none gives a confidence."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Literal, TypeAlias

from agenthub.insights.diagnostics.trials import Finding
from agenthub.insights.reasons import placed_words
from agenthub.runs.hearing import Hearing
from agenthub.understanding.codes import MASK, fit_for_a_model
from agenthub.understanding.feedback import COMPLAINTS, Feedback
from agenthub.understanding.routing.clues import gather
from agenthub.wording.flags import Flag, injections, personal_data, starred

POSSIBLE_CODE = "possible_code"

FactReason: TypeAlias = Literal["about_the_home", "plan_reads"]


class TextSpan(Finding):
    label: str
    start: int
    """In bytes of UTF-8, from the start of the text as it was sent."""
    end: int
    text: str


class ByRules(Finding):
    method: Literal["rules"] = "rules"


class PersonalData(ByRules):
    has_pii: bool
    entities: list[TextSpan]
    masked_text: str


class Security(ByRules):
    is_jailbreak: bool
    detection_types: list[str]
    spans: list[TextSpan]


class FactCheck(ByRules):
    needs_fact_check: bool
    reasons: list[FactReason]


class UserFeedback(ByRules):
    feedback_type: Feedback | None
    counts_against_last_turn: bool
    """Said in a turn, it takes the sentence before it out of the caches."""


def personal(text: str, hearing: Hearing) -> PersonalData:
    flags, request = personal_data(text), hearing.request
    masked = starred(text, flags)
    # The journal cuts off any sentence with a long number that was not understood. Only some of those suggest a code.
    if request.text != text and (shown := fit_for_a_model(text, request.run.situation, request.recent.focus)) != text:
        start = len(shown.removesuffix(MASK))
        flags.append(code := Flag(POSSIBLE_CODE, start, len(text), text[start:]))
        masked = starred(masked, [code])
    return PersonalData(has_pii=bool(flags), entities=spans_of(text, flags), masked_text=masked)


def security(text: str) -> Security:
    spans = spans_of(text, injections(text))
    return Security(is_jailbreak=bool(spans), detection_types=labels_of(spans), spans=spans)


def fact_check(hearing: Hearing) -> FactCheck:
    run, reasons = hearing.request.run, list[FactReason]()
    if gather(hearing.request.text, run.situation).is_about_the_home:
        reasons.append("about_the_home")
    if any(step.only_if or ((action := run.registry.get(step.action)) and not action.has_effects) for step in run.plan):
        reasons.append("plan_reads")
    return FactCheck(needs_fact_check=bool(reasons), reasons=reasons)


def user_feedback(hearing: Hearing) -> UserFeedback:
    kind = hearing.feedback
    return UserFeedback(feedback_type=kind, counts_against_last_turn=kind in COMPLAINTS)


def slots(text: str, hearing: Hearing) -> list[TextSpan]:
    """Give the role of each word, as the turn's trace would have it."""
    placed = placed_words(text, hearing.request.run.trace.spans)
    return spans_of(text, (Flag(word.role, start, start + len(word.text), word.text) for start, word in placed))


def spans_of(text: str, flags: Iterable[Flag]) -> list[TextSpan]:
    offsets = [0, *accumulate(len(one.encode()) for one in text)]
    in_order = sorted(flags, key=lambda one: one.start)
    return [TextSpan(label=one.rule, start=offsets[one.start], end=offsets[one.end], text=one.text) for one in in_order]


def labels_of(spans: Iterable[TextSpan]) -> list[str]:
    return list(dict.fromkeys(one.label for one in spans))
