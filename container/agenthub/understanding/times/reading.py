"""Reads a sentence that may be about time, and decides between that reading and the plain parser's."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from agenthub.actions.definition import Ready
from agenthub.core.plan import DEFER, Plan, Recent, Step
from agenthub.language.cues import Cue
from agenthub.understanding.parser import NotUnderstood, Parsed
from agenthub.understanding.times.briefing import read_briefing
from agenthub.understanding.times.calendars.sentence import calendar_sentence
from agenthub.understanding.times.later import timed_command
from agenthub.understanding.times.messages import message_sentence
from agenthub.understanding.times.requests import last_set
from agenthub.understanding.times.schedule import schedule_sentence
from agenthub.understanding.times.speech import Speech

Family: TypeAlias = Callable[[Speech], Parsed | None]
"""Reads one family of sentences. It gives None unless it accounts for every word."""

MOST_PARTS = 3
_FAMILIES: tuple[Family, ...] = (message_sentence, read_briefing, calendar_sentence, schedule_sentence)
_ABOUT_LATER = ("timer.", "alarm_clock.", "reminder.", "schedule.", "ringing.", "watch.", DEFER)


def parse_with_times(speech: Speech, parts: int = MOST_PARTS) -> Parsed:
    if own := next(filter(None, (family(speech) for family in _FAMILIES)), None):
        return own
    plain = speech.plainly
    if not isinstance(plain, NotUnderstood):
        return NotUnderstood(speech.situation.language.replies.say("unclear")) if _loses_a_time(speech) else plain
    if not speech.spans(by_clock=False) and not speech.find("schedule", "timer", "alarm"):
        return plain
    timed = timed_command(speech)
    if isinstance(timed, tuple):
        return timed
    return next(_joined(speech, parts), None) or timed or plain


def _loses_a_time(speech: Speech) -> bool:
    """After "dim the lamp to 30 in an hour", "no, 60" is not for now."""
    plan = speech.plainly
    if last_set(speech) != "command" or not isinstance(plan, tuple):
        return False
    acts = any(step.target and step.action != DEFER and speech.has_effects(step) for step in plan)
    return acts and replace(speech, recent=Recent()).plainly != plan


def _joined(speech: Speech, parts: int) -> Iterator[Plan]:
    """Read "turn off the lights and wake me at seven" as two sentences."""
    said, cues = speech.words, speech.vocabulary.cues
    for start in range(1, len(said) - 1) if parts > 1 else ():
        end = next((end for end, found in cues.at(said, start) if Cue.AND in found and Cue.EXCEPT not in found), None)
        if end is None or not isinstance(first := parse_with_times(speech.only(0, start), 1), tuple):
            continue
        ready = speech.prepared(first[-1])
        focus = tuple(one.id for one in ready.targets) if isinstance(ready, Ready) else ()
        rest = replace(speech.only(end, len(said)), recent=Recent(focus=focus))
        second, in_order = (
            parse_with_times(rest, parts - 1),
            end > start + 1 or speech.only(start, len(said)).says_then,
        )
        if isinstance(second, tuple) and _is_clear(first, second, speech, in_order=in_order):
            yield (*first, *second)


def _is_clear(first: Plan, second: Plan, speech: Speech, *, in_order: bool) -> bool:
    """A time in one half must not be meant for a command in the other."""
    first_now, second_now = (
        [step for step in half if speech.has_effects(step) and not step.action.startswith(_ABOUT_LATER)]
        for half in (first, second)
    )
    if first_now and second_now:
        return False
    if second_now:
        return not in_order and all(step.action.startswith(("timer.", "schedule.cancel", "ringing.")) for step in first)
    # "Turn on the fan and turn it off in ten minutes" can only mean one thing.
    later = [step for step in second if step.action == DEFER]
    # "The fan for ten minutes, and then the lamp for five" does not start both now.
    if in_order and first[-1].action == DEFER and any("start" not in step.args for step in later):
        return False
    return not (first_now and later) or _targets(first_now, speech) == _targets(later, speech)


def _targets(steps: list[Step], speech: Speech) -> set[str]:
    prepared = map(speech.prepared, steps)
    return {entity.id for ready in prepared if isinstance(ready, Ready) for entity in ready.targets}
