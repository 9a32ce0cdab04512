"""What a button means. It is bound to one question or one turn, where words would go to the latest."""

from dataclasses import dataclass, field
from typing import TypeAlias

from pydantic import JsonValue

from agenthub.actions.definition import Registry
from agenthub.actions.situation import Situation
from agenthub.core.errors import ConflictError, InvalidInputError
from agenthub.core.plan import UNDO, Pause, PauseKind, Step
from agenthub.runs.amending import amended
from agenthub.runs.recall import PausedRun
from agenthub.understanding.answers import settled_on
from agenthub.understanding.codes import MASK
from agenthub.understanding.turn import Answered, Cancelled, Understanding

NOT_OPEN = "That question is no longer open. It was answered, another came after it, or its time ran out."
_WANTED = {
    PauseKind.APPROVAL: "decision: this question takes approve or decline",
    PauseKind.CHOICE: "option: this question takes one of its options, a text that picks one, or decline",
    PauseKind.CODE: "code: this question takes a code, or decline",
    PauseKind.DETAIL: "text: this question takes a text that answers it, or decline",
    PauseKind.CLIENT: "output: this takes the output of the page's tool, or decline",
}


@dataclass(frozen=True, kw_only=True)
class Answer:
    """With nothing but the question, the turn's text is the answer."""

    question_id: str
    approves: bool | None = None
    option: str | None = None
    code: str | None = field(default=None, repr=False)
    arguments: dict[str, JsonValue] | None = None
    """With an approval: in place of those that were asked about."""
    output: str | None = None
    failed: bool = False


@dataclass(frozen=True)
class TakeBack:
    turn: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Returned(Answered):
    """A chat's page has performed its tool."""

    output: str
    failed: bool


@dataclass(frozen=True)
class Submit:
    """A program has sent a step, where a person would have said a sentence."""

    step: Step
    text: str


Button: TypeAlias = Answer | Submit | TakeBack


def pressed(
    button: Button, waiting: PausedRun | None, registry: Registry, situation: Situation
) -> Understanding | None:
    """Give None for an answer in words, which has to be read first."""
    if isinstance(button, Submit):
        return Understanding((button.step,), button.text)
    if isinstance(button, TakeBack):
        return Understanding((Step(action=UNDO, undoes=button.turn),), "Undo")
    if waiting is None or waiting.question_id != button.question_id:
        raise ConflictError(NOT_OPEN)
    pause = waiting.pause
    if button.approves is False:
        return Understanding(Cancelled(), "No")
    if button.approves and pause.kind is PauseKind.APPROVAL:
        if button.arguments is not None:
            return Understanding(amended(pause, button.arguments, registry, situation), "Yes, with changes")
        return Understanding(Answered(pause.step, approves=True), "Yes")
    if button.output is not None and pause.kind is PauseKind.CLIENT:
        return Understanding(Returned(pause.step, output=button.output, failed=button.failed), "(The page answered.)")
    if button.code and pause.kind is PauseKind.CODE:
        return Understanding(Answered(pause.step, approves=True), MASK, button.code)
    if pause.kind is PauseKind.CHOICE and button.option in pause.entity_ids:
        for entity in filter(situation.grant.allows, situation.index.entities([button.option])):
            return Understanding(Answered(settled_on(pause.step, (entity.id,))), entity.name)
    if button == Answer(question_id=button.question_id):
        return None
    raise no_answer(pause)


def no_answer(pause: Pause) -> InvalidInputError:
    return InvalidInputError(_WANTED[pause.kind])
