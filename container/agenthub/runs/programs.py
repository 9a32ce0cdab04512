"""A program is an action that makes calls of its own. They join the plan behind its step, each marked `within` it."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, Generic

from agenthub.actions.definition import Action, Prepared, R, Ready
from agenthub.actions.situation import Situation
from agenthub.core.plan import SCRIPT, Pause
from agenthub.core.results import Result
from agenthub.home.link import Home
from agenthub.runs.recall import PausedRun
from agenthub.runs.run import Called, Run
from agenthub.runs.transcript import Transcript
from agenthub.understanding.turn import Answered, Cancelled, Understanding


class Program(Action[R], Generic[R]):
    def prepare(self, request: R, situation: Situation) -> Prepared:
        return Ready()

    async def perform(self, request: R, ready: Ready, situation: Situation, home: Home, code: str | None) -> Result:
        """It is driven, not performed: it needs a run to make its calls in."""
        return Result(speech=situation.language.replies.say("models.not_done"), failed=True)

    @abstractmethod
    async def drive(
        self, run: Run, transcript: Transcript, position: int, approved: Pause | None, code: str | None
    ) -> Called:
        """Start at its own step, or go on from one of its calls that has paused, and say what came of it."""


def program_at(run: Run, position: int) -> Program[Any] | None:
    """A routine that is deleted while it waits goes on as the script that it was."""
    step = run.plan[position]
    action = run.registry.get(step.action if step.within is None else SCRIPT)
    return action if isinstance(action, Program) else None


def calls_after(run: Run, position: int) -> int:
    """Count the calls that a program has put behind this position."""
    later = run.plan[position + 1 :]
    return next((at for at, step in enumerate(later) if step.within is None), len(later))


def passed_on(understood: Understanding, waiting: PausedRun | None) -> Understanding:
    """A no to one of a program's calls is for that program to deal with."""
    if waiting and waiting.pause.step.within is not None and isinstance(understood.sense, Cancelled):
        return replace(understood, sense=Answered(waiting.pause.step.model_copy(update={"declined": True})))
    return understood
