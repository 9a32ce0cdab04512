"""How written conversations differ from spoken ones."""

from pydantic import Field

from agenthub.core.plan import Model


class ChatConfig(Model):
    pause_timeout_s: float = Field(
        default=3600, gt=0, le=7 * 86_400, description="How long a written question waits for its answer"
    )
    max_tokens: int = Field(
        default=2048, ge=16, le=200_000, description="How long a written answer may be; an agent may allow more"
    )
    deadline_s: float = Field(default=120, gt=0, le=3600, description="For all that models do in one written turn")
    history_turns: int = Field(default=20, ge=0, le=200, description="How many earlier turns a model sees in a chat")
    allow_regenerate: bool = Field(default=True, description="Let people ask for an answer again")
    allow_edit: bool = Field(default=True, description="Let people replace a message, and all after it")
    allow_feedback: bool = Field(default=True, description="Let people rate answers")
    allow_rename: bool = Field(default=True, description="Let people change a conversation's title")
    allow_pin: bool = Field(default=True, description="Let people pin a conversation, which keeps it for good")
    allow_bulk_delete: bool = Field(default=True, description="Let people delete several conversations at once")
