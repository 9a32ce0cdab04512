"""Reads a device command that has a time: the time is cut out, and the plain parser reads the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from agenthub.core.plan import DEFER, Selector, Step
from agenthub.core.text import words
from agenthub.core.when import HOUR_S
from agenthub.language.cues import UNITS, Cue
from agenthub.understanding.parser import NotUnderstood, Parsed
from agenthub.understanding.times.requests import TABLE, Request
from agenthub.understanding.times.spans import Sort, Span, when_of
from agenthub.understanding.times.speech import Speech, Tagged

LATER = "later"
_TIMELESS = ("list.", "name.", "memory.", "turn.")
_LONGEST_UNMARKED_S = 4 * HOUR_S
"""Beyond this, words that are both a length and a time of day are as likely to be the time."""


def timed_command(speech: Speech) -> Parsed | None:
    spans = command_spans(speech)
    if not spans or (times := times_of(spans)) is None:
        return None
    if _waits_midway(spans, speech) or any(
        _may_be_a_time_of_day(one, speech) or _is_corrected(one, speech) for one in spans
    ):
        return None
    rest = _without_opening(speech.without({at for span in spans for at in span.positions}), "pretext")
    plan = (_kept_running(rest) if "end" in times else rest).plainly
    if isinstance(plan, NotUnderstood):
        return None if speech.is_puzzled(plan) else plan
    if not all(_can_wait(step, speech) for step in plan):
        return None
    # In German "um zehn dunkler", the number is as likely a step as an hour.
    may_be_a_step = any(one.bare and _starts_with_by(one, speech) for one in spans)
    if may_be_a_step and any(key.endswith("_step") for step in plan for key in step.args):
        return None
    # In "turn on the lamp and turn off the fan in ten minutes", nobody can tell how far the time reaches.
    if len(plan) > 1 and _is_for_one_part(spans, speech, rest):
        return None
    is_shared = speech.is_idle(0, spans[0].start) and _are_adjacent(spans)
    if (
        len(plan) > 1
        and not is_shared
        and any((one.action, one.args) != (plan[0].action, plan[0].args) for one in plan)
    ):
        return None
    return tuple(deferred(step, times) for step in plan)


def _is_for_one_part(spans: Sequence[Span], speech: Speech, rest: Speech) -> bool:
    """Find the signs that the parts have different times: a "now", an "and" between the times, a "then" after one."""
    if (now := rest.find(LATER, "now")) and not rest.is_idle(0, now.start):
        return True
    cues, taken = speech.vocabulary.cues, {at for span in spans for at in span.positions}
    free = (at for at in range(1, spans[-1].start) if at not in taken and not speech.is_idle(0, at))
    joints = [(at, end) for at in free for end, found in cues.at(speech.words, at) if Cue.AND in found]
    is_inside = spans[-1].end < speech.without_closing(spans[-1].start, len(speech.words))
    if any(at > spans[0].start or (end == spans[0].start and is_inside) for at, end in joints):
        return True
    is_leading = speech.is_idle(0, spans[0].start) or _wait_before(spans[0], speech)
    return not is_leading and speech.only(spans[-1].end, len(speech.words)).says_then


def _starts_with_by(span: Span, speech: Speech) -> bool:
    return any(link == "by" for _, link in speech.vocabulary.times.links.at(speech.words, span.start))


def _is_corrected(span: Span, speech: Speech) -> bool:
    """In "in ten minutes, no, twenty", the second number is no level."""
    correction = speech.phrase_at(TABLE, span.end, "instead")
    return correction is not None and any(map(speech.vocabulary.numbers.is_number, speech.words[correction.end :]))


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
        times = {"start": when.as_args()}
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
    spans = [one for one in spans if not any(found & UNITS for _, found in cues.at(speech.words, one.end))]
    # In "pon la calefacción a 21 a las siete", the first number is the level.
    if any(one.sort is Sort.CLOCK and not one.bare and "at" in one.links for one in spans):
        spans = [one for one in spans if not (one.bare and "at" in one.links)]
    spans = [one for one in spans if one.sort is not Sort.CLOCK or one.links or _follows_a_day(one, spans)]
    return [_as_a_start(one) if _is_waited_for(one, speech) else one for one in spans]


def _is_waited_for(span: Span, speech: Speech) -> bool:
    """Tell "wait ten minutes" and "ten more minutes, then ..." from how long a change is to last."""
    if _wait_before(span, speech):
        return True
    joins = any(Cue.AND in found for _, found in speech.vocabulary.cues.at(speech.words, span.end))
    pauses = not span.links and speech.text[speech.tokens[span.end - 1].end :].lstrip().startswith((",", "."))
    return span.sort is Sort.DURATION and (joins or pauses) and speech.is_idle(0, span.start)


def _wait_before(span: Span, speech: Speech) -> Tagged | None:
    # In "wait, for ten minutes ...", the word only asks for attention.
    if span.links and speech.text[: speech.tokens[span.start].start].rstrip().endswith(","):
        return None
    waits = (speech.phrase_at(LATER, at, "wait") for at in range(span.start))
    return next((one for one in waits if one and speech.is_idle(one.end, span.start)), None)


def _as_a_start(span: Span) -> Span:
    return replace(span, links=frozenset({"after"}) if span.sort is Sort.DURATION else frozenset({"at"}))


def _waits_midway(spans: Sequence[Span], speech: Speech) -> bool:
    """What is said before "wait ten minutes" is for now, and what follows is not."""
    return any((wait := _wait_before(one, speech)) and not speech.is_idle(0, wait.start) for one in spans)


def _may_be_a_time_of_day(span: Span, speech: Speech) -> bool:
    """In French and Dutch, "pour 19 heures" and "voor 7 uur" may say when to start, so nothing is switched now."""
    if span.sort is not Sort.DURATION or "after" in span.links or span.seconds <= _LONGEST_UNMARKED_S:
        return False
    return any(one.sort is Sort.CLOCK and one.positions == span.positions for one in speech.spans(by_clock=True))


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
    times = {side: when.as_args() for side, when in whens.items() if when}
    return times if len(times) == len(whens) else None


def _can_wait(step: Step, speech: Speech) -> bool:
    plain = step.target is not None and step.only_if is None and not step.action.startswith((*_TIMELESS, DEFER))
    return plain and speech.has_effects(step)
