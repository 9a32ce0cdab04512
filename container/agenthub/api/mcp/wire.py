"""What the MCP server's own tools take, and what every tool gives."""

from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from agenthub.api.scripts.wire import Camel
from agenthub.api.voice.wire import LONGEST_TEXT, Short
from agenthub.core.plan import PauseKind
from agenthub.runs.rehearsal import Named
from agenthub.sandbox.process import Printed
from agenthub.scripting.scripts import Report

LONGEST_WAIT_S = 50
"""Most clients give up on a call after a minute."""
FOR_A_PERSON = (PauseKind.APPROVAL, PauseKind.CODE)
_ASK_A_PERSON = (
    "Only a person can answer this, under Open questions in the HA-AgentHub dashboard. Tell the user so, and do not "
    "repeat the call: it goes on by itself once it is answered. runStatus tells how it ended."
)
_ASK_THE_USER = "Unless the user has already said it, ask them. Then call runAnswer."
_UNFINISHED = {
    "running": "The question was answered, and the run is going on. Call runStatus again.",
    "expired": "The question is no longer open, and the run has not finished.",
}


class RunScript(Camel):
    """Run TypeScript in a sandbox, for work that takes several calls or depends on many devices' states.

    Each of this server's actions is an async function of the same name and input, which gives that tool's `result` or
    throws an ActionError: `const { entities } = await homeStates({ domain: "light", state: "on" });`. There is
    top-level await, and no return, import, network or timer. Put findings in the object `data`, or use console.log.
    """

    script: str = Field(min_length=1)
    data: dict[str, JsonValue] = Field(default_factory=dict, description="What the script finds in `data`")


class ReadTypings(Camel):
    """Give the TypeScript declarations of all that a script can use."""


class ReadRun(Camel):
    """Tell how a call or script stands that was interrupted, and give its result once it has ended."""

    run_id: Short
    wait_seconds: float = Field(default=0, ge=0, le=LONGEST_WAIT_S, description="How long to wait for a person")


class AnswerRun(Camel):
    """Answer an interrupted call's choice or missing detail, or withdraw the call. This cannot approve anything."""

    question_id: Short
    option: Short | None = Field(default=None, description="For a choice: the entity_id of one of its targets")
    text: str | None = Field(default=None, max_length=LONGEST_TEXT, description='For a detail, such as "ten minutes"')
    withdraw: bool = Field(default=False, description="Do not make the call. A script goes on if it catches the error")

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if sum(map(bool, (self.option, self.text, self.withdraw))) != 1:
            raise ValueError("send exactly one of option, text and withdraw")
        return self


class OpenQuestion(Camel):
    question_id: str
    kind: PauseKind
    question: str
    targets: list[Named]
    expires_at: datetime


class Ended(Camel):
    status: Literal["completed", "interrupted", "failed", "running", "expired"]
    message: str = Field(description="What was done, or why not and what to do next")
    run_id: str | None = None
    reason: str | None = Field(default=None, description="Why it failed")
    waiting_for: OpenQuestion | None = None
    result: JsonValue = None


class MadeCall(Camel):
    function_name: str
    line: int | None
    ok: bool
    error: str | None


class RunEnded(Ended):
    data: JsonValue = None
    console: list[Printed] | None = None
    calls: list[MadeCall] | None = Field(default=None, description="Those that a script has made so far")


class Declarations(Camel):
    typings: str


def told(report: Report) -> Ended:
    """A script's calls come without their results, which could fill a model's context."""
    progress, failure = report.progress, report.progress.failure
    ended = Ended(
        status=report.status,
        message=_message(report),
        run_id=report.id,
        reason=(failure.code or failure.kind) if failure else None,
        waiting_for=_question(report),
    )
    if progress.order.function:
        return ended.model_copy(update={"result": progress.log[0].result if progress.log else None})
    calls = [
        MadeCall(
            function_name=one.function,
            line=one.line,
            ok=not one.error and not (isinstance(one.result, dict) and one.result.get("ok") is False),
            error=one.error.message if one.error else None,
        )
        for one in progress.log
    ]
    return RunEnded(**dict(ended), data=progress.data, console=[*progress.console], calls=calls)


def _message(report: Report) -> str:
    progress = report.progress
    if report.status in _UNFINISHED:
        return _UNFINISHED[report.status]
    if asking := progress.asking:
        advice = _ASK_A_PERSON if asking.kind in FOR_A_PERSON else _ASK_THE_USER
        return f"{asking.function} is not done yet. The hub asks: {asking.question} {advice}"
    return str(progress.failure) if progress.failure else progress.speech


def _question(report: Report) -> OpenQuestion | None:
    if not (asking := report.progress.asking) or report.expires_at is None:
        return None
    return OpenQuestion(
        question_id=report.token,
        kind=asking.kind,
        question=asking.question,
        targets=asking.targets,
        expires_at=datetime.fromtimestamp(report.expires_at, UTC),
    )
