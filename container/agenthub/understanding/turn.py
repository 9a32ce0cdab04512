"""Understands one turn, with no effects: first as the answer to an open question, then as a sentence."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from agenthub.actions.definition import Registry
from agenthub.actions.situation import Situation
from agenthub.core.plan import Pause, PauseKind, Plan, Step
from agenthub.core.results import Outcome
from agenthub.core.text import Token, tokens, words
from agenthub.language.catalogue import Language
from agenthub.understanding.answers import chosen, is_only, spoken_code
from agenthub.understanding.codes import ACTIONS_WITH_CODES, MASK, fit_for_a_model, masked, split_code
from agenthub.understanding.effort import TooInvolvedError
from agenthub.understanding.parser import LONGEST_SENTENCE_WORDS, NotUnderstood, parse
from agenthub.understanding.parts import Sentence
from agenthub.understanding.search import Search
from agenthub.understanding.templates.answers import choice
from agenthub.understanding.templates.recognition import (
    LONGEST_SENTENCE_CHARS,
    NeverMind,
    is_question,
    last_resort,
    recognise,
)
from agenthub.understanding.times.details import completed
from agenthub.understanding.times.reading import parse_with_times
from agenthub.understanding.times.schedule import takes_back
from agenthub.understanding.times.speech import Speech
from agenthub.understanding.triggers import triggered

if TYPE_CHECKING:
    from agenthub.language.templates import Templates


@dataclass(frozen=True, slots=True)
class Answered:
    """The paused call can go on, with this step."""

    step: Step
    approves: bool = False


@dataclass(frozen=True, slots=True)
class Cancelled:
    pass


@dataclass(frozen=True, slots=True)
class HandedOver:
    """It is for a model."""

    refusal: NotUnderstood
    """What the parser would have said."""


Sense: TypeAlias = Plan | Answered | Cancelled | NotUnderstood | HandedOver


@dataclass(frozen=True, slots=True)
class Understanding:
    sense: Sense
    safe_text: str
    """The sentence without any code, fit to be stored."""
    code: str | None = None

    def __repr__(self) -> str:
        return f"Understanding({self.sense!r})"


def understand(speech: Speech, pause: Pause | None, *, has_model: bool) -> Understanding:
    """With a model, what is not understood here is left for it, if it can be shown."""
    text, recent, registry, situation = speech.text, speech.recent, speech.registry, speech.situation
    try:
        understood = _understand(speech, pause)
    except TooInvolvedError:
        safe_text = masked(text, tokens(text), situation.language.vocabulary)
        unread = NotUnderstood(situation.language.replies.say("not_understood"))
        understood = Understanding(unread, MASK if pause and pause.kind is PauseKind.CODE else safe_text)
    sense = understood.sense
    if not isinstance(sense, Answered | Cancelled) and understood.code is None and (step := triggered(text, registry)):
        return Understanding((step,), text)
    passed_over = isinstance(sense, tuple) and not situation.config.local_parser and understood.code is None
    if not has_model or not (passed_over or isinstance(sense, NotUnderstood)):
        return understood
    refusal = (
        sense if isinstance(sense, NotUnderstood) else NotUnderstood(situation.language.replies.say("not_understood"))
    )
    settled = refusal.outcome in (Outcome.CANCELLED, Outcome.FAILED) and situation.config.local_parser
    may_be_code = (pause and pause.kind is PauseKind.CODE) or not situation.language.has_grammar
    if settled or (understood.safe_text == MASK and may_be_code):
        return understood
    shown = fit_for_a_model(text, situation, recent.focus)
    return Understanding(HandedOver(refusal), shown) if shown != MASK else understood


def is_yes(text: str, language: Language) -> bool:
    """Tell whether it approves, which takes no knowledge of the home."""
    if (templates := language.templates) and not language.has_grammar:
        return templates.answers.is_yes(text) and not is_question(text, templates)
    return "?" not in text and is_only(tuple(token.word for token in tokens(text)), ("yes",), language.vocabulary)


def _understand(speech: Speech, pause: Pause | None) -> Understanding:
    text, registry, situation = speech.text, speech.registry, speech.situation
    language = situation.language
    if language.templates and not language.has_grammar:
        return _with_templates(text, pause, language.templates, registry, situation)
    vocabulary, found = language.vocabulary, tokens(text)
    said = tuple(token.word for token in found)
    if len(said) <= LONGEST_SENTENCE_WORDS:
        speech.effort.allow_for(said)
        if not pause and (undo := takes_back(speech)):
            return Understanding(undo, text)
        if (
            pause
            and pause.kind is PauseKind.DETAIL
            and not is_only(said, ("cancel", "no"), vocabulary)
            and (step := completed(speech, pause))
        ):
            return Understanding(Answered(step), masked(text, found, vocabulary))
        if is_only(said, ("cancel", "no"), vocabulary) and (pause or not is_only(said, ("no",), vocabulary)):
            return Understanding(Cancelled(), text)
        if pause and (answer := _answer(text, found, pause, registry, situation)):
            return answer
    if split := split_code(found, vocabulary):
        start, code = split
        search = Search(text[: found[start].start], registry, situation, speech.attempts, speech.effort)
        plan = parse(search, found[:start], speech.recent)
        if not isinstance(plan, NotUnderstood) and any(step.action in ACTIONS_WITH_CODES for step in plan):
            return Understanding(plan, masked(text, found, vocabulary), code)
    parsed = parse_with_times(speech) if 0 < len(said) <= LONGEST_SENTENCE_WORDS else speech.plainly
    if not isinstance(parsed, NotUnderstood):
        return Understanding(parsed, text)
    if fallback := _last_resort(text, found, parsed, registry, situation):
        return Understanding(fallback, text)
    safe_text = MASK if pause and pause.kind is PauseKind.CODE else masked(text, found, vocabulary)
    # A refusal can quote the words that it could not place, and replies are stored too.
    if (
        safe_text != text
        and parsed.speech != language.replies.say("memory.code")
        and any(
            word in parsed.speech.lower() for word in said[len(tokens(safe_text)) :] if _may_be_code(word, situation)
        )
    ):
        parsed = NotUnderstood(situation.language.replies.say("not_understood"))
    return Understanding(parsed, safe_text)


def _last_resort(
    text: str, found: list[Token], parsed: NotUnderstood, registry: Registry, situation: Situation
) -> Plan | None:
    """Try Home Assistant's templates on what the grammar has nothing to say about, not even "not" or "later"."""
    templates = situation.language.templates
    if templates is None or parsed.speech != situation.language.replies.say("not_understood"):
        return None
    if not 0 < len(found) <= LONGEST_SENTENCE_WORDS or Sentence(text, found, situation).guards:
        return None
    return last_resort(text, templates, registry, situation)


def _with_templates(
    text: str, pause: Pause | None, templates: "Templates", registry: Registry, situation: Situation
) -> Understanding:
    answers, vocabulary = templates.answers, situation.language.vocabulary
    if pause and len(text) <= LONGEST_SENTENCE_CHARS:
        if answers.is_no(text):
            return Understanding(Cancelled(), text)
        match pause.kind:
            case PauseKind.APPROVAL if is_yes(text, situation.language):
                return Understanding(Answered(pause.step, approves=True), text)
            case PauseKind.CODE if code := answers.code(text) or spoken_code(text, words(text), vocabulary):
                return Understanding(Answered(pause.step, approves=True), MASK, code)
            case PauseKind.CHOICE if step := choice(text, pause, templates, registry, situation):
                return Understanding(Answered(step), text)
    sense = recognise(text, templates, registry, situation)
    if not isinstance(sense, NotUnderstood):
        return Understanding(Cancelled() if isinstance(sense, NeverMind) else sense, text)
    secret = (pause and pause.kind is PauseKind.CODE) or answers.may_hold_code(text)
    return Understanding(sense, MASK if secret else text)


def _may_be_code(word: str, situation: Situation) -> bool:
    vocabulary = situation.language.vocabulary
    return vocabulary.numbers.is_number(word) or not (
        vocabulary.means_something(word) or situation.index.names.knows(word)
    )


def _answer(
    text: str, found: list[Token], pause: Pause, registry: Registry, situation: Situation
) -> Understanding | None:
    vocabulary, said = situation.language.vocabulary, tuple(token.word for token in found)
    match pause.kind:
        case PauseKind.APPROVAL if is_yes(text, situation.language):
            return Understanding(Answered(pause.step, approves=True), text)
        case PauseKind.CODE if code := spoken_code(text, said, vocabulary):
            return Understanding(Answered(pause.step, approves=True), MASK, code)
        case PauseKind.CHOICE:
            options = list(filter(situation.grant.allows, situation.index.entities(pause.entity_ids)))
            # With an option gone, "the second one" would no longer be the one that was read out.
            if len(options) == len(pause.entity_ids) and (
                step := chosen(said, pause.step, options, registry, situation)
            ):
                return Understanding(Answered(step), text)
    return None
