"""Keeps a turn to what puts something on the schedule."""

from dataclasses import replace

from agenthub.actions.situation import Situation
from agenthub.core.plan import DEFER, WATCH
from agenthub.core.results import Outcome
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.turn import Understanding

_SCHEDULING = (DEFER, WATCH, "timer.start", "alarm_clock.set", "reminder.set")


def only_for_later(understood: Understanding, situation: Situation) -> Understanding:
    """A sentence whose time was forgotten must not act now."""
    if not isinstance(plan := understood.sense, tuple) or all(step.action in _SCHEDULING for step in plan):
        return understood
    refusal = NotUnderstood(situation.language.replies.say("schedule.not_for_later"), Outcome.CANCELLED)
    return replace(understood, sense=refusal)
