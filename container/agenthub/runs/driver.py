"""Drives a run from its plan: one call after another, until the end or a pause."""

import asyncio
from collections.abc import Callable

from agenthub.actions.definition import Refused
from agenthub.core.plan import Pause, PauseKind, Step
from agenthub.core.results import Outcome
from agenthub.runs.programs import calls_after, program_at
from agenthub.runs.run import Called, Paused, Performed, Run
from agenthub.runs.transcript import Transcript
from agenthub.understanding.templates.speech import spoken


async def drive_plan(
    run: Run,
    transcript: Transcript,
    *,
    start: int = 0,
    approved: Pause | None = None,
    code: str | None = None,
    side_by_side: bool = False,
    quiet: Callable[[Performed], bool] = lambda _: False,
) -> list[Called]:
    """Give what became of each step from `start` on.

    `approved` applies to the first call alone, and so does a code that was given in answer to it. A `quiet` result
    is not spoken, because a model is to answer from it.
    """
    done: list[Called] = []
    while (position := start + len(done)) < len(run.plan):
        transcript.halt.check()
        if program := program_at(run, position):
            done.append(await program.drive(run, transcript, position, approved, code))
            start, approved, code = start + calls_after(run, position), None, None
            if isinstance(done[-1], Paused):
                break
            continue
        if side_by_side and len(group := _independent(run, position)) > 1:
            results = await asyncio.gather(*(run.call(at, run.plan[at]) for at in group))
        else:
            step = run.plan[position]
            results = [await run.call(position, step, approved or blank_approval(position, step), code)]
        if approved:
            approved = code = None
        for step, called in zip(run.plan[position:], results, strict=False):
            _tell(step, called, run, transcript, quiet=isinstance(called, Performed) and quiet(called))
        done += results
        if any(isinstance(called, Paused) for called in results):
            break
    return done


def _independent(run: Run, start: int) -> range:
    """Steps can go together if each is another agent's, none will ask, and no two share a target."""
    agents: set[str | None] = set()
    taken: set[str] = set()
    for position, step in enumerate(run.plan[start:], start):
        targets = None if program_at(run, position) else run.routine_targets(step)
        if targets is None or step.agent in agents or not taken.isdisjoint(targets):
            break
        agents.add(step.agent)
        taken |= targets
    return range(start, start + len(agents))


def _tell(step: Step, called: Called, run: Run, transcript: Transcript, *, quiet: bool) -> None:
    if isinstance(called, Paused):
        transcript.say(called.question, Outcome.ASKED)
    elif isinstance(called, Refused):
        transcript.say(called.speech, called.outcome)
    else:
        result = called.result
        transcript.last_step = step.model_copy(update={"agent": None, "unsure": False}) if step.agent else step
        outcome = Outcome.FAILED if not called.succeeded else Outcome.DONE if called.had_effects else Outcome.ANSWERED
        if not quiet or result.targets:
            transcript.say("" if quiet else spoken(step, result, run.situation), outcome, result.targets)


def blank_approval(position: int, step: Step) -> Pause | None:
    """An approval binds to its targets and wording, so one that has neither makes the door ask for a real one."""
    return Pause(kind=PauseKind.APPROVAL, position=position, step=step, entity_ids=()) if step.unsure else None
