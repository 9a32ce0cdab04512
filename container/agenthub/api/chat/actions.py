"""Pending actions, and remembered tools."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal, Self

from fastapi import Request
from pydantic import Field, JsonValue, StrictBool, model_validator

from agenthub.api.access import RateLimit
from agenthub.api.catalogue import EVENT_STREAM, Route
from agenthub.api.chat.streams import answer
from agenthub.api.chat.views import ExchangeView
from agenthub.api.chat.wire import Body, Part, View, Who, named_in, route
from agenthub.api.voice.wire import LONGEST_TEXT
from agenthub.chat.conversations import Conversations
from agenthub.chat.records import Data
from agenthub.chat.resolving import Answers, Decision, Output, forget_tool, remembered_tools, resolve
from agenthub.chat.talk import Talk


class ToolApproval(Part):
    type: Literal["tool_approval"]
    decision: Literal["allow", "deny"]
    approved_args: Data | None = Field(default=None, description="In place of the action's `args`")
    remember_for_session: StrictBool = Field(default=False, description="It counts if the action is `rememberable`")

    def meant(self) -> Decision:
        return Decision(
            allows=self.decision == "allow", arguments=self.approved_args, remembers=self.remember_for_session
        )


class UserQuestion(Part):
    type: Literal["user_question"]
    answers: dict[str, Annotated[str, Field(max_length=LONGEST_TEXT)]]

    def meant(self) -> Answers:
        return Answers(self.answers)


class ClientToolResult(Part):
    type: Literal["client_tool"]
    output: JsonValue = None
    error: str | None = None

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if "output" not in self.model_fields_set and self.error is None:
            raise ValueError("send output, or error")
        return self

    def meant(self) -> Output:
        return Output(value=self.output, error=self.error)


class Resolving(Body):
    resolution: ToolApproval | UserQuestion | ClientToolResult = Field(discriminator="type")
    stream: StrictBool = False


class Tools(View):
    tools: list[str]


@dataclass(frozen=True)
class ActionRoutes:
    conversations: Conversations
    talk: Talk
    rate: RateLimit

    def routes(self) -> list[Route]:
        path = "/conversations/{conversation_id}"
        return [
            route("POST", f"{path}/actions/{{action_id}}", self.resolve_action, gives=(EVENT_STREAM,)),
            route("GET", f"{path}/remembered-tools", self.list_remembered_tools),
            route("DELETE", f"{path}/remembered-tools/{{tool:path}}", self.forget_tool),
        ]

    async def resolve_action(
        self, conversation_id: str, action_id: str, body: Resolving, who: Who, request: Request
    ) -> ExchangeView:
        """Answer what the turn paused on, and let it go on."""
        self.rate.spend(request)
        chat = await self.conversations.open(named_in(body, who), conversation_id)
        begun = await resolve(self.talk, chat, who.credential, action_id, body.resolution.meant())
        return await answer(self.talk, begun, stream=body.stream)

    async def list_remembered_tools(self, conversation_id: str, who: Who) -> Tools:
        """The tools of which an approval is remembered in this conversation."""
        chat = await self.conversations.open(who, conversation_id)
        return Tools(tools=await self.conversations.look(chat, remembered_tools))

    async def forget_tool(self, conversation_id: str, tool: str, who: Who) -> Tools:
        """Have the tool asked about again."""
        chat = await self.conversations.open(who, conversation_id)
        return Tools(tools=await self.conversations.write(chat, partial(forget_tool, tool)))
