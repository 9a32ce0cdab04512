"""Reads the answer to "for how long?", "at what time?", "what about?" and "which one?"."""

from typing import Any

from agenthub.actions.definition import Refused
from agenthub.core.plan import DEFER, Detail, Pause, Step
from agenthub.core.when import When
from agenthub.delivery.recipients import SEND
from agenthub.understanding.answers import is_only, stripped
from agenthub.understanding.times.messages import message_answer
from agenthub.understanding.times.reminders import TABLE as REMINDERS
from agenthub.understanding.times.requests import NOUNS, Request
from agenthub.understanding.times.spans import Sort, Span, when_of
from agenthub.understanding.times.speech import Speech

_IDLE_TAGS = frozenset(
    {"glue", "request", "instead", "make", "fresh", "mine", "it", "named", "the", "in", "halts", *NOUNS}
)


def completed(speech: Speech, pause: Pause) -> Step | None:
    """Give the paused step with the answer in it, or None if this is no answer."""
    readers = {Detail.LENGTH: _length, Detail.TIME: _time, Detail.TEXT: _text, Detail.WHICH: _which}
    args = readers[pause.detail](speech, pause) if pause.detail else None
    return None if args is None else pause.step.model_copy(update={"args": args})


def _only(speech: Speech, spans: list[Span]) -> list[Span]:
    rest = speech.without([at for span in spans for at in span.positions])
    return spans if not stripped(rest.words, ("padding",), speech.vocabulary) or _is_idle(rest) else []


def _is_idle(speech: Speech) -> bool:
    return all(one.tags and one.tags <= _IDLE_TAGS - {*NOUNS} for one in speech.tagged("schedule"))


def _length(speech: Speech, pause: Pause) -> dict[str, Any] | None:
    spans = _only(speech, speech.spans(by_clock=False))
    return {**pause.step.args, "seconds": spans[0].seconds} if [one.sort for one in spans] == [Sort.DURATION] else None


def _time(speech: Speech, pause: Pause) -> dict[str, Any] | None:
    if pause.step.action == "calendar.add" and (whole := speech.find("events", "all_day")):
        rest = speech.without(range(whole.start, whole.end))
        day = pause.step.args if _is_idle(rest) else _time(rest, pause)
        return None if day is None else {**day, "all_day": True}
    spans = speech.spans(by_clock=True, loose=True)
    # Alone, "morning" and "pm" are answers too.
    parts = [
        Span(at, end, Sort.PART, fields) for at in range(len(speech.words)) for end, fields in speech.atoms.parts(at)
    ]
    if not (spans := _only(speech, spans or parts[:1])) or (when := when_of(spans)) is None:
        return None
    args, action = dict(pause.step.args), speech.registry.get(pause.step.action)
    fields = action.request_type.model_fields if action else {}
    key = ("start" if "start" in args else "end") if pause.step.action == DEFER else "to" if "to" in fields else None
    known = args.get(key) if key else args
    known = dict(known) if isinstance(known, dict) else {}
    answer = when.model_dump(mode="json", exclude_unset=True)
    outdated = set(When.model_fields) if when.seconds else {"day", "weekday", "date"} if when.names_a_day else set()
    outdated |= {"part"} if when.time and not when.either_half else set()
    merged = {name: value for name, value in known.items() if name not in outdated} | answer
    return {**args, key: merged} if key else merged


def _text(speech: Speech, pause: Pause) -> dict[str, Any] | None:
    """A command is not taken for the text, though it may be meant as one: "turn off the oven" needs its "to"."""
    if pause.step.action == SEND:
        return {**pause.step.args, "text": message_answer(speech)}
    if speech.ends_in_a_question_mark:
        return None
    about = speech.phrase_at(REMINDERS, 0, "about")
    # Alone, "meeting" would be a question about the calendar.
    harmless = ("list.", "calendar.read") if len(speech.words) == 1 else ("list.",)
    if not about and isinstance(plan := speech.plainly, tuple) and not plan[0].action.startswith(harmless):
        return None
    text = speech.only(about.end if about else 0, len(speech.words)).text.strip(" .,!?")
    return {**pause.step.args, "text": text} if text else None


def _which(speech: Speech, pause: Pause) -> dict[str, Any] | None:
    args, vocabulary, options = pause.step.args, speech.vocabulary, pause.entity_ids
    action = speech.registry.get(pause.step.action)
    fields = action.request_type.model_fields if action else {}
    core = stripped(speech.words, ("padding",), vocabulary)
    if is_only(speech.words, ("every",), vocabulary):
        return {**args, "many": True} if "many" in fields else None
    picked = [at for at in vocabulary.ordinals[core] if at < len(options)]
    if picked or is_only(core, ("last",), vocabulary):
        return {**args, "ids": [options[picked[0] if picked else -1]]}
    for by_clock in (args.get("kind") != "timer", False):
        spans = [
            one for one in speech.spans(by_clock=by_clock, loose=by_clock) if one.links or not one.bare or not one.start
        ]
        request, when = Request(speech, spans, speech.tagged("schedule", spans)), when_of(spans)
        if when is None or not request.tags <= _IDLE_TAGS:
            continue
        name = " ".join(word for one in request.phrases if not one.tags for word in speech.words[one.start : one.end])
        said: dict[str, Any] = {"name": name} if name else {}
        if spans:
            at = when.as_args()
            said |= {"length_s": when.seconds} if when.seconds else {"at": at}
        step = pause.step.model_copy(update={"args": {**args, **said}})
        if said and (not isinstance(prepared := speech.prepared(step), Refused) or prepared.wants):
            return step.args
    return None
