"""The chat API's routes."""

from collections.abc import Iterator

from agenthub.api.catalogue import Route
from agenthub.api.chat.actions import ActionRoutes
from agenthub.api.chat.agents import agent_routes
from agenthub.api.chat.budgets import continue_routes
from agenthub.api.chat.conversations import ConversationRoutes
from agenthub.api.chat.messages import MessageRoutes
from agenthub.api.chat.runs import RunRoutes
from agenthub.api.chat.tasks import TaskRoutes
from agenthub.app.parts import Parts
from agenthub.chat.tasks.board import Board


def chat_routes(parts: Parts) -> Iterator[Route]:
    conversations, talk = parts.talk.conversations, parts.talk
    yield from agent_routes(conversations)
    yield from ConversationRoutes(conversations, talk).routes()
    yield from MessageRoutes(conversations, talk, parts.rate).routes()
    yield from ActionRoutes(conversations, talk, parts.rate).routes()
    yield from RunRoutes(conversations, talk, parts.gate).routes()
    yield from continue_routes(talk, parts.rate)
    yield from TaskRoutes(Board(parts.tasks), parts.rate).routes()
