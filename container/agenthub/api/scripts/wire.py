"""What the script API takes and gives."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, StrictBool, model_validator
from pydantic.alias_generators import to_camel

from agenthub.api.voice.wire import LONGEST_TEXT, Short
from agenthub.core.plan import PauseKind
from agenthub.runs.rehearsal import Named
from agenthub.sandbox.process import Printed
from agenthub.scripting.functions import Function
from agenthub.scripting.progress import CallError, Progress
from agenthub.scripting.scripts import Report


class Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, extra="forbid", allow_inf_nan=False)


class LoggedCall(Camel):
    function_name: str
    input: JsonValue
    result: JsonValue
    error: CallError | None
    line: int | None
    ended_at: datetime


class Question(Camel):
    kind: PauseKind
    question: str
    function_name: str
    input: JsonValue
    line: int | None
    targets: list[Named] = Field(description="The options of a choice, or what an approval or a code is for")
    expires_at: datetime


class State(Camel):
    token: Short


class Interrupt(Camel):
    position: int
    data: Question
    state: State


class Answer(Camel):
    approved: StrictBool | None = None
    option: Annotated[Short, Field(min_length=1, description="The entity_id of one of a choice's targets")] | None = (
        None
    )
    code: Annotated[Short, Field(min_length=1)] | None = None
    text: Annotated[str, Field(min_length=1, max_length=LONGEST_TEXT)] | None = None

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if self.approved and self.code:
            self.approved = None
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("send exactly one of approved, option, code and text")
        return self


class Resumption(Camel):
    position: int
    data: Answer
    state: State


class Evaluation(Camel):
    script: str = Field(min_length=1, description="TypeScript")
    data: dict[str, JsonValue] | None = None
    call_log: list[JsonValue] | None = Field(default=None, description="With a resumption: as it was returned")
    resumption: Resumption | None = None
    language: Short | None = Field(default=None, description="Of questions and speech, and of the names in targets")


class Standing(Camel):
    run_id: str
    status: Literal["completed", "interrupted", "failed", "running", "expired"]
    data: JsonValue
    call_log: list[LoggedCall | None] = Field(description="The slot of a call that has paused is null")
    console: list[Printed]
    speech: str = Field(description="What the hub would say of it")
    result: JsonValue = Field(default=None, exclude_if=lambda value: value is None, description="Of a single action")
    interrupt: Interrupt | None = Field(default=None, exclude_if=lambda value: value is None)

    @classmethod
    def of(cls, report: Report) -> "Standing":
        progress = report.progress
        return cls(
            run_id=report.id,
            status=report.status,
            data=progress.data,
            call_log=call_log(progress),
            console=[*progress.console],
            speech=progress.speech,
            result=progress.log[0].result if progress.order.function and progress.log else None,
            interrupt=_interrupt(report),
        )


def call_log(progress: Progress) -> list[LoggedCall | None]:
    calls = [
        LoggedCall(
            function_name=one.function,
            input=one.input,
            result=one.result,
            error=one.error,
            line=one.line,
            ended_at=datetime.fromtimestamp(one.ended_ms / 1000, UTC),
        )
        for one in progress.log
    ]
    return [*calls, *([None] if progress.asking else [])]


def _interrupt(report: Report) -> Interrupt | None:
    if not (asking := report.progress.asking) or report.expires_at is None:
        return None
    question = Question(
        kind=asking.kind,
        question=asking.question,
        function_name=asking.function,
        input=asking.input,
        line=asking.line,
        targets=asking.targets,
        expires_at=datetime.fromtimestamp(report.expires_at, UTC),
    )
    return Interrupt(position=len(report.progress.log), data=question, state=State(token=report.token))


class Listed(Camel):
    function_name: str
    name: str
    description: str
    has_effects: bool

    @classmethod
    def of(cls, function: Function) -> "Listed":
        return cls(
            function_name=function.name,
            name=function.title,
            description=function.description,
            has_effects=function.action.has_effects,
        )


class Detail(Listed):
    typings: str
    input_schema: dict[str, JsonValue]
    output_schema: dict[str, JsonValue]
