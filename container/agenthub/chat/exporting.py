"""Reads all of a conversation, a page at a time."""

import sqlite3
from functools import partial
from typing import TypeAlias

from agenthub.chat import reading
from agenthub.chat.conversations import Conversations
from agenthub.chat.records import Chat, Data, Event, Message

PAGE = 200
_OF_CALLS = ("agent.tool_use", "agent.tool_result")

Calls: TypeAlias = dict[int, list[Data]]
"""By the row of the answer that they led to."""


async def everything(conversations: Conversations, chat: Chat, *, with_calls: bool) -> tuple[list[Message], Calls]:
    messages, events = list[Message](), list[Event]()
    while page := await conversations.look(chat, partial(_messages, len(messages))):
        messages += page
    while with_calls and (more := await conversations.look(chat, partial(_events, events[-1].seq if events else 0))):
        events += more
    by_turn: dict[int, dict[object, Data]] = {}
    for event in events:
        call = by_turn.setdefault(event.turn, {}).setdefault(event.data["tool_call_id"], {})
        call |= {key: event.data[key] for key in ("name", "args", "result", "succeeded") if key in event.data}
    return messages, {one.row: [*by_turn[one.turn].values()] for one in messages if one.reply and one.turn in by_turn}


def _messages(offset: int, db: sqlite3.Connection, row: int) -> list[Message]:
    return reading.slice_of(db, row, offset, PAGE, newest_first=False)


def _events(after: int, db: sqlite3.Connection, row: int) -> list[Event]:
    return reading.events_of(db, row, after, PAGE, _OF_CALLS)
