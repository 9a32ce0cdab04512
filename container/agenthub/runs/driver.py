"""Drives a run from a plan: one call after another, until the end or a pause."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agenthub.actions.definition import Refused
from agenthub.core.events import Said
from agenthub.core.plan import Pause, PauseKind, Plan, Recent, Step
from agenthub.core.results import Outcome, Reply, TargetResult
from agenthub.runs.run import Paused, Run
from agenthub.understanding.templates.speech import spoken


@dataclass
class Transcript:
    """Gathers a turn's reply while its sentences are streamed."""

    conversation_id: str
    emit: Callable[[Said], None]
    last_step: Step | None = None
    _speech: str = ""
    _outcomes: list[Outcome] = field(default_factory=list)
    _targets: list[TargetResult] = field(default_factory=list)

    def say(self, sentence: str, outcome: Outcome, targets: tuple[TargetResult, ...] = ()) -> None:
        """A step that is held back for a reason already given has no speech, and is left out."""
        if not sentence and not targets:
            self._outcomes = self._outcomes or [outcome]
            return
        piece = f" {sentence}" if self._speech else sentence
        self._speech += piece
        self._outcomes.append(outcome)
        self._targets += targets
        self.emit(Said(piece))

    def recent(self, plan: Plan, before: Recent) -> Recent:
        focus = tuple(dict.fromkeys(target.entity_id for target in self._targets))
        repeats = before.step and [(one.action, one.args) for one in plan] == [(before.step.action, before.step.args)]
        series = tuple(dict.fromkeys((*(before.series or before.focus), *focus))) if repeats else ()
        return Recent(focus=focus, series=series, step=self.last_step)

    def reply(self) -> Reply:
        """An open question outranks what was done, and anything done outranks a failure, which the speech tells."""
        order = (Outcome.ASKED, Outcome.DONE, Outcome.ANSWERED, *self._outcomes)
        outcome = next(outcome for outcome in order if outcome in self._outcomes)
        return Reply(
            speech=self._speech, conversation_id=self.conversation_id, outcome=outcome, targets=tuple(self._targets)
        )


async def drive_plan(
    run: Run,
    plan: Plan,
    transcript: Transcript,
    *,
    start: int = 0,
    approved: Pause | None = None,
    code: str | None = None,
) -> None:
    """`approved` applies to the first call alone, and so does a code that was given in answer to it."""
    for position, step in enumerate(plan[start:], start):
        called = await run.call(position, step, approved or _blank_approval(position, step), code)
        if approved:
            approved = code = None
        if isinstance(called, Paused):
            transcript.say(called.question, Outcome.ASKED)
            return
        if isinstance(called, Refused):
            transcript.say(called.speech, called.outcome)
            continue
        result, transcript.last_step = called.result, step
        succeeded = not result.targets or any(target.status.succeeded for target in result.targets)
        outcome = Outcome.FAILED if not succeeded else Outcome.DONE if called.had_effects else Outcome.ANSWERED
        transcript.say(spoken(step, result, run.situation), outcome, result.targets)


def _blank_approval(position: int, step: Step) -> Pause | None:
    """An approval binds to its targets and wording, so one that has neither makes the door ask for a real one."""
    return Pause(kind=PauseKind.APPROVAL, position=position, step=step, entity_ids=()) if step.unsure else None
