"""Reads a device command that has a time: the time is cut out, and the plain parser reads the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from agenthub.core.plan import DEFER, Selector, Step
from agenthub.core.text import words
from agenthub.language.cues import meaning
from agenthub.understanding.parser import NotUnderstood, Parsed
from agenthub.understanding.times.requests import Request
from agenthub.understanding.times.spans import Sort, Span, when_of
from agenthub.understanding.times.speech import Speech

LATER = "later"
_UNITS = meaning("percent degrees celsius fahrenheit kelvin")
_TIMELESS = ("list.", "name.", "memory.", "turn.")


def timed_command(speech: Speech) -> Parsed | None:
    spans = command_spans(speech)
    if not spans or (times := times_of(spans)) is None:
        return None
    rest = _without_opening(speech.without({at for span in spans for at in span.positions}), "pretext")
    plan = (_kept_running(rest) if "end" in times else rest).plainly
    if isinstance(plan, NotUnderstood):
        return None if speech.is_puzzled(plan) else plan
    if not all(_can_wait(step, speech) for step in plan):
        return None
    # In "turn on the lamp and turn off the fan in ten minutes", nobody can tell how far the time reaches.
    is_shared = speech.is_idle(0, spans[0].start) and _are_adjacent(spans)
    if (
        len(plan) > 1
        and not is_shared
        and any((one.action, one.args) != (plan[0].action, plan[0].args) for one in plan)
    ):
        return None
    return tuple(deferred(step, times) for step in plan)


def _without_opening(speech: Speech, tag: str) -> Speech:
    phrase = speech.find(LATER, tag)
    return speech.without(range(phrase.start, phrase.end)) if phrase and speech.is_idle(0, phrase.start) else speech


def _kept_running(speech: Speech) -> Speech:
    """Read "leave the fan on" and "keep the fan running" as turning it on."""
    rest = _without_opening(speech, "keep")
    if rest is speech or (running := rest.find(LATER, "running")) is None:
        return rest
    name = rest.without(range(running.start, running.end)).text
    return replace(rest, text=speech.situation.language.replies.say("later.probe", name=name))


def deferred(step: Step, times: dict[str, Any]) -> Step:
    return step.model_copy(update={"action": DEFER, "args": {"action": step.action, "args": step.args, **times}})


def sleep_timers(speech: Speech) -> Iterator[Step]:
    """Give the readings of "sleep timer, thirty minutes, on the TV"."""
    request = Request.of(speech)
    when = when_of(request.spans)
    if "sleep" not in request.tags or request.verb or request.name is None or when is None:
        return
    if request.tags & {"subject", "never"} or (speech.ends_in_a_question_mark and "request" not in request.tags):
        return
    name = request.name
    kinds = [word.kind for word in speech.vocabulary.kinds[words(name)]]
    targets = [Selector(name=name), Selector(kind="player", place=name)] if name else [Selector(kind="player")]
    for target in (*targets, *(Selector(kind=kind) for kind in kinds)):
        times = {"start": when.model_dump(mode="json", exclude_defaults=True)}
        yield deferred(Step(action="device.turn", target=target, args={"state": "off"}), times)


def command_spans(speech: Speech) -> list[Span]:
    spans = speech.spans(by_clock=False)
    if any(one.sort in (Sort.DAY, Sort.REPEAT) for one in spans):
        spans = speech.spans(by_clock=True)
    if any("from" in one.links and one.sort is Sort.CLOCK for one in spans):
        ends = {one.end for one in spans}
        loose = speech.spans(by_clock=True, loose=True)
        spans = [one for one in loose if one in spans or (one.start in ends and "onto" in one.links)] or spans
    cues = speech.vocabulary.cues
    spans = [one for one in spans if not any(found & _UNITS for _, found in cues.at(speech.words, one.end))]
    # In "pon la calefacción a 21 a las siete", the first number is the level.
    if any(one.sort is Sort.CLOCK and not one.bare and "at" in one.links for one in spans):
        spans = [one for one in spans if not (one.bare and "at" in one.links)]
    return [one for one in spans if one.sort is not Sort.CLOCK or one.links or _follows_a_day(one, spans)]


def _follows_a_day(span: Span, spans: Sequence[Span]) -> bool:
    return any(
        one.sort is not Sort.DURATION and span.start in (one.end, one.start - len(span.positions)) for one in spans
    )


def _are_adjacent(spans: Sequence[Span]) -> bool:
    return spans[-1].end - spans[0].start == sum(len(one.positions) for one in spans)


def times_of(spans: Sequence[Span]) -> dict[str, Any] | None:
    """Sort the spans into those for the start and those for the end. A day after "until" is the end's."""
    sorted_spans: dict[str, list[Span]] = {}
    before: Span | None = None
    side = "start"
    for span in spans:
        touches = before is not None and before.end == span.start
        if span.sort is Sort.DURATION:
            if span.links and span.links.isdisjoint({"after", "lasts"}):
                return None
            side = "start" if "after" in span.links else "end"
        elif "until" in span.links or (touches and "from" in spans[0].links and "onto" in span.links):
            side = "end"
        elif not touches or span.sort is Sort.REPEAT or (before and before.sort is Sort.DURATION):
            side = "start"
        sorted_spans.setdefault(side, []).append(span)
        before = span
    whens = {side: when_of(some) for side, some in sorted_spans.items()}
    times = {side: when.model_dump(mode="json", exclude_defaults=True) for side, when in whens.items() if when}
    return times if len(times) == len(whens) else None


def _can_wait(step: Step, speech: Speech) -> bool:
    plain = step.target is not None and step.only_if is None and not step.action.startswith((*_TIMELESS, DEFER))
    return plain and speech.has_effects(step)
