"""The actions that run a script: the one that is handed its text, and one for each routine."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Generic

from pydantic import Field

from agenthub.actions.definition import R, Ready
from agenthub.actions.situation import Situation
from agenthub.config.routines import Routine
from agenthub.core.plan import ROUTINE_ACTIONS, SCRIPT, Chooser, Model, Pause, Step
from agenthub.core.results import Outcome, Result
from agenthub.core.text import words
from agenthub.core.traces import Path
from agenthub.core.when import DAY_S
from agenthub.runs.driver import blank_approval
from agenthub.runs.programs import Program
from agenthub.runs.run import Called, Cleared, Paused, Performed, Run
from agenthub.runs.transcript import Transcript
from agenthub.sandbox import limits
from agenthub.sandbox.process import Sandbox
from agenthub.scripting.execution import Execution
from agenthub.scripting.functions import with_readers
from agenthub.scripting.progress import Order, Progress, read_progress, write_progress
from agenthub.scripting.telling import tell
from agenthub.store.database import Database

CALLERS_PAUSE_S = DAY_S
"""A program that called the hub may have to find a person first. A spoken question keeps its own, short time."""
LONGEST_REPORT_CHARS = 4000


@dataclass
class Handed:
    """An order from outside a conversation, and what came of it."""

    order: Order
    progress: Progress | None = None


@dataclass
class Runner:
    sandbox: Sandbox
    database: Database
    _handed: dict[str, Handed] = field(default_factory=dict)

    @contextmanager
    def handing(self, conversation_id: str, order: Order) -> Iterator[Handed]:
        """Pass an order beside the plan, because its data is stored only if the script pauses."""
        self._handed[conversation_id] = handed = Handed(order)
        try:
            yield handed
        finally:
            del self._handed[conversation_id]

    async def start(
        self, order: Order, run: Run, transcript: Transcript, position: int, approved: Pause | None
    ) -> Called:
        step, handed = run.plan[position], self._handed.get(transcript.conversation_id)
        # The permission to run scripts is a caller's own. Its limits bind each call that the script makes.
        if not (handed and step.action == SCRIPT):
            cleared = await run.clear(position, step, approved or blank_approval(position, step), None)
            if not isinstance(cleared, Cleared):
                is_asked = isinstance(cleared, Paused)
                speech = cleared.question if isinstance(cleared, Paused) else cleared.speech
                transcript.say(speech, Outcome.ASKED if is_asked else Outcome.FAILED)
                return cleared
        if handed:
            order, run.trace.path = handed.order, Path.SCRIPT
        now_ms, zone = int(run.situation.clock() * 1000), run.situation.index.locale.time_zone
        seed, area_id = secrets.randbits(48), run.situation.area_id
        progress = Progress(order=order, seed=seed, started_ms=now_ms, zone=zone, area_id=area_id)
        execution = Execution(
            run=_inner(run, progress), halt=transcript.halt, progress=progress, within=position, position=position + 1
        )
        return await self._go(execution, transcript)

    async def resume(
        self, run: Run, transcript: Transcript, position: int, approved: Pause | None, code: str | None
    ) -> Called:
        within = run.plan[position].within or 0
        progress = await self.database.read(lambda db: read_progress(db, run.entry.run_id(), within))
        execution = Execution(
            run=_inner(run, progress),
            halt=transcript.halt,
            progress=progress,
            within=within,
            position=position,
            approved=approved,
            code=code,
        )
        return await self._go(execution, transcript)

    async def _go(self, execution: Execution, transcript: Transcript) -> Called:
        run, is_first = execution.run, execution.progress.asking is None
        step = run.plan[execution.within]
        # No rule can hold a model's script against the speaker's words, so the speaker is asked about each change.
        execution.asks_first = by_a_model = step.action == SCRIPT and step.agent is not None
        with run.trace.span("script", routine=execution.progress.order.routine) as details:
            progress = await execution.go(self.sandbox)
            details |= {"calls": len(progress.log), "failure": str(progress.failure) if progress.failure else None}
        run.entry.replan(tuple(run.plan), Chooser.MODEL if step.agent else run.chooser)
        if by_a_model and is_first and not progress.asking:
            return Performed(_report(progress, run.situation), had_effects=False)
        speech = tell(progress, execution.made, transcript, run.situation, own_words=not by_a_model)
        progress = progress.model_copy(update={"speech": speech})
        if handed := self._handed.get(transcript.conversation_id):
            handed.progress = progress
        if progress.asking or not is_first:
            dumped = progress.model_dump_json()
            run.entry.also(lambda db: write_progress(db, run.entry.run_id(), execution.within, dumped))
        if progress.asking:
            return execution.made[-1].called
        return Performed(Result(speech=speech, failed=progress.failure is not None), had_effects=True)


def _inner(run: Run, progress: Progress) -> Run:
    """Whoever set a script off, its calls are not that person's own words."""
    order, situation = progress.order, run.situation
    chooser = order.chooser or (Chooser.SCRIPT if run.chooser is Chooser.PERSON else run.chooser)
    if situation.area_id is None:
        situation = replace(situation, origin=situation.origin.model_copy(update={"area_id": progress.area_id}))
    if order.caller:
        situation = replace(situation, config=situation.config.model_copy(update={"pause_timeout_s": CALLERS_PAUSE_S}))
    return replace(run, registry=with_readers(run.registry), situation=situation, chooser=chooser)


def _report(progress: Progress, situation: Situation) -> Result:
    """Tell a model what its script found, or what it has to mend."""
    facts = {
        "changed": "nothing",
        "error": str(progress.failure) if progress.failure else None,
        "failed_calls": [f"{one.function}: {one.error.message}" for one in progress.log if one.error],
        "data": progress.data,
        "console": [one.message for one in progress.console],
    }
    report = json.dumps({key: value for key, value in facts.items() if value}, ensure_ascii=False)
    speech = situation.language.replies.say("models.not_done" if progress.failure else "routines.no_change")
    return Result(speech=speech, data=report[:LONGEST_REPORT_CHARS], failed=progress.failure is not None)


class _Script(Program[R], Generic[R]):
    def __init__(self, runner: Runner) -> None:
        self._runner = runner


class RunScript(Model):
    """Run TypeScript, for a request that depends on many devices' states or on how long they have lasted.

    `await homeRooms()` gives {rooms: {name, floor, entities}[]}. `await homeStates({domain, device_class, state})`
    gives {entities}. An entity is {entity_id, name, domain, device_class, state, value, room, unchanged_seconds}.
    Each of your tools is an async function in camelCase, with `target` in place of `devices`:
    `await deviceTurn({target: ids, state: "off"})`. Change all the ids in one call. Put findings in `data`.
    """

    script: str = Field(min_length=1, max_length=limits.SCRIPT_CHARS)


class ScriptAction(_Script[RunScript]):
    name, request_type, has_effects = SCRIPT, RunScript, False

    async def drive(
        self, run: Run, transcript: Transcript, position: int, approved: Pause | None, code: str | None
    ) -> Called:
        step = run.plan[position]
        if step.within is not None:
            return await self._runner.resume(run, transcript, position, approved, code)
        return await self._runner.start(Order(script=str(step.args.get("script"))), run, transcript, position, approved)


class RunRoutine(Model):
    pass


class RoutineAction(_Script[RunRoutine]):
    request_type = RunRoutine

    def __init__(self, runner: Runner, key: str, routine: Routine) -> None:
        super().__init__(runner)
        self.name, self._routine = ROUTINE_ACTIONS + key, routine
        self.sentences = dict.fromkeys(map(words, routine.sentences), Step(action=self.name))

    @property
    def description(self) -> str:
        return f"Run the routine {json.dumps(self._routine.name, ensure_ascii=False)}."

    def describe(self, request: RunRoutine, ready: Ready, situation: Situation) -> str:
        return situation.language.replies.say("routines.todo", name=self._routine.name)

    async def drive(
        self, run: Run, transcript: Transcript, position: int, approved: Pause | None, code: str | None
    ) -> Called:
        order = Order(script=self._routine.script, routine=self._routine.name)
        return await self._runner.start(order, run, transcript, position, approved)
