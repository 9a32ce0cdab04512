"""Adds a reminder of a coming event to the end of a reply."""

from agenthub.core.results import Outcome
from agenthub.runs.run import Run
from agenthub.runs.transcript import Transcript
from agenthub.skills.calendars.reminders import CalendarReminders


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
