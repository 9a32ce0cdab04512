"""The one entrance for callers that are programs: the script API, MCP, and the integration's service.

Each run is a turn in a conversation of its own, so a call that pauses is among the dashboard's open questions, and
whoever answers it there carries the script on.
"""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import JsonValue

from agenthub.core import errors
from agenthub.core.plan import ROUTINE_ACTIONS, SCRIPT, Chooser, PauseKind, Step
from agenthub.core.principal import Permission, Principal
from agenthub.core.results import Reply
from agenthub.home.index import HomeIndex
from agenthub.runs.buttons import Answer, Button, Submit
from agenthub.runs.hearing import Turn, origin_of
from agenthub.runs.preparing import Preparer
from agenthub.runs.turns import Turns
from agenthub.sandbox import limits
from agenthub.scripting.functions import Function, functions_of, with_readers
from agenthub.scripting.programs import Runner
from agenthub.scripting.progress import Order, Progress, Stored, find_progress

MOST_AT_ONCE = 4
"""Fewer than the sandbox has places, so that a routine which is spoken finds one."""
QUEUE_S = 3
USED_UP = "This resumption has been used, or its question was answered elsewhere. Nothing was done."


@dataclass(frozen=True, kw_only=True)
class Caller:
    principal: Principal
    chooser: Chooser = Chooser.SCRIPT
    language: str | None = None
    turn_id: str | None = None


@dataclass(frozen=True, kw_only=True)
class Decision:
    """The answer to a pause. Exactly one is given."""

    approved: bool | None = None
    option: str | None = None
    code: str | None = field(default=None, repr=False)
    text: str | None = None


@dataclass(frozen=True, kw_only=True)
class Report:
    """How a run stands. The result of a single action is `progress.log[0].result`."""

    id: str
    status: Literal["completed", "interrupted", "failed", "running", "expired"]
    progress: Progress
    question_id: str | None = None
    """As among the open questions, while it is interrupted."""
    expires_at: float | None = None

    @property
    def token(self) -> str:
        """It names one asking of one question, so it can be used once."""
        return f"{self.id}.{self.question_id}"


class Scripts:
    def __init__(self, turns: Turns, runner: Runner) -> None:
        self._turns, self._runner = turns, runner
        self._places = asyncio.Semaphore(MOST_AT_ONCE)

    async def functions(self, caller: Caller) -> dict[str, Function]:
        """Give the actions that the caller may use, by their function names."""
        turns = self._turns
        index = turns.link.index or HomeIndex()
        situation = await turns.situation_of(origin_of(self._turn(caller, "", "", None), index), index)
        registry = with_readers(turns.registry)
        return functions_of(Preparer(registry=registry, situation=situation, agents=turns.lineup.agents))

    async def function(self, caller: Caller, name: str) -> Function:
        if (function := (await self.functions(caller)).get(name)) is None:
            raise errors.NotFoundError("There is no such action, or it is not for this caller.")
        return function

    async def call(self, caller: Caller, name: str, given: JsonValue) -> Report:
        """Run one action. No sandbox is needed for that."""
        await self.function(caller, name)
        return await self._submit(caller, Order(function=name, data=given), Step(action=SCRIPT), name)

    async def run(self, caller: Caller, script: str, data: JsonValue) -> Report:
        if len(script) > limits.SCRIPT_CHARS:
            raise errors.TooLargeError(f"script: passes the limit of {limits.SCRIPT_CHARS} characters")
        step = Step(action=SCRIPT, args={"script": script})
        async with self._place():
            return await self._submit(caller, Order(script=script, data=data), step, "Script")

    async def run_routine(self, caller: Caller, key: str, data: JsonValue) -> Report:
        routine = self._turns.lineup.config.routines.get(key)
        if routine is None or not routine.enabled:
            raise errors.ConflictError("That routine is switched off.")
        order = Order(script=routine.script, routine=routine.name, data=data)
        async with self._place():
            return await self._submit(caller, order, Step(action=ROUTINE_ACTIONS + key), routine.name)

    async def report(self, caller: Caller, run_id: str) -> Report:
        """Tell how a run stands that has paused at some time. One that never did is not kept."""
        stored = await self._stored(caller, run_id)
        progress, is_open = stored.progress, (stored.expires_at or 0) > self._turns.clock()
        if progress.asking is None:
            return _ended(run_id, progress)
        if not is_open:
            return Report(id=run_id, status="running" if stored.status == "running" else "expired", progress=progress)
        question_id, expires_at = stored.question_id, stored.expires_at
        return Report(
            id=run_id, status="interrupted", progress=progress, question_id=question_id, expires_at=expires_at
        )

    async def waiting(self, caller: Caller, token: str) -> Report:
        """Give the run that a token can resume, or raise the reason why it cannot."""
        report = await self.report(caller, token.partition(".")[0])
        if report.status == "expired":
            raise errors.ExpiredError("This run's question is no longer open. Nothing was done.", case="RUN_EXPIRED")
        if report.status != "interrupted" or report.token != token:
            raise errors.ConflictError(USED_UP, case="RESUMPTION_USED")
        return report

    async def resume(self, caller: Caller, token: str, decision: Decision) -> Report:
        """Anyone may decline or choose. A yes, or a code, needs the permission to approve."""
        report = await self.waiting(caller, token)
        asking, may_approve = report.progress.asking, Permission.APPROVE in caller.principal.credential.permissions
        is_leave = asking is not None and asking.kind in (PauseKind.APPROVAL, PauseKind.CODE)
        if is_leave and decision.approved is not False and not may_approve:
            raise errors.NotAllowedError(
                f"This key lacks the permission {Permission.APPROVE}. A person can answer in the dashboard."
            )
        answer = Answer(
            question_id=report.question_id or "", approves=decision.approved, option=decision.option, code=decision.code
        )
        # An approval binds to its wording, so in another language it would be asked for again.
        caller = replace(caller, language=report.progress.order.language)
        turn = self._turn(caller, report.id, decision.text or "", answer)
        async with self._place():
            try:
                await self._turns.take(replace(turn, may_approve=may_approve)).reply()
            except errors.ConflictError as error:
                raise errors.ConflictError(USED_UP, case="RESUMPTION_USED") from error
        return await self.report(caller, report.id)

    async def _submit(self, caller: Caller, order: Order, step: Step, text: str) -> Report:
        _check_sizes([order.data, order.script])
        begun = {"caller": caller.principal.key, "chooser": caller.chooser, "language": caller.language}
        run_id, order = f"script-{uuid.uuid4().hex}", order.model_copy(update=begun)
        # The turn goes on even if its caller is cancelled, and must still find its order.
        reply, progress = await asyncio.shield(
            self._see_through(self._turn(caller, run_id, text, Submit(step, text)), order)
        )
        if progress is None:
            raise errors.NotAllowedError(reply.speech)
        return await self.report(caller, run_id) if progress.asking else _ended(run_id, progress)

    async def _see_through(self, turn: Turn, order: Order) -> tuple[Reply, Progress | None]:
        with self._runner.handing(turn.conversation_id or "", order) as handed:
            return await self._turns.take(turn).reply(), handed.progress

    async def _stored(self, caller: Caller, run_id: str) -> Stored:
        stored = await self._runner.database.read(lambda db: find_progress(db, caller.principal.owner, run_id))
        if stored is None or stored.progress.order.caller != caller.principal.key:
            raise errors.NotFoundError("This caller has no such paused run. Nothing was done.", case="RUN_NOT_FOUND")
        return stored

    def _turn(self, caller: Caller, run_id: str, text: str, button: Button | None) -> Turn:
        return Turn(
            text=text,
            principal=caller.principal,
            turn_id=caller.turn_id or uuid.uuid4().hex,
            conversation_id=run_id,
            language=caller.language,
            device_name="MCP" if caller.chooser is Chooser.MCP else "Script",
            local_only=True,
            chooser=caller.chooser,
            button=button,
        )

    @asynccontextmanager
    async def _place(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(QUEUE_S):
                await self._places.acquire()
        except TimeoutError as error:
            raise errors.RateLimitedError(f"The limit of {MOST_AT_ONCE} scripts at once is reached.", 1) from error
        try:
            yield
        finally:
            self._places.release()


def _ended(run_id: str, progress: Progress) -> Report:
    return Report(id=run_id, status="failed" if progress.failure else "completed", progress=progress)


def _check_sizes(given: Sequence[JsonValue]) -> None:
    data, *texts = (json.dumps(one, ensure_ascii=False) for one in given)
    if len(data) > limits.DATA_CHARS:
        raise errors.TooLargeError(f"data: passes the limit of {limits.DATA_CHARS // 1024} KB")
    try:
        "".join((data, *texts)).encode()
    except UnicodeEncodeError as error:
        raise errors.InvalidInputError("The request holds half of a surrogate pair, which is not text.") from error
