"""Answers pending actions, each exactly once, and keeps the approvals that are remembered."""

import asyncio
import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, TypeAlias

from pydantic import JsonValue

from agenthub.chat import reading
from agenthub.chat.arguments import arguments_shown, question_of
from agenthub.chat.budgets import refuse_if_spent
from agenthub.chat.conversations import chat_of
from agenthub.chat.records import Chat, ChatPause, Data, Ending, Mode, Opening
from agenthub.chat.talk import DEVICE_NAME, Begun, Talk, remembered
from agenthub.core.errors import ConflictError, ExpiredError, InvalidInputError, NotAllowedError, NotFoundError
from agenthub.core.plan import Pause, PauseKind
from agenthub.core.principal import Credential, Permission
from agenthub.runs.buttons import NOT_OPEN, Answer
from agenthub.runs.direct.on_behalf import OnBehalf

RESOLVE_WAIT_S = 10
"""How long a second answer waits for the turn of the first."""
LARGEST_OUTPUT_BYTES = 65_536


@dataclass(frozen=True, kw_only=True)
class Decision:
    type: ClassVar[str] = "tool_approval"
    allows: bool
    arguments: Data | None = None
    remembers: bool = False


@dataclass(frozen=True)
class Answers:
    type: ClassVar[str] = "user_question"
    by_question: Mapping[str, str] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Output:
    type: ClassVar[str] = "client_tool"
    value: JsonValue = None
    error: str | None = None


Resolution: TypeAlias = Decision | Answers | Output


async def resolve(talk: Talk, chat: Chat, credential: Credential, action_id: str, resolution: Resolution) -> Begun:
    conversations, question_id = talk.conversations, action_id.removeprefix("act_")
    async with talk.lock(chat):
        live = conversations.running_turn(chat)
        if live and isinstance(button := live.turn.button, Answer) and button.question_id == question_id:
            await asyncio.wait([live.task], timeout=RESOLVE_WAIT_S)
        talk.refuse_if_busy(chat)
        chat, found = await conversations.look(
            chat, lambda db, row: (chat_of(db, row), reading.action(db, row, action_id))
        )
        action = _open(found, resolution)
        answer, text, opening = _meant(resolution, action.pause, Answer(question_id=question_id))
        if (answer.approves or answer.code) and Permission.APPROVE not in credential.permissions:
            raise NotAllowedError("This key lacks the permission approve.", case="action_forbidden")
        if opening.ending is not Ending.DENIED:
            refuse_if_spent(chat)
        writing = await talk.writing(chat, opening, action.expires_at - action.asked_at)
        if opening.remembers and action.pause.binding is not None:
            writing = replace(
                writing, remembered=writing.remembered | {(action.pause.step.action, action.pause.binding)}
            )
        try:
            turn = await OnBehalf(conversations.turns, conversations.database).turn_for(answer, text, credential)
            return await talk.begin(chat, replace(turn, device_name=DEVICE_NAME, writing=writing))
        except ConflictError as error:
            # Somebody answered by voice, or in the dashboard, in the meantime.
            raise ConflictError(str(error), case=error.case or "action_not_pending", details=error.details) from error


def remembered_tools(db: sqlite3.Connection, conversation: int) -> list[str]:
    return sorted({action for action, _ in remembered(db, conversation)})


def forget_tool(tool: str, db: sqlite3.Connection, conversation: int) -> list[str]:
    forgetting = "DELETE FROM remembered_approvals WHERE conversation = ? AND action = ?"
    if not db.execute(forgetting, (conversation, tool)).rowcount:
        raise NotFoundError("No approval of that tool is remembered here.")
    return remembered_tools(db, conversation)


def _open(action: ChatPause | None, resolution: Resolution) -> ChatPause:
    if action and action.status is Ending.EXPIRED:
        raise ExpiredError("Its time ran out, and nothing was done. Ask again.", case="action_expired")
    if action is None or action.status is not Ending.PENDING:
        raise ConflictError(NOT_OPEN, case="action_not_pending")
    if resolution.type != action.type:
        raise InvalidInputError(f"resolution.type: this action takes {action.type}")
    return action


def _meant(resolution: Resolution, pause: Pause, answer: Answer) -> tuple[Answer, str, Opening]:
    """Give the button, the text that goes with it, and what the journal is to say of it."""
    opening = Opening(mode=Mode.RESOLVE, ending=Ending.ANSWERED)
    if isinstance(resolution, Output):
        return replace(answer, output=_output(resolution), failed=resolution.error is not None), "", opening
    if isinstance(resolution, Answers):
        return (*_answered(resolution.by_question, pause, answer), opening)
    if not resolution.allows:
        return replace(answer, approves=False), "", Opening(mode=Mode.RESOLVE, ending=Ending.DENIED)
    shown, given = arguments_shown(pause), resolution.arguments
    if given is not None and pause.step.target and "devices" in shown and not {"place", "kind"} & given.keys():
        given = {"devices": shown["devices"]} | given
    edited = None if given == shown else given
    # What was shown is not what was approved, unless the approval is for any use of the tool.
    remembers = resolution.remembers and (edited is None or pause.binding == "")
    opening = Opening(mode=Mode.RESOLVE, ending=Ending.ALLOWED, remembers=remembers)
    return replace(answer, approves=True, arguments=edited), "", opening


def _answered(answers: Mapping[str, str], pause: Pause, answer: Answer) -> tuple[Answer, str]:
    if [*answers] != [question := question_of(pause)] or not (text := answers[question].strip()):
        raise InvalidInputError(f"resolution.answers: must hold one answer, under the key {json.dumps(question)}")
    if pause.kind is PauseKind.CODE:
        return replace(answer, code=text), ""
    for key, label in zip(pause.entity_ids, pause.labels, strict=False):
        if text.casefold() in (key.casefold(), label.casefold()):
            return replace(answer, option=key), ""
    return answer, text


def _output(resolution: Output) -> str:
    given = resolution.value if resolution.error is None else {"error": resolution.error}
    if len((text := json.dumps(given, ensure_ascii=False, separators=(",", ":"))).encode()) > LARGEST_OUTPUT_BYTES:
        raise InvalidInputError(
            f"resolution.output: must be at most {LARGEST_OUTPUT_BYTES} bytes of JSON",
            case="invalid_client_tool_result",
        )
    return text
