"""Decides whether a sentence is about the schedule, where its words could also be about a device."""

from collections.abc import Iterable

from agenthub.actions.definition import Ready, Refused
from agenthub.core.plan import UNDO, Detail, Plan, Step
from agenthub.understanding.parser import NotUnderstood, Parsed
from agenthub.understanding.times.later import LATER, sleep_timers, timed_command
from agenthub.understanding.times.reminders import reminder_step
from agenthub.understanding.times.requests import NOUNS, TABLE, Request, last_set
from agenthub.understanding.times.speech import Speech
from agenthub.understanding.times.watches import watch_steps

_TELLING = (*NOUNS, "wake", "left", "snooze", "stop", "cancel", "more", "less", "instead", "it", "halts")
_FREE_TEXT = ("list.", "memory.", "name.", "media.play")
_TAKING_BACK = frozenset({"cancel", "less", "it", "the", "glue", "instead", "request"})
_UNDO = Step(action=UNDO)


def schedule_sentence(speech: Speech) -> Parsed | None:
    if watch := _first_that_works(watch_steps(speech), speech):
        return watch
    if step := reminder_step(speech):
        # "Remind me to buy milk", with no time, is for the shopping list.
        plain = speech.plainly if step.args.keys() == {"text"} else None
        return plain if isinstance(plain, tuple) else _first_that_works([step], speech)
    if speech.find(LATER, "pretext") and (timed := timed_command(speech)):
        return timed
    if speech.find(TABLE, "sleep") and (sleep := _first_that_works(sleep_timers(speech), speech)):
        return sleep
    return _request(speech) if speech.find(TABLE, *_TELLING) else None


def takes_back(speech: Speech) -> Plan | None:
    """Just after something was set, "cancel that" is about it."""
    if last_set(speech) is None:
        return None
    request = Request.of(speech)
    is_bare = request.name == "" and not request.spans and request.tags <= _TAKING_BACK
    return (_UNDO,) if is_bare and "cancel" in request.tags else None


def _request(speech: Speech) -> Parsed | None:
    request = Request.of(speech)
    if (
        {"arms", "panel"} <= request.tags
        and "mine" not in request.tags
        and isinstance(arming := timed_command(speech), tuple)
    ):
        return arming
    if (own := _first_that_works(request.steps(), speech)) is None:
        return NotUnderstood(speech.situation.language.replies.say("unclear")) if _cancels_the_house(request) else None
    prepared = speech.prepared(own[0]) if isinstance(own, tuple) else None
    is_one_of_several = isinstance(prepared, Refused) and prepared.wants is Detail.WHICH
    finds_something = is_one_of_several or (isinstance(prepared, Ready) and prepared.cost == 0)
    if isinstance(own, tuple) and own[0].action.startswith("ringing.") and finds_something:
        return own
    plain, tags = speech.plainly, request.tags
    if isinstance(plain, NotUnderstood):
        # With no word for a timer, a sentence that finds none may be about anything.
        is_named = request.noun or tags & {"wake", "snooze"} or (request.verb == "ask" and not request.name)
        return own if finds_something or is_named or (isinstance(prepared, Refused) and prepared.wants) else None
    if plain[0].action == "memory.forget" and not finds_something:
        # A fact may hold a time: "forget that the bins go out on Tuesday".
        return plain
    if request.noun is None and "it" not in tags and "instead" not in tags:
        return own if finds_something and (request.spans or request.verb == "ask") else plain
    if any(step.action.startswith(_FREE_TEXT) for step in plain) and not request.spans:
        return plain
    if "panel" in tags and not request.spans:
        return _alarm_or_panel(own, plain, request, finds_something=finds_something)
    return own if finds_something or request.spans or "fresh" in tags else plain


def _cancels_the_house(request: Request) -> bool:
    """To the plain parser "cancel everything" turns all devices off, but it may be meant for the schedule."""
    if request.verb != "cancel" or request.noun or not isinstance(plain := request.speech.plainly, tuple):
        return False
    targets = (step.target for step in plain if not step.action.startswith(_FREE_TEXT))
    return any(one and one.kind == "everything" for one in targets)


def _alarm_or_panel(own: Parsed, plain: Plan, request: Request, *, finds_something: bool) -> Parsed:
    """One word means both an alarm clock and a burglar alarm. The house is never disarmed on a guess."""
    if request.tags & {"fresh", "mine", "many", "next"} or (request.name and finds_something):
        return own
    if not finds_something or request.verb == "ask":
        return plain
    panels = [
        one for step in plain if isinstance(ready := request.speech.prepared(step), Ready) for one in ready.targets
    ]
    if all(panel.state == "disarmed" for panel in panels):
        return own
    return tuple(step.model_copy(update={"unsure": True}) for step in plain)


def _first_that_works(steps: Iterable[Step], speech: Speech) -> Parsed | None:
    """A step that only lacks a detail works too: the speaker will be asked for it."""
    refusals: list[Refused] = []
    for step in steps:
        prepared = speech.prepared(step)
        if not isinstance(prepared, Refused) or prepared.wants:
            return (step,)
        if step.action != "ringing.stop":
            refusals.append(prepared)
    return NotUnderstood(refusals[0].speech, refusals[0].outcome) if refusals else None
