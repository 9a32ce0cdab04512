"""Says what a script did. A routine may put its success in its own words, but it cannot talk over a failure."""

from collections.abc import Iterator, Sequence

from agenthub.actions.definition import Refused
from agenthub.actions.situation import Situation
from agenthub.core.results import Outcome, TargetResult
from agenthub.runs.run import Performed
from agenthub.runs.transcript import Transcript
from agenthub.scripting.execution import Made
from agenthub.scripting.progress import Progress

LONGEST_OWN_SPEECH_CHARS = 2000
MOST_SENTENCES = 12

_Told = tuple[str, Outcome, tuple[TargetResult, ...]]


def tell(
    progress: Progress, made: Sequence[Made], transcript: Transcript, situation: Situation, *, own_words: bool
) -> str:
    say, name = situation.language.replies.say, progress.order.routine
    own = (
        progress.data.get("speech") if own_words and isinstance(progress.data, dict) and not progress.failure else None
    )
    own = " ".join(own.split())[:LONGEST_OWN_SPEECH_CHARS] if isinstance(own, str) else ""
    told = list(_changes(made, quiet=bool(own)))
    if progress.asking:
        ending = progress.asking.question, Outcome.ASKED
    elif progress.failure:
        is_told = progress.order.script is None and told
        ending = "" if is_told else say("routines.stopped", name=name) if name else say("rest_skipped"), Outcome.FAILED
    elif own or told:
        ending = own, Outcome.ANSWERED
    else:
        readings = (one.called.result.speech for one in made if isinstance(one.called, Performed))
        quiet = say("routines.done", name=name) if name else say("routines.no_change")
        ending = " ".join(list(dict.fromkeys(filter(None, readings)))[:MOST_SENTENCES]) or quiet, Outcome.ANSWERED
    # Of very many sentences, those about what went wrong are kept.
    ranked = list(dict.fromkeys(one[0] for one in sorted(told, key=lambda one: one[1] is Outcome.DONE) if one[0]))
    left, start = set(ranked[:MOST_SENTENCES]), len(transcript.speech)
    for speech, outcome, targets in told:
        transcript.say(speech if speech in left else "", outcome, targets)
        left.discard(speech)
    if len(ranked) > MOST_SENTENCES:
        transcript.say(say("readings.more", count=len(ranked) - MOST_SENTENCES), Outcome.ANSWERED)
    transcript.say(*ending)
    return transcript.speech[start:].strip()


def _changes(made: Sequence[Made], *, quiet: bool) -> Iterator[_Told]:
    for called in (one.called for one in made if one.function.action.has_effects):
        if isinstance(called, Refused):
            is_declined = called.outcome is Outcome.CANCELLED
            yield called.speech, Outcome.CANCELLED if is_declined else Outcome.FAILED, ()
        elif isinstance(called, Performed) and called.had_effects:
            result = called.result
            is_whole = called.succeeded and all(one.status.succeeded for one in result.targets)
            outcome = Outcome.DONE if called.succeeded else Outcome.FAILED
            yield "" if quiet and is_whole else result.speech, outcome, result.targets
