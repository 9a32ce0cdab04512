"""Takes a step through the door when its time has come, on behalf of whoever asked for it."""

import uuid
from dataclasses import dataclass

from agenthub.actions.definition import Hazard, Ready, Refused, Registry
from agenthub.actions.situation import Situation
from agenthub.core.errors import UnwritableError
from agenthub.core.plan import Chooser, Pause, PauseKind, Recent, Step
from agenthub.core.results import Outcome, Result
from agenthub.core.traces import Path, Trace
from agenthub.home.link import Home
from agenthub.runs.entry import Heard
from agenthub.runs.recall import Conversation
from agenthub.runs.run import Performed, Run
from agenthub.runs.transcript import Transcript
from agenthub.runs.turns import Turns

PRINCIPAL = "schedule"


@dataclass(frozen=True, kw_only=True)
class Errand:
    step: Step
    text: str
    """What the journal shows in place of a sentence."""
    situation: Situation
    home: Home
    approved: bool = False
    registry: Registry | None = None
    """For an action that no speaker has."""
    principal: str = PRINCIPAL
    path: Path = Path.SCHEDULE


async def run_errand(errand: Errand, turns: Turns) -> Result:
    """Nobody is there to answer, so what would need a question is not done.

    UnwritableError means that nothing was done.
    """
    situation, step, key = errand.situation, errand.step, uuid.uuid4().hex
    heard = Heard(
        principal=errand.principal,
        turn_id=key,
        envelope="",
        text=errand.text,
        masked=False,
        language=situation.language.code,
        device_id=None,
        device_name=None,
        area_id=situation.area_id,
    )
    entry = turns.journal.begin(heard, Conversation(owner=situation.owner, id=key), None)
    entry.start_run((step,), Chooser.PERSON)
    registry, trace = errand.registry or turns.registry, Trace(path=errand.path)
    run = Run(
        registry=registry, situation=situation, home=errand.home, entry=entry, agents=turns.lineup.agents, trace=trace
    )
    leave = _leave(errand, run)
    try:
        called = leave if isinstance(leave, Refused) else await run.call(0, step, leave)
    except UnwritableError:
        await turns.journal.abandon(entry, (situation.owner, key))
        if not entry.effects:
            raise
        return Result(speech=situation.language.replies.say("interrupted"), failed=True)
    if isinstance(called, Performed):
        result, outcome = called.result, Outcome.DONE if called.succeeded else Outcome.FAILED
    else:
        speech = (
            called.speech if isinstance(called, Refused) else situation.language.replies.say("schedule.unconfirmed")
        )
        result, outcome = Result(speech=speech, failed=True), Outcome.FAILED
    transcript = Transcript(key, lambda _: None)
    transcript.say(result.speech, outcome, result.targets)
    try:
        await entry.end(transcript.reply(), Recent(), trace)
    except UnwritableError:
        await turns.journal.abandon(entry, (situation.owner, key))
    return result


def _leave(errand: Errand, run: Run) -> Pause | Refused | None:
    """What was approved when it was asked for is approved now. What has become risky since is not."""
    proposal = run.registry.propose(errand.step, run.situation)
    ready, say = proposal.prepared, run.situation.language.replies.say
    if isinstance(ready, Refused):
        return ready
    unasked = isinstance(ready, Ready) and ready.hazard is Hazard.RISKY and not errand.approved
    if not isinstance(ready, Ready) or ready.needs_code or (unasked and run.situation.config.risk.confirm != "never"):
        return Refused(say("schedule.unconfirmed"), outcome=Outcome.FAILED)
    if ready.hazard is Hazard.NONE:
        return None
    return Pause(
        kind=PauseKind.APPROVAL,
        position=0,
        step=errand.step,
        entity_ids=tuple(entity.id for entity in ready.targets),
        wording=proposal.action.describe(proposal.request, ready, run.situation),
    )
