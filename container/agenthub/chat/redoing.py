"""Answers a message again, as it was or edited, and repeats no effect."""

import json
import sqlite3
from dataclasses import dataclass, replace
from functools import partial

from agenthub.chat import reading
from agenthub.chat.budgets import held_in
from agenthub.chat.records import Chat, Message, Mode, Opening
from agenthub.chat.talk import Begun, Draft, Talk, also
from agenthub.core.errors import ConflictError, InvalidInputError, UnsupportedTypeError
from agenthub.core.plan import Chooser, Deed, Recent
from agenthub.core.principal import Credential
from agenthub.core.results import Result, Status
from agenthub.core.traces import Path
from agenthub.runs.budgets import Held
from agenthub.runs.turns import RECENT_LIFE_S
from agenthub.runs.writing import Redo

_NEVER_SENT = (Status.UNAVAILABLE, Status.UNSUPPORTED, Status.OUT_OF_RANGE, Status.MISSING, Status.DENIED)
_EFFECTS = """
    SELECT calls.turn, action, entity_ids, result, json_extract(plan, '$[' || position || '].args') AS args
    FROM chat_turns CROSS JOIN calls ON calls.run = chat_turns.run AND calls.turn = chat_turns.turn
    CROSS JOIN runs ON runs.id = calls.run
    WHERE chat_turns.conversation = ?1 AND root = (SELECT root FROM chat_turns WHERE turn = ?2) AND has_effects
    ORDER BY calls.turn, position"""


@dataclass(frozen=True, kw_only=True)
class _Effect:
    turn: int
    deed: Deed
    result: Result | None
    """None if it was interrupted."""


@dataclass(frozen=True, kw_only=True)
class _Earlier:
    """A user's message, and what came of it and of its earlier versions."""

    message: Message
    language: str
    area_id: str | None
    recent: Recent
    effects: list[_Effect]
    answer: Message | None
    """The conversation's newest message, if that is an answer."""
    path: str | None
    """What understood the turn of that answer."""
    was_a_reply: bool
    """The message answered a question of the hub's, and means nothing without it."""


async def regenerate(talk: Talk, chat: Chat, credential: Credential, message_id: str, draft: Draft) -> Begun:
    talk.conversations.require("regenerate")
    return await answer_again(talk, chat, credential, message_id, draft)


async def answer_again(talk: Talk, chat: Chat, credential: Credential, message_id: str, draft: Draft) -> Begun:
    """A message that has had an effect gets no other. The journal tells of the effect, and a model only rewords."""
    async with talk.lock(chat):
        chat = await talk.free(chat)
        earlier = await talk.conversations.look(chat, partial(_to_regenerate, message_id))
        redo = Redo(since=earlier.message.turn, recent=earlier.recent)
        own = [one.result for one in earlier.effects if one.turn >= earlier.message.turn]
        if own or earlier.was_a_reply:
            language = await talk.conversations.turns.languages.first_of(earlier.language)
            redo = _sealed(redo, own, earlier, language.replies.say("interrupted"))
        opening = Opening(mode=Mode.REGENERATE, message=earlier.message.row, metadata=draft.metadata)
        return await _begin(
            talk, chat, credential, replace(draft, text=earlier.message.content), (earlier, opening, redo)
        )


async def edit(talk: Talk, chat: Chat, credential: Credential, message_id: str, draft: Draft) -> Begun:
    """What the new text asks for is done, except for what an earlier version has done already. Nothing is undone."""
    talk.conversations.require("edit")
    async with talk.lock(chat):
        chat = await talk.free(chat)
        earlier = await talk.conversations.look(chat, partial(_to_edit, message_id))
        redo = Redo(since=earlier.message.turn, recent=earlier.recent)
        opening = Opening(mode=Mode.EDIT, message=earlier.message.row, metadata=draft.metadata)
        try:
            begun = await _begin(talk, chat, credential, draft, (earlier, opening, redo))
        except UnsupportedTypeError as error:
            raise InvalidInputError(str(error), details=error.details) from error
    await talk.attachments.tidy()
    return begun


async def carry_on(talk: Talk, chat: Chat, credential: Credential) -> Begun:
    """Go on with the turn that the budget stopped. The model is shown its calls, and the door lets none by twice."""
    async with talk.lock(chat):
        chat = await talk.free(chat)
        earlier, held = await talk.conversations.look(chat, _to_continue)
        redo = Redo(since=earlier.message.turn, recent=earlier.recent, held=held)
        draft = Draft(text=earlier.message.content)
        return await _begin(talk, chat, credential, draft, (earlier, Opening(mode=Mode.CONTINUE), redo))


async def _begin(
    talk: Talk, chat: Chat, credential: Credential, draft: Draft, again: tuple[_Earlier, Opening, Redo]
) -> Begun:
    earlier, opening, redo = again
    draft = replace(draft, language=draft.language or earlier.language, area_id=draft.area_id or earlier.area_id)
    if opening.mode is not Mode.EDIT:
        # Asking for another answer is no command to open a door, least of all one whose approval was denied.
        draft = replace(draft, chooser=Chooser.SCRIPT)
    writing = await talk.writing(chat, opening, draft.pause_life_s)
    writing = replace(writing, redo=redo, done=tuple(one.deed for one in earlier.effects))
    # A message that is answered again stays, with its files.
    carried = [one.id for one in earlier.message.files] if opening.mode is Mode.EDIT else []
    async with talk.attachments.staged(chat, draft.files, carried) as attach:
        return await talk.begin(chat, replace(talk.turn_of(chat, credential, draft), writing=also(writing, attach)))


def _sealed(redo: Redo, results: list[Result | None], earlier: _Earlier, interrupted: str) -> Redo:
    told = Result(
        speech=" ".join(one.speech if one else interrupted for one in results),
        targets=tuple(target for one in results if one for target in one.targets),
        failed=not all(one and not one.failed for one in results),
    )
    answer = earlier.answer
    if answer and earlier.path == Path.MODEL and answer.content != told.speech:
        return replace(redo, told=told)
    is_whole = answer and earlier.path != Path.ANSWER and told.speech in answer.content
    whole = told.model_copy(update={"speech": answer.content}) if answer and (is_whole or not results) else told
    return replace(redo, told=whole, is_all_told=True)


def _to_regenerate(message_id: str, db: sqlite3.Connection, row: int) -> _Earlier:
    named, newest = reading.message(db, row, message_id), reading.newest(db, row)
    asked = reading.newest(db, row, "user")
    if asked is None or newest is None or named.row not in (newest.row, asked.row):
        raise _wrong_target("Only the newest answer can be regenerated.", "not_newest")
    return _earlier(db, row, asked)


def _to_continue(db: sqlite3.Connection, row: int) -> tuple[_Earlier, Held]:
    held, asked = held_in(db, row), reading.newest(db, row, "user")
    if held is None or asked is None:
        raise ConflictError("No turn was stopped by the budget, or it has been carried on.", case="nothing_to_continue")
    return _earlier(db, row, asked), held


def _to_edit(message_id: str, db: sqlite3.Connection, row: int) -> _Earlier:
    if (named := reading.message(db, row, message_id)).role != "user":
        raise _wrong_target("Only a user's message can be edited.", "not_a_user_message")
    return _earlier(db, row, named)


def _earlier(db: sqlite3.Connection, row: int, message: Message) -> _Earlier:
    language, area_id = db.execute("SELECT language, area_id FROM turns WHERE id = ?", (message.turn,)).fetchone()
    before, newest = reading.newest(db, row, "assistant", message.row), reading.newest(db, row)
    focus = before.reply.targets if before and before.reply and message.at - before.at < RECENT_LIFE_S else ()
    answer = newest if newest and newest.reply else None
    return _Earlier(
        message=message,
        language=language,
        area_id=area_id,
        recent=Recent(focus=tuple(dict.fromkeys(one.entity_id for one in focus))),
        effects=[effect for call in db.execute(_EFFECTS, (row, message.turn)) if (effect := _effect(call))],
        answer=answer,
        path=_path(db, answer.turn) if answer else None,
        was_a_reply=_path(db, message.turn) == Path.ANSWER,
    )


def _path(db: sqlite3.Connection, turn: int) -> str | None:
    trace = db.execute("SELECT path FROM traces WHERE turn = ?", (turn,)).fetchone()
    return str(trace["path"]) if trace else None


def _effect(call: sqlite3.Row) -> _Effect | None:
    """Give None if no command can have gone out."""
    result = Result.model_validate_json(call["result"]) if call["result"] else None
    untouched = {one.entity_id for one in result.targets if one.status in _NEVER_SENT} if result else set()
    if result and result.targets and all(one.status in _NEVER_SENT for one in result.targets):
        return None
    entity_ids = tuple(key for key in json.loads(call["entity_ids"]) if key not in untouched)
    deed = Deed(action=call["action"], args=json.loads(call["args"] or "{}"), entity_ids=entity_ids)
    return _Effect(turn=call["turn"], deed=deed, result=result)


def _wrong_target(message: str, reason: str) -> ConflictError:
    return ConflictError(message, case="invalid_message_target", details={"reason": reason})
