"""Revises what the parser understood, by what it cannot know: the turn's limits, its files, and the calendars."""

from dataclasses import replace

from agenthub.actions.definition import Ready, Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.core.plan import DEFER, WATCH
from agenthub.core.results import Outcome
from agenthub.core.text import words
from agenthub.home.link import Home
from agenthub.understanding.codes import MASK, fit_for_a_model
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.turn import HandedOver, Understanding

_SCHEDULING = (DEFER, WATCH, "timer.start", "alarm_clock.set", "reminder.set")


def only_for_later(understood: Understanding, situation: Situation) -> Understanding:
    """A sentence whose time was forgotten must not act now."""
    if not isinstance(plan := understood.sense, tuple) or all(step.action in _SCHEDULING for step in plan):
        return understood
    refusal = NotUnderstood(situation.language.replies.say("schedule.not_for_later"), Outcome.CANCELLED)
    return replace(understood, sense=refusal)


def unless_about_a_file(understood: Understanding, situation: Situation) -> Understanding:
    """Beside a recipe, "add the ingredients to my list" is for a model. "Add batteries" is still an item."""
    plan, vocabulary = understood.sense, situation.language.vocabulary
    added = [step.args.get("items") for step in plan if step.action == "list.add"] if isinstance(plan, tuple) else []
    items = [said for some in added if isinstance(some, list) for one in some if (said := words(str(one)))]
    if not any(len(one) > 1 and one[0] in vocabulary.common and not vocabulary.groceries[one[1:]] for one in items):
        return understood
    return _for_a_model(understood, NotUnderstood(situation.language.replies.say("not_understood")), situation)


async def unless_unfounded(
    understood: Understanding, registry: Registry, situation: Situation, home: Home
) -> Understanding:
    """Leave "when is the solstice" to a model, if it was only guessed to be about an event and there is none."""
    plan = understood.sense
    if not (isinstance(plan, tuple) and len(plan) == 1 and plan[0].target and plan[0].target.tentative):
        return understood
    proposal = registry.propose(plan[0], situation)
    if not (proposal.action.looks_up and isinstance(proposal.prepared, Ready)):
        return understood
    found = await proposal.action.look_up(proposal.request, proposal.prepared, situation, home)
    if not (isinstance(found, Refused) and found.outcome is Outcome.NO_TARGET and found.wants is None):
        return understood
    return _for_a_model(understood, NotUnderstood(found.speech, found.outcome), situation)


def _for_a_model(understood: Understanding, refusal: NotUnderstood, situation: Situation) -> Understanding:
    """What may be no more than a code stays with the parser."""
    shown = fit_for_a_model(understood.safe_text, situation, ())
    return understood if shown == MASK else Understanding(HandedOver(refusal), shown)
