"""The two things that calendars add to a turn: a look before it, and a reminder after it."""

from agenthub.actions.definition import Ready, Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.core.results import Outcome
from agenthub.home.link import Home
from agenthub.runs.run import Run
from agenthub.runs.transcript import Transcript
from agenthub.skills.calendars.reminders import CalendarReminders
from agenthub.understanding.codes import MASK, fit_for_a_model
from agenthub.understanding.parser import NotUnderstood
from agenthub.understanding.turn import HandedOver, Understanding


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
    shown = fit_for_a_model(understood.safe_text, situation, ())
    return understood if shown == MASK else Understanding(HandedOver(NotUnderstood(found.speech, found.outcome)), shown)


async def remind(reminders: CalendarReminders, run: Run, transcript: Transcript) -> None:
    """Only a reply that settles the turn gets a reminder. After a question, it would be taken for the question."""
    if any(step.action.startswith(("calendar.", "briefing.")) for step in run.plan):
        # The speaker has just heard of the calendar, and may have changed it.
        reminders.refresh_soon()
        return
    outcome, speech = transcript.reply().outcome, transcript.speech.rstrip()
    settled = outcome in (Outcome.DONE, Outcome.ANSWERED) and speech and not speech.endswith("?")
    if settled and run.situation.language.has_grammar and (mention := await reminders.mention(run.situation, run.home)):
        transcript.say(mention.speech, outcome)
        run.entry.also(mention.record)
