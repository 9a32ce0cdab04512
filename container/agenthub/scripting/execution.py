"""Takes a script from its start to its end or its next pause. What is in its log is replayed, and not done again."""

import json
import time
from dataclasses import dataclass, field

from pydantic import JsonValue, ValidationError

from agenthub.actions.definition import Refused
from agenthub.config.document import explain
from agenthub.core.plan import Pause, Step
from agenthub.core.results import Outcome, Result
from agenthub.runs.halting import Halt
from agenthub.runs.rehearsal import named
from agenthub.runs.run import Called, Paused, Performed, Run
from agenthub.sandbox import limits
from agenthub.sandbox.process import CallReply, Ending, Failure, Job, Sandbox, WantedCall
from agenthub.scripting.functions import Code, Function, functions_of
from agenthub.scripting.progress import Asking, CallError, Logged, Progress
from agenthub.scripting.selectors import selector_of

DIVERGED = "The script took another course when it was replayed, so nothing more was done."


@dataclass(frozen=True, slots=True)
class Made:
    """A call of this execution."""

    function: Function
    called: Called


class _UnfitError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        self.error = CallError(code=code, message=message)


@dataclass(kw_only=True)
class Execution:
    run: Run
    halt: Halt
    progress: Progress
    within: int
    """The position of the program's own step."""
    position: int
    """Of the next call. In a resumption, the step there is the one that paused, as it was answered."""
    approved: Pause | None = None
    code: str | None = field(default=None, repr=False)
    asks_first: bool = False
    made: list[Made] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._agent = self.run.plan[self.within].agent
        self._functions = functions_of(self.run, self._agent)
        self._log, self._answered = list[Logged](), self.progress.asking
        self._asking: Asking | None = None
        self._failure: Failure | None = None
        self._result_chars, self._deadline = 0, time.monotonic() + limits.WALL_S

    async def go(self, sandbox: Sandbox) -> Progress:
        before, order = self.progress, self.progress.order
        if order.script is None:
            ending = await self._call_one(WantedCall(order.function or "", order.data))
        else:
            # A tool that has gone since must still be there to be replayed.
            earlier = [one.function for one in before.log] + ([before.asking.function] if before.asking else [])
            job = Job(
                source=order.script,
                data=order.data,
                functions=[*self._functions, *earlier],
                now_ms=before.started_ms,
                seed=before.seed,
                zone=before.zone,
            )
            ending = await sandbox.run(job, self._answer)
        # Once the question is in the journal, only its answer may end the script.
        failure = None if self._asking else self._failure or ending.failure
        if self._answered:
            failure = failure or Failure(kind="runtime", message=DIVERGED)
        log = max(tuple(self._log), before.log, key=len)
        changes = {"data": ending.data, "console": tuple(ending.console), "failure": failure, "asking": self._asking}
        return before.model_copy(update={"log": log, **changes})

    async def _call_one(self, wanted: WantedCall) -> Ending:
        await self._answer(wanted)
        error = self._log[0].error if self._log else None
        failure = Failure(kind="action", code=error.code, message=error.message) if error else None
        return Ending(data={}, failure=failure)

    async def _answer(self, wanted: WantedCall) -> CallReply | None:
        past = self.progress.log[len(self._log)] if len(self._log) < len(self.progress.log) else None
        if (known := past or self._answered) and (known.function, known.input) != (wanted.name, wanted.input):
            self._failure = Failure(kind="runtime", message=DIVERGED, line=wanted.line)
        elif self.halt.reason:
            self._failure = Failure(kind="runtime", message="The script was stopped.", line=wanted.line)
        elif time.monotonic() > self._deadline:
            self._failure = Failure.exceeded("duration", wanted.line)
        if self._failure or not (logged := past or await self._call(wanted)):
            return None
        self._result_chars += len(json.dumps(logged.result))
        if self._result_chars > limits.RESULTS_CHARS:
            self._log.append(logged.model_copy(update={"result": None}))
            self._failure = Failure.exceeded("results", wanted.line)
            return None
        self._log.append(logged)
        return CallReply(logged.ended_ms, logged.result, logged.error.model_dump() if logged.error else None)

    async def _call(self, wanted: WantedCall) -> Logged | None:
        """Give None if it pauses."""
        answered, self._answered = self._answered, None
        situation, result, error = self.run.situation, None, None
        try:
            if (function := self._functions.get(wanted.name)) is None:
                self.position += bool(answered)
                raise _UnfitError("refused", situation.language.replies.say("refusals.not_allowed"))
            called = await (self._resume() if answered else self._begin(function, wanted.input))
        except _UnfitError as unfit:
            called, error = Refused(unfit.error.message, outcome=Outcome.FAILED), unfit.error
        self.made += [Made(function, called)] if function else []
        if isinstance(called, Paused):
            targets = named(situation.index.entities(called.pause.entity_ids), situation)
            about = {"function": wanted.name, "input": wanted.input, "line": wanted.line}
            self._asking = Asking(kind=called.pause.kind, question=called.question, targets=targets, **about)
            return None
        if isinstance(called, Refused):
            error = error or CallError(code=self._code_of(called), message=called.speech)
        elif function:
            result = function.output(called.result, situation)
            error = None if called.succeeded else CallError(code="failed", message=called.result.speech)
        ended_ms = int(situation.clock() * 1000)
        return Logged(
            function=wanted.name, input=wanted.input, result=result, error=error, line=wanted.line, ended_ms=ended_ms
        )

    async def _resume(self) -> Called:
        position, step = self.position, self.run.plan[self.position]
        self.position += 1
        if step.declined:
            self.run.entry.call_refused(position)
            return Refused(self.run.situation.language.replies.say("cancelled"), outcome=Outcome.CANCELLED)
        return await self.run.call(position, step, self.approved, self.code)

    async def _begin(self, function: Function, given: JsonValue) -> Called:
        if (step := self._step(function, given)) is None:
            return Performed(Result(speech=""), had_effects=False)
        self.run.plan.insert(position := self.position, step)
        self.position += 1
        return await self.run.call(position, step)

    def _step(self, function: Function, given: JsonValue) -> Step | None:
        """Give None if its target is an empty list."""
        action = function.action
        try:
            if not isinstance(given, dict):
                raise ValueError(f"{function.name} takes one object")
            has_target = function.takes_a_target and "target" in given
            target = selector_of(given["target"]) if has_target else None
            request = action.request_type.model_validate(given | ({"target": target or {}} if has_target else {}))
        except ValueError as error:
            raise _UnfitError(
                "invalid_input", explain(error) if isinstance(error, ValidationError) else str(error)
            ) from error
        if has_target and target is None:
            return None
        step = Step(
            action=action.name,
            target=request.target if has_target else None,
            args=request.model_dump(mode="json", include=set(given) - ({"target"} if has_target else set())),
            agent=self._agent,
            within=self.within,
            unsure=self.asks_first and action.has_effects,
        )
        self._check_ids(step)
        return step

    def _check_ids(self, step: Step) -> None:
        """The resolver would pass over an id that it cannot see. Not exposed sounds the same as not there."""
        situation = self.run.situation_of(step)
        for entity_id in step.target.entity_ids if step.target else ():
            if not (
                (entity := situation.index.entity(entity_id)) and situation.grant.for_action(step.action).allows(entity)
            ):
                raise _UnfitError("no_target", situation.not_found(entity_id))

    def _code_of(self, refused: Refused) -> Code:
        if refused.speech == self.run.situation.language.replies.say("refusals.invalid"):
            return "invalid_input"
        codes: dict[Outcome, Code] = {Outcome.NO_TARGET: "no_target", Outcome.CANCELLED: "declined"}
        return codes.get(refused.outcome, "refused")
