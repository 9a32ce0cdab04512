"""Conversations, messages and pending actions, as the chat API spells them."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, JsonValue

from agenthub.api.chat.wire import View, moment, omitted
from agenthub.chat.arguments import arguments_shown, question_of, tool_of
from agenthub.chat.conversations import Conversations
from agenthub.chat.records import (
    END_TURN,
    ORCHESTRATOR,
    REQUIRES_ACTION,
    Budget,
    Chat,
    ChatPause,
    ClientTool,
    Data,
    Ending,
    Exchange,
    Feedback,
    Message,
    run_id,
)
from agenthub.core.plan import PauseKind
from agenthub.core.results import Stop
from agenthub.core.traces import Usage

TurnStatus = Literal["completed", "requires_action", "cancelled", "incomplete"]


def agent_name(agent_id: str) -> str:
    return agent_id.removeprefix("custom-").replace("-", " ").replace("_", " ").title()


def status_of(stop_reason: str | None) -> TurnStatus:
    known: dict[str | None, TurnStatus] = {
        END_TURN: "completed",
        REQUIRES_ACTION: "requires_action",
        Stop.CANCELLED: "cancelled",
    }
    return known.get(stop_reason, "incomplete")


class Runtime(View):
    status: Literal["idle", "running", "requires_action", "budget_paused"]
    stop_reason: str | None = omitted()
    last_event_seq: int
    pending_action_ids: list[str]
    active_run_id: str | None = omitted()

    @classmethod
    def of(cls, chat: Chat, conversations: Conversations) -> Self:
        live = conversations.running_turn(chat)
        at_rest: Literal["idle", "budget_paused"] = "budget_paused" if chat.is_budget_paused else "idle"
        return cls(
            status="running" if live else "requires_action" if chat.pending else at_rest,
            stop_reason=None if live else chat.stop_reason,
            last_event_seq=chat.last_seq,
            pending_action_ids=[chat.pending.id] if chat.pending else [],
            active_run_id=run_id(live.run) if live and live.run else None,
        )


class ConversationView(View):
    id: str
    agent_id: str
    agent_name: str
    user_id: str | None = Field(description="Null for the household's")
    title: str | None
    preview: str | None = Field(description="The start of its first message")
    metadata: Data
    state: Data = Field(default={}, description="Agents keep no state of their own here, so it is empty")
    pinned: bool
    client_tools: tuple[ClientTool, ...] | None = omitted()
    runtime: Runtime
    budget: Budget | None = omitted()
    spent_usd: float = Field(description="On models whose price is known")
    continuable: bool
    created_at: str
    updated_at: str

    @classmethod
    def of(cls, chat: Chat, conversations: Conversations) -> Self:
        pin: Data = {"pinned": True, "pinnedAt": moment(chat.pinned_at)} if chat.pinned_at else {}
        return cls(
            id=chat.id,
            agent_id=chat.agent or ORCHESTRATOR,
            agent_name=agent_name(chat.agent or ORCHESTRATOR),
            user_id=chat.user_id,
            title=chat.title,
            preview=chat.preview,
            metadata=chat.metadata | pin,
            pinned=bool(pin),
            client_tools=chat.client_tools or None,
            runtime=Runtime.of(chat, conversations),
            budget=chat.budget,
            spent_usd=chat.spent_usd,
            continuable=chat.continuable,
            created_at=moment(chat.created_at),
            updated_at=moment(chat.updated_at),
        )


class Option(View):
    label: str
    value: str


class Question(View):
    question: str = Field(description="The key of its answer")
    options: list[Option]
    secret: bool = Field(description="It asks for a code, which is passed on and never stored")


class ActionView(View):
    id: str
    type: Literal["tool_approval", "user_question", "client_tool"]
    status: Ending
    tool_name: str
    args: Data
    description: str | None = omitted()
    targets: list[Option] | None = omitted()
    rememberable: bool | None = omitted()
    questions: list[Question] | None = omitted()
    created_at: str
    expires_at: str

    @classmethod
    def of(cls, action: ChatPause) -> Self:
        pause, approves = action.pause, action.type == "tool_approval"
        named = [Option(label=label, value=key) for label, key in zip(pause.labels, pause.entity_ids, strict=False)]
        secret = pause.kind is PauseKind.CODE
        question = Question(question=question_of(pause), options=[] if secret else named, secret=secret)
        return cls(
            id=action.id,
            type=action.type,
            status=action.status,
            tool_name=tool_of(pause),
            args=arguments_shown(pause),
            description=pause.wording or None,
            targets=named if approves or secret else None,
            rememberable=pause.binding is not None if approves else None,
            questions=[question] if action.type == "user_question" else None,
            created_at=moment(action.asked_at),
            expires_at=moment(action.expires_at),
        )

    @classmethod
    def listed(cls, action: ChatPause | None) -> list[Self] | None:
        return [cls.of(action)] if action else None


class FeedbackView(View):
    rating: Literal["up", "down"]
    reasons: tuple[str, ...]
    comment: str | None = omitted()
    user_id: str | None
    created_at: str
    updated_at: str

    @classmethod
    def of(cls, feedback: Feedback, chat: Chat) -> Self:
        times = {"created_at": moment(feedback.created_at), "updated_at": moment(feedback.updated_at)}
        return cls(**vars(feedback) | times, user_id=chat.user_id)


class AttachedView(View):
    id: str
    name: str
    mime_type: str
    size: int

    @classmethod
    def listed(cls, message: Message) -> list[Self]:
        return [cls(**vars(one)) for one in message.files]


class MessageView(View):
    id: str
    conversation_id: str
    role: Literal["user", "assistant"]
    content: str
    files: list[AttachedView] | None = omitted()
    status: TurnStatus | None = omitted()
    metadata: Data
    feedback: FeedbackView | None = omitted()
    created_at: str
    updated_at: str

    @classmethod
    def of(cls, message: Message, chat: Chat) -> Self:
        is_settled = message.action and message.action.status is not Ending.PENDING
        status = None if not message.reply else "completed" if is_settled else status_of(message.stop_reason)
        feedback = FeedbackView.of(message.feedback, chat) if message.feedback else None
        metadata = message.metadata | _of_an_answer(message, status)
        at = moment(message.at)
        return cls(
            id=message.id,
            conversation_id=chat.id,
            role=message.role,
            content=message.content,
            files=AttachedView.listed(message) or None,
            status=status,
            metadata=metadata | ({"feedback": feedback.model_dump(mode="json", by_alias=True)} if feedback else {}),
            feedback=feedback,
            created_at=at,
            updated_at=feedback.updated_at if feedback else at,
        )


def _of_an_answer(message: Message, status: str | None) -> Data:
    if (reply := message.reply) is None:
        return {}
    known: Data = {"status": status, "stopReason": message.stop_reason, "runId": run_id(message.run)}
    known |= {"traceId": str(message.turn), "outcome": reply.outcome.value, "agentId": reply.agent}
    targets: list[JsonValue] = [
        {"entityId": one.entity_id, "name": one.name, "status": one.status.value} for one in reply.targets
    ]
    if targets:
        known["targets"] = targets
    if message.action:
        known["pendingActions"] = [ActionView.of(message.action).model_dump(mode="json", by_alias=True)]
    return known


class UsageView(View):
    input_tokens: int
    output_tokens: int
    total_tokens: int
    cached_input_tokens: int | None = omitted()
    cost_usd: float | None = omitted()

    @classmethod
    def of(cls, used: Sequence[Usage]) -> Self:
        read, written = sum(one.prompt_tokens for one in used), sum(one.completion_tokens for one in used)
        costs = [one.cost_usd for one in used if one.cost_usd is not None]
        return cls(
            input_tokens=read,
            output_tokens=written,
            total_tokens=read + written,
            cached_input_tokens=sum(one.cached_tokens for one in used) or None,
            cost_usd=sum(costs) if costs else None,
        )


class Problem(View):
    code: Literal["turn_failed"] = "turn_failed"
    message: str


class ExchangeView(View):
    message: MessageView | None = omitted()
    response: MessageView | None = Field(description="After a regeneration that failed, the answer that was kept")
    usage: UsageView
    budget: Budget | None = omitted()
    spent_usd: float | None = omitted()
    stop_reason: str
    run_id: str
    status: TurnStatus | None = omitted()
    pending_actions: list[ActionView] | None = omitted()
    error: Problem | None = omitted()

    @classmethod
    def of(cls, exchange: Exchange, chat: Chat) -> Self:
        status = status_of(exchange.stop_reason)
        return cls(
            message=MessageView.of(exchange.message, chat) if exchange.message else None,
            response=MessageView.of(exchange.response, chat) if exchange.response else None,
            usage=UsageView.of(exchange.usage),
            budget=chat.budget,
            spent_usd=chat.spent_usd if chat.budget else None,
            stop_reason=exchange.stop_reason,
            run_id=run_id(exchange.run),
            status=None if status == "completed" else status,
            pending_actions=ActionView.listed(exchange.pending),
            error=Problem(message=exchange.problem) if exchange.problem else None,
        )
