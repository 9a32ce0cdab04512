"""What a speaker hears when the hub cannot store their turn."""

from agenthub.core.errors import DamagedError, UnwritableError
from agenthub.core.results import Outcome, Reply
from agenthub.language.replies import Replies
from agenthub.runs.floors import Live


def excuse(live: Live, error: UnwritableError, replies: Replies) -> Reply:
    """What was said before the failure is true, and stands. A question does not, because its answer would be lost."""
    transcript, entry = live.transcript, live.entry
    cause = replies.say("storage.damaged" if isinstance(error, DamagedError) else "storage.full")
    transcript.release()
    if entry and entry.has_ended and not entry.is_paused:
        transcript.say(cause, Outcome.FAILED)
        return transcript.reply()
    # With no entry, the journal could not even tell whether this is the retry of a turn that acted.
    extent = replies.say("storage.nothing_done" if entry and not entry.effects else "storage.in_part")
    transcript.say(f"{cause} {extent}", Outcome.FAILED)
    return transcript.reply().model_copy(update={"outcome": Outcome.FAILED})
